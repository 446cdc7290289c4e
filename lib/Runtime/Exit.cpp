// Notices the end of the process before any static object is destroyed.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "QueueState.h"

#include <atomic>
#include <cstdlib>
#include <unistd.h>

namespace spirv_bridge::runtime::detail {
namespace {

std::atomic<bool> Exiting;

struct Registry {
  /// A child of fork has the queues, but not the threads that serve them.
  const pid_t Process = getpid();
  std::mutex Lock;
  std::set<QueueState *> Queues;
  std::vector<const void *> Abandoned;
};

Registry &registry() {
  static auto *const Instance = new Registry;
  return *Instance;
}

/// Null until the drivers have started.
std::atomic<Registry *> Started;

void onExit() {
  Registry *All = Started;
  if (All && !Exiting && All->Process == getpid()) {
    const std::scoped_lock Guard(All->Lock);
    for (QueueState *Queue : All->Queues)
      Queue->finish();
  }
  Exiting = true;
}

/// exit() destroys its thread's objects before it runs any handler, even one
/// that a driver registers in the middle of a launch. Only the main thread's
/// end can be taken for that of the process.
bool watchMainThread() {
  struct Watch {
    ~Watch() { onExit(); }
  };
  if (gettid() != getpid())
    return false;
  thread_local const Watch Instance;
  return true;
}

[[maybe_unused]] const bool WatchedFromLoading = watchMainThread();

} // namespace

void watchForExit() {
  Started = &registry();
  watchMainThread();
  // For another thread's exit(), which at least precedes the drivers' own.
  std::atexit(onExit);
}

bool isExiting() { return Exiting; }

void finishAtExit(QueueState &Queue) {
  const std::scoped_lock Guard(registry().Lock);
  registry().Queues.insert(&Queue);
}

void forgetAtExit(QueueState &Queue) {
  const std::scoped_lock Guard(registry().Lock);
  registry().Queues.erase(&Queue);
}

void abandon(const void *Object) {
  const std::scoped_lock Guard(registry().Lock);
  registry().Abandoned.push_back(Object);
}

} // namespace spirv_bridge::runtime::detail
