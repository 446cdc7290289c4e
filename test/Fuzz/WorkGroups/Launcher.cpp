// Runs the kernels that check.py asks for, on the selected device.
//
// A request is a line, followed by the bytes of the structure and the buffer:
//   MODULE KERNEL DIMENSIONS GLOBAL[3] LOCAL[3] OFFSET[3] ARGUMENT
//   STRUCTURE_SIZE LOCAL_SIZE BUFFER_SIZE
// The answer is the line "ok" and the buffer's bytes, or a line with the reason
// why the kernel did not build. A launch that fails ends the program, since the
// device may be of no more use.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spirv-bridge/runtime/runtime.hpp"

#include <algorithm>
#include <iostream>

namespace rt = spirv_bridge::runtime;

namespace {

constexpr size_t LargestBuffer = 1 << 20;

struct Request {
  std::string Module, Kernel;
  rt::launch_shape Shape;
  uint32_t Argument = 0;
  size_t LocalSize = 0;
  std::vector<char> Structure, Buffer;
};

std::istream &operator>>(std::istream &In, Request &Next) {
  In >> Next.Module >> Next.Kernel >> Next.Shape.dimensions;
  for (auto *Sizes :
       {&Next.Shape.global, &Next.Shape.local.emplace(), &Next.Shape.offset})
    for (size_t &Size : *Sizes)
      In >> Size;
  size_t StructureSize = 0, BufferSize = 0;
  In >> Next.Argument >> StructureSize >> Next.LocalSize >> BufferSize;
  In.ignore();
  Next.Structure.resize(StructureSize);
  Next.Buffer.resize(BufferSize);
  for (std::vector<char> *Bytes : {&Next.Structure, &Next.Buffer})
    In.read(Bytes->data(), std::streamsize(Bytes->size()));
  return In;
}

void launch(rt::queue &Queue, rt::kernel &Kernel, char *Memory, Request &Next) {
  size_t Index = 0;
  Kernel.set_arg(Index++, Memory);
  Kernel.set_arg(Index++, Next.Argument);
  if (!Next.Structure.empty())
    Kernel.set_arg_bytes(Index++, Next.Structure.data(), Next.Structure.size());
  if (Next.LocalSize != 0)
    Kernel.set_arg(Index++, rt::local_memory{Next.LocalSize});
  Queue.memcpy(Memory, Next.Buffer.data(), Next.Buffer.size());
  Queue.parallel_for(Next.Shape, Kernel);
  Queue.memcpy(Next.Buffer.data(), Memory, Next.Buffer.size()).wait();
}

void printOnOneLine(std::string Text) {
  std::replace(Text.begin(), Text.end(), '\n', ' ');
  std::cout << Text << '\n' << std::flush;
}

} // namespace

int main() try {
  std::ios::sync_with_stdio(false);
  rt::queue Queue;
  char *Memory = rt::malloc_device<char>(LargestBuffer, Queue);
  printOnOneLine("ready on " +
                 Queue.get_device().get_info<rt::info::device::name>());
  std::optional<rt::program> Program;
  std::string Loaded;
  for (Request Next; std::cin >> Next;) {
    std::optional<rt::kernel> Kernel;
    try {
      if (Next.Module != Loaded) {
        Program.emplace(Queue.get_device(),
                        rt::spirv_module::from_file(Next.Module));
        Loaded = Next.Module;
      }
      Kernel = Program.value().get_kernel(Next.Kernel);
    } catch (const rt::exception &Error) {
      printOnOneLine(std::string("refused: ") + Error.what());
      continue;
    }
    launch(Queue, *Kernel, Memory, Next);
    std::cout << "ok\n";
    std::cout.write(Next.Buffer.data(), std::streamsize(Next.Buffer.size()))
        .flush();
  }
} catch (const std::exception &Error) {
  printOnOneLine(std::string("failed: ") + Error.what());
  return 1;
}
