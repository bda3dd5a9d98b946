#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/text.h"
#include "index/store/snapshot.h"

namespace ordex {

// The answers that a node has lately given, within a bound on their bytes. An answer holds for as
// long as no order that it could have read has changed. Thread-safe.
class ResultCache {
 public:
  // What a search reads of one index.
  struct Source {
    std::shared_ptr<const Snapshot> snapshot;
    const std::optional<std::vector<std::string>>* merchants;
  };

  explicit ResultCache(size_t max_bytes) : max_bytes_(max_bytes) {}

  // `key` has to cover the request, the shard, its term, and the indexes and their mappings.
  [[nodiscard]] std::shared_ptr<const std::string> Find(const std::string& key,
                                                        const std::vector<Source>& sources);
  void Keep(const std::string& key, const std::vector<Source>& sources, std::string answer);

 private:
  struct Entry {
    std::string key;
    std::vector<int64_t> seqs;  // By source: up to where the answer is known to hold.
    std::shared_ptr<const std::string> answer;

    [[nodiscard]] size_t bytes() const { return 256 + (2 * key.size()) + answer->size(); }
  };

  // Requires: the mutex is held.
  void Store(Entry entry);

  const size_t max_bytes_;
  std::mutex mutex_;          // Guards the members below.
  std::list<Entry> entries_;  // The most recently used first.
  StringMap<std::list<Entry>::iterator> by_key_;
  size_t bytes_ = 0;
};

}  // namespace ordex
