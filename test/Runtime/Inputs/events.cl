// The Level Zero test driver imitates these two by name.

kernel void add(global int *sum, int value) { *sum += value; }

// Sets flags[1], then runs until the host sets flags[0].
kernel void spin(global atomic_int *flags) {
  atomic_store(flags + 1, 1);
  while (!atomic_load(flags))
    ;
}
