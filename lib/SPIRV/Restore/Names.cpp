// The names that the result calls: a builtin has its own, whatever the module
// calls its functions, and those that OpenCL C lacks are reported.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/HWThreads.h"
#include "Restore/Families.h"
#include "Support/Failure.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// The name that F was declared for, if it has a suffix because that was taken.
StringRef wantedName(const Function &F) {
  if (!F.isDeclaration() || F.isIntrinsic())
    return "";
  auto [Stem, Suffix] = F.getName().rsplit('.');
  return !Suffix.empty() && all_of(Suffix, isDigit) ? Stem : "";
}

bool isSPIRVName(StringRef Symbol) {
  return unmangledName(Symbol).starts_with("__spirv_");
}

} // namespace

bool vacateName(Module &M, StringRef Name, const ReadOptions &Opts) {
  GlobalValue *Holder = M.getNamedValue(Name);
  if (!Holder)
    return true;
  if (Holder->isDeclaration() && !Holder->use_empty())
    return false;
  if (!Holder->isDeclaration() && !Holder->isDiscardableIfUnused()) {
    // In SPIR-V friendly IR a builtin's name may have a suffix.
    if (auto *F = dyn_cast<Function>(Holder);
        F && F->getCallingConv() == CallingConv::SPIR_KERNEL &&
        Opts.Env != TargetEnv::SPIRVFriendly)
      fail(*F, "the kernel has the name of an OpenCL C builtin that the module "
               "uses; --spirv-target-env=SPV-IR keeps it");
    // Under another name, other modules would get the builtin in its place.
    return false;
  }
  Holder->setName(Name + ".own");
  return true;
}

StringSet<> importsWithSuffix(const Module &M) {
  StringSet<> Names;
  for (const Function &F : M)
    if (StringRef Stem = wantedName(F); !Stem.empty() && !isSPIRVName(Stem))
      Names.insert(F.getName());
  return Names;
}

void claimBuiltinNames(Module &M, const StringSet<> &Imports,
                       const ReadOptions &Opts) {
  for (Function &F : M)
    if (std::string Name = wantedName(F).str();
        !Name.empty() && !Imports.contains(F.getName())) {
      const Function *Holder = M.getFunction(Name);
      if (vacateName(M, Name, Opts))
        F.setName(Name);
      else if (Holder && !isSPIRVName(Name) &&
               (Holder->hasFnAttribute(Attribute::NoBuiltin) ||
                !Holder->isDeclaration()))
        Opts.warn(
            locate(*Holder, "the module also uses the OpenCL C builtin of this "
                            "name, which becomes '" +
                                F.getName() +
                                "' and which no driver will find; "
                                "--spirv-target-env=SPV-IR keeps them apart"));
    }
}

void warnOfSPIRVCalls(const Module &M, const ReadOptions &Opts) {
  DenseSet<StringRef> Reported;
  for (const Function &F : M) {
    if (!F.isDeclaration() || F.use_empty() || !isSPIRVName(F.getName()))
      continue;
    StringRef Name = unmangledName(F.getName());
    // These have no other spelling in OpenCL C either.
    if (std::optional<spv::BuiltIn> Variable = builtinVariable(Name);
        Variable && isHWThreadQuery(*Variable))
      continue;
    if (Reported.insert(Name).second)
      Opts.warn(locate(*F.user_back(), "OpenCL C has no builtin for this use "
                                       "of " +
                                           Name + ", so the call remains"));
  }
}

} // namespace spirv_bridge
