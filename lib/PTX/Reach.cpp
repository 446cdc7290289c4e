// Finds the kernels that reach no allocation but those that their arguments
// point into, since they follow no pointer that lies in memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Accesses.h"
#include "Passes.h"
#include "Support/AddressSpaces.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

class Reach {
public:
  explicit Reach(Function &Kernel) {
    for (Argument &Param : Kernel.args())
      if (isUnchangedStructure(Param) &&
          Param.getParamAlign().valueOrOne() >= WordSize)
        Structures.insert(&Param);
  }
  bool isDirect(const Instruction &I) const;

private:
  static constexpr uint64_t WordSize = 8;
  bool isGiven(const Value *Object) const;

  SmallPtrSet<const Value *, 4> Structures;
};

/// Whether it is a variable, or a whole word of the arguments.
bool Reach::isGiven(const Value *Object) const {
  if (const auto *Cast = dyn_cast<IntToPtrInst>(Object))
    Object = Cast->getOperand(0);
  if (const auto *Load = dyn_cast<LoadInst>(Object))
    return Load->getAlign() >= WordSize &&
           Structures.contains(getUnderlyingObject(Load->getPointerOperand()));
  return isa<Argument, AllocaInst, GlobalVariable>(Object);
}

bool Reach::isDirect(const Instruction &I) const {
  if (const auto *Call = dyn_cast<CallBase>(&I)) {
    const auto *Text = dyn_cast<InlineAsm>(Call->getCalledOperand());
    if (Text ? Text->getAsmString().contains('[') : !isa<IntrinsicInst>(Call))
      return false;
  }
  if (!I.mayReadOrWriteMemory())
    return true;
  return all_of(I.operand_values(), [&](const Value *Operand) {
    if (!Operand->getType()->isPtrOrPtrVectorTy() ||
        isa<Function, InlineAsm>(Operand) ||
        Operand->getType()->getPointerAddressSpace() == addrspace::Local)
      return true;
    SmallVector<const Value *, 4> Objects;
    getUnderlyingObjects(Operand, Objects, nullptr, /*MaxLookup=*/0);
    return all_of(Objects, [&](const Value *Each) { return isGiven(Each); });
  });
}

} // namespace

void findDirectKernels(Module &M, Output &Out) {
  for (Function &Kernel : make_filter_range(M, isKernel)) {
    const Reach Of(Kernel);
    Out.descriptionOf(Kernel).IsDirect =
        all_of(instructions(Kernel),
               [&](const Instruction &I) { return Of.isDirect(I); });
  }
}

} // namespace spirv_bridge::ptx
