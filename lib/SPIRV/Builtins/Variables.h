// Builtin variables: their names in OpenCL C, and the loads that read them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BUILTINS_VARIABLES_H
#define SPIRV_BRIDGE_BUILTINS_VARIABLES_H

#include "Binary/Grammar.h"
#include "spirv-bridge/Options.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class GlobalVariable;
class IRBuilderBase;
class Module;
class Type;
class Value;
} // namespace llvm

namespace spirv_bridge {

inline bool isSubgroupMask(spv::BuiltIn Variable) {
  return Variable >= spv::BuiltIn::SubgroupEqMask &&
         Variable <= spv::BuiltIn::SubgroupLtMask;
}

/// A variable that OpenCL C reads with a function.
struct VariableRow {
  llvm::StringLiteral Name;
  spv::BuiltIn Variable;
  /// Set if the function takes a dimension: its value for one past the third.
  std::optional<unsigned> BeyondLast = {};
};
const VariableRow *findVariable(llvm::StringRef Name);
const VariableRow *findVariable(spv::BuiltIn Variable);

/// The name of the global that stands for the variable or function Symbol.
std::string variableName(llvm::StringRef Symbol, spv::BuiltIn Variable);

/// Returns the value of a variable, or, given a Lane, of that element.
using VariableReader = llvm::function_ref<llvm::Value *(
    llvm::IRBuilderBase &B, llvm::GlobalVariable &Variable, llvm::Value *Lane)>;

/// Replaces everything that reads these variables, through any casts and
/// offsets, and erases them. Where an address is needed, it is a copy's.
void replaceVariables(llvm::ArrayRef<llvm::GlobalVariable *> Variables,
                      VariableReader Read);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_BUILTINS_VARIABLES_H
