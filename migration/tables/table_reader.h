#pragma once

#include <functional>

#include "migration/input_file.h"
#include "migration/load_report.h"
#include "migration/tables/pipeline.h"

namespace ordex {

using RowSink = std::function<absl::Status(std::string_view row)>;

// Opens the file for `read`, and puts its name before what is wrong with it.
[[nodiscard]] absl::Status WithFile(const std::string& path, const Spelling& spelling,
                                    const std::function<absl::Status(InputFile&)>& read);

// Reads CSV or JSON as rows of that table, and reports those that are bad.
[[nodiscard]] absl::Status ReadTable(const Pipeline& pipeline, size_t table, InputFile& file,
                                     LoadReport& report, const RowSink& sink);

using RecordSink =
    std::function<absl::Status(size_t line, const absl::StatusOr<std::string_view>& record)>;
[[nodiscard]] absl::Status ReadJsonRecords(InputFile& file, LoadReport& report,
                                           const RecordSink& sink);

// Reports a bad row. But kBadArgument puts every row in doubt, and is returned.
[[nodiscard]] absl::Status RejectOrStop(const absl::Status& cause, Origin origin,
                                        LoadReport& report);

}  // namespace ordex
