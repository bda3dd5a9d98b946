#pragma once

#include <memory>

#include "base/key_value_store.h"
#include "migration/tables/order_assembler.h"

namespace ordex {

// A pipeline's rows in a folder, so that a change to one can be joined with the others. Changes are
// held in memory until Commit() stores them all at once.
class RowStore {
 public:
  enum class View : uint8_t { kCommitted, kChanged };

  // Empties the folder's store, or makes one. It cannot be opened until it is sealed.
  [[nodiscard]] static absl::StatusOr<RowStore> Create(const std::string& folder,
                                                       const Pipeline& pipeline);
  [[nodiscard]] absl::Status Fill(TableRow row);
  // Fails if lines of two orders had one key.
  [[nodiscard]] absl::Status CheckKeys();
  [[nodiscard]] absl::Status Seal();

  // Refuses one that was filled under another pipeline.
  [[nodiscard]] static absl::StatusOr<RowStore> Open(const std::string& folder,
                                                     const Pipeline& pipeline);

  // Empty if there is none.
  [[nodiscard]] absl::StatusOr<std::string> RowOf(size_t table, std::string_view key,
                                                  View view) const;
  // Of lines, the keys of those of that order. Of a look-up table, the keys of its parent's rows
  // that name that row.
  [[nodiscard]] absl::StatusOr<std::vector<std::string>> Linked(size_t table, std::string_view link,
                                                                View view) const;
  // Either row may be empty.
  void Replace(size_t table, std::string_view old_row, std::string_view new_row);

  // Whatever else has to be stored with the rows. Its names start with a capital.
  [[nodiscard]] absl::StatusOr<std::string> Get(const std::string& name,
                                                View view = View::kChanged) const;
  void Set(std::string name, std::optional<std::string> value) {
    changes_[std::move(name)] = std::move(value);
  }
  [[nodiscard]] const KeyValueStore& committed() const { return *store_; }

  // The name under which it is noted that the consumer has deleted an order.
  [[nodiscard]] static std::string DeletionOf(const std::string& order_name) {
    return 'D' + order_name;
  }

  [[nodiscard]] absl::Status Commit();

 private:
  RowStore(const Pipeline& pipeline, std::unique_ptr<KeyValueStore> store)
      : pipeline_(&pipeline), store_(std::move(store)) {}
  void Index(size_t table, std::string_view row, bool is_present);

  const Pipeline* pipeline_;
  std::unique_ptr<KeyValueStore> store_;
  KeyValueStore::Changes changes_;
};

}  // namespace ordex
