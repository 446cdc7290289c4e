// Writes a module in the text format.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/Failure.h"
#include "Binary/Text.h"
#include "Binary/TextNames.h"

#include <algorithm>
#include <charconv>
#include <map>

namespace spirv_bridge::spv {
namespace {

class Printer {
public:
  std::string print(const BinaryModule &Binary) {
    Out.reserve(Binary.words().size() * 8);
    for (Word W : Binary.words().first(HeaderWords))
      number(W);
    Out += '\n';
    for (Instruction Inst : Binary) {
      // The blank line goes after the last part of a long composite.
      if (continuesDeclaration(Inst.opcode()) && Out.ends_with("\n\n"))
        Out.pop_back();
      blankLinesBefore(Inst.opcode());
      instruction(Inst);
      if (hasBlankLineAfter(Inst.opcode()))
        Out += '\n';
    }
    enter(Section::Functions);
    return std::move(Out);
  }

private:
  enum class Section { Declarations, DebugInfo, Functions };

  /// A blank line ends each section, also an empty one.
  void enter(Section Next) {
    if (Next > Current)
      Out.append(int(Next) - int(Current), '\n');
    Current = std::max(Current, Next);
  }

  void blankLinesBefore(Op Opcode) {
    if (Opcode == Op::ExtInst || Opcode == Op::ExtInstWithForwardRefsKHR)
      enter(Section::DebugInfo);
    else if (Opcode == Op::Function)
      enter(Section::Functions);
    else if (Opcode == Op::Label || Opcode == Op::FunctionEnd)
      Out += '\n';
  }

  static bool hasBlankLineAfter(Op Opcode) {
    return Opcode == Op::FunctionEnd || Opcode == Op::TypeStruct ||
           Opcode == Op::ConstantComposite ||
           Opcode == Op::SpecConstantComposite || continuesDeclaration(Opcode);
  }

  void number(Word Value) {
    char Digits[10];
    Out.append(Digits, std::to_chars(Digits, std::end(Digits), Value).ptr);
    Out += ' ';
  }

  void token(Vocabulary Names, Word Value) {
    std::string_view Name =
        Names == Vocabulary::None ? "" : textName(Names, Value);
    if (Name.empty())
      return number(Value);
    Out.append(Name) += ' ';
  }

  void string(std::span<const Word> Words) {
    std::string_view String = readString(Words);
    // Only quotes have an escape, so this one could not be read back.
    if (String.ends_with('\\')) {
      for (Word W : Words)
        number(W);
      return;
    }
    Out += '"';
    for (char C : String) {
      if (C == '"')
        Out += '\\';
      Out += C;
    }
    Out += "\" ";
  }

  void operands(Instruction Inst) {
    forEachOperand(Inst, [&](OperandKind Kind, std::span<const Word> Words) {
      if (Kind == OperandKind::LiteralString)
        return string(Words);
      if (Kind == OperandKind::LiteralExtInstInteger)
        return token(Imports[Inst[3]], Words[0]);
      for (const Word &W : Words)
        token(vocabularyAfter({Inst.data(), &W}), W);
    });
    if (Inst.opcode() == Op::ExtInstImport)
      Imports[Inst[1]] = vocabularyOfImport(Inst.string(2));
  }

  void instruction(Instruction Inst) {
    number(Inst.size());
    token(Vocabulary::Opcode, Word(Inst.opcode()));
    size_t Start = Out.size();
    try {
      operands(Inst);
    } catch (const Failure &) {
      // The format is for looking into modules, unknown and broken ones too.
      Out.resize(Start);
      for (Word W : Inst.from(1))
        number(W);
    }
    Out += '\n';
  }

  std::string Out;
  std::map<Id, Vocabulary> Imports;
  Section Current = Section::Declarations;
};

} // namespace

std::string printText(const BinaryModule &Binary) {
  return Printer().print(Binary);
}

} // namespace spirv_bridge::spv
