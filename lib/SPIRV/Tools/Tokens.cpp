// Looks up each token of an instruction in the grammar.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Tools/Tokens.h"
#include "Binary/Failure.h"
#include "Binary/TextNames.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spirv_bridge {

using spv::Op;
using spv::Word;

SmallVector<const spv::Token *, 1> tokensIn(spv::OperandKind Kind, Word Value) {
  SmallVector<const spv::Token *, 1> Tokens;
  auto Add = [&](Word Part) {
    if (const spv::Token *Found = spv::lookup(Kind, Part))
      Tokens.push_back(Found);
  };
  spv::Category Group = spv::categoryOf(Kind);
  if (Group == spv::Category::ValueEnum)
    Add(Value);
  else if (Group == spv::Category::BitEnum)
    for (; Value; Value &= Value - 1)
      Add(Value & -Value);
  return Tokens;
}

bool isForeign(const spv::Token &Token) {
  // SPIRV-Tools 2026 lists these kinds, but cannot parse or print them.
  return !Token.IsPublished || any_of(Token.operands(), [](auto Operand) {
    return Operand.Kind == spv::OperandKind::InitializationModeQualifier ||
           Operand.Kind == spv::OperandKind::LiteralFloat;
  });
}

SmallVector<const spv::Token *, 1> foreignTokens(spv::Instruction Inst) {
  SmallVector<const spv::Token *, 1> Found;
  // SPIRV-Tools may be newer than our grammar.
  if (!spv::lookup(Inst.opcode()))
    return Found;
  if (isForeign(Inst.token()))
    Found.push_back(&Inst.token());
  // Its cases cannot be told apart without the selector's type.
  if (Inst.opcode() == Op::Switch)
    return Found;
  spv::forEachOperand(Inst, [&](spv::OperandKind Kind, auto Words) {
    for (const spv::Token *Each : tokensIn(Kind, Words[0]))
      if (isForeign(*Each))
        Found.push_back(Each);
  });
  return Found;
}

void forEachInstruction(const spv::BinaryModule &Module,
                        function_ref<void(spv::Instruction)> Visit) {
  for (spv::Instruction Inst : Module) {
    try {
      Visit(Inst);
    } catch (const Failure &Cause) {
      Module.fail(Inst, Cause.what());
    }
  }
}

static bool isExtended(spv::Instruction Inst) {
  return Inst.opcode() == Op::ExtInst ||
         Inst.opcode() == Op::ExtInstWithForwardRefsKHR;
}

ForeignDebugInfo::ForeignDebugInfo(const spv::BinaryModule &Module) {
  constexpr Word LastPublishedOperation = 9; // Fragment
  std::map<spv::Id, Word> Constants;
  forEachInstruction(Module, [&](spv::Instruction Inst) {
    if (Inst.opcode() == Op::Extension) {
      IsForeign |=
          Inst.string(1) == spv::nameOf(spv::Extension::SPV_INTEL_debug_module);
    } else if (Inst.opcode() == Op::ExtInstImport) {
      std::string_view Name = Inst.string(2);
      IsForeign |= isForeignSet(Name);
      if (spv::vocabularyOfImport(Name) == spv::Vocabulary::Debug)
        Sets[Inst[1]] = Name.starts_with("NonSemantic.");
    } else if (Inst.opcode() == Op::Constant) {
      Constants[Inst[2]] = Inst[3];
    } else if (isExtended(Inst) && Sets.contains(Inst[3]) &&
               spv::OpenCLDebug(Inst[4]) == spv::OpenCLDebug::DebugOperation) {
      Word Operation = Sets[Inst[3]] ? Constants[Inst[5]] : Inst[5];
      IsForeign |= Operation > LastPublishedOperation;
    }
  });
}

bool ForeignDebugInfo::contains(spv::Instruction Inst) const {
  return IsForeign && (Inst.opcode() == Op::ExtInstImport
                           ? Sets.contains(Inst[1])
                           : isExtended(Inst) && Sets.contains(Inst[3]));
}

bool ForeignDebugInfo::isLiteral(spv::Instruction Inst, unsigned Index) const {
  constexpr unsigned FirstOperand = 5;
  if (!isExtended(Inst) || Index < FirstOperand || Sets.at(Inst[3]))
    return false;
  auto Which = spv::OpenCLDebug(Inst[4]);
  const spv::Token *Known = spv::lookup(Which);
  if (!Known || Known->operands().empty() || Inst[Index] == 0)
    return true;
  std::span<const spv::OperandInfo> Operands = Known->operands();
  size_t Position = Index - FirstOperand;
  // Drivers expect one operand more than the specification has, as the third.
  if (Which == spv::OpenCLDebug::DebugImportedEntity && Position > 2 &&
      Inst.size() - FirstOperand > Operands.size())
    --Position;
  spv::OperandKind Kind =
      Operands[std::min(Position, Operands.size() - 1)].Kind;
  return Kind != spv::OperandKind::IdRef &&
         Kind != spv::OperandKind::PairIdRefIdRef;
}

} // namespace spirv_bridge
