// Runs work on a large stack. A thread would bring one too, but it starts on
// another core, whose caches hold nothing of the module.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/DeepStack.h"
#include "Support/Failure.h"

#include "llvm/IR/Verifier.h"
#include "llvm/Support/Errno.h"

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

using namespace llvm;

namespace spirv_bridge {
namespace {

/// Only the pages that are reached take memory.
constexpr size_t StackBytes = size_t(256) << 20;

struct Task {
  function_ref<void()> Work;
  std::exception_ptr Thrown;
};

/// Nothing may unwind past the start of the stack.
void run(Task *Given) {
  try {
    Given->Work();
  } catch (...) {
    Given->Thrown = std::current_exception();
  }
}

} // namespace

void runOnDeepStack(function_ref<void()> Work) {
  void *Stack =
      mmap(nullptr, StackBytes, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (Stack == MAP_FAILED)
    fail("cannot map a stack of 256 MB: " + sys::StrError());
  mprotect(Stack, getpagesize(), PROT_NONE);

  Task Job = {Work, nullptr};
  ucontext_t Caller, Callee;
  getcontext(&Callee);
  Callee.uc_stack = {.ss_sp = Stack, .ss_size = StackBytes};
  Callee.uc_link = &Caller;
  makecontext(&Callee, reinterpret_cast<void (*)()>(run), 1, &Job);
  swapcontext(&Caller, &Callee);
  munmap(Stack, StackBytes);
  if (Job.Thrown)
    std::rethrow_exception(Job.Thrown);
}

bool verifyOnDeepStack(const Module &M, raw_ostream *OS,
                       bool *BrokenDebugInfo) {
  bool Broken = false;
  runOnDeepStack([&] { Broken = verifyModule(M, OS, BrokenDebugInfo); });
  return Broken;
}

bool verifyOnDeepStack(const Function &F, raw_ostream *OS) {
  bool Broken = false;
  runOnDeepStack([&] { Broken = verifyFunction(F, OS); });
  return Broken;
}

} // namespace spirv_bridge
