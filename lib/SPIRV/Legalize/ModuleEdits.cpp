// What the passes over the module need to change functions and variables.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/ModuleEdits.h"

using namespace llvm;

namespace spirv_bridge {

bool isBuiltinOrIntrinsic(const Function &F) {
  return F.isDeclaration() &&
         (F.isIntrinsic() || F.getName().contains("__spirv_") ||
          F.getName().contains("__builtin_spirv_"));
}

bool isCompilerData(const GlobalVariable &GV) {
  return GV.getName().starts_with("llvm.") ||
         GV.getSection() == "llvm.metadata";
}

bool isListedOnly(const User *U) {
  if (const auto *GV = dyn_cast<GlobalVariable>(U))
    return isCompilerData(*GV);
  return isa<Constant>(U) && all_of(U->users(), isListedOnly);
}

bool isOnlyUsedBy(ArrayRef<CallInst *> Calls, const Function &F) {
  return size_t(count_if(F.users(), std::not_fn(isListedOnly))) == Calls.size();
}

bool staysInRegisters(const GlobalVariable &GV, const WriteOptions &Opts) {
  return GV.hasAttribute("VCGlobalVariable") &&
         Opts.allows(spv::Extension::SPV_INTEL_vector_compute);
}

} // namespace spirv_bridge
