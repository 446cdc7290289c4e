// How floating-point instructions round, and what they make of denormals.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_PTX_FLOATMODES_H
#define SPIRV_BRIDGE_PTX_FLOATMODES_H

#include "Binary/Grammar.h"

namespace llvm {
class Function;
class Instruction;
class MDNode;
class Module;
class Type;
} // namespace llvm

namespace spirv_bridge::ptx {

/// The execution modes for the numbers of one type.
struct FloatMode {
  spv::FPRoundingMode Rounding = spv::FPRoundingMode::RTE;
  bool Flushes = false;

  auto operator<=>(const FloatMode &) const = default;
};

/// What assignFloatModes chose for Ty, or its lanes, in F.
FloatMode floatModeOf(const llvm::Function &F, const llvm::Type *Ty);

/// The node {number, operands...} in the instruction's list, or null.
const llvm::MDNode *decorationOf(const llvm::Instruction &I,
                                 spv::Decoration Kind);
std::optional<spv::FPRoundingMode> statedRounding(const llvm::Instruction &I);
/// In ULPs.
std::optional<float> statedError(const llvm::Instruction &I);

/// Whether nothing asks for a division or a square root to be more accurate
/// than OpenCL's bounds: no decoration, mode or build option.
bool mayBeInexact(const llvm::Instruction &I);
/// Marks a division or a square root for Shortcuts.cpp.
void allowError(llvm::Instruction &I);
/// Whether the build options let F flush denormal floats.
bool mayFlush(const llvm::Function &F);

// Rounding.cpp
/// Rewrites the instructions whose modes are not IR's. Builtins must be gone,
/// and the libraries, which count on IR's modes, not yet linked.
void applyFloatModes(llvm::Function &F);

} // namespace spirv_bridge::ptx

#endif // SPIRV_BRIDGE_PTX_FLOATMODES_H
