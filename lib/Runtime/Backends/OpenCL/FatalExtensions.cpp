// The SPIR-V extensions that can make a driver end the process instead of
// failing the build. Intel's CPU runtime does so on a module that declares one
// of its list; of all those that llvm-spirv supports, it took the rest.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/OpenCL/OpenCL.h"

#include <algorithm>
#include <charconv>

namespace spirv_bridge::core::opencl {
namespace {

using DriverVersion = std::array<unsigned, 2>;

constexpr std::string_view OnIntelCPU[] = {
    "SPV_EXT_float8",
    "SPV_EXT_long_vector",
    "SPV_EXT_ocp_microscaling_types",
    "SPV_EXT_replicated_composites",
    "SPV_GOOGLE_decorate_string",
    "SPV_GOOGLE_hlsl_functionality1",
    "SPV_INTEL_16bit_atomics",
    "SPV_INTEL_bfloat16_arithmetic",
    "SPV_INTEL_device_barrier",
    "SPV_INTEL_float4",
    "SPV_INTEL_fp_conversions",
    "SPV_INTEL_function_variants",
    "SPV_INTEL_long_constant_composite",
    "SPV_INTEL_non_constant_addrspace_printf",
    "SPV_INTEL_predicated_io",
    "SPV_INTEL_rounded_divide_sqrt",
    "SPV_INTEL_shader_integer_functions2",
    "SPV_INTEL_sigmoid",
    "SPV_INTEL_subgroup_buffer_prefetch",
    "SPV_INTEL_subgroup_matrix_multiply_accumulate_float4",
    "SPV_INTEL_subgroup_matrix_multiply_accumulate_float8",
    "SPV_INTEL_subgroup_scaled_matrix_multiply_accumulate",
    "SPV_KHR_float_controls2",
    "SPV_KHR_fma",
    "SPV_KHR_poison_freeze",
    "SPV_KHR_relaxed_extended_instruction",
};
constexpr std::string_view OnPoCL[] = {"SPV_KHR_untyped_pointers"};

struct Driver {
  std::string_view Platform;
  /// The one that was tried. A later one may have learnt.
  DriverVersion UpTo;
  std::span<const std::string_view> Extensions;
  /// Unless empty, all are fatal that have no name in our grammar, which is
  /// newer than the driver's, and that do not start like the driver's own.
  std::string_view OwnPrefix;

  bool endsOn(std::string_view Name) const {
    return std::ranges::count(Extensions, Name) != 0 ||
           (!Name.starts_with(OwnPrefix) && !spv::parseExtension(Name));
  }
};
constexpr std::array<Driver, 2> Drivers{{
    {"Intel(R) OpenCL", {2026, 20}, OnIntelCPU, "SPV_INTEL_"},
    {PoCLName, {7, 1}, OnPoCL},
}};

DriverVersion parseVersion(std::string_view Text) {
  DriverVersion Numbers{};
  const char *End = std::to_address(Text.end());
  const char *Dot =
      std::from_chars(std::to_address(Text.begin()), End, Numbers[0]).ptr;
  if (Dot != End)
    std::from_chars(Dot + 1, End, Numbers[1]);
  return Numbers;
}

} // namespace

bool isFatal(std::string_view Extension, std::string_view Platform,
             const std::string &Version) {
  return std::ranges::any_of(Drivers, [&](const Driver &Each) {
    return Each.Platform == Platform && parseVersion(Version) <= Each.UpTo &&
           Each.endsOn(Extension);
  });
}

} // namespace spirv_bridge::core::opencl
