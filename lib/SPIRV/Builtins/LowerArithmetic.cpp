// Lowers mathematics, relations, conversions, and vector loads and stores.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Lower.h"

#include "llvm/IR/NoFolder.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Op;
using spv::OpenCLStd;

/// C++ overloads some of these names for other types.
bool hasMathSignature(const FunctionType &Ty, OpenCLStd Opcode) {
  using enum OpenCLStd;
  if (Ty.getNumParams() != spv::lookup(Opcode)->operands().size())
    return false;
  Type *Element = Ty.getParamType(0)->getScalarType();
  ArrayRef<Type *> Alike = Ty.params();
  if (is_contained({Fract, Frexp, LgammaR, Modf, Remquo, Sincos}, Opcode)) {
    if (!Alike.back()->isPointerTy())
      return false;
    Alike = Alike.drop_back();
  } else if (is_contained({Ldexp, Pown, Rootn, Select, Shuffle, Shuffle2},
                          Opcode)) {
    if (!Alike.back()->isIntOrIntVectorTy())
      return false;
    Alike = Alike.drop_back();
  }
  return all_of(
             Alike,
             [&](Type *Param) { return Param->getScalarType() == Element; }) &&
         (Ty.getReturnType()->getScalarType() == Element ||
          is_contained({Ilogb, Nan, SUpsample, UUpsample}, Opcode));
}

Op integerConversion(bool FromUnsigned, bool ToUnsigned, bool Saturates) {
  if (Saturates && FromUnsigned != ToUnsigned)
    return FromUnsigned ? Op::SatConvertUToS : Op::SatConvertSToU;
  return FromUnsigned ? Op::UConvert : Op::SConvert;
}

} // namespace

void lowerMath(Function &F, StringRef Name) {
  if (F.arg_empty())
    return;
  Type *First = F.getArg(0)->getType();
  bool IsFloat = First->isFPOrFPVectorTy();
  if ((!IsFloat && !First->isIntOrIntVectorTy()) ||
      !findMath(Name, IsFloat, false))
    return;
  Rewriter R(F);
  std::optional<OpenCLStd> Opcode =
      findMath(Name, IsFloat, R.Params[0].IsUnsigned);
  if (!Opcode || takesClass(R.Params) ||
      !hasMathSignature(*F.getFunctionType(), *Opcode))
    return;
  R.run([&] {
    Operands Args = R.operands();
    if (auto *Vector = dyn_cast<VectorType>(R.resultType()))
      for (Operand &Arg : Args)
        if (Type *Ty = Arg.V->getType();
            !Ty->isVectorTy() && !Ty->isPointerTy())
          Arg = IRBuilder<NoFolder>(R.Call).CreateVectorSplat(
              Vector->getElementCount(), Arg.V);
    return R.spirv({Op::ExtInst, *Opcode}, R.resultType(), Args);
  });
}

Value *lowerRelation(OpenCLCall &L) {
  Type *Ty = L.arg(0)->getType();
  if (!L.Row.Detail)
    return L.fromBool(L.spirv(L.Row.Opcode, Ty->getWithNewType(L.B.getInt1Ty()),
                              L.operand(0)));
  if (Ty != L.arg(1)->getType())
    return nullptr;
  return L.fromBool(
      L.B.CreateFCmp(CmpInst::Predicate(*L.Row.Detail), L.arg(0), L.arg(1)));
}

Value *lowerAnyOrAll(OpenCLCall &L) {
  Value *Signs = L.B.CreateIsNeg(L.arg(0));
  if (Signs->getType()->isVectorTy())
    Signs = L.spirv(L.Row.Opcode, L.B.getInt1Ty(), {Signs});
  return L.fromBool(Signs);
}

Value *lowerDot(OpenCLCall &L) {
  Type *Ty = L.arg(0)->getType();
  if (Ty != L.arg(1)->getType())
    return nullptr;
  if (Ty->isFPOrFPVectorTy())
    return Ty->isVectorTy() ? L.spirv(Op::Dot, L.resultType(), L.operands())
                            : L.B.CreateFMulFMF(L.arg(0), L.arg(1), L.Call);

  StringRef Form = L.Ending;
  bool Accumulates = Form.consume_front("acc_sat");
  Form.consume_front("_");
  bool IsPacked = Form.consume_front("4x8packed_") && Form.size() > 2;
  if (L.size() != 2U + Accumulates || IsPacked == Ty->isVectorTy() ||
      (!IsPacked && !Form.empty()))
    return nullptr;
  auto IsUnsigned = [&](unsigned Index) {
    return IsPacked ? Form[Index] == 'u' : L.Params[Index].IsUnsigned;
  };
  Operands Args = L.operands();
  if (IsUnsigned(0) && !IsUnsigned(1))
    std::swap(Args[0], Args[1]);
  if (IsPacked)
    Args.push_back(L.word(spv::PackedVectorFormat::PackedVectorFormat4x8Bit));
  constexpr Op Opcodes[3][2] = {{Op::SDot, Op::SDotAccSat},
                                {Op::SUDot, Op::SUDotAccSat},
                                {Op::UDot, Op::UDotAccSat}};
  Op Opcode = Opcodes[IsUnsigned(0) + IsUnsigned(1)][Accumulates];
  return L.call("__spirv_" + Twine(spv::lookup(Opcode)->legacyName()),
                L.resultType(), Args);
}

Value *lowerConversion(OpenCLCall &L) {
  StringRef Target = L.Ending;
  SPIRVBuiltin Builtin{Op::FConvert};
  Builtin.Rounding = consumeRounding(Target);
  Builtin.Saturates = Target.consume_back("_sat");
  Type *From = L.arg(0)->getType(), *To = L.resultType();
  bool FromUnsigned = L.Params[0].IsUnsigned,
       ToUnsigned = Target.starts_with("u");
  if (Target != openCLTypeName(To, ToUnsigned) || lanesOf(From) != lanesOf(To))
    return nullptr;

  if (To->isFPOrFPVectorTy()) {
    Builtin.Saturates = false;
    if (From->isIntOrIntVectorTy())
      Builtin.Opcode = FromUnsigned ? Op::ConvertUToF : Op::ConvertSToF;
  } else if (From->isFPOrFPVectorTy()) {
    Builtin.Opcode = ToUnsigned ? Op::ConvertFToU : Op::ConvertFToS;
  } else {
    Builtin.Opcode =
        integerConversion(FromUnsigned, ToUnsigned, Builtin.Saturates);
    Builtin.Rounding.reset();
    Builtin.Saturates &= FromUnsigned == ToUnsigned;
  }
  if (From == To &&
      is_contained({Op::FConvert, Op::SConvert, Op::UConvert}, Builtin.Opcode))
    return L.arg(0);
  return L.spirv(Builtin, To, L.operand(0));
}

Value *lowerBFloat16(OpenCLCall &L) {
  Type *From = L.arg(0)->getType(), *To = L.resultType();
  bool Narrows = L.Row.Opcode == Op::ConvertFToBF16INTEL;
  Type *Wide = Narrows ? From : To, *Narrow = Narrows ? To : From;
  std::string Lanes = lanesSuffix(Wide);
  bool Fits = Wide->isTargetExtTy()
                  ? Narrow->isTargetExtTy()
                  : Wide->getScalarType()->isFloatTy() &&
                        Narrow == Wide->getWithNewType(L.B.getInt16Ty());
  L.require(L.size() == 1 && Fits &&
            L.Ending == Lanes + (Narrows ? "_as_ushort" : "_float") + Lanes);
  return L.spirv(L.Row.Opcode, To, L.operand(0));
}

Value *lowerVectorLoad(OpenCLCall &L) {
  Type *Ty = L.resultType();
  StringRef Form = L.Ending;
  if (!Form.consume_back(lanesSuffix(Ty)))
    return nullptr;
  Operands Args = L.operands();
  if (Form.empty() ? !Ty->isVectorTy() : Form != "_half" && Form != "a_half")
    return nullptr;
  if (!Ty->isVectorTy())
    return L.spirv({Op::ExtInst, OpenCLStd::VloadHalf}, Ty, Args);
  Args.push_back(L.word(lanesOf(Ty)));
  return L.spirv({Op::ExtInst, Form.empty()      ? OpenCLStd::Vloadn
                               : Form == "_half" ? OpenCLStd::VloadHalfn
                                                 : OpenCLStd::VloadaHalfn},
                 Ty, Args);
}

Value *lowerVectorStore(OpenCLCall &L) {
  using enum OpenCLStd;
  Type *Ty = L.arg(0)->getType();
  StringRef Form = L.Ending;
  std::optional<spv::FPRoundingMode> Rounding = consumeRounding(Form);
  if (!Form.consume_back(lanesSuffix(Ty)) ||
      (Form.empty() ? !Ty->isVectorTy() || Rounding
                    : Form != "_half" && Form != "a_half"))
    return nullptr;
  Operands Args = L.operands();
  if (Rounding)
    Args.push_back(L.word(*Rounding));
  OpenCLStd Opcode = Form.empty()        ? Vstoren
                     : !Ty->isVectorTy() ? (Rounding ? VstoreHalfR : VstoreHalf)
                     : Form == "_half"
                         ? (Rounding ? VstoreHalfnR : VstoreHalfn)
                         : (Rounding ? VstoreaHalfnR : VstoreaHalfn);
  return L.spirv({Op::ExtInst, Opcode}, L.resultType(), Args);
}

} // namespace spirv_bridge
