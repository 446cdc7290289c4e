// Finds the `__spirv_` calls of a module and hands each to its family.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"
#include "Features.h"
#include "FloatModes.h"
#include "Passes.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

constexpr Value *(*Families[])(Lowering &) = {
#define LOWERED(Family, ...) Family,
#define CARRIED(...)
#define DROPPED(...)
#define REFUSED(...)
#include "Features.def"
};

std::string nameOf(const SPIRVBuiltin &Builtin) {
  return Builtin.Opcode == spv::Op::ExtInst
             ? std::string(spv::lookup(Builtin.ExtOpcode)->name())
             : "Op" + std::string(spv::lookup(Builtin.Opcode)->name());
}

void lower(CallInst &Call, const SPIRVBuiltin &Builtin, unsigned Arch) {
  Lowering L(Call, Builtin, Arch);
  Value *Result = nullptr;
  for (auto *Family : Families)
    if ((Result = Family(L)))
      break;
  if (!Result) {
    // Another stage has taken the well-typed ones of those that a row lists.
    const Feature *Row = featureOf(L.Opcode);
    L.require(!Row || Row->Is != Fate::Carried);
    L.refuse("has no lowering for NVIDIA GPUs");
  }
  if (!L.Result->isVoidTy()) {
    // SPIR-V friendly IR has a vector of booleans as bytes.
    if (Result->getType()->isIntOrIntVectorTy(1) &&
        L.Result->isIntOrIntVectorTy())
      Result = L.B.CreateSExt(Result, L.Result);
    L.require(Result != L.done() && Result->getType() == L.Result);
    if (Call.hasStructRetAttr())
      L.B.CreateStore(Result, Call.getArgOperand(0));
    else
      Call.replaceAllUsesWith(Result);
  }
  Call.eraseFromParent();
}

/// NVPTX's own remainder is a division and a product, which is not exact.
void lowerRemainders(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (I.getOpcode() != Instruction::FRem)
      continue;
    I.replaceAllUsesWith(
        Builder(&I).libdevice("fmod", {I.getOperand(0), I.getOperand(1)}));
    I.eraseFromParent();
  }
}

} // namespace

Lowering::Lowering(CallInst &Call, const SPIRVBuiltin &Builtin, unsigned Arch)
    : Call(Call), Builtin(Builtin), Opcode(Builtin.Opcode), Arch(Arch),
      B(&Call), Result(Call.getType()), Args(Call.args()) {
  if (Call.hasStructRetAttr()) {
    Result = Call.getParamStructRetType(0);
    Args.erase(Args.begin());
  }
}

void Lowering::refuse(const Twine &Cause) const {
  fail(Call, nameOf(Builtin) + " " + Cause);
}

void Lowering::require(bool Condition) const {
  if (!Condition)
    refuse("has a result or operands of the wrong type");
}

Value *Lowering::likeResult(unsigned Index) {
  Value *V = number(Index);
  auto *Vector = dyn_cast<FixedVectorType>(Result);
  if (Vector && !V->getType()->isVectorTy())
    V = B.CreateVectorSplat(Vector->getNumElements(), V);
  require(V->getType() == Result);
  return V;
}

void lowerInstructions(Module &M, unsigned Arch) {
  defineDeviceLibrary(M);
  limitRestrict(M);
  for (Function &F : make_early_inc_range(M)) {
    lowerRemainders(F);
    std::optional<SPIRVBuiltin> Builtin =
        F.isDeclaration() ? classifyBuiltin(F.getName()) : std::nullopt;
    if (F.getName().starts_with("llvm.amdgcn.") && !F.use_empty())
      fail(*F.user_back(),
           "not supported on NVIDIA GPUs: AMD's intrinsics, such as " +
               F.getName());
    if (!Builtin)
      continue;
    if (F.hasAddressTaken())
      fail("the module takes the address of the builtin " + F.getName());
    while (!F.use_empty())
      lower(*cast<CallInst>(F.user_back()), *Builtin, Arch);
    F.eraseFromParent();
  }
  for (Function &F : M)
    applyFloatModes(F);
}

} // namespace spirv_bridge::ptx
