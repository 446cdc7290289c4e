// A kernel for each extension and feature that the driver can claim. Each
// work-item writes 1 if it got the right result, in groups of 64.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#define CHECK(Name, ...)                                                       \
  kernel void Name(global int *Out) {                                          \
    const int Id = get_global_id(0), Local = get_local_id(0);                  \
    int Right;                                                                 \
    __VA_ARGS__;                                                               \
    Out[Id] = Right;                                                           \
  }
#define LANES                                                                  \
  const uint Lane = get_sub_group_local_id(), Width = get_sub_group_size()

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
CHECK(fp16, Right = fma((half)Id, 2.0h, 0.5h) == 2 * Id + 0.5f && (half)2048 + (half)(Id & 1) == 2048)
#endif
#ifdef cl_khr_fp64
CHECK(fp64, Right = sqrt((double)Id * Id) + 0x1p-40 > Id)
#endif
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
CHECK(int64_atomics, local long Sum, Most; Sum = Most = 0; barrier(CLK_LOCAL_MEM_FENCE);
      atom_add(&Sum, 1L << 40); atom_max(&Most, (long)Local << 33); barrier(CLK_LOCAL_MEM_FENCE);
      Right = Sum == 64L << 40 && Most == 63L << 33)
#endif
#ifdef __opencl_c_generic_address_space
void increase(int *Any) { ++*Any; }
CHECK(generic_pointers, local int Shared[64]; int Own = Shared[Local] = Id; increase(&Own); increase(Shared + Local);
      Right = Own == Id + 1 && Shared[Local] == Own && to_private((int *)&Own) == &Own)
#endif
#ifdef __opencl_c_program_scope_global_variables
global int Table[128] = {5}, *global Alias = Table;
CHECK(variables, Alias[Id] += Id; Right = Table[Id] == (Id ? Id : 5))
#endif
#if defined(__opencl_c_atomic_order_seq_cst) && defined(__opencl_c_atomic_scope_device)
CHECK(ordered_atomics, local atomic_int Count; atomic_store(&Count, 0); barrier(CLK_LOCAL_MEM_FENCE);
      atomic_fetch_add(&Count, 2); barrier(CLK_LOCAL_MEM_FENCE); Right = atomic_load(&Count) == 128)
#endif
#ifdef __opencl_c_work_group_collective_functions
CHECK(collectives, Right = (work_group_scan_inclusive_add(2) == 2 * Local + 2) & (work_group_broadcast(Id, 3) == Id - Local + 3))
#endif
#ifdef __opencl_c_ext_fp32_local_atomic_min_max
CHECK(float_atomics, local atomic_float Sum, Least; atomic_store(&Sum, 0); atomic_store(&Least, 0);
      barrier(CLK_LOCAL_MEM_FENCE); atomic_fetch_add(&Sum, 0.5f); atomic_fetch_min(&Least, -1.0f * Local);
      barrier(CLK_LOCAL_MEM_FENCE); Right = atomic_load(&Sum) == 32 && atomic_load(&Least) == -63)
#endif
#ifdef __opencl_c_ext_fp64_local_atomic_add
CHECK(double_atomics, local atomic_double Sum; atomic_store(&Sum, 0); barrier(CLK_LOCAL_MEM_FENCE);
      atomic_fetch_sub(&Sum, 0.5); barrier(CLK_LOCAL_MEM_FENCE); Right = atomic_load(&Sum) == -32)
#endif
#ifdef __opencl_c_ext_fp16_local_atomic_add
CHECK(half_atomics, local atomic_half Sum, Most; atomic_store(&Sum, 0); atomic_store(&Most, 0);
      barrier(CLK_LOCAL_MEM_FENCE); atomic_fetch_add(&Sum, 0.5h); atomic_fetch_max(&Most, (half)Local);
      barrier(CLK_LOCAL_MEM_FENCE); Right = atomic_load(&Sum) == 32 && atomic_load(&Most) == 63)
#endif
#ifdef __opencl_c_integer_dot_product_input_4x8bit
CHECK(dot_product, Right = dot((char4)(Id, -1, 2, 3), (char4)(1, 2, 3, -4)) == Id - 8 &&
                           dot_acc_sat_4x8packed_uu_uint(Id, 2, UINT_MAX - 9) == (Id < 5 ? UINT_MAX - 9 + 2 * Id : UINT_MAX))
#endif
#ifdef cl_khr_extended_bit_ops
CHECK(bit_ops, Right = bit_reverse(bit_reverse(Id) + 1) == (Id | INT_MIN) && bitfield_extract_signed(Id << 4 | 2048, 4, 8) == Id - 128 &&
                       bitfield_insert(-1, Id, 8, 24) == (Id << 8 | 255))
#endif
#ifdef cl_intel_bfloat16_conversions
CHECK(bfloat16, Right = intel_convert_bfloat16_as_ushort(Id + 0.0f) == as_uint(Id + 0.0f) >> 16 &&
                        intel_convert_as_bfloat163_float3(intel_convert_bfloat163_as_ushort3((float3)(257 + Id * 0.0f))).z == 256)
#endif
#ifdef __opencl_c_subgroups
CHECK(sub_groups, LANES; Right = (sub_group_reduce_add(1) == Width) & (sub_group_scan_exclusive_add(1) == Lane))
#endif
#ifdef cl_intel_required_subgroup_size
__attribute__((intel_reqd_sub_group_size(16)))
CHECK(required_size, Right = sub_group_reduce_add(1) == 16)
#endif
#ifdef cl_khr_subgroup_extended_types
CHECK(extended_types, LANES; Right = (sub_group_reduce_max((char)Lane) == Width - 1) & (sub_group_broadcast((short3)(Lane), 1).z == 1))
#endif
#ifdef cl_khr_subgroup_non_uniform_vote
CHECK(vote, LANES; Right = 1; if (Lane & 1) Right = (!!sub_group_elect() == (Lane == 1)) & !!sub_group_non_uniform_all(Lane & 1))
#endif
#ifdef cl_khr_subgroup_ballot
CHECK(ballot, LANES; Right = sub_group_ballot_bit_count(sub_group_ballot(Lane & 1)) == Width / 2)
#endif
#ifdef cl_khr_subgroup_non_uniform_arithmetic
CHECK(arithmetic, LANES; Right = 1; if (Lane < 3) Right = sub_group_non_uniform_reduce_mul(Lane + 2) == 24)
#endif
#ifdef cl_khr_subgroup_shuffle
CHECK(shuffles, Right = sub_group_shuffle_xor(Id, 1) == (Id ^ 1))
#endif
#ifdef cl_khr_subgroup_shuffle_relative
CHECK(relative, LANES; Right = (sub_group_shuffle_up(Id, 1) == Id - 1) | (Lane == 0))
#endif
#ifdef cl_khr_subgroup_clustered_reduce
CHECK(clustered, Right = sub_group_clustered_reduce_add(Id & 3, 4) == 6)
#endif
#ifdef cl_khr_subgroup_rotate
CHECK(rotation, LANES; Right = sub_group_rotate(Lane, 3) == (Lane + 3) % Width)
#endif
#ifdef cl_spirv_bridge_hw_thread_queries
CHECK(hw_threads, const uint Slot = spirv_bridge_global_hw_thread_id();
      Right = (sub_group_broadcast(Slot, 0) == Slot) & (Slot < spirv_bridge_hw_threads_per_sub_device()) &
              (spirv_bridge_sub_device_id() == 0))
// Only NVIDIA GPUs have those queries, and they also promise this.
CHECK(exact_division, Right = 1; for (int Step = 1; Step < 999; ++Step) {
  const float X = Id * 1001 + Step, Y = Step * 7;
  Right &= X / Y == (float)((double)X / Y) && sqrt(X) == (float)sqrt((double)X) && X * 0x1p-149f > 0;
})
#endif
