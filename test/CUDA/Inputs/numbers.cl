#include "checks.clh"

/// Within Ulps of the wider type's result.
#define NEAR(Got, Wanted, Epsilon, Ulps)                                       \
  EXPECT(fabs((double)(Got) - (Wanted)) <= (Ulps) * (Epsilon) * fabs(Wanted))
#define UNARY(F, Ulps)                                                         \
  NEAR(F((float)X), F(X), FLT_EPSILON, Ulps);                                  \
  NEAR(F((half3)X).z, F(X), HALF_EPSILON, 2)
#define BINARY(F, Ulps)                                                        \
  NEAR(F((float)X, 1.25f), F(X, 1.25), FLT_EPSILON, Ulps);                     \
  NEAR(F((half)X, 1.25h), F(X, 1.25), HALF_EPSILON, 2)

TEST(mathematics) {
  double X = (get_global_linear_id() % 100 + 13) / 256.0;
  UNARY(sin, 4); UNARY(cos, 4); UNARY(tan, 5); UNARY(asin, 4); UNARY(acos, 4);
  UNARY(atan, 5); UNARY(sinh, 4); UNARY(cosh, 4); UNARY(tanh, 5);
  UNARY(asinh, 4); UNARY(atanh, 5); UNARY(sinpi, 4); UNARY(cospi, 4);
  UNARY(tanpi, 6); UNARY(asinpi, 5); UNARY(acospi, 5); UNARY(atanpi, 5);
  UNARY(exp, 3); UNARY(exp2, 3); UNARY(exp10, 3); UNARY(expm1, 3);
  UNARY(log, 3); UNARY(log2, 3); UNARY(log10, 3); UNARY(log1p, 2);
  UNARY(sqrt, 3); UNARY(rsqrt, 2); UNARY(cbrt, 2); UNARY(erf, 16);
  UNARY(erfc, 16); UNARY(tgamma, 16); UNARY(degrees, 2);
  BINARY(pow, 16); BINARY(powr, 16); BINARY(atan2, 6); BINARY(atan2pi, 6);
  BINARY(hypot, 4); BINARY(maxmag, 0);

  // Double has no wider type, but has identities.
  double Cosine, Sine = sincos(X, &Cosine);
  NEAR(Sine * Sine + Cosine * Cosine, 1.0, DBL_EPSILON, 8);
  NEAR(exp(log(X)), X, DBL_EPSILON, 12);
  NEAR(pown(rootn(X, 3), 3), X, DBL_EPSILON, 64);
  NEAR(length((double3)(2 * X, 3 * X, 6 * X)), 7 * X, DBL_EPSILON, 4);
  DONE;
}

TEST(exact_results) {
  int Zero = HIDDEN_ZERO;
  half One = Zero + 1;
  int2 Exponents;
  half2 Fractions = frexp((half2)(12, -0.25h) * One, &Exponents);
  EXPECT(all(Fractions == (half2)(0.75h, -0.5h)) && all(Exponents == (int2)(4, -1)));
  half Whole;
  EXPECT(fract(-0x1p-20h * One, &Whole) == 0x1.ffcp-1h && Whole == -1);
  EXPECT(nextafter(One, 2.0h) == 1 + HALF_EPSILON);
  EXPECT(nextafter(-One, 2.0h) == -0x1.ffcp-1h);
  EXPECT(nextafter(One - 1, -1.0h) == -0x1p-24h);
  EXPECT(fmod(1e20f + Zero, 7.0f) == (float)fmod((double)1e20f, 7.0));
  EXPECT(isnan(nan((ushort)Zero)) && isinf(One / (One - 1)) && signbit(-One));
  EXPECT(all(select((half2)1, (half2)2, (short2)(Zero, -1)) == (half2)(1, 2)));
  EXPECT(dot((float4)(1, 2, 3, Zero), (float4)2) == 12);
  EXPECT(mul_hi((ulong)Zero - 1, 4UL) == 3 && mad_sat((char)100, (char)2, (char)Zero) == 127);
  DONE;
}

TEST(conversions) {
  int Zero = HIDDEN_ZERO;
  float F = Zero + 2.5f;
  EXPECT(convert_int_rte(F) == 2 && convert_int_rtp(F) == 3);
  EXPECT(convert_long_rtn(-F) == -3 && convert_uchar_sat(-F) == 0);
  EXPECT(convert_char_sat_rtp(F * 100) == 127 && convert_int_sat(NAN + F) == 0);
  EXPECT(convert_ushort_sat(Zero - 1) == 0 && convert_int_sat((uint)Zero - 1) == INT_MAX);
  EXPECT(convert_char_sat(Zero - 300L) == -128 && convert_ulong_sat(Zero - 1) == 0);
  EXPECT(convert_long_sat((uint)Zero - 1) == UINT_MAX && convert_uchar_sat(Zero + 256u) == 255);
  int Odd = Zero + (1 << 24) + 1;
  EXPECT(convert_float_rtp(Odd) == 0x1.000002p24f && convert_float_rtz(-Odd) == -0x1p24f);
  EXPECT(convert_float_rtz((ulong)Zero - 1) == 0x1.fffffep63f);
  EXPECT(convert_double_rtn(Zero - (1L << 53) - 1) == -0x1.0000000000001p53);
  EXPECT(convert_half_rtz(Odd) == HALF_MAX && convert_half_rtp((short)(Zero + 2049)) == 2050);
  EXPECT(convert_float_rtp(Zero + 1 + 0x1p-40) == 1 + FLT_EPSILON);

  half Stored[4];
  vstore_half3_rtp((double3)(Zero + 1 + 0x1p-40), 0, Stored + 1);
  EXPECT(vload_half(3, Stored) == 1 + HALF_EPSILON);
  DONE;
}
