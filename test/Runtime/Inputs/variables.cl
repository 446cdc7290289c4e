// Two kernels share `table`; a third, which no driver can link, would too.

global int table[4] = {1, 2, 3, 4};
global long calls;

kernel void scale(int factor) {
  for (int i = 0; i < 4; ++i)
    table[i] *= factor;
  ++calls;
}

kernel void total(global int *out) { *out = table[0] + table[1] + table[2] + table[3]; }

#ifdef BROKEN
int defined_nowhere(void);
kernel void broken(void) { table[0] = defined_nowhere(); }
#endif

kernel void staged(global int *out, local int *extra, short shift) {
  local int tile[64];
  tile[get_local_id(0)] = *out;
  barrier(CLK_LOCAL_MEM_FENCE);
  *out = tile[shift];
}
