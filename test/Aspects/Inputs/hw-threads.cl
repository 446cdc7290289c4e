// Stores what each work-item sees; runtime-test checks the promise on it.

#define QUERY(name) uint __attribute__((overloadable)) __spirv_BuiltIn##name##INTEL(void)
QUERY(SubDeviceID);
QUERY(GlobalHWThreadID);
QUERY(HWThreadID);
QUERY(MaxHWThreadIDPerSubDevice);

__attribute__((noinline)) static void store(global uint *out) {
  out += 6 * get_global_linear_id();
  out[0] = get_group_id(0) | get_group_id(1) << 10 | get_group_id(2) << 20;
  out[1] = get_sub_group_id();
  out[2] = __spirv_BuiltInGlobalHWThreadIDINTEL();
  out[3] = __spirv_BuiltInHWThreadIDINTEL();
  out[4] = __spirv_BuiltInSubDeviceIDINTEL();
  out[5] = __spirv_BuiltInMaxHWThreadIDPerSubDeviceINTEL();
}

kernel void observe(global uint *out) { store(out); }
__attribute__((intel_reqd_sub_group_size(8))) kernel void observe_by_8(global uint *out) { store(out); }
