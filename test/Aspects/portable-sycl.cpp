// A DPC++ program with the three queries keeps their promise on the CPU.
//
// REQUIRES: dpcpp, intel-cpu
// RUN: %icpx -fsycl -B %bin -Xspirv-translator --spirv-hw-threads=portable %s -o %t
// RUN: %intel_cpu %intel_libs %t | FileCheck %s
// CHECK-COUNT-3: promise kept

#include <sycl/sycl.hpp>

#include <iostream>
#include <map>
#include <set>

// DPC++'s headers declare the other two.
// NOLINTNEXTLINE(readability-identifier-naming)
SYCL_EXTERNAL uint32_t __spirv_BuiltInMaxHWThreadIDPerSubDeviceINTEL();

struct Seen {
  size_t Group;
  uint32_t SubGroup, Id, SubDevice, Max;
};

template <int N> void check(sycl::queue &Queue, sycl::nd_range<N> Range) {
  const size_t Count = Range.get_global_range().size();
  Seen *Items = sycl::malloc_shared<Seen>(Count, Queue);
  Queue
      .parallel_for(Range,
                    [=](sycl::nd_item<N> Item) {
#ifdef __SYCL_DEVICE_ONLY__
                      Items[Item.get_global_linear_id()] = {
                          Item.get_group_linear_id(),
                          Item.get_sub_group().get_group_linear_id(),
                          uint32_t(__spirv_BuiltInGlobalHWThreadIDINTEL()),
                          uint32_t(__spirv_BuiltInSubDeviceIDINTEL()),
                          __spirv_BuiltInMaxHWThreadIDPerSubDeviceINTEL()};
#else
    Items[Item.get_global_linear_id()] = {};
#endif
                    })
      .wait();

  std::map<std::pair<size_t, uint32_t>, uint32_t> IdOfSubGroup;
  std::set<uint32_t> Ids;
  bool Kept = true;
  for (const Seen *Item = Items; Item != Items + Count; ++Item) {
    Kept &= Item->Id - Item->SubDevice * Item->Max < Item->Max;
    Kept &= IdOfSubGroup.try_emplace({Item->Group, Item->SubGroup}, Item->Id)
                .first->second == Item->Id;
    Ids.insert(Item->Id);
  }
  Kept &= Ids.size() == IdOfSubGroup.size() &&
          Ids.size() >= Range.get_group_range().size();
  std::cout << (Kept ? "promise kept\n" : "BROKEN\n");
  sycl::free(Items, Queue);
}

int main() {
  sycl::queue Queue(sycl::cpu_selector_v);
  check<1>(Queue, {1024, 64});
  check<2>(Queue, {{6, 48}, {3, 24}});
  check<3>(Queue, {{4, 6, 20}, {2, 3, 10}});
}
