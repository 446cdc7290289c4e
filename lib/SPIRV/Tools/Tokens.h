// Finds the tokens of a module that SPIRV-Tools does not know.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_TOOLS_TOKENS_H
#define SPIRV_BRIDGE_TOOLS_TOKENS_H

#include "Binary/BinaryModule.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <map>

namespace spirv_bridge {

/// The enumerant, or each bit of the mask. Values that the grammar lacks, and
/// operands of other kinds, have none.
llvm::SmallVector<const spv::Token *, 1> tokensIn(spv::OperandKind Kind,
                                                  spv::Word Value);

/// Whether SPIRV-Tools would stop at it.
bool isForeign(const spv::Token &Token);
/// Those among Inst's opcode and operands.
llvm::SmallVector<const spv::Token *, 1> foreignTokens(spv::Instruction Inst);

/// Calls Visit for each instruction, and says where it was if Visit fails.
void forEachInstruction(const spv::BinaryModule &Module,
                        llvm::function_ref<void(spv::Instruction)> Visit);

/// Debug info that no published grammar describes: two instruction sets, and
/// the others in a module that adds operations or source modules to them.
class ForeignDebugInfo {
public:
  static bool isForeignSet(std::string_view Name) {
    return Name == "SPIRV.debug" || Name == "NonSemantic.Shader.DebugInfo.200";
  }

  explicit ForeignDebugInfo(const spv::BinaryModule &Module);

  /// Whether Inst imports such a set, or is an instruction of one.
  bool contains(spv::Instruction Inst) const;
  /// Whether the word at Index of such an instruction is a literal.
  bool isLiteral(spv::Instruction Inst, unsigned Index) const;

private:
  /// For each debug set, whether it is non-semantic.
  std::map<spv::Id, bool> Sets;
  bool IsForeign = false;
};

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_TOOLS_TOKENS_H
