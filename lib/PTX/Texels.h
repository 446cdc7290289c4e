// Reads and writes one texel of an image, whose format is known only at run
// time. An image is the address of a spirv_bridge_ptx_image.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_PTX_TEXELS_H
#define SPIRV_BRIDGE_PTX_TEXELS_H

#include "Builder.h"

namespace spirv_bridge::ptx {

class ImageAccess {
public:
  using Value = llvm::Value;
  /// x, y and z, each within the image.
  using Place = std::array<Value *, 3>;

  ImageAccess(Builder &B, Value *Image) : B(B), Image(Image) {}

  Value *size(unsigned Axis);
  /// As SPIR-V numbers them.
  Value *order();
  Value *channelType();

  /// Four floats, or four integers. A texture is not coherent with the kernel's
  /// own writes, so it serves only an image that is read-only.
  Value *read(const Place &At, bool AsFloats, bool IsReadOnly);
  /// The colour outside the image.
  Value *border(bool AsFloats);
  void write(const Place &At, Value *Texel);

private:
  Value *member(size_t Offset, llvm::Type *Ty);
  Value *indexOf(const Place &At, llvm::Type *Ty);
  Value *fetch(Value *Texture, const Place &At, bool AsFloats);

  Builder &B;
  Value *Image;
};

/// Calls a function of the module's own, which `Define` writes on first use.
llvm::CallInst *callHelper(
    Builder &B, const llvm::Twine &Name, llvm::Type *Result,
    llvm::ArrayRef<llvm::Value *> Args,
    llvm::function_ref<llvm::Value *(Builder &, llvm::ArrayRef<llvm::Value *>)>
        Define);

/// The value of one of two branches.
llvm::Value *either(Builder &B, llvm::Value *Condition,
                    llvm::function_ref<llvm::Value *()> Then,
                    llvm::function_ref<llvm::Value *()> Else);

} // namespace spirv_bridge::ptx

#endif // SPIRV_BRIDGE_PTX_TEXELS_H
