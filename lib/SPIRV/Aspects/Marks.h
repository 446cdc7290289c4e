// Aspect metadata, in the flat shape `{i32 6}` and in pairs, `{{"fp64", i32
// 6}}`.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_ASPECTS_MARKS_H
#define SPIRV_BRIDGE_ASPECTS_MARKS_H

#include "Binary/Requirements.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Module.h"

namespace spirv_bridge {

inline constexpr llvm::StringLiteral UsedAspectsName = "sycl_used_aspects";
inline constexpr llvm::StringLiteral DeclaredAspectsName =
    "sycl_declared_aspects";
inline constexpr llvm::StringLiteral TypeAspectsName =
    "sycl_types_that_use_aspects";

/// The list that F carries as the attachment Kind, if it has one.
std::optional<spv::AspectMarks> readMarks(const llvm::Function &F,
                                          llvm::StringRef Kind);
void writeMarks(llvm::Function &F, llvm::StringRef Kind,
                const spv::AspectMarks &Marks);

/// The aspects of each tagged structure, by its name.
using TypeMarks = llvm::MapVector<llvm::StringRef, spv::AspectMarks>;
TypeMarks readTypeMarks(const llvm::Module &M);
void writeTypeMarks(llvm::Module &M, llvm::StringRef Type,
                    const spv::AspectMarks &Marks);

} // namespace spirv_bridge

#endif
