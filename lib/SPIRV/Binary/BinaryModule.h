// A checked view of a SPIR-V binary: its header, instructions and operands.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BINARY_BINARYMODULE_H
#define SPIRV_BRIDGE_BINARY_BINARYMODULE_H

#include "Binary/Grammar.h"

#include <functional>
#include <vector>

namespace spirv_bridge::spv {

/// One instruction, read in place. Accessors throw Failure past its end.
class Instruction {
public:
  Instruction() = default;
  explicit Instruction(const Word *First) : First(First) {}

  explicit operator bool() const { return First; }
  bool operator==(const Instruction &) const = default;

  Op opcode() const { return Op(*First & 0xFFFF); }
  /// The number of words, with the one that holds the opcode.
  unsigned size() const { return *First >> 16; }
  const Word *data() const { return First; }
  Instruction next() const { return Instruction(First + size()); }

  /// Words are numbered as in the specification: 0 holds the opcode.
  Word operator[](unsigned Index) const {
    if (Index >= size())
      failTooShort();
    return First[Index];
  }
  /// The words from Index on; empty past the end.
  std::span<const Word> from(unsigned Index) const {
    return Index < size() ? std::span(First + Index, size() - Index)
                          : std::span<const Word>();
  }
  /// The string that starts at word Index; it takes wordsOf(String) words.
  std::string_view string(unsigned Index) const;

  /// The grammar's entry; throws Failure for an unknown opcode.
  const Token &token() const;
  /// 0 if the instruction has none.
  Id resultType() const { return token().HasResultType ? (*this)[1] : 0; }
  Id result() const {
    const Token &Info = token();
    return Info.HasResult ? (*this)[1 + Info.HasResultType] : 0;
  }

private:
  [[noreturn]] static void failTooShort();

  const Word *First = nullptr;
};

constexpr unsigned wordsOf(std::string_view String) {
  return String.size() / sizeof(Word) + 1;
}
/// The string at the start of Words; throws Failure if it has no end.
std::string_view readString(std::span<const Word> Words);
/// Appends String, terminated and padded, to a vector of words.
template <typename Vector>
void appendString(Vector &Words, std::string_view String) {
  size_t Start = Words.size();
  Words.resize(Start + wordsOf(String));
  String.copy(reinterpret_cast<char *>(&Words[Start]), String.size());
}

/// Calls Visit for each operand in turn: result type and result, the
/// parameters of enumerants and the operands of an OpSpecConstantOp included,
/// pairs split. Words that the grammar does not account for come as literals.
/// The literals of an OpSwitch are as wide as its selector: CaseWords.
void forEachOperand(
    Instruction Inst,
    const std::function<void(OperandKind, std::span<const Word>)> &Visit,
    unsigned CaseWords = 1);

/// Owns a module's words, in the host's byte order.
class BinaryModule {
public:
  /// Above this a module is refused. It is the limit that the specification
  /// asks every consumer to reach, times four.
  static constexpr Id MaxIdBound = 1 << 24;

  /// Takes either byte order. Throws Failure unless the header is sound and
  /// the word counts cover the module exactly.
  explicit BinaryModule(std::string_view Bytes);

  static bool hasMagicNumber(std::string_view Bytes);

  Word version() const { return Words[1]; }
  Word generator() const { return Words[2]; }
  /// Whether the Khronos translator wrote it. That departs from a few
  /// specifications.
  bool isFromKhronos() const { return generator() >> 16 == 6; }
  Id idBound() const { return Words[3]; }
  std::span<const Word> words() const { return Words; }

  struct Iterator {
    Instruction Current;
    Instruction operator*() const { return Current; }
    void operator++() { Current = Current.next(); }
    bool operator==(const Iterator &) const = default;
  };
  Iterator begin() const { return {Instruction(Words.data() + HeaderWords)}; }
  Iterator end() const { return {Instruction(Words.data() + Words.size())}; }

  /// Throws a LocatedFailure that gives the word offset and opcode of Inst.
  [[noreturn]] void fail(Instruction Inst, std::string_view Cause) const;

private:
  std::vector<Word> Words;
};

} // namespace spirv_bridge::spv

#endif // SPIRV_BRIDGE_BINARY_BINARYMODULE_H
