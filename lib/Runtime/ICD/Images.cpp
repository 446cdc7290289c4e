// The answers of a device without images. Dispatch.cpp refuses the functions
// that make or use them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ICD/Images.h"

using namespace spirv_bridge;
using namespace spirv_bridge::icd;

bool icd::answerOfImages(const Device &, cl_device_info What,
                         const Answer &Reply) {
  switch (What) {
  case CL_DEVICE_IMAGE_SUPPORT:
  case CL_DEVICE_MAX_READ_IMAGE_ARGS:
  case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
  case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS:
  case CL_DEVICE_MAX_SAMPLERS:
  case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
  case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT:
    Reply.as<cl_uint>(0);
    return true;
  case CL_DEVICE_IMAGE2D_MAX_WIDTH:
  case CL_DEVICE_IMAGE2D_MAX_HEIGHT:
  case CL_DEVICE_IMAGE3D_MAX_WIDTH:
  case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
  case CL_DEVICE_IMAGE3D_MAX_DEPTH:
  case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:
  case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE:
    Reply.as<size_t>(0);
    return true;
  default:
    return false;
  }
}

void icd::setOpaqueArgument(Kernel &Changed, cl_uint Index, size_t Size,
                            const void *Value) {
  require(Size == sizeof(cl_mem), CL_INVALID_ARG_SIZE,
          "the argument takes a handle");
  require(Value, CL_INVALID_ARG_VALUE, "the value is null");
  refuse(Changed.Info->Parameters[Index].Object == core::OpaqueKind::Sampler
             ? CL_INVALID_SAMPLER
             : CL_INVALID_MEM_OBJECT,
         "the driver has no images, samplers or pipes");
}

cl_int clGetSupportedImageFormats(cl_context Handle, cl_mem_flags,
                                  cl_mem_object_type, cl_uint Room,
                                  cl_image_format *Formats, cl_uint *Count) {
  return with<Context>(Handle, [&](Context &) {
    require(!Formats || Room != 0, CL_INVALID_VALUE,
            "there is no room for the answer");
    if (Count)
      *Count = 0;
  });
}
