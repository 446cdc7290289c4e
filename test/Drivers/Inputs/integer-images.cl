// Images of integers in OpenCL C, whose sign needs operands of SPIR-V 1.4.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

kernel void integers(read_only image2d_t Source, sampler_t Sampler,
                     write_only image2d_t Signed,
                     write_only image1d_t Unsigned) {
  int2 At = (int2)(get_global_id(0), get_global_id(1));
  write_imagei(Signed, At, read_imagei(Source, Sampler, At));
  write_imageui(Unsigned, At.x, read_imageui(Source, At));
}
