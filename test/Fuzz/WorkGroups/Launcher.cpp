// Runs the kernels that check.py asks for, on the selected device.
//
//   work-group-launcher REQUESTS ANSWERS [REQUESTS ANSWERS]...
//
// Each pair of pipes gets a thread and a queue. A GPU takes longer to switch
// between processes than a kernel takes to compile, so one process serves many.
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
#include <cstdlib>
#include <fstream>
#include <thread>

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

void printOnOneLine(std::ostream &Out, std::string Text) {
  std::replace(Text.begin(), Text.end(), '\n', ' ');
  Out << Text << '\n' << std::flush;
}

void serve(std::istream &In, std::ostream &Out) {
  rt::queue Queue;
  char *Memory = rt::malloc_device<char>(LargestBuffer, Queue);
  printOnOneLine(
      Out, "ready on " + Queue.get_device().get_info<rt::info::device::name>());
  std::optional<rt::program> Program;
  std::string Loaded;
  for (Request Next; In >> Next;) {
    std::optional<rt::kernel> Kernel;
    try {
      if (!Program || Next.Module != Loaded) {
        Program = rt::program(Queue.get_device(),
                              rt::spirv_module::from_file(Next.Module));
        Loaded = Next.Module;
      }
      Kernel = Program->get_kernel(Next.Kernel);
    } catch (const rt::exception &Error) {
      printOnOneLine(Out, std::string("refused: ") + Error.what());
      continue;
    }
    launch(Queue, *Kernel, Memory, Next);
    Out << "ok\n";
    Out.write(Next.Buffer.data(), std::streamsize(Next.Buffer.size())).flush();
  }
}

void serveFiles(const char *Requests, const char *Answers) {
  std::ifstream In(Requests, std::ios::binary);
  std::ofstream Out(Answers, std::ios::binary);
  try {
    serve(In, Out);
  } catch (const std::exception &Error) {
    printOnOneLine(Out, std::string("failed: ") + Error.what());
    std::_Exit(1);
  }
}

} // namespace

int main(int Count, char **Arguments) {
  std::vector<std::thread> Threads;
  for (int I = 1; I + 1 < Count; I += 2)
    Threads.emplace_back(serveFiles, Arguments[I], Arguments[I + 1]);
  for (std::thread &Thread : Threads)
    Thread.join();
}
