// Arrays that move to registers: an insertion sort, and counts at indices that come from the data.
// LAUNCH: --kernel sorts --arg 'i32[]:5,-1,9,9,0,3,14,2,7,-8,1,1,6,4,12,-3'
// PRINTS: arg 0: -8 -3 -1 0 1 1 2 3 4 5 6 7 9 9 12 14
// LAUNCH: --kernel counts --arg 'i32[]:5,0,9,9,0,3,14,2' --arg i32:8
// PRINTS: arg 0: 2 3 2 1 0 3 14 2
// LAUNCH: --kernel triples --arg 'i32[]:3,1,0'
// PRINTS: arg 0: 2 11 101
kernel void sorts(global int *io) {
  int cells[16];
  for (int i = 0; i < 16; ++i)
    cells[i] = io[i];
  for (int i = 1; i < 16; ++i) {
    int key = cells[i], j = i - 1;
    for (; j >= 0 && cells[j] > key; --j)
      cells[j + 1] = cells[j];
    cells[j + 1] = key;
  }
  for (int i = 0; i < 16; ++i)
    io[i] = cells[i];
}
kernel void counts(global int *io, int size) {
  short bins[4] = {0};
  for (int i = 0; i < size; ++i)
    ++bins[io[i] & 3];
  for (int i = 0; i < 4; ++i)
    io[i] = bins[i];
}
// An element of three words takes four.
kernel void triples(global int *io) {
  int3 cells[4];
  for (int i = 0; i < 4; ++i)
    cells[i] = (int3)(i, 10 * i, 100 * i + io[2]);
  cells[io[0]] = cells[io[1]] + 1;
  vstore3(cells[io[2] + 3], 0, io);
}
