#include "tests/support/history.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace ordex {
namespace {

using enum Event::Outcome;

// Each version has one value and each value one version, and comes from a write that could give it.
std::string CheckValues(const std::vector<Event>& history) {
  std::map<int64_t, const Event*> writes;
  for (const Event& event : history) {
    if (event.is_write) writes[event.value] = &event;
  }
  std::map<int64_t, int64_t> value_at;
  std::map<int64_t, int64_t> version_of;
  for (const Event& event : history) {
    if (event.outcome != kDone || event.version == 0) continue;
    const auto write = writes.find(event.value);
    if (write == writes.end() || write->second->outcome == kFailed ||
        write->second->start > event.end) {
      return fmt::format("the value {} was read, but no write can have stored it", event.value);
    }
    if (value_at.try_emplace(event.version, event.value).first->second != event.value) {
      return fmt::format(
          "version {} had two values: a write was lost, or read before it was committed",
          event.version);
    }
    if (version_of.try_emplace(event.value, event.version).first->second != event.version) {
      return fmt::format("the write of {} was applied twice", event.value);
    }
  }
  // A version that nobody saw can only be that of a write whose outcome is unknown.
  const auto unseen_writes = std::ranges::count_if(writes, [&](const auto& write) {
    return write.second->outcome == kUnknown && !version_of.contains(write.first);
  });
  const int64_t unseen_versions =
      value_at.empty() ? 0 : value_at.rbegin()->first - static_cast<int64_t>(value_at.size());
  return unseen_versions > unseen_writes
             ? "there are more versions than writes: one was applied twice"
             : "";
}

// What ended before a call began is visible to it.
std::string CheckOrder(const std::vector<Event>& history) {
  std::vector<Event> by_end;
  std::ranges::copy_if(history, std::back_inserter(by_end),
                       [](const Event& event) { return event.outcome == kDone; });
  std::vector<Event> by_start = by_end;
  std::ranges::sort(by_end, {}, &Event::end);
  std::ranges::sort(by_start, {}, &Event::start);
  int64_t known = 0;
  auto ended = by_end.begin();
  for (const Event& event : by_start) {
    for (; ended != by_end.end() && ended->end < event.start; ++ended)
      known = std::max(known, ended->version);
    if (event.version < known + (event.is_write ? 1 : 0)) {
      return fmt::format("a {} got version {} after version {} was known",
                         event.is_write ? "write" : "read", event.version, known);
    }
  }
  return "";
}

}  // namespace

std::string FindViolation(const std::vector<Event>& history) {
  const std::string violation = CheckValues(history);
  return violation.empty() ? CheckOrder(history) : violation;
}

}  // namespace ordex
