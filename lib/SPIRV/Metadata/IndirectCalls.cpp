// The attributes of the arguments of a call through a pointer, which has no
// callee to carry them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Metadata/Topics.h"

#include "llvm/IR/TypedPointerType.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using Parameter = spv::FunctionParameterAttribute;

constexpr std::pair<Parameter, Attribute::AttrKind> Attributes[] = {
    {Parameter::NoCapture, Attribute::Captures},
    {Parameter::NoAlias, Attribute::NoAlias},
    {Parameter::NoReadWrite, Attribute::ReadNone},
    {Parameter::NoWrite, Attribute::ReadOnly},
    {Parameter::Sext, Attribute::SExt},
    {Parameter::Zext, Attribute::ZExt},
    {Parameter::ByVal, Attribute::ByVal},
    {Parameter::Sret, Attribute::StructRet},
};

} // namespace

void writeArgumentAttributes(Writer &W, const CallInst &Call, Id Result) {
  for (unsigned Index = 0; Index != Call.arg_size(); ++Index) {
    AttributeSet Present = Call.getParamAttributes(Index);
    for (auto [Number, Kind] : Attributes)
      if (Kind == Attribute::Captures
              ? capturesNothing(Present.getCaptureInfo())
              : Present.hasAttribute(Kind))
        W.B.decorate(Result, spv::Decoration::ArgumentAttributeINTEL, Index,
                     Word(Number));
  }
}

Type *pointeeOfArgument(Reader &R, Id PointerId, Value *Pointer) {
  Type *Typed = R.typedType(R.definition(PointerId).resultType());
  if (auto *Known = dyn_cast<TypedPointerType>(Typed)) {
    Type *Pointee = Known->getElementType();
    if (auto *Inner = dyn_cast<TypedPointerType>(Pointee))
      return PointerType::get(R.M.getContext(), Inner->getAddressSpace());
    return Pointee;
  }
  auto *Variable = dyn_cast<AllocaInst>(Pointer->stripPointerCasts());
  return Variable ? Variable->getAllocatedType() : nullptr;
}

void readArgumentAttribute(Reader &R, spv::Instruction Inst, CallInst &Call,
                           const Decoration &Stated) {
  constexpr unsigned FirstArgument = 4;
  LLVMContext &Context = Call.getContext();
  Word Index = Stated[0];
  if (Index >= Call.arg_size())
    fail("ArgumentAttributeINTEL names an argument that the call lacks");
  Value *Arg = Call.getArgOperand(Index);
  for (auto [Number, Kind] : Attributes) {
    if (Word(Number) != Stated[1])
      continue;
    Attribute Attr;
    if (Kind == Attribute::Captures) {
      Attr = Attribute::getWithCaptureInfo(Context, CaptureInfo::none());
    } else if (Attribute::isTypeAttrKind(Kind)) {
      Type *Pointee = pointeeOfArgument(R, Inst[FirstArgument + Index], Arg);
      if (!Pointee)
        fail("the type of an argument that is passed in memory is unknown");
      Attr = Attribute::get(Context, Kind, Pointee);
    } else {
      Attr = Attribute::get(Context, Kind);
    }
    Call.addParamAttr(Index, Attr);
  }
}

} // namespace spirv_bridge
