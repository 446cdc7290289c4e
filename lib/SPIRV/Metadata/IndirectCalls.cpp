// The attributes of the arguments of a call through a pointer, which has no
// callee to carry them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Metadata/Topics.h"
#include "Support/Attributes.h"
#include "Support/Treatments.h"

using namespace llvm;

namespace spirv_bridge {

void writeArgumentAttributes(Writer &W, const CallInst &Call, Id Result) {
  for (unsigned Index = 0; Index != Call.arg_size(); ++Index)
    for (auto Number :
         parameterAttributesOf(Call.getAttributes().getParamAttrs(Index)))
      W.B.decorate(Result, spv::Decoration::ArgumentAttributeINTEL, Index,
                   Word(Number));
}

Type *pointeeOfArgument(Reader &R, Id Argument) {
  spv::Instruction Pointer = R.definition(R.definition(Argument).resultType());
  return Pointer.opcode() == Op::TypePointer ? R.type(Pointer[3]) : nullptr;
}

void readArgumentAttribute(Reader &R, spv::Instruction Inst, CallInst &Call,
                           const Decoration &Stated) {
  constexpr unsigned FirstArgument = 4;
  LLVMContext &Context = Call.getContext();
  Word Index = Stated[0];
  if (Index >= Call.arg_size())
    fail("ArgumentAttributeINTEL names an argument that the call lacks");
  checkTreatment(spv::OperandKind::FunctionParameterAttribute, Stated[1]);
  AttrBuilder Attrs(Context, Call.getAttributes().getParamAttrs(Index));
  addParameterAttribute(Attrs, spv::FunctionParameterAttribute(Stated[1]), [&] {
    return pointeeOfArgument(R, Inst[FirstArgument + Index]);
  });
  Call.setAttributes(Call.getAttributes()
                         .removeParamAttributes(Context, Index)
                         .addParamAttributes(Context, Index, Attrs));
}

} // namespace spirv_bridge
