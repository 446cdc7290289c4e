// Classes of instructions that the translator and the runtime both ask about.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BINARY_OPCODES_H
#define SPIRV_BRIDGE_BINARY_OPCODES_H

#include "Binary/Grammar.h"

namespace spirv_bridge::spv {

constexpr bool isAtomicFlag(Op Opcode) {
  return Opcode == Op::AtomicFlagTestAndSet || Opcode == Op::AtomicFlagClear;
}

/// Each takes a pointer, a scope and memory semantics first.
constexpr bool isAtomic(Op Opcode) {
  return (Opcode >= Op::AtomicLoad && Opcode <= Op::AtomicXor) ||
         isAtomicFlag(Opcode) || Opcode == Op::AtomicFAddEXT ||
         Opcode == Op::AtomicFMinEXT || Opcode == Op::AtomicFMaxEXT;
}

} // namespace spirv_bridge::spv

#endif // SPIRV_BRIDGE_BINARY_OPCODES_H
