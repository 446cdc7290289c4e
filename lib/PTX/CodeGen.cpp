// LLVM's optimiser and NVPTX back end.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Optimizations.h"
#include "Passes.h"
#include "Support/Failure.h"
#include "Workarounds/Workarounds.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

constexpr char TripleName[] = "nvptx64-nvidia-cuda";
/// The first with PTX's memory model.
constexpr unsigned OldestArch = 70;

/// Passes of LLVM's that do a GPU's code more harm than good.
constexpr StringLiteral LeftOut[] = {
    // It splits the load of a vector into one for each lane.
    "VectorCombinePass"};

struct Interlude : PassInfoMixin<Interlude> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) const {
    bool Simplifies = Work();
    Analyses.invalidate(M, PreservedAnalyses::none());
    if (Simplifies)
      createModuleToFunctionPassAdaptor(
          Builder.buildFunctionSimplificationPipeline(Level, Phase))
          .run(M, Analyses);
    return PreservedAnalyses::none();
  }

  function_ref<bool()> Work;
  PassBuilder &Builder;
  OptimizationLevel Level;
  ThinOrFullLTOPhase Phase;
};

const llvm::Target &findNVPTX() {
  // The library has a copy of LLVM to itself, so nobody else sees this.
  static const llvm::Target *Found = [] {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    return &*TargetRegistry::targets().begin();
  }();
  return *Found;
}

} // namespace

Target::Target(StringRef Name, bool TakeNearest) {
  StringRef Number = Name;
  if (!Number.consume_front("sm_") || Number.consumeInteger(10, Arch) ||
      Arch < OldestArch || Arch > 9999)
    fail("invalid architecture '" + Name + "': expected sm_" +
         Twine(OldestArch) + " or a later one");

  Triple GPU(TripleName);
  std::unique_ptr<MCSubtargetInfo> Known(
      findNVPTX().createMCSubtargetInfo(GPU, "", ""));
  std::string Processor = Name.str();
  while (TakeNearest && !Known->isCPUStringValid(Processor))
    Processor = "sm_" + utostr(--Arch);
  if (!Known->isCPUStringValid(Processor))
    fail("unknown architecture '" + Name + "'");
  // PTX 8.1 lifts the limit of 4 KiB on parameters. Later GPUs imply more.
  Machine.reset(findNVPTX().createTargetMachine(
      GPU, Processor, Arch <= 90 && Arch != 88 ? "+ptx81" : "", TargetOptions(),
      std::nullopt, std::nullopt, CodeGenOptLevel::Default));
}

Target::~Target() = default;

void Target::adopt(Module &M) const {
  M.setTargetTriple(Machine->getTargetTriple());
  M.setDataLayout(Machine->createDataLayout());
}

void Target::optimize(Module &M, ArrayRef<function_ref<bool()>> Steps) const {
  for (Function &F : M) {
    moveLargeAggregatesToMemory(F);
    splitFunnelShifts(F);
  }
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Calls;
  ModuleAnalysisManager Modules;
  PipelineTuningOptions Tuning;
  Tuning.LoopVectorization = false;
  PassInstrumentationCallbacks Callbacks;
  Callbacks.registerShouldRunOptionalPassCallback(
      [](StringRef Name, const Any &) { return !is_contained(LeftOut, Name); });
  PassBuilder Builder(Machine.get(), Tuning, std::nullopt, &Callbacks);
  Builder.registerPipelineEarlySimplificationEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        Passes.addPass(ChooseCalls());
      });
  Builder.registerOptimizerEarlyEPCallback([&](ModulePassManager &Passes,
                                               OptimizationLevel Level,
                                               ThinOrFullLTOPhase Phase) {
    for (function_ref<bool()> Step : Steps)
      Passes.addPass(Interlude{{}, Step, Builder, Level, Phase});
  });
  // By then, the loops that can be unrolled whole are gone.
  Builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(PromoteArrays());
        Passes.addPass(ADCEPass());
        Passes.addPass(SROAPass(SROAOptions::ModifyCFG));
        Passes.addPass(LoopSimplifyPass());
        Passes.addPass(StepPointers());
        Passes.addPass(AskForUnrolling());
      });
  Builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        Passes.addPass(createModuleToFunctionPassAdaptor(ExpandCopies()));
        Passes.addPass(createModuleToFunctionPassAdaptor(TakeShortcuts()));
        Passes.addPass(createModuleToFunctionPassAdaptor(WidenProducts()));
      });
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(Calls);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Calls, Modules);
  Builder.buildPerModuleDefaultPipeline(OptimizationLevel::O3).run(M, Modules);
}

std::string Target::emit(Module &M) const {
  SmallString<0> Text;
  raw_svector_ostream OS(Text);
  BackEndPasses Passes;
  Machine->addPassesToEmitFile(Passes, OS, nullptr,
                               CodeGenFileType::AssemblyFile);
  Passes.run(M);
  return std::string(Text);
}

} // namespace spirv_bridge::ptx
