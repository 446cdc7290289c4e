// Changes the address spaces in every type of a module.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_IR_ADDRESSSPACES_H
#define SPIRV_BRIDGE_IR_ADDRESSSPACES_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <map>
#include <optional>

namespace llvm {
class Function;
class Module;
class TargetExtType;
class Type;
} // namespace llvm

namespace spirv_bridge {

struct Renumbering {
  /// A space without an entry keeps its number. Several may become one.
  std::map<unsigned, unsigned> Spaces;
  /// Where functions go; without it they stay.
  std::optional<unsigned> FunctionSpace = {};
  /// What to hold in place of an opaque type; without it they stay.
  llvm::function_ref<llvm::Type *(llvm::TargetExtType *)> ReplaceOpaque = {};
  /// The declarations that stay as they are. Their calls change all the same,
  /// and are left for the caller to mend.
  llvm::function_ref<bool(const llvm::Function &)> KeepsSignature = {};

  unsigned operator()(unsigned Space) const {
    auto Found = Spaces.find(Space);
    return Found == Spaces.end() ? Space : Found->second;
  }
};

/// Changes every type in M. Its data layout and symbols' names stay.
void renumberAddressSpaces(llvm::Module &M, const Renumbering &How);

/// Puts the functions in the lists of constructors and destructors in the data
/// layout's space for programs, as LLVM wants.
void renumberFunctionLists(llvm::Module &M);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_IR_ADDRESSSPACES_H
