// What the rest of the driver asks about images and samplers.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_ICD_IMAGES_H
#define SPIRV_BRIDGE_RUNTIME_ICD_IMAGES_H

#include "ICD/Entry.h"

namespace spirv_bridge::icd {

struct Sampler {
  SPIRV_BRIDGE_HANDLE(cl_sampler, CL_INVALID_SAMPLER);
  const Ref<Context> Home;
  const cl_bool IsNormalised;
  const cl_addressing_mode Addressing;
  const cl_filter_mode Filter;
  const std::vector<cl_sampler_properties> Properties;

  core::OpaqueArgument argument() const;
};

/// Refuses a context in which no device has images.
void requireImages(const Context &Home);

/// False for a query of clGetDeviceInfo that is about something else.
bool answerOfImages(const Device &Asked, cl_device_info What,
                    const Answer &Reply);

/// An image or a sampler for that parameter, and its owner.
std::pair<core::OpaqueArgument, core::ImagePtr>
readOpaqueArgument(const Ref<Context> &Home, const core::Parameter &Wanted,
                   size_t Size, const void *Value);

/// The pitches of texels in the host's memory, where 0 stands for the least.
core::Pitches readPitches(const core::ImageShape &Shape,
                          const core::Size3 &Bytes, core::Pitches Given,
                          cl_int IfInvalid);
inline bool hasSlices(const core::ImageShape &Shape) {
  return Shape.IsArray || Shape.Dimensions == 3;
}

} // namespace spirv_bridge::icd

#endif // SPIRV_BRIDGE_RUNTIME_ICD_IMAGES_H
