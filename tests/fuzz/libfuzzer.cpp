#include <cstdlib>

#include "base/status.h"
#include "tests/fuzz/targets.h"

// scripts/fuzz builds and runs this.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  static const char* const target = std::getenv("ORDEX_FUZZ");  // NOLINT(concurrency-mt-unsafe)
  const std::string fault = ordex::Fuzz(target != nullptr ? target : "", {bytes, size});
  ordex::Require(fault.empty(), fault);
  return 0;
}
