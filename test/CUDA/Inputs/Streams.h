// The streams of the test driver. Each runs its commands on a thread of its
// own, so a call that waits for one really waits.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_TEST_CUDA_INPUTS_STREAMS_H
#define SPIRV_BRIDGE_TEST_CUDA_INPUTS_STREAMS_H

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

/// How far a stream has come. Events keep it after the stream is destroyed.
class Timeline : public std::enable_shared_from_this<Timeline> {
public:
  /// Returns the place after the command.
  size_t add(std::function<void()> Command) {
    const std::scoped_lock Guard(Lock);
    if (Commands.empty())
      std::thread([Self = shared_from_this()] { Self->run(); }).detach();
    Commands.push_back(std::move(Command));
    return Done + Commands.size();
  }
  size_t end() {
    const std::scoped_lock Guard(Lock);
    return Done + Commands.size();
  }
  bool hasReached(size_t Place) {
    const std::scoped_lock Guard(Lock);
    return Done >= Place;
  }
  void await(size_t Place) {
    std::unique_lock Guard(Lock);
    Progress.wait(Guard, [&] { return Done >= Place; });
  }

private:
  void run() {
    for (std::unique_lock Guard(Lock); !Commands.empty();) {
      const std::function<void()> Next = std::move(Commands.front());
      Guard.unlock();
      Next();
      Guard.lock();
      Commands.pop_front();
      ++Done;
      Progress.notify_all();
    }
  }

  std::mutex Lock;
  std::condition_variable Progress;
  std::deque<std::function<void()>> Commands;
  size_t Done = 0;
};

#endif // SPIRV_BRIDGE_TEST_CUDA_INPUTS_STREAMS_H
