// clGetDeviceInfo. Each function here answers the queries of one type or
// subject, and gives nothing for the others.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ICD/Images.h"

#include <algorithm>
#include <cstdio>

using namespace spirv_bridge;
using namespace spirv_bridge::icd;

namespace {

/// The queries of cl_ext_float_atomics are newer than some headers.
constexpr cl_device_info FloatAtomics = 0x4231, DoubleAtomics = 0x4232,
                         HalfAtomics = 0x4233;

constexpr cl_bitfield bitsIf(bool Holds, cl_bitfield Bits) {
  return Holds ? Bits : 0;
}

std::optional<cl_uint> smallNumber(const Device &Asked, cl_device_info What) {
  const core::DeviceFacts &Facts = Asked.facts();
  switch (What) {
  case CL_DEVICE_VENDOR_ID:
    return Facts.VendorId;
  case CL_DEVICE_NUMERIC_VERSION:
    return CL_MAKE_VERSION(3, 0, 0);
  case CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR:
    return CL_MAKE_VERSION(1, 2, 0);
  case CL_DEVICE_MAX_COMPUTE_UNITS:
    return Facts.ComputeUnits;
  case CL_DEVICE_MAX_CLOCK_FREQUENCY:
    return Facts.ClockMHz;
  case CL_DEVICE_ADDRESS_BITS:
    return Facts.AddressBits;
  case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS:
    return Facts.MaxWorkItemSizes.size();
  case CL_DEVICE_MEM_BASE_ADDR_ALIGN:
    return WidestType * 8;
  case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE:
    return WidestType;
  case CL_DEVICE_MAX_CONSTANT_ARGS:
    return 8;
  case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE:
    return Facts.OpenCL.CacheSize != 0 ? CL_READ_WRITE_CACHE : CL_NONE;
  case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE:
    return Facts.OpenCL.CacheLine;
  case CL_DEVICE_LOCAL_MEM_TYPE:
    return Facts.Type == core::DeviceType::CPU ? CL_GLOBAL : CL_LOCAL;
  case CL_DEVICE_ERROR_CORRECTION_SUPPORT:
    return Facts.OpenCL.CorrectsErrors;
  case CL_DEVICE_HOST_UNIFIED_MEMORY:
    return Facts.OpenCL.SharesHostMemory;
  case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:
    return Facts.UnevenGroups;
  case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:
    return Asked.offers("__opencl_c_work_group_collective_functions");
  case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:
    return Asked.offers("__opencl_c_generic_address_space");
  case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS:
    return Asked.offers("cl_khr_subgroups");
  case CL_DEVICE_MAX_NUM_SUB_GROUPS:
    return Asked.offers("__opencl_c_subgroups")
               ? Facts.MaxWorkGroupSize / std::ranges::min(Facts.SubGroupSizes)
               : 0;
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
    return Asked.offers("cl_khr_fp64");
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
    return Asked.offers("cl_khr_fp16");
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
  case CL_DEVICE_AVAILABLE:
  case CL_DEVICE_COMPILER_AVAILABLE:
  case CL_DEVICE_LINKER_AVAILABLE:
  case CL_DEVICE_ENDIAN_LITTLE:
  case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC:
  case CL_DEVICE_REFERENCE_COUNT:
    return 1;
  case CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT:
  case CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT:
  case CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT:
  case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
  case CL_DEVICE_PIPE_SUPPORT:
  case CL_DEVICE_MAX_PIPE_ARGS:
  case CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS:
  case CL_DEVICE_PIPE_MAX_PACKET_SIZE:
  case CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE:
  case CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE:
  case CL_DEVICE_MAX_ON_DEVICE_QUEUES:
  case CL_DEVICE_MAX_ON_DEVICE_EVENTS:
    return 0;
  default:
    return std::nullopt;
  }
}

std::optional<size_t> size(const Device &Asked, cl_device_info What) {
  const core::DeviceFacts &Facts = Asked.facts();
  switch (What) {
  case CL_DEVICE_MAX_WORK_GROUP_SIZE:
    return Facts.MaxWorkGroupSize;
  case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
    return std::min<size_t>(std::ranges::max(Facts.SubGroupSizes), 64);
  // The least that OpenCL allows, and so true of any device beneath.
  case CL_DEVICE_MAX_PARAMETER_SIZE:
    return 1024;
  case CL_DEVICE_PRINTF_BUFFER_SIZE:
    return 1 << 20;
  case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
  case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE:
    return Asked.offers("__opencl_c_program_scope_global_variables") ? 1 << 16
                                                                     : 0;
  case CL_DEVICE_PROFILING_TIMER_RESOLUTION:
    return 1000;
  default:
    return std::nullopt;
  }
}

cl_bitfield atomics(const Device &Asked) {
  cl_bitfield Bits =
      CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
  for (const auto &[Feature, Bit] :
       {std::pair("order_acq_rel", CL_DEVICE_ATOMIC_ORDER_ACQ_REL),
        {"order_seq_cst", CL_DEVICE_ATOMIC_ORDER_SEQ_CST},
        {"scope_device", CL_DEVICE_ATOMIC_SCOPE_DEVICE},
        {"scope_all_devices", CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES}})
    Bits |=
        bitsIf(Asked.offers(std::string("__opencl_c_atomic_") + Feature), Bit);
  return Bits;
}

cl_bitfield floatAtomics(const Device &Asked, const std::string &Type) {
  cl_bitfield Bits = 0;
  for (const auto &[Space, Shift] : {std::pair("_global", 0), {"_local", 16}})
    for (const auto &[Operation, Bit] :
         {std::pair("load_store", 1), {"add", 2}, {"min_max", 4}})
      Bits |= bitsIf(Asked.offers("__opencl_c_ext_" + Type + Space +
                                  "_atomic_" + Operation),
                     Bit << Shift);
  return Bits;
}

/// `Concurrent` is the aspect of atomics that the host and kernels share.
cl_bitfield usm(const Device &Asked, AspectId Kind,
                std::optional<AspectId> Concurrent) {
  const cl_bitfield Shared =
      CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL |
      CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL;
  return bitsIf(Asked.Core->has(Kind),
                CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL |
                    CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL |
                    bitsIf(Concurrent && Asked.Core->has(*Concurrent), Shared));
}

std::optional<cl_ulong> wideNumber(const Device &Asked, cl_device_info What) {
  using enum AspectId;
  const core::DeviceFacts &Facts = Asked.facts();
  const cl_bitfield Arithmetic =
      CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN |
      bitsIf(Facts.OpenCL.Denormals, CL_FP_DENORM) |
      bitsIf(Facts.OpenCL.FusedMultiplyAdd, CL_FP_FMA);
  switch (What) {
  case CL_DEVICE_TYPE:
    return Asked.type();
  case CL_DEVICE_GLOBAL_MEM_SIZE:
    return Facts.GlobalMemory;
  case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
    return Facts.MaxAllocation;
  case CL_DEVICE_LOCAL_MEM_SIZE:
    return Facts.LocalMemory;
  case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
    return Facts.OpenCL.CacheSize;
  case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
    return Facts.OpenCL.ConstantBytes;
  case CL_DEVICE_SINGLE_FP_CONFIG:
    return Arithmetic | bitsIf(Facts.OpenCL.ExactDivision,
                               CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
  case CL_DEVICE_HALF_FP_CONFIG:
    return bitsIf(Asked.offers("cl_khr_fp16"), Arithmetic);
  case CL_DEVICE_DOUBLE_FP_CONFIG:
    return bitsIf(Asked.offers("cl_khr_fp64"),
                  Arithmetic | CL_FP_DENORM | CL_FP_FMA | CL_FP_ROUND_TO_ZERO |
                      CL_FP_ROUND_TO_INF);
  case CL_DEVICE_EXECUTION_CAPABILITIES:
    return CL_EXEC_KERNEL;
  case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES:
    return CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
  case CL_DEVICE_SVM_CAPABILITIES:
    return bitsIf(Asked.hasSVM(), CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
  case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES:
    return atomics(Asked);
  case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
    return atomics(Asked) | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
           CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM;
  case CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL:
    return usm(Asked, usm_host_allocations, usm_atomic_host_allocations);
  case CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL:
    return usm(Asked, usm_device_allocations, std::nullopt);
  case CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
    return usm(Asked, usm_shared_allocations, usm_atomic_shared_allocations);
  case CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
    return bitsIf(std::ranges::all_of(Asked.Home.Devices,
                                      [&](const Device *Other) {
                                        return Asked.Core->reaches(
                                            *Other->Core,
                                            core::MemoryKind::Shared);
                                      }),
                  usm(Asked, usm_shared_allocations, std::nullopt));
  case CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL:
    return usm(Asked, usm_system_allocations, std::nullopt);
  case CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES:
  case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:
  case CL_DEVICE_PARTITION_AFFINITY_DOMAIN:
    return 0;
  default:
    return std::nullopt;
  }
}

/// From 1.0 to the newest that the device takes.
VersionedNames spirvVersions(const Device &Asked) {
  VersionedNames All;
  for (cl_uint Minor = 0; Minor <= (Asked.facts().SPIRVVersion >> 8 & 0xFF);
       ++Minor)
    All.push_back({CL_MAKE_VERSION(1, Minor, 0), "SPIR-V"});
  return All;
}

std::optional<std::string> text(const Device &Asked, cl_device_info What) {
  switch (What) {
  case CL_DEVICE_NAME:
    return Asked.facts().Name;
  case CL_DEVICE_VENDOR:
    return Asked.facts().Vendor;
  case CL_DRIVER_VERSION:
    return SPIRV_BRIDGE_VERSION " on " + Asked.facts().DriverVersion;
  case CL_DEVICE_PROFILE:
    return "FULL_PROFILE";
  case CL_DEVICE_VERSION:
    return "OpenCL 3.0 spirv-bridge";
  // OpenCL C 3.0 is named here only by devices that have all of 2.0.
  case CL_DEVICE_OPENCL_C_VERSION:
    return "OpenCL C 1.2 spirv-bridge";
  // The driver is not certified.
  case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED:
    return "v0000-01-01-00";
  case CL_DEVICE_EXTENSIONS:
    return joinNames(Asked.Extensions);
  case CL_DEVICE_BUILT_IN_KERNELS:
    return "";
  case CL_DEVICE_IL_VERSION: {
    std::string All;
    for (const cl_name_version &Each : spirvVersions(Asked))
      All += " SPIR-V_1." + std::to_string(CL_VERSION_MINOR(Each.version));
    return All.substr(1);
  }
  default:
    return std::nullopt;
  }
}

void answerOfExtension(const Device &Asked, cl_device_info What,
                       const Answer &Reply) {
  const core::DeviceFacts &Facts = Asked.facts();
  const auto Needs = [&](std::string_view Extension) -> const Answer & {
    if (!Asked.offers(Extension))
      Answer::unknown();
    return Reply;
  };
  constexpr const char *UUIDs = "cl_khr_device_uuid",
                       *Dot = "cl_khr_integer_dot_product",
                       *Floats = "cl_ext_float_atomics";
  switch (What) {
  case CL_DEVICE_SUB_GROUP_SIZES_INTEL:
    return Needs("cl_intel_required_subgroup_size").list(Facts.SubGroupSizes);
  case CL_DEVICE_UUID_KHR:
    return Needs(UUIDs).list(Facts.UUID);
  case CL_DRIVER_UUID_KHR:
    return Needs(UUIDs).list(
        std::array<char, CL_UUID_SIZE_KHR>{"spirv-bridge"});
  case CL_DEVICE_LUID_KHR:
    return Needs(UUIDs).list(std::array<char, CL_LUID_SIZE_KHR>{});
  case CL_DEVICE_LUID_VALID_KHR:
  case CL_DEVICE_NODE_MASK_KHR:
    return Needs(UUIDs).as<cl_uint>(0);
  case CL_DEVICE_PCI_BUS_INFO_KHR: {
    cl_device_pci_bus_info_khr PCI{};
    std::sscanf(Facts.PCIAddress.c_str(), "%x:%x:%x.%x", &PCI.pci_domain,
                &PCI.pci_bus, &PCI.pci_device, &PCI.pci_function);
    return Needs("cl_khr_pci_bus_info").as<decltype(PCI)>(PCI);
  }
  case CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR:
    return Needs(Dot).as<cl_bitfield>(
        CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR |
        bitsIf(Asked.offers("__opencl_c_integer_dot_product_input_4x8bit"),
               CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR));
  case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:
  case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR:
    return Needs(Dot)
        .as<cl_device_integer_dot_product_acceleration_properties_khr>({});
  case FloatAtomics:
    return Needs(Floats).as<cl_bitfield>(floatAtomics(Asked, "fp32"));
  case DoubleAtomics:
    return Needs(Floats).as<cl_bitfield>(floatAtomics(Asked, "fp64"));
  case HalfAtomics:
    return Needs(Floats).as<cl_bitfield>(floatAtomics(Asked, "fp16"));
  default:
    Answer::unknown();
  }
}

} // namespace

cl_int clGetDeviceInfo(cl_device_id Handle, cl_device_info What, size_t Room,
                       void *Value, size_t *Size) {
  return with<Device>(Handle, [&](Device &Asked) {
    const Answer Reply{Room, Value, Size};
    if (const auto Small = smallNumber(Asked, What))
      return Reply.as<cl_uint>(*Small);
    if (const auto Count = size(Asked, What))
      return Reply.as<size_t>(*Count);
    if (const auto Wide = wideNumber(Asked, What))
      return Reply.as<cl_ulong>(*Wide);
    if (const auto Words = text(Asked, What))
      return Reply.text(*Words);
    if (answerOfImages(Asked, What, Reply))
      return;
    switch (What) {
    case CL_DEVICE_PLATFORM:
      return Reply.handle(&Asked.Home);
    case CL_DEVICE_PARENT_DEVICE:
      return Reply.handle<Device>(nullptr);
    case CL_DEVICE_PARTITION_PROPERTIES:
      return Reply.as<cl_device_partition_property>(0);
    case CL_DEVICE_PARTITION_TYPE:
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION:
      return Reply.bytes(nullptr, 0);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
      return Reply.list(Asked.facts().MaxWorkItemSizes);
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
      return Reply.list(Asked.Extensions);
    case CL_DEVICE_OPENCL_C_FEATURES:
      return Reply.list(Asked.Features);
    case CL_DEVICE_ILS_WITH_VERSION:
      return Reply.list(spirvVersions(Asked));
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
      return Reply.list(VersionedNames{{CL_MAKE_VERSION(1, 0, 0), "OpenCL C"},
                                       {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"},
                                       {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"},
                                       {CL_MAKE_VERSION(3, 0, 0), "OpenCL C"}});
    default:
      return answerOfExtension(Asked, What, Reply);
    }
  });
}
