#include "tests/support/api.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <thread>

namespace ordex {
namespace {

void Collect(const Json& json, std::string_view path, std::vector<std::string>& out) {
  if (json.is_array()) {
    for (const Json& element : json) Collect(element, path, out);
  } else if (path.empty()) {
    out.emplace_back(json.is_scalar() ? json.text : json.raw);
  } else if (const Json* member = json.Find(path.substr(0, path.find('.')))) {
    Collect(*member, path.substr(std::min(member->key.size() + 1, path.size())), out);
  }
}

}  // namespace

Answer::Answer(const absl::StatusOr<HttpResponse>& response) {
  static constexpr Json kNothing{};
  if (response.ok()) {
    state_->response = *response;
  } else {
    state_->response.status = FaultOf(response.status()) == Fault::kUnavailable ? -1 : 0;
    state_->response.body = MessageOf(response.status());
  }
  state_->root = state_->json.Parse(body()).value_or(&kNothing);
}

std::vector<std::string> Answer::All(std::string_view path) const {
  std::vector<std::string> values;
  Collect(*state_->root, path, values);
  return values;
}

std::string Answer::At(std::string_view path) const {
  return fmt::to_string(fmt::join(All(path), ","));
}

Api::Api(const Address& address, std::string key, std::chrono::milliseconds patience)
    : http_(loop_, address), key_(std::move(key)), patience_(patience) {}

Answer Api::Call(std::string method, std::string target, std::string body, Headers headers) {
  if (std::ranges::none_of(headers,
                           [](const auto& header) { return header.first == "Content-Type"; }))
    headers.emplace_back("Content-Type", "application/json");
  if (!key_.empty()) headers.emplace_back("Authorization", "Bearer " + key_);
  return Answer(
      http_
          .Send({{std::move(headers), std::move(body)}, std::move(method), std::move(target)},
                patience_)
          .Get());
}

void Api::Import(std::string lines) {
  const Answer answer = Post("/v1/import", std::move(lines));
  ASSERT_EQ(answer["rejected"].raw, "[]") << answer.body();
}

std::string Api::CreateKey(std::string request) {
  const Answer answer = Post("/v1/admin/keys", std::move(request));
  EXPECT_EQ(answer.status(), 201) << answer.body();
  return answer.At("key");
}

Answer Api::Migrate(std::string target, std::string body) {
  Answer migration = Post(std::move(target), std::move(body));
  while (migration.status() / 100 == 2 && migration["ended_at"].is_null()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    migration = Get("/v1/admin/migrations/" + migration.At("id"));
  }
  return migration;
}

}  // namespace ordex
