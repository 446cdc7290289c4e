// Entry points, which come last because they depend on the whole module.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/AddressSpaces.h"
#include "Writer/ModuleWriter.h"
#include "Writer/ReferenceGraph.h"

using namespace llvm;

namespace spirv_bridge {

/// Whether F is a kernel that needs no wrapper.
bool ModuleWriter::isEntryPoint(const Function &F) {
  return F.getCallingConv() == CallingConv::SPIR_KERNEL && !F.isDeclaration() &&
         none_of(F.uses(), [](const Use &U) {
           const auto *Call = dyn_cast<CallInst>(U.getUser());
           return Call && Call->isCallee(&U);
         });
}

/// An entry point may not be called, so a kernel that is called is entered
/// through a nameless function. Drivers know this shape and merge the two.
Id ModuleWriter::writeWrapper(const Function &Kernel) {
  Id Wrapper = B.newId();
  Words Params = writeHeader(Kernel, Wrapper, Section::Body);
  B.emit(Section::Body, Op::Label, B.newId());
  temporary(Op::FunctionCall, Kernel.getReturnType(), calleeId(Kernel), Params);
  B.emit(Section::Body, Op::Return);
  B.emit(Section::Body, Op::FunctionEnd);
  B.move(Section::Body, Section::Definitions);
  return Wrapper;
}

void ModuleWriter::writeEntryPoints() {
  ReferenceGraph Graph(M, Uncontracted);
  SmallVector<std::pair<const Function *, Id>> Kernels;
  for (Function &F : M) {
    if (F.getCallingConv() != CallingConv::SPIR_KERNEL || F.isDeclaration())
      continue;
    Current = &F;
    // Entry points must differ in name. LLVM adds a number to one that is
    // taken.
    if (!F.hasName())
      F.setName("__unnamed");
    Id Entry = isEntryPoint(F) ? calleeId(F) : writeWrapper(F);
    Kernels.emplace_back(&F, Entry);
    Metadata->describeKernel(
        F, Entry,
        Opts.Contraction == FPContraction::Off ||
            (Opts.Contraction == FPContraction::AsInSource &&
             Graph.reachesMark(F)));
  }
  Current = nullptr;
  if (Kernels.empty())
    B.require(spv::Capability::Linkage);
  if (Debug)
    Debug->finish();
  Metadata->finish();

  // The version is now final, and it decides what an interface lists.
  for (auto [Kernel, Entry] : Kernels) {
    Current = Kernel;
    // The capability demands this mode of all kernels. LLVM IR always has it.
    if (B.has(spv::Capability::PoisonFreezeKHR))
      B.emit(Section::ExecutionModes, Op::ExecutionMode, Entry,
             spv::ExecutionMode::ArithmeticPoisonKHR);
    Words Interface;
    for (const GlobalVariable *GV : Graph.variablesOf(*Kernel))
      if (Id Variable = Globals.lookup(GV);
          Variable && !isPipeStorage(typeOf(GV)) &&
          (B.version() >= Version::V1_4 ||
           GV->getAddressSpace() == addrspace::Input ||
           GV->getAddressSpace() == addrspace::Output))
        Interface.push_back(Variable);
    B.emit(Section::EntryPoints, Op::EntryPoint, spv::ExecutionModel::Kernel,
           Entry, Kernel->getName(), Interface);
  }
}

} // namespace spirv_bridge
