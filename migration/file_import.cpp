#include "migration/file_import.h"

#include <filesystem>
#include <set>

#include "migration/json_cleaner.h"
#include "migration/json_records.h"
#include "migration/tables/table_reader.h"

namespace ordex {
namespace {

absl::Status ImportJson(const FileImport& import, InputFile& file, LoadReport& report) {
  ASSIGN_OR_RETURN(FieldRenames renames, FieldRenames::Parse(import.maps));
  JsonCleaner cleaner(std::move(renames), import.merchant, import.spelling,
                      import.has_standard_fields);
  const size_t number = report.AddFile(file.name());
  const absl::Status status = ReadJsonRecords(
      file, report, [&](size_t line, const absl::StatusOr<std::string_view>& record) {
        const Origin origin = Origin::Of(number, line);
        const absl::StatusOr<std::string_view> order =
            record.ok() ? cleaner.Clean(*record) : record;
        return order.ok() ? report.AddOrder(*order, origin)
                          : RejectOrStop(order.status(), origin, report);
      });
  return status.ok() ? cleaner.Finish() : status;
}

}  // namespace

absl::Status ImportFiles(const FileImport& import, LoadReport& report) {
  ASSIGN_OR_RETURN(const Pipeline pipeline,
                   Pipeline::OfExport(import.maps, import.merchant, import.spelling));
  std::unique_ptr<FullLoad> load;
  std::set<std::filesystem::path> done;
  for (const std::string& path : import.paths) {
    // Overlapping patterns would double every line.
    if (std::error_code error;
        !done.insert(std::filesystem::weakly_canonical(path, error)).second && !error)
      continue;
    RETURN_IF_ERROR(WithFile(path, import.spelling, [&](InputFile& file) {
      if (file.is_json()) return ImportJson(import, file, report);
      if (load == nullptr) {
        ASSIGN_OR_RETURN(load, FullLoad::Start(pipeline, import.limits, report));
      }
      return ReadTable(pipeline, 0, file, report,
                       [&](std::string_view row) { return load->AddJoinedRow(0, row); });
    }));
  }
  return load != nullptr ? load->MakeOrders() : absl::OkStatus();
}

}  // namespace ordex
