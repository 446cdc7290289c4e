// Lowers llvm.vp intrinsics to their plain forms. A lane that is switched off
// yields poison, so the mask matters only where an operation could fault or
// where lanes are combined.
//
// LLVM's ExpandVectorPredication belongs to its code generator, a library that
// the translator does not link.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Intrinsics/Intrinsics.h"
#include "Support/LLVMVersions.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// Mask without the lanes from Length on.
Value *limit(Value *Mask, Value *Length, Rebuilder &R) {
  Value *Below =
      R.CreateIntrinsic(Mask->getType(), Intrinsic::get_active_lane_mask,
                        {R.getInt32(0), Length});
  return R.CreateLogicalAnd(Below, Mask);
}

Value *activeLanes(VPIntrinsic &Call, Rebuilder &R) {
  return limit(Call.getMaskParam(), Call.getVectorLengthParam(), R);
}

Value *reduce(VPReductionIntrinsic &Call, Rebuilder &R) {
  Value *Result = Call.getArgOperand(Call.getStartParamPos());
  Value *Vector = Call.getArgOperand(Call.getVectorParamPos());
  Value *Mask = activeLanes(Call, R);
  for (unsigned Index = 0; Index < lanesOf(Vector->getType()); ++Index) {
    Value *Next = combineLanes(*Call.getFunctionalIntrinsicID(), Result,
                               R.lane(Vector, Index), Call, R);
    Result = R.choose(R.lane(Mask, Index), Next, Result);
  }
  return Result;
}

Value *access(VPIntrinsic &Call, Rebuilder &R) {
  Intrinsic::ID ID = Call.getIntrinsicID();
  Value *Pointer = Call.getMemoryPointerParam(),
        *Data = Call.getMemoryDataParam();
  Type *Ty = Data ? Data->getType() : Call.getType();
  bool Whole = ID == Intrinsic::vp_load || ID == Intrinsic::vp_store;
  Align Alignment = Call.getPointerAlignment().value_or(
      R.DL.getABITypeAlign(Whole ? Ty : Ty->getScalarType()));
  Value *Mask = activeLanes(Call, R);
  if (Whole)
    return Data ? R.CreateMaskedStore(Data, Pointer, Alignment, Mask)
                : R.CreateMaskedLoad(Ty, Pointer, Alignment, Mask);
  if (!Pointer->getType()->isVectorTy()) {
    Value *Stride = R.CreateSExtOrTrunc(Call.getArgOperand(Data ? 2 : 1),
                                        R.DL.getIndexType(Pointer->getType()));
    Value *Strides = R.CreateVectorSplat(lanesOf(Ty), Stride);
    Pointer = R.CreatePtrAdd(Pointer,
                             R.CreateMul(Strides, R.steps(Strides->getType())));
  }
  return Data ? R.CreateMaskedScatter(Data, Pointer, Alignment, Mask)
              : R.CreateMaskedGather(Ty, Pointer, Alignment, Mask);
}

/// Only the first lane may fault, and a device cannot tell about the others.
Value *loadFirst(VPIntrinsic &Call, Rebuilder &R) {
  Value *Count = R.intrinsic(Intrinsic::umin,
                             {Call.getVectorLengthParam(), R.getInt32(1)});
  Value *Lanes = R.CreateMaskedLoad(
      memberType(Call.getType(), 0), Call.getArgOperand(0),
      Call.getParamAlign(0).valueOrOne(), limit(Call.getMaskParam(), Count, R));
  return R.pair(Call.getType(), Lanes, Count);
}

Value *splice(VPIntrinsic &Call, Rebuilder &R) {
  Value *FirstLength = Call.getArgOperand(4), *Start = Call.getArgOperand(2);
  if (cast<ConstantInt>(Start)->isNegative())
    Start = R.CreateAdd(FirstLength, Start);
  return R.fromLanes(Call.getType(), [&](unsigned Index) {
    Value *Position = R.CreateAdd(Start, R.getInt32(Index));
    Value *First = R.CreateExtractElement(Call.getArgOperand(0), Position);
    Value *Second = R.CreateExtractElement(Call.getArgOperand(1),
                                           R.CreateSub(Position, FirstLength));
    return R.choose(R.CreateICmpULT(Position, FirstLength), First, Second);
  });
}

Value *lowerElementwise(VPIntrinsic &Call, Rebuilder &R) {
  Values Args(Call.arg_begin(),
              Call.arg_begin() +
                  *VPIntrinsic::getMaskParamPos(Call.getIntrinsicID()));
  Type *Ty = Call.getType();
  if (auto *Compare = dyn_cast<VPCmpIntrinsic>(&Call))
    return R.CreateCmp(Compare->getPredicate(), Args[0], Args[1]);
  if (std::optional<unsigned> Opcode = Call.getFunctionalOpcode()) {
    if (Instruction::isCast(*Opcode))
      return R.CreateCast(Instruction::CastOps(*Opcode), Args[0], Ty);
    if (Instruction::isIntDivRem(*Opcode)) {
      Value *Active = activeLanes(Call, R);
      Args[0] = R.CreateSelect(Active, Args[0], R.constant(Ty, 0));
      Args[1] = R.CreateSelect(Active, Args[1], R.constant(Ty, 1));
    }
    return R.CreateNAryOp(*Opcode, Args);
  }
  std::optional<Intrinsic::ID> Plain = Call.getFunctionalIntrinsicID();
  return Plain ? R.CreateIntrinsic(Ty, *Plain, Args) : nullptr;
}

} // namespace

Value *lowerPredicatedIntrinsic(IntrinsicInst &Intrinsic, Rebuilder &R) {
  auto *Call = dyn_cast<VPIntrinsic>(&Intrinsic);
  if (!Call)
    return nullptr;
  if (auto *Reduction = dyn_cast<VPReductionIntrinsic>(Call))
    return reduce(*Reduction, R);
  Value *X = Call->getArgOperand(0), *Length = Call->getVectorLengthParam();
  Type *Ty = Call->getType();
  switch (Call->getIntrinsicID()) {
  case Intrinsic::vp_merge:
    X = limit(X, Length, R);
    [[fallthrough]];
  case Intrinsic::vp_select:
    return R.CreateSelect(X, Call->getArgOperand(1), Call->getArgOperand(2));
  case Intrinsic::vp_load_ff:
    return loadFirst(*Call, R);
  case Intrinsic::experimental_vp_splice:
    return splice(*Call, R);
  case Intrinsic::experimental_vp_splat:
    return R.CreateVectorSplat(lanesOf(Call->getType()),
                               Call->getArgOperand(0));
  case Intrinsic::experimental_vp_reverse:
    return R.fromLanes(Ty, [&](unsigned Index) {
      return R.CreateExtractElement(X,
                                    R.CreateSub(Length, R.getInt32(Index + 1)));
    });
  case Intrinsic::vp_cttz_elts: {
    Value *Active = activeLanes(*Call, R);
    Value *Count = R.CreateIntrinsic(
        R.getInt32Ty(), Intrinsic::experimental_cttz_elts,
        {R.CreateLogicalAnd(Active, R.CreateIsNotNull(X)), R.getFalse()});
    return R.CreateZExtOrTrunc(R.intrinsic(Intrinsic::umin, {Count, Length}),
                               Ty);
  }
  default:
    return Call->getMemoryPointerParam() ? access(*Call, R)
                                         : lowerElementwise(*Call, R);
  }
}

} // namespace spirv_bridge
