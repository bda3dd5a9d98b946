#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"

namespace ordex {

// Writes many objects that have the same dotted paths, in the order in which those were added.
class JsonShape {
 public:
  // The place of the path's value. Fails if it leads through another path, or another through it.
  [[nodiscard]] absl::StatusOr<size_t> Add(std::string_view path);
  [[nodiscard]] size_t size() const { return size_; }

  // Appends the object. Each value is JSON, or empty to leave it out, and so is an object with
  // nothing left in it. Returns whether it wrote anything.
  bool Write(std::span<const std::string_view> values, std::string& out) const {
    return Write(members_, values, out);
  }

 private:
  struct Member {
    std::string key;  // As JSON, with its colon.
    size_t place = 0;
    std::vector<Member> members;
  };

  static bool Write(const std::vector<Member>& members, std::span<const std::string_view> values,
                    std::string& out);

  std::vector<Member> members_;
  size_t size_ = 0;
};

}  // namespace ordex
