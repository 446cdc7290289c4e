// A recursion may hold barriers, and a sub-group comes together after one that its work-items leave at different depths.
// LAUNCH: --global 256 --local 128 --arg 'i32[2]'
// PRINTS: arg 0: 256 0
static int reduce(local int *tile, int width) {
  if (width == 0)
    return tile[0];
  if (get_local_id(0) < width)
    tile[get_local_id(0)] += tile[get_local_id(0) + width];
  barrier(CLK_LOCAL_MEM_FENCE);
  int total = reduce(tile, width / 2);
  barrier(CLK_LOCAL_MEM_FENCE);
  return total ^ sub_group_broadcast(width, 0);
}

static int leaves(int n) { return n < 2 ? 1 : leaves(n - 1) + leaves(n - 2); }

kernel void groups(global int *counts) {
  local int tile[128];
  tile[get_local_id(0)] = get_local_id(0);
  int own = leaves(get_local_id(0) % 8);
  bool right = sub_group_reduce_add(own) == 4 * (1 + 1 + 2 + 3 + 5 + 8 + 13 + 21);
  barrier(CLK_LOCAL_MEM_FENCE);
  right &= reduce(tile, 64) == (127 * 64 ^ 127);
  atomic_inc(counts + !right);
}
