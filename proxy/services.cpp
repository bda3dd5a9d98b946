#include "proxy/services.h"

namespace ordex {

Future<absl::Status> UpdateMap(const Services& services, MapStore::Edit edit) {
  co_await ResumeOn(services.workers);
  co_return services.maps.Update(edit);
}

}  // namespace ordex
