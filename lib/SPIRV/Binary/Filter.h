// Copies a module, with changes or without some of its ids.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BINARY_FILTER_H
#define SPIRV_BRIDGE_BINARY_FILTER_H

#include "Binary/BinaryModule.h"

#include <initializer_list>

namespace spirv_bridge::spv {

/// The words of a new module with Source's header, and so with its ids.
class ModuleCopy {
public:
  explicit ModuleCopy(const BinaryModule &Source)
      : Words(Source.words().begin(), Source.words().begin() + HeaderWords) {}

  void write(Op Opcode, std::span<const Word> Operands) {
    Words.push_back(Word(Operands.size() + 1) << 16 | Word(Opcode));
    Words.insert(Words.end(), Operands.begin(), Operands.end());
  }
  void write(Op Opcode, std::initializer_list<Word> Operands) {
    write(Opcode, std::span(Operands.begin(), Operands.size()));
  }
  void copy(Instruction Inst) { write(Inst.opcode(), Inst.from(1)); }

  std::vector<Word> Words;
};

/// Module is a ModuleCopy without the definitions of some ids. This also
/// leaves out what only names, decorates or lists those ids, and the execution
/// modes of functions that are no longer entry points.
std::vector<Word> withoutDeadReferences(std::span<const Word> Module,
                                        const std::function<bool(Id)> &IsKept);

} // namespace spirv_bridge::spv

#endif // SPIRV_BRIDGE_BINARY_FILTER_H
