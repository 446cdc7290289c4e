// Spells debug instructions and their plain operands in the chosen format.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_DEBUGINFO_EMITTER_H
#define SPIRV_BRIDGE_DEBUGINFO_EMITTER_H

#include "Core/Writer.h"
#include "DebugInfo/Encoding.h"

namespace spirv_bridge::debug {

class Emitter {
public:
  explicit Emitter(Writer &W);

  /// The most operands that one instruction holds.
  static constexpr unsigned MaxOperands = spv::MaxInstructionWords - 5;

  /// Result is an id that was reserved for the instruction, or 0.
  Id emit(Opcode Code, llvm::ArrayRef<Word> Operands,
          Section Where = Section::NonSemantic, Id Result = 0);

  /// DebugInfoNone.
  Id none();
  bool isNone(Id Operand) const { return None && Operand == None; }
  /// A literal, or in a non-semantic set a constant.
  Word number(Word Value) { return NonSemantic ? W.uint32(Value) : Value; }
  /// The same for the position of a parameter.
  Word argumentNumber(Word Position);
  /// A constant of 32 bits if that holds the value, else of 64.
  Id integer(int64_t Value);
  /// An OpConstant with the bits of a number or of a null pointer, or 0.
  Id scalar(const llvm::Constant &C);
  /// The id of a constant that a variable has as its value, or 0. It brings no
  /// capability that a device may lack.
  Id constant(const llvm::Constant &C);

  /// An OpString with as much of Text as one can hold.
  Id string(llvm::StringRef Text);
  /// The OpString with the full path of File, which may be null.
  Id path(const llvm::DIFile *File) { return describe(File).Path; }
  /// The DebugSource for an instruction that has a line.
  Id source(const llvm::DIFile *File);
  /// The DebugSource with the checksum or the text of File.
  Id fullSource(const llvm::DIFile *File) { return describe(File).Full; }

  /// A DebugExpression, or 0 if the format cannot express Expr.
  Id expression(const llvm::DIExpression &Expr);

  void finish();

  Writer &W;
  /// Numbers are constants, not literals.
  const bool NonSemantic;
  /// The format is NonSemantic.Shader.DebugInfo.200.
  const bool Extended;
  /// The format has a published grammar, and we write only what the validator
  /// accepts. In the other formats we write all that drivers read.
  const bool Strict;
  const bool HasExtraOperations;

private:
  struct FileIds {
    Id Path = 0, Full = 0, Bare = 0;
  };
  FileIds &describe(const llvm::DIFile *File);
  Id bareSource(Id Path);
  Id sourceWithText(Words Operands, llvm::StringRef Text);
  bool encode(const llvm::DIExpression &Expr,
              llvm::SmallVectorImpl<Words> &Operations) const;

  Id Set, Void, None = 0;
  llvm::DenseMap<const llvm::DIFile *, FileIds> Files;
  llvm::DenseMap<const llvm::DIExpression *, Id> Expressions;

  static constexpr Word NumArgumentIds = 32;
  Id FirstArgumentId = 0;
  Word LastArgument = 0;
};

} // namespace spirv_bridge::debug

#endif // SPIRV_BRIDGE_DEBUGINFO_EMITTER_H
