#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/support/process.h"

struct pg_conn;  // NOLINT(readability-identifier-naming)

namespace ordex {

// Debian's PostgreSQL, empty, on a socket in a temporary folder. It sorts by code point, in UTC.
class Postgres {
 public:
  using Rows = std::vector<std::vector<std::optional<std::string>>>;

  Postgres();
  Postgres(const Postgres&) = delete;
  Postgres& operator=(const Postgres&) = delete;
  ~Postgres();

  absl::StatusOr<Rows> Run(const std::string& sql);

 private:
  TempFolder folder_;
  std::optional<Process> server_;
  pg_conn* connection_ = nullptr;
};

}  // namespace ordex
