// What building one more kernel costs through the runtime, in a module of 10
// kernels and in one of 3,000. The kernels are tiny, so that any work on the
// whole module shows. docs/performance.md says how to run it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/Encoder.h"

#include <spirv-bridge/runtime/runtime.hpp>

#include <algorithm>
#include <cstdio>
#include <ctime>

namespace rt = spirv_bridge::runtime;
using namespace spirv_bridge::spv;

constexpr unsigned Few = 10, Many = 3000, Rounds = 5;

/// Kernel N calls a function of its own, which adds N + Salt to a variable that
/// all share and stores the sum. The salt keeps any cache from knowing them.
static std::vector<Word> makeModule(unsigned Kernels, Word Salt) {
  enum : Id { Void = 1, Int, Pointer, Signature, Zero, Total, FirstFree };
  Id Next = FirstFree;
  Encoder Entries, Constants, Code;
  for (unsigned Number = 0; Number < Kernels; ++Number) {
    const Id Amount = Next++, Helper = Next++, Kernel = Next++, Out = Next++,
             Old = Next++, New = Next++, Given = Next++;
    Entries.write(Op::EntryPoint, ExecutionModel::Kernel, Kernel,
                  "k" + std::to_string(Number));
    Constants.write(Op::Constant, Int, Amount, Number + Salt);
    Code.write(Op::Function, Void, Helper, FunctionControl::None, Signature);
    Code.write(Op::FunctionParameter, Pointer, Out);
    Code.write(Op::Label, Next++);
    Code.write(Op::Load, Int, Old, Total);
    Code.write(Op::IAdd, Int, New, Old, Amount);
    Code.write(Op::Store, Total, New);
    Code.write(Op::Store, Out, New);
    Code.write(Op::Return);
    Code.write(Op::FunctionEnd);
    Code.write(Op::Function, Void, Kernel, FunctionControl::None, Signature);
    Code.write(Op::FunctionParameter, Pointer, Given);
    Code.write(Op::Label, Next++);
    Code.write(Op::FunctionCall, Void, Next++, Helper, Given);
    Code.write(Op::Return);
    Code.write(Op::FunctionEnd);
  }
  Encoder Module;
  Module.Words = {MagicNumber, 0x10000, 0, Next, 0};
  Module.write(Op::Capability, Capability::Addresses);
  Module.write(Op::Capability, Capability::Kernel);
  Module.write(Op::MemoryModel, AddressingModel::Physical64,
               MemoryModel::OpenCL);
  Module.append(Entries.Words);
  Module.write(Op::TypeVoid, Void);
  Module.write(Op::TypeInt, Int, 32, 0);
  Module.write(Op::TypePointer, Pointer, StorageClass::CrossWorkgroup, Int);
  Module.write(Op::TypeFunction, Signature, Void, Pointer);
  Module.write(Op::ConstantNull, Int, Zero);
  Module.write(Op::Variable, Pointer, Total, StorageClass::CrossWorkgroup,
               Zero);
  Module.append(Constants.Words);
  Module.append(Code.Words);
  return std::move(Module.Words);
}

/// Of all the process's threads, so that a machine's load matters little.
static double processorMilliseconds() {
  return 1e3 * double(std::clock()) / CLOCKS_PER_SEC;
}

struct Costs {
  /// Reading the module and launching a first kernel; launching another.
  std::vector<double> First, Further;
};

static void measure(rt::queue &Queue, unsigned Kernels, Costs &Found) {
  const std::vector<Word> Words =
      makeModule(Kernels, Word(std::time(nullptr)) + Word(std::clock()) * Many);
  int *Out = rt::malloc_device<int>(1, Queue);
  double Start = processorMilliseconds();
  rt::program Program(Queue.get_device(),
                      rt::spirv_module(Words.data(), Words.size() * 4));
  for (unsigned Step = 0; Step < Few; ++Step) {
    // Backwards, since a back end may compile ahead of a program that goes on.
    const std::string Name =
        "k" + std::to_string((Few - 1 - Step) * (Kernels / Few));
    Queue.parallel_for(rt::nd_range<1>(1, 1), Program.get_kernel(Name), Out)
        .wait();
    const double End = processorMilliseconds();
    (Step ? Found.Further : Found.First).push_back(End - Start);
    Start = End;
  }
  rt::free(Out, Queue);
}

static double median(std::vector<double> Values) {
  std::ranges::sort(Values);
  return Values[Values.size() / 2];
}

int main() try {
  rt::queue Queue;
  std::puts(Queue.get_device().get_info<rt::info::device::name>().c_str());
  Costs Small, Large;
  for (unsigned Round = 0; Round < Rounds; ++Round) {
    measure(Queue, Few, Small);
    measure(Queue, Many, Large);
  }
  std::printf(
      "the module and a first kernel: %.2f ms among %u, %.2f among %u\n",
      median(Small.First), Few, median(Large.First), Many);
  std::printf(
      "each further kernel: %.2f ms among %u, %.2f among %u, ratio %.2f\n",
      median(Small.Further), Few, median(Large.Further), Many,
      median(Large.Further) / median(Small.Further));
} catch (const std::exception &Error) {
  std::fprintf(stderr, "%s\n", Error.what());
  return 1;
}
