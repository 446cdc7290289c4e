// Finds a stack for work whose depth is known.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/DeepStack.h"
#include "Support/Failure.h"

#include "llvm/Support/Errno.h"

#include <pthread.h>

using namespace llvm;

namespace spirv_bridge {
namespace {

/// Any caller has this much to spare, and asking costs more than it saves.
constexpr size_t AlwaysFree = size_t(64) << 10;
/// For what the innermost call does.
constexpr size_t Reserve = size_t(256) << 10;

/// 0 on a stack that is not the thread's own, such as a coroutine's.
size_t freeStack() {
  pthread_attr_t Attributes;
  if (pthread_getattr_np(pthread_self(), &Attributes))
    return 0;
  void *Lowest = nullptr;
  size_t Size = 0;
  pthread_attr_getstack(&Attributes, &Lowest, &Size);
  pthread_attr_destroy(&Attributes);
  size_t Free = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) -
                reinterpret_cast<uintptr_t>(Lowest);
  return Free <= Size ? Free : 0;
}

struct Task {
  function_ref<void()> Work;
  std::exception_ptr Thrown;
};

void *run(void *Given) {
  Task &Job = *static_cast<Task *>(Given);
  try {
    Job.Work();
  } catch (...) {
    Job.Thrown = std::current_exception();
  }
  return nullptr;
}

} // namespace

// Not llvm::thread, which ends the process if it cannot start.
void runWithStack(size_t Bytes, function_ref<void()> Work) {
  if (Bytes <= AlwaysFree || Bytes + Reserve <= freeStack())
    return Work();
  Task Job = {Work, nullptr};
  pthread_attr_t Attributes;
  pthread_attr_init(&Attributes);
  pthread_attr_setstacksize(&Attributes, Bytes + Reserve);
  pthread_t Thread;
  int Failed = pthread_create(&Thread, &Attributes, run, &Job);
  pthread_attr_destroy(&Attributes);
  if (Failed)
    fail("the input is deep enough to need a thread with a stack of " +
         Twine((Bytes >> 20) + 1) +
         " MB, which cannot be started: " + sys::StrError(Failed));
  pthread_join(Thread, nullptr);
  if (Job.Thrown)
    std::rethrow_exception(Job.Thrown);
}

} // namespace spirv_bridge
