// One translation of the C API: what llvm-spirv does, without its files.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_CAPI_JOB_H
#define SPIRV_BRIDGE_CAPI_JOB_H

#include "Result.h"
#include "spirv-bridge/Binary.h"
#include "spirv-bridge/ModuleIndex.h"

namespace spirv_bridge::capi {

/// What a read needs of a module, so that none has to go over all of it.
struct IndexedModule {
  /// The index owns these.
  llvm::StringRef Bytes;
  ModuleIndex Index;
  std::vector<SpecConstant> Constants;
};

// Both throw what attempt() catches.
void translate(llvm::StringRef Bytes, llvm::ArrayRef<const char *> Options,
               spirv_bridge_result &Result);
void read(const IndexedModule &Module, llvm::ArrayRef<const char *> Options,
          spirv_bridge_result &Result);

} // namespace spirv_bridge::capi

#endif // SPIRV_BRIDGE_CAPI_JOB_H
