#include "checks.clh"

constant int Primes[] = {2, 3, 5, 7};
constant char *constant Names[] = {"ab", "cd"};
global int Counters[4] = {10, 11, 12, 13};
global int *global Chosen = &Counters[2];

__attribute__((noinline)) static int kind_of(int *Pointer) {
  return (to_global(Pointer) != 0) + 2 * (to_local(Pointer) != 0) +
         4 * (to_private(Pointer) != 0);
}

TEST(address_spaces) {
  local int Shared[1024];
  uint Id = get_local_linear_id();
  int Own[2] = {-1, -2};
  Shared[Id] = Id;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint Which = (Id + HIDDEN_ZERO) % 3, Other = local_count() - 1 - Id;
  int *Pointers[] = {Chosen, &Shared[Other], &Own[Id % 2]};
  EXPECT(*Pointers[Which] == (Which == 0 ? 12 : Which == 1 ? Other : -1 - Id % 2));
  EXPECT(kind_of(Pointers[Which]) == 1 << Which);
  EXPECT(Primes[Id % 4] == (Id % 4 ? 2 * (Id % 4) + 1 : 2));
  EXPECT(Names[Id % 2][1] == 'b' + 2 * (Id % 2));

  local int *volatile None = 0, *volatile Start = Shared;
  int *volatile Generic = None;
  EXPECT(Generic == 0 && (local int *)Generic == 0 && Start != 0);
  Generic = Start;
  EXPECT(Generic != 0 && *Generic == 0);
  DONE;
}

#define ATOMICS(T, Order, Scope)                                               \
  TEST(atomics_##T) {                                                          \
    uint Id = get_local_linear_id(), Count = local_count();                    \
    local atomic_##T Sum, Least, Swapped;                                      \
    if (Id == 0) {                                                             \
      atomic_store_explicit(&Sum, 0, memory_order_relaxed, Scope);             \
      atomic_store_explicit(&Least, 5000, memory_order_release, Scope);        \
      atomic_init(&Swapped, 0);                                                \
    }                                                                          \
    work_group_barrier(CLK_LOCAL_MEM_FENCE, Scope);                            \
    atomic_fetch_add_explicit(&Sum, (T)3, Order, Scope);                          \
    atomic_fetch_sub_explicit(&Sum, (T)1, Order, Scope);                          \
    atomic_fetch_min_explicit(&Least, (T)Id + 7, Order, Scope);                \
    T Seen = 0;                                                                \
    while (!atomic_compare_exchange_strong_explicit(                           \
        &Swapped, &Seen, Seen + 1, Order, memory_order_relaxed, Scope))        \
      ;                                                                        \
    work_group_barrier(CLK_LOCAL_MEM_FENCE, Scope);                            \
    T Total = atomic_load_explicit(&Sum, memory_order_acquire, Scope);         \
    EXPECT(Total == 2 * Count);                                                \
    EXPECT(atomic_load(&Least) == 7 && atomic_load(&Swapped) == Count);        \
    DONE;                                                                      \
  }
ATOMICS(int, memory_order_relaxed, memory_scope_work_group)
ATOMICS(uint, memory_order_acq_rel, memory_scope_device)
ATOMICS(long, memory_order_seq_cst, memory_scope_all_svm_devices)
ATOMICS(ulong, (memory_order)HIDDEN_ZERO, (memory_scope)(HIDDEN_ZERO + 2))

global atomic_flag Lock;
global uint Guarded;
global atomic_uint Entered;

/// A plain variable, which only the lock's ordering keeps whole.
TEST(lock) {
  if (get_local_linear_id() % 32 == 0) {
    while (atomic_flag_test_and_set_explicit(&Lock, memory_order_acquire,
                                             memory_scope_device))
      ;
    EXPECT(Guarded++ ==
           atomic_fetch_add_explicit(&Entered, 1, memory_order_relaxed));
    atomic_flag_clear_explicit(&Lock, memory_order_release, memory_scope_device);
  }
  DONE;
}

global int3 Triples[8] = {0, 1, 2, 3, 4, 5, 6, 7};

TEST(copies) {
  local int3 Tile[4];
  event_t Copied = async_work_group_strided_copy(Tile, Triples + 1, 4, 2, 0);
  wait_group_events(1, &Copied);
  uint Id = get_local_linear_id() % 4;
  EXPECT(Tile[Id].z == 2 * Id + 1);
  EXPECT(all(vload3(1, (local int *)Tile).yz == 3));
  DONE;
}

TEST(packed_floats) {
  volatile struct __attribute__((packed)) {
    char Odd;
    half H;
    float F;
    double D;
  } Packed;
  float Value = HIDDEN_ZERO + 1.5f;
  Packed.H = Value, Packed.F = Value, Packed.D = Value;
  EXPECT(Packed.H == 1.5f && Packed.F == 1.5f && Packed.D == 1.5f);
  DONE;
}

static uint fibonacci(uint N, uint *Calls) {
  uint Own = 0;
  uint Sum = N < 2 ? N : fibonacci(N - 1, &Own) + fibonacci(N - 2, &Own);
  *Calls += Own + (get_global_id(0) >= get_global_offset(0));
  return Sum;
}

static uint depth(uint N) {
  volatile uint Frame[4] = {N};
  return N ? depth(N - 1) + (Frame[0] == N) : 0;
}

TEST(recursion) {
  uint Calls = 0;
  EXPECT(fibonacci(10 + HIDDEN_ZERO, &Calls) == 55 && Calls == 177);
  EXPECT(depth(100 + HIDDEN_ZERO) == 100);
  DONE;
}
