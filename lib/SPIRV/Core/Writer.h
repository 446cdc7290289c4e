// One walk over legal IR that appends SPIR-V words. This is the face that the
// writers of metadata and debug info see; ModuleWriter.h has the rest.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_CORE_WRITER_H
#define SPIRV_BRIDGE_CORE_WRITER_H

#include "Core/ModuleBuilder.h"

namespace llvm {
class Instruction;
class Module;
class Type;
class Value;
} // namespace llvm

namespace spirv_bridge {

class Writer {
public:
  /// Declares Ty on first mention. A pointer points to i8 unless it is a
  /// TypedPointerType.
  virtual Id type(llvm::Type *Ty) = 0;

  /// The id of a constant, global, argument, block or instruction, given on
  /// first mention. For a function it is that of its OpFunction. What is local
  /// to a function is known only while that function is being written.
  virtual Id id(const llvm::Value *V) = 0;

  /// The type that V has in SPIR-V, with its inferred pointee.
  virtual llvm::Type *typeOf(const llvm::Value *V) = 0;

  /// V as an operand of type Wanted, cast in the current block if need be.
  virtual Id operand(const llvm::Value *V, llvm::Type *Wanted) = 0;

  /// A 32-bit integer constant.
  virtual Id uint32(uint32_t Value) = 0;

  llvm::Module &M;
  const WriteOptions &Opts;
  ModuleBuilder B;

protected:
  Writer(llvm::Module &M, const WriteOptions &Opts)
      : M(M), Opts(Opts), B(Opts) {}
  ~Writer() = default;
};

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_CORE_WRITER_H
