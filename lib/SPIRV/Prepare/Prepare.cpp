// Runs the passes of this folder.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Prepare/Prepare.h"
#include "Metadata/Topics.h"
#include "Prepare/Passes.h"

using namespace llvm;

namespace spirv_bridge {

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
}

} // namespace spirv_bridge
