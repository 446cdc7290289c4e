// Runs SYCL kernels beside their twins, which nvcc has compiled into a library.
// Both use the device's primary context, and so the same inputs.
//
// Usage of a program that includes this: PROGRAM LIBRARY [REGEX]
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BENCH_GPU_SYCLPAIRS_H
#define SPIRV_BRIDGE_BENCH_GPU_SYCLPAIRS_H

#include "Pairs.h"
#include "Twins.h"

#include <sycl/sycl.hpp>

#include <dlfcn.h>
#include <regex>

namespace bench {

class SYCLPairs {
public:
  using Buffer = sycl::buffer<float>;

  static int run(int Argc, char **Argv, void (*AddAll)(SYCLPairs &)) try {
    if (Argc < 2)
      throw std::runtime_error("the library of twins is missing");
    SYCLPairs All(Argv[1], Argc > 2 ? Argv[2] : "");
    AddAll(All);
    return compare(All.Pairs) ? 0 : 1;
  } catch (const std::exception &Error) {
    std::fprintf(stderr, "error: %s\n", Error.what());
    return 1;
  }

  /// Name is that of the twin.
  void add(const char *Name, int N, double Tolerance,
           const std::function<void(sycl::handler &, Arrays)> &Submit) {
    Arrays Given = Memory;
    Given.N = N;
    addSide(Name, N, Tolerance, onPointers([=, this] {
              Queue.submit([&](sycl::handler &H) { Submit(H, Given); });
            }));
  }

  /// The buffers stand for Out and X.
  void addWithBuffers(const char *Name, int N, double Tolerance,
                      const std::function<void(sycl::handler &, Buffer &,
                                               Buffer &, int)> &Submit) {
    const auto Now = [this](auto Work) { Queue.submit(Work).wait(); };
    addSide(Name, N, Tolerance,
            {[=, this] {
               Queue.submit([&](sycl::handler &H) { Submit(H, Out, X, N); });
             },
             [this] { Queue.wait(); },
             [=, this] {
               Now([&](sycl::handler &H) {
                 H.fill(sycl::accessor(Out, H, sycl::write_only), 0.F);
               });
             },
             [=, this](Words &To) {
               Now([&](sycl::handler &H) {
                 H.copy(sycl::accessor(Out, H, sycl::read_only),
                        reinterpret_cast<float *>(To.data()));
               });
             }});
  }

private:
  SYCLPairs(const char *Library, const char *Pattern)
      : Twins(dlopen(Library, RTLD_NOW)), Chosen(Pattern) {
    if (!Twins)
      throw std::runtime_error(dlerror());
    Memory = {sycl::malloc_device<float>(NumWords, Queue),
              upload<float>(randomFloats(1)), upload<float>(randomFloats(2)),
              upload<unsigned>(randomBits(3)), 0};
    Queue.submit([&](sycl::handler &H) {
      H.copy(Memory.X, sycl::accessor(X, H, sycl::write_only, sycl::no_init));
    });
  }

  template <class T> T *upload(const Words &Data) {
    T *There = sycl::malloc_device<T>(NumWords, Queue);
    Queue.memcpy(There, Data.data(), NumBytes).wait();
    return There;
  }

  template <class Function> Function *find(const std::string &Name) {
    if (void *Found = dlsym(Twins, Name.c_str()))
      return reinterpret_cast<Function *>(Found);
    throw std::runtime_error("the twins lack " + Name);
  }

  Side onPointers(Action Launch) {
    return {std::move(Launch), [this] { Queue.wait(); },
            [this] { Queue.memset(Memory.Out, 0, NumBytes).wait(); },
            [this](Words &To) {
              Queue.memcpy(To.data(), Memory.Out, NumBytes).wait();
            }};
  }

  void addSide(const std::string &Name, int N, double Tolerance, Side Ours) {
    if (!std::regex_search(Name, Chosen))
      return;
    Arrays Given = Memory;
    Given.N = N;
    Side Theirs =
        onPointers([Given, Twin = find<void(Arrays)>(Name)] { Twin(Given); });
    Theirs.Wait = [Name, Await = find<int()>("awaitTwin")] {
      if (const int Status = Await())
        throw std::runtime_error("the twin of " + Name + " gave CUDA's error " +
                                 std::to_string(Status));
    };
    Pairs.push_back({Name, Tolerance, {std::move(Ours), std::move(Theirs)}});
  }

  void *Twins;
  std::regex Chosen;
  sycl::queue Queue{sycl::property::queue::in_order()};
  Arrays Memory{};
  Buffer Out{NumWords}, X{NumWords};
  std::vector<Pair> Pairs;
};

} // namespace bench

#endif // SPIRV_BRIDGE_BENCH_GPU_SYCLPAIRS_H
