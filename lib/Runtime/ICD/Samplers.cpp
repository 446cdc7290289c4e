// Samplers, which are only the bits that a kernel gets.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ICD/Images.h"

using namespace spirv_bridge;
using namespace spirv_bridge::icd;

core::OpaqueArgument Sampler::argument() const {
  return {.Sampler =
              uint8_t(IsNormalised | (Addressing - CL_ADDRESS_NONE) * 2 |
                      (Filter == CL_FILTER_LINEAR ? images::LinearFilter
                                                  : images::NearestFilter))};
}

static cl_sampler createSampler(Context &Home, cl_ulong IsNormalised,
                                cl_ulong Addressing, cl_ulong Filter,
                                std::vector<cl_sampler_properties> Given = {}) {
  requireImages(Home);
  require(IsNormalised <= CL_TRUE && Addressing >= CL_ADDRESS_NONE &&
              Addressing <= CL_ADDRESS_MIRRORED_REPEAT &&
              (Filter == CL_FILTER_NEAREST || Filter == CL_FILTER_LINEAR),
          CL_INVALID_VALUE, "a mode is not one of a sampler");
  return Ref<Sampler>::make(Home, cl_bool(IsNormalised),
                            cl_addressing_mode(Addressing),
                            cl_filter_mode(Filter), std::move(Given))
      .publish();
}

cl_sampler clCreateSampler(cl_context Handle, cl_bool IsNormalised,
                           cl_addressing_mode Addressing, cl_filter_mode Filter,
                           cl_int *Status) {
  return with<Context>(Handle, Status, [&](Context &Home) {
    return createSampler(Home, IsNormalised, Addressing, Filter);
  });
}

cl_sampler clCreateSamplerWithProperties(cl_context Handle,
                                         const cl_sampler_properties *List,
                                         cl_int *Status) {
  return with<Context>(Handle, Status, [&](Context &Home) {
    std::map<cl_ulong, cl_ulong> Modes{
        {CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE},
        {CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP},
        {CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST}};
    std::vector Given =
        readProperties(List, CL_INVALID_VALUE, [&](auto Name, auto Value) {
          require(Modes.contains(Name), CL_INVALID_VALUE,
                  "a property is not one of a sampler");
          Modes[Name] = Value;
        });
    return createSampler(Home, Modes[CL_SAMPLER_NORMALIZED_COORDS],
                         Modes[CL_SAMPLER_ADDRESSING_MODE],
                         Modes[CL_SAMPLER_FILTER_MODE], std::move(Given));
  });
}

cl_int clRetainSampler(cl_sampler Handle) { return retain<Sampler>(Handle); }

cl_int clReleaseSampler(cl_sampler Handle) { return release<Sampler>(Handle); }

cl_int clGetSamplerInfo(cl_sampler Handle, cl_sampler_info What, size_t Room,
                        void *Value, size_t *Size) {
  return with<Sampler>(Handle, [&](Sampler &Asked) {
    const Answer Reply{Room, Value, Size};
    switch (What) {
    case CL_SAMPLER_REFERENCE_COUNT:
      return Reply.referenceCount(Asked);
    case CL_SAMPLER_CONTEXT:
      return Reply.handle(Asked.Home.get());
    case CL_SAMPLER_NORMALIZED_COORDS:
      return Reply.as<cl_bool>(Asked.IsNormalised);
    case CL_SAMPLER_ADDRESSING_MODE:
      return Reply.as<cl_addressing_mode>(Asked.Addressing);
    case CL_SAMPLER_FILTER_MODE:
      return Reply.as<cl_filter_mode>(Asked.Filter);
    case CL_SAMPLER_PROPERTIES:
      return Reply.list(Asked.Properties);
    default:
      Answer::unknown();
    }
  });
}
