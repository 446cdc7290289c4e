// Memory scopes, orders and fence flags, which OpenCL C and SPIR-V number
// differently.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BUILTINS_MEMORYMODEL_H
#define SPIRV_BRIDGE_BUILTINS_MEMORYMODEL_H

#include <cstdint>

namespace llvm {
class IRBuilderBase;
class Value;
} // namespace llvm

namespace spirv_bridge {

/// In SPIR-V, an order and fence flags are two parts of one semantics operand.
enum class MemoryEnum : uint8_t { Scope, Order, Fence };

/// A constant for a constant, and otherwise a chain of selects. The results are
/// 32 bits wide.
llvm::Value *toSPIRV(llvm::IRBuilderBase &B, MemoryEnum Kind, llvm::Value *V);
llvm::Value *toOpenCL(llvm::IRBuilderBase &B, MemoryEnum Kind, llvm::Value *V);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_BUILTINS_MEMORYMODEL_H
