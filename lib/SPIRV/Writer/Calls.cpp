// Calls of functions, through pointers, and of the intrinsics that are left.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/Attributes.h"
#include "Support/LLVMVersions.h"
#include "Writer/ModuleWriter.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace spirv_bridge {

void ModuleWriter::writeCall(const CallInst &Call) {
  // Those of an assumption only add to what may be assumed.
  if (Call.hasOperandBundles() && !isa<AssumeInst>(Call))
    fail("SPIR-V has nothing for the operand bundle \"" +
         Call.getOperandBundleAt(0).getTagName() + "\"");
  if (Call.isInlineAsm())
    return Metadata->writeCall(Call);
  const Function *Callee = Call.getCalledFunction();
  if (Callee && Callee->isDeclaration()) {
    if (const BuiltinCallee *Builtin = Known.builtin(Callee))
      return writeBuiltin(Call, *Builtin);
    if (Callee->isIntrinsic() && writeIntrinsic(Call))
      return;
    if (isMiniFloatConversion(*Callee))
      return writeMiniFloatConversion(Call);
  }
  if (Call.arg_size() != Call.getFunctionType()->getNumParams())
    fail("SPIR-V has no variadic functions other than printf");
  // What we cannot see may hold a multiply-add.
  if (!Callee || (Callee->isDeclaration() && !Callee->isIntrinsic()))
    Uncontracted.insert(Call.getFunction());

  Words Operands;
  FunctionType *Signature = nullptr;
  if (Callee) {
    Signature = Pointees.signature(*Callee);
    Operands.push_back(calleeId(*Callee));
  } else {
    B.require(spv::Extension::SPV_INTEL_function_pointers, "an indirect call");
    // There is no declaration whose attributes would have been checked.
    for (AttributeSet Attrs : Call.getAttributes())
      for (Attribute Attr : Attrs)
        if (!Attr.isStringAttribute() && !isAdmitted(Attr.getKindAsEnum()))
          fail("SPIR-V has nothing for the attribute " + Attr.getAsString());
    Signature = Pointees.portableSignature(Call.getFunctionType(),
                                           Call.getAttributes());
    const Value *Pointer = Call.getCalledOperand();
    Operands.push_back(
        operand(Pointer, pointingTo(Pointer->getType(), Signature)));
  }
  for (auto [Arg, Ty] : zip(Call.args(), Signature->params()))
    Operands.push_back(operand(Arg, Ty));
  defineAs(Call, Signature->getReturnType(),
           Callee ? Op::FunctionCall : Op::FunctionPointerCallINTEL, Operands);
}

/// Returns false for an intrinsic that becomes an imported function.
bool ModuleWriter::writeIntrinsic(const CallInst &Call) {
  auto Arg = [&](unsigned Index) { return operand(Call.getArgOperand(Index)); };
  switch (Call.getIntrinsicID()) {
  case Intrinsic::memcpy:
    writeCopy(cast<MemCpyInst>(Call));
    return true;
  case Intrinsic::lifetime_start:
  case Intrinsic::lifetime_end:
    // Size 0 stands for the whole variable.
    if (const auto *Alloca = dyn_cast<AllocaInst>(lifetimeObject(Call));
        Alloca && !Alloca->isArrayAllocation())
      B.emit(Section::Body,
             Call.getIntrinsicID() == Intrinsic::lifetime_start
                 ? Op::LifetimeStart
                 : Op::LifetimeStop,
             operand(Alloca), 0);
    return true;
  case Intrinsic::annotation:
  case Intrinsic::ptr_annotation:
  case Intrinsic::var_annotation:
    Metadata->writeCall(Call);
    return true;
  case Intrinsic::assume:
    B.emit(Section::Body, Op::AssumeTrueKHR, Arg(0));
    return true;
  case Intrinsic::expect:
    define(Call, Op::ExpectKHR, Words{Arg(0), Arg(1)});
    return true;
  case Intrinsic::arithmetic_fence:
    define(Call, Op::ArithmeticFenceEXT, Arg(0));
    return true;
  case Intrinsic::stacksave:
    if (!B.allows(Op::SaveMemoryINTEL))
      break;
    define(Call, Op::SaveMemoryINTEL);
    return true;
  case Intrinsic::stackrestore:
    if (!B.allows(Op::RestoreMemoryINTEL))
      break;
    B.emit(Section::Body, Op::RestoreMemoryINTEL, Arg(0));
    return true;
  case Intrinsic::masked_gather: {
    MaskedOperands Of(Call);
    define(Call, Op::MaskedGatherINTEL,
           Words{pointerTo(Of.Pointer, typeOf(&Call)->getScalarType()),
                 Word(Of.Alignment.value()), operand(Of.Mask),
                 operand(Of.Data, typeOf(&Call))});
    return true;
  }
  case Intrinsic::masked_scatter: {
    MaskedOperands Of(Call);
    B.emit(Section::Body, Op::MaskedScatterINTEL,
           Words{operand(Of.Data),
                 pointerTo(Of.Pointer, typeOf(Of.Data)->getScalarType()),
                 Word(Of.Alignment.value()), operand(Of.Mask)});
    return true;
  }
  default:
    break;
  }
  StringRef Name = Call.getCalledFunction()->getName();
  if (none_of(Opts.UnknownIntrinsicPrefixes,
              [&](StringRef Prefix) { return Name.starts_with(Prefix); }))
    fail("the intrinsic " + Name +
         " has no translation (--spirv-allow-unknown-intrinsics imports it)");
  return false;
}

} // namespace spirv_bridge
