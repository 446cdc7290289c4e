// LLVM reads `noalias` as a promise that nothing else changes the memory while
// the function runs, and moves accesses across anything. But other work-items
// do change it, wherever this one synchronises with them. So the promise is
// kept only in code that does not.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/Opcodes.h"
#include "Builtins/Builtins.h"
#include "Lowering.h"
#include "Support/AddressSpaces.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

using spv::Op;

/// Each includes the one before.
enum class Sharing { None, WorkgroupMemory, AllMemory };

Sharing sharingAt(const CallInst &Call, Op Opcode) {
  if (spv::isAtomic(Opcode) || Opcode == Op::MemoryBarrier ||
      Opcode == Op::GroupWaitEvents)
    return Sharing::AllMemory;
  if (!spv::lookup(Opcode)->name().starts_with("ControlBarrier"))
    return Sharing::None;
  auto *Semantics = Call.arg_size() > 2
                        ? dyn_cast<ConstantInt>(Call.getArgOperand(2))
                        : nullptr;
  return Semantics &&
                 !hasAny(spv::MemorySemantics(Semantics->getLimitedValue()),
                         spv::MemorySemantics::CrossWorkgroupMemory)
             ? Sharing::WorkgroupMemory
             : Sharing::AllMemory;
}

Sharing sharingIn(const Module &M) {
  Sharing Most = Sharing::None;
  for (const Function &F : M) {
    // Older programs poll through volatile pointers.
    if (any_of(instructions(F), [](const Instruction &I) {
          return I.isVolatile() || I.isAtomic();
        }))
      return Sharing::AllMemory;
    if (std::optional<SPIRVBuiltin> Builtin =
            F.isDeclaration() ? classifyBuiltin(F.getName()) : std::nullopt)
      for (const User *U : F.users())
        if (const auto *Call = dyn_cast<CallInst>(U))
          Most = std::max(Most, sharingAt(*Call, Builtin->Opcode));
  }
  return Most;
}

/// Such a parameter lets loads go through the read-only cache.
bool onlyReadsGlobalMemory(const Argument &Param) {
  return Param.onlyReadsMemory() && Param.getType()->isPointerTy() &&
         Param.getType()->getPointerAddressSpace() == addrspace::Global;
}

} // namespace

void limitRestrict(Module &M) {
  Sharing Shared = sharingIn(M);
  if (Shared == Sharing::None)
    return;
  for (Function &F : M) {
    for (Argument &Param : F.args())
      if (Shared == Sharing::AllMemory || !onlyReadsGlobalMemory(Param))
        Param.removeAttr(Attribute::NoAlias);
    for (Instruction &I : instructions(F)) {
      I.setMetadata(LLVMContext::MD_noalias, nullptr);
      if (auto *Call = dyn_cast<CallInst>(&I))
        for (unsigned Index = 0; Index < Call->arg_size(); ++Index)
          Call->removeParamAttr(Index, Attribute::NoAlias);
    }
  }
}

} // namespace spirv_bridge::ptx
