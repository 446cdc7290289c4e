// Code that NVIDIA's assembler or LLVM gets wrong without the workarounds.
// LAUNCH: --arg 'u32[]:20,255,0,0,0,0,0,0,0,0,0,0,0' --arg 'u32[]:2143289345,1069547520' --arg u64:4294967297
// PRINTS: arg 0: 4294967275 235 4294967295 4290772993 1 1077936128 0 1 2147483648 65535 4294967276 4294967293 4294967293
struct __attribute__((packed)) Packed { float value; };
kernel void faults(volatile global uint *io, global float *in, ulong count) {
  uint x = io[0], flipped = ~x, bits = as_uint(1.0f);
  io[0] = flipped;
  if (x == 20) {
    io[1] &= flipped;
    bits = ~0u;
  }
  io[2] = bits;
  *(volatile global float *)(io + 3) = x ? as_float(as_uint(in[0]) ^ 0x80000000) : 2.0f;
  io[4] = 1 + (count < 64 ? (ulong)x >> count : 0);
  ((global struct Packed *)(io + 5))->value = in[1] + in[1];

  // A null pointer beside a private one.
  int cells[4] = {0}, *chosen = x == 7 ? cells + (count & 3) : 0;
  if (chosen)
    *chosen = 5;
  int *volatile kept = chosen;
  io[6] = cells[x & 3];
  io[7] = kept == 0;

  io[8] = (float)abs((int)(x << 29));
  short2 raised = max(as_short2(x << 16 | 0xFF80), (short2)(0, 6));
  io[9] = as_uint(raised == (short2)(0, 16));
  io[10] = max(max(x, -x), flipped >> 1);
  long wide = -(long)count;
  io[11] = ((ulong)wide << 1) + (wide >> 63);
  io[12] = ((ulong)wide << 1) - ((ulong)wide >> 63);
}
