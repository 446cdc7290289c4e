// OpenCL C's math, integer, relational and conversion functions, and vectors.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "row.h"

kernel void math(global Data *D) {
  START_ROW();
  float Whole;
  int Exponent;
  PUT(sqrt(X) + rsqrt(Y)), PUT(X * Y + X), PUT(mad(X, Y, 1)), PUT(X / Y);
  PUT(fract(X, &Whole)), PUT(Whole), PUT(frexp(X, &Exponent)), PUT(Exponent);
  PUT(pown(X, I % 4)), PUT(native_exp(X)), PUT(half_recip(Y));
  PUT(mix(X, Y, 0.25F)), PUT(smoothstep(1.0F, 4.0F, X));
#if !__FINITE_MATH_ONLY__
  PUT(nan((uint)I) != X);
#endif
  PUT(abs_diff(I, J)), PUT(hadd(I, J)), PUT(mad24(I, J, 3)), PUT(clz(I));
  PUT(popcount(J)), PUT(upsample((short)I, (ushort)J)), PUT(rotate(I, J));
  PUT(min((uint)-I, (uint)J)), PUT(sub_sat((uchar)I, (uchar)J));
  PUT(isless(X, Y)), PUT(isordered(X, Y)), PUT(isnormal(X));
  PUT(convert_char_sat(I * 3)), PUT(convert_uint_sat_rtn(X - 4));
  PUT(convert_float_rtz(I * 1234567)), PUT(convert_uchar_sat(J - 50));

  float4 V = vload4(Id % 8, D->Floats);
  float3 Normal = cross(V.xyz, V.wzy);
  int4 Less = V < X;
  PUT(dot(V, V.yxwz)), PUT(Normal.xz), PUT(fmax(V, Y).hi), PUT((V * X).even);
  PUT(any(Less)), PUT(all(Less)), PUT(select(V, -V, Less).lo);
  PUT((Less ? V : 1.0F).odd), PUT(bitselect(I, J, 0x55)), PUT(isnan(V).xy);
  PUT(shuffle(V, (uint2)(I, J))), PUT(V[I % 4]), PUT(as_uchar4(X).wzyx);
  PUT(convert_short4_sat_rte(V * 9000));
  vstore2(V.zw, 0, (global float *)Next++);
  vstore_half4_rtz(V / 3, 0, (global half *)Next);
  float2 Rounded = vload_half2(1, (global half *)Next++);
  PUT(Rounded);
}
