// Prints a module with spirv-dis. An instruction that it does not know goes to
// it as one that it does know, with the same ids. We then print that line
// ourselves, with the names that spirv-dis gave the ids.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/TextNames.h"
#include "Module/Instructions.h"
#include "Support/Failure.h"
#include "Tools/AssemblyText.h"
#include "Tools/HWThreadTokens.h"
#include "Tools/Tokens.h"
#include "spirv-bridge/Binary.h"
#include "spirv-bridge/SPIRVTools.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/SmallString.h"

#include <set>

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Instruction;
using spv::Op;
using spv::OperandKind;
using spv::Word;

std::string quoted(StringRef Text) {
  std::string Out = "\"";
  for (char C : Text) {
    if (C == '"' || C == '\\')
      Out += '\\';
    Out += C;
  }
  return Out + '"';
}

/// A value that has no name is written as spirv-as takes any word.
std::string enumerant(OperandKind Kind, Word Value) {
  SmallVector<std::string_view> Names;
  Word Named = 0;
  for (const spv::Token *Each : tokensIn(Kind, Value)) {
    Names.push_back(Each->name());
    Named |= Each->Value;
  }
  if (Named != Value)
    return "!" + utostr(Value);
  return Names.empty() ? spv::nameOf(Kind, 0) : join(Names, "|");
}

/// The pairs of an array and a distance, which no grammar can describe: their
/// count is a parameter of the loop control at Mask.
std::span<const Word> dependencyArrays(Instruction Loop, unsigned Mask) {
  unsigned Next = Mask + 1;
  for (const spv::Token *Bit : tokensIn(OperandKind::LoopControl, Loop[Mask])) {
    if (spv::LoopControl(Bit->Value) ==
        spv::LoopControl::DependencyArrayALTERA) {
      std::span<const Word> Rest = Loop.from(Next + 1);
      return Rest.first(2 * std::min<size_t>(Loop[Next], Rest.size() / 2));
    }
    Next += Bit->operands().size();
  }
  return {};
}

class Printer {
public:
  explicit Printer(StringRef Binary) : Module(Binary), Debug(Module) {
    forEachInstruction(Module, [&](Instruction Inst) {
      LocalIds.insert(namedLocalHWThreadId(Inst));
    });
  }

  std::vector<Word> withStandIns() const {
    spv::Encoder Out(Module);
    forEachInstruction(Module, [&](Instruction Inst) {
      if (needsStandIn(Inst))
        writeStandIn(Inst, Out);
      else
        Out.copy(Inst);
    });
    return std::move(Out.Words);
  }

  /// Assembly is what spirv-dis made of withStandIns().
  std::string restore(StringRef Assembly) const {
    std::string Out;
    const char *Copied = Assembly.begin(), *End = Assembly.end();
    forEachInstruction(Module, [&](Instruction Inst) {
      Statement Line = takeStatement(Assembly);
      if (Line.Opcode.empty())
        fail("spirv-dis did not print it");
      if (!needsStandIn(Inst))
        return;
      Out.append(Copied, Line.Opcode.begin()) += print(Inst, Line);
      Copied = Line.end();
    });
    return Out.append(Copied, End);
  }

private:
  bool needsStandIn(Instruction Inst) const {
    // spirv-dis prints nothing for a number of more than 64 bits.
    bool IsWide =
        (Inst.opcode() == Op::Constant || Inst.opcode() == Op::SpecConstant) &&
        Inst.size() > 5;
    return IsWide || Debug.contains(Inst) || !foreignTokens(Inst).empty();
  }

  void writeStandIn(Instruction Inst, spv::Encoder &Out) const {
    // Its constants need a width.
    if (Inst.opcode() == Op::TypeFloat)
      return Out.write(Op::TypeInt, Inst[1], Inst[2], 0);
    std::vector<Word> Operands;
    forEachOperand(Inst, [&](OperandKind Kind, std::span<const Word> Words) {
      if (spv::categoryOf(Kind) == spv::Category::Id)
        Operands.push_back(Words[0]);
    });
    // spirv-dis only parses, so any instruction that takes a list will do.
    Out.write(Inst.resultType() ? Op::CompositeConstruct
              : Inst.result()
                  ? (Operands.size() > 1 ? Op::TypeStruct : Op::Label)
              : Operands.empty() ? Op::Nop
                                 : Op::GroupDecorate,
              Operands);
  }

  void forEachOperand(
      Instruction Inst,
      function_ref<void(OperandKind, std::span<const Word>)> Visit) const {
    bool IsDebug = Debug.contains(Inst);
    std::span<const Word> Pairs;
    spv::forEachOperand(Inst, [&](OperandKind Kind, auto Words) {
      unsigned Index = Words.data() - Inst.data();
      if (Kind == OperandKind::LoopControl)
        Pairs = dependencyArrays(Inst, Index);
      else if (IsDebug && Debug.isLiteral(Inst, Index))
        Kind = OperandKind::LiteralContextDependentNumber;
      else if (!Pairs.empty() && Words.data() == Pairs.data())
        Kind = OperandKind::IdRef;
      if (Kind == OperandKind::IdRef && !Pairs.empty())
        Pairs = Pairs.subspan(2);
      Visit(Kind, Words);
    });
  }

  /// From the opcode on.
  std::string print(Instruction Inst, const Statement &StandIn) const {
    std::string Out = "Op" + spv::nameOf(Inst.opcode());
    ArrayRef<StringRef> IdNames = StandIn.Operands;
    forEachOperand(Inst, [&](OperandKind Kind, std::span<const Word> Words) {
      if (Kind == OperandKind::IdResult)
        return;
      Out += ' ';
      if (spv::categoryOf(Kind) != spv::Category::Id) {
        Out += literal(Inst, Kind, Words);
        return;
      }
      if (IdNames.empty())
        fail("spirv-dis did not print all its operands");
      Out += IdNames.front();
      IdNames = IdNames.drop_front();
    });
    return Out;
  }

  std::string literal(Instruction Inst, OperandKind Kind,
                      std::span<const Word> Words) const {
    Word Value = Words[0];
    if (Kind == OperandKind::LiteralString)
      return quoted(spv::readString(Words));
    if (Kind == OperandKind::LiteralExtInstInteger)
      if (auto Name = textName(spv::Vocabulary::Debug, Value); !Name.empty())
        return std::string(Name);
    if (Kind == OperandKind::BuiltIn && LocalIds.contains(Inst[1]) &&
        spv::BuiltIn(Value) == spv::BuiltIn::HWThreadIDINTEL)
      return "HWThreadIDINTEL";
    if (spv::categoryOf(Kind) != spv::Category::Literal)
      return enumerant(Kind, Value);
    if (Kind == OperandKind::LiteralFloat) {
      SmallString<16> Text;
      APFloat(bit_cast<float>(Value)).toString(Text);
      return Text.str().str();
    }
    if (Kind != OperandKind::LiteralContextDependentNumber)
      return utostr(Value);
    SmallVector<std::string> Parts;
    for (Word Part : Words)
      Parts.push_back("!" + utostr(Part));
    return join(Parts, " ");
  }

  spv::BinaryModule Module;
  ForeignDebugInfo Debug;
  std::set<spv::Id> LocalIds;
};

} // namespace

Expected<std::string> disassemble(StringRef Binary, ProgramRunner Run) {
  return catchFailure([&]() -> Expected<std::string> {
    Printer Print(Binary);
    Expected<std::string> Assembly =
        Run("spirv-dis", {"-", "--no-color"}, asBytes(Print.withStandIns()));
    if (!Assembly)
      return Assembly.takeError();
    return Print.restore(*Assembly);
  });
}

} // namespace spirv_bridge
