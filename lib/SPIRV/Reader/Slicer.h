// Cuts kernels, with all that they reach, out of a module.
//
// One pass notes for each id what is kept with it: its definition, and what is
// said about it, such as its name, decorations and debug info. A slice is the
// closure of these links and of the operands, so it costs what it holds.
//
// A slice is for the reader only. It keeps the module's ids, and may mention
// some that it leaves out where the reader does not mind.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_READER_SLICER_H
#define SPIRV_BRIDGE_READER_SLICER_H

#include "DebugInfo/Decoder.h"

namespace spirv_bridge {

class Slicer {
public:
  explicit Slicer(llvm::StringRef Bytes);

  llvm::ArrayRef<spv::Word> words() const {
    return {Binary.words().data(), Binary.words().size()};
  }
  llvm::ArrayRef<llvm::StringRef> entryPoints() const { return EntryPoints; }
  bool hasEntryPoint(llvm::StringRef Name) const;

  struct Slice {
    /// Runs of the module's words, in order.
    std::vector<llvm::ArrayRef<spv::Word>> Runs;
    /// The kernels that were not asked for, but are called or enqueued.
    std::vector<llvm::StringRef> OtherEntryPoints;
  };
  Slice slice(llvm::ArrayRef<std::string> Kernels) const;

  std::vector<spv::Word> join(const Slice &Kept) const;
  /// The same with OpNop for each word that is left out.
  std::vector<spv::Word> joinInPlace(const Slice &Kept) const;

private:
  class Closure;

  /// The variables that a kernel may depend on without naming them.
  static constexpr llvm::StringLiteral StartAndEndLists[] = {
      "llvm.global_ctors", "llvm.global_dtors"};

  /// A word offset, and a position in Links that counts from 1; 0 for none.
  struct Known {
    /// Only for an id that is defined outside functions, or is one.
    uint32_t Definition = 0;
    uint32_t LastLink = 0;
  };
  struct Link {
    uint32_t Offset, Previous;
  };

  void index(spv::Instruction Inst);
  void indexString(spv::Instruction Inst);
  void indexDebugInfo();
  Known &add(spv::Id Name);
  void keepWith(spv::Id Owner, spv::Instruction Inst);

  uint32_t offsetOf(spv::Instruction Inst) const {
    return Inst.data() - words().data();
  }
  /// A null instruction for an id that is local or undefined.
  spv::Instruction find(spv::Id Name) const;
  /// A null instruction unless Inst belongs to a debug set.
  debug::DebugInst decode(spv::Instruction Inst) const;
  ExtInstSet setOf(spv::Instruction Extended) const;
  llvm::ArrayRef<spv::Instruction> mentionsOf(llvm::StringRef Name) const;
  static bool isVariable(spv::Instruction Inst) {
    return Inst && (Inst.opcode() == spv::Op::Variable ||
                    Inst.opcode() == spv::Op::UntypedVariableKHR);
  }

  spv::BinaryModule Binary;
  std::vector<Known> Ids;
  std::vector<Link> Links;
  /// What every slice has.
  std::vector<spv::Instruction> Common;
  /// What gives or mentions a symbol's name: entry points, linkage, strings.
  llvm::DenseMap<llvm::StringRef, llvm::SmallVector<spv::Instruction, 2>>
      Mentions;
  llvm::BumpPtrAllocator NameStorage;
  std::vector<llvm::StringRef> EntryPoints;
  llvm::SmallDenseMap<spv::Id, ExtInstSet> Sets;
  std::vector<debug::DebugInst> DebugInfo;
};

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_READER_SLICER_H
