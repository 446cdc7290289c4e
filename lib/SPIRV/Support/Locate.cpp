// Puts the place in the user's program into an error message.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/Failure.h"
#include "Support/ReadableName.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instruction.h"

using namespace llvm;

namespace spirv_bridge {

std::string readableName(const Value &Symbol) {
  // The demangler recurses as deep as a name is long.
  constexpr size_t Longest = 4096, Shown = 200;
  StringRef Name = Symbol.getName();
  if (Name.size() > Longest)
    return (Name.take_front(Shown) + "...").str();
  const auto *F = dyn_cast<Function>(&Symbol);
  bool IsKernel = F && (F->getCallingConv() == CallingConv::SPIR_KERNEL ||
                        F->getCallingConv() == CallingConv::PTX_Kernel ||
                        Name.starts_with("_ZTS"));
  return IsKernel ? Name.str() : demangle(Name);
}

void fail(const Value &Where, const Twine &Cause) {
  throw LocatedFailure(locate(Where, Cause));
}

std::string locate(const Value &Where, const Twine &Cause) {
  std::string Message;
  raw_string_ostream OS(Message);
  const auto *F = dyn_cast<Function>(&Where);
  const auto *I = dyn_cast<Instruction>(&Where);
  if (I && I->getParent())
    F = I->getFunction();
  else if (const auto *A = dyn_cast<Argument>(&Where))
    F = A->getParent();

  if (const DILocation *Loc = I ? I->getDebugLoc().get() : nullptr;
      Loc && Loc->getLine())
    OS << Loc->getFilename() << ':' << Loc->getLine() << ": ";
  else if (const DISubprogram *SP = F ? F->getSubprogram() : nullptr)
    OS << SP->getFilename() << ':' << SP->getLine() << ": ";

  if (F)
    OS << "in function '" << readableName(*F) << "': ";
  else if (isa<GlobalValue>(Where))
    OS << "in global '" << readableName(Where) << "': ";
  OS << Cause;
  return Message;
}

std::string toString(const Type &Ty) {
  std::string Text;
  raw_string_ostream OS(Text);
  Ty.print(OS, /*IsForDebug=*/false, /*NoDetails=*/true);
  return Text;
}

} // namespace spirv_bridge
