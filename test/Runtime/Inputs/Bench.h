// What the cases with the kernels of events.cl share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_TEST_RUNTIME_INPUTS_BENCH_H
#define SPIRV_BRIDGE_TEST_RUNTIME_INPUTS_BENCH_H

#include "Cases.h"

#include <algorithm>
#include <atomic>
#include <thread>

/// A queue with the two kernels, and zeroed memory that the host can see.
class Bench {
public:
  Bench(const sycl::device &Device, const Modules &Given,
        const sycl::property_list &Properties = {})
      : Queue(Device, Properties), Program(Device, Given),
        Add(Program.get_kernel("add")), Spin(Program.get_kernel("spin")),
        Flags(sycl::malloc_host<int>(16, Queue)), Sum(Flags + 2) {
    std::fill_n(Flags, 16, 0);
  }
  Bench(const Bench &) = delete;
  ~Bench() { free(Flags, Queue); }

  sycl::event add(int Value, sycl::dependencies After = {}) {
    return Queue.single_task(After, Add, Sum, Value);
  }
  /// A command that runs until release().
  sycl::event block() {
    std::atomic_ref(Flags[0]).store(0);
    return Queue.single_task(Spin, Flags);
  }
  void release() const { std::atomic_ref(Flags[0]).store(1); }
  void awaitStart() const {
    while (!std::atomic_ref(Flags[1]).load())
      std::this_thread::yield();
  }

  sycl::queue Queue;
  sycl::program Program;
  sycl::kernel Add, Spin;
  int *Flags, *Sum;
};

#endif
