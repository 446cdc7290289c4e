// Angles on both sides of the one beyond which the functions are calls.
// LAUNCH: --global 4 --arg 'i32[12]' --arg 'f32[]:1,105614,105616,1099511627776'
// PRINTS: arg 0: 841 540 1557 -62 998 -62 933 -359 -2598 -406 -914 444
kernel void angles(global int *Out, global const float *In) {
  float X = In[get_global_id(0)];
  vstore3(convert_int3_rte(1000 * (float3)(sin(X), cos(X), tan(X))), get_global_id(0), Out);
}
