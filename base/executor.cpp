#include "base/executor.h"

#include <pthread.h>
#include <sched.h>

namespace ordex {

void Executor::AdoptThread(const std::string& name) {
  current_ = this;
  pthread_setname_np(pthread_self(), name.c_str());
}

unsigned CoreCount() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace ordex
