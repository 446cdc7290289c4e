// Each work-item counts its own hits, although they come in different rounds.
// LAUNCH: --global 8 --local 8 --arg 'u32[8]' --arg u32:5
// PRINTS: arg 0: 344 368 168 344 145 176 359 50
kernel void search(global uint *sums, uint factor) {
  uint number = get_global_id(0), sum = 0;
  for (int left = 3;; number = (number * factor + 3) & 255)
    if (number & 4) {
      sum += number;
      if (--left == 0)
        break;
    }
  sums[get_global_id(0)] = sum;
}
