// NVIDIA's libdevice, whose bitcode the build puts into this library.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Passes.h"
#include "Support/Failure.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/IPO/Internalize.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

asm(".pushsection .rodata\n.balign 4\nLibdeviceBegin: .incbin \"" LIBDEVICE_PATH
    "\"\nLibdeviceEnd:\n.popsection");
extern "C" [[gnu::visibility("hidden")]] const char LibdeviceBegin[],
    LibdeviceEnd[];

namespace spirv_bridge::ptx {

/// Most of the code of these functions reduces angles of over 105,615 radians.
/// Here that becomes a call, which halves the time to compile each use.
static void outlineLargeAngles(Function &F) {
  using namespace PatternMatch;
  auto Test = find_if(F, [](BasicBlock &Block) {
    return match(Block.getTerminator(),
                 m_Br(m_SpecificFCmp(FCmpInst::FCMP_OGE, m_Value(),
                                     m_SpecificFP(105615)),
                      m_BasicBlock(), m_BasicBlock()));
  });
  if (Test == F.end())
    return;
  ValueToValueMapTy Map;
  Function *Whole = CloneFunction(&F, Map);
  Whole->setName("__internal_large" + F.getName());
  Whole->removeFnAttr(Attribute::AlwaysInline);
  Whole->addFnAttr(Attribute::NoInline);
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "", &F));
  B.CreateRet(B.CreateCall(Whole, F.getArg(0)));
  Test->getTerminator()->getSuccessor(0)->removePredecessor(&*Test);
  Test->getTerminator()->setSuccessor(0, B.GetInsertBlock());
  removeUnreachableBlocks(F);
}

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
  for (StringRef Name : {"__nv_sinf", "__nv_cosf", "__nv_tanf"})
    if (Function *F = M.getFunction(Name))
      outlineLargeAngles(*F);
}

} // namespace spirv_bridge::ptx
