// The list of workarounds.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Workarounds/Workarounds.h"
#include "Passes.h"

namespace spirv_bridge::ptx {

void avoidFaults(llvm::Module &M) {
  preserveNullPointers(M);
  flattenInitializers(M);
}

} // namespace spirv_bridge::ptx
