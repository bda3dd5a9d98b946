#include "node/result_cache.h"

#include "index/store/changed_rows.h"

namespace ordex {

std::shared_ptr<const std::string> ResultCache::Find(const std::string& key,
                                                     const std::vector<Source>& sources) {
  std::unique_lock lock(mutex_);
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return nullptr;
  Entry entry = *found->second;
  lock.unlock();
  for (size_t i = 0; i < sources.size(); ++i) {
    const auto& [snapshot, merchants] = sources[i];
    const int64_t known = std::exchange(entry.seqs[i], snapshot->seq);
    if (known == snapshot->seq) continue;
    // One from after the snapshot may have orders that a later move brought.
    if (known > snapshot->seq || !*merchants ||
        !RowsChangedAfter(*snapshot, known, 1, {*merchants}).empty())
      return nullptr;
  }
  lock.lock();
  Store(entry);
  return entry.answer;
}

void ResultCache::Keep(const std::string& key, const std::vector<Source>& sources,
                       std::string answer) {
  if (answer.size() > max_bytes_ / 16) return;
  Entry entry{key, {}, std::make_shared<const std::string>(std::move(answer))};
  for (const Source& source : sources) entry.seqs.push_back(source.snapshot->seq);
  const std::lock_guard lock(mutex_);
  Store(std::move(entry));
}

void ResultCache::Store(Entry entry) {
  const auto drop = [this](std::list<Entry>::iterator old) {
    bytes_ -= old->bytes();
    by_key_.erase(old->key);
    entries_.erase(old);
  };
  if (const auto old = by_key_.find(entry.key); old != by_key_.end()) drop(old->second);
  bytes_ += entry.bytes();
  entries_.push_front(std::move(entry));
  by_key_[entries_.front().key] = entries_.begin();
  while (bytes_ > max_bytes_) drop(std::prev(entries_.end()));
}

}  // namespace ordex
