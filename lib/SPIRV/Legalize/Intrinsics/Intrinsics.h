// The families of intrinsics. docs/intrinsics.md lists what becomes of each.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_LEGALIZE_INTRINSICS_INTRINSICS_H
#define SPIRV_BRIDGE_LEGALIZE_INTRINSICS_INTRINSICS_H

#include "Legalize/Passes.h"

#include "llvm/IR/IntrinsicInst.h"

namespace spirv_bridge {

/// Like an InstructionPass, but null for an intrinsic of another family.
using IntrinsicFamily = llvm::Value *(llvm::IntrinsicInst &Call, Rebuilder &R);

IntrinsicFamily lowerBFloatIntrinsic;
IntrinsicFamily lowerFloatIntrinsic;
IntrinsicFamily lowerIntegerIntrinsic;
IntrinsicFamily lowerMemoryIntrinsic;
IntrinsicFamily lowerVectorIntrinsic;
IntrinsicFamily lowerPredicatedIntrinsic;
IntrinsicFamily lowerRoundingIntrinsic;

using Expansion =
    llvm::function_ref<llvm::Value *(llvm::ArrayRef<llvm::Value *>)>;

/// Redirects Call to a helper function, named after the intrinsic, whose body
/// Expand builds from its arguments. Readers restore the intrinsic from a name
/// with the prefix "spirv.", so that a driver can use its own instruction. If
/// the types are illegal, the expansion stands in place.
llvm::Value *outline(llvm::IntrinsicInst &Call, llvm::StringRef Prefix,
                     Expansion Expand, Rebuilder &R);

/// The OpenCL.std instruction Name on the first NumArgs arguments of Call,
/// with its flags and metadata.
llvm::Value *asOpenCL(llvm::IntrinsicInst &Call, llvm::StringRef Name,
                      unsigned NumArgs, Rebuilder &R);

/// Gives New the fast-math flags and the metadata of Call.
llvm::Value *inherit(llvm::Value *New, llvm::IntrinsicInst &Call);

/// One step of a vector.reduce intrinsic, with the fast-math flags of Call.
llvm::Value *combineLanes(llvm::Intrinsic::ID Reduction, llvm::Value *A,
                          llvm::Value *B, llvm::IntrinsicInst &Call,
                          Rebuilder &R);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_LEGALIZE_INTRINSICS_INTRINSICS_H
