// Finds the functions that are named like builtins.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Namesakes.h"
#include "Builtins/Builtins.h"
#include "Builtins/Mangling.h"
#include "Builtins/Table.h"
#include "Builtins/Variables.h"
#include "Support/Failure.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using Overload = std::pair<StringRef, FunctionType *>;

bool isOpenCLName(StringRef Symbol) {
  StringRef Name = unmangledName(Symbol);
  return !Name.empty() && Name != Symbol &&
         (findBuiltin(Name) || findVariable(Name) ||
          findMath(Name, /*IsFloat=*/true, /*IsUnsigned=*/false) ||
          findMath(Name, /*IsFloat=*/false, /*IsUnsigned=*/false));
}

DenseSet<Overload> findUsedMath(const Module &M) {
  DenseSet<Overload> Used;
  for (const Function &F : M)
    if (F.isDeclaration() && !F.use_empty())
      if (std::optional<SPIRVBuiltin> Builtin = classifyBuiltin(F.getName());
          Builtin && Builtin->Opcode == spv::Op::ExtInst)
        Used.insert({mathName(Builtin->ExtOpcode), F.getFunctionType()});
  return Used;
}

} // namespace

bool isNameOfBuiltin(StringRef Symbol) {
  return Symbol == "printf" || unmangledName(Symbol).starts_with("__spirv_") ||
         isOpenCLName(Symbol);
}

void hideNamesakes(Module &M, const WriteOptions &Opts) {
  SmallVector<Function *> Namesakes;
  bool HasKernel = false;
  for (Function &F : M)
    if (F.getCallingConv() == CallingConv::SPIR_KERNEL)
      HasKernel = true;
    else if (!F.isDeclaration() && !F.hasLocalLinkage() &&
             isOpenCLName(F.getName()))
      Namesakes.push_back(&F);
  // A library may be the very one that gives a driver its builtins.
  if (!HasKernel || Namesakes.empty())
    return;

  DenseSet<Overload> Used = findUsedMath(M);
  for (Function *F : Namesakes) {
    if (!F->isDiscardableIfUnused()) {
      if (!Used.contains({unmangledName(F->getName()), F->getFunctionType()}))
        continue;
      Opts.warn(locate(*F, "it is not exported: a driver would take it for the "
                           "builtin of that name, which the module also uses"));
    }
    F->setLinkage(GlobalValue::InternalLinkage);
  }
}

} // namespace spirv_bridge
