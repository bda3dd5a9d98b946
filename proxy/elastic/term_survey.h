#pragma once

#include "proxy/elastic/search_parser.h"

namespace ordex {

// Completes a search with what has to be known of the whole index first, by a search of its own:
// BM25's statistics, and the terms that may get empty buckets. They are taken over the merchants
// that it is confined to: a score is the same on every shard, and neither tells a merchant anything
// about the orders of another.
Future<absl::Status> SurveyTerms(const Services& services, const IndexView& index,
                                 ElasticSearch& parsed);

}  // namespace ordex
