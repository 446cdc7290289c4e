// Work-items that take the same path meet, and no others do.
#include "sizes.clh"

/// Parts a warp for good, and leaves Report as it was.
static void scatter(global uint *Report) {
  uint Seen = 0, Old, Tries = 0;
  do {
    Old = Seen;
    Seen = atomic_cmpxchg(Report + 2, Old, 0);
  } while (++Tries < hash(get_local_linear_id()) % 7 + Seen);
}

/// Differs between the sub-groups of a warp.
#define PICK(L, Salt, Count) (hash(First + (L) + 64 * (Salt)) % (Count))

#define BRANCHES(Part)                                                         \
  Part;                                                                        \
  MEET(1);                                                                     \
  if (PICK(Lane, 0, 2) || (Part, PICK(Lane, 1, 2)))                            \
    MEET(PICK(L, 0, 2) || PICK(L, 1, 2));                                      \
  else                                                                         \
    MEET(!PICK(L, 0, 2) && !PICK(L, 1, 2));                                    \
  switch (PICK(Lane, 2, 6)) {                                                  \
  case 0:                                                                      \
  case 3:                                                                      \
    Part;                                                                      \
    MEET(PICK(L, 2, 6) % 3 == 0);                                              \
  case 1:                                                                      \
    MEET(PICK(L, 2, 6) < 2 || PICK(L, 2, 6) == 3);                             \
    break;                                                                     \
  case 2:                                                                      \
    break;                                                                     \
  default:                                                                     \
    MEET(PICK(L, 2, 6) > 3);                                                   \
  }                                                                            \
  if (PICK(Lane, 3, 2)) {                                                      \
    Part;                                                                      \
    if (PICK(Lane, 4, 2))                                                      \
      return;                                                                  \
  }                                                                            \
  MEET(!PICK(L, 3, 2) || !PICK(L, 4, 2))

SIZED_TEST(branches) { BRANCHES((void)0); }
SIZED_TEST(branches_after_retries) { BRANCHES(scatter(Report)); }

#define LOOPS(Part)                                                            \
  for (uint I = 0; I < PICK(Lane, 0, 5); ++I) {                                \
    MEET(I < PICK(L, 0, 5));                                                   \
    if (PICK(Lane, I + 1, 3) == 0)                                             \
      continue;                                                                \
    for (uint J = 0;; ++J) {                                                   \
      Part;                                                                    \
      MEET(I < PICK(L, 0, 5) && PICK(L, I + 1, 3) && J <= PICK(L, I + 9, 3));  \
      if (J == PICK(Lane, I + 9, 3))                                           \
        break;                                                                 \
    }                                                                          \
    MEET(I < PICK(L, 0, 5) && PICK(L, I + 1, 3));                              \
  }                                                                            \
  MEET(1);                                                                     \
  uint Round = 0;                                                              \
  while (Round++ < 4) {                                                        \
    if (PICK(Lane, Round, 2))                                                  \
      continue;                                                                \
    MEET(!PICK(L, Round, 2));                                                  \
  }                                                                            \
  for (uint I = 0; I < PICK(Lane, 20, 4); ++I)                                 \
    for (uint J = 0; J < 3; ++J) {                                             \
      Part;                                                                    \
      if (I + J == PICK(Lane, 21, 9))                                          \
        return;                                                                \
    }                                                                          \
  MEET(!PICK(L, 20, 4) || PICK(L, 21, 9) > PICK(L, 20, 4) + 1)

SIZED_TEST(loops) { LOOPS((void)0); }
SIZED_TEST(loops_around_retries) { LOOPS(scatter(Report)); }

/// An optimiser gives each pair of loops a single header.
SIZED_TEST(merged_loops) {
  uint Round = 0, Steps = 0, Count = 0;
  do {
    do
      ++Steps;
    while (hash(Steps + Lane) % 3 + HIDDEN_ZERO);
    Count += popcount(sub_group_ballot(1).x);
  } while (++Round < 5 + HIDDEN_ZERO);
  EXPECT(Count == 5 * Size);
  do {
    do
      Steps += sub_group_ballot(1).x != 0;
    while (hash(Steps + Lane) % 3);
    Count += sub_group_reduce_add(1);
  } while (--Round);
  EXPECT(Count == 10 * Size);
}

SIZED_TEST(two_entries) {
  uint Round = 0;
  if (PICK(Lane, 0, 2))
    goto Meeting;
Retry:
  scatter(Report);
Meeting:
  MEET(1);
  if (++Round < 3 + HIDDEN_ZERO)
    goto Retry;

  if (PICK(Lane, 1, 2))
    goto Second;
Third:
  if (hash(++Round + Lane) % 4 == 0)
    goto Done;
Second:
  scatter(Report);
  if (hash(++Round + Lane) % 5)
    goto Third;
Done:
  MEET(1);

  Round = 0;
  if (PICK(Lane, 2, 2))
    goto Late;
Early:
  scatter(Report);
  if (hash(Round + Lane) % 2)
    goto Barrier;
Late:
  scatter(Report);
Barrier:
  EXPECT(sub_group_reduce_add(Round) == Round * Size);
  if (PICK(Lane, Round, 2))
    MEET(PICK(L, Round, 2));
  if (++Round == 4)
    return;
  if (PICK(Lane, Round, 3))
    goto Early;
  goto Late;
}

static uint descend(PLACE, uint Depth) {
  MEET(PICK(L, 0, 5) >= Depth);
  if (PICK(Lane, 0, 5) == Depth)
    return 0;
  uint Below = descend(HERE, Depth + 1);
  MEET(PICK(L, 0, 5) > Depth);
  return Below + 1;
}

SIZED_TEST(recursion) {
  EXPECT(descend(HERE, 0) == PICK(Lane, 0, 5));
  MEET(1);
}

/// Both arms have the same instruction, as for a ballot group of DPC++.
SIZED_TEST(equal_arms) {
  uint Count = PICK(Lane, 0, 2) ? sub_group_non_uniform_reduce_add(1u)
                                : sub_group_non_uniform_reduce_add(1u);
  EXPECT(Count == popcount(LANES(PICK(L, 0, 2) == PICK(Lane, 0, 2))));
}

#define ENDS_EARLY(Width)                                                      \
  __attribute__((intel_reqd_sub_group_size(Width))) TEST(ends_early_##Width) { \
    uint Id = get_local_linear_id(), Lane = Id % Width, First = Id - Lane;     \
    uint Size = get_sub_group_size();                                          \
    DONE;                                                                      \
    for (uint Round = 0; Round < 4; ++Round) {                                 \
      if (PICK(Lane, 0, 5) == Round)                                           \
        return;                                                                \
      uint Stay = LANES(PICK(L, 0, 5) > Round);                                \
      EXPECT(sub_group_ballot(1).x == Stay);                                   \
      EXPECT(sub_group_non_uniform_reduce_add(1.f) == popcount(Stay));         \
    }                                                                          \
  }
ENDS_EARLY(8) ENDS_EARLY(32)

/// No lane waits for others while it holds a lock that they want.
#define LANE_LOCKS(Width)                                                      \
  __attribute__((intel_reqd_sub_group_size(Width))) TEST(lane_lock_##Width) {  \
    local int Locks[128];                                                      \
    uint Id = get_local_linear_id(), Lane = Id % Width, First = Id - Lane;     \
    uint Size = get_sub_group_size(), Tries = 0;                               \
    local int *Lock = Locks + Id / Width;                                      \
    if (Lane == 0)                                                             \
      *Lock = 0;                                                               \
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);                                    \
    while (atomic_xchg(Lock, 1))                                               \
      if (++Tries == 100000)                                                   \
        return;                                                                \
    DONE;                                                                      \
    if (PICK(Lane, 0, 3) == 0) {                                               \
      atomic_and(Lock, 0);                                                     \
      return;                                                                  \
    }                                                                          \
    atomic_xchg(Lock, 0);                                                      \
    MEET(PICK(L, 0, 3));                                                       \
  }
LANE_LOCKS(16) LANE_LOCKS(32)

/// Sub-groups of one warp wait for each other, at a lock that a leader holds.
#define LOCKS(Width)                                                           \
  __attribute__((intel_reqd_sub_group_size(Width))) TEST(lock_##Width) {       \
    local atomic_int Lock;                                                     \
    local uint Total;                                                          \
    if (get_local_linear_id() == 0)                                            \
      atomic_init(&Lock, Total = 0);                                           \
    barrier(CLK_LOCAL_MEM_FENCE);                                              \
    uint Tries = 0;                                                            \
    if (sub_group_elect())                                                     \
      while (atomic_exchange(&Lock, 1) && ++Tries < 100000) {                  \
      }                                                                        \
    uint Count = sub_group_reduce_add(1);                                      \
    if (sub_group_elect()) {                                                   \
      Total += Count;                                                          \
      atomic_store(&Lock, 0);                                                  \
    }                                                                          \
    barrier(CLK_LOCAL_MEM_FENCE);                                              \
    EXPECT(Tries < 100000 && Total == local_count());                          \
    DONE;                                                                      \
  }
LOCKS(8) LOCKS(16)
