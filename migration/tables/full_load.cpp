#include "migration/tables/full_load.h"

#include <algorithm>
#include <filesystem>

#include "base/files.h"
#include "base/json_filter.h"
#include "base/text.h"
#include "migration/tables/look_up_join.h"

namespace ordex {
namespace {

// A * in a file's name stands for any text.
absl::StatusOr<std::vector<std::string>> FindFiles(const Table& table, const std::string& folder) {
  std::vector<std::string> paths;
  for (const std::string& file : table.files) {
    const std::filesystem::path pattern = std::filesystem::path(folder) / file;
    std::vector<std::string> names = ListFolder(pattern.parent_path());
    std::erase_if(names, [&pattern](const std::string& name) {
      return !MatchesStars(pattern.filename().string(), name);
    });
    if (names.empty())
      return BadArgument("there is no file {}, for the table {}", pattern.string(), table.name);
    std::ranges::sort(names);
    for (const std::string& name : names) {
      if (std::string path = pattern.parent_path() / name; std::ranges::count(paths, path) == 0)
        paths.push_back(std::move(path));
    }
  }
  return paths;
}

uint64_t GuessSize(const std::vector<std::string>& paths) {
  constexpr uint64_t kUsualCompression = 8;
  uint64_t bytes = 0;
  for (const std::string& path : paths) {
    std::error_code error;
    const uint64_t size = std::filesystem::file_size(path, error);
    bytes += error ? UINT32_MAX : size * (path.ends_with(".gz") ? kUsualCompression : 1);
  }
  return bytes;
}

}  // namespace

absl::StatusOr<std::unique_ptr<FullLoad>> FullLoad::Start(const Pipeline& pipeline,
                                                          const JoinLimits& limits,
                                                          LoadReport& report) {
  ASSIGN_OR_RETURN(OrderAssembler assembler, OrderAssembler::For(pipeline));
  return std::unique_ptr<FullLoad>(new FullLoad(pipeline, limits, report, std::move(assembler)));
}

absl::Status FullLoad::ReadTables(const std::string& folder, const OnRow& on_row) {
  for (const Table& table : pipeline_.tables) {
    ASSIGN_OR_RETURN(paths_.emplace_back(), FindFiles(table, folder));
  }
  for (size_t table = 0; table < pipeline_.tables.size(); ++table) {
    if (pipeline_.tables[table].role != Table::Role::kLookUp)
      RETURN_IF_ERROR(ReadAndJoin(table, on_row));
  }
  return absl::OkStatus();
}

absl::Status FullLoad::Read(size_t table, const OnRow& on_row, const RowSink& sink) {
  for (const std::string& path : paths_[table]) {
    RETURN_IF_ERROR(WithFile(path, pipeline_.tables[table].spelling, [&](InputFile& file) {
      return ReadTable(pipeline_, table, file, report_, [&](std::string_view row) {
        if (on_row) RETURN_IF_ERROR(on_row({table, row}));
        return sink(row);
      });
    }));
  }
  return absl::OkStatus();
}

absl::Status FullLoad::ReadAndJoin(size_t table, const OnRow& on_row) {
  const std::vector<Pipeline::Step> steps = pipeline_.StepsOf(table);
  std::vector<std::unique_ptr<LookUpJoin>> joins(steps.size());
  RowSink next = [this, table](std::string_view row) { return AddJoinedRow(table, row); };
  // In memory a table of short rows takes four times the size of its file.
  uint64_t room = limits_.memory_bytes / 16;
  for (size_t i = steps.size(); i-- > 0;) {
    const size_t other = steps[i].table;
    const Table& look_up = pipeline_.tables[other];
    LookUpJoin::Parts parts{look_up, steps[i].key_cell,
                            [&, other](const RowSink& sink) { return Read(other, on_row, sink); },
                            next, report_};
    const uint64_t size = GuessSize(paths_[other]);
    if (look_up.join == Table::Join::kInMemory ||
        (look_up.join == Table::Join::kBySize && size <= room)) {
      room -= std::min(room, size);
      ASSIGN_OR_RETURN(joins[i], LookUpJoin::InMemory(std::move(parts)));
    } else {
      joins[i] = LookUpJoin::OnDisk(std::move(parts), limits_);
    }
    next = [join = joins[i].get()](std::string_view row) { return join->Add(row); };
  }
  RETURN_IF_ERROR(Read(table, on_row, next));
  for (std::unique_ptr<LookUpJoin>& join : joins) {
    RETURN_IF_ERROR(join->Finish());
    join.reset();
  }
  return absl::OkStatus();
}

absl::Status FullLoad::MakeOrders(const std::function<bool(const OrderAssembler::Order&)>& takes) {
  const OrderAssembler::Hooks hooks{[&](const OrderAssembler::Order& order) {
                                      return takes && takes(order)
                                                 ? absl::OkStatus()
                                                 : report_.AddOrder(order.json, order.origin);
                                    },
                                    [this](Origin origin, const absl::Status& cause) {
                                      report_.Reject(origin, MessageOf(cause));
                                    }};
  return orders_.Drain(
      [&](std::span<const TableRow> rows) { return assembler_.Assemble(rows, hooks); },
      [this](double share) { report_.ShowProgress("storing", share); });
}

}  // namespace ordex
