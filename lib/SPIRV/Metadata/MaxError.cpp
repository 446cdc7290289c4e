// SPV_INTEL_fp_max_error: the accuracy, in ULPs, that an operation needs.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Metadata/Topics.h"

#include "llvm/Support/NativeFormatting.h"

using namespace llvm;

namespace spirv_bridge {

float parseMaxError(StringRef Text, const Value &Where) {
  double Error;
  if (Text.getAsDouble(Error) || !(Error >= 0))
    fail(Where, MaxErrorName + " must be a number of ULPs, not '" + Text + "'");
  return Error;
}

void writeMaxError(Writer &W, const Instruction &I, const MDNode *Stated,
                   Id Result) {
  auto *Call = dyn_cast<CallInst>(&I);
  float Error;
  if (Stated)
    Error = parseMaxError(stringAt(*Stated, 0), I);
  else if (Call && Call->getAttributes().hasFnAttr(MaxErrorName))
    Error = parseMaxError(Call->getFnAttr(MaxErrorName).getValueAsString(), I);
  else if (I.hasMetadata(LLVMContext::MD_fpmath) && isa<FPMathOperator>(I))
    Error = cast<FPMathOperator>(I).getFPAccuracy();
  else
    return;
  W.B.decorate(Result, spv::Decoration::FPMaxErrorDecorationINTEL,
               bit_cast<Word>(Error));
}

void readMaxError(Instruction &I, Word Bits) {
  LLVMContext &Context = I.getContext();
  std::string Text;
  raw_string_ostream OS(Text);
  write_double(OS, bit_cast<float>(Bits), FloatStyle::Fixed, 6);
  if (auto *Call = dyn_cast<CallInst>(&I))
    Call->addFnAttr(Attribute::get(Context, MaxErrorName, Text));
  else
    I.setMetadata(MaxErrorName,
                  MDNode::get(Context, MDString::get(Context, Text)));
}

} // namespace spirv_bridge
