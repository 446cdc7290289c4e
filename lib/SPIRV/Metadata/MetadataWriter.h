// Writes what IR says through metadata, string attributes and annotations: as
// decorations, execution modes, loop controls and memory operands.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_METADATA_METADATAWRITER_H
#define SPIRV_BRIDGE_METADATA_METADATAWRITER_H

#include "Core/ModuleBuilder.h"

#include <memory>

namespace llvm {
class BasicBlock;
class CallInst;
class Function;
class GlobalVariable;
class Instruction;
class Module;
} // namespace llvm

namespace spirv_bridge {

class Writer;

class MetadataWriter {
public:
  /// Emits OpSource and its kin.
  static std::unique_ptr<MetadataWriter> create(Writer &W);
  virtual ~MetadataWriter() = default;

  /// For each variable. Those named llvm.* are not written and do not come.
  virtual void decorateGlobal(const llvm::GlobalVariable &GV, Id Variable) = 0;

  /// For each OpFunction, declarations too, and again for a kernel's wrapper.
  virtual void decorateFunction(const llvm::Function &F, Id Function,
                                llvm::ArrayRef<Id> Params) = 0;

  /// Emits a kernel's execution modes, ContractionOff among them if asked.
  virtual void describeKernel(const llvm::Function &F, Id EntryPoint,
                              bool ContractionOff) = 0;

  /// Before the body of each definition.
  virtual void beginFunction(llvm::Function &F) = 0;

  /// Right before the branch or switch that ends BB: OpLoopMerge and the like.
  virtual void beforeBranch(const llvm::BasicBlock &BB) = 0;

  /// After each instruction that has metadata other than a location, and after
  /// each call. Result is 0 if it has none.
  virtual void decorateInstruction(const llvm::Instruction &I, Id Result) = 0;

  /// Adds to the memory operands of a load or store that has metadata.
  virtual void addMemoryOperands(const llvm::Instruction &I,
                                 spv::MemoryAccess &Mask, Words &Params) = 0;

  /// Writes a call of inline assembly or of an annotation intrinsic. A result
  /// must be defined as W.id(&Call), of type W.typeOf(&Call).
  virtual void writeCall(const llvm::CallInst &Call) = 0;

  /// After all functions.
  virtual void finish() = 0;
};

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_METADATA_METADATAWRITER_H
