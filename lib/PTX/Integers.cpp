// The functions of OpenCL.std on integers and bits, and Intel's twins of them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Rewriter.h"
#include "IR/Expansions.h"
#include "Lowering.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

using spv::Op;
using spv::OpenCLStd;
using enum spv::OpenCLStd;

constexpr std::pair<Op, OpenCLStd> IntelsTwins[] = {
    {Op::UCountLeadingZerosINTEL, Clz}, {Op::UCountTrailingZerosINTEL, Ctz},
    {Op::AbsISubINTEL, SAbsDiff},       {Op::AbsUSubINTEL, UAbsDiff},
    {Op::IAddSatINTEL, SAddSat},        {Op::UAddSatINTEL, UAddSat},
    {Op::ISubSatINTEL, SSubSat},        {Op::USubSatINTEL, USubSat},
    {Op::IAverageINTEL, SHadd},         {Op::UAverageINTEL, UHadd},
    {Op::IAverageRoundedINTEL, SRhadd}, {Op::UAverageRoundedINTEL, URhadd}};

class IntegerCall {
public:
  IntegerCall(Lowering &L, OpenCLStd Opcode)
      : L(L), B(L.B), Opcode(Opcode),
        IsSigned(spv::lookup(Opcode)->name().starts_with("s_")) {}
  Value *lower();

private:
  Value *arg(unsigned Index) {
    L.require(L.Result->isIntOrIntVectorTy());
    return L.likeResult(Index);
  }
  Value *bits(Value *V) {
    return B.CreateBitCast(V, integersLike(V->getType()));
  }
  Value *extend(Value *V, Type *To) { return B.CreateIntCast(V, To, IsSigned); }
  Value *min(Value *X, Value *Y) {
    return B.CreateBinaryIntrinsic(IsSigned ? Intrinsic::smin : Intrinsic::umin,
                                   X, Y);
  }
  Value *max(Value *X, Value *Y) {
    return B.CreateBinaryIntrinsic(IsSigned ? Intrinsic::smax : Intrinsic::umax,
                                   X, Y);
  }
  Value *average(bool RoundsUp);
  Value *saturatedMultiplyAdd();
  Value *upsample();
  Value *select();
  Value *shuffle();

  Lowering &L;
  Builder &B;
  OpenCLStd Opcode;
  bool IsSigned;
};

/// Half of the sum, which is never formed as it could overflow.
Value *IntegerCall::average(bool RoundsUp) {
  Value *X = arg(0), *Y = arg(1), *Differing = B.CreateXor(X, Y);
  Value *Half =
      IsSigned ? B.CreateAShr(Differing, 1) : B.CreateLShr(Differing, 1);
  return RoundsUp ? B.CreateSub(B.CreateOr(X, Y), Half)
                  : B.CreateAdd(B.CreateAnd(X, Y), Half);
}

Value *IntegerCall::saturatedMultiplyAdd() {
  Type *Wide = arg(0)->getType()->getExtendedType();
  unsigned Width = L.Result->getScalarSizeInBits();
  Value *Sum = wideProduct(B, arg(0), arg(1), IsSigned);
  Sum = B.CreateAdd(Sum, extend(arg(2), Wide));
  auto Bound = [&](const APInt &Narrow) {
    return extend(ConstantInt::get(L.Result, Narrow), Wide);
  };
  if (IsSigned)
    Sum = max(Sum, Bound(APInt::getSignedMinValue(Width)));
  return B.CreateTrunc(
      min(Sum, Bound(APInt::getLowBitsSet(Width, Width - IsSigned))), L.Result);
}

Value *IntegerCall::upsample() {
  Type *Half = L.arg(0)->getType();
  L.require(Half->isIntOrIntVectorTy() && L.arg(1)->getType() == Half &&
            Half->getExtendedType() == L.Result);
  Value *High = B.CreateShl(B.CreateZExt(L.arg(0), L.Result),
                            Half->getScalarSizeInBits());
  return B.CreateOr(High, B.CreateZExt(L.arg(1), L.Result));
}

Value *IntegerCall::select() {
  Value *IfFalse = L.likeResult(0), *Choice = L.number(2);
  L.require(Choice->getType()->isIntOrIntVectorTy() &&
            lanesOf(Choice->getType()) == lanesOf(L.Result));
  return B.CreateSelect(L.Result->isVectorTy() ? B.CreateIsNeg(Choice)
                                               : B.CreateIsNotNull(Choice),
                        L.likeResult(1), IfFalse);
}

Value *IntegerCall::shuffle() {
  Value *Source = L.number(0), *Mask = L.number(Opcode == Shuffle2 ? 2 : 1);
  L.require(Source->getType()->isVectorTy() && Mask->getType()->isVectorTy() &&
            Mask->getType()->isIntOrIntVectorTy());
  if (Opcode == Shuffle2) {
    L.require(L.arg(1)->getType() == Source->getType());
    Source = B.CreateShuffleVector(
        Source, L.arg(1), to_vector(seq<int>(2 * lanesOf(Source->getType()))));
  }
  uint64_t Read = PowerOf2Ceil(lanesOf(Source->getType())) - 1;
  return B.eachLane(Mask, [&](ArrayRef<Value *> Lane) {
    return B.CreateExtractElement(Source, B.CreateAnd(Lane[0], Read));
  });
}

Value *IntegerCall::lower() {
  switch (Opcode) {
  case UAbs:
    return arg(0);
  case SAbs:
    return B.CreateBinaryIntrinsic(Intrinsic::abs, arg(0), B.getFalse());
  case Clz:
    return B.CreateBinaryIntrinsic(Intrinsic::ctlz, arg(0), B.getFalse());
  case Ctz:
    return B.CreateBinaryIntrinsic(Intrinsic::cttz, arg(0), B.getFalse());
  case Popcount:
    return B.CreateUnaryIntrinsic(Intrinsic::ctpop, arg(0));
  case Rotate:
    return B.CreateIntrinsic(Intrinsic::fshl, {L.Result},
                             {arg(0), arg(0), arg(1)});
  case SMin:
  case UMin:
    return min(arg(0), arg(1));
  case SMax:
  case UMax:
    return max(arg(0), arg(1));
  case SClamp:
  case UClamp: {
    Value *Raised = max(arg(0), arg(1));
    return min(Raised, arg(2));
  }
  case SAbsDiff:
  case UAbsDiff: {
    Value *Larger = max(arg(0), arg(1));
    return B.CreateSub(Larger, min(arg(0), arg(1)));
  }
  case SAddSat:
  case UAddSat:
    return B.CreateBinaryIntrinsic(
        IsSigned ? Intrinsic::sadd_sat : Intrinsic::uadd_sat, arg(0), arg(1));
  case SSubSat:
  case USubSat:
    return B.CreateBinaryIntrinsic(
        IsSigned ? Intrinsic::ssub_sat : Intrinsic::usub_sat, arg(0), arg(1));
  case SHadd:
  case UHadd:
    return average(/*RoundsUp=*/false);
  case SRhadd:
  case URhadd:
    return average(/*RoundsUp=*/true);
  case SMulHi:
  case UMulHi:
    return highHalf(B, wideProduct(B, arg(0), arg(1), IsSigned));
  case SMadHi:
  case UMadHi: {
    Value *High = highHalf(B, wideProduct(B, arg(0), arg(1), IsSigned));
    return B.CreateAdd(High, arg(2));
  }
  case SMadSat:
  case UMadSat:
    return saturatedMultiplyAdd();
  // A whole product is as fast, and wider factors may give any result.
  case SMul24:
  case UMul24:
    return B.CreateMul(arg(0), arg(1));
  case SMad24:
  case UMad24: {
    Value *Product = B.CreateMul(arg(0), arg(1));
    return B.CreateAdd(Product, arg(2));
  }
  case SUpsample:
  case UUpsample:
    return upsample();
  case Bitselect: {
    Value *X = bits(L.likeResult(0));
    Value *Differing = B.CreateXor(X, bits(L.likeResult(1)));
    Value *Taken = B.CreateAnd(Differing, bits(L.likeResult(2)));
    return B.CreateBitCast(B.CreateXor(X, Taken), L.Result);
  }
  case Select:
    return select();
  case OpenCLStd::Shuffle:
  case Shuffle2:
    return shuffle();
  default:
    return nullptr;
  }
}

} // namespace

Value *lowerInteger(Lowering &L) {
  if (L.Opcode == Op::ExtInst)
    return IntegerCall(L, L.Builtin.ExtOpcode).lower();
  for (auto [Intels, Twin] : IntelsTwins)
    if (L.Opcode == Intels)
      return IntegerCall(L, Twin).lower();
  if (L.Opcode != Op::IMul32x16INTEL && L.Opcode != Op::UMul32x16INTEL)
    return nullptr;
  L.require(L.Result->isIntOrIntVectorTy(32));
  Value *Low =
      L.B.CreateTrunc(L.likeResult(1), L.Result->getWithNewBitWidth(16));
  Low = L.B.CreateIntCast(Low, L.Result, L.Opcode == Op::IMul32x16INTEL);
  return L.B.CreateMul(L.likeResult(0), Low);
}

} // namespace spirv_bridge::ptx
