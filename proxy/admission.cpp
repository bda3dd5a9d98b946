#include "proxy/admission.h"

namespace ordex {

using namespace std::chrono_literals;

Admission::Admission() : watching_("ordex-deadline", 20ms, [this] { AbandonOverdue(); }) {}

absl::Status Admission::Charge(const Quota& quota, Usage& usage) {
  if (quota.concurrency != 0 && usage.running >= quota.concurrency)
    return Error(Fault::kOverloaded, "this key may have {} requests running at a time",
                 quota.concurrency);
  if (quota.qps != 0) {
    const Clock::time_point now = Clock::now();
    const std::chrono::duration<double> passed = now - std::exchange(usage.spent_at, now);
    usage.spent =
        std::max(0.0, std::min<double>(usage.spent, quota.qps) - (passed.count() * quota.qps));
    if (usage.spent + 1 > quota.qps)
      return Error(Fault::kOverloaded, "this key may make {} requests a second", quota.qps);
    ++usage.spent;
  }
  ++usage.running;
  return absl::OkStatus();
}

void Admission::AbandonOverdue() {
  const Clock::time_point now = Clock::now();
  const std::lock_guard lock(mutex_);
  for (const Ticket* read : reads_) {
    if (now > read->deadline_.load() || read->exchange_.HasClientGone()) *read->abandoned_ = true;
  }
}

Admission::Ticket::Ticket(Admission& admission, const ApiKey* key, const HttpExchange& exchange,
                          bool is_read)
    : admission_(admission), exchange_(exchange) {
  // A write is never stopped, as its outcome would then be unknown.
  if (is_read) abandoned_ = std::make_shared<std::atomic<bool>>(false);
  if (key != nullptr && key->quota.timeout_millis != 0)
    deadline_ = Clock::now() + std::chrono::milliseconds(key->quota.timeout_millis);
  const std::lock_guard lock(admission.mutex_);
  if (is_read) place_ = admission.reads_.insert(admission.reads_.end(), this);
  if (key == nullptr) return;
  Usage& usage = admission.usage_[key->id];
  status_ = admission.Charge(key->quota, usage);
  if (status_.ok()) running_ = &usage.running;
}

Admission::Ticket::~Ticket() {
  const std::lock_guard lock(admission_.mutex_);
  if (abandoned_ != nullptr) admission_.reads_.erase(place_);
  if (running_ != nullptr) --*running_;
}

}  // namespace ordex
