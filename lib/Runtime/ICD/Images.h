// What the rest of the driver asks about images and samplers.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_ICD_IMAGES_H
#define SPIRV_BRIDGE_RUNTIME_ICD_IMAGES_H

#include "ICD/Program.h"

namespace spirv_bridge::icd {

/// False for a query of clGetDeviceInfo that is about something else.
bool answerOfImages(const Device &Asked, cl_device_info What,
                    const Answer &Reply);

/// clSetKernelArg, for a parameter that is neither a value nor a pointer.
void setOpaqueArgument(Kernel &Changed, cl_uint Index, size_t Size,
                       const void *Value);

} // namespace spirv_bridge::icd

#endif // SPIRV_BRIDGE_RUNTIME_ICD_IMAGES_H
