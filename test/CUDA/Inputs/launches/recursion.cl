// Recursion that is deep, that goes through two functions, or that every work-item of a large launch makes.
// LAUNCH: --kernel deep --arg 'i64[1]' --arg i32:20000
// PRINTS: arg 0: 200010000
// LAUNCH: --kernel deep --arg 'i64[1]' --arg i32:100000000
// FAILS: stack overflow.*SPIRV_BRIDGE_STACK_SIZE
// LAUNCH: --kernel many --global 1001,300 --local 64,2 --offset 5,0 --arg 'i32[2]'
// PRINTS: arg 0: 300300 0
typedef struct {
  int below[5];
} Trail;

static long sum(int n, int *caller) {
  volatile int own = n;
  int mine = n;
  // Each frame is private memory, and keeps its address.
  if (to_private(caller) != caller || to_global(caller) || (n && *caller != n + 1))
    return -1;
  return n ? sum(n - 1, &mine) + own : 0;
}
kernel void deep(global long *out, int n) {
  int start = n + 1;
  *out = sum(n, &start);
}

static int odd(int n, Trail trail);
static int even(int n, Trail trail) {
  trail.below[n % 5] = n;
  return n < 2 ? n : odd(n - 1, trail) + even(n - 2, trail) + (trail.below[n % 5] != n);
}
static int odd(int n, Trail trail) {
  trail.below[(n + 1) % 5] = -1;
  return n < 2 ? n : even(n - 1, trail) + odd(n - 2, trail);
}
kernel void many(global int *counts) {
  int n = (get_global_id(0) + get_global_id(1)) % 11, a = 0, b = 1;
  for (int i = 0; i < n; ++i)
    b += a, a = b - a;
  Trail trail = {};
  atomic_inc(counts + (even(n, trail) != a));
}
