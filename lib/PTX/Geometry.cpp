// The geometric functions of OpenCL.std. Those on 16 bits compute in float.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Rewriter.h"
#include "Formulas.h"
#include "Lowering.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

using enum spv::OpenCLStd;
using Point = SmallVector<Real, 4>;

Point pointAt(Lowering &L, unsigned Index) {
  Type *Ty = L.arg(Index)->getType();
  L.require(Ty->isFPOrFPVectorTy() && Ty == L.arg(0)->getType() &&
            Ty->getScalarType() == L.Result->getScalarType());
  Point Lanes;
  L.B.eachLane(L.arg(Index), [&](ArrayRef<Value *> Lane) {
    bool IsShort = Lane[0]->getType()->is16bitFPTy();
    Lanes.push_back(
        {&L.B, IsShort ? L.B.CreateFPExt(Lane[0], L.B.getFloatTy()) : Lane[0]});
    return Lane[0];
  });
  return Lanes;
}

Value *asResult(Lowering &L, const Point &Lanes) {
  L.require(lanesOf(L.Result) == Lanes.size());
  const Real *Next = Lanes.begin();
  return L.B.eachLane(PoisonValue::get(L.Result), [&](ArrayRef<Value *> Lane) {
    return L.B.CreateFPTrunc(Next++->V, Lane[0]->getType());
  });
}

Real sumOfSquares(const Point &P) {
  Real Sum = P[0] * P[0];
  for (Real X : drop_begin(P))
    Sum = X.fma(X, Sum);
  return Sum;
}

Point times(const Point &P, Real Factor) {
  return map_to_vector<4>(P, [&](Real X) { return X * Factor; });
}

/// Compute(P), or else, where the squares overflow or lose bits to underflow,
/// Rescaled(P times a power of two, that power). The second is rare.
Point withinRange(const Point &P, function_ref<Point(const Point &)> Compute,
                  function_ref<Point(const Point &, Real)> Rescaled) {
  Real Sum = sumOfSquares(P);
  Builder &B = *Sum.B;
  bool IsFloat = Sum.V->getType()->isFloatTy();
  double Least = IsFloat ? 0x1p-100 : 0x1p-960,
         Scale = IsFloat ? 0x1p+100 : 0x1p+600;
  Point Result = Compute(P);
  BasicBlock *Usual = B.GetInsertBlock(), *Rare = nullptr;
  Point Other;
  B.when(((Sum < Least) | Sum.isIn(fcInf)).V, [&] {
    Real Factor = Sum.like(1 / Scale).unless(Sum < Least, Scale);
    Other = Rescaled(times(P, Factor), Factor);
    Rare = B.GetInsertBlock();
  });
  for (auto [Lane, IfRare] : zip(Result, Other)) {
    PHINode *Either = B.CreatePHI(Lane.V->getType(), 2);
    Either->addIncoming(Lane.V, Usual);
    Either->addIncoming(IfRare.V, Rare);
    Lane.V = Either;
  }
  return Result;
}

/// Of a sum that is no denormal. The hardware's is within OpenCL's bounds.
Real rootOfNormal(StringRef Name, Real Sum) {
  return Sum.V->getType()->isFloatTy() ? inHardware(Name, Sum) : Sum.call(Name);
}

/// OpenCL's bound counts on a square root of 3 ULPs.
Point plainLength(const Point &P) {
  return {sumOfSquares(P).apply(Intrinsic::sqrt).inexact()};
}

Point length(const Point &P) {
  if (P.size() == 1)
    return {P[0].abs()};
  auto Usual = [](const Point &Q) {
    return Point{rootOfNormal("sqrt", sumOfSquares(Q))};
  };
  return withinRange(P, Usual, [](const Point &Scaled, Real Factor) {
    return Point{plainLength(Scaled)[0] / Factor};
  });
}

/// 1 for a vector of zeros, which is its own direction.
Real inverseLength(const Point &P) {
  Real Sum = sumOfSquares(P);
  return Sum.call("rsqrt").unless(Sum.is(0), 1);
}

Point plainDirection(const Point &P) { return times(P, inverseLength(P)); }

Point direction(const Point &P) {
  auto Usual = [](const Point &Q) {
    return times(Q, rootOfNormal("rsqrt", sumOfSquares(Q)));
  };
  return withinRange(P, Usual, [&](const Point &Scaled, Real Factor) {
    // Infinite lanes count as 1, and the others then as 0.
    Test IsInfinite = sumOfSquares(Scaled).isIn(fcInf);
    Point Result;
    for (Real X : Scaled) {
      Real Unit = X.like(0).unless(X.isIn(fcInf), 1).withSignOf(X);
      Result.push_back(X.unless(IsInfinite, Unit));
    }
    Real Inverse = inverseLength(Result);
    // Scaling down may have cost a small lane its bits, so that comes last.
    for (auto [X, Whole] : zip(Result, P))
      X = (X * Inverse)
              .unless((Factor < 1) & ~IsInfinite, Whole * Inverse * Factor);
    return Result;
  });
}

Point difference(Lowering &L) {
  Point Result = pointAt(L, 0), Other = pointAt(L, 1);
  for (auto [X, Y] : zip(Result, Other))
    X = X - Y;
  return Result;
}

Point cross(Lowering &L) {
  Point P = pointAt(L, 0), Q = pointAt(L, 1), Result(P.size(), P[0].like(0));
  L.require(P.size() >= 3);
  // Two products, so that a vector's product with itself is 0.
  for (unsigned Lane = 0; Lane < 3; ++Lane) {
    unsigned Next = (Lane + 1) % 3, Last = (Lane + 2) % 3;
    Result[Lane] = P[Next] * Q[Last] - P[Last] * Q[Next];
  }
  return Result;
}

} // namespace

Value *lowerGeometry(Lowering &L) {
  if (L.Opcode != spv::Op::ExtInst)
    return nullptr;
  switch (L.Builtin.ExtOpcode) {
  case Cross:
    return asResult(L, cross(L));
  case Length:
    return asResult(L, length(pointAt(L, 0)));
  case FastLength:
    return asResult(L, plainLength(pointAt(L, 0)));
  case Distance:
    return asResult(L, length(difference(L)));
  case FastDistance:
    return asResult(L, plainLength(difference(L)));
  case Normalize:
    return asResult(L, direction(pointAt(L, 0)));
  case FastNormalize:
    return asResult(L, plainDirection(pointAt(L, 0)));
  default:
    return nullptr;
  }
}

} // namespace spirv_bridge::ptx
