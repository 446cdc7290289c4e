// Writes debug info. The writer calls these in the order given.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_DEBUGINFO_DEBUGWRITER_H
#define SPIRV_BRIDGE_DEBUGINFO_DEBUGWRITER_H

#include <memory>

namespace llvm {
class BasicBlock;
class Function;
class Instruction;
} // namespace llvm

namespace spirv_bridge {

class Writer;

class DebugWriter {
public:
  /// Null if the module has no debug info.
  static std::unique_ptr<DebugWriter> create(Writer &W);
  virtual ~DebugWriter() = default;

  /// Before OpFunction, for definitions. What is emitted to Section::Body here
  /// precedes the OpFunction.
  virtual void beginFunction(const llvm::Function &F) = 0;
  /// After the block's OpLabel.
  virtual void beginBlock(const llvm::BasicBlock &BB) = 0;
  /// Before each instruction. An alloca's OpVariable goes to
  /// Section::Variables, which ends up right after the first label. For a
  /// branch this comes before any merge instruction.
  virtual void beforeInstruction(const llvm::Instruction &I) = 0;
  /// After all functions.
  virtual void finish() = 0;
};

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_DEBUGINFO_DEBUGWRITER_H
