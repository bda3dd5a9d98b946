#include "base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <array>
#include <atomic>
#include <memory>

#include "base/crypto.h"
#include "base/hash.h"
#include "base/json_writer.h"
#include "base/text.h"

namespace ordex {
namespace {

struct Output {
  spdlog::logger logger{"ordex", std::make_shared<spdlog::sinks::stderr_sink_mt>()};
  bool is_json = false;
};

Output& TheOutput() {
  static Output output;
  return output;
}

spdlog::level::level_enum LevelOf(Severity severity) {
  constexpr std::array kLevels = {spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                  spdlog::level::err};
  return kLevels[std::to_underlying(severity)];
}

}  // namespace

RequestId NewRequestId() {
  // Twelve hex digits fit in a std::string without an allocation.
  constexpr int kBits = 48;
  static std::atomic<uint64_t> next = StableHash(RandomHex(8));
  return (next++ % ((uint64_t{1} << kBits) - 1)) + 1;
}

std::string FormatRequestId(RequestId request) { return fmt::format("{:012x}", request); }

void SetLogStyle(Severity least, bool as_json) {
  Output& output = TheOutput();
  output.logger.set_level(LevelOf(least));
  output.is_json = as_json;
  if (as_json) {
    output.logger.set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v})",
                              spdlog::pattern_time_type::utc);
  }
}

bool IsLogged(Severity severity) { return TheOutput().logger.should_log(LevelOf(severity)); }

void LogLine(Severity severity, std::string_view message, RequestId request) {
  std::string line;
  if (TheOutput().is_json) {
    JsonWriter out(line);
    if (request != 0) out.Key("request_id").String(FormatRequestId(request));
    out.Key("message").String(Printable(message));
  } else {
    if (request != 0) line = fmt::format("[request {}] ", FormatRequestId(request));
    line += Printable(message);
  }
  TheOutput().logger.log(LevelOf(severity), line);
}

}  // namespace ordex
