// Source lines, for compute-sanitizer and the profilers. They reach PTX as
// `.loc` alone: with any more debug info, the assembler stops optimising.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Passes.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge::ptx {

void keepOnlyLines(Module &M) {
  constexpr StringLiteral ListName = "llvm.dbg.cu";
  if (!M.getNamedMetadata(ListName))
    return;
  stripNonLineTableDebugInfo(M);
  NamedMDNode *Units = M.getNamedMetadata(ListName);
  if (!Units || Units->getNumOperands() == 0)
    return;

  // One unit serves all, since only the files and the lines are written.
  auto *First = cast<DICompileUnit>(Units->getOperand(0));
  DICompileUnit *Unit = DICompileUnit::getDistinct(
      M.getContext(), First->getSourceLanguage(), First->getFile(), "",
      /*IsOptimized=*/true, "", 0, "", DICompileUnit::DebugDirectivesOnly,
      nullptr, nullptr, nullptr, nullptr, nullptr, 0, false, false,
      DICompileUnit::DebugNameTableKind::None, false, "", "");
  DebugInfoFinder Found;
  Found.processModule(M);
  for (DISubprogram *Each : Found.subprograms())
    if (Each->getUnit())
      Each->replaceUnit(Unit);
  Units->clearOperands();
  Units->addOperand(Unit);
}

void repairLines(Module &M) {
  if (!M.getNamedMetadata("llvm.dbg.cu"))
    return;
  for (Function &F : M) {
    DISubprogram *Own = F.getSubprogram();
    for (Instruction &I : instructions(F)) {
      const DILocation *At = I.getDebugLoc();
      if (At && At->getInlinedAtScope()->getSubprogram() != Own)
        I.setDebugLoc(At = nullptr);
      // The inliner needs a place for every call.
      if (!At && Own && isa<CallInst>(I))
        I.setDebugLoc(DILocation::get(M.getContext(), 0, 0, Own));
    }
  }
}

} // namespace spirv_bridge::ptx
