// Lowers DPC++'s llvm.fpbuiltin intrinsics, keeping the accuracy they ask for.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Builtins.h"
#include "Metadata/Topics.h"
#include "Prepare/Passes.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

std::optional<Instruction::BinaryOps> arithmeticOpcode(StringRef Operation) {
  return StringSwitch<std::optional<Instruction::BinaryOps>>(Operation)
      .Case("fadd", Instruction::FAdd)
      .Case("fsub", Instruction::FSub)
      .Case("fmul", Instruction::FMul)
      .Case("fdiv", Instruction::FDiv)
      .Case("frem", Instruction::FRem)
      .Default(std::nullopt);
}

/// Whether OpenCL promises this accuracy anyway. DPC++ spells out these two
/// bounds at -O0, without allowing the extension.
bool isDefaultAccuracy(const CallInst &Call, StringRef Operation, float Error) {
  return Call.getType()->getScalarType()->isFloatTy() &&
         ((Operation == "fdiv" && Error >= 2.5F) ||
          (Operation == "sqrt" && Error >= 3));
}

/// Returns the instruction that does the work.
Instruction *lowerCall(CallInst &Call, StringRef Operation) {
  IRBuilder<NoFolder> B(&Call);
  SmallVector<Value *, 3> Args(Call.args());
  Type *Result = Call.getType();
  auto Opcode = arithmeticOpcode(Operation);
  if (Opcode && Args.size() == 2 && Result->isFPOrFPVectorTy() &&
      Args[0]->getType() == Result && Args[1]->getType() == Result)
    return cast<Instruction>(B.CreateBinOp(*Opcode, Args[0], Args[1]));

  auto ExtOpcode = spv::parse<spv::OpenCLStd>(Operation);
  if (!ExtOpcode || Args.empty())
    fail(Call, FPBuiltinPrefix + Operation + " has no translation");
  // This one stores both results, where OpenCL's returns the sine.
  Value *SineSlot = nullptr;
  if (ExtOpcode == spv::OpenCLStd::Sincos && Args.size() == 3 &&
      Args[1]->getType()->isPointerTy() && Result->isVoidTy()) {
    Result = Args[0]->getType();
    SineSlot = Args[1];
    Args.erase(&Args[1]);
  }
  SmallVector<Type *, 3> Params;
  for (Value *Arg : Args) {
    Type *Ty = Arg->getType();
    Params.push_back(
        Ty->isPointerTy() && SineSlot
            ? TypedPointerType::get(Result, Ty->getPointerAddressSpace())
            : Ty);
  }
  Function *Callee = declareBuiltin(*Call.getModule(),
                                    {Op::ExtInst, *ExtOpcode}, Result, Params);
  CallInst *Lowered = B.CreateCall(Callee, Args);
  Lowered->setCallingConv(Callee->getCallingConv());
  if (SineSlot)
    B.CreateStore(Lowered, SineSlot);
  return Lowered;
}

} // namespace

void lowerFPBuiltin(Function &Intrinsic, const WriteOptions &Opts) {
  constexpr auto Ext = spv::Extension::SPV_INTEL_fp_max_error;
  LLVMContext &Context = Intrinsic.getContext();
  StringRef Operation =
      Intrinsic.getName().drop_front(FPBuiltinPrefix.size()).split('.').first;
  for (User *Each : make_early_inc_range(Intrinsic.users())) {
    auto *Call = dyn_cast<CallInst>(Each);
    if (!Call || Call->getCalledOperand() != &Intrinsic)
      continue;
    Attribute Error = Call->getFnAttr(MaxErrorName);
    // It may ask for more than the default, so it is no hint.
    if (Error.isValid() && !Opts.allows(Ext) &&
        !isDefaultAccuracy(*Call, Operation,
                           parseMaxError(Error.getValueAsString(), *Call)))
      fail(*Call, needsExtension("an accuracy of its own", Ext));
    Instruction *Lowered = lowerCall(*Call, Operation);
    if (Error.isValid() && Opts.allows(Ext))
      Lowered->setMetadata(
          MaxErrorName,
          MDNode::get(Context,
                      MDString::get(Context, Error.getValueAsString())));
    if (!Call->getType()->isVoidTy()) {
      Lowered->copyIRFlags(Call);
      Lowered->takeName(Call);
      Call->replaceAllUsesWith(Lowered);
    }
    Call->eraseFromParent();
  }
  if (Intrinsic.use_empty())
    Intrinsic.eraseFromParent();
}

} // namespace spirv_bridge
