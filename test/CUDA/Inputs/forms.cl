// Kernels for KernelTest.cpp.
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable

typedef struct {
  int (*Apply)(int, int);
  int Operand;
} Step;
static int plus(int Left, int Right) { return Left + Right; }
static int timesId(int Left, int Right) { return Left * Right * (int)get_global_id(0); }

kernel void make(global Step *Steps) {
  Steps[0] = (Step){plus, 5};
  Steps[1] = (Step){timesId, 3};
}
kernel void apply(global int *Out, global const Step *Steps) {
  int Value = 2;
  for (int I = 0; I < 2; ++I)
    Value = Steps[I].Apply(Value, Steps[I].Operand);
  Out[get_global_id(0) - get_global_offset(0)] = Value;
}

/// Counts the bytes that keep their value, and the arguments that are null.
kernel void share(global int *Counts, local uchar *Bytes, int NumBytes, local long *Longs, int NumLongs) {
  for (int I = get_local_id(0); I < NumBytes; I += get_local_size(0))
    Bytes[I] = I;
  for (int I = get_local_id(0); I < NumLongs; I += get_local_size(0))
    Longs[I] = -I;
  barrier(CLK_LOCAL_MEM_FENCE);
  int Kept = 0;
  for (int I = get_local_id(0); I < NumBytes; I += get_local_size(0))
    Kept += Bytes[NumBytes - 1 - I] == (uchar)(NumBytes - 1 - I);
  for (int I = get_local_id(0); I < NumLongs; I += get_local_size(0))
    Kept += 8 * (Longs[NumLongs - 1 - I] == 1 + I - NumLongs);
  atomic_add(Counts, Kept);
  volatile ulong Addresses[] = {(ulong)Bytes, (ulong)Longs};
  atomic_add(Counts + 1, !Addresses[0] + !Addresses[1]);
}

kernel void heavy(global uint *Data, int Rounds) {
  enum { Live = 100 };
  uint State[Live], Sum = 0;
#pragma unroll
  for (int I = 0; I < Live; ++I)
    State[I] = get_global_id(0) + I;
  for (int Round = 0; Round < Rounds; ++Round)
#pragma unroll
    for (int I = 0; I < Live; ++I)
      State[I] = State[I] * State[(I + 1) % Live] + Round;
#pragma unroll
  for (int I = 0; I < Live; ++I)
    Sum ^= State[I];
  Data[get_global_id(0)] = Sum;
}

/// Sums that may be fused and inexact functions, of numbers that a specialised form knows.
kernel void mix(global float *Out, global const float *In, int Count, int Stride) {
#pragma clang fp contract(fast) reassociate(on)
  size_t Id = get_global_id(0);
  float Sum = 0;
  for (int I = 1; I <= Count; ++I)
    Sum += In[(Id + I) * Stride] * native_sin((float)I) + In[Id] / (float)(Count + I);
  vstore4(vload4(Id, In) * Sum + native_rsqrt((float)Count), Id, Out);
}

/// Waits for the host, but not for ever.
kernel void await(volatile global int *Flags) {
  for (int Round = 0; Round < 3000000 && !Flags[0]; ++Round)
    ;
  Flags[1] = Flags[0];
}

kernel void transpose(global int *Out, global const int *In, int Width, int Height) {
  Out[get_global_id(0) * Height + get_global_id(1)] = In[get_global_id(1) * Width + get_global_id(0)];
}

/// End may be the end of Out's allocation, although it is the start of another.
kernel void from_end(global int *Out, global const int *End) { Out[get_global_id(0)] = End[-1 - (int)get_global_id(0)]; }

/// The pointer that is loaded may lead into In.
kernel void scatter(global int *Out, global const int *In, global int *global *Places) {
  *Places[get_global_id(0)] = Out[get_global_id(0)] = In[get_global_id(0)];
}

/// The pointers are integers in the structure, as they are after DPC++ has copied one.
typedef struct { ulong To, From; } Addresses;
kernel void copied(Addresses Both) {
  vstore4(vload4(get_global_id(0), (global int *)Both.From), get_global_id(0), (global int *)Both.To);
}

kernel void locked(global int *Lock, global int *Sums) {
  for (int Round = 0; Round < 1000 && atomic_xchg(Lock, 1); ++Round)
    ;
  barrier(CLK_GLOBAL_MEM_FENCE);
  ++Sums[get_global_id(0)];
  atomic_xchg(Lock, 0);
}

/// Each work-item reads what several other work-groups of the launch before it wrote.
kernel void stir(global uint *Out, global const uint *In, global const uint *Extra, uint Count) {
  uint Sum = *Extra;
  for (uint Step = 1; Step <= 3; ++Step)
    Sum = Sum * 33 + In[(get_global_id(0) + Step * (Count / 4 + 1)) % Count];
  Out[get_global_id(0)] = Sum;
}

kernel void restricted(global int *restrict Out, global const int *restrict In) { *Out = *In; }

/// These four reach an allocation that no aligned word of their arguments points into.
typedef struct __attribute__((packed)) { int Value; ulong To; } Packed;
kernel void packed(Packed Given) { *(global int *)Given.To = Given.Value; }
kernel void encoded(ulong To) { *(global int *)(To ^ 0x5500) = 1; }
kernel void from_null(global const ulong *To) { ((global char *)0)[*To] = 1; }
typedef struct { ulong To[4]; } Table;
kernel void redirected(Table Given, global const ulong *Other, int Changed, int Used) {
  Given.To[Changed] = *Other;
  *(global int *)Given.To[Used] = 1;
}
