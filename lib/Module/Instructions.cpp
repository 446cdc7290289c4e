// Which instructions go when an id goes, and the extended instruction sets.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/Instructions.h"

#include <set>

namespace spirv_bridge::spv {

Id subjectOf(Instruction Inst) {
  switch (Inst.opcode()) {
  case Op::EntryPoint:
    return Inst[2];
  case Op::ExecutionMode:
  case Op::ExecutionModeId:
  case Op::Name:
  case Op::MemberName:
  case Op::Decorate:
  case Op::DecorateId:
  case Op::DecorateString:
  case Op::MemberDecorate:
  case Op::MemberDecorateString:
  case Op::MemberDecorateIdEXT:
  case Op::GroupDecorate:
  case Op::GroupMemberDecorate:
  case Op::TypeForwardPointer:
    return Inst[1];
  default:
    return 0;
  }
}

void copyListing(Instruction Inst, const std::function<bool(Id)> &IsKept,
                 Encoder &Out) {
  const Op Opcode = Inst.opcode();
  if (Opcode != Op::EntryPoint && !appliesGroup(Opcode))
    return Out.copy(Inst);
  unsigned Item = Opcode == Op::EntryPoint ? 3 + wordsOf(Inst.string(3))
                                           : std::min(2U, Inst.size());
  const unsigned ItemWords = Opcode == Op::GroupMemberDecorate ? 2 : 1;
  std::vector<Word> Operands(Inst.data() + 1, Inst.data() + Item);
  for (; Item < Inst.size(); Item += ItemWords)
    if (IsKept(Inst[Item]))
      for (unsigned Part = 0; Part < ItemWords; ++Part)
        Operands.push_back(Inst[Item + Part]);
  Out.write(Opcode, Operands);
}

std::vector<Word> withoutDeadReferences(std::span<const Word> Module,
                                        const std::function<bool(Id)> &IsKept) {
  Encoder Out;
  Out.append(Module.first(HeaderWords));
  std::set<Id> EntryPoints;
  for (Instruction Inst(Module.data() + HeaderWords);
       Inst.data() != Module.data() + Module.size(); Inst = Inst.next()) {
    const Id Subject = subjectOf(Inst);
    if (Subject &&
        !(isExecutionMode(Inst.opcode()) ? EntryPoints.contains(Subject)
                                         : IsKept(Subject)))
      continue;
    if (Inst.opcode() == Op::EntryPoint)
      EntryPoints.insert(Subject);
    copyListing(Inst, IsKept, Out);
  }
  return std::move(Out.Words);
}

InstructionSet parseInstructionSet(std::string_view Name) {
  using enum InstructionSet;
  constexpr std::pair<std::string_view, InstructionSet> Sets[] = {
      {"OpenCL.std", OpenCLStd},
      {"DebugInfo", OldDebug},
      {"SPIRV.debug", LegacyDebug},
      {"OpenCL.DebugInfo.100", OpenCLDebug100},
      {"NonSemantic.Shader.DebugInfo.100", ShaderDebug100},
      {"NonSemantic.Shader.DebugInfo.200", ShaderDebug200},
      {"NonSemantic.AuxData", AuxData}};
  for (const auto &[Known, Set] : Sets)
    if (Name == Known)
      return Set;
  return Name.starts_with("NonSemantic.") ? OtherNonSemantic : Unknown;
}

} // namespace spirv_bridge::spv
