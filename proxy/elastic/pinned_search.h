#pragma once

#include <string>
#include <vector>

#include "proxy/elastic/search_parser.h"
#include "proxy/route.h"

// Searches of indexes as they were at one moment. Each gives the body of its reply.
namespace ordex {

using SearchReply = Future<absl::StatusOr<std::string>>;

// The first page of a scroll.
SearchReply BeginScroll(const Call& call, std::vector<IndexView> indexes, const Json& body,
                        SearchOptions options);
// The page after the last one that was given out. `keep_alive` is such as 1m, or null.
SearchReply ContinueScroll(const Call& call, std::string_view token, const Json& keep_alive);

// `shows_places` is for Elasticsearch's clients, which expect a sort to be completed for them.
Future<absl::StatusOr<Pin>> OpenPointInTime(const Call& call, const std::vector<IndexView>& indexes,
                                            bool shows_places);
// For a body with a "pit".
SearchReply SearchPointInTime(const Call& call, const Json& body, const Target& target,
                              SearchOptions options);

}  // namespace ordex
