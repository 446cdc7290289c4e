// Samplers, and reading, writing and measuring images.
//
// RUN: clang -cl-std=CL2.0 --target=spir64 -O1 -c -emit-llvm %s -o %t.bc
// RUN: llvm-spirv %t.bc --spirv-validate -o %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s
// RUN: llvm-spirv -r -S --spirv-target-env=CL2.0 %t.spv -o - | FileCheck %s --check-prefix=CL20

#pragma OPENCL EXTENSION cl_khr_mipmap_image : enable

// CHECK: %[[SAMPLER:[0-9]+]] = OpConstantSampler %{{.*}} Repeat 1 Linear
// CHECK: %[[PAIR:[0-9A-Za-z_]+]] = OpSampledImage {{.*}} %[[SAMPLER]]
// CHECK: OpImageSampleExplicitLod %v4uint %[[PAIR]] %{{[0-9]+}} Lod|ZeroExtend %float_0
// CL20: @__translate_sampler_initializer(i32 39)
// CL20: @_Z12read_imageui14ocl_image2d_ro11ocl_samplerDv2_f(
uint4 sampled(image2d_t Image, float2 At) {
  return read_imageui(
      Image, CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR,
      At);
}

// CHECK: %[[DX:[0-9]+]] = OpVectorShuffle %v3float
// CHECK: OpImageSampleExplicitLod {{.*}} Grad %[[DX]]
// CL20: @_Z11read_imagef14ocl_image3d_ro11ocl_samplerDv4_fS1_S1_(
float4 gradient(image3d_t Image, sampler_t Sampler, float4 At, float4 Slope) {
  return read_imagef(Image, Sampler, At, Slope, Slope);
}

// CHECK: %[[TEXEL:[0-9]+]] = OpImageSampleExplicitLod %v4float
// CHECK: OpCompositeExtract %float %[[TEXEL]] 0
// CL20: call spir_func float @_Z11read_imagef20ocl_image2d_depth_ro11ocl_samplerDv2_f(
float depth(image2d_depth_t Image, sampler_t Sampler, float2 At) {
  return read_imagef(Image, Sampler, At);
}

// CHECK: OpImageWrite {{.*}} SignExtend
// CL20: @_Z12write_imagei14ocl_image1d_woiDv4_i(
void store(write_only image1d_t Image, int4 Texel) {
  write_imagei(Image, 3, Texel);
}

// CHECK: %[[SIZES:[0-9]+]] = OpImageQuerySizeLod %v3ulong
// CHECK: OpCompositeExtract %ulong %[[SIZES]] 2
// CL20: %[[LAYERS:.*]] = call spir_func i64 @_Z20get_image_array_size20ocl_image2d_array_ro(
// CL20: insertelement <3 x i64> %{{.*}}, i64 %[[LAYERS]], i32 2
size_t layers(image2d_array_t Image) { return get_image_array_size(Image); }

// CHECK: %[[ORDER:[0-9]+]] = OpImageQueryOrder
// CHECK: OpIAdd %uint %[[ORDER]] %uint_4272
// CL20: %[[ORDER:.*]] = call spir_func i32 @_Z23get_image_channel_order14ocl_image2d_ro(
// CL20: sub i32 %[[ORDER]], 4272
int order(image2d_t Image) { return get_image_channel_order(Image); }
