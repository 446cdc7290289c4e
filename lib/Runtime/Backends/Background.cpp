// A thread starts when a job finds none free, and ends when no job is left.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/Background.h"

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <set>
#include <thread>

namespace spirv_bridge::core {
namespace {

unsigned maxThreads() {
  // Each holds a compiler, which can take hundreds of megabytes.
  constexpr unsigned Most = 16;
  if (const char *Chosen = std::getenv("SPIRV_BRIDGE_COMPILE_THREADS");
      Chosen && *Chosen)
    return std::strtoul(Chosen, nullptr, 10);
  return std::clamp(std::thread::hardware_concurrency(), 1U, Most);
}

struct Pool {
  void work();

  std::mutex Lock;
  std::condition_variable JobEnded;
  std::deque<std::function<void()>> Waiting;
  /// Jobs are numbered as they start.
  std::set<uint64_t> Running;
  uint64_t NumStarted = 0;
  unsigned NumThreads = 0, MaxThreads = maxThreads();
};

Pool &pool() {
  static auto *const Only = new Pool;
  return *Only;
}

void Pool::work() {
  std::unique_lock Guard(Lock);
  while (!Waiting.empty() && MaxThreads != 0) {
    std::function<void()> Job = std::move(Waiting.front());
    Waiting.pop_front();
    const auto Number = Running.insert(NumStarted++).first;
    Guard.unlock();
    try {
      Job();
    } catch (const std::exception &) { // NOLINT(bugprone-empty-catch)
    }
    Job = nullptr;
    Guard.lock();
    Running.erase(Number);
    JobEnded.notify_all();
  }
  --NumThreads;
}

} // namespace

void runInBackground(std::function<void()> Job) {
  Pool &All = pool();
  const std::scoped_lock Guard(All.Lock);
  if (All.MaxThreads == 0)
    return;
  if (All.NumThreads < All.MaxThreads) {
    try {
      std::thread([&All] { All.work(); }).detach();
    } catch (const std::system_error &) {
      return;
    }
    ++All.NumThreads;
  }
  All.Waiting.push_back(std::move(Job));
}

void awaitBackground() {
  Pool &All = pool();
  std::unique_lock Guard(All.Lock);
  All.JobEnded.wait(Guard, [&, First = All.NumStarted] {
    return All.Running.empty() || *All.Running.begin() >= First;
  });
}

void stopBackground() {
  {
    const std::scoped_lock Guard(pool().Lock);
    pool().MaxThreads = 0;
  }
  awaitBackground();
}

} // namespace spirv_bridge::core
