// Makes images, and answers queries about them. ImageTransfers.cpp has their
// commands.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ICD/Images.h"

#include "Backends/OpenCL/Images.h"

using namespace spirv_bridge;
using namespace spirv_bridge::icd;
using core::ImageShape;
using core::opencl::toOpenCL;

namespace {

/// In texels or layers: what OpenCL requires, but for buffer images.
constexpr size_t MaxSide = 16384, MaxDepth = 2048, MaxBufferTexels = 1 << 27;

constexpr ImageShape Shapes[] = {{1}, {1, true},        {1, false, true},
                                 {2}, {2, false, true}, {3}};

const ImageShape &shapeOf(cl_mem_object_type Type, cl_int IfInvalid) {
  for (const ImageShape &Each : Shapes)
    if (toOpenCL(Each) == Type)
      return Each;
  refuse(IfInvalid, "the type is not one of an image");
}

bool hasImages(const Device *Asked) {
  return Asked->offers("__opencl_c_images");
}

/// Those that all the context's devices with images have.
std::vector<images::Format> formatsOf(const Context &Home) {
  std::vector<images::Format> Found;
  for (const images::ChannelOrder &Order : images::Orders)
    for (const images::ChannelType &Type : images::Types)
      if (const images::Format Format{&Order, &Type};
          Format.exists() && std::ranges::any_of(Home.Devices, hasImages) &&
          std::ranges::none_of(Home.Devices, [&](const Device *Each) {
            return hasImages(Each) &&
                   !Each->Core->native().hasImageFormat(Order.Id, Type.Id);
          }))
        Found.push_back(Format);
  return Found;
}

images::Format readFormat(const Context &Home, const cl_image_format *Given) {
  require(Given && Given->image_channel_order >= CL_R &&
              Given->image_channel_order <= CL_ABGR &&
              Given->image_channel_data_type >= CL_SNORM_INT8 &&
              Given->image_channel_data_type <= CL_UNORM_INT_101010_2,
          CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
          "the format is not one of OpenCL");
  for (const images::Format Each : formatsOf(Home))
    if (const cl_image_format Its = toOpenCL(Each);
        Its.image_channel_order == Given->image_channel_order &&
        Its.image_channel_data_type == Given->image_channel_data_type)
      return Each;
  refuse(CL_IMAGE_FORMAT_NOT_SUPPORTED, "the devices lack the image's format");
}

core::ImageLayout readLayout(images::Format Format, const cl_image_desc &Given,
                             bool HasMemory) {
  const ImageShape &Shape =
      shapeOf(Given.image_type, CL_INVALID_IMAGE_DESCRIPTOR);
  const size_t Third =
      Shape.IsArray ? Given.image_array_size : Given.image_depth;
  const core::Size3 Size{Given.image_width,
                         Shape.Dimensions > 1 ? Given.image_height : 1,
                         hasSlices(Shape) ? Third : 1};
  require(Given.num_mip_levels == 0 && Given.num_samples == 0,
          CL_INVALID_IMAGE_DESCRIPTOR,
          "the driver has no mipmaps and no multisampled images");
  const size_t Side = Shape.IsBuffer          ? MaxBufferTexels
                      : Shape.Dimensions == 3 ? MaxDepth
                                              : MaxSide;
  require(core::multiply(Size) != 0U && Size[0] <= Side && Size[1] <= Side &&
              Size[2] <= MaxDepth,
          CL_INVALID_IMAGE_SIZE, "the image is empty, or too large");
  const size_t Texel = Format.texelSize();
  const core::Pitches Asked{Given.image_row_pitch,
                            hasSlices(Shape) ? Given.image_slice_pitch : 0};
  require(HasMemory || (Asked.Row == 0 && Asked.Slice == 0),
          CL_INVALID_IMAGE_DESCRIPTOR, "pitches need a host pointer");
  const core::Pitches Pitch =
      readPitches(Shape, {Size[0] * Texel, Size[1], Size[2]}, Asked,
                  CL_INVALID_IMAGE_DESCRIPTOR);
  require(Pitch.Row % Texel == 0 && Pitch.Slice % Pitch.Row == 0,
          CL_INVALID_IMAGE_DESCRIPTOR,
          "a pitch is no multiple of a texel or a row");
  return {Shape, Format, Size, Pitch};
}

cl_mem createImage(Context &Home, const cl_mem_properties *List,
                   cl_mem_flags Flags, const cl_image_format *Format,
                   const cl_image_desc *Given, void *HostPointer) {
  requireImages(Home);
  std::vector Properties = readMemoryProperties(List);
  checkMemoryFlags(Flags);
  const images::Format Texels = readFormat(Home, Format);
  require(Given, CL_INVALID_IMAGE_DESCRIPTOR, "the description is null");
  const core::ImageLayout Layout =
      readLayout(Texels, *Given, HostPointer || Given->buffer);
  require(Layout.Shape.IsBuffer == (Given->buffer != nullptr) ||
              Given->image_type == CL_MEM_OBJECT_IMAGE2D,
          CL_INVALID_IMAGE_DESCRIPTOR, "the type does not go with the buffer");

  Ref<Memory> Parent;
  core::BufferPtr Storage;
  if (Given->buffer) {
    Parent = findIn<Memory>(Home, Given->buffer, CL_INVALID_IMAGE_DESCRIPTOR);
    require(!Parent->Image && Layout.bytes() <= Parent->Core->size(),
            CL_INVALID_IMAGE_DESCRIPTOR, "the image does not fit its buffer");
    Flags = inheritMemoryFlags(Flags, Parent->Flags);
    require(!HostPointer, CL_INVALID_HOST_PTR,
            "an image of a buffer takes no host pointer");
    Storage = Parent->Core->part(0, Layout.bytes());
    HostPointer = Parent->HostPointer;
  } else {
    Storage = createStorage(Home, Flags, Layout.bytes(), HostPointer,
                            CL_INVALID_IMAGE_SIZE);
  }
  require(uintptr_t(Storage->address()) % Texels.texelSize() == 0,
          CL_INVALID_HOST_PTR, "the shared memory is not aligned to a texel");
  return Ref<Memory>::make(
             Home, Storage, Flags != 0 ? Flags : CL_MEM_READ_WRITE,
             static_cast<std::byte *>(Flags & CL_MEM_USE_HOST_PTR ? HostPointer
                                                                  : nullptr),
             std::move(Properties), Parent, size_t(0),
             std::make_shared<core::Image>(Home.Core, Storage, Layout))
      .publish();
}

} // namespace

void icd::requireImages(const Context &Home) {
  require(std::ranges::any_of(Home.Devices, hasImages), CL_INVALID_OPERATION,
          "no device of the context has images");
}

core::Pitches icd::readPitches(const ImageShape &Shape,
                               const core::Size3 &Bytes, core::Pitches Given,
                               cl_int IfInvalid) {
  const size_t Row = Given.Row != 0 ? Given.Row : Bytes[0];
  const std::optional<size_t> Plane = core::multiply({Row, Bytes[1], 1});
  const size_t Slice =
      hasSlices(Shape) && Given.Slice != 0 ? Given.Slice : Plane.value_or(0);
  require(Row >= Bytes[0] && Plane && Slice >= *Plane &&
              core::multiply({Slice, Bytes[2], 1}),
          IfInvalid, "the pitches do not fit the texels");
  return {Row, Slice};
}

std::pair<core::OpaqueArgument, core::ImagePtr>
icd::readOpaqueArgument(const Ref<Context> &Home, const core::Parameter &Wanted,
                        size_t Size, const void *Value) {
  const bool IsSampler = Wanted.Object == core::OpaqueKind::Sampler;
  require(IsSampler || Wanted.Object == core::OpaqueKind::Image,
          CL_INVALID_ARG_VALUE, "the driver has no pipes or device queues");
  require(Size == sizeof(void *), CL_INVALID_ARG_SIZE,
          "the argument takes a handle");
  require(Value, IsSampler ? CL_INVALID_SAMPLER : CL_INVALID_ARG_VALUE,
          "the argument's value is null");
  const void *Handle = core::pointerIn({.Data = Value});
  if (IsSampler)
    return {findIn<Sampler>(Home, Handle)->argument(), nullptr};

  const Ref<Memory> Found = findIn<Memory>(Home, Handle);
  require(Found->Image &&
              toOpenCL(Found->Image->layout().Shape) == toOpenCL(Wanted.Shape),
          CL_INVALID_MEM_OBJECT, "it is not an image of the parameter's type");
  using enum core::AccessKind;
  const core::AccessKind Access =
      Wanted.Access == None ? ReadOnly : Wanted.Access;
  require((Access == WriteOnly || !(Found->Flags & CL_MEM_WRITE_ONLY)) &&
              (Access == ReadOnly || !(Found->Flags & CL_MEM_READ_ONLY)),
          CL_INVALID_ARG_VALUE, "the image's flags forbid the kernel's access");
  return {Found->Image->argument(Access), Found->Image};
}

bool icd::answerOfImages(const Device &Asked, cl_device_info What,
                         const Answer &Reply) {
  constexpr std::pair<cl_device_info, cl_uint> Counts[] = {
      {CL_DEVICE_IMAGE_SUPPORT, CL_TRUE},
      {CL_DEVICE_MAX_READ_IMAGE_ARGS, 128},
      {CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 64},
      {CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, 64},
      {CL_DEVICE_MAX_SAMPLERS, 16},
      {CL_DEVICE_IMAGE_PITCH_ALIGNMENT, 1},
      {CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, 1}};
  constexpr std::pair<cl_device_info, size_t> Sizes[] = {
      {CL_DEVICE_IMAGE2D_MAX_WIDTH, MaxSide},
      {CL_DEVICE_IMAGE2D_MAX_HEIGHT, MaxSide},
      {CL_DEVICE_IMAGE3D_MAX_WIDTH, MaxDepth},
      {CL_DEVICE_IMAGE3D_MAX_HEIGHT, MaxDepth},
      {CL_DEVICE_IMAGE3D_MAX_DEPTH, MaxDepth},
      {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, MaxBufferTexels},
      {CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, MaxDepth}};
  const auto AnswerFrom = [&](const auto &Table) {
    for (const auto &[Query, Limit] : Table)
      if (Query == What) {
        Reply.as<decltype(Limit)>(hasImages(&Asked) ? Limit : 0);
        return true;
      }
    return false;
  };
  return AnswerFrom(Counts) || AnswerFrom(Sizes);
}

cl_int clGetSupportedImageFormats(cl_context Handle, cl_mem_flags Flags,
                                  cl_mem_object_type Type, cl_uint Room,
                                  cl_image_format *Formats, cl_uint *Count) {
  return with<Context>(Handle, [&](Context &Home) {
    checkMemoryFlags(Flags & ~cl_mem_flags(CL_MEM_KERNEL_READ_AND_WRITE));
    shapeOf(Type, CL_INVALID_VALUE);
    require(!Formats || Room != 0, CL_INVALID_VALUE,
            "there is no room for the answer");
    const std::vector<images::Format> All = formatsOf(Home);
    for (size_t I = 0; Formats && I < Room && I < All.size(); ++I)
      Formats[I] = toOpenCL(All[I]);
    if (Count)
      *Count = All.size();
  });
}

cl_mem clCreateImageWithProperties(cl_context Handle,
                                   const cl_mem_properties *Properties,
                                   cl_mem_flags Flags,
                                   const cl_image_format *Format,
                                   const cl_image_desc *Description,
                                   void *HostPointer, cl_int *Status) {
  return with<Context>(Handle, Status, [&](Context &Home) {
    return createImage(Home, Properties, Flags, Format, Description,
                       HostPointer);
  });
}

cl_mem clCreateImage(cl_context Handle, cl_mem_flags Flags,
                     const cl_image_format *Format,
                     const cl_image_desc *Description, void *HostPointer,
                     cl_int *Status) {
  return with<Context>(Handle, Status, [&](Context &Home) {
    return createImage(Home, nullptr, Flags, Format, Description, HostPointer);
  });
}

/// The calls of OpenCL 1.1 have no description that could be invalid.
static cl_mem createAsBefore(cl_context Handle, cl_mem_flags Flags,
                             const cl_image_format *Format,
                             const cl_image_desc &Description,
                             void *HostPointer, cl_int *Status) {
  cl_mem Made =
      clCreateImage(Handle, Flags, Format, &Description, HostPointer, Status);
  if (Status && *Status == CL_INVALID_IMAGE_DESCRIPTOR)
    *Status = CL_INVALID_IMAGE_SIZE;
  return Made;
}

cl_mem clCreateImage2D(cl_context Handle, cl_mem_flags Flags,
                       const cl_image_format *Format, size_t Width,
                       size_t Height, size_t Row, void *HostPointer,
                       cl_int *Status) {
  return createAsBefore(Handle, Flags, Format,
                        {CL_MEM_OBJECT_IMAGE2D, Width, Height, 0, 0, Row},
                        HostPointer, Status);
}

cl_mem clCreateImage3D(cl_context Handle, cl_mem_flags Flags,
                       const cl_image_format *Format, size_t Width,
                       size_t Height, size_t Depth, size_t Row, size_t Slice,
                       void *HostPointer, cl_int *Status) {
  return createAsBefore(Handle, Flags, Format,
                        {CL_MEM_OBJECT_IMAGE3D, Width, Height,
                         Depth > 1 ? Depth : 0, 0, Row, Slice},
                        HostPointer, Status);
}

cl_int clGetImageInfo(cl_mem Handle, cl_image_info What, size_t Room,
                      void *Value, size_t *Size) {
  return with<Memory>(Handle, [&](Memory &Asked) {
    require(Asked.Image != nullptr, CL_INVALID_MEM_OBJECT,
            "it is not an image");
    const core::ImageLayout &Is = Asked.Image->layout();
    const Answer Reply{Room, Value, Size};
    switch (What) {
    case CL_IMAGE_FORMAT:
      return Reply.as<cl_image_format>(toOpenCL(Is.Format));
    case CL_IMAGE_ELEMENT_SIZE:
      return Reply.as<size_t>(Is.Format.texelSize());
    case CL_IMAGE_ROW_PITCH:
      return Reply.as<size_t>(Is.Pitch.Row);
    case CL_IMAGE_SLICE_PITCH:
      return Reply.as<size_t>(hasSlices(Is.Shape) ? Is.Pitch.Slice : 0);
    case CL_IMAGE_WIDTH:
      return Reply.as<size_t>(Is.Size[0]);
    case CL_IMAGE_HEIGHT:
      return Reply.as<size_t>(Is.Shape.Dimensions > 1 ? Is.Size[1] : 0);
    case CL_IMAGE_DEPTH:
      return Reply.as<size_t>(Is.Shape.Dimensions > 2 ? Is.Size[2] : 0);
    case CL_IMAGE_ARRAY_SIZE:
      return Reply.as<size_t>(Is.Shape.IsArray ? Is.Size[2] : 0);
    case CL_IMAGE_BUFFER:
      return Reply.handle(Asked.Parent.get());
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES:
      return Reply.as<cl_uint>(0);
    default:
      Answer::unknown();
    }
  });
}
