#pragma once

#include <string>
#include <vector>

#include "migration/load_report.h"
#include "migration/tables/full_load.h"

namespace ordex {

struct FileImport {
  std::vector<std::string> paths;
  std::vector<std::string> maps;  // Each is FIELD=COLUMN.
  std::string merchant;
  Spelling spelling;
  bool has_standard_fields = true;
  JoinLimits limits;
};

// Orders in JSON are passed on as they are read. The CSV files are one table, whose orders follow
// once all of it has been read. The first file that cannot be read ends it.
[[nodiscard]] absl::Status ImportFiles(const FileImport& import, LoadReport& report);

}  // namespace ordex
