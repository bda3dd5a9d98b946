#include "tests/support/command_test.h"

#include <fmt/format.h>

namespace ordex {
namespace {

std::string Canonical(const Json& value) {
  if (!value.is_object() && !value.is_array()) return std::string(value.raw);
  std::vector<std::string> parts;
  for (const Json& inner : value)
    parts.push_back((value.is_object() ? fmt::format("\"{}\":", inner.key) : "") +
                    Canonical(inner));
  if (value.is_array()) return fmt::format("[{}]", fmt::join(parts, ","));
  std::ranges::sort(parts);
  return fmt::format("{{{}}}", fmt::join(parts, ","));
}

}  // namespace

std::unique_ptr<Process> StartCommand(const Address& server, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), ORDEX_BINARY);
  return std::make_unique<Process>(arguments,
                                   std::vector{"ORDEX_URL=http://" + server.ToString(),
                                               std::string("ORDEX_ADMIN_KEY=") + kTestAdminKey});
}

std::string RunCommand(const Address& server, std::vector<std::string> arguments, int exit_code) {
  const std::unique_ptr<Process> command = StartCommand(server, std::move(arguments));
  const int code = command->Wait();
  EXPECT_EQ(code, exit_code) << command->output();
  return command->output();
}

std::string Canonical(std::string_view json) {
  JsonDocument document;
  return Canonical(**document.Parse(json));
}

std::multiset<std::string> CommandTest::OrdersIn(const std::string& index) {
  std::multiset<std::string> orders;
  const Answer answer = api().Get(fmt::format("/{}/_search?size=10000", index));
  for (const Json& hit : answer["hits"]["hits"]) orders.insert(Canonical(hit["_source"]));
  return orders;
}

}  // namespace ordex
