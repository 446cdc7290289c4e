// Images and samplers, with the kernels of images.cl, against the formulas of
// OpenCL's specification.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Test.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <random>
#include <utility>

namespace {

using Sizes = std::array<size_t, 3>;
using Colour = std::array<double, 4>;

struct Shape {
  const char *Name;
  cl_mem_object_type Type;
  /// As the API's regions have it. A power of two keeps coordinates exact.
  Sizes Size;
  size_t Dimensions;
  bool IsArray;
};
constexpr Shape Shapes[] = {
    {"image1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER, {8, 1, 1}, 1},
    {"image1d", CL_MEM_OBJECT_IMAGE1D, {8, 1, 1}, 1},
    {"image1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY, {8, 3, 1}, 1, true},
    {"image2d", CL_MEM_OBJECT_IMAGE2D, {8, 4, 1}, 2},
    {"image2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY, {8, 4, 3}, 2, true},
    {"image3d", CL_MEM_OBJECT_IMAGE3D, {8, 4, 2}, 3}};
constexpr Sizes Start{};

/// The components that each channel gives.
const std::map<cl_channel_order, std::vector<std::string>> Orders{
    {CL_R, {"r"}},
    {CL_A, {"a"}},
    {CL_RG, {"r", "g"}},
    {CL_RA, {"r", "a"}},
    {CL_RGBA, {"r", "g", "b", "a"}},
    {CL_BGRA, {"b", "g", "r", "a"}},
    {CL_ARGB, {"a", "r", "g", "b"}},
    {CL_INTENSITY, {"rgba"}},
    {CL_LUMINANCE, {"rgb"}}};

struct Channel {
  size_t Size;
  /// As the kernels' `kind`.
  int Kind;
  /// Writes a random value, and returns what it stands for.
  double (*Make)(void *To, uint32_t Random);
};
template <class T, int Divisor> double makeWhole(void *To, uint32_t Random) {
  // The least signed value would not come back from a write of -1.
  const T Value = std::max<T>(Random, std::numeric_limits<T>::min() + 1);
  std::memcpy(To, &Value, sizeof Value);
  return double(Value) / Divisor;
}
template <class T> double makeFraction(void *To, uint32_t Random) {
  const T Value = T(int8_t(Random) / 64.0F);
  std::memcpy(To, &Value, sizeof Value);
  return double(Value);
}
const std::map<cl_channel_type, Channel> Channels{
    {CL_SNORM_INT8, {1, 0, makeWhole<int8_t, 127>}},
    {CL_SNORM_INT16, {2, 0, makeWhole<int16_t, 32767>}},
    {CL_UNORM_INT8, {1, 0, makeWhole<uint8_t, 255>}},
    {CL_UNORM_INT16, {2, 0, makeWhole<uint16_t, 65535>}},
    {CL_SIGNED_INT8, {1, 1, makeWhole<int8_t, 1>}},
    {CL_SIGNED_INT16, {2, 1, makeWhole<int16_t, 1>}},
    {CL_SIGNED_INT32, {4, 1, makeWhole<int32_t, 1>}},
    {CL_UNSIGNED_INT8, {1, 2, makeWhole<uint8_t, 1>}},
    {CL_UNSIGNED_INT16, {2, 2, makeWhole<uint16_t, 1>}},
    {CL_UNSIGNED_INT32, {4, 2, makeWhole<uint32_t, 1>}},
    {CL_HALF_FLOAT, {2, 0, makeFraction<_Float16>}},
    {CL_FLOAT, {4, 0, makeFraction<float>}}};

template <class... Ts>
void run(const std::string &Name, const Sizes &Range, const Ts &...Values) {
  static std::map<std::string, cl_kernel> Kernels;
  static cl_program Program = [] {
    cl_program Loaded = loadProgram(Arguments.at(0));
    OK(clBuildProgram(Loaded, 0, nullptr, "-cl-std=CL3.0", nullptr, nullptr));
    return Loaded;
  }();
  cl_kernel &Kernel = Kernels[Name];
  if (!Kernel)
    Kernel = clCreateKernel(Program, Name.c_str(), WORKS);
  cl_uint Index = 0;
  for (const auto &[Size, Value] :
       {std::pair<size_t, const void *>(sizeof(Ts), &Values)...})
    OK(clSetKernelArg(Kernel, Index++, Size, Value));
  OK(clEnqueueNDRangeKernel(Queue, Kernel, 3, nullptr, Range.data(), nullptr,
                            NO_EVENTS));
}

/// An image of random texels.
class Picture {
public:
  Picture(const Shape &Is, cl_image_format Format)
      : Is(Is), Format(Format),
        Type(Channels.at(Format.image_channel_data_type)) {
    const auto &Order = Orders.at(Format.image_channel_order);
    TexelSize = Order.size() * Type.Size;
    Colours.resize(Is.Size[0] * Is.Size[1] * Is.Size[2], {0, 0, 0, 1});
    Bytes.resize(Colours.size() * TexelSize);
    char *Next = Bytes.data();
    for (Colour &Each : Colours)
      for (const std::string &Components : Order) {
        const double Value =
            Type.Make(std::exchange(Next, Next + Type.Size), Random());
        for (const char Component : Components)
          Each[std::string_view("rgba").find(Component)] = Value;
        Border[3] = Components.ends_with('a') ? 0 : Border[3];
      }
    Image = create();
    OK(clEnqueueWriteImage(Queue, Image, CL_FALSE, Start.data(), Is.Size.data(),
                           0, 0, Bytes.data(), NO_EVENTS));
  }
  ~Picture() { OK(clReleaseMemObject(Image)); }

  void checkCopies() const {
    cl_mem Other = create();
    run(std::string("copy_") + Is.Name, Is.Size, Image, Other, Type.Kind);
    check(contentsOf(Other) == Bytes, "copy");
    run(std::string("update_") + Is.Name, Is.Size, Other, Type.Kind);
    check(contentsOf(Other) == Bytes, "update");

    // Two columns get the colour of the first texel, and then one its own.
    std::array<uint32_t, 4> First{};
    std::ranges::transform(Colours[0], First.begin(), [&](double Value) {
      return Type.Kind ? uint32_t(int64_t(Value))
                       : std::bit_cast<uint32_t>(float(Value));
    });
    const Sizes Column{3, 0, 0}, Two{2, Is.Size[1], Is.Size[2]},
        One{1, Is.Size[1], Is.Size[2]};
    OK(clEnqueueFillImage(Queue, Other, First.data(), Column.data(), Two.data(),
                          NO_EVENTS));
    OK(clEnqueueCopyImage(Queue, Image, Other, Column.data(), Column.data(),
                          One.data(), NO_EVENTS));
    std::vector<char> Wanted = Bytes;
    for (size_t Texel = 4; Texel < Colours.size(); Texel += Is.Size[0])
      std::copy_n(Bytes.begin(), TexelSize, &Wanted[Texel * TexelSize]);
    check(contentsOf(Other) == Wanted, "fill");
    OK(clReleaseMemObject(Other));
  }

  void checkSampling(cl_bool IsNormalised, cl_addressing_mode Mode,
                     cl_filter_mode Filter) {
    std::vector<std::array<float, 4>> Places(64), Seen(Places.size());
    for (auto &Place : Places)
      for (size_t Axis = 0; Axis < 3; ++Axis) {
        // From two sizes before the image to two behind it.
        const float Texels = (int(Random() % 160) - 64 + 0.5F) / 32;
        Place[Axis] = IsNormalised && Axis < Is.Dimensions
                          ? Texels
                          : Texels * Is.Size[Axis];
      }
    const size_t Size = Places.size() * sizeof Places[0];
    cl_mem Buffer = clCreateBuffer(Context, CL_MEM_COPY_HOST_PTR, Size,
                                   Places.data(), WORKS);
    cl_sampler Sampler =
        clCreateSampler(Context, IsNormalised, Mode, Filter, WORKS);
    run(std::string("sample_") + Is.Name, {Places.size(), 1, 1}, Image, Sampler,
        Type.Kind, Buffer);
    OK(clEnqueueReadBuffer(Queue, Buffer, CL_TRUE, 0, Size, Seen.data(),
                           NO_EVENTS));
    for (size_t I = 0; I < Places.size(); ++I) {
      const Colour Wanted = sample(Places[I], IsNormalised, Mode, Filter);
      for (size_t Part = 0; Part < 4; ++Part) {
        const float Bits = Seen[I][Part];
        const double Got = Type.Kind == 0 ? double(Bits)
                           : Type.Kind == 1
                               ? double(std::bit_cast<int32_t>(Bits))
                               : std::bit_cast<uint32_t>(Bits);
        check(std::abs(Got - Wanted[Part]) < 1e-5,
              "sampler " + std::to_string(IsNormalised) + "," +
                  std::to_string(Mode - CL_ADDRESS_NONE) + "," +
                  std::to_string(Filter - CL_FILTER_NEAREST));
      }
    }
    OK(clReleaseSampler(Sampler));
    OK(clReleaseMemObject(Buffer));
  }

private:
  void check(bool Holds, const std::string &What) const {
    if (!Holds)
      std::fprintf(stderr, "%s of order %x and type %x: %s\n", Is.Name,
                   Format.image_channel_order, Format.image_channel_data_type,
                   What.c_str());
    EXPECT(Holds);
  }

  cl_mem create() const {
    cl_image_desc Wanted{Is.Type, Is.Size[0], Is.Size[1], Is.Size[2],
                         Is.Size[Is.Dimensions % 3]};
    if (Is.Type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
      Wanted.buffer = clCreateBuffer(Context, 0, Bytes.size(), nullptr, WORKS);
    cl_mem Made = clCreateImage(Context, 0, &Format, &Wanted, nullptr, WORKS);
    if (Wanted.buffer)
      OK(clReleaseMemObject(Wanted.buffer));
    return Made;
  }

  std::vector<char> contentsOf(cl_mem From) const {
    std::vector<char> Found(Bytes.size());
    OK(clEnqueueReadImage(Queue, From, CL_TRUE, Start.data(), Is.Size.data(), 0,
                          0, Found.data(), NO_EVENTS));
    return Found;
  }

  Colour sample(const std::array<float, 4> &Place, bool IsNormalised,
                cl_addressing_mode Mode, cl_filter_mode Filter) const {
    const bool IsLinear = Filter == CL_FILTER_LINEAR;
    Colour Sum{};
    for (unsigned Corner = 0; Corner < (IsLinear ? 1U << Is.Dimensions : 1);
         ++Corner) {
      double Weight = 1;
      bool IsOutside = false;
      size_t Texel = 0, Stride = 1;
      for (size_t Axis = 0; Axis < Is.Dimensions + Is.IsArray; ++Axis) {
        const long Size = Is.Size[Axis];
        long Index = std::lrint(Place[Axis]);
        if (Axis < Is.Dimensions) {
          const double At =
              (Place[Axis] * (IsNormalised ? Size : 1)) - (IsLinear ? 0.5 : 0);
          const bool IsNext = Corner >> Axis & 1;
          Index = long(std::floor(At)) + IsNext;
          Weight *= IsLinear ? 1 - std::abs(At - Index) : 1;
          IsOutside |= Mode == CL_ADDRESS_CLAMP && (Index < 0 || Index >= Size);
          if (Mode == CL_ADDRESS_REPEAT)
            Index &= Size - 1;
          if (Mode == CL_ADDRESS_MIRRORED_REPEAT)
            Index = (Index & Size ? ~Index : Index) & (Size - 1);
        }
        Texel += std::clamp(Index, 0L, Size - 1) * Stride;
        Stride *= Size;
      }
      for (size_t Part = 0; Part < 4; ++Part)
        Sum[Part] += Weight * (IsOutside ? Border : Colours[Texel])[Part];
    }
    return Sum;
  }

  const Shape &Is;
  const cl_image_format Format;
  const Channel &Type;
  std::mt19937 Random;
  size_t TexelSize;
  std::vector<char> Bytes;
  std::vector<Colour> Colours;
  Colour Border{0, 0, 0, 1};
  cl_mem Image;
};

void checkFormat(const cl_image_format &Format) {
  const bool IsFiltered = Channels.at(Format.image_channel_data_type).Kind == 0;
  for (const Shape &Is : Shapes) {
    Picture Made(Is, Format);
    Made.checkCopies();
    if (Is.Type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
      continue;
    for (const cl_bool IsNormalised : {CL_FALSE, CL_TRUE})
      for (cl_addressing_mode Mode = CL_ADDRESS_CLAMP_TO_EDGE;
           Mode <=
           (IsNormalised ? CL_ADDRESS_MIRRORED_REPEAT : CL_ADDRESS_CLAMP);
           ++Mode) {
        Made.checkSampling(IsNormalised, Mode, CL_FILTER_NEAREST);
        if (IsFiltered)
          Made.checkSampling(IsNormalised, Mode, CL_FILTER_LINEAR);
      }
  }
}

} // namespace

CASE(commonFormats) {
  checkFormat({CL_RGBA, CL_FLOAT});
  checkFormat({CL_BGRA, CL_UNORM_INT8});
  checkFormat({CL_R, CL_SIGNED_INT16});
}

CASE(missingSampler) {
  cl_program Program = loadProgram(Arguments.at(0));
  OK(clBuildProgram(Program, 0, nullptr, "-cl-std=CL3.0", nullptr, nullptr));
  cl_kernel Kernel = clCreateKernel(Program, "sample_image2d", WORKS);
  EXPECT_IS(clSetKernelArg(Kernel, 1, sizeof(cl_sampler), nullptr),
            CL_INVALID_SAMPLER);
}

CASE(allFormats) {
  std::vector<cl_image_format> Formats(200);
  cl_uint Count = 0;
  OK(clGetSupportedImageFormats(Context, 0, CL_MEM_OBJECT_IMAGE2D,
                                Formats.size(), Formats.data(), &Count));
  Formats.resize(Count);
  std::ranges::for_each(Formats, checkFormat);
  std::printf("%u formats\n", Count);
}

/// The host's memory has gaps between its rows and its layers.
CASE(imageInHostMemory) {
  constexpr size_t Row = 24, Slice = 5 * Row;
  std::vector<signed char> Host(3 * Slice, 7);
  const cl_image_format Format{CL_RGBA, CL_SIGNED_INT8};
  const cl_image_desc Wanted{
      CL_MEM_OBJECT_IMAGE2D_ARRAY, 5, 4, 0, 3, Row, Slice};
  cl_mem Image = clCreateImage(Context, CL_MEM_USE_HOST_PTR, &Format, &Wanted,
                               Host.data(), WORKS);
  run("overflow", {1, 1, 1}, Image);
  size_t ItsRow = 0, ItsSlice = 0;
  const Sizes At{1, 1, 2}, Region{2, 2, 1};
  auto *Mapped = static_cast<signed char *>(clEnqueueMapImage(
      Queue, Image, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, At.data(),
      Region.data(), &ItsRow, &ItsSlice, NO_EVENTS, WORKS));
  EXPECT(Mapped == &Host[(2 * Slice) + Row + 4] && ItsRow == Row &&
         ItsSlice == Slice);
  EXPECT(std::vector(Mapped, Mapped + 5) ==
         std::vector<signed char>{127, -128, 5, -5, 7});
  Mapped[1] = 42;
  OK(clEnqueueUnmapMemObject(Queue, Image, Mapped, NO_EVENTS));
  cl_mem Out = makeBuffer(std::vector<int>(7));
  run("describe", {1, 1, 1}, Image, Out);
  EXPECT(contentsOf(Out) == std::vector{5, 4, 3, 1, 1, 0, 42});

  EXPECT_IS(clEnqueueReadImage(Queue, Image, CL_TRUE, At.data(),
                               Sizes{1, 1, 2}.data(), 0, 0, Host.data(),
                               NO_EVENTS),
            CL_INVALID_VALUE);
  EXPECT_IS(
      clEnqueueReadBuffer(Queue, Image, CL_TRUE, 0, 1, Host.data(), NO_EVENTS),
      CL_INVALID_MEM_OBJECT);
  clCreateImage(Context, 0, &Format, &Wanted, nullptr,
                Gives(CL_INVALID_IMAGE_DESCRIPTOR));
}
