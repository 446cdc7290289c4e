// Reads debug instructions in place, and the plain things that their operands
// name: numbers, strings, files and expressions.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_DEBUGINFO_DECODER_H
#define SPIRV_BRIDGE_DEBUGINFO_DECODER_H

#include "Core/Reader.h"
#include "DebugInfo/Encoding.h"

namespace spirv_bridge::debug {

using spv::DebugInst;

/// An id of the wrong kind reads as nothing: 0, "" or null.
class Decoder {
public:
  explicit Decoder(Reader &R) : R(R), Context(R.M.getContext()) {}

  DebugInst decode(spv::Instruction Inst) const { return R.Input.decode(Inst); }
  DebugInst decode(Id Result) const { return decode(R.find(Result)); }

  llvm::StringRef text(Id String) const;
  /// A constant, a global or a function.
  llvm::Constant *constant(Id Value);
  llvm::ConstantInt *integer(Id Value);
  uint64_t size(Id Value);
  /// An operand that is a literal or, in a non-semantic set, a constant.
  Word number(DebugInst Inst, unsigned Index);

  /// Call this for each DebugSource and DebugSourceContinued, in order.
  void noteSource(DebugInst Inst);
  /// Takes a DebugSource or its OpString. Null for a file without a name.
  llvm::DIFile *file(Id Source);

  /// Null unless LLVM can hold the expression.
  llvm::DIExpression *expression(Id Expression);

  Reader &R;
  llvm::LLVMContext &Context;

private:
  /// What all the DebugSources with one name say.
  struct FileInfo {
    std::optional<llvm::DIFile::ChecksumInfo<llvm::StringRef>> Checksum;
    llvm::SmallVector<llvm::StringRef, 1> Text;
    llvm::DIFile *File = nullptr;
  };
  void noteText(FileInfo &Info, llvm::StringRef Text);
  llvm::DIExpression *readExpression(DebugInst Expression);

  llvm::DenseMap<Id, FileInfo> Files;
  /// The name of the file whose text a DebugSourceContinued goes on with.
  Id ContinuedFile = 0;
  /// The bytes of source text so far. Pieces may repeat without end.
  size_t TextSize = 0;
  llvm::DenseMap<Id, llvm::DIExpression *> Expressions;
};

} // namespace spirv_bridge::debug

#endif // SPIRV_BRIDGE_DEBUGINFO_DECODER_H
