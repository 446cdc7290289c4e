// Negative floats, converted to narrow integers that are then widened or compared.
// LAUNCH: --arg 'i32[8]' --arg f32:-1.9 --arg f32:-1e9 --arg i32:1
// PRINTS: arg 0: -1 -1 -1 -32768 -128 0 -2 -1
kernel void k(global int *out, float x, float large, int one) {
  out[0] = (short)x;
  out[1] = convert_short_sat(x);
  out[2] = convert_char_sat(x);
  out[3] = convert_short_sat(large);
  out[4] = convert_char_sat(large);
  out[5] = add_sat(convert_short_sat(x), (short)one);
  out[6] = convert_short_sat_rte(x);
  out[7] = (short)(double)x;
}
