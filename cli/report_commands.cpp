#include <unistd.h>

#include <iostream>

#include "base/csv_cell.h"
#include "base/text.h"
#include "cli/api_client.h"
#include "cli/table.h"

namespace ordex {
namespace {

void PrintRows(const Json& reply, bool as_csv) {
  std::vector<std::vector<std::string>> table;
  std::string csv;
  const std::vector<const Json*> types = reply["types"].OneOrMany();
  const auto add = [&](const Json& cells) {
    std::vector<std::string>& row = table.emplace_back();
    for (const Json& cell : cells) {
      if (!row.empty()) csv += ',';
      const std::string_view type = table.size() == 1 ? "text" : types.at(row.size())->text;
      const std::string& text = row.emplace_back(CellAt(cell, ""));
      // Only what users wrote could be a formula, and a date is meant to be taken for one.
      type == "text" || type == "json" ? WriteCsvCell(text, false, csv)
                                       : static_cast<void>(csv += text);
    }
    csv += '\n';
  };
  add(reply["columns"]);
  for (const Json& row : reply["rows"]) add(row);
  fmt::print("{}", as_csv ? csv
                          : fmt::format("{}({} rows, by {})\n", FormatTable(std::move(table)),
                                        reply["rows"].size, reply["served_by"].text));
}

absl::Status Ask(const ReportFlags& flags, std::string_view query, bool json) {
  if (!IsUtf8(query) || !std::ranges::all_of(flags.parameters, IsUtf8))
    return BadArgument("the query is not UTF-8");
  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key("query").String(query).Key("params").BeginArray();
  for (const std::string& value : flags.parameters)
    value.starts_with('[') && JsonDocument().Parse(value).ok() ? out.Raw(value) : out.String(value);
  out.EndArray().EndObject();
  return CallAndPrint("POST", "/v1/sql", body, json,
                      [&flags](const Json& reply) { PrintRows(reply, flags.csv); });
}

// Whether its last semicolon is outside quotes and comments, with nothing but those comments after
// it.
bool IsWhole(std::string_view text) {
  bool has_ended = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    const std::string_view closing =
        rest.starts_with("--")
            ? "\n"
            : (rest.starts_with("/*")
                   ? "*/"
                   : (rest[0] == '\'' || rest[0] == '"' ? rest.substr(0, 1) : ""));
    if (closing.empty()) {
      has_ended = rest[0] == ';' || (has_ended && Trim(rest.substr(0, 1)).empty());
    } else if (at = text.find(closing, at + closing.size()); at == std::string_view::npos) {
      return false;
    } else {
      at += closing.size() - 1;
    }
  }
  return has_ended;
}

// At a terminal an error ends only its statement.
absl::Status Converse(const ReportFlags& flags, bool json) {
  const bool is_terminal = isatty(STDIN_FILENO) != 0;
  if (is_terminal) fmt::print("End a query with a semicolon. Ctrl-D or \\q leaves.\n");
  std::string query;
  for (std::string line;;) {
    if (is_terminal) std::cout << (Trim(query).empty() ? "ordex> " : "    -> ") << std::flush;
    if (!std::getline(std::cin, line) || Trim(line) == "\\q") break;
    query.append(line.starts_with(kByteOrderMark) ? line.substr(kByteOrderMark.size()) : line)
        .append("\n");
    if (!IsWhole(query)) continue;
    const absl::Status status = Ask(flags, Trim(std::exchange(query, {})), json);
    if (!is_terminal) RETURN_IF_ERROR(status);
    if (!status.ok()) fmt::print(stderr, "{}\n", Printable(MessageOf(status)));
  }
  // What is left may be only comments.
  return is_terminal || IsWhole(';' + query) ? absl::OkStatus() : Ask(flags, Trim(query), json);
}

void PrintViews(const Json& reply) {
  fmt::print("{}", FormatTable(reply["views"],
                               {"name", "index", "unnest", "by", "grain", "tz", "sum", "groups",
                                "bytes", "problem"},
                               60));
}

void PrintAdvice(const Json& reply) {
  if (reply["advice"].size == 0) fmt::print("No view would help the recent queries.\n");
  for (const Json& one : reply["advice"]) {
    fmt::print("# Would have saved {} ms of {} queries: {} groups for {} rows, in {} bytes.\n{}\n",
               one["saved_millis"].text, one["queries"].text, one["groups"].text, one["rows"].text,
               one["bytes"].text, Printable(one["command"].text));
  }
}

}  // namespace

absl::Status RunSql(const ReportFlags& flags, bool json) {
  return flags.text.empty() ? Converse(flags, json) : Ask(flags, flags.text, json);
}

absl::Status RunViewCommand(std::string_view verb, const ReportFlags& flags, bool json) {
  constexpr const char* kPath = "/v1/admin/views";
  if (verb == "list") return CallAndPrint("GET", kPath, "", json, PrintViews);
  if (verb == "advise") return CallAndPrint("GET", "/v1/admin/view-advice", "", json, PrintAdvice);
  if (verb == "drop")
    return CallAndPrint("DELETE", fmt::format("{}/{}", kPath, PercentEncode(flags.text)), "", json,
                        [](const Json&) { fmt::print("Dropped.\n"); });
  std::vector<std::string> by;
  for (const std::string& text : flags.by) {
    // Inside an expression a comma parts arguments.
    for (const std::string_view one : text.find_first_of("('\"") == std::string::npos
                                          ? Split(text, ',')
                                          : std::vector<std::string_view>{text})
      by.emplace_back(Trim(one));
  }
  std::string body;
  JsonWriter out(body);
  WriteOptions(flags.options, out.BeginObject()
                                  .Key("name")
                                  .String(flags.text)
                                  .Key("by")
                                  .StringArray(by)
                                  .Key("sum")
                                  .StringArray(flags.sums));
  out.EndObject();
  return CallAndPrint("POST", kPath, body, json, PrintMembers);
}

absl::Status RunPatch(const ReportFlags& flags, bool json) {
  JsonDocument set;
  RETURN_IF_ERROR(AboutField("--set", set.ParseObject(flags.set).status()));
  std::string body;
  JsonWriter out(body);
  WriteOptions(flags.options, out.BeginObject()
                                  .Key("where")
                                  .String(flags.text)
                                  .Key("set")
                                  .Raw(flags.set)
                                  .Key("dry_run")
                                  .Boolean(flags.dry_run));
  out.EndObject();
  absl::Status outcome;
  RETURN_IF_ERROR(CallAndPrint("POST", "/v1/admin/patch", body, false, [&](const Json& reply) {
    if (json) {
      fmt::print("{}\n", reply.raw);
    } else {
      fmt::print(
          "{} orders match; {}.\n", reply["matched"].text,
          flags.dry_run ? "nothing was written" : fmt::format("{} changed", reply["changed"].text));
    }
    if (reply["failed"].text != "0")
      outcome = BadArgument("{} were refused, such as {}", reply["failed"].text,
                            reply["first_failure"].text);
  }));
  return outcome;
}

}  // namespace ordex
