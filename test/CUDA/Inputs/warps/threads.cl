// Kernels for hardware_threads.py.

#define QUERY(Name) uint __attribute__((overloadable)) __spirv_BuiltIn##Name##INTEL(void)
QUERY(GlobalHWThreadID);
QUERY(MaxHWThreadIDPerSubDevice);

enum { Broken, Bound, Busy };

static __attribute__((noinline)) uint own_id(void) {
  return __spirv_BuiltInGlobalHWThreadIDINTEL();
}

/// Locks the slot of its id for a while, and adds to it without an atomic. Some
/// sub-groups end before they ask, and the first lane of each ends early.
static void hold(global uint *State, global uint *Sums) {
  uint Max = State[Bound] = __spirv_BuiltInMaxHWThreadIDPerSubDeviceINTEL();
  uint Mark = get_global_linear_id() + 1, Last = get_sub_group_size() - 1;
  if (get_group_id(0) % 4 == 3)
    return;
  uint Id = own_id();
  if (!sub_group_non_uniform_all_equal(Id) || Id >= Max)
    atomic_inc(State + Broken);
  if (get_sub_group_local_id() != Last || Id >= Max)
    return;
  bool Holds = atomic_xchg(State + Busy + Id, Mark) == 0;
  for (uint Wait = Mark / 8 % 4; Wait; --Wait)
    Holds &= atomic_or(State + Busy + Id, 0) == Mark;
  Holds &= own_id() == Id && atomic_xchg(State + Busy + Id, 0) == Mark;
  if (!Holds)
    atomic_inc(State + Broken);
  Sums[Id] += Last + 1;
}

#define AT_SIZE(Size)                                                          \
  __attribute__((intel_reqd_sub_group_size(Size))) kernel void hold_##Size(    \
      global uint *State, global uint *Sums) {                                 \
    hold(State, Sums);                                                         \
  }
AT_SIZE(8) AT_SIZE(16) AT_SIZE(32)
