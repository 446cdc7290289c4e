// SPV_INTEL_inline_assembly.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Metadata/Topics.h"
#include "Support/LLVMVersions.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

constexpr unsigned FirstArgument = 4;

InlineAsm *readAssembly(Reader &R, Id Assembly) {
  spv::Instruction Inst = R.definition(Assembly);
  if (Inst.opcode() != Op::AsmINTEL)
    fail("the callee is not an OpAsmINTEL");
  auto *Signature = dyn_cast<FunctionType>(R.type(Inst[3]));
  if (!Signature)
    fail("the type of an OpAsmINTEL must be a function type");
  std::string_view Text = Inst.string(5);
  std::string Constraints(Inst.string(5 + spv::wordsOf(Text)));
  for (const Decoration &Each : R.decorations(Assembly))
    if (Each.Kind == spv::Decoration::ClobberINTEL)
      Constraints.append(Constraints.empty() ? "~{" : ",~{")
          .append(Each.string())
          .append("}");
  if (Error Mismatch = InlineAsm::verify(Signature, Constraints))
    fail("invalid inline assembly: " + llvm::toString(std::move(Mismatch)));
  return InlineAsm::get(
      Signature, Text, Constraints,
      R.decoration(Assembly, spv::Decoration::SideEffectsINTEL));
}

} // namespace

void AssemblyWriter::writeCall(const CallInst &Call) {
  constexpr auto Ext = spv::Extension::SPV_INTEL_inline_assembly;
  if (!W.Opts.allows(Ext))
    fail(Call, needsExtension("inline assembly", Ext));
  auto *Assembly = cast<InlineAsm>(Call.getCalledOperand());
  StringRef Text = Assembly->getAsmString();
  StringRef Constraints = Assembly->getConstraintString();
  if (!fitsInstruction((Text + Constraints).str()))
    fail(Call, "the inline assembly does not fit a SPIR-V instruction");

  SmallVector<Type *> Params;
  Words Args;
  for (const Use &Arg : Call.args()) {
    Type *Pointee = Call.getParamElementType(Arg.getOperandNo());
    Params.push_back(
        Pointee ? TypedPointerType::get(
                      Pointee, Arg->getType()->getPointerAddressSpace())
                : W.typeOf(Arg));
    Args.push_back(W.operand(Arg, Params.back()));
  }
  Type *Result = W.typeOf(&Call);
  Id Signature = W.type(FunctionType::get(Result, Params, false));

  if (!Target) {
    Target = W.B.newId();
    W.B.emit(Section::InlineAssembly, Op::AsmTargetINTEL, Target,
             tripleOf(W.M).str());
  }
  Id &Callee = Declared[{Assembly, Signature}];
  if (!Callee) {
    Callee = W.B.define(Section::InlineAssembly, Op::AsmINTEL, W.type(Result),
                        Signature, Target, Text, Constraints);
    if (Assembly->hasSideEffects())
      W.B.decorate(Callee, spv::Decoration::SideEffectsINTEL);
  }
  W.B.emit(Section::Body, Op::AsmCallINTEL, W.type(Result), W.id(&Call), Callee,
           Args);
}

Value *readAssemblyCall(Reader &R, spv::Instruction Inst) {
  InlineAsm *Assembly = readAssembly(R, Inst[3]);
  FunctionType *Signature = Assembly->getFunctionType();
  SmallVector<Value *> Args;
  for (Id Arg : Inst.from(FirstArgument))
    Args.push_back(R.value(Arg));
  if (Signature->getReturnType() != R.type(Inst[1]) ||
      !equal(Signature->params(),
             map_range(Args, [](Value *Arg) { return Arg->getType(); })))
    fail("the call does not match the type of its OpAsmINTEL");

  CallInst *Call = R.B.CreateCall(Assembly, Args);
  unsigned Index = 0;
  for (const InlineAsm::ConstraintInfo &Each : Assembly->ParseConstraints()) {
    if (!Each.hasArg())
      continue;
    if (Each.isIndirect) {
      Type *Pointee = pointeeOfArgument(R, Inst[FirstArgument + Index]);
      Call->addParamAttr(
          Index, Attribute::get(Call->getContext(), Attribute::ElementType,
                                Pointee ? Pointee : R.B.getInt8Ty()));
    }
    ++Index;
  }
  return Call;
}

} // namespace spirv_bridge
