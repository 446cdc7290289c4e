// Kernels whose specialised forms merge blocks, or rely on separate allocations. KernelTest.cpp launches each often.
#define KERNEL(Name) kernel void Name(global uint *Out, global const uint *In, int N, local uint *Scratch)
#define ID ((int)get_global_linear_id())
#define LOCAL_ID ((int)get_local_linear_id())

KERNEL(plain) { Out[ID] = In[ID] * 3 + get_group_id(0) + get_num_groups(0) * get_group_id(1); }

/// Neighbours disagree at the borders, and one that started again after an effect would add twice.
KERNEL(guarded) {
  if (get_global_id(0) < 21 || ID >= N)
    return;
  Out[ID] += In[ID - 1];
  if (ID % 3)
    Out[ID] += In[ID];
}

KERNEL(branches_on_data) {
  uint Value = In[ID], Steps = 0;
  if (Value & 16)
    Out[ID] = Value;
  Steps = Value & 32 ? In[Value % N] : 7;
  Out[ID] += Steps;
}

/// The loads of one factor are the same for all neighbours.
KERNEL(product) {
  uint Sum = 0;
  for (int K = 0; K < N % 1000; ++K)
    Sum += In[get_global_id(1) * 64 + K] * In[K * 64 + get_global_id(0)];
  Out[ID] = Sum;
}

/// One variable gets the same values in all neighbours, and the others do not.
KERNEL(variables) {
  local uint Same[64], Own[64];
  Same[LOCAL_ID] = In[LOCAL_ID];
  Own[LOCAL_ID] = In[ID];
  Scratch[LOCAL_ID] = ID;
  barrier(CLK_LOCAL_MEM_FENCE);
  Out[ID] = Same[In[ID] >> 26] + 3 * Own[63 - LOCAL_ID] + 5 * Scratch[(LOCAL_ID + 9) % 64];
}

KERNEL(collectives) {
  uint Value = ID < N ? In[ID] : 0;
  Out[ID] = work_group_reduce_max(Value) + work_group_scan_inclusive_add(Value) + sub_group_broadcast(Value, 3);
}

/// Each neighbour adds, although the first update does not depend on which one it is.
KERNEL(atomics) {
  atomic_inc(Out + LOCAL_ID);
  atomic_add(Out + 64 + In[ID] % 999, ID);
}

/// Its result differs if Out is In.
KERNEL(accumulates) {
  for (int K = 0; K < 5; ++K)
    Out[ID] += In[ID] >> K;
}
