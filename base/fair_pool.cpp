#include "base/fair_pool.h"

#include <pthread.h>

#include <array>
#include <atomic>
#include <cmath>
#include <condition_variable>
#include <deque>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

#include "base/half_the_cores.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr size_t kQueueCount = 1024;
constexpr size_t kChoices = 4;
constexpr Seconds kMemory = 200ms;  // Use fades by a factor of e in this time.
constexpr double kHogShare = 0.25;
constexpr auto kLongJob = 3ms;  // Several times what a request that it held up would take.
constexpr auto kLately = 1s;
// In jobs for each thread, which are about a millisecond long.
constexpr size_t kBacklogForLow = 4;
constexpr size_t kBacklogOfOneTenant = 256;

}  // namespace

struct FairPool::State {
  class Queue final : public Executor {
   public:
    void Post(Job job) override { pool->Add(*this, std::move(job)); }
    void Run(Job& job) {
      MakeCurrent();
      job();
    }

    State* pool = nullptr;
    std::atomic<uint32_t> owner = 0;
    std::atomic<size_t> size = 0;
    std::atomic<Clock::time_point> heavy_at;  // When its use was last that of a hog.
    std::list<Job> jobs;                      // The pool's mutex guards these three.
    Seconds used{};
    Clock::time_point used_at;
  };

  // A tenant takes over an idle queue, so that nobody waits behind a hog whose id is like theirs.
  Queue& QueueOf(Tenant tenant) {
    const auto nth = [&](size_t i) -> Queue& { return queues[(tenant.id + i) % kQueueCount]; };
    for (size_t i = 0; i < kChoices; ++i) {
      if (nth(i).owner.load(std::memory_order_relaxed) == tenant.id) return nth(i);
    }
    const Clock::time_point now = Clock::now();
    for (size_t i = 0; i < kChoices; ++i) {
      if (nth(i).size > 0 || now - nth(i).heavy_at.load() < kLately) continue;
      nth(i).owner = tenant.id;
      return nth(i);
    }
    return nth(0);
  }

  void Add(Queue& queue, Job job) {
    // Notifies under the lock, since the job may be what lets the pool be destroyed.
    const std::lock_guard lock(mutex);
    if (queue.jobs.empty()) turns.push_back(&queue);
    queue.jobs.push_back(std::move(job));
    ++queue.size;
    ++backlog;
    changed.notify_one();
  }

  bool NoteAndJudge(const Queue& queue, Clock::time_point now) {
    if (last_seen.load(std::memory_order_relaxed) != &queue && now - shared_at.load() > 10ms) {
      if (last_seen.exchange(&queue) != nullptr) shared_at = now;
    }
    return now - queue.heavy_at.load() < kLately && now - shared_at.load() < kLately;
  }

  // Requires: the mutex is held.
  static void Charge(Queue& queue, Seconds time, Clock::time_point now) {
    queue.used = queue.used * std::exp((std::exchange(queue.used_at, now) - now) / kMemory) + time;
    if (time > kLongJob || queue.used > kHogShare * kMemory) queue.heavy_at = now;
  }

  void Work() {
    std::unique_lock lock(mutex);
    while (true) {
      ++idle_count;
      changed.wait(lock, [this] { return stopping || !turns.empty(); });
      --idle_count;
      if (turns.empty()) return;
      Queue& queue = *turns.front();
      turns.pop_front();
      Job job = std::move(queue.jobs.front());
      queue.jobs.pop_front();
      --queue.size;
      --backlog;
      if (!queue.jobs.empty()) turns.push_back(&queue);
      lock.unlock();
      const Clock::time_point start = Clock::now();
      {
        const HalfTheCores confined(NoteAndJudge(queue, start));
        queue.Run(job);
      }
      job = nullptr;
      const Clock::time_point end = Clock::now();
      lock.lock();
      Charge(queue, end - start, end);
    }
  }

  std::array<Queue, kQueueCount> queues;
  std::atomic<size_t> backlog = 0;
  std::atomic<size_t> idle_count = 0;
  std::atomic<const Queue*> last_seen = nullptr;
  std::atomic<Clock::time_point> shared_at;  // When a tenant last followed another.
  std::mutex mutex;                          // Guards `turns` and `stopping`.
  std::condition_variable changed;
  std::deque<Queue*> turns;  // Those with jobs.
  bool stopping = false;
  std::vector<std::thread> threads;
};

FairPool::FairPool(const std::string& name, unsigned thread_count)
    : state_(std::make_unique<State>()) {
  for (State::Queue& queue : state_->queues) queue.pool = state_.get();
  for (unsigned i = 0; i < thread_count; ++i) {
    state_->threads.emplace_back([this, name] {
      pthread_setname_np(pthread_self(), name.c_str());
      state_->Work();
    });
  }
}

FairPool::~FairPool() {
  {
    const std::lock_guard lock(state_->mutex);
    state_->stopping = true;
  }
  state_->changed.notify_all();
  for (std::thread& thread : state_->threads) thread.join();
}

Executor& FairPool::QueueOf(Tenant tenant) { return state_->QueueOf(tenant); }

bool FairPool::NoteRequest(Tenant tenant) {
  return state_->NoteAndJudge(state_->QueueOf(tenant), Clock::now());
}

bool FairPool::HasThreadToSpare(Tenant tenant) {
  return state_->idle_count > state_->backlog && !NoteRequest(tenant);
}

void FairPool::Charge(Tenant tenant, std::chrono::nanoseconds time) {
  const std::lock_guard lock(state_->mutex);
  State::Charge(state_->QueueOf(tenant), time, Clock::now());
}

absl::Status FairPool::Admit(Tenant tenant) const {
  const size_t threads = state_->threads.size();
  if (tenant.priority == Priority::kLow && state_->backlog >= kBacklogForLow * threads)
    return Error(Fault::kOverloaded, "the service is busy, and this key has a low priority");
  if (tenant.priority == Priority::kNormal &&
      state_->QueueOf(tenant).size >= kBacklogOfOneTenant * threads)
    return Error(Fault::kOverloaded, "too many long requests for this merchant are waiting");
  return absl::OkStatus();
}

}  // namespace ordex
