// The images and samplers of one launch.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/OpenCL/Images.h"

namespace spirv_bridge::core::opencl {

/// OpenCL and SPIR-V list them in the same order.
cl_image_format toOpenCL(images::Format Format) {
  return {CL_R + cl_uint(Format.Order->Id),
          CL_SNORM_INT8 + cl_uint(Format.Type->Id)};
}

bool Device::hasImageFormat(spv::ImageChannelOrder Order,
                            spv::ImageChannelDataType Type) {
  std::call_once(HasImageFormats, [&] {
    cl_uint Count = 0;
    for (const bool Fills : {false, true}) {
      ImageFormats.resize(Count);
      CL.GetSupportedImageFormats(
          home().Context, CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D, Count,
          Fills ? ImageFormats.data() : nullptr, &Count);
    }
  });
  return std::ranges::any_of(ImageFormats, [&](const cl_image_format &Each) {
    return Each.image_channel_order - CL_R == cl_uint(Order) &&
           Each.image_channel_data_type - CL_SNORM_INT8 == cl_uint(Type);
  });
}

cl_mem_object_type toOpenCL(const ImageShape &Shape) {
  if (Shape.Dimensions == 3)
    return CL_MEM_OBJECT_IMAGE3D;
  if (Shape.Dimensions == 2)
    return Shape.IsArray ? CL_MEM_OBJECT_IMAGE2D_ARRAY : CL_MEM_OBJECT_IMAGE2D;
  if (Shape.IsBuffer)
    return CL_MEM_OBJECT_IMAGE1D_BUFFER;
  return Shape.IsArray ? CL_MEM_OBJECT_IMAGE1D_ARRAY : CL_MEM_OBJECT_IMAGE1D;
}

Size3 swapLayer(const ImageShape &Shape, Size3 Values) {
  if (Shape.Dimensions == 1 && Shape.IsArray)
    std::swap(Values[1], Values[2]);
  return Values;
}

template <class Function>
static void transfer(Function Enqueue, cl_command_queue Queue, cl_mem Image,
                     const ImageMemory &Memory, cl_event *Done) {
  const auto &[Shape, Format, Size, Pitch] = Memory.Layout;
  check(Enqueue(Queue, Image, CL_FALSE, Size3{}.data(),
                swapLayer(Shape, Size).data(), Pitch.Row,
                Shape.IsArray || Shape.Dimensions == 3 ? Pitch.Slice : 0,
                Memory.Start, 0, nullptr, Done),
        "the copy of an image");
}

LaunchImages::~LaunchImages() {
  for (cl_mem Each : Made)
    CL.ReleaseMemObject(Each);
  for (cl_sampler Each : Samplers)
    CL.ReleaseSampler(Each);
}

cl_mem LaunchImages::upload(const OpaqueArgument &Given) {
  const ImageLayout &Is = Given.Image->Layout;
  const cl_image_format Format = toOpenCL(Is.Format);
  cl_image_desc Wanted{toOpenCL(Is.Shape), Is.Size[0], Is.Size[1], Is.Size[2],
                       Is.Size[2]};
  cl_int Status = CL_SUCCESS;
  if (Is.Shape.IsBuffer) {
    cl_mem Bytes = CL.CreateBuffer(Context, CL_MEM_READ_WRITE, Is.bytes(),
                                   nullptr, &Status);
    check(Status, "clCreateBuffer");
    Wanted.buffer = Made.emplace_back(Bytes);
  }
  cl_mem Image =
      CL.CreateImage(Context,
                     Given.Access == AccessKind::ReadOnly ? CL_MEM_READ_ONLY
                                                          : CL_MEM_READ_WRITE,
                     &Format, &Wanted, nullptr, &Status);
  check(Status, "clCreateImage");
  transfer(CL.EnqueueWriteImage, Queue, Made.emplace_back(Image), *Given.Image,
           nullptr);
  if (Given.Access != AccessKind::ReadOnly)
    Written.emplace_back(Image, Given.Image);
  return Image;
}

cl_int LaunchImages::setArgument(cl_kernel Kernel, cl_uint Index,
                                 const OpaqueArgument &Given) {
  if (Given.Image) {
    cl_mem Image = upload(Given);
    return CL.SetKernelArg(Kernel, Index, sizeof(cl_mem),
                           static_cast<const void *>(&Image));
  }
  cl_int Status = CL_SUCCESS;
  cl_sampler Sampler = CL.CreateSampler(
      Context, Given.Sampler & images::NormalisedCoordinates,
      CL_ADDRESS_NONE + ((Given.Sampler & images::AddressingBits) / 2),
      Given.Sampler & images::LinearFilter ? CL_FILTER_LINEAR
                                           : CL_FILTER_NEAREST,
      &Status);
  check(Status, "clCreateSampler");
  return CL.SetKernelArg(
      Kernel, Index, sizeof(cl_sampler),
      static_cast<const void *>(&Samplers.emplace_back(Sampler)));
}

cl_event LaunchImages::readBack(cl_event Launched) {
  for (const auto &[Image, Memory] : Written) {
    CL.ReleaseEvent(Launched);
    transfer(CL.EnqueueReadImage, Queue, Image, *Memory, &Launched);
  }
  return Launched;
}

} // namespace spirv_bridge::core::opencl
