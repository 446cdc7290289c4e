// NVIDIA's libdevice, whose bitcode the build puts into this library.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Passes.h"
#include "Support/Failure.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/IPO/Internalize.h"

using namespace llvm;

asm(".pushsection .rodata\n.balign 4\nLibdeviceBegin: .incbin \"" LIBDEVICE_PATH
    "\"\nLibdeviceEnd:\n.popsection");
extern "C" [[gnu::visibility("hidden")]] const char LibdeviceBegin[],
    LibdeviceEnd[];

namespace spirv_bridge::ptx {

void linkLibraries(Module &M) {
  // Opening the library takes milliseconds, so only a call into it does.
  if (none_of(M, [](const Function &F) {
        return F.isDeclaration() && F.getName().starts_with("__nv_");
      }))
    return;
  StringRef Bitcode(LibdeviceBegin, LibdeviceEnd - LibdeviceBegin);
  Expected<std::unique_ptr<Module>> Library =
      getLazyBitcodeModule({Bitcode, "libdevice"}, M.getContext());
  if (!Library)
    fail("cannot read libdevice: " + llvm::toString(Library.takeError()));
  (*Library)->setTargetTriple(M.getTargetTriple());
  (*Library)->setDataLayout(M.getDataLayout());
  auto Internalize = [](Module &Linked, const StringSet<> &Added) {
    internalizeModule(Linked, [&](const GlobalValue &Symbol) {
      return !Added.contains(Symbol.getName());
    });
  };
  if (Linker::linkModules(M, std::move(*Library), Linker::LinkOnlyNeeded,
                          Internalize))
    fail("cannot link libdevice");
}

} // namespace spirv_bridge::ptx
