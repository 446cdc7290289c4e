// Restores mathematics, vector loads and stores, conversions and relations.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Restore/Families.h"
#include "Support/AddressSpaces.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Op;
using spv::OpenCLStd;

Value *restorePrintf(Restoration &R) {
  auto *Ty = FunctionType::get(R.resultType(), R.pointer(0).V->getType(), true);
  // There is one printf, so its formats must share an address space.
  Function *Earlier = R.module().getFunction("printf");
  if (!(Earlier && Earlier->isDeclaration() &&
        Earlier->getFunctionType() == Ty) &&
      !vacateName(R.module(), "printf", R.Opts))
    return nullptr;
  return callFunction(R.B, declareFunction(R.module(), "printf", Ty),
                      SmallVector<Value *>(R.Call->args()));
}

Value *restoreVectorLoad(Restoration &R, StringRef Name) {
  Type *Ty = R.resultType();
  Type *Element = Name.contains("half") ? R.B.getHalfTy() : Ty->getScalarType();
  return R.call(
      Name.rtrim('n') + lanesSuffix(Ty), Ty,
      {R.operand(0).asUnsigned(), R.pointer(1).pointingTo(Element).asConst()});
}

Value *restoreVectorStore(Restoration &R, StringRef Name) {
  Type *Ty = R.number(0)->getType();
  Type *Element = Name.contains("half") ? R.B.getHalfTy() : Ty->getScalarType();
  StringRef Rounding;
  if (Name.consume_back("_r")) {
    Rounding = roundingPostfix(spv::FPRoundingMode(R.constant(3).value_or(-1)));
    R.require(!Rounding.empty());
  }
  return R.call(Name.rtrim('n') + lanesSuffix(Ty) + Rounding, R.resultType(),
                {R.operand(0), R.operand(1).asUnsigned(),
                 R.pointer(2).pointingTo(Element)});
}

Value *restorePrefetch(Restoration &R, Type *Element) {
  if (!Element)
    Element = R.B.getInt8Ty();
  if (R.addressSpace(0) != addrspace::Global || !isOpenCLNumber(Element))
    return nullptr;
  return R.call("prefetch", R.resultType(),
                {R.pointer(0).pointingTo(Element).asConst(), R.asSize(1)});
}

/// Empty unless OpenCL C has both types.
std::string conversionName(const Type *From, const Type *To, bool ToUnsigned) {
  return isOpenCLNumber(From) && isOpenCLNumber(To)
             ? "convert_" + openCLTypeName(To, ToUnsigned)
             : "";
}

/// Null for a cast that is no conversion of OpenCL C.
Function *declareConversion(Module &M, const CastInst &Cast) {
  unsigned Opcode = Cast.getOpcode();
  std::string Name = conversionName(Cast.getSrcTy(), Cast.getDestTy(),
                                    Opcode == Instruction::FPToUI);
  if (Name.empty())
    return nullptr;
  ParamType From = {Cast.getSrcTy(), Opcode == Instruction::ZExt ||
                                         Opcode == Instruction::UIToFP};
  return declareFunction(M, mangle(Name, From),
                         FunctionType::get(Cast.getDestTy(), From.Ty, false));
}

Type *booleansAs(Restoration &R, Type *Booleans, unsigned Width) {
  // SPIR-V friendly IR has them as bytes.
  R.require(Booleans->isIntOrIntVectorTy() &&
            Booleans->getScalarSizeInBits() <= 8 && Width >= 8);
  return Booleans->getWithNewBitWidth(Width);
}

} // namespace

Value *restoreExtended(Restoration &R) {
  using enum OpenCLStd;
  if (R.Opcode == Op::UntypedPrefetchKHR)
    return restorePrefetch(R, nullptr);
  OpenCLStd Opcode = R.Builtin.ExtOpcode;
  if (Opcode == Sqrt && R.Builtin.Rounding)
    return nullptr;
  if (Opcode == Printf)
    return restorePrintf(R);
  if (Opcode == Prefetch)
    return restorePrefetch(R, R.operand(0).pointee());
  StringRef Name = mathName(Opcode);
  if (Name.starts_with("vload"))
    return restoreVectorLoad(R, Name);
  if (Name.starts_with("vstore"))
    return restoreVectorStore(R, Name);

  Operands Args;
  for (unsigned Index = 0; Index < R.size(); ++Index)
    Args.push_back(R.asMangled(Index));
  return R.call(Name, R.resultType(), Args);
}

Value *restoreConversion(Restoration &R) {
  using enum Op;
  bool FromUnsigned =
      is_contained({ConvertUToF, UConvert, SatConvertUToS}, R.Opcode);
  bool ToUnsigned =
      is_contained({ConvertFToU, UConvert, SatConvertSToU}, R.Opcode);
  bool Saturates = R.Builtin.Saturates || R.Opcode == SatConvertSToU ||
                   R.Opcode == SatConvertUToS;
  std::string Stem =
      conversionName(R.arg(0)->getType(), R.resultType(), ToUnsigned);
  if (Stem.empty() || (Saturates && R.resultType()->isFPOrFPVectorTy()))
    return nullptr;
  return R.call(Twine(Stem) + (Saturates ? "_sat" : "") +
                    roundingPostfix(R.Builtin.Rounding),
                R.resultType(), R.operand(0).asUnsigned(FromUnsigned));
}

void restoreVectorCasts(Module &M) {
  DenseMap<std::tuple<unsigned, Type *, Type *>, Function *> Conversions;
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      auto *Cast = dyn_cast<CastInst>(&I);
      if (!Cast || !I.getType()->isVectorTy() || isa<BitCastInst>(I))
        continue;
      auto [Entry, IsNew] = Conversions.try_emplace(
          {I.getOpcode(), Cast->getSrcTy(), I.getType()});
      if (IsNew)
        Entry->second = declareConversion(M, *Cast);
      if (!Entry->second)
        continue;
      IRBuilder<> B(&I);
      CallInst *Call = callFunction(B, Entry->second, I.getOperand(0));
      Call->takeName(&I);
      I.replaceAllUsesWith(Call);
      I.eraseFromParent();
    }
}

Value *restoreBFloat16(Restoration &R) {
  std::string Lanes = lanesSuffix(R.resultType());
  return R.call(
      R.Rows[0]->Name.drop_back() + Lanes +
          (R.Opcode == Op::ConvertFToBF16INTEL ? "_as_ushort" : "_float") +
          Lanes,
      R.resultType(), R.operand(0).asUnsigned());
}

Value *restoreBitCount(Restoration &R) {
  Type *Ty = R.arg(0)->getType();
  R.require(Ty->isIntOrIntVectorTy() && R.resultType()->isIntOrIntVectorTy() &&
            Ty->getWithNewBitWidth(1) == R.resultType()->getWithNewBitWidth(1));
  return R.B.CreateZExtOrTrunc(R.call(R.Rows[0]->Name, Ty, R.operand(0)),
                               R.resultType());
}

Value *restoreRelation(Restoration &R) {
  Type *Ty = R.resultType();
  if (!Ty->isVectorTy())
    return R.B.CreateTrunc(
        R.call(R.Rows[0]->Name, booleansAs(R, Ty, 32), R.operands()), Ty);
  Value *Result =
      R.call(R.Rows[0]->Name,
             booleansAs(R, Ty, R.number(0)->getType()->getScalarSizeInBits()),
             R.operands());
  return R.B.CreateTrunc(R.B.CreateTrunc(Result, booleansAs(R, Ty, 8)), Ty);
}

Value *restoreAnyOrAll(Restoration &R) {
  Value *Bytes =
      R.B.CreateSExt(R.arg(0), booleansAs(R, R.arg(0)->getType(), 8));
  Value *Result =
      R.call(R.Rows[0]->Name, booleansAs(R, R.resultType(), 32), {Bytes});
  return R.B.CreateTrunc(Result, R.resultType());
}

Value *widenBooleans(Restoration &R) {
  auto AreBooleans = [](Type *Ty) {
    return Ty->isVectorTy() && Ty->isIntOrIntVectorTy(1);
  };
  Type *Ty = R.resultType(), *Given = R.arg(0)->getType();
  if (AreBooleans(Given))
    return R.spirv(R.Builtin, Ty,
                   {R.B.CreateSExt(R.arg(0), booleansAs(R, Given, 8))});
  if (!AreBooleans(Ty))
    return nullptr;
  // The new declaration has the same name.
  R.Callee.setName("");
  return R.B.CreateTrunc(R.spirv(R.Builtin, booleansAs(R, Ty, 8), R.operands()),
                         Ty);
}

} // namespace spirv_bridge
