#pragma once

#include <string>

#include "base/status.h"
#include "migration/tables/row.h"

namespace ordex {

// Where an import or a load puts its orders, and what it has to say of the rest.
class LoadReport {
 public:
  virtual ~LoadReport() = default;

  // Returns the file's number, for Origin.
  virtual size_t AddFile(const std::string& name) = 0;
  // A failure ends the load.
  virtual absl::Status AddOrder(std::string_view json, Origin origin) = 0;
  virtual void Reject(Origin origin, std::string_view cause) = 0;
  // Something that is no fault, but may not be what the user meant.
  virtual void Note(std::string_view remark) = 0;
  // `share` is of that step, and negative if it is not known.
  virtual void ShowProgress(const std::string& step, double share) = 0;
};

}  // namespace ordex
