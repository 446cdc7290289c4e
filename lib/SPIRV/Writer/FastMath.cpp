// Fast-math flags: a decoration as far as drivers read one, and a mark for the
// rest.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/FastMathMarks.h"
#include "Writer/ModuleWriter.h"

#include "llvm/IR/Operator.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

bool isBasicArithmetic(Op Opcode) {
  return is_contained({Op::FAdd, Op::FSub, Op::FMul, Op::FDiv, Op::FRem},
                      Opcode);
}

} // namespace

bool ModuleWriter::hasFastMathDefault(const Module &M) {
  const NamedMDNode *Modes = M.getNamedMetadata("spirv.ExecutionMode");
  return Modes && any_of(Modes->operands(), [](const MDNode *Mode) {
           auto *Number = Mode->getNumOperands() > 1
                              ? mdconst::dyn_extract_or_null<ConstantInt>(
                                    Mode->getOperand(1))
                              : nullptr;
           return Number && Number->equalsInt(
                                Word(spv::ExecutionMode::FPFastMathDefault));
         });
}

/// Whether Opcode may have the decoration, in the version that a hint is worth.
bool ModuleWriter::takesFastMathMode(Op Opcode) const {
  if (isBasicArithmetic(Opcode))
    return true;
  if (Opcode != Op::FNegate && Opcode != Op::ExtInst && Opcode != Op::Ordered &&
      Opcode != Op::Unordered &&
      (Opcode < Op::FOrdEqual || Opcode > Op::FUnordGreaterThanEqual))
    return false;
  return HasFloatControls || B.version() >= Version::V1_6 ||
         (Opts.allows(Version::V1_6) &&
          Opts.MaxVersionForHints >= Version::V1_6);
}

FastMathFlags ModuleWriter::decorateFastMath(Id Result, FastMathFlags Flags) {
  using enum spv::FPFastMathMode;
  bool IsFast = Flags.isFast();
  // Beside a kernel's defaults, Fast is forbidden and each flag has a bit.
  if (IsFast && !HasFloatControls) {
    B.decorate(Result, spv::Decoration::FPFastMathMode, Fast);
    return Flags;
  }
  Flags.setApproxFunc(false);
  if (!HasFloatControls &&
      !Opts.allows(spv::Extension::SPV_INTEL_fp_fast_math_mode)) {
    Flags.setAllowContract(false);
    Flags.setAllowReassoc(false);
  }
  const std::pair<bool, spv::FPFastMathMode> Bits[] = {
      {Flags.noNaNs(), NotNaN},
      {Flags.noInfs(), NotInf},
      {Flags.noSignedZeros(), NSZ},
      {Flags.allowReciprocal(), AllowRecip},
      {Flags.allowContract(), AllowContract},
      {Flags.allowReassoc(), AllowReassoc},
      {IsFast, AllowTransform}};
  auto Mode = None;
  for (auto [IsSet, Bit] : Bits)
    if (IsSet)
      Mode |= Bit;
  if (Mode == None)
    return Flags;
  if (HasFloatControls)
    B.require(spv::Capability::FloatControls2);
  else if (hasAny(Mode, AllowContract | AllowReassoc))
    B.require(spv::Capability::FPFastMathModeINTEL);
  B.decorate(Result, spv::Decoration::FPFastMathMode, Mode);
  return Flags;
}

void ModuleWriter::writeFastMath(const Instruction &I, Op Opcode) {
  if (!isa<FPMathOperator>(I) || !I.getFastMathFlags().any())
    return;
  FastMathFlags Flags = I.getFastMathFlags(), Stated;
  if (Opts.Contraction == FPContraction::Off)
    Flags.setAllowContract(false);
  if (takesFastMathMode(Opcode)) {
    Stated = decorateFastMath(id(&I), Flags);
    if (Stated.any() && !isBasicArithmetic(Opcode) && !HasFloatControls)
      B.require(Version::V1_6, "a fast-math flag");
  }
  // Only a function or a quotient can be approximated.
  if (Opcode != Op::FDiv && !isa<CallInst>(I))
    Stated.setApproxFunc(Flags.approxFunc());
  if (Stated != Flags)
    FastMathMarks.emplace_back(id(&I), Flags);
}

void ModuleWriter::writeFastMathMarks() {
  for (auto [Result, Flags] : FastMathMarks)
    B.name(Result, formatFastMathMark(Flags));
}

} // namespace spirv_bridge
