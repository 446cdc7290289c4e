// The names of images, samplers, events and the other opaque types, in OpenCL
// C's mangling and in that of SPIR-V friendly IR.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BUILTINS_OPAQUETYPES_H
#define SPIRV_BRIDGE_BUILTINS_OPAQUETYPES_H

#include "Binary/Grammar.h"

#include "llvm/IR/DerivedTypes.h"

#include <string>

namespace spirv_bridge {

/// The struct of the global that stands for an OpConstantPipeStorage.
inline constexpr llvm::StringLiteral PipeStorageStruct =
    "spirv.ConstantPipeStorage";

/// Whether Ty is `target("spirv.<Kind>", ...)`.
bool isOpaque(const llvm::Type *Ty, llvm::StringRef Kind);

/// The type of another kind with the parameters of the opaque type Ty.
llvm::TargetExtType *withKind(const llvm::Type *Ty, llvm::StringRef Kind);

/// The parameters of an image or sampled image type.
struct ImageType {
  spv::Dim Dim = spv::Dim::Dim1D;
  bool IsDepth = false, IsArrayed = false, IsMultisampled = false;
  spv::AccessQualifier Access = spv::AccessQualifier::ReadOnly;

  static std::optional<ImageType> of(const llvm::Type *Ty);

  /// Width, height and depth, as far as the image has them.
  unsigned extents() const;
};

/// "ocl_image2d_ro" and the like; empty if OpenCL C has no such type.
std::string openCLClassName(const llvm::TargetExtType &Ty);

/// "image2d_t", "pipe" and the like, as in source code; empty if OpenCL C has
/// no such type.
std::string openCLSourceName(const llvm::TargetExtType &Ty);

/// "__spirv_Image__void_1_0_0_0_0_0_0" and the like.
std::string spirvClassName(const llvm::TargetExtType &Ty);

/// The address space of the pointer that stands for Ty in a mangled name.
unsigned opaqueAddressSpace(const llvm::TargetExtType &Ty);

/// The inverse of both kinds of class name; null for any other name.
llvm::TargetExtType *opaqueTypeNamed(llvm::LLVMContext &Context,
                                     llvm::StringRef ClassName);

/// "uint4" and the like; empty for other than numbers and their vectors.
std::string openCLTypeName(const llvm::Type *Ty, bool IsUnsigned = false);

/// "single_reference" for "SingleReference".
std::string snakeCase(llvm::StringRef CamelCase);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_BUILTINS_OPAQUETYPES_H
