#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/status.h"

// What each command of `ordex` does, once main.cpp has read its flags.
namespace ordex {

struct ServeFlags {
  std::string data;
  std::string listen = "127.0.0.1:9200";
};

struct ImportFlags {
  std::vector<std::string> files;
  std::string index = "orders";
};

struct SearchFlags {
  std::string merchant;
  std::map<std::string, std::vector<std::string>> parameters;  // By their names in the list API.
};

struct KeyFlags {
  std::string id;
  std::string name;
  std::vector<std::string> merchants;
  bool all_merchants = false;
  std::vector<std::string> scopes;
};

struct SampleFlags {
  uint32_t count = 20'000;
  uint64_t seed = 1;
};

// These run until SIGTERM or SIGINT.
[[nodiscard]] absl::Status RunServe(const ServeFlags& flags);

// With `json` they print the result as JSON in place of a table.
[[nodiscard]] absl::Status RunImport(const ImportFlags& flags, bool json);
[[nodiscard]] absl::Status RunSearch(const SearchFlags& flags, bool json);
[[nodiscard]] absl::Status RunKeyCreate(const KeyFlags& flags, bool json);
[[nodiscard]] absl::Status RunKeyList(bool json);
[[nodiscard]] absl::Status RunKeyRevoke(const KeyFlags& flags, bool json);
[[nodiscard]] absl::Status RunSample(const SampleFlags& flags);

// The variable without spaces around it; empty if it is not set.
[[nodiscard]] std::string Environment(const char* name);

}  // namespace ordex
