// Kernels that go with the hardware-thread example, and one that takes its time.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#define QUERY(Name) uint __attribute__((overloadable)) __spirv_BuiltIn##Name##INTEL(void)
QUERY(SubDeviceID);
QUERY(GlobalHWThreadID);
QUERY(MaxHWThreadIDPerSubDevice);

/// Holds the slot of its id for a while, and counts each broken promise.
kernel void hold_slot(global uint *Busy, global uint *Broken, uint Slots) {
  uint Id = __spirv_BuiltInGlobalHWThreadIDINTEL();
  uint Max = __spirv_BuiltInMaxHWThreadIDPerSubDeviceINTEL();
  uint First = __spirv_BuiltInSubDeviceIDINTEL() * Max;
  bool Holds = sub_group_all(Id == sub_group_broadcast(Id, 0)) && Id < Slots &&
               Id - First < Max;
  if (Holds && get_sub_group_local_id() == 0) {
    uint Mark = get_global_id(0) / 32 + 1;
    Holds = atomic_xchg(Busy + Id, Mark) == 0;
    for (uint Wait = Mark % 4; Wait; --Wait)
      Holds &= atomic_or(Busy + Id, 0) == Mark;
    Holds &= atomic_xchg(Busy + Id, 0) == Mark;
  }
  if (!Holds)
    atomic_inc(Broken);
}

/// The example's sum, with an atomic in place of a slot.
kernel void add_atomically(global const uint *Input, global uint *Total) {
  uint Sum = sub_group_reduce_add(Input[get_global_id(0)]);
  if (get_sub_group_local_id() == 0)
    atomic_add(Total, Sum);
}
