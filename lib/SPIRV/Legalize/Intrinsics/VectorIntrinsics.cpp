// Lowers the intrinsics that reduce, rearrange or search the lanes of vectors,
// and those that treat them as matrices.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Intrinsics/Intrinsics.h"
#include "Support/LLVMVersions.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

uint64_t immediate(IntrinsicInst &Call, unsigned Index) {
  return cast<ConstantInt>(Call.getArgOperand(Index))->getZExtValue();
}

Values allLanes(Value *Vector, Rebuilder &R) {
  Type *Ty = Vector->getType();
  R.checkLanes(Ty);
  // Drivers make the same of OpCompositeExtract. This is how the Khronos
  // translator spells a reduction, which FileCheck tests written for it match.
  bool Dynamic = isStandardLength(lanesOf(Ty)) &&
                 isStandardWidth(Ty->getScalarSizeInBits()) &&
                 R.Types.isLegal(Ty);
  Values Lanes;
  for (unsigned Index = 0; Index < lanesOf(Ty); ++Index)
    Lanes.push_back(Dynamic ? R.builtin("__spirv_VectorExtractDynamic",
                                        Ty->getScalarType(),
                                        {Vector, R.getInt32(Index)})
                            : R.lane(Vector, Index));
  return Lanes;
}

Value *reduceInPairs(IntrinsicInst &Call, Rebuilder &R) {
  Values Lanes = allLanes(Call.getArgOperand(0), R);
  while (Lanes.size() > 1) {
    Values Next;
    for (size_t Index = 0; Index + 1 < Lanes.size(); Index += 2)
      Next.push_back(combineLanes(Call.getIntrinsicID(), Lanes[Index],
                                  Lanes[Index + 1], Call, R));
    if (Lanes.size() % 2)
      Next.push_back(Lanes.back());
    Lanes = std::move(Next);
  }
  return Lanes[0];
}

Value *reduceInOrder(IntrinsicInst &Call, Rebuilder &R) {
  Value *Result = Call.getArgOperand(0);
  for (Value *Lane : allLanes(Call.getArgOperand(1), R))
    Result = combineLanes(Call.getIntrinsicID(), Result, Lane, Call, R);
  return Result;
}

Value *reducePartly(Value *Sums, Value *Vector, Rebuilder &R) {
  unsigned Length = lanesOf(Sums->getType());
  return R.fromLanes(Sums->getType(), [&](unsigned Index) {
    Value *Sum = R.lane(Sums, Index);
    for (; Index < lanesOf(Vector->getType()); Index += Length)
      Sum = R.CreateBinOp(Sum->getType()->isIntegerTy() ? Instruction::Add
                                                        : Instruction::FAdd,
                          Sum, R.lane(Vector, Index));
    return Sum;
  });
}

Value *deinterleave(Value *Vector, Type *Result, Rebuilder &R) {
  unsigned Ways = countMembers(Result);
  Value *All = PoisonValue::get(Result);
  for (unsigned Way = 0; Way < Ways; ++Way)
    All = R.CreateInsertValue(All,
                              R.fromLanes(memberType(Result, Way),
                                          [&](unsigned Index) {
                                            return R.lane(Vector,
                                                          Index * Ways + Way);
                                          }),
                              Way);
  return All;
}

Value *compress(Value *Vector, Value *Mask, Value *Result, Rebuilder &R) {
  Value *Next = R.getInt32(0);
  for (unsigned Index = 0; Index < lanesOf(Vector->getType()); ++Index) {
    R.spend(lanesOf(Vector->getType()));
    Value *Active = R.lane(Mask, Index);
    Result = R.choose(
        Active, R.CreateInsertElement(Result, R.lane(Vector, Index), Next),
        Result);
    Next = R.CreateAdd(Next, R.CreateZExt(Active, R.getInt32Ty()));
  }
  return Result;
}

Value *countTrailingZeroLanes(Value *Vector, Type *Ty, Rebuilder &R) {
  unsigned Index = lanesOf(Vector->getType());
  Value *Count = R.constant(Ty, Index);
  while (Index--)
    Count = R.choose(R.CreateIsNotNull(R.lane(Vector, Index)),
                     R.constant(Ty, Index), Count);
  return Count;
}

Value *match(Value *Vector, Value *Needles, Value *Mask, Rebuilder &R) {
  Value *Found = Constant::getNullValue(Mask->getType());
  for (unsigned Index = 0; Index < lanesOf(Needles->getType()); ++Index) {
    R.spend(lanesOf(Vector->getType()));
    Found = R.bitOr(
        Found,
        R.CreateICmpEQ(Vector, R.CreateVectorSplat(lanesOf(Vector->getType()),
                                                   R.lane(Needles, Index))));
  }
  return R.CreateAnd(Found, Mask);
}

/// True for the lanes below Count.
Value *firstLanes(Value *Count, Type *Mask, Rebuilder &R) {
  Type *Ty = Count->getType();
  return R.fromLanes(Mask, [&](unsigned Index) -> Value * {
    if (!isUIntN(Ty->getIntegerBitWidth(), Index))
      return R.getFalse();
    return R.CreateICmpULT(R.constant(Ty, Index), Count);
  });
}

Value *dependenceMask(IntrinsicInst &Call, bool ReadsAfterWrite, Rebuilder &R) {
  Value *Distance = R.CreatePtrDiff(R.getInt8Ty(), Call.getArgOperand(1),
                                    Call.getArgOperand(0));
  if (ReadsAfterWrite)
    Distance = R.intrinsic(Intrinsic::abs, {Distance, R.getFalse()});
  Type *Ty = Distance->getType();
  Value *Count = R.CreateSDiv(Distance, R.constant(Ty, immediate(Call, 2)));
  return firstLanes(R.CreateSelect(R.CreateICmpSLE(Count, R.constant(Ty, 0)),
                                   R.constant(Ty, -1), Count),
                    Call.getType(), R);
}

Value *multiplyMatrices(IntrinsicInst &Call, Rebuilder &R) {
  unsigned Rows = immediate(Call, 2), Inner = immediate(Call, 3);
  bool Integers = Call.getType()->isIntOrIntVectorTy();
  auto LanesOf = [&](Value *Matrix) {
    Values Lanes;
    for (unsigned Index = 0; Index < lanesOf(Matrix->getType()); ++Index)
      Lanes.push_back(R.lane(Matrix, Index));
    return Lanes;
  };
  Values Left = LanesOf(Call.getArgOperand(0)),
         Right = LanesOf(Call.getArgOperand(1));
  return R.fromLanes(Call.getType(), [&](unsigned Index) {
    R.spend(Inner);
    Value *Sum = nullptr;
    for (unsigned K = 0; K < Inner; ++K) {
      Value *A = Left[K * Rows + Index % Rows];
      Value *B = Right[Index / Rows * Inner + K];
      Value *Term = Integers ? R.CreateMul(A, B) : R.CreateFMulFMF(A, B, &Call);
      Sum = !Sum       ? Term
            : Integers ? R.CreateAdd(Sum, Term)
                       : R.CreateFAddFMF(Sum, Term, &Call);
    }
    return Sum;
  });
}

Value *accessMatrix(IntrinsicInst &Call, bool Stores, Rebuilder &R) {
  Value *Start = Call.getArgOperand(Stores);
  Type *Ty = Stores ? Call.getArgOperand(0)->getType() : Call.getType();
  Type *Element = Ty->getScalarType(),
       *Int = R.DL.getIndexType(Start->getType());
  Value *Stride = R.CreateZExtOrTrunc(Call.getArgOperand(Stores + 1), Int);
  bool Volatile = immediate(Call, Stores + 2);
  unsigned Rows = immediate(Call, Stores + 3);
  Align Alignment = commonAlignment(
      Call.getParamAlign(Stores).value_or(R.DL.getABITypeAlign(Element)),
      R.DL.getTypeAllocSize(Element));
  auto Address = [&](unsigned Index) {
    Value *Column = R.CreateMul(Stride, R.constant(Int, Index / Rows));
    return R.CreateGEP(Element, Start,
                       R.CreateAdd(Column, R.constant(Int, Index % Rows)));
  };
  if (!Stores)
    return R.fromLanes(Ty, [&](unsigned Index) {
      return R.CreateAlignedLoad(Element, Address(Index), Alignment, Volatile);
    });
  for (unsigned Index = 0; Index < lanesOf(Ty); ++Index) {
    Value *Lane = R.lane(Call.getArgOperand(0), Index);
    R.CreateAlignedStore(Lane, Address(Index), Alignment, Volatile);
  }
  return R.nothing();
}

Value *rearrange(IntrinsicInst &Call, Rebuilder &R) {
  Type *Ty = Call.getType();
  Value *X = Call.getOperand(0);
  unsigned Length = lanesOf(Ty);
  auto Slice = [&](uint64_t Start) {
    return R.fromLanes(Ty, [&](unsigned Index) {
      unsigned Own = lanesOf(X->getType());
      return R.lane(Call.getArgOperand((Start + Index) / Own),
                    (Start + Index) % Own);
    });
  };
  switch (Call.getIntrinsicID()) {
  case Intrinsic::vector_reverse:
    return R.CreateVectorReverse(X);
  case Intrinsic::vector_splice_left:
    return Slice(spliceStart(Call));
  case Intrinsic::vector_extract:
    return Slice(immediate(Call, 1));
  case Intrinsic::vector_splice_right:
    return Slice(Length - immediate(Call, 2));
  case Intrinsic::vector_insert:
    return R.fromLanes(Ty, [&](unsigned Index) {
      Value *Inserted = Call.getOperand(1);
      uint64_t Within = Index - immediate(Call, 2);
      return Within < lanesOf(Inserted->getType()) ? R.lane(Inserted, Within)
                                                   : R.lane(X, Index);
    });
  case Intrinsic::vector_interleave2:
  case Intrinsic::vector_interleave3:
  case Intrinsic::vector_interleave4:
  case Intrinsic::vector_interleave5:
  case Intrinsic::vector_interleave6:
  case Intrinsic::vector_interleave7:
  case Intrinsic::vector_interleave8:
    return R.fromLanes(Ty, [&](unsigned Index) {
      unsigned Ways = Call.arg_size();
      return R.lane(Call.getArgOperand(Index % Ways), Index / Ways);
    });
  case Intrinsic::vector_deinterleave2:
  case Intrinsic::vector_deinterleave3:
  case Intrinsic::vector_deinterleave4:
  case Intrinsic::vector_deinterleave5:
  case Intrinsic::vector_deinterleave6:
  case Intrinsic::vector_deinterleave7:
  case Intrinsic::vector_deinterleave8:
    return deinterleave(X, Ty, R);
  case Intrinsic::matrix_transpose:
    return R.fromLanes(Ty, [&](unsigned Index) {
      unsigned Rows = immediate(Call, 1), Columns = immediate(Call, 2);
      return R.lane(X, Index % Columns * Rows + Index / Columns);
    });
  case Intrinsic::experimental_vector_compress:
    return compress(X, Call.getArgOperand(1), Call.getArgOperand(2), R);
  default:
    return nullptr;
  }
}

} // namespace

Value *combineLanes(Intrinsic::ID Reduction, Value *A, Value *B,
                    IntrinsicInst &Call, Rebuilder &R) {
  auto Float = [&](Intrinsic::ID ID) {
    return inherit(R.intrinsic(ID, {A, B}), Call);
  };
  // clang-format off
  switch (Reduction) {
  case Intrinsic::vector_reduce_add:      return R.CreateAdd(A, B);
  case Intrinsic::vector_reduce_mul:      return R.CreateMul(A, B);
  case Intrinsic::vector_reduce_and:      return R.CreateAnd(A, B);
  case Intrinsic::vector_reduce_or:       return R.CreateOr(A, B);
  case Intrinsic::vector_reduce_xor:      return R.CreateXor(A, B);
  case Intrinsic::vector_reduce_smax:     return R.intrinsic(Intrinsic::smax, {A, B});
  case Intrinsic::vector_reduce_smin:     return R.intrinsic(Intrinsic::smin, {A, B});
  case Intrinsic::vector_reduce_umax:     return R.intrinsic(Intrinsic::umax, {A, B});
  case Intrinsic::vector_reduce_umin:     return R.intrinsic(Intrinsic::umin, {A, B});
  case Intrinsic::vector_reduce_fadd:     return R.CreateFAddFMF(A, B, &Call);
  case Intrinsic::vector_reduce_fmul:     return R.CreateFMulFMF(A, B, &Call);
  case Intrinsic::vector_reduce_fmax:     return Float(Intrinsic::maxnum);
  case Intrinsic::vector_reduce_fmin:     return Float(Intrinsic::minnum);
  case Intrinsic::vector_reduce_fmaximum: return Float(Intrinsic::maximum);
  default:                                return Float(Intrinsic::minimum);
  }
  // clang-format on
}

Value *lowerVectorIntrinsic(IntrinsicInst &Call, Rebuilder &R) {
  Type *Ty = Call.getType();
  Value *X = Call.getOperand(0);
  switch (Call.getIntrinsicID()) {
  case Intrinsic::vector_reduce_add:
  case Intrinsic::vector_reduce_mul:
  case Intrinsic::vector_reduce_and:
  case Intrinsic::vector_reduce_or:
  case Intrinsic::vector_reduce_xor:
  case Intrinsic::vector_reduce_smax:
  case Intrinsic::vector_reduce_smin:
  case Intrinsic::vector_reduce_umax:
  case Intrinsic::vector_reduce_umin:
  case Intrinsic::vector_reduce_fmax:
  case Intrinsic::vector_reduce_fmin:
  case Intrinsic::vector_reduce_fmaximum:
  case Intrinsic::vector_reduce_fminimum:
    return reduceInPairs(Call, R);
  case Intrinsic::vector_reduce_fadd:
  case Intrinsic::vector_reduce_fmul:
    return reduceInOrder(Call, R);
  case Intrinsic::vector_partial_reduce_add:
  case Intrinsic::vector_partial_reduce_fadd:
    return reducePartly(X, Call.getArgOperand(1), R);
  case Intrinsic::stepvector:
    return R.steps(Ty);
  case Intrinsic::get_active_lane_mask:
    return firstLanes(
        R.intrinsic(Intrinsic::usub_sat, {Call.getArgOperand(1), X}), Ty, R);
  case Intrinsic::loop_dependence_raw_mask:
    return dependenceMask(Call, /*ReadsAfterWrite=*/true, R);
  case Intrinsic::loop_dependence_war_mask:
    return dependenceMask(Call, /*ReadsAfterWrite=*/false, R);
  case Intrinsic::experimental_get_vector_length: {
    if (immediate(Call, 2))
      return nullptr;
    Value *Left = R.CreateZExtOrTrunc(X, R.getInt64Ty());
    return R.CreateTrunc(
        R.intrinsic(Intrinsic::umin, {Left, R.getInt64(immediate(Call, 1))}),
        Ty);
  }
  case Intrinsic::experimental_cttz_elts:
    return countTrailingZeroLanes(X, Ty, R);
  case Intrinsic::experimental_vector_extract_last_active: {
    Value *Last = Call.getArgOperand(2);
    for (unsigned Index = 0; Index < lanesOf(X->getType()); ++Index) {
      Value *Active = R.lane(Call.getArgOperand(1), Index);
      Last = R.choose(Active, R.lane(X, Index), Last);
    }
    return Last;
  }
  case Intrinsic::experimental_vector_match:
    return match(X, Call.getArgOperand(1), Call.getArgOperand(2), R);
  case Intrinsic::matrix_multiply:
    return multiplyMatrices(Call, R);
  case Intrinsic::matrix_column_major_load:
  case Intrinsic::matrix_column_major_store:
    return accessMatrix(Call, Ty->isVoidTy(), R);
  default:
    return rearrange(Call, R);
  }
}

} // namespace spirv_bridge
