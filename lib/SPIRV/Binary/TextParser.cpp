// Reads the text format. A line is an instruction. Files are edited by hand and
// their word counts go stale, so the words are counted afresh.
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

class Scanner {
public:
  explicit Scanner(std::string_view Text) : Text(Text) {
    if (Text.starts_with("\xEF\xBB\xBF"))
      Position = 3;
    size_t End = std::min(Text.find_first_of("\r\n"), Text.size());
    LineEnd = Text.substr(End, Text.substr(End, 2) == "\r\n" ? 2 : 1);
  }

  /// Moves to the next token on this line, if there is one.
  bool moreOnLine() {
    skipTo(Text.find_first_not_of(" \t", Position));
    if (Position < Text.size() && peek() == ';')
      skipTo(Text.find_first_of("\r\n", Position));
    return Position < Text.size() && peek() != '\n' && peek() != '\r';
  }

  /// Moves to the next token, if there is one.
  bool more() {
    while (!moreOnLine() && Position < Text.size())
      ++Position;
    return Position < Text.size();
  }

  char peek() const { return Text[Position]; }
  bool atNumber() {
    return moreOnLine() && (peek() == '-' || (peek() >= '0' && peek() <= '9'));
  }

  std::string_view token() {
    if (!moreOnLine())
      fail("the line ends too early");
    size_t Start = Position;
    skipTo(Text.find_first_of(" \t\r\n;", Position));
    return Text.substr(Start, Position - Start);
  }

  Word number() {
    std::string_view Digits = token();
    int64_t Value = 0;
    const char *End = Digits.data() + Digits.size();
    auto Result = std::from_chars(Digits.data(), End, Value);
    if (Result.ec != std::errc() || Result.ptr != End || Value < INT32_MIN ||
        Value > UINT32_MAX)
      fail(quote(Digits) + " is not a 32-bit decimal number");
    return Word(Value);
  }

  std::string string() {
    std::string Value;
    for (size_t I = Position + 1; I < Text.size(); ++I) {
      if (Text[I] == '"') {
        Position = I + 1;
        return Value;
      }
      if (Text[I] == '\0')
        fail("a string holds a null character");
      std::string_view Pair = Text.substr(I, 2);
      if (Pair == "\\\"" || (Pair == "\r\n" && Pair == LineEnd))
        ++I;
      Value += Text.substr(I, 1) == LineEnd ? '\n' : Text[I];
    }
    fail("a string has no closing quote");
  }

  static std::string quote(std::string_view Token) {
    std::string Shown(Token.substr(0, 80));
    std::ranges::replace_if(
        Shown, [](char C) { return C < ' ' || C > '~'; }, '?');
    return "'" + Shown + "'";
  }

  [[noreturn]] void fail(const std::string &Cause) const {
    size_t Line = 1 + std::ranges::count(Text.substr(0, Position),
                                         LineEnd == "\r" ? '\r' : '\n');
    throw LocatedFailure("invalid SPIR-V text at line " + std::to_string(Line) +
                         ": " + Cause);
  }

private:
  void skipTo(size_t Next) { Position = std::min(Next, Text.size()); }

  std::string_view Text;
  size_t Position = 0;
  /// That of the first line. In a string it stands for a line feed.
  std::string_view LineEnd;
};

class Parser {
public:
  explicit Parser(std::string_view Text) : In(Text) {}

  std::vector<Word> parse() {
    while (Words.size() < HeaderWords) {
      if (!In.more())
        In.fail("the module ends inside its header");
      Words.push_back(In.number());
    }
    while (In.more())
      instruction();
    return std::move(Words);
  }

private:
  Word name(Vocabulary Names) {
    std::string_view Name = In.token();
    if (Names == Vocabulary::None)
      In.fail("expected a number or a string, found " + In.quote(Name));
    // Two older decorations share their names with newer ones, whose first
    // operand is written as a name.
    if (Names == Vocabulary::Decoration && In.atNumber())
      if (auto Older = textValue(Names, "Legacy" + std::string(Name)))
        return *Older;
    if (std::optional<Word> Value = textValue(Names, Name))
      return *Value;
    In.fail("unknown name " + In.quote(Name));
  }

  Vocabulary vocabulary(std::span<const Word> Before) {
    Op Opcode = Op(Before[0]);
    if (Opcode == Op::ExtInst || Opcode == Op::ExtInstWithForwardRefsKHR)
      return Before.size() == 4 ? Imports[Before[3]] : Vocabulary::None;
    return vocabularyAfter(Before);
  }

  void instruction() {
    Word StatedSize = In.number();
    bool IsNamed = !In.atNumber();
    size_t Start = Words.size();
    Words.push_back(IsNamed ? name(Vocabulary::Opcode) : In.number());
    if (Words[Start] > 0xFFFF)
      In.fail("an opcode has 16 bits");
    while (In.moreOnLine()) {
      if (In.peek() == '"')
        appendString(Words, In.string());
      else if (In.atNumber())
        Words.push_back(In.number());
      else
        Words.push_back(name(vocabulary(std::span(Words).subspan(Start))));
    }

    size_t Size = Words.size() - Start;
    if (IsNamed && StatedSize == 0 && Size == 1)
      return Words.pop_back();
    if (!IsNamed && StatedSize != Size)
      In.fail("expected a word count and the name of an instruction");
    if (Size > MaxInstructionWords)
      In.fail("the instruction has more than 65535 words");
    Words[Start] |= Size << 16;
    if (Instruction Inst(&Words[Start]);
        Inst.opcode() == Op::ExtInstImport && Size > 2 && !(Words.back() >> 24))
      Imports[Inst[1]] = vocabularyOfImport(Inst.string(2));
  }

  Scanner In;
  std::vector<Word> Words;
  std::map<Id, Vocabulary> Imports;
};

} // namespace

bool isText(std::string_view Text) {
  Scanner In(Text);
  return In.more() && In.token() == std::to_string(MagicNumber);
}

std::vector<Word> parseText(std::string_view Text) {
  if (!isText(Text))
    throw Failure("not SPIR-V text: it does not start with the magic number");
  std::vector<Word> Words = Parser(Text).parse();
  // This checks the header.
  BinaryModule({reinterpret_cast<const char *>(Words.data()),
                Words.size() * sizeof(Word)});
  return Words;
}

} // namespace spirv_bridge::spv
