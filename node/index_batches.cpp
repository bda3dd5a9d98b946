#include "node/index_batches.h"

#include "index/schema/schema.h"

namespace ordex {

absl::StatusOr<Batch*> IndexBatches::BatchFor(const IndexEntry& index) {
  if (const auto found = batches_.find(index.id); found != batches_.end())
    return found->second.batch.get();
  ASSIGN_OR_RETURN(std::shared_ptr<Index> opened, store_.FindOrCreateIndex(index.id));
  auto batch = std::make_unique<Batch>(opened->snapshot(), index.schema->time_column());
  return (batches_[index.id] = {std::move(opened), std::move(batch)}).batch.get();
}

void IndexBatches::Commit(LogPosition end, size_t record_bytes) {
  for (const auto& [id, open] : batches_) {
    if (!open.batch->empty()) open.index->Commit(*open.batch);
  }
  batches_.clear();
  store_.MarkCommitted(end, record_bytes);
}

}  // namespace ordex
