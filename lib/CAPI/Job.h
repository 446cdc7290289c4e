// One translation of the C API: what llvm-spirv does, without its files.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_CAPI_JOB_H
#define SPIRV_BRIDGE_CAPI_JOB_H

#include "Result.h"

#include "llvm/ADT/ArrayRef.h"

namespace spirv_bridge {
class ModuleIndex;
} // namespace spirv_bridge

namespace spirv_bridge::capi {

// Both throw what attempt() catches.
void translate(llvm::StringRef Bytes, llvm::ArrayRef<const char *> Options,
               spirv_bridge_result &Result);
/// Index is that of Binary.
void read(llvm::StringRef Binary, const ModuleIndex &Index,
          llvm::ArrayRef<const char *> Options, spirv_bridge_result &Result);

} // namespace spirv_bridge::capi

#endif // SPIRV_BRIDGE_CAPI_JOB_H
