// Floating-point scalars with operators, so that a formula reads as one.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_PTX_FORMULAS_H
#define SPIRV_BRIDGE_PTX_FORMULAS_H

#include "Builder.h"
#include "FloatModes.h"

namespace spirv_bridge::ptx {

/// A truth value.
struct Test {
  Test operator&(Test Other) const { return {B, B->CreateAnd(V, Other.V)}; }
  Test operator|(Test Other) const { return {B, B->CreateOr(V, Other.V)}; }
  Test operator~() const { return {B, B->CreateNot(V)}; }

  Builder *B;
  llvm::Value *V;
};

struct Real {
  /// The other operand: a value, or a constant that takes this one's type.
  struct Operand {
    Operand(Real Other) : V(Other.V) {}
    Operand(double Known) : Known(Known) {}
    llvm::Value *V = nullptr;
    double Known = 0;
  };
  Real like(Operand Y) const {
    return {B, Y.V ? Y.V : llvm::ConstantFP::get(V->getType(), Y.Known)};
  }

  Real operator-() const { return {B, B->CreateFNeg(V)}; }
  Real operator+(Operand Y) const { return {B, B->CreateFAdd(V, like(Y).V)}; }
  Real operator-(Operand Y) const { return {B, B->CreateFSub(V, like(Y).V)}; }
  Real operator*(Operand Y) const { return {B, B->CreateFMul(V, like(Y).V)}; }
  Real operator/(Operand Y) const { return {B, B->CreateFDiv(V, like(Y).V)}; }
  Test operator<(Operand Y) const {
    return {B, B->CreateFCmpOLT(V, like(Y).V)};
  }
  Test operator>(Operand Y) const {
    return {B, B->CreateFCmpOGT(V, like(Y).V)};
  }
  Test is(Operand Y) const { return {B, B->CreateFCmpOEQ(V, like(Y).V)}; }
  Test isIn(llvm::FPClassTest Classes) const {
    return {B, B->createIsFPClass(V, Classes)};
  }

  Real abs() const { return apply(llvm::Intrinsic::fabs); }
  Real floor() const { return apply(llvm::Intrinsic::floor); }
  Real min(Operand Y) const {
    return apply(llvm::Intrinsic::minnum, like(Y).V);
  }
  Real max(Operand Y) const {
    return apply(llvm::Intrinsic::maxnum, like(Y).V);
  }
  Real withSignOf(Real Y) const {
    return apply(llvm::Intrinsic::copysign, Y.V);
  }
  /// This times Y plus Z, rounded once.
  Real fma(Operand Y, Operand Z) const {
    return apply(llvm::Intrinsic::fma, like(Y).V, like(Z).V);
  }
  /// This value, except for Other where the test holds.
  Real unless(Test Holds, Operand Other) const {
    return {B, B->CreateSelect(Holds.V, like(Other).V, V)};
  }
  /// Lets this quotient or root have the error that OpenCL allows for float.
  Real inexact() const {
    if (auto *I = llvm::dyn_cast<llvm::Instruction>(V))
      allowError(*I);
    return *this;
  }
  /// libdevice's function of that name.
  template <typename... Reals>
  Real call(llvm::StringRef Name, Reals... More) const {
    return {B, B->libdevice(Name, {V, More.V...})};
  }
  template <typename... Values>
  Real apply(llvm::Intrinsic::ID ID, Values... More) const {
    return {B, B->CreateIntrinsic(ID, {V->getType()}, {V, More...})};
  }

  Builder *B;
  llvm::Value *V;
};

/// The hardware's function of that name for a float: one instruction, which
/// takes and gives no denormals.
inline Real inHardware(llvm::StringRef Name, Real X) {
  return {X.B,
          X.B->pure(Name + ".approx.ftz.f32 $0, $1;", X.V->getType(), X.V)};
}

} // namespace spirv_bridge::ptx

#endif // SPIRV_BRIDGE_PTX_FORMULAS_H
