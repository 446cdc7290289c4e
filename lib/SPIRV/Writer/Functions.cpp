// Function headers, parameters and the walk over a body.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Namesakes.h"
#include "Core/Limits.h"
#include "Support/Attributes.h"
#include "Support/FastMathMarks.h"
#include "Writer/ModuleWriter.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Decoration;
using spv::FunctionControl;

// Pure and Const are left out: readers in drivers have had them swapped.
constexpr std::pair<Attribute::AttrKind, FunctionControl> FunctionControls[] = {
    {Attribute::AlwaysInline, FunctionControl::Inline},
    {Attribute::NoInline, FunctionControl::DontInline},
    {Attribute::OptimizeNone, FunctionControl::OptNoneEXT},
};

} // namespace

/// Intrinsics that stay calls are declared when the first call is written.
bool ModuleWriter::isWritten(const Function &F) const {
  return !F.isDeclaration() ||
         !(F.isIntrinsic() || Known.builtin(&F) || isMiniFloatConversion(F));
}

Id ModuleWriter::calleeId(const Function &F) {
  if (Id Declared = Globals.lookup(&F))
    return Declared;
  Id Result = Globals[&F] = B.newId();
  // Drivers make a symbol of the debug name, which would hide their builtin.
  if (F.hasLocalLinkage() && isNameOfBuiltin(F.getName()))
    B.name(Result, (F.getName() + ".local").str());
  else
    B.name(Result, F.getName());
  if (!isWritten(F)) {
    writeHeader(F, Result, Section::Declarations);
    writeLinkage(F, Result);
    B.emit(Section::Declarations, Op::FunctionEnd);
  }
  return Result;
}

void ModuleWriter::decorateParameter(AttributeSet Attrs, Id Target) {
  if (!Attrs.hasAttributes())
    return;
  for (spv::FunctionParameterAttribute Attr : parameterAttributesOf(Attrs))
    B.decorate(Target, Decoration::FuncParamAttr, Attr);
  if (MaybeAlign Alignment = Attrs.getAlignment())
    B.decorate(Target, Decoration::Alignment,
               std::min<uint64_t>(Alignment->value(), 1U << 31));
}

/// Returns the ids of the parameters.
Words ModuleWriter::writeHeader(const Function &F, Id Result, Section Where) {
  auto Control = FunctionControl::None;
  for (auto [Kind, Bit] : FunctionControls)
    if (F.hasFnAttribute(Kind) && B.allows(Bit))
      Control |= Bit;
  FunctionType *Signature = Pointees.signature(F);
  Id SignatureId = type(Signature);
  B.emit(Where, Op::Function, type(Signature->getReturnType()), Result, Control,
         SignatureId);

  AttributeList Attrs = F.getAttributes();
  Words Params;
  for (const Argument &A : F.args()) {
    Id Param = B.define(Where, Op::FunctionParameter,
                        type(Signature->getParamType(A.getArgNo())));
    B.name(Param, A.getName());
    decorateParameter(Attrs.getParamAttrs(A.getArgNo()), Param);
    Params.push_back(Param);
  }
  // The attributes of a pointer result are promises that drivers do not read.
  if (F.getReturnType()->isIntOrIntVectorTy())
    decorateParameter(Attrs.getRetAttrs(), Result);
  Metadata->decorateFunction(F, Result, Params);
  return Params;
}

void ModuleWriter::writeFunction(Function &F) {
  Current = &F;
  type(Pointees.signature(F));
  Id Result = calleeId(F);
  if (!isEntryPoint(F))
    writeLinkage(F, Result);
  if (F.isDeclaration()) {
    writeHeader(F, Result, Section::Declarations);
    B.emit(Section::Declarations, Op::FunctionEnd);
    return;
  }

  assert(B.words(Section::Variables).empty() &&
         B.words(Section::Body).empty() &&
         "an instruction was written outside a function");
  orderBlocks(F);
  Locals.clear();
  // The header waits in Variables, so that debug info can name the parameters
  // and still put a line before it.
  for (auto [A, Param] :
       zip(F.args(), writeHeader(F, Result, Section::Variables)))
    Locals[&A] = Param;
  Metadata->beginFunction(F);
  if (Debug)
    Debug->beginFunction(F);
  B.move(Section::Body, Section::Definitions);
  for (const BasicBlock &BB : F)
    B.name(id(&BB), BB.getName());
  B.emit(Section::Variables, Op::Label, id(&F.getEntryBlock()));

  for (const BasicBlock &BB : F)
    writeBlock(BB);
  B.emit(Section::Body, Op::FunctionEnd);
  Current = &F;
  checkVariableCount(B.words(Section::Variables), spv::limit::LocalVariables,
                     "local variables");
  B.move(Section::Variables, Section::Definitions);
  B.move(Section::Body, Section::Definitions);
}

void ModuleWriter::writeBlock(const BasicBlock &BB) {
  if (!BB.isEntryBlock())
    B.emit(Section::Body, Op::Label, id(&BB));
  if (Debug)
    Debug->beginBlock(BB);
  for (const Instruction &I : BB) {
    Current = &I;
    if (Debug)
      Debug->beforeInstruction(I);
    writeInstruction(I);
    if (std::exchange(HasAborted, false))
      return;
    // The program's own name for a value must not pass for a mark.
    if (I.hasName() && !parseFastMathMark(I.getName()))
      B.name(id(&I), I.getName());
    if (I.hasMetadataOtherThanDebugLoc() || isa<CallInst>(I))
      Metadata->decorateInstruction(I, Locals.lookup(&I));
    if (I.getType()->isFPOrFPVectorTy())
      requireForResult(I);
  }
}

void ModuleWriter::bind(const Instruction &I, Id Value) {
  // A phi or a debug value may have mentioned I already.
  if (Locals.try_emplace(&I, Value).first->second != Value)
    define(I, Op::CopyObject, Value);
}

} // namespace spirv_bridge
