// libclc and libdevice, whose bitcode the build puts into this library.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Passes.h"
#include "Support/Failure.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/IPO/Internalize.h"

using namespace llvm;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define EMBED(Name, Path)                                                      \
  asm(".pushsection .rodata\n.balign 4\n" #Name "Begin: .incbin \"" Path       \
      "\"\n" #Name "End:\n.popsection");                                       \
  extern "C" [[gnu::visibility("hidden")]] const char Name##Begin[], Name##End[]
// NOLINTEND(bugprone-macro-parentheses)
EMBED(Libclc, LIBCLC_PATH);
EMBED(Libdevice, LIBDEVICE_PATH);

namespace spirv_bridge::ptx {
namespace {

/// Opening a library takes milliseconds, so only a call into it does.
void linkIfCalled(Module &M, StringRef Prefix, StringRef Bitcode) {
  if (none_of(M, [&](const Function &F) {
        return F.isDeclaration() && F.getName().starts_with(Prefix);
      }))
    return;
  Expected<std::unique_ptr<Module>> Library =
      getLazyBitcodeModule({Bitcode, Prefix}, M.getContext());
  if (!Library)
    fail("cannot read the builtins: " + llvm::toString(Library.takeError()));
  (*Library)->setTargetTriple(M.getTargetTriple());
  (*Library)->setDataLayout(M.getDataLayout());
  auto Internalize = [](Module &Linked, const StringSet<> &Added) {
    internalizeModule(Linked, [&](const GlobalValue &Symbol) {
      return !Added.contains(Symbol.getName());
    });
  };
  if (Linker::linkModules(M, std::move(*Library), Linker::LinkOnlyNeeded,
                          Internalize))
    fail("cannot link the builtins");
}

} // namespace

void linkLibraries(Module &M) {
  // In this order, because libclc calls libdevice.
  linkIfCalled(M, "_Z", StringRef(LibclcBegin, LibclcEnd - LibclcBegin));
  linkIfCalled(M, "__nv_",
               StringRef(LibdeviceBegin, LibdeviceEnd - LibdeviceBegin));
}

} // namespace spirv_bridge::ptx
