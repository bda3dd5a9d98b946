#pragma once

#include <span>
#include <vector>

#include "proxy/route.h"

namespace ordex {

// Every route of every API.
[[nodiscard]] std::vector<Route> AllRoutes();

// Finds the route for a request.
class RouteTable {
 public:
  struct Match {
    const Route* route;
    size_t number;                       // Of the route, among those that the table was made of.
    std::vector<std::string_view> path;  // Views of the target's segments.
  };

  explicit RouteTable(std::span<const Route> routes);

  // Fails with kNotFound or kBadMethod. A {} at the start never stands for a name that begins
  // with _, other than _all, nor for v1.
  [[nodiscard]] absl::StatusOr<Match> Find(std::string_view method, const Target& target) const;

  // The methods that some route takes on this path, as the Allow header lists them.
  [[nodiscard]] std::string AllowedMethods(const Target& target) const;

  // Refuses a parameter that the route does not take, or that comes twice.
  [[nodiscard]] static absl::Status CheckParameters(const Route& route, const Target& target);

 private:
  struct Entry {
    Route route;
    std::vector<std::string_view> segments;

    [[nodiscard]] bool Fits(const Target& target) const;
  };

  std::vector<Entry> entries_;
};

}  // namespace ordex
