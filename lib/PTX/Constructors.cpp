// CUDA runs nothing when it loads a module, so each kernel begins by running
// the constructors, unless that has been done. A kernel that was a constructor
// stays as one that does only this, for a loader that touches variables first.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/Constructors.h"
#include "IR/Constructors.h"
#include "IR/Signatures.h"
#include "Passes.h"
#include "Support/Failure.h"
#include "WholeProgram.h"

#include "llvm/IR/Module.h"

#include <map>

using namespace llvm;

namespace spirv_bridge::ptx {

/// In the order in which they run.
static FunctionSet takeConstructors(Module &M) {
  std::multimap<uint32_t, Function *> ByPriority;
  for (Function &F : M)
    if (isKernel(F) && spv::isInitializerName(F.getName()))
      ByPriority.emplace(spv::priorityOf(F.getName()), &F);
  for (auto [Priority, F] : readList(M, ConstructorList))
    ByPriority.emplace(Priority, F);
  eraseList(M, ConstructorList);
  auto Sorted = make_second_range(ByPriority);
  return {Sorted.begin(), Sorted.end()};
}

/// The function that has the code of Constructor from now on.
static Function &takeCode(Function &Constructor) {
  if (!isKernel(Constructor) || Constructor.isDeclaration() ||
      !Constructor.getReturnType()->isVoidTy())
    return Constructor;
  Function &Body = separateBody(Constructor);
  Constructor.front().front().eraseFromParent();
  return Body;
}

void runConstructors(Module &M, bool SharesVariables) {
  FunctionSet Constructors = takeConstructors(M);
  if (SharesVariables) {
    for (Function *F : Constructors)
      if (!spv::isInitializerName(F->getName()))
        fail(*F, "a constructor cannot run by itself while the variables are "
                 "another PTX module's");
    return;
  }
  if (Constructors.empty())
    return;
  SmallVector<Function *> Bodies;
  for (Function *F : Constructors)
    Bodies.push_back(&takeCode(*F));
  Function &Once = defineOnce(Bodies);
  for (Function &F : M)
    if (isKernel(F) && !F.isDeclaration())
      callOnEntry(F, Once);
}

} // namespace spirv_bridge::ptx
