// IR passes that bring metadata, annotations and loops into the form that
// Metadata/ writes.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_PREPARE_PREPARE_H
#define SPIRV_BRIDGE_PREPARE_PREPARE_H

#include "spirv-bridge/Options.h"

namespace llvm {
class Module;
} // namespace llvm

namespace spirv_bridge {

/// Runs before legalize, for what must be rewritten or read while the IR is
/// still as its producer left it.
void prepareMetadata(llvm::Module &M, const WriteOptions &Opts);

/// Runs after legalize, for what needs the final control flow: loops.
void prepareLoops(llvm::Module &M, const WriteOptions &Opts);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_PREPARE_PREPARE_H
