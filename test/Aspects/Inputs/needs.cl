// One kernel for each thing that a device may lack. Each stores to out[0].
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

uint __attribute__((overloadable)) __spirv_BuiltInGlobalHWThreadIDINTEL(void);

__attribute__((noinline)) static int in_double(int x) { return sqrt((double)x); }

kernel void plain(global int *out) { out[0] = 1 + vload4(0, out).w; }
kernel void stored_half(global int *out) { out[0] = vload_half(0, (global half *)out); }
kernel void wide(global int *out) { out[0] = in_double(out[0]); }
kernel void narrow(global int *out) { out[0] = (half)out[0] * (half)out[1]; }
kernel void counter(global int *out) { atom_inc((global long *)out); }
kernel void small_counter(global int *out) { atomic_inc(out); }
kernel void picture(global int *out, read_only image2d_t in) { out[0] = get_image_width(in); }
kernel void several(global int *out) { atom_add((global long *)out, in_double((half)out[2] * 3)); }
kernel void thread(global int *out) { out[0] = __spirv_BuiltInGlobalHWThreadIDINTEL(); }
__attribute__((reqd_work_group_size(128, 128, 1))) kernel void huge(global int *out) { out[0] = 1; }
__attribute__((intel_reqd_sub_group_size(5))) kernel void odd(global int *out) { out[0] = 1; }
