// Runs the passes of this folder, and marks kernels that initialise a module.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Prepare/Prepare.h"
#include "Metadata/Topics.h"
#include "Prepare/Passes.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

void prepareInitializers(Module &M, const WriteOptions &Opts) {
  using Mode = spv::ExecutionMode;
  LLVMContext &Context = M.getContext();
  for (auto [Name, Number] :
       {std::pair("llvm.global_ctors", Mode::Initializer),
        std::pair("llvm.global_dtors", Mode::Finalizer)}) {
    GlobalVariable *List = M.getNamedGlobal(Name);
    if (!List || !List->hasInitializer())
      continue;
    bool OnlyKernels = true;
    for (const Use &Entry : List->getInitializer()->operands()) {
      Constant *Callee = cast<Constant>(Entry)->getAggregateElement(1);
      auto *F =
          Callee ? dyn_cast<Function>(Callee->stripPointerCasts()) : nullptr;
      if (F && F->getCallingConv() == CallingConv::SPIR_KERNEL)
        M.getOrInsertNamedMetadata(ExecutionModesName)
            ->addOperand(
                MDNode::get(Context, {ValueAsMetadata::get(F),
                                      wordMetadata(Context, Word(Number))}));
      else
        OnlyKernels = false;
    }
    // The modes say it all, and the list would need function pointers.
    if (OnlyKernels && List->use_empty() &&
        !Opts.allows(spv::Extension::SPV_INTEL_function_pointers))
      List->eraseFromParent();
  }
}

} // namespace

void prepareMetadata(Module &M, const WriteOptions &Opts) {
  for (Function &F : make_early_inc_range(M)) {
    if (!F.isIntrinsic())
      continue;
    if (is_contained({Intrinsic::annotation, Intrinsic::ptr_annotation,
                      Intrinsic::var_annotation},
                     F.getIntrinsicID()))
      prepareAnnotationCalls(F, Opts);
    else if (F.getName().starts_with(FPBuiltinPrefix))
      lowerFPBuiltin(F, Opts);
  }
  prepareGlobalAnnotations(M);
  prepareCacheControls(M, Opts);
  prepareInitializers(M, Opts);
}

} // namespace spirv_bridge
