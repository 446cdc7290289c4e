// The extensions and the features of OpenCL C that a device is said to have.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ICD/Objects.h"

#include <algorithm>

namespace spirv_bridge::icd {
namespace {

constexpr cl_version First = CL_MAKE_VERSION(1, 0, 0);

/// The driver, or core SPIR-V, has these on any device.
constexpr const char *Everywhere[] = {"cl_khr_byte_addressable_store",
                                      "cl_khr_create_command_queue",
                                      "cl_khr_extended_versioning",
                                      "cl_khr_global_int32_base_atomics",
                                      "cl_khr_global_int32_extended_atomics",
                                      "cl_khr_icd",
                                      "cl_khr_il_program",
                                      "cl_khr_local_int32_base_atomics",
                                      "cl_khr_local_int32_extended_atomics",
                                      "cl_khr_priority_hints",
                                      "cl_intel_global_variable_access",
                                      "cl_intel_unified_shared_memory",
                                      "__opencl_c_int64"};

constexpr std::pair<const char *, AspectId> ByAspect[] = {
    {"cl_khr_device_uuid", AspectId::ext_intel_device_info_uuid},
    {"cl_khr_fp16", AspectId::fp16},
    {"cl_khr_fp64", AspectId::fp64},
    {"cl_khr_int64_base_atomics", AspectId::int64_base_atomics},
    {"cl_khr_int64_extended_atomics", AspectId::int64_extended_atomics},
    {"cl_khr_pci_bus_info", AspectId::ext_intel_pci_address},
    {"cl_intel_devicelib_assert", AspectId::ext_oneapi_native_assert},
    {"__opencl_c_fp64", AspectId::fp64}};

/// A device has these if its back end names them.
constexpr const char *OfKernels[] = {
    "cl_khr_expect_assume",
    "cl_khr_3d_image_writes",
    "cl_khr_extended_bit_ops",
    "cl_khr_image2d_from_buffer",
    "cl_khr_integer_dot_product",
    "cl_khr_spirv_linkonce_odr",
    "cl_khr_spirv_no_integer_wrap_decoration",
    "cl_khr_subgroup_ballot",
    "cl_khr_subgroup_clustered_reduce",
    "cl_khr_subgroup_extended_types",
    "cl_khr_subgroup_non_uniform_arithmetic",
    "cl_khr_subgroup_non_uniform_vote",
    "cl_khr_subgroup_rotate",
    "cl_khr_subgroup_shuffle",
    "cl_khr_subgroup_shuffle_relative",
    "cl_khr_subgroups",
    "cl_ext_float_atomics",
    "cl_intel_bfloat16_conversions",
    "cl_intel_required_subgroup_size",
    "cl_spirv_bridge_hw_thread_queries",
    "__opencl_c_3d_image_writes",
    "__opencl_c_atomic_order_acq_rel",
    "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_scope_all_devices",
    "__opencl_c_atomic_scope_device",
    "__opencl_c_generic_address_space",
    "__opencl_c_images",
    "__opencl_c_integer_dot_product_input_4x8bit",
    "__opencl_c_integer_dot_product_input_4x8bit_packed",
    "__opencl_c_program_scope_global_variables",
    "__opencl_c_read_write_images",
    "__opencl_c_subgroups",
    "__opencl_c_work_group_collective_functions"};

cl_name_version versioned(std::string_view Name) {
  cl_name_version Entry{First, {}};
  if (Name.starts_with("__"))
    Entry.version = CL_MAKE_VERSION(3, 0, 0);
  else if (Name == "cl_khr_integer_dot_product")
    Entry.version = CL_MAKE_VERSION(2, 0, 0);
  else if (Name == "cl_intel_unified_shared_memory")
    Entry.version = CL_MAKE_VERSION(1, 2, 0);
  Name.copy(Entry.name, sizeof Entry.name - 1);
  return Entry;
}

} // namespace

Device::Device(Platform &Home, core::DevicePtr Beneath)
    : Home(Home), Core(std::move(Beneath)) {
  const auto Add = [&](std::string_view Name) {
    (Name.starts_with("__") ? Features : Extensions).push_back(versioned(Name));
  };
  std::ranges::for_each(Everywhere, Add);
  for (const auto &[Name, Aspect] : ByAspect)
    if (Core->has(Aspect))
      Add(Name);
  for (const std::string &Name : facts().OpenCL.Features)
    if (std::ranges::count(OfKernels, Name) != 0 ||
        (Name.starts_with("__opencl_c_ext_fp") &&
         facts().OpenCL.Features.contains("cl_ext_float_atomics")))
      Add(Name);
}

bool Device::offers(std::string_view Name) const {
  return std::ranges::any_of(
      Name.starts_with("__") ? Features : Extensions,
      [&](const cl_name_version &Each) { return Each.name == Name; });
}

bool Device::has(core::MemoryKind Kind) const {
  constexpr std::array Aspects{AspectId::usm_host_allocations,
                               AspectId::usm_device_allocations,
                               AspectId::usm_shared_allocations};
  return Core->has(Aspects.at(size_t(Kind)));
}

cl_device_type Device::type() const {
  constexpr std::array<cl_device_type, 4> Types{
      CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR,
      CL_DEVICE_TYPE_CUSTOM};
  return Types.at(size_t(facts().Type));
}

std::string joinNames(const VersionedNames &Names) {
  std::string Line;
  for (const cl_name_version &Each : Names)
    Line.append(Line.empty() ? "" : " ").append(Each.name);
  return Line;
}

} // namespace spirv_bridge::icd
