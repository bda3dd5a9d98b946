#include "base/half_the_cores.h"

namespace ordex {

HalfTheCores::HalfTheCores(bool is_wanted) {
  cpu_set_t cores;
  if (!is_wanted || sched_getaffinity(0, sizeof(cores), &cores) != 0) return;
  before_ = cores;
  const int kept = (CPU_COUNT(&cores) + 1) / 2;
  for (int core = 0; CPU_COUNT(&cores) > kept; ++core) CPU_CLR(core, &cores);
  sched_setaffinity(0, sizeof(cores), &cores);
}

HalfTheCores::~HalfTheCores() {
  if (before_) sched_setaffinity(0, sizeof(*before_), &*before_);
}

}  // namespace ordex
