// These lines fill the ring several times. All arrive, and each is whole.
// LEVELS: O2
// LAUNCH: --global 400000 --arg 'i32[1]'
// PRINTS: (?:line (\d+) is \1\n){400000}arg 0: 0
kernel void lines(global int *failed) {
  int id = get_global_id(0);
  if (printf("line %d %s %d\n", id, "is", id) != 0)
    atomic_inc(failed);
}
