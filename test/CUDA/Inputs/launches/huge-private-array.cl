// 300 kB for each work-item, which CUDA's own stack could not hold for all the threads of a GPU.
// LAUNCH: --global 3000 --arg 'i32[2]' --arg i32:74999
// PRINTS: arg 0: 3000 0
kernel void huge(global int *counts, int last) {
  volatile int many[75000];
  many[0] = many[last] = get_global_id(0);
  atomic_inc(counts + (many[0] + many[last] != 2 * get_global_id(0)));
}
