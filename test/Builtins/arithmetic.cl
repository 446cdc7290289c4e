// The signs, roundings and shapes that only a builtin's name and mangling give.
//
// RUN: clang -cl-std=CL2.0 --target=spir64 -O1 -c -emit-llvm %s -o %t.bc
// RUN: llvm-spirv %t.bc --spirv-validate -o %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s
// RUN: llvm-spirv -r -S --spirv-target-env=CL2.0 %t.spv -o - | FileCheck %s --check-prefix=CL20

// CHECK-DAG: OpDecorate %[[TO_INT:[0-9a-z_]+]] FPRoundingMode RTP
// CHECK-DAG: OpDecorate %[[TO_INT]] SaturatedConversion

// CHECK: %[[TO_INT]] = OpConvertFToU %uint
// CHECK: OpSatConvertSToU %uchar
// CHECK: OpSatConvertUToS %uint
// CHECK: OpSConvert %ulong
// CHECK: OpConvertUToF %float
// CL20: @_Z20convert_uint_sat_rtpf(
// CL20: @_Z17convert_uchar_sati(
// CL20: @_Z15convert_int_satj(
// CL20: sext i32
// CL20: uitofp i32
float conversions(float F, int I, uint U) {
  return convert_float(convert_uint_sat_rtp(F) + convert_uchar_sat(I) +
                       convert_int_sat(U) + (uint)(convert_ulong(I) >> 20));
}

// CHECK: s_max
// CHECK: u_max
// CHECK: s_upsample
// CL20: @_Z3maxii(
// CL20: @_Z3maxjj(
// CL20: @_Z8upsampleij(
long signs(int I, uint U) { return upsample(max(I, 1), max(U, 2U)); }

// CHECK: %[[LOW:[0-9a-z_]+]] = OpVectorShuffle %v4float
// CHECK: %[[HIGH:[0-9a-z_]+]] = OpVectorShuffle %v4float
// CHECK: fclamp %{{[0-9]+}} %[[LOW]] %[[HIGH]]
// CL20: @_Z5clampDv4_fS_S_(
float4 scalars(float4 V, float Low, float High) { return clamp(V, Low, High); }

// True is 1 in a scalar and all ones in a vector.
// CHECK: OpIsNan %bool
// CHECK-NEXT: OpSelect %uint %{{[0-9]+}} %uint_1 %uint_0
// CHECK: OpFOrdLessThan %v2bool
// CHECK: OpSLessThan %v2bool
// CHECK-NEXT: OpAny %bool
// CL20: call spir_func i32 @_Z5isnand(
// CL20: select <2 x i1> %{{.*}}, <2 x i64> {{splat \(i64 -1\)|<i64 -1, i64 -1>}}, <2 x i64> zeroinitializer
// CL20: call spir_func i32 @_Z3anyDv2_c(
int relations(double D, double2 V) { return isnan(D) + any(isless(V, V.yx)); }

// CHECK: vloada_halfn %{{[0-9a-z_]+}} %{{[0-9]+}} 4
// CHECK: vstore_halfn_r {{.*}} RTZ
// CL20: @_Z12vloada_half4mPU3AS4KDh(
// CL20: @_Z16vstore_half4_rtzDv4_fmPU3AS4Dh(
void halves(half *P) { vstore_half4_rtz(vloada_half4(1, P), 0, P); }

// The signed operand comes first.
// CHECK: %[[UNSIGNED:[0-9]+]] = OpFunctionParameter %v4uchar
// CHECK: %[[SIGNED:[0-9]+]] = OpFunctionParameter %v4uchar
// CHECK: OpSUDot %uint %[[SIGNED]] %[[UNSIGNED]]
// CL20: @_Z3dotDv4_cDv4_h(
int mixed(uchar4 U, char4 S) { return dot(U, S); }

// CHECK: printf %{{[0-9a-z_]+}} %uint_7
// CL20: call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) {{.*}}, i32 7)
void print(void) { printf("%d\n", 7); }
