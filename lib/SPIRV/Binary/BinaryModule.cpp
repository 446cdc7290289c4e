// Checks the framing of a SPIR-V binary and walks operands by the grammar.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/BinaryModule.h"
#include "Binary/Failure.h"

#include <bit>
#include <cstring>

static_assert(std::endian::native == std::endian::little,
              "strings are read in place from little-endian words");

namespace spirv_bridge::spv {
namespace {

constexpr Word LatestVersion = 0x10600;

class OperandWalk {
public:
  using Visitor = std::function<void(OperandKind, std::span<const Word>)>;

  OperandWalk(Instruction Inst, const Visitor &Visit, unsigned CaseWords)
      : Rest(Inst.from(1)), Visit(Visit), CaseWords(CaseWords) {}

  void all(std::span<const OperandInfo> Operands) {
    list(Operands);
    while (!Rest.empty())
      take(OperandKind::LiteralInteger, 1);
  }

private:
  void list(std::span<const OperandInfo> Operands) {
    for (auto [Kind, Count] : Operands) {
      if (Count == Quantifier::One || !Rest.empty())
        operand(Kind);
      while (Count == Quantifier::Repeated && !Rest.empty())
        operand(Kind);
    }
  }

  Word take(OperandKind Kind, size_t Size) {
    if (Size == 0 || Size > Rest.size())
      throw Failure("the instruction lacks an operand of kind " +
                    std::string(nameOf(Kind)));
    std::span<const Word> Operand = Rest.first(Size);
    Rest = Rest.subspan(Size);
    Visit(Kind, Operand);
    return Operand[0];
  }

  void parameters(OperandKind Kind, Word Value) {
    if (const Token *Found = lookup(Kind, Value))
      list(Found->operands());
  }

  void operand(OperandKind Kind) {
    using enum OperandKind;
    switch (Kind) {
    case LiteralString:
      take(Kind, wordsOf(readString(Rest)));
      return;
    case LiteralContextDependentNumber:
      take(Kind, Rest.size());
      return;
    case LiteralSpecConstantOpInteger:
      if (const Token *Inner = lookup(Op, take(Kind, 1));
          Inner && Inner->HasResultType &&
          spv::Op(Inner->Value) != spv::Op::SpecConstantOp)
        list(Inner->operands().subspan(2));
      return;
    case PairLiteralIntegerIdRef:
      take(LiteralInteger, CaseWords);
      take(IdRef, 1);
      return;
    case PairIdRefLiteralInteger:
    case PairIdRefIdRef:
      take(IdRef, 1);
      take(Kind == PairIdRefIdRef ? IdRef : LiteralInteger, 1);
      return;
    default:
      break;
    }
    Word Value = take(Kind, 1);
    if (categoryOf(Kind) == Category::ValueEnum)
      parameters(Kind, Value);
    else if (categoryOf(Kind) == Category::BitEnum)
      for (; Value; Value &= Value - 1)
        parameters(Kind, Value & -Value);
  }

  std::span<const Word> Rest;
  const Visitor &Visit;
  unsigned CaseWords;
};

} // namespace

void Instruction::failTooShort() {
  throw Failure("the instruction has too few operands");
}

std::string_view Instruction::string(unsigned Index) const {
  return readString(from(Index));
}

const Token &Instruction::token() const {
  if (const Token *Found = lookup(opcode()))
    return *Found;
  throw Failure("the opcode is unknown");
}

std::string_view readString(std::span<const Word> Words) {
  std::string_view Bytes(reinterpret_cast<const char *>(Words.data()),
                         Words.size_bytes());
  size_t End = Bytes.find('\0');
  if (End == std::string_view::npos)
    throw Failure("a string runs past the end of the instruction");
  return Bytes.substr(0, End);
}

void forEachOperand(Instruction Inst, const OperandWalk::Visitor &Visit,
                    unsigned CaseWords) {
  OperandWalk(Inst, Visit, CaseWords).all(Inst.token().operands());
}

bool BinaryModule::hasMagicNumber(std::string_view Bytes) {
  return Bytes.starts_with("\x03\x02\x23\x07") ||
         Bytes.starts_with("\x07\x23\x02\x03");
}

BinaryModule::BinaryModule(std::string_view Bytes) {
  if (Bytes.empty())
    throw Failure("the input is empty");
  if (!hasMagicNumber(Bytes))
    throw Failure("not a SPIR-V module: invalid magic number");
  if (Bytes.size() < HeaderWords * sizeof(Word))
    throw Failure("invalid SPIR-V at word " +
                  std::to_string(Bytes.size() / sizeof(Word)) +
                  ": the module ends inside its header");
  Words.resize(Bytes.size() / sizeof(Word));
  std::memcpy(Words.data(), Bytes.data(), Words.size() * sizeof(Word));
  if (Words[0] != MagicNumber)
    for (Word &W : Words)
      W = __builtin_bswap32(W);

  if (version() < 0x10000 || version() > LatestVersion || version() & 0xFF)
    throw Failure("invalid SPIR-V at word 1: unsupported SPIR-V version "
                  "number " +
                  std::to_string(version()) + "; 1.0 to " +
                  versionName(LatestVersion) + " are supported");
  if (idBound() > MaxIdBound)
    throw Failure("invalid SPIR-V at word 3: the id bound " +
                  std::to_string(idBound()) + " is above the limit of " +
                  std::to_string(MaxIdBound));
  if (Words[4] != 0)
    throw Failure("invalid SPIR-V at word 4: unsupported instruction schema");

  for (size_t Offset = HeaderWords; Offset < Words.size();) {
    Instruction Inst(&Words[Offset]);
    if (Inst.size() == 0)
      fail(Inst, "its word count is 0");
    if (Inst.size() > Words.size() - Offset)
      fail(Inst, "the module ends inside this instruction");
    Offset += Inst.size();
  }
  if (Bytes.size() % sizeof(Word))
    throw Failure("invalid SPIR-V at word " + std::to_string(Words.size()) +
                  ": the module ends inside a word");
}

void BinaryModule::fail(Instruction Inst, std::string_view Cause) const {
  std::string Opcode = lookup(Inst.opcode()) ? "Op" : "opcode ";
  throw LocatedFailure(
      "invalid SPIR-V at word " + std::to_string(Inst.data() - Words.data()) +
      " (" + Opcode + nameOf(Inst.opcode()) + "): " + std::string(Cause));
}

} // namespace spirv_bridge::spv
