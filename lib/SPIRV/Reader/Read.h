// The entry to the reader.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_READER_READ_H
#define SPIRV_BRIDGE_READER_READ_H

#include "Module/Index.h"
#include "spirv-bridge/Options.h"

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace spirv_bridge {

/// Returns verified SPIR-V friendly IR.
std::unique_ptr<llvm::Module> readModule(const spv::Index &Input,
                                         llvm::LLVMContext &Context,
                                         const ReadOptions &Opts);

/// All the stages of readSPIRV, for the whole of Input. Throws Failure.
std::unique_ptr<llvm::Module> readWhole(const spv::Index &Input,
                                        llvm::LLVMContext &Context,
                                        const ReadOptions &Opts);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_READER_READ_H
