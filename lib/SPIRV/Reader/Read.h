// The entry to the reader.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_READER_READ_H
#define SPIRV_BRIDGE_READER_READ_H

#include "Binary/BinaryModule.h"
#include "spirv-bridge/Options.h"

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace spirv_bridge {

enum class ExtInstSet : uint8_t;

/// Fails for a set that is not supported.
ExtInstSet parseExtInstSet(std::string_view Name);

/// Fails unless Name may be an id.
void checkId(spv::Id Name);

bool hasCapability(const spv::BinaryModule &Binary, spv::Capability Cap);

/// Returns verified SPIR-V friendly IR.
std::unique_ptr<llvm::Module> readModule(const spv::BinaryModule &Binary,
                                         llvm::LLVMContext &Context,
                                         const ReadOptions &Opts);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_READER_READ_H
