// Carries out rounding and denormal modes. IR knows only rounding to nearest,
// with denormals, so what differs is inline PTX, which LLVM does not fold.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FloatModes.h"
#include "IR/Expansions.h"
#include "Lowering.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

using spv::FPRoundingMode;

/// Indexed by FPRoundingMode.
constexpr StringLiteral ModesInPTX[] = {"rn", "rz", "rp", "rm"};

std::string nameInPTX(const Type *Ty, bool IsUnsigned = false) {
  StringRef Kind = Ty->isBFloatTy()          ? "bf"
                   : Ty->isFloatingPointTy() ? "f"
                   : IsUnsigned              ? "u"
                                             : "s";
  return (Kind + Twine(Ty->getScalarSizeInBits())).str();
}

/// PTX's conversion of a scalar to half, float or double.
Value *convert(Builder &B, Value *V, bool IsUnsigned, Type *To,
               FPRoundingMode Mode) {
  if (V->getType()->isIntegerTy()) {
    unsigned Width = V->getType()->getIntegerBitWidth();
    if (Width > 64)
      fail(*B.GetInsertPoint(), "an integer of over 64 bits can only be "
                                "rounded to nearest on NVIDIA GPUs");
    V = B.CreateIntCast(V, B.getIntNTy(Width <= 32 ? 32 : 64), !IsUnsigned);
  }
  return B.CreateBitCast(
      B.pure("cvt." + ModesInPTX[unsigned(Mode)] + "." + nameInPTX(To) + "." +
                 nameInPTX(V->getType(), IsUnsigned) + " $0, $1;",
             To->isHalfTy() ? B.getInt16Ty() : To, V),
      To);
}

/// Rounds a scalar in a direction. Only sm_90 has that for bfloat, which is the
/// upper half of a float; rounding twice in one direction does no harm.
Value *roundToBFloat(Builder &B, Value *V, bool IsUnsigned,
                     FPRoundingMode Mode) {
  if (!V->getType()->isFloatTy())
    V = convert(B, V, IsUnsigned, B.getFloatTy(), Mode);
  Value *Bits = B.CreateBitCast(V, B.getInt32Ty());
  Value *Outwards = Mode == FPRoundingMode::RTP   ? B.CreateIsNotNeg(Bits)
                    : Mode == FPRoundingMode::RTN ? B.CreateIsNeg(Bits)
                                                  : B.getFalse();
  Bits = B.CreateSelect(Outwards, B.CreateAdd(Bits, B.getInt32(0xFFFF)), Bits);
  Value *Upper = B.CreateTrunc(B.CreateLShr(Bits, 16), B.getInt16Ty());
  return B.CreateSelect(B.CreateFCmpUNO(V, V),
                        ConstantFP::getQNaN(B.getBFloatTy()),
                        B.CreateBitCast(Upper, B.getBFloatTy()));
}

/// The PTX instruction for an operation that rounds once; empty for others.
StringRef mnemonicOf(const Instruction &I) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    switch (Call->getIntrinsicID()) {
    case Intrinsic::fma:
    case Intrinsic::fmuladd:
      return "fma";
    case Intrinsic::sqrt:
      return "sqrt";
    default:
      return "";
    }
  return is_contained({Instruction::FAdd, Instruction::FSub, Instruction::FMul,
                       Instruction::FDiv},
                      I.getOpcode())
             ? StringRef(I.getOpcodeName()).drop_front()
             : "";
}

MutableArrayRef<Use> argumentsOf(Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  return {I.op_begin(), Call ? Call->arg_end() : I.op_end()};
}

Value *roundArithmetic(Builder &B, Instruction &I, FPRoundingMode Mode) {
  Type *Ty = I.getType()->getScalarType();
  Type *Wide = Ty->is16bitFPTy() ? B.getFloatTy() : Ty;
  SmallVector<Value *, 3> Args(argumentsOf(I));
  StringRef Operands =
      StringRef(" $0, $1, $2, $3").take_front(3 + 4 * Args.size());
  return B.eachLane(Args, [&](ArrayRef<Value *> Lane) {
    Value *Result = B.pure(mnemonicOf(I) + "." + ModesInPTX[unsigned(Mode)] +
                               "." + nameInPTX(Wide) + Operands + ";",
                           Wide, map_to_vector(Lane, [&](Value *V) {
                             return B.CreateFPExt(V, Wide);
                           }));
    return roundTo(B, Result, false, Ty, Mode);
  });
}

/// Null if I rounds as IR has it, or not at all.
Value *withRounding(Instruction &I) {
  if (!I.getType()->isFPOrFPVectorTy())
    return nullptr;
  FPRoundingMode Mode = statedRounding(I).value_or(
      floatModeOf(*I.getFunction(), I.getType()).Rounding);
  if (Mode == FPRoundingMode::RTE)
    return nullptr;
  Builder B(&I);
  if (isa<FPTruncInst, SIToFPInst, UIToFPInst>(I))
    return roundTo(B, I.getOperand(0), isa<UIToFPInst>(I), I.getType(), Mode);
  if (!mnemonicOf(I).empty())
    return roundArithmetic(B, I, Mode);
  if (statedRounding(I))
    fail(I, "only conversions and basic arithmetic can have a rounding mode");
  return nullptr;
}

/// In integers, which the optimiser takes literally.
Value *flushed(Builder &B, Value *V) {
  Type *Ty = V->getType(), *Integers = integersLike(Ty);
  Value *Bits = B.CreateBitCast(V, Integers);
  Value *Exponent =
      B.CreateAnd(Bits, B.CreateBitCast(ConstantFP::getInfinity(Ty), Integers));
  Value *Sign =
      B.CreateAnd(Bits, APInt::getSignMask(Ty->getScalarSizeInBits()));
  return B.CreateBitCast(B.CreateSelect(B.CreateIsNull(Exponent), Sign, Bits),
                         Ty);
}

/// Whether I looks at the values of its operands, rather than moving them.
bool computes(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallInst>(&I)) {
    const Function *Callee = Call->getCalledFunction();
    return Callee ? Callee->isDeclaration()
                  : Call->isInlineAsm() && Call->doesNotAccessMemory();
  }
  return isa<BinaryOperator, UnaryOperator, FCmpInst>(I) ||
         (isa<CastInst>(I) && !isa<BitCastInst>(I));
}

void flushAround(Instruction &I) {
  auto Flushes = [&](const Value *V) {
    return floatModeOf(*I.getFunction(), V->getType()).Flushes;
  };
  Builder B(&I);
  for (Use &Arg : argumentsOf(I))
    if (Flushes(Arg))
      Arg = flushed(B, Arg);
  if (!Flushes(&I))
    return;
  SmallVector<Use *> Uses(make_pointer_range(I.uses()));
  B.SetInsertPoint(I.getNextNode());
  Value *Result = flushed(B, &I);
  for (Use *U : Uses)
    U->set(Result);
}

} // namespace

Value *roundTo(Builder &B, Value *V, bool IsUnsigned, Type *To,
               std::optional<FPRoundingMode> Stated) {
  Type *From = V->getType();
  bool IsFloat = From->isFPOrFPVectorTy();
  if (IsFloat && From != To && From->getScalarSizeInBits() == 16)
    From =
        (V = B.CreateFPExt(V, From->getWithNewType(B.getFloatTy())))->getType();
  if (IsFloat && From->getScalarSizeInBits() <= To->getScalarSizeInBits())
    return B.CreateFPExt(V, To);

  FPRoundingMode Default =
      floatModeOf(*B.GetInsertBlock()->getParent(), To).Rounding;
  FPRoundingMode Mode = Stated.value_or(Default);
  if (Mode == FPRoundingMode::RTE && Default == FPRoundingMode::RTE)
    return IsFloat      ? B.CreateFPTrunc(V, To)
           : IsUnsigned ? B.CreateUIToFP(V, To)
                        : B.CreateSIToFP(V, To);
  Type *Scalar = To->getScalarType();
  return B.eachLane(V, [&](ArrayRef<Value *> Lane) {
    return Scalar->isBFloatTy() ? roundToBFloat(B, Lane[0], IsUnsigned, Mode)
                                : convert(B, Lane[0], IsUnsigned, Scalar, Mode);
  });
}

void applyFloatModes(Function &F) {
  LLVMContext &Context = F.getContext();
  if (any_of(ArrayRef({Type::getHalfTy(Context), Type::getFloatTy(Context),
                       Type::getDoubleTy(Context)}),
             [&](Type *Ty) { return floatModeOf(F, Ty).Flushes; }))
    for (Instruction *I : to_vector(make_pointer_range(instructions(F))))
      if (computes(*I))
        flushAround(*I);
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (Value *Rounded = withRounding(I)) {
      I.replaceAllUsesWith(Rounded);
      I.eraseFromParent();
    }
}

} // namespace spirv_bridge::ptx
