// An index that counts both single words and pairs names two places.
// LAUNCH: --global 1 --local 1 --arg 'u32[]:1,20,300,4000'
// PRINTS: arg 0: 320 20 300 4000
kernel void sum(global uint *words) {
  uint index = words[0] & 255;
  words[0] = *(global uint *)((global ulong *)words + index) + words[index];
}
