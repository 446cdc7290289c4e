// Dot products of the bytes -1, 2, -128, 127 and 3, -4, -128, 5, in each way to write them.
// FLAGS: --spirv-ext=+SPV_KHR_integer_dot_product
// LAUNCH: --arg 'i32[7]' --arg 'u32[]:2139095807,92339203' --arg i32:100
// PRINTS: arg 0: 17008 18288 -15248 17108 17108 18388 16373
kernel void products(global int *out, global uint *in, int more) {
  uint x = in[0], y = in[1];
  out[0] = dot_4x8packed_ss_int(x, y);
  out[1] = dot_4x8packed_uu_uint(x, y);
  out[2] = dot_4x8packed_su_int(x, y);
  int4 lanes = convert_int4(as_char4(x)) * convert_int4(as_char4(y));
  out[3] = lanes.x + more + lanes.y + lanes.z + lanes.w;
  int as_signed = more, as_unsigned = more;
  for (int i = 0; i < 32; i += 8) {
    as_signed += (char)(x >> i) * (char)(y >> i);
    as_unsigned += (x >> i & 255) * (y >> i & 255);
  }
  out[4] = as_signed;
  out[5] = as_unsigned;
  out[6] = lanes.x + lanes.y + lanes.z;
}
