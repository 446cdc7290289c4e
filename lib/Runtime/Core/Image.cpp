// Places within an image, and filling it with a colour.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Image.h"

#include "Core/Process.h"

#include <bit>
#include <cmath>

namespace spirv_bridge::core {

Image::Image(ContextPtr Home, BufferPtr Bytes, const ImageLayout &Layout)
    : Home(std::move(Home)), Storage(std::move(Bytes)),
      Memory(new ImageMemory{Layout, Storage->address()}) {}

Image::~Image() {
  keepIfDriversAreGone(Memory);
  Home->afterSubmitted([Used = std::move(Memory)] {});
}

ImageBox Image::box(const Size3 &Origin, const Size3 &Region) const {
  const ImageLayout &Is = layout();
  for (size_t Axis = 0; Axis < Region.size(); ++Axis)
    if (Region[Axis] == 0 || Origin[Axis] > Is.Size[Axis] ||
        Region[Axis] > Is.Size[Axis] - Origin[Axis])
      throw Error(Fault::InvalidValue,
                  "a region of " + toText(Region) + " at " + toText(Origin) +
                      " is not a part of an image of " + toText(Is.Size));
  const size_t Texel = Is.Format.texelSize();
  return {(Origin[0] * Texel) + (Origin[1] * Is.Pitch.Row) +
              (Origin[2] * Is.Pitch.Slice),
          {Region[0] * Texel, Region[1], Region[2]}};
}

/// As a kernel's write would: to the nearest value that the channel holds.
static uint32_t encode(uint32_t Given, const images::ChannelType &Type) {
  const auto Number = std::bit_cast<float>(Given);
  if (Type.Kind == images::Encoding::Float)
    return Type.Bytes == 4 ? Given : std::bit_cast<uint16_t>(_Float16(Number));
  double Whole = Type.IsSigned ? double(int32_t(Given)) : double(Given);
  if (Type.Kind == images::Encoding::Normalised)
    Whole = std::isnan(Number) ? 0 : std::rint(Number * float(Type.largest()));
  const double Most = Type.largest();
  return int64_t(std::clamp(Whole, Type.IsSigned ? -Most - 1 : 0, Most));
}

EventPtr Image::fill(Queue &On, Dependencies After, const void *Colour,
                     const ImageBox &Box) const {
  const auto [Order, Type] = layout().Format;
  std::array<uint32_t, 4> Components{};
  std::memcpy(Components.data(), Colour, sizeof Components);
  Bytes Texel(layout().Format.texelSize());
  for (size_t Channel = 0; Channel < Order->Channels; ++Channel) {
    const uint32_t Bits =
        encode(Components[Order->componentFor(Channel)], *Type);
    std::memcpy(&Texel[Channel * Type->Bytes], &Bits, Type->Bytes);
  }

  const size_t Size = *multiply(Box.Bytes);
  if (extentOf(Box.Bytes, layout().Pitch) == Size)
    return enqueueFill(On, After, at(Box), Texel, Size);
  const Location Dense =
      Buffer::create(Home, Size, {.OnlyFor = On.device()})->at(0, Size);
  const std::array Filled{enqueueFill(On, After, Dense, Texel, Size)};
  return enqueueCopyBox(On, Filled, at(Box), layout().Pitch, Dense,
                        densePitches(Box.Bytes), Box.Bytes);
}

} // namespace spirv_bridge::core
