// Samplers and images of floats in OpenCL C.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

constant sampler_t Nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

float4 sample(read_only image2d_t Image, sampler_t Sampler, float2 At) {
  return read_imagef(Image, Sampler, At);
}

kernel void images(read_only image2d_t Flat, read_only image3d_t Volume,
                   read_only image2d_array_t Layers,
                   read_only image1d_buffer_t Line, sampler_t Given,
                   write_only image2d_t Target) {
  int2 At = (int2)(get_global_id(0), get_global_id(1));
  int4 Size = get_image_dim(Volume) + get_image_width(Flat) +
              get_image_channel_order(Flat) +
              get_image_channel_data_type(Line) +
              (int)get_image_array_size(Layers);
  write_imagef(Target, At,
               sample(Flat, Given, convert_float2(At)) +
                   read_imagef(Volume, Nearest, Size) +
                   read_imagef(Layers, At.xyyx) + read_imagef(Line, At.y));
}
