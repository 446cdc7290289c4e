// Assembles with spirv-as, which gets numbers for the names that it lacks.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/TextNames.h"
#include "Module/Instructions.h"
#include "Support/Failure.h"
#include "Tools/AssemblyText.h"
#include "Tools/Tokens.h"
#include "spirv-bridge/Binary.h"
#include "spirv-bridge/SPIRVTools.h"

#include "llvm/ADT/StringSet.h"

#include <deque>

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::OperandKind;
using spv::Word;

std::string number(Word Value) { return "!" + utostr(Value); }

/// OpUnknown counts each operand as one word, so a string must come as words.
void appendWords(SmallVectorImpl<std::string> &Out, StringRef Operand) {
  if (!Operand.starts_with("\""))
    return Out.push_back(Operand.str());
  std::string Text;
  for (size_t I = 1; I + 1 < Operand.size(); ++I)
    Text += Operand[I += Operand[I] == '\\'];
  SmallVector<Word> Words;
  spv::appendString(Words, Text);
  for (Word Each : Words)
    Out.push_back(number(Each));
}

/// Rewrites one statement as OpUnknown, with its enumerants as `!number`.
class Numberer {
public:
  Numberer(const Statement &Line, const spv::Token &Opcode)
      : Line(Line), Opcode(Opcode), IsForeign(isForeign(Opcode)) {
    for (spv::OperandInfo Operand : Opcode.operands())
      if (Operand.Kind != OperandKind::IdResult)
        Expected.push_back(Operand);
  }

  /// Nothing if spirv-as knows every name.
  std::optional<std::string> run() {
    SmallVector<std::string> Words;
    for (StringRef Text : Line.Operands)
      appendWords(Words, operand(Text));
    if (!IsForeign)
      return std::nullopt;
    if (!Line.Result.empty())
      Words.insert(Words.begin() + (Opcode.HasResultType && !Words.empty()),
                   Line.Result.str());
    return "OpUnknown(" + utostr(Opcode.Value) + ", " +
           utostr(Words.size() + 1) + ") " + join(Words, " ");
  }

private:
  std::string operand(StringRef Text) {
    if (Expected.empty())
      return Text.str();
    OperandKind Kind = Expected.front().Kind;
    if (Expected.front().Count != spv::Quantifier::Repeated)
      Expected.pop_front();
    if (float Real = 0;
        Kind == OperandKind::LiteralFloat && to_float(Text, Real))
      return number(bit_cast<Word>(Real));
    Word Value = 0;
    for (StringRef Name : split(Text, '|')) {
      const spv::Token *Found = spv::lookup(Kind, Name);
      if (!Found)
        return Text.str();
      Value |= Found->Value;
      IsForeign |= isForeign(*Found);
    }
    auto Tokens = tokensIn(Kind, Value);
    for (const spv::Token *Each : reverse(Tokens))
      Expected.insert(Expected.begin(), Each->operands().begin(),
                      Each->operands().end());
    return number(Value);
  }

  const Statement &Line;
  const spv::Token &Opcode;
  bool IsForeign;
  std::deque<spv::OperandInfo> Expected;
};

/// spirv-as imports any set whose name starts so.
constexpr StringLiteral ForeignSetPrefix = "NonSemantic.Foreign.";

std::string numberForeignTokens(StringRef Assembly) {
  std::string Out;
  StringSet<> ForeignSets;
  const char *Copied = Assembly.begin(), *End = Assembly.end();
  auto Replace = [&](const char *From, const char *To, const Twine &With) {
    Out.append(Copied, From) += With.str();
    Copied = To;
  };
  for (Statement Line; !(Line = takeStatement(Assembly)).Opcode.empty();) {
    ArrayRef<StringRef> Operands = Line.Operands;
    StringRef Name = Line.Opcode;
    const spv::Token *Opcode =
        Name.consume_front("Op") ? spv::lookup(OperandKind::Op, Name) : nullptr;
    if (Name == "ExtInstImport" && Operands.size() == 1) {
      StringRef Set = Operands[0].trim('"');
      if (!ForeignDebugInfo::isForeignSet(Set))
        continue;
      ForeignSets.insert(Line.Result);
      Replace(Set.begin(), Set.begin(), ForeignSetPrefix);
    } else if (Name.starts_with("ExtInst") && Operands.size() > 2) {
      StringRef Which = Operands[2];
      if (!ForeignSets.contains(Operands[1]) && Which != "DebugModuleINTEL")
        continue;
      if (auto Value = textValue(spv::Vocabulary::Debug, Which))
        Replace(Which.begin(), Which.end(), number(*Value));
    } else if (Opcode) {
      if (auto Numbered = Numberer(Line, *Opcode).run())
        Replace(Line.begin(), Line.end(), *Numbered);
    }
  }
  return Out.append(Copied, End);
}

std::string withNamesOfForeignSets(StringRef Binary) {
  spv::BinaryModule Module(Binary);
  spv::Encoder Out(Module);
  for (spv::Instruction Inst : Module) {
    StringRef Set =
        Inst.opcode() == spv::Op::ExtInstImport ? Inst.string(2) : "";
    if (!Set.consume_front(ForeignSetPrefix) ||
        !ForeignDebugInfo::isForeignSet(Set)) {
      Out.copy(Inst);
      continue;
    }
    std::vector<Word> Operands = {Inst[1]};
    spv::appendString(Operands, Set);
    Out.write(Inst.opcode(), Operands);
  }
  return asBytes(Out.Words).str();
}

/// For spirv-as only a line feed ends a comment, so after a bare carriage
/// return it would skip the rest of the file. Strings keep theirs.
std::string withLineFeeds(std::string Assembly) {
  const char *Gap = Assembly.data();
  for (StringRef Rest = Assembly;;) {
    StringRef Word = takeWord(Rest);
    size_t From = Gap - Assembly.data();
    size_t To = Word.empty() ? Assembly.size() : Word.data() - Assembly.data();
    for (size_t I = From; I < To; ++I)
      if (Assembly[I] == '\r' && Assembly[I + 1] != '\n')
        Assembly[I] = '\n';
    if (Word.empty())
      return Assembly;
    Gap = Word.end();
  }
}

/// spirv-dis states the version in a comment, which spirv-as does not read.
std::string environmentOf(StringRef Assembly) {
  StringRef Minor =
      Assembly.take_front(200).split("; Version: 1.").second.take_front();
  return ("--target-env=spv1." + (Minor >= "0" && Minor <= "6" ? Minor : "6"))
      .str();
}

} // namespace

Expected<std::string> assemble(StringRef Assembly, ProgramRunner Run) {
  // spirv-as would take it for the end of the file.
  if (Assembly.contains('\0'))
    return createStringError("the assembly holds a null character");
  Expected<std::string> Binary =
      Run("spirv-as", {"-", environmentOf(Assembly), "-o", "-"},
          withLineFeeds(numberForeignTokens(Assembly)));
  if (!Binary || !StringRef(*Binary).contains(ForeignSetPrefix))
    return Binary;
  return catchFailure([&]() -> Expected<std::string> {
    return withNamesOfForeignSets(*Binary);
  });
}

} // namespace spirv_bridge
