// Runs work on a thread with a large stack, and waits for it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/DeepStack.h"
#include "Support/Failure.h"

#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"

#include <future>
#include <pthread.h>

using namespace llvm;

namespace spirv_bridge {
namespace {

/// Only the pages that are reached take memory.
constexpr size_t StackBytes = size_t(256) << 20;

bool runVerifier(const Module &M, function_ref<bool()> Verify) {
  // Debug info that lacks its list of units is invalid, but as deep as any.
  if (!M.getNamedMetadata("llvm.dbg.cu") && none_of(M, [](const Function &F) {
        return F.hasMetadata(LLVMContext::MD_dbg);
      }))
    return Verify();
  bool Broken = false;
  runOnDeepStack([&] { Broken = Verify(); });
  return Broken;
}

} // namespace

void runOnDeepStack(function_ref<void()> Work) {
  // llvm::thread would end the process if it could not start.
  std::packaged_task<void()> Task(Work);
  auto Run = [](void *Given) -> void * {
    (*static_cast<decltype(Task) *>(Given))();
    return nullptr;
  };
  pthread_attr_t Attributes;
  pthread_attr_init(&Attributes);
  pthread_attr_setstacksize(&Attributes, StackBytes);
  pthread_t Thread;
  int Status = pthread_create(&Thread, &Attributes, Run, &Task);
  pthread_attr_destroy(&Attributes);
  if (Status)
    fail("cannot start a thread for the debug info: " +
         std::generic_category().message(Status));
  pthread_join(Thread, nullptr);
  Task.get_future().get();
}

bool verifyOnDeepStack(const Module &M, raw_ostream *OS,
                       bool *BrokenDebugInfo) {
  return runVerifier(M, [&] { return verifyModule(M, OS, BrokenDebugInfo); });
}

bool verifyOnDeepStack(const Function &F, raw_ostream *OS) {
  return runVerifier(*F.getParent(), [&] { return verifyFunction(F, OS); });
}

} // namespace spirv_bridge
