// Runs one kernel or a few for each part of SYCL, and compares with the host.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <sycl/sycl.hpp>

#include <cmath>
#include <cstdio>
#include <numeric>
#include <vector>

// The type of a specialization constant needs linkage.
struct Line {
  int Slope;
  float Offset;
};

namespace {

constexpr int Count = 256, GroupSize = 32;
const sycl::nd_range<1> Groups(Count, GroupSize);

/// Shared USM, filled with zeros.
template <typename T> struct Shared {
  sycl::queue &Queue;
  T *Data;

  explicit Shared(sycl::queue &Queue, size_t Size = Count)
      : Queue(Queue), Data(sycl::malloc_shared<T>(Size, Queue)) {
    std::fill_n(Data, Size, T());
  }
  Shared(const Shared &) = delete;
  ~Shared() { sycl::free(Data, Queue); }
  T &operator[](size_t Index) { return Data[Index]; }
};

template <typename Predicate> bool forAll(Predicate IsRight) {
  for (int I = 0; I < Count; ++I)
    if (!IsRight(I)) {
      std::printf("wrong at index %d\n", I);
      return false;
    }
  return true;
}

int sample(int I) { return (I * 37 + 11) % 101 - 50; }

int sumOfSamples(int Begin, int End) {
  int Sum = 0;
  for (int I = Begin; I < End; ++I)
    Sum += sample(I);
  return Sum;
}

struct Node {
  char Tag;
  const Node *Next;
  long Weights[3];
};

bool usm(sycl::queue &Queue) {
  Shared<Node> Nodes(Queue);
  for (int I = 0; I < Count; ++I)
    Nodes[I] = {
        char(I % 3), I % 8 ? &Nodes[I - 1] : nullptr, {I, -I, 1L << 40}};
  auto Walk = [First = Nodes.Data](int I) {
    long Sum = 0;
    for (const Node *At = First + I; At; At = At->Next) {
      Node Copy = *At;
      Sum += Copy.Weights[int(Copy.Tag)];
    }
    return Sum;
  };
  long *OnDevice = sycl::malloc_device<long>(Count, Queue);
  Queue.parallel_for(Count, [=](sycl::id<1> I) { OnDevice[I] = Walk(I); });
  std::vector<long> Sums(Count);
  Queue.copy(OnDevice, Sums.data(), Count).wait();
  sycl::free(OnDevice, Queue);
  return forAll([&](int I) { return Sums[I] == Walk(I); });
}

bool buffers(sycl::queue &Queue) {
  constexpr int Rows = 8, Columns = Count / Rows;
  std::vector<int> Matrix(Count);
  std::iota(Matrix.begin(), Matrix.end(), 0);
  sycl::buffer<int, 2> In(Matrix.data(), {Rows, Columns});
  sycl::buffer<sycl::int4, 2> Out(sycl::range<2>(Columns, Rows));
  Queue.submit([&](sycl::handler &Handler) {
    sycl::accessor From(In, Handler, sycl::read_only);
    sycl::accessor To(Out, Handler, sycl::write_only, sycl::no_init);
    Handler.parallel_for(In.get_range(), [=](sycl::item<2> At) {
      sycl::int4 Multiples = sycl::int4(1, 2, 3, 4) * From[At];
      To[At[1]][At[0]] = Multiples.swizzle<3, 2, 1, 0>();
    });
  });
  sycl::host_accessor Result(Out);
  return forAll([&](int I) {
    sycl::int4 Got = Result[I % Columns][I / Columns];
    return Got[0] == 4 * I && Got[1] == 3 * I && Got[3] == I;
  });
}

bool localMemory(sycl::queue &Queue) {
  Shared<int> Out(Queue);
  Queue.submit([&](sycl::handler &Handler) {
    sycl::local_accessor<int> Tile(GroupSize, Handler);
    Handler.parallel_for(Groups, [=, Out = Out.Data](sycl::nd_item<1> Item) {
      int Local = Item.get_local_id(0), Global = Item.get_global_id(0);
      Tile[Local] = sample(Global);
      for (int Step = 1; Step < GroupSize; Step *= 2) {
        sycl::group_barrier(Item.get_group());
        int Left = Local >= Step ? Tile[Local - Step] : 0;
        sycl::group_barrier(Item.get_group());
        Tile[Local] += Left;
      }
      Out[Global] = Tile[Local];
    });
  });
  Queue.wait();
  return forAll(
      [&](int I) { return Out[I] == sumOfSamples(I - I % GroupSize, I + 1); });
}

bool reductions(sycl::queue &Queue) {
  Shared<int> Sum(Queue, 1), Scans(Queue);
  Shared<float> Largest(Queue, 1);
  Queue.parallel_for(
      Groups, sycl::reduction(Sum.Data, sycl::plus<>()),
      sycl::reduction(Largest.Data, sycl::maximum<>()),
      [Scans = Scans.Data](sycl::nd_item<1> Item, auto &Total, auto &Max) {
        int I = Item.get_global_id(0);
        Total += sample(I);
        Max.combine(sample(I) / 4.0f);
        Scans[I] = sycl::exclusive_scan_over_group(Item.get_group(), sample(I),
                                                   sycl::plus<>());
      });
  Queue.wait();
  return Sum[0] == sumOfSamples(0, Count) && Largest[0] == 12.5f &&
         forAll([&](int I) {
           return Scans[I] == sumOfSamples(I - I % GroupSize, I);
         });
}

template <typename T>
using Atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed,
                                sycl::memory_scope::device>;

bool atomics(sycl::queue &Queue) {
  Shared<int> Ints(Queue, 3);
  Shared<unsigned long> Bits(Queue, 1);
  Shared<float> Sum(Queue, 1);
  Queue.parallel_for(Count, [Ints = Ints.Data, Bits = Bits.Data,
                             Sum = Sum.Data](sycl::id<1> Id) {
    int I = Id;
    Atomic<int>(Ints[0]).fetch_add(sample(I));
    Atomic<int>(Ints[1]).fetch_min(sample(I));
    Atomic<int> Counter(Ints[2]);
    for (int Old = Counter.load();
         !Counter.compare_exchange_weak(Old, Old + 3);)
      ;
    Atomic<unsigned long>(*Bits).fetch_or(1UL << I % 60);
    Atomic<float>(*Sum).fetch_add(0.5f);
  });
  Queue.wait();
  return Ints[0] == sumOfSamples(0, Count) && Ints[1] == -50 &&
         Ints[2] == 3 * Count && Bits[0] == (1UL << 60) - 1 &&
         Sum[0] == Count / 2.0f;
}

bool subGroups(sycl::queue &Queue) {
  static constexpr int Width = 8;
  Shared<sycl::int4> Out(Queue);
  Queue.parallel_for(
      Groups, [Out = Out.Data](
                  sycl::nd_item<1> Item) [[sycl::reqd_sub_group_size(Width)]] {
        sycl::sub_group Lanes = Item.get_sub_group();
        int I = Item.get_global_id(0), Mine = sample(I);
        Out[I] = {sycl::reduce_over_group(Lanes, Mine, sycl::plus<>()),
                  sycl::group_broadcast(Lanes, Mine, 3),
                  sycl::permute_group_by_xor(Lanes, Mine, 1),
                  int(sycl::any_of_group(Lanes, I == 42))};
      });
  Queue.wait();
  return forAll([&](int I) {
    int First = I - I % Width;
    return Out[I][0] == sumOfSamples(First, First + Width) &&
           Out[I][1] == sample(First + 3) && Out[I][2] == sample(I ^ 1) &&
           Out[I][3] == (First == 40);
  });
}

bool halves(sycl::queue &Queue) {
  Shared<sycl::half> Out(Queue);
  Queue.parallel_for(Count, [Out = Out.Data](sycl::id<1> I) {
    sycl::half Value = sample(I);
    Out[I] = sycl::fabs(Value) * sycl::half(0.25f) + sycl::half(1);
  });
  Queue.wait();
  return forAll(
      [&](int I) { return float(Out[I]) == std::abs(sample(I)) * 0.25f + 1; });
}

bool doubles(sycl::queue &Queue) {
  Shared<double> Out(Queue);
  Queue.parallel_for(Count, [Out = Out.Data](sycl::id<1> I) {
    double X = 1 + int(I) / 7.0;
    Out[I] = sycl::sqrt(X) + sycl::sin(X) * std::log(X);
  });
  Queue.wait();
  return forAll([&](int I) {
    double X = 1 + I / 7.0;
    return std::abs(Out[I] - (std::sqrt(X) + std::sin(X) * std::log(X))) <
           1e-12;
  });
}

constexpr sycl::specialization_id<int> Changed(1), Unchanged(1000);
constexpr sycl::specialization_id<Line> Composite(Line{0, 0});

bool specConstants(sycl::queue &Queue) {
  Shared<float> Out(Queue);
  Queue.submit([&](sycl::handler &Handler) {
    Handler.set_specialization_constant<Changed>(20);
    Handler.set_specialization_constant<Composite>({3, 0.5f});
    Handler.parallel_for(
        Count, [Out = Out.Data](sycl::item<1> I, sycl::kernel_handler Kernel) {
          Line L = Kernel.get_specialization_constant<Composite>();
          Out[I] = L.Slope * int(I) + L.Offset +
                   Kernel.get_specialization_constant<Changed>() +
                   Kernel.get_specialization_constant<Unchanged>();
        });
  });
  Queue.wait();
  return forAll([&](int I) { return Out[I] == 3 * I + 1020.5f; });
}

} // namespace

int main() {
  sycl::queue Queue(sycl::cpu_selector_v, sycl::property::queue::in_order());
  const std::pair<const char *, bool (*)(sycl::queue &)> Parts[] = {
      {"USM", usm},
      {"buffers", buffers},
      {"local memory", localMemory},
      {"reductions", reductions},
      {"atomics", atomics},
      {"sub-groups", subGroups},
      {"half", halves},
      {"double", doubles},
      {"spec constants", specConstants}};
  int Right = 0;
  for (auto [Name, Part] : Parts) {
    bool IsRight = Part(Queue);
    std::printf("%s: %s\n", Name, IsRight ? "right" : "WRONG");
    std::fflush(stdout);
    Right += IsRight;
  }
  std::printf("%d of %zu right\n", Right, std::size(Parts));
  return Right != std::size(Parts);
}
