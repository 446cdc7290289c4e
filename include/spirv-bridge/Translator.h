// Translation between LLVM IR and SPIR-V. Nothing here prints, exits, throws
// or keeps state; threads with separate LLVMContexts can translate at once.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_TRANSLATOR_H
#define SPIRV_BRIDGE_TRANSLATOR_H

#include "spirv-bridge/Options.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace spirv_bridge {

/// Returns the words of a SPIR-V module. M is rewritten on the way, also when
/// the translation fails: clone it first to keep it.
llvm::Expected<std::vector<uint32_t>> writeSPIRV(llvm::Module &M,
                                                 const WriteOptions &Opts = {});

/// Only rewrites M into the IR that writeSPIRV would go on to write.
llvm::Error regularize(llvm::Module &M, const WriteOptions &Opts = {});

/// Binary holds a SPIR-V module in either byte order.
llvm::Expected<std::unique_ptr<llvm::Module>>
readSPIRV(llvm::StringRef Binary, llvm::LLVMContext &Context,
          const ReadOptions &Opts = {});

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_TRANSLATOR_H
