#pragma once

#include <atomic>
#include <chrono>
#include <list>
#include <memory>
#include <mutex>

#include "base/http_server.h"
#include "base/repeating_task.h"
#include "base/text.h"
#include "cluster/cluster_map.h"

namespace ordex {

// Holds the requests of one proxy to their keys' quotas. Thread-safe.
class Admission {
 public:
  using Clock = std::chrono::steady_clock;

  // A request's place, for as long as it runs.
  class Ticket {
   public:
    Ticket(Admission& admission, const ApiKey* key, const HttpExchange& exchange, bool is_read);
    Ticket(const Ticket&) = delete;
    Ticket& operator=(const Ticket&) = delete;
    ~Ticket();

    // kOverloaded if the request may not run.
    [[nodiscard]] const absl::Status& status() const { return status_; }
    // Set once a read is past its time, or its client has gone.
    [[nodiscard]] std::shared_ptr<const std::atomic<bool>> abandoned() const { return abandoned_; }
    // For a reply that is streamed, at the client's pace.
    void LiftDeadline() { deadline_ = Clock::time_point::max(); }

   private:
    friend class Admission;
    Admission& admission_;
    const HttpExchange& exchange_;
    absl::Status status_;
    uint32_t* running_ = nullptr;
    std::shared_ptr<std::atomic<bool>> abandoned_;
    std::atomic<Clock::time_point> deadline_ = Clock::time_point::max();
    std::list<Ticket*>::iterator place_;
  };

  Admission();

 private:
  struct Usage {
    double spent =
        0;  // Requests, less those that time has paid back. A second's worth may be owed.
    Clock::time_point spent_at;
    uint32_t running = 0;
  };

  absl::Status Charge(const Quota& quota, Usage& usage);
  void AbandonOverdue();

  std::mutex mutex_;                    // Guards the two members below.
  std::map<std::string, Usage> usage_;  // By the key's id.
  std::list<Ticket*> reads_;
  RepeatingTask watching_;
};

}  // namespace ordex
