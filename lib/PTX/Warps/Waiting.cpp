// A loop that reads an atomic or volatile variable may be waiting for another
// work-item, as at a lock. That one must then not be made to wait in turn,
// unless the program says so. Kernels without such a loop are free to keep more
// lanes together than they must.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/Opcodes.h"
#include "Builtins/Builtins.h"
#include "Passes.h"
#include "Warps/Warps.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

constexpr StringLiteral WaitsAttribute = "spirv.may-wait",
                        GathersAttribute = "spirv.fences-gather";

SmallVector<Instruction *> findPolls(Module &M) {
  SmallVector<Instruction *> Polls;
  for (Function &F : M) {
    if (std::optional<SPIRVBuiltin> Builtin =
            F.isDeclaration() ? classifyBuiltin(F.getName()) : std::nullopt;
        Builtin && spv::isAtomic(Builtin->Opcode))
      copy_if(callsOf(F), std::back_inserter(Polls),
              [](CallInst *Call) { return !Call->use_empty(); });
    for (Instruction &I : instructions(F))
      if (isa<LoadInst>(I) && I.isVolatile())
        Polls.push_back(&I);
  }
  return Polls;
}

/// The functions with a loop that polls, itself or through a call.
FunctionSet findLoopsAround(SmallVector<Instruction *> Polls) {
  FunctionSet Polling, Looping;
  BlockSet InLoops;
  while (!Polls.empty()) {
    Instruction &Poll = *Polls.pop_back_val();
    Function *F = Poll.getFunction();
    if (Polling.insert(F)) {
      append_range(Polls, callsOf(*F));
      for (auto Group = scc_begin(F); !Group.isAtEnd(); ++Group)
        if (Group.hasCycle())
          InLoops.insert_range(*Group);
    }
    if (InLoops.contains(Poll.getParent()))
      Looping.insert(F);
  }
  return Looping;
}

bool isSubGroupBuiltin(const GlobalObject &Symbol) {
  StringRef Name = Symbol.getName();
  return Symbol.isDeclaration() && (Name.contains("__spirv_BuiltInSubgroup") ||
                                    Name.contains("__spirv_GroupNonUniform"));
}

} // namespace

void findWaitingKernels(Module &M) {
  FunctionSet Looping = findLoopsAround(findPolls(M)), Waiting;
  addCallers(Looping);
  for (Function *F : Looping)
    if (isKernel(*F))
      Waiting.insert_range(reachedFrom(*F));
  bool HasSubGroups = any_of(M.global_objects(), isSubGroupBuiltin);
  for (Function &F : M) {
    if (Waiting.contains(&F))
      F.addFnAttr(WaitsAttribute);
    else if (HasSubGroups && !F.isDeclaration())
      F.addFnAttr(GathersAttribute);
  }
}

bool mayWait(const Function &F) { return F.hasFnAttribute(WaitsAttribute); }

bool wideFencesGather(const Function &F) {
  return F.hasFnAttribute(GathersAttribute);
}

} // namespace spirv_bridge::ptx
