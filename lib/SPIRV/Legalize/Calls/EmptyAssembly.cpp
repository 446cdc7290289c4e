// Does without SPV_INTEL_inline_assembly where the assembly is empty, as it is
// when a program only means to hide a value from the optimiser.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Passes.h"

#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace spirv_bridge {

/// What is read as a Wanted from the register that holds Input.
static Value *inRegister(Value *Input, Type *Wanted, Rebuilder &R) {
  if (Input->getType()->isIntegerTy() && Wanted->isIntegerTy())
    return R.CreateZExtOrTrunc(Input, Wanted);
  if (!CastInst::isBitOrNoopPointerCastable(Input->getType(), Wanted, R.DL))
    fail("assembly cannot take " + toString(*Input->getType()) + " and give " +
         toString(*Wanted) + " in one register");
  return R.CreateBitOrPointerCast(Input, Wanted);
}

bool isEmptyAssembly(const CallInst &Call, const WriteOptions &Opts) {
  const auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand());
  return Assembly && StringRef(Assembly->getAsmString()).trim().empty() &&
         !Opts.allows(spv::Extension::SPV_INTEL_inline_assembly);
}

// A result is the input that shares its register, or else any fixed value.
Value *lowerEmptyAssembly(Instruction &I, Rebuilder &R) {
  auto &Call = cast<CallInst>(I);
  InlineAsm::ConstraintInfoVector Constraints =
      cast<InlineAsm>(Call.getCalledOperand())->ParseConstraints();
  SmallVector<Use *> Operands;
  unsigned NextArg = 0;
  bool ClobbersMemory = false;
  for (InlineAsm::ConstraintInfo &Each : Constraints) {
    // Any of the alternatives will do, if it is the same for all operands.
    Each.selectAlternative(0);
    Operands.push_back(Each.hasArg() ? &Call.getArgOperandUse(NextArg++)
                                     : nullptr);
    ClobbersMemory |= Each.Type == InlineAsm::isClobber &&
                      is_contained(Each.Codes, "{memory}");
  }
  for (auto [Each, Output] : zip(Constraints, Operands))
    if (Each.Type == InlineAsm::isOutput && Each.isIndirect &&
        Each.hasMatchingInput()) {
      Type *Held = Call.getParamElementType(Output->getOperandNo());
      R.CreateAlignedStore(inRegister(*Operands[Each.MatchingInput], Held, R),
                           *Output, Align(1));
    }
  // The weakest fence that every driver has also stops its optimiser.
  if (ClobbersMemory)
    R.CreateFence(AtomicOrdering::AcquireRelease,
                  R.getContext().getOrInsertSyncScopeID("workgroup"));
  Type *Ty = Call.getType();
  if (Ty->isVoidTy())
    return R.nothing();

  Value *Results = Constant::getNullValue(Ty);
  unsigned Position = 0;
  for (const InlineAsm::ConstraintInfo &Each : Constraints) {
    if (Each.Type != InlineAsm::isOutput || Each.isIndirect)
      continue;
    unsigned Own = Position++;
    if (!Each.hasMatchingInput())
      continue;
    Value *Input = inRegister(*Operands[Each.MatchingInput],
                              Ty->isStructTy() ? memberType(Ty, Own) : Ty, R);
    Results =
        Ty->isStructTy() ? R.CreateInsertValue(Results, Input, Own) : Input;
  }
  return Results;
}

} // namespace spirv_bridge
