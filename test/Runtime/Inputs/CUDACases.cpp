// Calls that must not wait for a CUDA device, or run ahead of it, although the
// driver's own would. The first device is of another back end, and the last is
// CUDA's. Like the cases of events, one that goes wrong fails or hangs.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Bench.h"

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace sycl;

/// The host goes on with the device while a pipeline through it is blocked.
void testBlockedPipeline(const Modules &Given) {
  Bench Other(device::get_devices().front(), Given),
      GPU(device::get_devices().back(), Given);
  queue Idle(GPU.Queue.get_device());
  void *Spare = malloc_device(1 << 27, Idle);
  event Last = Other.block();
  for (int Round = 0; Round < 2; ++Round)
    Last = Other.add(1, GPU.add(1, Last));
  GPU.add(1, Last);

  int Result = 0;
  GPU.Queue.copy(GPU.Sum, &Result, 1);
  free(Spare, Idle);
  Idle.single_task(program(Idle.get_device(), Given).get_kernel("add"),
                   GPU.Sum + 1, 1)
      .wait();
  EXPECT(Result == 0);
  Other.release();
  GPU.Queue.wait();
  EXPECT(Result == 3);
}

/// The source is pageable to CUDA, and is written by what the copy waits for
/// only through another queue.
void testLateSource(const Modules &Given) {
  Bench Other(device::get_devices().front(), Given),
      GPU(device::get_devices().back(), Given);
  queue Transfer(GPU.Queue.get_device());
  Other.block();
  const event Copied =
      Transfer.copy(Other.Sum, GPU.Sum + 1, 1, GPU.add(1, Other.add(7)));
  Other.release();
  Copied.wait();
  EXPECT(GPU.Sum[1] == 7);
}

/// A kernel runs until the host has done all this.
void testBusyDevice(const Modules &Given) {
  Bench GPU(device::get_devices().back(), Given);
  queue Idle(GPU.Queue.get_device());
  std::vector<int> Pageable(1 << 20, 5);
  int *Large = malloc_device<int>(Pageable.size(), Idle);
  const std::array Spares{malloc_device(1 << 27, Idle),
                          malloc_host(1 << 27, Idle)};
  GPU.Queue.single_task(program(Idle.get_device(), Given).get_kernel("spin"),
                        GPU.Flags);
  GPU.awaitStart();
  for (void *Each : Spares)
    free(Each, Idle);
  int Result = 0;
  GPU.Queue.copy(Pageable.data(), Large, Pageable.size());
  GPU.Queue.copy(Large + 9, &Result, 1);
  GPU.release();
  GPU.Queue.wait();
  EXPECT(Result == 5);
  free(Large, Idle);
}

void testForeignBounds(const Modules &) {
  queue First(device::get_devices().front()),
      Last(device::get_devices().back());
  int *OfFirst = malloc_device<int>(2, First),
      *OfLast = malloc_device<int>(4, Last);
  EXPECT_ERROR(invalid, "past the end", Last.copy(OfLast, OfFirst, 4));
  EXPECT_ERROR(invalid, "past the end", Last.copy(OfFirst, OfLast, 4));
  free(OfFirst, First);
  free(OfLast, Last);
}

/// The thread has no context before, and has none afterwards.
void testThreadContext(const Modules &Given) {
  Bench GPU(device::get_devices().back(), Given);
  GPU.add(1).wait();
  void *Current = &Current;
  reinterpret_cast<int (*)(void **)>(
      dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuCtxGetCurrent"))(&Current);
  EXPECT(!Current);
}

/// The child destroys its objects and exits while the parent's kernel runs.
void testFork(const Modules &Given) {
  std::optional<Bench> GPU(std::in_place, device::get_devices().back(), Given);
  const event Blocked = GPU->block();
  const pid_t Child = fork();
  if (Child == 0) {
    EXPECT_ERROR(runtime, "child of fork", GPU->add(1));
    Blocked.wait();
    GPU.reset();
    std::exit(7);
  }
  int Status = 0;
  EXPECT(waitpid(Child, &Status, 0) == Child && WIFEXITED(Status) &&
         WEXITSTATUS(Status) == 7);
  GPU->release();
  GPU->add(2).wait();
  EXPECT(*GPU->Sum == 2);
}
