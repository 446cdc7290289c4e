// An image: a buffer whose bytes are rows of texels.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_CORE_IMAGE_H
#define SPIRV_BRIDGE_RUNTIME_CORE_IMAGE_H

#include "Backends/Images.h"
#include "Core/Buffer.h"

namespace spirv_bridge::core {

/// Some of an image's texels, as a box of bytes.
struct ImageBox {
  size_t Offset;
  Size3 Bytes;
};

class Image {
public:
  /// The buffer has at least the layout's bytes.
  Image(ContextPtr Home, BufferPtr Storage, const ImageLayout &Layout);
  Image(const Image &) = delete;
  ~Image();

  const ImageLayout &layout() const { return Memory->Layout; }
  /// For a kernel's argument, together with the image as its owner.
  OpaqueArgument argument(AccessKind Access) const {
    return {Memory.get(), Access};
  }

  /// Fault::InvalidValue unless the region has texels and is within the image.
  ImageBox box(const Size3 &Origin, const Size3 &Region) const;
  Location at(const ImageBox &Box) const { return Storage->at(Box.Offset, 0); }

  /// `Colour` is four floats, or four integers for a format of integers.
  EventPtr fill(Queue &On, Dependencies After, const void *Colour,
                const ImageBox &Box) const;

private:
  const ContextPtr Home;
  const BufferPtr Storage;
  std::shared_ptr<ImageMemory> Memory;
};
using ImagePtr = std::shared_ptr<Image>;

} // namespace spirv_bridge::core

#endif // SPIRV_BRIDGE_RUNTIME_CORE_IMAGE_H
