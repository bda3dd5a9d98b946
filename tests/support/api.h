#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "base/http_client.h"
#include "base/json.h"

namespace ordex {

inline constexpr const char* kTestAdminKey = "admin-key-of-the-tests";

// A reply, with its JSON parsed. The status is 0 if none came, and -1 if the request was not sent.
class Answer {
 public:
  explicit Answer(const absl::StatusOr<HttpResponse>& response);

  [[nodiscard]] int status() const { return state_->response.status; }
  [[nodiscard]] const std::string& body() const { return state_->response.body; }
  [[nodiscard]] std::string Header(std::string_view name) const {
    return std::string(state_->response.Header(name));
  }
  [[nodiscard]] const Json& root() const { return *state_->root; }
  const Json& operator[](std::string_view name) const { return (*state_->root)[name]; }

  // The scalars at a dotted path, through arrays.
  [[nodiscard]] std::vector<std::string> All(std::string_view path) const;
  // The same, joined by commas.
  [[nodiscard]] std::string At(std::string_view path) const;

 private:
  struct State {
    HttpResponse response;
    JsonDocument json;
    const Json* root = nullptr;
  };
  std::unique_ptr<State> state_ = std::make_unique<State>();
};

// A client of one server, with one key, over a real socket.
class Api {
 public:
  using Headers = std::vector<std::pair<std::string, std::string>>;

  explicit Api(const Address& address, std::string key = kTestAdminKey,
               std::chrono::milliseconds patience = std::chrono::minutes(2));

  Answer Call(std::string method, std::string target, std::string body = {}, Headers headers = {});
  Answer Get(std::string target) { return Call("GET", std::move(target)); }
  Answer Post(std::string target, std::string body = {}) {
    return Call("POST", std::move(target), std::move(body));
  }
  Answer Put(std::string target, std::string body = {}) {
    return Call("PUT", std::move(target), std::move(body));
  }

  // Imports JSON Lines, all of which must be accepted.
  void Import(std::string lines);
  // Starts a migration, and returns it once it is over.
  Answer Migrate(std::string target, std::string body = {});
  // Makes a key from a request such as {"merchants": ["a"]}, and returns its secret.
  std::string CreateKey(std::string request);

 private:
  EventLoop loop_{"test-client"};
  HttpClient http_;
  std::string key_;
  std::chrono::milliseconds patience_;
};

}  // namespace ordex
