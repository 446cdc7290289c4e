// Every operation of the Khronos sub-group extensions, among all lanes and
// among some.
#include "sizes.clh"

#define ADD(A, B) ((A) + (B))
#define MUL(A, B) ((A) * (B))
#define AND(A, B) ((A) & (B))
#define OR(A, B) ((A) | (B))
#define XOR(A, B) ((A) ^ (B))
#define ANY(L) value_of(First + (L))
/// Their products are exact in every type.
#define SIGN(L) (ANY(L) < 0 ? -1 : (L) % 8 ? 1 : 2)
#define TRUTH(L) (ANY(L) > 0)

#define FOLD(T, Join, Start, Value, Bits)                                      \
  ({                                                                           \
    T Sum = Start;                                                             \
    _Pragma("nounroll") for (uint Left = Bits; Left; Left &= Left - 1)         \
        Sum = Join(Sum, (T)Value(ctz(Left)));                                  \
    Sum;                                                                       \
  })
#define BELOW ((1u << Lane) - 1)
#define CLUSTER(N) (((1u << N) - 1) << (Lane & -N))
#define SCANS(Family, T, Name, Join, Start, Value)                             \
  EXPECT(Family##_reduce_##Name((T)Value(Lane)) ==                             \
         FOLD(T, Join, Start, Value, Present));                                \
  EXPECT(Family##_scan_inclusive_##Name((T)Value(Lane)) ==                     \
         FOLD(T, Join, Start, Value, Present & (BELOW * 2 + 1)));              \
  EXPECT(Family##_scan_exclusive_##Name((T)Value(Lane)) ==                     \
         FOLD(T, Join, Start, Value, Present & BELOW))
#define AMONG_SOME(T, Name, Join, Start, Value, Cluster)                       \
  SCANS(sub_group_non_uniform, T, Name, Join, Start, Value);                   \
  EXPECT(sub_group_clustered_reduce_##Name((T)Value(Lane), Cluster) ==         \
         FOLD(T, Join, Start, Value, Present & CLUSTER(Cluster)))

/// All lanes, whole clusters, sparse ones and single ones, in turn.
#define FOR_SOME_LANES                                                         \
  _Pragma("nounroll") for (uint Round = 0, Present; Round < 12; ++Round)       \
      if ((Present = All & some_lanes(Round, First, Size)) >> Lane & 1)
static uint some_lanes(uint Round, uint First, uint Size) {
  uint Bits = hash(Round + First) << 12 ^ hash(Round * 77 + First);
  return Round == 0   ? ~0u
         : Round == 1 ? (First & 8 ? 0xFF00FF00 : 0x00FF00FF)
         : Round == 2 ? 1u << (Size - 1)
         : Round < 8  ? Bits
                      : Bits & Bits >> 7;
}

SIZED_TEST(geometry) {
  EXPECT(get_max_sub_group_size() == Max && get_sub_group_size() == Size);
  EXPECT(get_sub_group_local_id() == Lane && get_sub_group_id() == First / Max);
  EXPECT(get_num_sub_groups() == (local_count() + Max - 1) / Max);
  uint Full = get_enqueued_local_size(0) * get_enqueued_local_size(1) *
              get_enqueued_local_size(2);
  EXPECT(get_enqueued_num_sub_groups() == (Full + Max - 1) / Max);
  EXPECT(all(get_sub_group_eq_mask() == (uint4)(1u << Lane, 0, 0, 0)));
  EXPECT(get_sub_group_lt_mask().x == LANES(L < Lane));
  EXPECT(get_sub_group_le_mask().x == LANES(L <= Lane));
  EXPECT(get_sub_group_gt_mask().x == LANES(L > Lane));
  EXPECT(get_sub_group_ge_mask().x == LANES(L >= Lane));
}

SIZED_TEST(among_all) {
  uint Present = All;
  SCANS(sub_group, int, add, ADD, 0, ANY);
  SCANS(sub_group, char, min, min, CHAR_MAX, ANY);
  SCANS(sub_group, ushort, max, max, 0, ANY);
  SCANS(sub_group, ulong, min, min, ULONG_MAX, ANY);
  SCANS(sub_group, half, max, max, -INFINITY, ANY);
  SCANS(sub_group, float, add, ADD, 0, ANY);
  EXPECT(sub_group_all(Lane < Size) && !sub_group_all(Lane != Size - 1));
  EXPECT(sub_group_any(First & 8) == !!(First & 8));
  EXPECT(all(sub_group_broadcast((char3)(Lane, First, 7), Size - 1) ==
             (char3)(Size - 1, First, 7)));
}

SIZED_TEST(integers) {
  FOR_SOME_LANES {
    AMONG_SOME(int, add, ADD, 0, ANY, 4);
    AMONG_SOME(uchar, mul, MUL, 1, SIGN, 2);
    AMONG_SOME(short, min, min, SHRT_MAX, ANY, 8);
    AMONG_SOME(ulong, max, max, 0, ANY, 1);
    AMONG_SOME(char, and, AND, -1, ANY, 2);
    AMONG_SOME(uint, or, OR, 0, ANY, 4);
    AMONG_SOME(long, xor, XOR, 0, ANY, 8);
    AMONG_SOME(int, logical_and, AND, 1, TRUTH, 2);
    AMONG_SOME(int, logical_xor, XOR, 0, TRUTH, 4);
  }
}

SIZED_TEST(floats) {
  FOR_SOME_LANES {
    AMONG_SOME(float, add, ADD, 0, ANY, 8);
    AMONG_SOME(half, mul, MUL, 1, SIGN, 4);
    AMONG_SOME(double, min, min, INFINITY, ANY, 2);
    EXPECT(signbit(sub_group_non_uniform_reduce_add(-0.f)));
    EXPECT(isnan(sub_group_non_uniform_reduce_max(NAN)));
  }
}

SIZED_TEST(votes) {
  FOR_SOME_LANES {
    uint Least = ctz(Present), Most = 31 - clz(Present);
    EXPECT(sub_group_elect() == (Lane == Least));
    EXPECT(sub_group_broadcast_first(First + Lane) == First + Least);
    EXPECT(sub_group_non_uniform_broadcast((long2)(Lane, First), Most).x == Most);
    EXPECT(sub_group_non_uniform_all(Lane == Least) == (Least == Most));
    EXPECT(sub_group_non_uniform_any(Lane & 1) == !!(Present & 0xAAAAAAAA));
    EXPECT(sub_group_non_uniform_all_equal((half)First));
    EXPECT(sub_group_non_uniform_all_equal((ulong)Lane << 40) == (Least == Most));
    uint4 Votes = sub_group_ballot(1);
    EXPECT(all(Votes == (uint4)(Present, 0, 0, 0)));
    EXPECT(sub_group_ballot_bit_count((uint4)(~0u)) == get_max_sub_group_size());
    EXPECT(sub_group_ballot_exclusive_scan(Votes) == popcount(Present & BELOW));
    EXPECT(sub_group_ballot_inclusive_scan(Votes) == popcount(Present & BELOW) + 1);
    EXPECT(sub_group_ballot_find_lsb(Votes) == Least);
    EXPECT(sub_group_ballot_find_msb(Votes) == Most && sub_group_ballot_find_msb((uint4)~0u) == get_max_sub_group_size() - 1);
    EXPECT(sub_group_inverse_ballot((uint4)0x55555555) == !(Lane & 1));
    EXPECT(sub_group_ballot_bit_extract(Votes, Size / 2) == (Present >> Size / 2 & 1));
  }
}

ulong __attribute__((overloadable, convergent)) __spirv_SubgroupShuffleDownINTEL(ulong, ulong, uint);
ulong __attribute__((overloadable, convergent)) __spirv_SubgroupShuffleUpINTEL(ulong, ulong, uint);

SIZED_TEST(shuffles) {
#define FROM(Source, T, Call)                                                  \
  {                                                                            \
    T V = First % 100 + Lane, Got = Call;                                      \
    uint At = Source;                                                          \
    EXPECT(At >= Size || !(Present >> At & 1) || Got == First % 100 + At);     \
  }
  FOR_SOME_LANES {
    FROM(Size - 1 - Lane, double, sub_group_shuffle(V, Size - 1 - Lane))
    FROM(Lane ^ 5, half, sub_group_shuffle_xor(V, 5))
    FROM(Lane - Round % 8, uchar, sub_group_shuffle_up(V, Round % 8))
    FROM(Lane + 3, long, sub_group_shuffle_down(V, 3))
    FROM((Lane + Round) % Max, ushort, sub_group_rotate(V, Round))
    FROM(Lane & -4 | Lane + 3 & 3, float, sub_group_clustered_rotate(V, 3, 4))
  }
  ulong Own = First + Lane;
  ulong Down = __spirv_SubgroupShuffleDownINTEL(Own, Own + Max, 5);
  ulong Up = __spirv_SubgroupShuffleUpINTEL(Own - Max, Own, 5);
  EXPECT(Size < Max || (Down == Own + 5 && Up == Own - 5));
}

/// One collective after another, of each kind, through the same memory.
SIZED_TEST(work_groups) {
  uint Id = First + Lane, Count = local_count();
  for (uint Round = 0; Round < 3; ++Round) {
    EXPECT(work_group_reduce_add(1.f) == Count);
    EXPECT(work_group_broadcast(Id + Round, 0, 0, 0) == Round);
    EXPECT(work_group_scan_exclusive_add(2.) == 2 * Id);
    EXPECT(work_group_scan_exclusive_min((int)(Round - Id)) == (Id ? Round - Id + 1 : INT_MAX));
    EXPECT(work_group_reduce_max(Id + Round) == Count - 1 + Round);
    EXPECT(work_group_scan_inclusive_add(1L << 40) == (Id + 1L) << 40);
    EXPECT(sub_group_reduce_add(1) == Size);
  }
  EXPECT(signbit(work_group_reduce_add(-0.f)));
  EXPECT(signbit(work_group_scan_exclusive_add(-0.f)) == (Id != 0));
  EXPECT(isnan(work_group_reduce_min(NAN)));
}
