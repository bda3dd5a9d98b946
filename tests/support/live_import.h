#pragma once

#include <map>
#include <memory>

#include "tests/support/api.h"
#include "tests/support/process.h"

namespace ordex {

// `ordex import --from`, as a process. The source's key, if it takes one, is the tests' too.
inline std::unique_ptr<Process> StartImport(const Address& ordex, const std::string& from,
                                            const std::string& state,
                                            const std::vector<std::string>& flags = {}) {
  std::vector<std::string> arguments = {ORDEX_BINARY, "import", "--from", from, "--state", state};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  return std::make_unique<Process>(
      arguments, std::vector<std::string>{"ORDEX_URL=" + ordex.ToString(),
                                          fmt::format("ORDEX_ADMIN_KEY={}", kTestAdminKey),
                                          fmt::format("ORDEX_FROM_LOGIN=me:{}", kTestAdminKey)});
}

// The source of each document, by its id.
inline std::map<std::string, std::string> DocumentsOf(Api& api, const std::string& index) {
  std::map<std::string, std::string> documents;
  const Answer all = api.Get('/' + index + "/_search?size=10000");
  for (const Json& hit : all["hits"]["hits"])
    documents[std::string(hit["_id"].text)] = hit["_source"].raw;
  return documents;
}

}  // namespace ordex
