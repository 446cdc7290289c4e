// Images and samplers, as a back end gets them in a launch. An image is plain
// memory with a layout, so copies and mappings need nothing of a back end.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_BACKENDS_IMAGES_H
#define SPIRV_BRIDGE_RUNTIME_BACKENDS_IMAGES_H

#include "Backends/Backend.h"
#include "Module/ImageFormats.h"

#include <mutex>

namespace spirv_bridge::core {

struct ImageLayout {
  ImageShape Shape;
  images::Format Format;
  /// In texels. The layers of an array are its third size.
  Size3 Size;
  /// Multiples of the texel's size.
  Pitches Pitch;

  size_t bytes() const { return Pitch.Slice * Size[2]; }
};

/// It lasts until the launches that use it have ended.
struct ImageMemory {
  const ImageLayout Layout;
  void *const Start;

  /// What each device has made for it.
  std::mutex Lock;
  std::map<const NativeDevice *, std::unique_ptr<Resource>> Views;
};

/// The bytes of an argument of ParameterKind::Opaque.
struct OpaqueArgument {
  /// Null for a sampler.
  ImageMemory *Image = nullptr;
  AccessKind Access = AccessKind::None;
  /// Of images::SamplerBits.
  uint8_t Sampler = 0;

  static OpaqueArgument in(const Argument &Given) {
    OpaqueArgument Copy;
    std::memcpy(&Copy, Given.Data, sizeof Copy);
    return Copy;
  }
};

} // namespace spirv_bridge::core

#endif // SPIRV_BRIDGE_RUNTIME_BACKENDS_IMAGES_H
