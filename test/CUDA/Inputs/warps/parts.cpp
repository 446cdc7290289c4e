// DPC++'s groups of a part of a sub-group, as kernels that check themselves in
// the way of checks.clh.

#include <sycl/sycl.hpp>

namespace oneapi = sycl::ext::oneapi::experimental;

using Counter = sycl::atomic_ref<unsigned, sycl::memory_order::relaxed,
                                 sycl::memory_scope::device>;

#define EXPECT(...) ((__VA_ARGS__) ? 0 : Counter(Report[1]).fetch_max(__LINE__))

/// Members has a bit for each lane of the group. Words has one for each too.
template <class Group>
void check(Group Part, unsigned Members, unsigned Lane, unsigned *Words,
           unsigned *Report) {
  const unsigned Count = sycl::popcount(Members), Least = sycl::ctz(Members);
  const unsigned Place = sycl::popcount(Members & ((1U << Lane) - 1));
  EXPECT(Part.get_local_linear_range() == Count);
  EXPECT(Part.get_local_linear_id() == Place);
  EXPECT(sycl::reduce_over_group(Part, 1.F, sycl::plus<>()) == Count);
  EXPECT(sycl::exclusive_scan_over_group(Part, 2U, sycl::plus<>()) ==
         2 * Place);
  EXPECT(sycl::group_broadcast(Part, Lane) == Least);
  EXPECT(sycl::all_of_group(Part, (Members >> Lane & 1) != 0));
  EXPECT(sycl::select_from_group(Part, Place, Count - 1) == Count - 1);

  // The barrier is a bare fence, and the retries part the lanes.
  if (Part.leader())
    Words[Least] = 0;
  sycl::group_barrier(Part);
  unsigned Seen = 0;
  for (int Tries = 0; Tries < 100000; ++Tries)
    if (Counter(Words[Least]).compare_exchange_strong(Seen, Seen + 1))
      break;
  sycl::group_barrier(Part);
  EXPECT(Words[Least] == Count);
  sycl::group_barrier(Part);
}

template <unsigned Size>
void checkAll(sycl::nd_item<3> Item, unsigned *Report) {
  const sycl::sub_group Whole = Item.get_sub_group();
  auto &Memory =
      *sycl::ext::oneapi::group_local_memory_for_overwrite<unsigned[1024]>(
          Item.get_group());
  unsigned *Words = Memory + (Whole.get_group_linear_id() * Size);
  const unsigned Lane = Whole.get_local_linear_id();
  const unsigned All = ~0U >> (32 - Whole.get_local_linear_range());
  const unsigned Chosen = 0x6B3D92E5U >> Whole.get_group_linear_id() % 5;
  const bool IsChosen = Chosen >> Lane & 1;

  check(oneapi::get_ballot_group(Whole, IsChosen),
        All & (IsChosen ? Chosen : ~Chosen), Lane, Words, Report);
  if (Whole.get_local_linear_range() == Size)
    check(oneapi::get_fixed_size_group<4>(Whole), 0xFU << (Lane & -4), Lane,
          Words, Report);
  if (IsChosen)
    check(oneapi::get_tangle_group(Whole), All & Chosen, Lane, Words, Report);
  else
    check(oneapi::this_kernel::get_opportunistic_group(), All & ~Chosen, Lane,
          Words, Report);
}

/// A fence inside a lock must not wait for the lanes that want the lock.
void addUnderLock(sycl::nd_item<3> Item, unsigned *Report) {
  auto &[Lock, Total] =
      *sycl::ext::oneapi::group_local_memory<unsigned[2]>(Item.get_group());
  const unsigned Lane = Item.get_sub_group().get_local_linear_id();
  int Tries = 0;
  while (Counter(Lock).exchange(1) && ++Tries < 1000000) {
  }
  sycl::atomic_fence(sycl::memory_order::acquire,
                     sycl::memory_scope::work_group);
  Total += 1 + Lane / 32;
  sycl::atomic_fence(sycl::memory_order::release,
                     sycl::memory_scope::work_group);
  Counter(Lock).store(0);
  sycl::group_barrier(Item.get_group());
  EXPECT(Tries < 1000000 && Total == Item.get_local_range().size());
}

template <unsigned Size> class Parts;

template <unsigned Size> void launch(sycl::queue Queue, unsigned *Report) {
  Queue.parallel_for<Parts<Size>>(sycl::nd_range<3>({1, 1, 64}, {1, 1, 64}),
                                  [=](sycl::nd_item<3> Item)
                                      [[sycl::reqd_sub_group_size(Size)]] {
                                        checkAll<Size>(Item, Report);
                                        ++Counter(Report[0]);
                                      });
}

int main() {
  sycl::queue Queue;
  auto *Report = sycl::malloc_device<unsigned>(3, Queue);
  launch<8>(Queue, Report);
  launch<16>(Queue, Report);
  launch<32>(Queue, Report);
  Queue.parallel_for<class Locks>(sycl::nd_range<3>({1, 1, 64}, {1, 1, 64}),
                                  [=](sycl::nd_item<3> Item) {
                                    addUnderLock(Item, Report);
                                    ++Counter(Report[0]);
                                  });
}
