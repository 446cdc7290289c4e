// Which words of an instruction are ids. The core grammar says so for most; the
// rest depend on an extended instruction set, on a type or on the producer.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/Index.h"

namespace spirv_bridge::spv {
namespace {

using Visitor = std::function<void(const Word &)>;

void visitAll(std::span<const Word> Words, const Visitor &Visit) {
  for (const Word &Each : Words)
    Visit(Each);
}

/// Operands are one word each, and the last of Info may repeat.
void visitListed(std::span<const Word> Words, const Token *Info,
                 const Visitor &Visit) {
  if (!Info)
    return visitAll(Words, Visit);
  const std::span<const OperandInfo> Operands = Info->operands();
  for (size_t I = 0; I < Words.size() && !Operands.empty(); ++I) {
    const Category Kind =
        categoryOf(Operands[std::min(I, Operands.size() - 1)].Kind);
    if (Kind == Category::Id || Kind == Category::Composite)
      Visit(Words[I]);
  }
}

void visitDebugOperands(const Index &Module, DebugInst Inst,
                        const Visitor &Visit) {
  using enum DebugInst::Opcode;
  const std::span<const Word> Words = Inst.from(0);
  if (Inst.isNonSemantic())
    return visitAll(Words, Visit);
  auto Layout = OpenCLDebug(Inst.opcode());
  // The Khronos translator swaps these two opcodes, so the operands decide.
  if (Inst.is(DebugTypeTemplateTemplateParameter) ||
      Inst.is(DebugTypeTemplateParameterPack))
    Layout = Module.is(Inst.optional(1), Op::String)
                 ? OpenCLDebug::DebugTypeTemplateTemplateParameter
                 : OpenCLDebug::DebugTypeTemplateParameterPack;
  if (!Inst.is(DebugImportedEntity) || Inst.importedSource() == 2)
    return visitListed(Words, lookup(Layout), Visit);
  // The name, and the source, the entity and the parent after the spare word.
  for (const unsigned Place : {0, 3, 4, 7})
    Visit(Words[Place]);
}

/// The Khronos translator gives the memory operands of a predicated access as
/// constants, where the specification has literals.
bool hasMemoryOperandsById(const Index &Module, Instruction Inst) {
  const unsigned Mask = Inst.opcode() == Op::PredicatedLoadINTEL ? 6 : 4;
  return Module.binary().isFromKhronos() && Mask < Inst.size() &&
         Module.is(Inst[Mask], Op::Constant);
}

/// The literals of a switch are as wide as its selector.
unsigned caseWords(const Index &Module, Instruction Switch) {
  const Id Type = Module.definition(Switch[1]).resultType();
  if (!Module.is(Type, Op::TypeInt))
    throw Failure("the selector is not an integer");
  return (uint64_t(Module.find(Type)[2]) + 31) / 32;
}

} // namespace

void Index::forEachId(Instruction Inst, const Visitor &Visit) const {
  const Op Opcode = Inst.opcode();
  if (!lookup(Opcode) || isContinuation(Opcode))
    return visitAll(Inst.from(1), Visit);
  switch (Opcode) {
  case Op::ExtInst:
  case Op::ExtInstWithForwardRefsKHR: {
    const Word Number = Inst[4];
    visitAll(Inst.from(1).first(3), Visit);
    if (const DebugInst Debug = decode(Inst))
      return visitDebugOperands(*this, Debug, Visit);
    return visitListed(Inst.from(5),
                       instructionSet(Inst[3]) == InstructionSet::OpenCLStd
                           ? lookup(OpenCLStd(Number))
                           : nullptr,
                       Visit);
  }
  // The decoration or the mode may be one that the grammar lacks.
  case Op::DecorateId:
  case Op::ExecutionModeId:
  case Op::MemberDecorateIdEXT:
    visitAll(Inst.from(1).first(std::min(1U, Inst.size() - 1)), Visit);
    return visitAll(Inst.from(Opcode == Op::MemberDecorateIdEXT ? 4 : 3),
                    Visit);
  case Op::PredicatedLoadINTEL:
  case Op::PredicatedStoreINTEL:
    if (hasMemoryOperandsById(*this, Inst))
      return visitAll(Inst.from(1), Visit);
    break;
  default:
    break;
  }
  forEachOperand(
      Inst,
      [&](OperandKind Kind, std::span<const Word> Words) {
        if (categoryOf(Kind) == Category::Id)
          Visit(Words[0]);
      },
      Opcode == Op::Switch ? caseWords(*this, Inst) : 1);
}

} // namespace spirv_bridge::spv
