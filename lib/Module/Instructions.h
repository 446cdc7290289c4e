// The classes of instructions that give a module its structure.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_MODULE_INSTRUCTIONS_H
#define SPIRV_BRIDGE_MODULE_INSTRUCTIONS_H

#include "Binary/BinaryModule.h"
#include "Module/Encoder.h"

namespace spirv_bridge::spv {

constexpr bool isVariable(Op Opcode) {
  return Opcode == Op::Variable || Opcode == Op::UntypedVariableKHR;
}

constexpr bool isPointerType(Op Opcode) {
  return Opcode == Op::TypePointer || Opcode == Op::TypeUntypedPointerKHR;
}

constexpr bool isExtended(Op Opcode) {
  return Opcode == Op::ExtInst || Opcode == Op::ExtInstWithForwardRefsKHR;
}

constexpr bool isExecutionMode(Op Opcode) {
  return Opcode == Op::ExecutionMode || Opcode == Op::ExecutionModeId;
}

constexpr bool appliesGroup(Op Opcode) {
  return Opcode == Op::GroupDecorate || Opcode == Op::GroupMemberDecorate;
}

/// Whether it holds further operands of the instruction before it.
constexpr bool isContinuation(Op Opcode) {
  return continuesDeclaration(Opcode) ||
         Opcode == Op::CompositeConstructContinuedINTEL;
}

inline bool isType(const Token &Info) {
  return Info.HasResult && !Info.HasResultType &&
         Info.name().starts_with("Type");
}

inline bool isType(Instruction Inst) { return isType(Inst.token()); }

constexpr bool isConstant(Op Opcode) {
  switch (Opcode) {
  case Op::Undef:
  case Op::PoisonKHR:
  case Op::ConstantTrue:
  case Op::ConstantFalse:
  case Op::Constant:
  case Op::ConstantComposite:
  case Op::ConstantCompositeReplicateEXT:
  case Op::ConstantSampler:
  case Op::ConstantNull:
  case Op::ConstantPipeStorage:
  case Op::ConstantFunctionPointerINTEL:
  case Op::SpecConstantTrue:
  case Op::SpecConstantFalse:
  case Op::SpecConstant:
  case Op::SpecConstantComposite:
  case Op::SpecConstantCompositeReplicateEXT:
  case Op::SpecConstantOp:
    return true;
  default:
    return false;
  }
}

/// Such a variable is a global, even where a producer has put it in a function.
inline bool isSharedVariable(Instruction Inst) {
  if (!isVariable(Inst.opcode()))
    return false;
  const auto Storage = StorageClass(Inst[3]);
  return Storage == StorageClass::CrossWorkgroup ||
         Storage == StorageClass::Workgroup ||
         Storage == StorageClass::UniformConstant;
}

/// 0 for a variable without one.
inline Id initializerOf(Instruction Variable) {
  const unsigned Place = Variable.opcode() == Op::UntypedVariableKHR ? 5 : 4;
  return Place < Variable.size() ? Variable[Place] : 0;
}

/// The id that Inst only says something about, and without which it has no use;
/// 0 for any other instruction.
Id subjectOf(Instruction Inst);

/// Copies Inst. An entry point's interface and the targets of a decoration
/// group lose the ids that are not kept.
void copyListing(Instruction Inst, const std::function<bool(Id)> &IsKept,
                 Encoder &Out);

/// Module lacks the definitions of some ids. This also leaves out what only
/// names, decorates or lists those ids, and the execution modes of functions
/// that are no longer entry points.
std::vector<Word> withoutDeadReferences(std::span<const Word> Module,
                                        const std::function<bool(Id)> &IsKept);

/// Those from OldDebug on say nothing of what a program computes.
enum class InstructionSet : uint8_t {
  Unknown,
  OpenCLStd,
  /// "DebugInfo", which orders its operands unlike the others. Nothing reads
  /// it.
  OldDebug,
  /// "SPIRV.debug".
  LegacyDebug,
  OpenCLDebug100,
  ShaderDebug100,
  ShaderDebug200,
  AuxData,
  OtherNonSemantic,
};
InstructionSet parseInstructionSet(std::string_view Name);

/// Starts the OpModuleProcessed, or the OpString, that names the compiler.
inline constexpr std::string_view ProducerPrefix = "Debug info producer: ";

/// An OpExtInst of a debug set, or a null one.
struct DebugInst {
  /// The sets agree on the numbers of the instructions that they share.
  using Opcode = ShaderDebug;
  static constexpr unsigned FirstOperand = 5;

  Instruction Inst;
  InstructionSet Set = InstructionSet::Unknown;

  explicit operator bool() const { return bool(Inst); }
  Id id() const { return Inst[2]; }
  Opcode opcode() const { return Opcode(Inst[4]); }
  bool is(Opcode Wanted) const { return Inst && opcode() == Wanted; }
  unsigned size() const { return Inst.size() - FirstOperand; }
  /// Throws Failure past the end.
  Word operator[](unsigned Index) const { return Inst[FirstOperand + Index]; }
  /// 0 past the end.
  Word optional(unsigned Index) const {
    return Index < size() ? (*this)[Index] : 0;
  }
  std::span<const Word> from(unsigned Index) const {
    return Inst.from(FirstOperand + Index);
  }

  /// The index of a DebugImportedEntity's source. The Khronos translator puts a
  /// spare word before it.
  unsigned importedSource() const {
    return !isNonSemantic() && size() > 7 ? 3 : 2;
  }

  bool isExtended() const { return Set == InstructionSet::ShaderDebug200; }
  bool isNonSemantic() const {
    return Set == InstructionSet::ShaderDebug100 || isExtended();
  }
};

} // namespace spirv_bridge::spv

#endif // SPIRV_BRIDGE_MODULE_INSTRUCTIONS_H
