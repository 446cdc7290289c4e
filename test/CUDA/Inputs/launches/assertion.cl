// A failed assertion prints its text and fails the launch. What was printed before it arrives.
// LAUNCH: --global 64 --arg i32:99 --arg 'i32[1]'
// PRINTS: arg 1: 64
// LAUNCH: --global 64 --arg i32:7 --arg 'i32[1]'
// PRINTS: before 7
// FAILS: check\.cl:12: check: .*thread: \[7,0,0\] Assertion `id != bad` failed
void __assert_fail(constant char *text, constant char *file, uint line, constant char *function);

kernel void check(int bad, global int *passed) {
  int id = get_global_id(0);
  if (id == bad) {
    printf("before %d\n", id);
    __assert_fail("id != bad", "check.cl", 12, "check");
  }
  atomic_inc(passed);
}
