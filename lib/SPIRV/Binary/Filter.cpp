// Which instructions go when an id goes.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/Filter.h"

#include <set>

namespace spirv_bridge::spv {
namespace {

/// The id that Inst says something about, and without which it has no use.
std::optional<Id> subjectOf(Instruction Inst) {
  switch (Inst.opcode()) {
  case Op::EntryPoint:
    return Inst[2];
  case Op::Name:
  case Op::MemberName:
  case Op::Decorate:
  case Op::DecorateId:
  case Op::DecorateString:
  case Op::MemberDecorate:
  case Op::MemberDecorateString:
  case Op::GroupDecorate:
  case Op::GroupMemberDecorate:
  case Op::TypeForwardPointer:
    return Inst[1];
  default:
    return std::nullopt;
  }
}

/// The word at which a list of such ids starts; Inst's size if it has none.
unsigned listStart(Instruction Inst) {
  switch (Inst.opcode()) {
  case Op::EntryPoint:
    return 3 + wordsOf(Inst.string(3));
  case Op::GroupDecorate:
  case Op::GroupMemberDecorate:
    return 2;
  default:
    return Inst.size();
  }
}

} // namespace

std::vector<Word> withoutDeadReferences(std::span<const Word> Module,
                                        const std::function<bool(Id)> &IsKept) {
  std::vector<Word> Out(Module.begin(), Module.begin() + HeaderWords);
  Out.reserve(Module.size());
  std::set<Id> EntryPoints;
  for (Instruction Inst(Module.data() + HeaderWords);
       Inst.data() != Module.data() + Module.size(); Inst = Inst.next()) {
    Op Opcode = Inst.opcode();
    if (std::optional<Id> Subject = subjectOf(Inst);
        Subject && !IsKept(*Subject))
      continue;
    if (Opcode == Op::EntryPoint)
      EntryPoints.insert(Inst[2]);
    if ((Opcode == Op::ExecutionMode || Opcode == Op::ExecutionModeId) &&
        !EntryPoints.contains(Inst[1]))
      continue;
    size_t Start = Out.size();
    unsigned Item = listStart(Inst);
    unsigned ItemWords = Opcode == Op::GroupMemberDecorate ? 2 : 1;
    Out.insert(Out.end(), Inst.data(), Inst.data() + Item);
    for (; Item < Inst.size(); Item += ItemWords)
      if (IsKept(Inst[Item]))
        for (unsigned Part = 0; Part < ItemWords; ++Part)
          Out.push_back(Inst[Item + Part]);
    Out[Start] = Word(Out.size() - Start) << 16 | Word(Opcode);
  }
  return Out;
}

} // namespace spirv_bridge::spv
