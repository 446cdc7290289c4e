// Hands a value from each kernel down to the functions that need it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "IR/Signatures.h"
#include "Passes.h"
#include "Warps/Warps.h"

using namespace llvm;

namespace spirv_bridge::ptx {

MapVector<Function *, Value *>
passDown(Function &Getter, function_ref<Value *(Function &)> InKernel) {
  FunctionSet Takers;
  for (CallInst *Call : callsOf(Getter))
    Takers.insert(Call->getFunction());
  addCallers(Takers);
  return passHiddenParameter(Takers, Getter.getReturnType(), [&](Function &F) {
    return isKernel(F) ? InKernel(F) : nullptr;
  });
}

} // namespace spirv_bridge::ptx
