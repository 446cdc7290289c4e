// An image's description on the device, and its texture.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/CUDA/Images.h"

#include "Backends/Images.h"
#include "spirv-bridge/ptx.h"

#include <bit>

namespace spirv_bridge::core::cuda {
namespace {

/// 0 if the texture unit cannot read the image.
Address createTexture(const Device &Target, const ImageMemory &Image) {
  using enum spv::ImageChannelOrder;
  const auto [Order, Type] = Image.Layout.Format;
  const size_t Size = Image.Layout.bytes();
  if ((Order->Id != R && Order->Id != RG && Order->Id != RGBA) ||
      addressOf(Image.Start) % Target.attribute(TextureAlignment) != 0)
    return 0;
  // The formats of 8, 16 and 32 bits follow each other.
  const int Whole = (Type->IsSigned ? SignedBytes : UnsignedBytes) +
                    std::countr_zero(Type->Bytes);
  const int Fraction = Type->Bytes == 2 ? Halves : Floats;
  const LinearResource Memory{
      .Type = LinearMemory,
      .Start = addressOf(Image.Start),
      .Format = Type->Kind == images::Encoding::Float ? Fraction : Whole,
      .Channels = Order->Channels,
      .Size = Size};
  size_t MostTexels = 0;
  check(driver().DeviceGetTexture1DLinearMaxWidth(&MostTexels, Memory.Format,
                                                  Memory.Channels, Target.id()),
        "cuDeviceGetTexture1DLinearMaxWidth");
  if (Size / Image.Layout.Format.texelSize() > MostTexels)
    return 0;
  const TextureReading Reading{
      .Flags = Type->Kind == images::Encoding::Integer ? ReadAsInteger : 0U};
  Address Texture = 0;
  check(driver().TexObjectCreate(&Texture, &Memory, &Reading, nullptr),
        "cuTexObjectCreate");
  return Texture;
}

class ImageView final : public Resource {
public:
  explicit ImageView(Device &Target) : Target(Target) {}
  ~ImageView() override {
    if (Description)
      Target.release(Description, MemoryKind::Device, sizeof Described);
    if (Described.texture != 0)
      Target.whenIdle([Texture = Described.texture] {
        driver().TexObjectDestroy(Texture);
      });
  }

  void describe(const ImageMemory &Image) {
    const auto &[Shape, Format, Size, Pitch] = Image.Layout;
    Described = {addressOf(Image.Start),
                 createTexture(Target, Image),
                 Pitch.Row / Format.texelSize(),
                 Pitch.Slice / Format.texelSize(),
                 {uint32_t(Size[0]), uint32_t(Size[1]), uint32_t(Size[2])},
                 uint32_t(Format.Order->Id),
                 uint32_t(Format.Type->Id)};
    Description = Target.allocate(MemoryKind::Device, sizeof Described);
    if (!Description)
      fail(OutOfMemory, "describing an image");
    CUstream_st *Stream = Target.serviceStream();
    check(driver().MemcpyAsync(addressOf(Description), addressOf(&Described),
                               sizeof Described, Stream),
          "cuMemcpyAsync");
    check(driver().StreamSynchronize(Stream), "cuStreamSynchronize");
  }

  void *Description = nullptr;

private:
  Device &Target;
  spirv_bridge_ptx_image Described{};
};

Address descriptionOf(ImageMemory &Image, Device &Target) {
  const std::scoped_lock Guard(Image.Lock);
  std::unique_ptr<Resource> &Known = Image.Views[&Target];
  if (!Known) {
    const InContext Current(Target.context());
    auto Made = std::make_unique<ImageView>(Target);
    Made->describe(Image);
    Known = std::move(Made);
  }
  return addressOf(static_cast<ImageView &>(*Known).Description);
}

} // namespace

PlainArguments::PlainArguments(Device &Target, std::span<const Argument> Given)
    : Copies(Given.begin(), Given.end()) {
  Handles.reserve(Given.size());
  for (Argument &Each : Copies) {
    if (Each.Kind != ParameterKind::Opaque)
      continue;
    const auto [Image, Access, Sampler] = OpaqueArgument::in(Each);
    Each = {
        Image ? ParameterKind::Pointer : ParameterKind::Value,
        &Handles.emplace_back(Image ? descriptionOf(*Image, Target) : Sampler),
        sizeof(uint64_t)};
  }
}

} // namespace spirv_bridge::core::cuda
