// Offers opt the aspect pass, the hardware-thread passes, and the check that IR
// needs no rewrite for SPIR-V without extensions.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Aspects/Aspects.h"
#include "Builtins/Builtins.h"
#include "Legalize/Legalize.h"
#include "Restore/Restore.h"
#include "Support/LLVMVersions.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include SPIRV_BRIDGE_PASS_PLUGIN_H

using namespace llvm;
using namespace spirv_bridge;

namespace {

WriteOptions optionsFor(Module &M) {
  WriteOptions Opts;
  Opts.Extensions = ExtensionSet::all();
  Opts.OnWarning = [&M](std::string_view Message) {
    M.getContext().diagnose(DiagnosticInfoGeneric(Message, DS_Warning));
  };
  return Opts;
}

struct Adaptor : PassInfoMixin<Adaptor> {
  StringLiteral Name;
  void (*Body)(Module &);

  PreservedAnalyses run(Module &M, ModuleAnalysisManager & /*Analyses*/) const {
    try {
      Body(M);
    } catch (const std::exception &Failed) {
      M.getContext().emitError(Failed.what());
    }
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

constexpr Adaptor Passes[] = {
    {{}, "spirv-aspects", [](Module &M) { annotateAspects(M, optionsFor(M)); }},
    {{}, "spirv-portable-hw-threads", lowerHWThreadQueries},
    {{}, "spirv-check-legal", [](Module &M) { checkLegal(M, WriteOptions()); }},
    {{},
     "spirv-lower-builtins",
     [](Module &M) { lowerBuiltins(M, optionsFor(M)); }},
    {{},
     "spirv-restore-builtins",
     [](Module &M) {
       ReadOptions Opts;
       Opts.Env = TargetEnv::SPIRVFriendly;
       restoreBuiltins(M, Opts);
     }},
};

bool addPass(StringRef Name, ModulePassManager &Manager,
             ArrayRef<PassBuilder::PipelineElement> /*Inner*/) {
  for (const Adaptor &Pass : Passes)
    if (Pass.Name == Name) {
      Manager.addPass(Adaptor(Pass));
      return true;
    }
  return false;
}

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "spirv-bridge", "1",
          [](PassBuilder &Builder) {
            Builder.registerPipelineParsingCallback(addPass);
          }};
}
