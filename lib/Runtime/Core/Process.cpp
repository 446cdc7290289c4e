// Notices a fork, and the end of the process before any static object is
// destroyed.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Process.h"

#include "Backends/Background.h"
#include "Core/Queue.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <pthread.h>
#include <thread>
#include <unistd.h>

namespace spirv_bridge::core {
namespace {

std::atomic<bool> Started, Exiting, Forked;

struct Registry {
  std::mutex Lock;
  std::vector<std::weak_ptr<Queue>> Queues;
  std::vector<const void *> Abandoned;
  size_t Workers = 0;
  std::condition_variable WorkerEnded;
};

Registry &registry() {
  static auto *const All = new Registry;
  return *All;
}

void drainQueues() {
  std::unique_lock Guard(registry().Lock);
  const std::vector<QueuePtr> Live = liveAmong(registry().Queues);
  Guard.unlock();
  for (const QueuePtr &Each : Live) {
    try {
      Each->drain();
      Each->close();
    } catch (const std::exception &Cause) {
      std::fprintf(stderr, "warning: a queue ends with an error: %s\n",
                   Cause.what());
    }
  }
}

void onExit() {
  if (Started && !driversAreGone()) {
    drainQueues();
    // Not for good: a callback may be blocked, or may be what called exit().
    std::unique_lock Guard(registry().Lock);
    registry().WorkerEnded.wait_for(Guard, std::chrono::seconds(1),
                                    [] { return registry().Workers == 0; });
    Guard.unlock();
    stopBackground();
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
  thread_local const Watch OnMainThread;
  return true;
}

[[maybe_unused]] const bool WatchedFromLoading = watchMainThread();

} // namespace

void watchProcess() {
  if (!Started.exchange(true))
    pthread_atfork(nullptr, nullptr, [] { Forked = true; });
  watchMainThread();
  // For another thread's exit(), which at least precedes the drivers' own.
  std::atexit(onExit);
}

bool isForkedChild() { return Forked; }

void refuseInForkedChild() {
  if (Forked)
    throw Error(Fault::Driver, "a child of fork cannot use the devices that "
                               "its parent has started");
}

bool driversAreGone() { return Exiting || Forked; }

void drainAtExit(const QueuePtr &Live) {
  const std::scoped_lock Guard(registry().Lock);
  addLive(registry().Queues, Live);
}

void startWorker(std::function<void()> Work) {
  const std::scoped_lock Guard(registry().Lock);
  std::thread([Work = std::move(Work)]() mutable {
    std::exchange(Work, nullptr)();
    const std::scoped_lock Ending(registry().Lock);
    --registry().Workers;
    registry().WorkerEnded.notify_all();
  }).detach();
  ++registry().Workers;
}

void abandon(const void *Object) {
  // Another thread of the parent may have had the lock.
  if (Forked)
    return;
  const std::scoped_lock Guard(registry().Lock);
  registry().Abandoned.push_back(Object);
}

} // namespace spirv_bridge::core
