// Builds IR from an indexed module in one walk. This is the face that the
// readers of metadata and debug info see; ModuleReader.h has the rest.
//
// The input is not trusted. Accessors throw Failure on a wrong id or a missing
// operand, and the reader adds the word offset of the instruction at hand.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_CORE_READER_H
#define SPIRV_BRIDGE_CORE_READER_H

#include "Module/Index.h"
#include "spirv-bridge/Options.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/NoFolder.h"

namespace spirv_bridge {

using Decoration = spv::AppliedDecoration;
using spv::InstructionSet;

struct EntryPoint {
  /// The OpEntryPoint; word 2 is the id of its OpFunction.
  spv::Instruction Inst;
  llvm::StringRef Name;
  /// Where the OpFunction only wraps another one, they share this function.
  llvm::Function *Kernel = nullptr;
  /// Its OpExecutionMode and OpExecutionModeId instructions.
  llvm::SmallVector<spv::Instruction, 2> Modes = {};
};

class Reader {
public:
  /// The instruction that defines Id; a null one if there is none.
  spv::Instruction find(spv::Id Id) const { return Input.find(Id); }
  /// The same, but the id must be defined.
  spv::Instruction definition(spv::Id Id) const { return Input.definition(Id); }

  /// In the order of the module.
  virtual llvm::ArrayRef<Decoration> decorations(spv::Id Id) const = 0;
  /// Ordered by member.
  virtual llvm::ArrayRef<Decoration> memberDecorations(spv::Id Id) const = 0;
  /// The first of that kind, or null.
  const Decoration *decoration(spv::Id Id, spv::Decoration Kind) const;

  /// From OpName; empty without one.
  virtual llvm::StringRef name(spv::Id Id) const = 0;
  /// The text of an OpString.
  llvm::StringRef string(spv::Id Id) const;

  virtual llvm::Type *type(spv::Id Id) = 0;
  /// The same, but a pointer is a TypedPointerType if its pointee is known.
  virtual llvm::Type *typedType(spv::Id Id) = 0;

  /// A constant, global or function, or a value of the current function. For
  /// one that is yet to come it is a placeholder, which the definition replaces
  /// in all uses, also those in metadata.
  virtual llvm::Value *value(spv::Id Id) = 0;
  /// Null unless Id has a value by now. A function's values end with it.
  virtual llvm::Value *findValue(spv::Id Id) = 0;
  /// The value of an integer or boolean constant, specialised, zero-extended.
  virtual uint64_t integer(spv::Id Id) = 0;
  /// A block of the current function.
  virtual llvm::BasicBlock *block(spv::Id Id) = 0;

  /// The set that an OpExtInstImport names.
  InstructionSet extInstSet(spv::Id Id) const;
  virtual bool declares(spv::Capability Cap) const = 0;
  virtual bool declares(spv::Extension Ext) const = 0;

  /// Makes Inst the instruction that a Failure is blamed on from now on.
  void blame(spv::Instruction Inst) { Current = Inst; }

  const spv::Index &Input;
  const spv::BinaryModule &Binary;
  llvm::Module &M;
  const ReadOptions &Opts;
  /// Stands at the end of the block that is being read.
  llvm::IRBuilder<llvm::NoFolder> B;

  std::vector<EntryPoint> EntryPoints;
  /// The instructions outside functions that are left to the two readers, in
  /// order: OpSource and its kin, OpString, OpModuleProcessed, OpExtInstImport
  /// and OpExtInst.
  std::vector<spv::Instruction> Notes;

protected:
  Reader(const spv::Index &Input, llvm::Module &M, const ReadOptions &Opts);
  ~Reader() = default;

  spv::Instruction Current;
};

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_CORE_READER_H
