// Kernels that any device can run.

kernel void reverse(global int *data, local int *tile, int add) {
  tile[get_local_id(0)] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)] + add;
}

kernel void where(global int *out) {
  out[get_global_linear_id()] =
      get_global_id(0) + 10 * get_global_id(1) + 100 * get_global_id(2);
}

typedef struct {
  char scale;
  global int *out;
} Arguments;

__attribute__((reqd_work_group_size(2, 1, 1))) kernel void fixed(Arguments args) {
  args.out[get_global_id(0)] = args.scale * get_local_id(0);
}
