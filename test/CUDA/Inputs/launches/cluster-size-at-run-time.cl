// Without an optimiser, a cluster's size may come through a parameter.
// LEVELS: O0
// LAUNCH: --global 6 --local 6 --arg 'i32[6]'
// PRINTS: arg 0: 41 41 41 41 21 21
static int count(uint Size) { return sub_group_clustered_reduce_add(1, Size); }
kernel void clusters(global int *out) { out[get_global_id(0)] = 10 * count(4) + count(1); }
