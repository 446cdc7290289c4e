// Reads what IR says through metadata, string attributes and annotations: from
// decorations, execution modes, loop controls and memory operands.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_METADATA_METADATAREADER_H
#define SPIRV_BRIDGE_METADATA_METADATAREADER_H

#include "Binary/BinaryModule.h"

#include "llvm/ADT/ArrayRef.h"

#include <memory>

namespace llvm {
class Function;
class GlobalVariable;
class Instruction;
class Value;
} // namespace llvm

namespace spirv_bridge {

class Reader;

class MetadataReader {
public:
  /// By now all types, constants and globals exist and all functions are
  /// declared.
  static std::unique_ptr<MetadataReader> create(Reader &R);
  virtual ~MetadataReader() = default;

  /// For each variable outside functions.
  virtual void decorateGlobal(llvm::GlobalVariable &GV, spv::Id Variable) = 0;

  /// For each OpFunction, declarations too, before any body is read. Where a
  /// kernel's wrapper was folded, only the function that it wraps comes.
  virtual void decorateFunction(llvm::Function &F, spv::Id Function,
                                llvm::ArrayRef<spv::Id> Params) = 0;

  /// After each instruction in a body whose result has decorations, and after
  /// each variable and access chain if any structure member has some. The
  /// builder stands behind V, which need not be an instruction. Returns what
  /// later uses of the id get: V, or an annotation of it.
  virtual llvm::Value *decorateValue(spv::Instruction Inst, llvm::Value *V) = 0;

  /// For a load, store or copy whose memory operands have alias scopes.
  /// Operands starts with the mask.
  virtual void readMemoryOperands(llvm::Instruction &I,
                                  std::span<const spv::Word> Operands) = 0;

  /// Reads an OpAsmCallINTEL or OpFPGARegINTEL and returns its value.
  virtual llvm::Value *readCall(spv::Instruction Inst) = 0;

  /// For each OpLoopMerge and OpLoopControlINTEL, with the branch that follows
  /// it, once the whole body is read.
  virtual void readLoopControl(spv::Instruction Inst,
                               llvm::Instruction &Branch) = 0;

  /// After each body, while its values can still be looked up.
  virtual void finishFunction(llvm::Function &F) = 0;

  /// After all functions: execution modes, auxiliary data.
  virtual void finish() = 0;
};

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_METADATA_METADATAREADER_H
