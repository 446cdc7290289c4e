// The stages from SPIR-V to PTX.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/BinaryModule.h"
#include "Passes.h"
#include "Retarget/Retarget.h"
#include "Support/AddressSpaces.h"
#include "Support/Failure.h"
#include "spirv-bridge/Translator.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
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
                             const spirv_bridge_ptx_options &Opts,
                             Output &Out) {
  ReadOptions How;
  How.Env = TargetEnv::SPIRVFriendly;
  How.Builtins = BuiltinFormat::Global;
  How.EntryPoints.assign(Opts.kernels, Opts.kernels + Opts.num_kernels);
  for (auto [Id, Bits] : ArrayRef(Opts.constants, Opts.num_constants))
    How.SpecConstants[Id] = Bits;
  How.OnWarning = [&](std::string_view Message) {
    Out.Warnings.append(Message) += '\n';
  };
  Expected<std::unique_ptr<Module>> M = readSPIRV(Bytes, Context, How);
  if (!M)
    fail(llvm::toString(M.takeError()));
  if ((*M)->getDataLayout().getPointerSizeInBits() != 64)
    fail("the module has 32-bit pointers; CUDA takes only 64-bit ones");
  StripDebugInfo(**M);

  for (const std::string &Name : How.EntryPoints)
    Out.Entries.push_back(escapedName(Name));
  if (How.EntryPoints.empty())
    for (const Function &F : make_filter_range(**M, isKernel))
      Out.Entries.push_back(escapedName(F.getName()));
  return std::move(*M);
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
void checkOperandTypes(const Module &M) {
  std::string Report;
  raw_string_ostream OS(Report);
  if (verifyModule(M, &OS))
    fail("an instruction has operands of the wrong type: " +
         StringRef(Report).split('\n').first);
}

void checkResolved(const Module &M) {
  for (const GlobalObject &Symbol : M.global_objects()) {
    const auto *F = dyn_cast<Function>(&Symbol);
    bool IsProvided = F ? F->isIntrinsic() || F->getName() == "vprintf"
                        : Symbol.getAddressSpace() == addrspace::Local;
    if (Symbol.isDeclaration() && !Symbol.use_empty() && !IsProvided)
      fail("the module imports '" + Symbol.getName() +
           "', which nothing defines on NVIDIA GPUs");
  }
}

bool hasOpenStack(Module &M) {
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      auto *Variable = dyn_cast<AllocaInst>(&I);
      auto *Call = dyn_cast<CallInst>(&I);
      if ((Variable && !Variable->isStaticAlloca()) ||
          (Call && Call->isIndirectCall()))
        return true;
    }
  CallGraph Calls(M);
  for (auto Group = scc_begin(&Calls); !Group.isAtEnd(); ++Group)
    if (Group.hasCycle())
      return true;
  return false;
}

} // namespace

Output compile(std::string_view Bytes, const spirv_bridge_ptx_options &Opts) {
  Target GPU(Opts.arch ? Opts.arch : "",
             Opts.flags & SPIRV_BRIDGE_PTX_NEAREST_ARCH);
  bool OnlyVariables = Opts.flags & SPIRV_BRIDGE_PTX_ONLY_VARIABLES;
  spv::BinaryModule Binary(Bytes);
  if (!OnlyVariables)
    checkFeatures(Binary, {Opts.kernels, Opts.num_kernels});
  VariableIds Ids;
  std::vector<uint32_t> Named;
  if (OnlyVariables || Opts.flags & SPIRV_BRIDGE_PTX_IMPORT_VARIABLES) {
    Named = nameVariables(Binary, Ids);
    Bytes = {reinterpret_cast<const char *>(Named.data()), Named.size() * 4};
  }

  Output Out;
  std::string Error;
  LLVMContext Context;
  Context.setDiagnosticHandler(std::make_unique<ErrorKeeper>(Error));
  std::unique_ptr<Module> M = read(Bytes, Context, Opts, Out);
  if (OnlyVariables) {
    Out.Entries.clear();
    exportVariables(*M, Ids);
  }
  assignFloatModes(*M, Binary, MathOptions());
  prepareFunctions(*M);

  // Builtins go while their pointers still tell private from generic memory.
  Out.Facts = lowerWorkItems(*M, Opts.flags & SPIRV_BRIDGE_PTX_RANGE);
  lowerInstructions(*M, GPU.Arch);
  prepareVariables(*M);
  adaptKernels(*M, Out.Facts & SPIRV_BRIDGE_PTX_TAKES_RANGE);
  useNVPTXSpaces(*M);
  checkOperandTypes(*M);
  importVariables(*M, Ids);

  GPU.adopt(*M);
  linkLibraries(*M);
  GPU.optimize(*M);
  // These come late, as they would hide from the optimiser what it needs.
  Out.Variables = tabulateImports(*M, Ids);
  avoidFaults(*M);
  checkResolved(*M);
  escapeNames(*M);
  if (hasOpenStack(*M))
    Out.Facts |= SPIRV_BRIDGE_PTX_OPEN_STACK;
  Out.PTX = GPU.emit(*M);
  if (!Error.empty())
    fail(StringRef(Error).rtrim());
  return Out;
}

} // namespace spirv_bridge::ptx
