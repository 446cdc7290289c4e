// Those who stay in the loop do not wait for those who have left it. The choice is the same in each round.
// LAUNCH: --global 8 --local 8 --arg 'u32[]:0,1,2,3,4,5,6,7'
// PRINTS: arg 0: 1230 1230 1230 1230 1230 1230 1230 1230
kernel void sum(global uint *data) {
  uint own = data[get_global_id(0)], sum = 0, round = 0;
  do {
    if (own & 4)
      break;
    sum = sum * 33 + sub_group_broadcast_first(own) + 1;
  } while (++round < own % 4);
  data[get_global_id(0)] = sub_group_reduce_add(sum);
}
