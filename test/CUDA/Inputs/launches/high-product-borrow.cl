// A high product less a long whose low half is 0.
// LAUNCH: --arg 'u64[2]' --arg u32:65536 --arg u64:4294967296
// PRINTS: arg 0: 18446744069414584321 18446744069414584321
kernel void k(global ulong *out, uint x, ulong y) {
  out[0] = (ulong)mul_hi(x, x) - y;
  out[1] = (ulong)(uint)mul_hi((int)x, (int)x) - y;
}
