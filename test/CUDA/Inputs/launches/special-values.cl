// OpenCL's results at the edges. The first number printed is the line of a failed check.
// LAUNCH: --arg 'i32[2]' --arg i32:0
// PRINTS: arg 0: 0 1
#define EXPECT(...) if (!(__VA_ARGS__)) failed[0] = __LINE__
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define SAME(got, wanted) EXPECT((got) == (wanted) && signbit(got) == signbit(wanted))
#define EDGES(T, least, most) { \
  T one = zero + 1, nought = zero, infinity = one / nought, whole; \
  int sign; \
  SAME(tanpi(one), -nought); \
  SAME(tanpi(one / 2), infinity); \
  SAME(asinpi(-nought), -nought); \
  SAME(atanpi(-nought), -nought); \
  SAME(acospi(-one), one); \
  SAME(atan2pi(infinity, -infinity), (T)0.75); \
  SAME(fract(-infinity, &whole), -nought); \
  SAME(pown(-one, 16777217 + zero), -one); \
  SAME(rootn(-nought, -3), -infinity); \
  SAME(hypot(-most * one, one), most); \
  SAME(powr(one / 2, most), nought); \
  EXPECT(rootn(most * one, -1) > 0 && isnan(powr(one, infinity)) && isnan(rootn(-one, 2))); \
  EXPECT(remquo(least * one * 254, least * 2, &sign) == 0 && sign == 127); \
  EXPECT(lgamma_r(-one / 2, &sign) > 1 && sign == -1 && ilogb(infinity - infinity) == FP_ILOGBNAN); \
  SAME(normalize((T##2)(-infinity, one)).x, -one); \
  SAME(normalize((T##2)(-nought, nought)).x, -nought); \
  EXPECT(fabs(normalize((T##2)(least * 3, least * 4) * one).y - (T)0.8) < (T)0.01); \
  EXPECT(fabs(length((T##2)(most / 8 * 3, most / 8 * 4) * one) / most - (T)0.625) < (T)0.01); }
kernel void edges(global int *failed, int zero) {
  EXPECT(hypot(0x1.0000000000001p64 + zero, DBL_MAX) == DBL_MAX);
  EDGES(half, 0x1p-24h, HALF_MAX)
  EDGES(float, 0x1p-149f, FLT_MAX)
  EDGES(double, 0x1p-1074, DBL_MAX)
  EXPECT(mad_sat((long)zero, -5L, -7L) == -7 && mad_sat(LONG_MIN + zero, 1L, -7L) == LONG_MIN);
  EXPECT(all(convert_uchar4_sat_rte((float4)(-3, 2.5f, 300, NAN) + zero) == (uchar4)(0, 2, 255, 0)));
  EXPECT(convert_char_sat(-200.0f + zero) == -128 && convert_short_sat_rtn(-0.5f + zero) == -1);
  failed[1] = 1;
}
