// A structure by value that is aligned to 32 bytes is indexed at run time, and has an aligned address.
// LAUNCH: --kernel indexed --global 4 --arg 'i64[4]' --arg '{i64:1,2,3,4}'
// PRINTS: arg 0: 1 2 3 4
// LAUNCH: --kernel placed --arg 'i64[1]' --arg '{i64:1,2,3,4}'
// PRINTS: arg 0: 4
typedef struct {
  long4 lanes;
} Wide;
kernel void indexed(global long *out, Wide given) { out[get_global_id(0)] = given.lanes[get_global_id(0)]; }
kernel void placed(global long *out, Wide given) {
  volatile ulong address = (ulong)&given;
  *out = address % 32 + given.lanes.w;
}
