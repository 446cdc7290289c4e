// The stages from SPIR-V to PTX.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/BinaryModule.h"
#include "Passes.h"
#include "Retarget/Retarget.h"
#include "Support/AddressSpaces.h"
#include "Support/Failure.h"
#include "Warps/Warps.h"
#include "WholeProgram.h"
#include "spirv-bridge/Translator.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

/// Keeps LLVM's first error, which it would otherwise print before it exits.
struct ErrorKeeper : DiagnosticHandler {
  explicit ErrorKeeper(std::string &First) : First(First) {}
  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (Info.getSeverity() == DS_Error && First.empty()) {
      raw_string_ostream OS(First);
      DiagnosticPrinterRawOStream Printer(OS);
      Info.print(Printer);
    }
    return true;
  }
  std::string &First;
};

std::unique_ptr<Module> read(StringRef Bytes, LLVMContext &Context,
                             const Request &Asked, Output &Out) {
  ReadOptions How;
  How.Env = TargetEnv::SPIRVFriendly;
  How.Builtins = BuiltinFormat::Global;
  How.SpecConstants = Asked.Constants;
  How.OnWarning = [&](std::string_view Message) {
    Out.Warnings.append(Message) += '\n';
  };
  Expected<std::unique_ptr<Module>> M = readSPIRV(Bytes, Context, How);
  if (!M)
    throw ReadFailure(llvm::toString(M.takeError()));
  if ((*M)->getDataLayout().getPointerSizeInBits() != 64)
    fail("the module has 32-bit pointers; CUDA takes only 64-bit ones");
  keepOnlyLines(**M);
  return std::move(*M);
}

/// A slice has more kernels than were asked for if they call others.
void dropOtherKernels(Module &M, const Request &Asked) {
  for (Function &F : make_early_inc_range(M))
    if (isKernel(F) && F.use_empty() && !Asked.Kernels.empty() &&
        !is_contained(Asked.Kernels, F.getName()))
      F.eraseFromParent();
}

MathOptions mathOptions(const Request &Asked) {
  MathOptions Math;
  Math.ExactDivision =
      Asked.hasOption("-cl-fp32-correctly-rounded-divide-sqrt");
  Math.Relaxed = Asked.hasOption("-cl-unsafe-math-optimizations") ||
                 Asked.hasOption("-cl-fast-relaxed-math");
  Math.MayFlush = Asked.hasOption("-cl-denorms-are-zero");
  return Math;
}

/// NVPTX reaches private memory by generic addresses. Its constant bank holds
/// 64 KiB and no kernel argument, so constant memory is global memory.
void useNVPTXSpaces(Module &M) {
  auto ReplaceOpaque = [](TargetExtType *Ty) -> Type * {
    if (Ty->getName() != "spirv.Event")
      fail("the type " + Ty->getName() + " is not supported on NVIDIA GPUs");
    return PointerType::get(Ty->getContext(), GenericSpace);
  };
  using namespace addrspace;
  renumberAddressSpaces(M, {{{addrspace::Constant, Global},
                             {Generic, GenericSpace},
                             {GlobalDevice, Global},
                             {GlobalHost, Global},
                             {CodeSection, GenericSpace}},
                            GenericSpace,
                            ReplaceOpaque});
}

/// The reader leaves the types of a builtin's operands unchecked.
void checkOperandTypes(Module &M) {
  std::string Report;
  raw_string_ostream OS(Report);
  bool HasBrokenLines = false;
  if (verifyModule(M, &OS, &HasBrokenLines))
    fail("an instruction has operands of the wrong type: " +
         StringRef(Report).split('\n').first);
  if (HasBrokenLines)
    StripDebugInfo(M);
}

void checkResolved(const Module &M) {
  for (const GlobalObject &Symbol : M.global_objects()) {
    const auto *F = dyn_cast<Function>(&Symbol);
    bool IsProvided =
        F ? F->isIntrinsic() ||
                is_contained({"vprintf", "__assertfail"}, F->getName())
          : Symbol.getAddressSpace() == addrspace::Local;
    if (Symbol.isDeclaration() && !Symbol.use_empty() && !IsProvided)
      fail("the module imports '" + Symbol.getName() +
           "', which nothing defines on NVIDIA GPUs");
  }
}

/// Returns whether the kernels are worth simplifying again.
bool tuneKernels(Module &M, const Request &Asked, Output &Out) {
  bool Changed = false;
  for (Function &Kernel : make_filter_range(M, isKernel)) {
    KernelDescription &Description = Out.descriptionOf(Kernel);
    Changed |= readStructuresInPlace(Kernel);
    Description.GroupShape = chooseGroupShape(Kernel);
    if (Asked.has(SPIRV_BRIDGE_PTX_SPECIALIZABLE))
      Changed |= specialize(Kernel, Asked.Known, Description);
  }
  return Changed;
}

} // namespace

Output compile(std::string_view Bytes, const Request &Asked) {
  Target GPU(Asked.Arch, Asked.has(SPIRV_BRIDGE_PTX_NEAREST_ARCH));
  bool OnlyVariables = Asked.has(SPIRV_BRIDGE_PTX_ONLY_VARIABLES);
  spv::BinaryModule Binary(Bytes);
  if (!OnlyVariables)
    checkFeatures(Binary, Asked.Kernels);
  VariableIds Ids;
  std::vector<uint32_t> Named;
  if (OnlyVariables || Asked.has(SPIRV_BRIDGE_PTX_IMPORT_VARIABLES)) {
    Named = nameVariables(Binary, Ids);
    Bytes = {reinterpret_cast<const char *>(Named.data()), Named.size() * 4};
  }

  Output Out;
  std::string Error;
  LLVMContext Context;
  Context.setDiagnosticHandler(std::make_unique<ErrorKeeper>(Error));
  std::unique_ptr<Module> M = read(Bytes, Context, Asked, Out);
  restoreTraps(*M);
  runConstructors(*M, OnlyVariables ||
                          Asked.has(SPIRV_BRIDGE_PTX_IMPORT_VARIABLES));
  if (hasFunctionPointers(Binary))
    numberFunctions(*M);
  dropOtherKernels(*M, Asked);
  if (OnlyVariables)
    exportVariables(*M, Ids);
  lowerAssertions(*M);
  assignFloatModes(*M, Binary, mathOptions(Asked));
  prepareFunctions(*M);
  lowerImages(*M, GPU.Arch);
  listKernels(*M, Out);
  if (Out.Kernels.size() > 1 && Asked.has(SPIRV_BRIDGE_PTX_STACK_IN_MEMORY |
                                          SPIRV_BRIDGE_PTX_SPECIALIZABLE))
    fail("these flags take one kernel at a time");
  assignSubGroupSizes(*M);
  findWaitingKernels(*M);

  // Builtins go while their pointers still tell private from generic memory.
  uint32_t Facts = lowerWorkItems(*M, Asked.has(SPIRV_BRIDGE_PTX_RANGE));
  for (KernelDescription &Kernel : Out.Kernels)
    Kernel.SeesGroups = Facts & SPIRV_BRIDGE_PTX_SEES_GROUPS;
  if (Asked.has(SPIRV_BRIDGE_PTX_OUTPUT_RING))
    printToRing(*M);
  lowerInstructions(*M, GPU.Arch);
  bool HoldsSlots = M->getFunction(SlotGetter);
  claimHardwareThreads(*M);
  trackLanes(*M);
  prepareVariables(*M);
  adaptKernels(*M, Asked, Facts & SPIRV_BRIDGE_PTX_TAKES_RANGE, Out);
  useNVPTXSpaces(*M);
  repairLines(*M);
  checkOperandTypes(*M);
  importVariables(*M, Ids);

  GPU.adopt(*M);
  linkLibraries(*M);
  GPU.optimize(*M,
               {[&] { return tuneKernels(*M, Asked, Out); },
                [&] { return useSeparateInputs(*M, Asked); },
                [&] { return !HoldsSlots && mergeBlocks(*M, Asked, Out); }});
  findDirectKernels(*M, Out);
  lowerBranchVotes(*M);
  finishAtomics(*M, GPU.Arch);
  if (Asked.has(SPIRV_BRIDGE_PTX_STACK_IN_MEMORY))
    moveStackToMemory(*M, Out);
  // These come late, as they would hide from the optimiser what it needs.
  Out.Variables = tabulateImports(*M, Ids);
  avoidFaults(*M);
  checkResolved(*M);
  placeResources(*M, Out);
  escapeNames(*M, Out);
  Out.PTX = GPU.emit(*M);
  if (!Error.empty())
    fail(StringRef(Error).rtrim());
  if (Asked.has(SPIRV_BRIDGE_PTX_EARLY_START))
    allowEarlyStart(Out, GPU.Arch);
  return Out;
}

} // namespace spirv_bridge::ptx
