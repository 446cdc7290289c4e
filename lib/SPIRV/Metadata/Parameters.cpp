// Metadata of a function that has an entry for each parameter.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Metadata/Topics.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using Kind = spv::Decoration;
using spv::FunctionParameterAttribute;

constexpr StringLiteral QualifiersKind = "kernel_arg_type_qual";
constexpr StringLiteral BufferLocationKind = "kernel_arg_buffer_location";
constexpr StringLiteral RuntimeAlignedKind = "kernel_arg_runtime_aligned";
constexpr Word NoLocation = ~0u;

/// What IR says through attributes and the other lists.
constexpr Kind SaidElsewhere[] = {
    Kind::FuncParamAttr,        Kind::Alignment,
    Kind::AlignmentId,          Kind::MaxByteOffset,
    Kind::MaxByteOffsetId,      Kind::Volatile,
    Kind::BufferLocationINTEL,  Kind::RuntimeAlignedINTEL,
    Kind::FuncParamIOKindINTEL, Kind::SingleElementVectorINTEL,
    Kind::MediaBlockIOINTEL,
};

void writeQualifiers(ModuleBuilder &B, StringRef Qualifiers, Id Param) {
  if (Qualifiers.contains("volatile"))
    B.decorate(Param, Kind::Volatile);
  if (Qualifiers.contains("restrict"))
    B.decorate(Param, Kind::FuncParamAttr, FunctionParameterAttribute::NoAlias);
}

/// The Khronos translator writes the attribute's number as a decoration.
bool isRuntimeAligned(const Decoration &Each) {
  return Each.Kind == Kind::RuntimeAlignedINTEL ||
         (Each.Kind == Kind::FuncParamAttr &&
          Each[0] == Word(FunctionParameterAttribute::RuntimeAlignedINTEL));
}

void setList(Function &F, StringRef Name, ArrayRef<Id> Params,
             function_ref<Metadata *(Id)> EntryFor) {
  SmallVector<Metadata *> Entries(map_range(Params, EntryFor));
  F.setMetadata(Name, MDNode::get(F.getContext(), Entries));
}

} // namespace

void writeParameters(Writer &W, const Function &F, ArrayRef<Id> Params) {
  if (!F.hasMetadata())
    return;
  const MDNode *Qualifiers = F.getMetadata(QualifiersKind);
  const MDNode *Lists = F.getMetadata(ParameterDecorationsKind);
  const MDNode *Locations = W.B.allows(Kind::BufferLocationINTEL)
                                ? F.getMetadata(BufferLocationKind)
                                : nullptr;
  const MDNode *Aligned =
      W.B.allows(FunctionParameterAttribute::RuntimeAlignedINTEL)
          ? F.getMetadata(RuntimeAlignedKind)
          : nullptr;

  for (auto [Arg, Param] : zip(F.args(), Params)) {
    unsigned Index = Arg.getArgNo();
    bool IsPointer = Arg.getType()->isPointerTy();
    if (Qualifiers && IsPointer)
      writeQualifiers(W.B, stringAt(*Qualifiers, Index), Param);
    if (const MDNode *List = Lists ? nodeAt(*Lists, Index) : nullptr)
      writeDecorationList(W, *List, F, Param);
    if (Locations && IsPointer)
      if (Word Location = integerAt(*Locations, Index).value_or(NoLocation);
          Location != NoLocation)
        W.B.decorate(Param, Kind::BufferLocationINTEL, Location);
    if (Aligned && IsPointer && integerAt(*Aligned, Index).value_or(0))
      W.B.decorate(Param, Kind::FuncParamAttr,
                   FunctionParameterAttribute::RuntimeAlignedINTEL);
  }
}

void writeKernelArgTypes(Writer &W, const Function &Kernel) {
  for (StringRef Name :
       {StringRef("kernel_arg_type"), StringRef(QualifiersKind)}) {
    const MDNode *List = Kernel.getMetadata(Name);
    if (!List)
      continue;
    std::string Text = (Name + "." + Kernel.getName() + ".").str();
    for (unsigned I = 0; I != List->getNumOperands(); ++I)
      Text.append(stringAt(*List, I)).push_back(',');
    if (fitsInstruction(Text))
      W.B.string(Text);
  }
}

void readParameters(Reader &R, Function &F, ArrayRef<Id> Params) {
  bool Any = false, Unsaid = false, Located = false, Aligned = false;
  for (Id Param : Params)
    for (const Decoration &Each : R.decorations(Param)) {
      Any = true;
      Unsaid |= !is_contained(SaidElsewhere, Each.Kind);
      Located |= Each.Kind == Kind::BufferLocationINTEL;
      Aligned |= isRuntimeAligned(Each);
    }

  LLVMContext &Context = F.getContext();
  if (Located)
    setList(F, BufferLocationKind, Params, [&](Id Param) {
      const Decoration *Found = R.decoration(Param, Kind::BufferLocationINTEL);
      return wordMetadata(Context, Found ? (*Found)[0] : NoLocation);
    });
  if (Aligned)
    setList(F, RuntimeAlignedKind, Params, [&](Id Param) {
      return ConstantAsMetadata::get(ConstantInt::getBool(
          Context, any_of(R.decorations(Param), isRuntimeAligned)));
    });
  // Drivers that take SPIR-V friendly IR look for all of a kernel's here.
  if (Unsaid || (Any && R.Opts.Env == TargetEnv::SPIRVFriendly &&
                 F.getCallingConv() == CallingConv::SPIR_KERNEL))
    setList(F, ParameterDecorationsKind, Params,
            [&](Id Param) { return readDecorationList(R, Param); });
}

} // namespace spirv_bridge
