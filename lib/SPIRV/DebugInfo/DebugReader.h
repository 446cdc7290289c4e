// Reads debug info. The reader calls these in the order given.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_DEBUGINFO_DEBUGREADER_H
#define SPIRV_BRIDGE_DEBUGINFO_DEBUGREADER_H

#include "Binary/BinaryModule.h"

#include <memory>

namespace llvm {
class Function;
} // namespace llvm

namespace spirv_bridge {

class Reader;

class DebugReader {
public:
  /// Null if the module has no debug info. By now all types, constants and
  /// globals exist and all functions are declared.
  static std::unique_ptr<DebugReader> create(Reader &R);
  virtual ~DebugReader() = default;

  /// Before the body of each definition. Line is the OpLine in effect at the
  /// OpFunction, if any. A kernel's wrapper that was folded does not come.
  virtual void beginFunction(llvm::Function &F, spv::Id Function,
                             spv::Instruction Line) = 0;
  /// After each OpLabel, with the builder in the new block.
  virtual void beginBlock() = 0;
  /// For each OpLine, OpNoLine and OpExtInst of a debug set in a body. New
  /// instructions get the builder's current location. The block has no
  /// terminator yet, unless Inst follows it.
  virtual void readInstruction(spv::Instruction Inst) = 0;
  /// After the body, while its values can still be looked up.
  virtual void finishFunction() = 0;
  /// After all functions.
  virtual void finish() = 0;
};

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_DEBUGINFO_DEBUGREADER_H
