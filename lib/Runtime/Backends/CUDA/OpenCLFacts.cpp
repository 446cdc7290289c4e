// What the OpenCL driver reports of an NVIDIA GPU.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/CUDA/CUDA.h"

namespace spirv_bridge::core::cuda {

OpenCLFacts openCLFactsOf(const Device &GPU) {
  OpenCLFacts Facts{
      .Features = {"cl_ext_float_atomics",
                   "cl_intel_bfloat16_conversions",
                   "cl_intel_required_subgroup_size",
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
                   "__opencl_c_work_group_collective_functions"},
      .CacheSize = uint64_t(GPU.attribute(L2CacheSize)),
      // Constant memory is global memory, and has no limit of its own.
      .ConstantBytes = uint64_t(64) << 20,
      .CacheLine = 128,
      .CorrectsErrors = GPU.attribute(ECCEnabled) != 0,
      .SharesHostMemory = GPU.attribute(Integrated) != 0,
      .Denormals = true,
      .FusedMultiplyAdd = true,
      .ExactDivision = true};
  for (const std::string Space : {"_global_atomic_", "_local_atomic_"}) {
    Facts.Features.insert("__opencl_c_ext_fp16" + Space + "load_store");
    for (const std::string Type : {"fp16", "fp32", "fp64"})
      for (const char *Operation : {"add", "min_max"})
        Facts.Features.insert("__opencl_c_ext_" + Type + Space + Operation);
  }
  return Facts;
}

} // namespace spirv_bridge::core::cuda
