#include "checks.clh"

#define ADD(A, B) ((A) + (B))
#define FOLD(T, Join, Start, First, End, Counts)                               \
  ({                                                                           \
    T Sum = Start;                                                             \
    for (uint I = First; I < End; ++I)                                         \
      if (Counts)                                                              \
        Sum = Join(Sum, (T)value_of(I));                                       \
    Sum;                                                                       \
  })
#define OPERATION(Group, T, Name, Join, Start, Counts)                         \
  {                                                                            \
    T V = value_of(Id);                                                        \
    T All = Group##_reduce_##Name(V);                                          \
    T With = Group##_scan_inclusive_##Name(V);                                 \
    T Before = Group##_scan_exclusive_##Name(V);                               \
    EXPECT(All == FOLD(T, Join, Start, First, End, Counts));                   \
    EXPECT(With == FOLD(T, Join, Start, First, Id + 1, Counts));               \
    EXPECT(Before == FOLD(T, Join, Start, First, Id, Counts));                 \
  }
#define OPERATIONS(Group, T, Least, Most, Counts)                              \
  OPERATION(Group, T, add, ADD, 0, Counts)                                     \
  OPERATION(Group, T, min, min, Most, Counts)                                  \
  OPERATION(Group, T, max, max, Least, Counts)

#define IN_SUB_GROUP                                                           \
  uint Id = get_local_linear_id(), Lane = get_sub_group_local_id();            \
  uint First = Id - Lane, Size = get_sub_group_size(), End = First + Size

TEST(sub_group_collectives) {
  IN_SUB_GROUP;
  OPERATIONS(sub_group, int, INT_MIN, INT_MAX, 1)
  OPERATIONS(sub_group, uint, 0, UINT_MAX, 1)
  OPERATIONS(sub_group, long, LONG_MIN, LONG_MAX, 1)
  OPERATIONS(sub_group, char, CHAR_MIN, CHAR_MAX, 1)
  OPERATIONS(sub_group, half, -INFINITY, INFINITY, 1)
  OPERATIONS(sub_group, float, -INFINITY, INFINITY, 1)
  OPERATIONS(sub_group, double, -INFINITY, INFINITY, 1)
  EXPECT(sub_group_broadcast((ulong)Id << 33, Size - 1) == (End - 1UL) << 33);
  EXPECT(sub_group_all(Lane < Size));
  EXPECT(!sub_group_all(Lane != 0));
  EXPECT(sub_group_any(Lane == Size - 1));
  EXPECT(!sub_group_any(Lane == Size));
  EXPECT(get_sub_group_id() * get_max_sub_group_size() == First);
  EXPECT(End == local_count() || Size == get_max_sub_group_size());
  EXPECT((get_sub_group_id() == get_num_sub_groups() - 1) ==
         (End == local_count()));
  DONE;
}

TEST(work_group_collectives) {
  uint Id = get_local_linear_id(), First = 0, End = local_count();
  OPERATIONS(work_group, int, INT_MIN, INT_MAX, 1)
  OPERATIONS(work_group, ulong, 0, ULONG_MAX, 1)
  OPERATIONS(work_group, float, -INFINITY, INFINITY, 1)
  EXPECT(work_group_broadcast((double)Id, get_local_size(0) - 1,
                              get_local_size(1) - 1,
                              get_local_size(2) - 1) == End - 1);
  EXPECT(work_group_all(Id < End));
  EXPECT(!work_group_all(Id != End - 1));
  EXPECT(work_group_any(Id == End - 1));
  EXPECT(!work_group_any(Id == End));
  DONE;
}

TEST(shuffles) {
  IN_SUB_GROUP;
  // The lanes part here, and must be together again for what follows.
  for (uint I = 0; I < Lane; ++I)
    Id += HIDDEN_ZERO;
  EXPECT(sub_group_shuffle((double)Id, Size - 1 - Lane) == End - 1 - Lane);
  uchar Up = sub_group_shuffle_up((uchar)Lane, 2);
  long Down = sub_group_shuffle_down(-(long)Id, 3);
  half Other = sub_group_shuffle_xor((half)Lane, 5);
  EXPECT(Lane < 2 || Up == Lane - 2);
  EXPECT(Lane + 3 >= Size || Down == -(long)Id - 3);
  EXPECT((Lane ^ 5) >= Size || Other == (Lane ^ 5));
  uint Rotated = sub_group_rotate(Lane, 7);
  EXPECT(Size != 32 || Rotated == (Lane + 7) % 32);
  int Cluster = sub_group_clustered_reduce_add(value_of(Id), 4);
  EXPECT(Cluster == FOLD(int, ADD, 0, First, End, I / 4 == Id / 4));
  DONE;
}

TEST(some_lanes) {
  IN_SUB_GROUP;
  if (Lane % 3 == 1) {
    OPERATIONS(sub_group_non_uniform, int, INT_MIN, INT_MAX, (I - First) % 3 == 1)
    EXPECT(sub_group_elect() == (Lane == 1));
    EXPECT(sub_group_broadcast_first(Id) == First + 1);
    EXPECT(sub_group_non_uniform_all_equal((int)Lane % 3));
    EXPECT(sub_group_non_uniform_all_equal((float)Lane) == (Size < 5));
    uint4 Votes = sub_group_ballot(Lane > 0);
    EXPECT(sub_group_ballot_bit_count(Votes) == (Size + 1) / 3);
    EXPECT(sub_group_ballot_exclusive_scan(Votes) == Lane / 3);
    EXPECT(sub_group_ballot_inclusive_scan(Votes) == Lane / 3 + 1);
    EXPECT(sub_group_ballot_find_lsb(Votes) == 1);
    EXPECT(sub_group_ballot_find_msb(Votes) == (Size - 2) / 3 * 3 + 1);
    EXPECT(sub_group_inverse_ballot(Votes));
    EXPECT(!sub_group_ballot_bit_extract(Votes, 0));
  }
  EXPECT(get_sub_group_eq_mask().x == 1u << Lane);
  EXPECT(popcount(get_sub_group_ge_mask().x) == Size - Lane);
  EXPECT(popcount(get_sub_group_lt_mask().x) == Lane);
  DONE;
}
