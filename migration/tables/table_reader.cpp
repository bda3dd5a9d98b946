#include "migration/tables/table_reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "migration/json_records.h"
#include "migration/tables/csv_rows.h"
#include "migration/tables/row_maker.h"

namespace ordex {
namespace {

template <typename Cutter>
absl::Status Pour(InputFile& file, Cutter& cutter, LoadReport& report, const absl::Status& stop) {
  while (stop.ok()) {
    ASSIGN_OR_RETURN(const std::string_view bytes, file.Read());
    if (bytes.empty()) {
      RETURN_IF_ERROR(cutter.Finish());
      break;
    }
    RETURN_IF_ERROR(cutter.Feed(bytes));
    report.ShowProgress(file.name(), file.share_read());
  }
  return stop;
}

// Empty cells at the end of a row or of the header do not count.
absl::Status CheckWidth(const CsvRows::Row& row, const CsvHeader& header) {
  const size_t width = header.names.size();
  const bool fits = row.cells.size() < width
                        ? std::ranges::all_of(std::span(header.names).subspan(row.cells.size()),
                                              &std::string::empty)
                        : std::ranges::all_of(row.cells.subspan(width), &std::string_view::empty);
  if (fits) return absl::OkStatus();
  return Error(Fault::kBadDocument, "it has {} cells, but the header has {}{}", row.cells.size(),
               width,
               row.last_line == row.line
                   ? ""
                   : fmt::format("; a quote makes one row of all up to line {}", row.last_line));
}

void NoteUnread(const CsvHeader& header, const InputFile& file, LoadReport& report) {
  std::vector<std::string_view> unread;
  for (size_t place = 0; place < header.names.size(); ++place) {
    if (!header.names[place].empty() && std::ranges::count(header.places, place) == 0)
      unread.push_back(header.names[place]);
  }
  if (!unread.empty())
    report.Note(fmt::format("{}: these columns are not stored, as no --map names them: {}",
                            file.name(), fmt::join(unread, ", ")));
}

absl::Status ReadCsv(const Table& table, RowMaker& maker, InputFile& file, LoadReport& report,
                     const RowSink& sink) {
  const bool is_export = table.files.empty();
  const absl::StatusOr<CsvHeader> header = CsvHeader::Find(file.start(), maker.columns());
  if (!header.ok() && FaultOf(header.status()) == Fault::kNotFound) {
    return BadArgument(
        "{}{}", MessageOf(header.status()),
        is_export
            ? ". Name a field's column with --map FIELD=COLUMN, or the one merchant with --merchant"
            : "");
  }
  RETURN_IF_ERROR(header.status());
  if (is_export) NoteUnread(*header, file, report);
  const size_t number = report.AddFile(file.name());
  std::vector<Cell> cells(header->places.size());
  CsvRows rows(header->separator, [&](const CsvRows::Row& row) {
    // Files that were joined end to end have the header again.
    if (row.line <= header->line || std::ranges::equal(row.cells, header->names, {}, TrimCell))
      return absl::OkStatus();
    const Origin origin = Origin::Of(number, row.line);
    if (!IsUtf8(row.text) || std::ranges::any_of(row.cells, [](std::string_view cell) {
          return !cell.empty() && (cell[0] & 0xC0) == 0x80;
        }))
      return RejectOrStop(NotUtf8(table.spelling.encoding), origin, report);
    if (const absl::Status fits = CheckWidth(row, *header); !fits.ok())
      return RejectOrStop(fits, origin, report);
    if (row.last_line > row.line &&
        std::cmp_greater_equal(std::ranges::count(row.text, header->separator) + 1,
                               header->names.size()))
      report.Note(fmt::format("{}: lines {} to {} are read as one row, for a quote", file.name(),
                              row.line, row.last_line));
    for (size_t i = 0; i < cells.size(); ++i)
      cells[i].text = header->places[i] ? row.cells[*header->places[i]] : "";
    const absl::StatusOr<std::string_view> made = maker.Make(origin, cells);
    return made.ok() ? sink(*made) : RejectOrStop(made.status(), origin, report);
  });
  return Pour(file, rows, report, absl::OkStatus());
}

absl::Status ReadJson(const Table& table, RowMaker& maker, InputFile& file, LoadReport& report,
                      const RowSink& sink) {
  const size_t number = report.AddFile(file.name());
  JsonDocument json;
  std::vector<bool> is_seen;
  const absl::Status status = ReadJsonRecords(
      file, report, [&](size_t line, const absl::StatusOr<std::string_view>& record) {
        const Origin origin = Origin::Of(number, line);
        if (record.ok() && !IsUtf8(*record))
          return RejectOrStop(NotUtf8(table.spelling.encoding), origin, report);
        const absl::StatusOr<const Json*> object =
            record.ok() ? json.ParseObject(*record) : record.status();
        if (!object.ok())
          return RejectOrStop(Reclassify(object.status(), Fault::kBadDocument), origin, report);
        const std::vector<Cell> cells = maker.CellsOf(**object, false);
        is_seen.resize(cells.size());
        for (size_t i = 0; i < cells.size(); ++i) is_seen[i] = is_seen[i] || !cells[i].is_missing;
        const absl::StatusOr<std::string_view> made = maker.Make(origin, cells);
        return made.ok() ? sink(*made) : RejectOrStop(made.status(), origin, report);
      });
  const auto unseen = std::find(is_seen.begin(), is_seen.end(), false);
  if (!status.ok() || unseen == is_seen.end()) return status;
  return BadArgument("no row has the column {}",
                     Quoted(maker.columns()[unseen - is_seen.begin()].name));
}

}  // namespace

absl::Status WithFile(const std::string& path, const Spelling& spelling,
                      const std::function<absl::Status(InputFile&)>& read) {
  const absl::StatusOr<std::unique_ptr<InputFile>> file = InputFile::Open(path, spelling.encoding);
  absl::Status status = file.ok() ? read(**file) : file.status();
  if (status.ok() || FaultOf(status) != Fault::kBadArgument) return status;
  return BadArgument("{}: {}", path == "-" ? "standard input" : path, MessageOf(status));
}

absl::Status ReadTable(const Pipeline& pipeline, size_t table, InputFile& file, LoadReport& report,
                       const RowSink& sink) {
  RowMaker maker(pipeline, table);
  return (file.is_json() ? ReadJson : ReadCsv)(pipeline.tables[table], maker, file, report, sink);
}

absl::Status ReadJsonRecords(InputFile& file, LoadReport& report, const RecordSink& sink) {
  absl::Status stop;
  JsonRecords records([&](size_t line, const absl::StatusOr<std::string_view>& record) {
    if (stop.ok()) stop = sink(line, record);
  });
  return Pour(file, records, report, stop);
}

absl::Status RejectOrStop(const absl::Status& cause, Origin origin, LoadReport& report) {
  if (FaultOf(cause) == Fault::kBadArgument)
    return BadArgument("line {}: {}", origin.line(), MessageOf(cause));
  report.Reject(origin, MessageOf(cause));
  return absl::OkStatus();
}

}  // namespace ordex
