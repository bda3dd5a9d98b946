#include "base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <array>
#include <memory>

#include "base/text.h"

namespace ordex {

void LogLine(Severity severity, std::string_view message) {
  static constexpr std::array kLevels = {spdlog::level::info, spdlog::level::warn,
                                         spdlog::level::err};
  static spdlog::logger logger("ordex", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger.log(kLevels[static_cast<size_t>(severity)], Printable(message));
}

}  // namespace ordex
