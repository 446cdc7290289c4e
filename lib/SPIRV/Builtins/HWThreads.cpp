// Checks the hardware-thread queries of a module.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/HWThreads.h"
#include "Builtins/Builtins.h"
#include "Builtins/Mangling.h"
#include "Support/Failure.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

constexpr StringLiteral PortableHint = "--spirv-hw-threads=portable";

const Instruction *findUser(const GlobalObject &Query) {
  SmallSetVector<const Value *, 8> Seen;
  Seen.insert(&Query);
  for (size_t Next = 0; Next < Seen.size(); ++Next)
    for (const User *U : Seen[Next]->users()) {
      if (const auto *I = dyn_cast<Instruction>(U))
        return I;
      if (!isa<GlobalValue>(U))
        Seen.insert(U);
    }
  return nullptr;
}

void checkType(const GlobalObject &Query, StringRef Name,
               const Instruction &User) {
  Type *Expected = Type::getInt32Ty(Query.getContext());
  if (isa<Function>(Query))
    Expected = FunctionType::get(Expected, false);
  if (Query.getValueType() != Expected)
    fail(User, "the query " + Name + " has type '" +
                   toString(*Query.getValueType()) + "'; declare it as " +
                   (isa<Function>(Query)
                        ? "a function without parameters that returns"
                        : "a variable that holds") +
                   " a 32-bit integer");
}

} // namespace

bool isHWThreadQuery(spv::BuiltIn Variable) {
  using enum spv::BuiltIn;
  return Variable == SubDeviceIDINTEL || Variable == GlobalHWThreadIDINTEL ||
         Variable == MaxHWThreadIDPerSubDeviceINTEL;
}

bool isLocalHWThreadId(StringRef Symbol) {
  return unmangledName(Symbol).split('.').first == LocalHWThreadId;
}

void checkHWThreadQueries(const Module &M, const CommonOptions &Opts,
                          bool IsAllowed) {
  using enum spv::BuiltIn;
  const Instruction *Local = nullptr, *Global = nullptr, *Max = nullptr;
  for (const GlobalObject &Query : M.global_objects()) {
    if (!Query.isDeclaration())
      continue;
    StringRef Name = unmangledName(Query.getName());
    std::optional<spv::BuiltIn> Variable = builtinVariable(Name);
    if (!Variable || !isHWThreadQuery(*Variable))
      continue;
    const Instruction *User = findUser(Query);
    if (!User)
      continue;
    checkType(Query, Name, *User);
    if (!IsAllowed)
      fail(*User, needsExtension("the query " + Name,
                                 spv::Extension::SPV_INTEL_hw_thread_queries) +
                      ", or lower it with " + PortableHint);
    if (Variable == GlobalHWThreadIDINTEL)
      (isLocalHWThreadId(Name) ? Local : Global) = User;
    else if (Variable == MaxHWThreadIDPerSubDeviceINTEL)
      Max = User;
  }

  if (Local && Global)
    fail(*Local, LocalHWThreadId +
                     " and __spirv_BuiltInGlobalHWThreadIDINTEL, which '" +
                     Global->getFunction()->getName() +
                     "' uses, share token 6136 and cannot be in one module; "
                     "use only one of them, or " +
                     PortableHint);
  if (Local)
    Opts.warn(locate(
        *Local,
        LocalHWThreadId +
            " is from revision 1 of SPV_INTEL_hw_thread_queries; current Intel "
            "drivers read its token 6136 as the global id"));
  if (Max)
    Opts.warn(locate(*Max, "__spirv_BuiltInMaxHWThreadIDPerSubDeviceINTEL is "
                           "from revision 1 of SPV_INTEL_hw_thread_queries; "
                           "current Intel drivers refuse its token 6137"));
}

} // namespace spirv_bridge
