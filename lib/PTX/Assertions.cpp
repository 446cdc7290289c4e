// A failed assertion becomes CUDA's, whose driver prints it and fails the
// launch. SPIR-V has no such instruction, so each language calls a function.
// Where the module defines that, it only leaves a note for its own runtime.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "IR/Signatures.h"
#include "Passes.h"
#include "PrintRoutine.h"
#include "Support/AddressSpaces.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

/// Each starts with the text, the file, the line and the function.
constexpr StringLiteral Reporters[] = {
    "__assert_fail", "_Z13__assert_failPKcS0_jS0_", "__devicelib_assert_fail"};

bool takesReport(const Function &F) {
  ArrayRef<Type *> Params = F.getFunctionType()->params();
  return Params.size() >= 4 && Params[0]->isPointerTy() &&
         Params[1]->isPointerTy() && Params[2]->isIntegerTy() &&
         Params[3]->isPointerTy();
}

/// Gives F a body that never returns, and the place to add to it.
Instruction *redefine(Function &F) {
  F.deleteBody();
  F.setAttributes(F.getAttributes().removeFnAttributes(F.getContext()));
  F.setLinkage(Function::InternalLinkage);
  F.addFnAttr(Attribute::AlwaysInline);
  return new UnreachableInst(F.getContext(),
                             BasicBlock::Create(F.getContext(), "", &F));
}

} // namespace

void failAssertion(Builder &B, unsigned GenericAddressSpace,
                   std::array<Value *, 4> Report) {
  auto [Text, File, Line, FunctionName] = Report;
  auto Generic = [&](Value *String) {
    return B.CreateAddrSpaceCast(String, B.getPtrTy(GenericAddressSpace));
  };
  // The last argument is the size of a character.
  B.call("__assertfail", B.getVoidTy(),
         {Generic(Text), Generic(File),
          B.CreateZExtOrTrunc(Line, B.getInt32Ty()), Generic(FunctionName),
          B.getInt64(1)});
  B.CreateIntrinsic(Intrinsic::trap, {});
}

void lowerAssertions(Module &M) {
  for (StringRef Name : Reporters)
    if (Function *F = M.getFunction(Name);
        F && !isKernel(*F) && takesReport(*F)) {
      for (CallInst *Call : callsOf(*F))
        for (unsigned Index : {0, 1, 3}) {
          Builder At(Call);
          Call->setArgOperand(Index,
                              copyOfText(At, Call->getArgOperand(Index)));
        }
      Builder B(redefine(*F));
      failAssertion(B, addrspace::Generic,
                    {F->getArg(0), F->getArg(1), F->getArg(2), F->getArg(3)});
    }
  if (Function *Abort = M.getFunction("abort"); Abort && Abort->isDeclaration())
    Builder(redefine(*Abort)).CreateIntrinsic(Intrinsic::trap, {});
}

} // namespace spirv_bridge::ptx
