// The formats that images can have, for the PTX compiler and the runtime alike.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_MODULE_IMAGEFORMATS_H
#define SPIRV_BRIDGE_MODULE_IMAGEFORMATS_H

#include "Binary/Grammar.h"

#include <algorithm>
#include <array>

namespace spirv_bridge::images {

/// A component that no channel holds.
constexpr uint8_t Zero = 4, One = 5;

struct ChannelOrder {
  spv::ImageChannelOrder Id;
  uint8_t Channels;
  /// The channel that red, green, blue and alpha are read from.
  std::array<uint8_t, 4> Sources;

  /// The component that is written to a channel.
  constexpr unsigned componentFor(unsigned Channel) const {
    return (std::ranges::find(Sources, Channel) - Sources.begin()) % 4;
  }
};

inline constexpr ChannelOrder Orders[] = {
    {spv::ImageChannelOrder::R, 1, {0, Zero, Zero, One}},
    {spv::ImageChannelOrder::A, 1, {Zero, Zero, Zero, 0}},
    {spv::ImageChannelOrder::RG, 2, {0, 1, Zero, One}},
    {spv::ImageChannelOrder::RA, 2, {0, Zero, Zero, 1}},
    {spv::ImageChannelOrder::RGBA, 4, {0, 1, 2, 3}},
    {spv::ImageChannelOrder::BGRA, 4, {2, 1, 0, 3}},
    {spv::ImageChannelOrder::ARGB, 4, {1, 2, 3, 0}},
    {spv::ImageChannelOrder::Intensity, 1, {0, 0, 0, 0}},
    {spv::ImageChannelOrder::Luminance, 1, {0, 0, 0, One}}};

/// A normalised channel is an integer that stands for a number from 0 or -1
/// to 1.
enum class Encoding : uint8_t { Normalised, Integer, Float };

struct ChannelType {
  spv::ImageChannelDataType Id;
  uint8_t Bytes;
  Encoding Kind;
  bool IsSigned;

  /// Of the integer.
  constexpr uint32_t largest() const {
    return UINT32_MAX >> (32 - (8 * Bytes) + IsSigned);
  }
};

inline constexpr ChannelType Types[] = {
    {spv::ImageChannelDataType::SnormInt8, 1, Encoding::Normalised, true},
    {spv::ImageChannelDataType::SnormInt16, 2, Encoding::Normalised, true},
    {spv::ImageChannelDataType::UnormInt8, 1, Encoding::Normalised, false},
    {spv::ImageChannelDataType::UnormInt16, 2, Encoding::Normalised, false},
    {spv::ImageChannelDataType::SignedInt8, 1, Encoding::Integer, true},
    {spv::ImageChannelDataType::SignedInt16, 2, Encoding::Integer, true},
    {spv::ImageChannelDataType::SignedInt32, 4, Encoding::Integer, true},
    {spv::ImageChannelDataType::UnsignedInt8, 1, Encoding::Integer, false},
    {spv::ImageChannelDataType::UnsignedInt16, 2, Encoding::Integer, false},
    {spv::ImageChannelDataType::UnsignedInt32, 4, Encoding::Integer, false},
    {spv::ImageChannelDataType::HalfFloat, 2, Encoding::Float, false},
    {spv::ImageChannelDataType::Float, 4, Encoding::Float, false}};

struct Format {
  const ChannelOrder *Order;
  const ChannelType *Type;

  size_t texelSize() const { return size_t(Order->Channels) * Type->Bytes; }
  bool operator==(const Format &) const = default;
  /// OpenCL has some orders only with some types.
  bool exists() const {
    using enum spv::ImageChannelOrder;
    if (Order->Id == BGRA || Order->Id == ARGB)
      return Type->Bytes == 1;
    return (Order->Id != Intensity && Order->Id != Luminance) ||
           Type->Kind != Encoding::Integer;
  }
};

/// A sampler is these bits, as in OpenCL C.
enum SamplerBits : uint8_t {
  NormalisedCoordinates = 0x01,
  ClampToEdge = 0x02,
  ClampToBorder = 0x04,
  Repeat = 0x06,
  MirroredRepeat = 0x08,
  AddressingBits = 0x0E,
  NearestFilter = 0x10,
  LinearFilter = 0x20,
};

} // namespace spirv_bridge::images

#endif // SPIRV_BRIDGE_MODULE_IMAGEFORMATS_H
