// The 64 KiB that every GPU has, less a little, as variables beside an argument.
// LAUNCH: --global 512 --local 256 --arg 'i32[2]' --arg local:1024
// PRINTS: arg 0: 512 0
kernel void fill(global int *counts, local int *given) {
  local int words[15000];
  local char bytes[333];
  int id = get_local_id(0);
  for (int i = id; i < 15000; i += 256)
    words[i] = i;
  for (int i = id; i < 333; i += 256)
    bytes[i] = i;
  given[id] = -id;
  barrier(CLK_LOCAL_MEM_FENCE);
  bool right = given[255 - id] == id - 255;
  for (int i = 255 - id; i < 15000; i += 256)
    right &= words[i] == i && bytes[i % 333] == (char)(i % 333);
  atomic_inc(counts + !right);
}
