// SYCL kernels that were written after the compiler was tuned. untuned.cu has
// their twins.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SYCLPairs.h"

using namespace sycl;
using bench::SYCLPairs;

static void layerNorm(handler &H, Arrays A) {
  H.parallel_for(
      nd_range<1>(bench::NumWords / A.N * 256, 256), [=](nd_item<1> Item) {
        const size_t Start = Item.get_group(0) * A.N;
        const int Lane = int(Item.get_local_id(0));
        float Sum = 0, Squares = 0;
        for (int I = Lane; I < A.N; I += 256) {
          Sum += A.X[Start + I];
          Squares += A.X[Start + I] * A.X[Start + I];
        }
        const float Mean =
            reduce_over_group(Item.get_group(), Sum, plus<>()) / float(A.N);
        const float Scale =
            rsqrt(reduce_over_group(Item.get_group(), Squares, plus<>()) /
                      float(A.N) -
                  Mean * Mean);
        for (int I = Lane; I < A.N; I += 256)
          A.Out[Start + I] = (A.X[Start + I] - Mean) * Scale * A.Y[I];
      });
}

static void rowsBySubGroup(handler &H, Arrays A) {
  H.parallel_for(nd_range<1>(bench::NumWords / A.N * 32, 128),
                 [=](nd_item<1> Item) [[sycl::reqd_sub_group_size(32)]] {
                   const sub_group Group = Item.get_sub_group();
                   const size_t Row = Item.get_global_id(0) / 32;
                   float Sum = 0;
                   for (int I = int(Group.get_local_linear_id()); I < A.N;
                        I += 32)
                     Sum += A.X[Row * A.N + I] * A.Y[I];
                   for (int Step = 16; Step > 0; Step /= 2)
                     Sum += permute_group_by_xor(Group, Sum, Step);
                   if (Group.leader())
                     A.Out[Row] = Sum;
                 });
}

static void accessorBlur(handler &H, SYCLPairs::Buffer &Output,
                         SYCLPairs::Buffer &Input, int N) {
  const range<2> Whole(bench::NumWords / N, N);
  auto From = Input.reinterpret<float>(Whole),
       To = Output.reinterpret<float>(Whole);
  const accessor In(From, H, read_only);
  const accessor Out(To, H, write_only);
  H.parallel_for(Whole, [=](item<2> Item) {
    const size_t Y = Item[0], X = Item[1];
    if (Y == 0 || X == 0 || Y + 1 == Item.get_range(0) ||
        X + 1 == Item.get_range(1))
      return;
    float Sum = 0;
    for (size_t J = 0; J < 3; ++J)
      for (size_t I = 0; I < 3; ++I)
        Sum += In[Y + J - 1][X + I - 1];
    Out[Item] = Sum / 9;
  });
}

static void accessorTransposition(handler &H, SYCLPairs::Buffer &Output,
                                  SYCLPairs::Buffer &Input, int N) {
  const range<2> Whole(bench::NumWords / N, N);
  auto From = Input.reinterpret<float>(Whole);
  auto To = Output.reinterpret<float>(range<2>(Whole[1], Whole[0]));
  const accessor In(From, H, read_only);
  const accessor Out(To, H, write_only);
  const local_accessor<float, 2> Tile({16, 17}, H);
  H.parallel_for(nd_range<2>(Whole, {16, 16}), [=](nd_item<2> Item) {
    const size_t Y = Item.get_local_id(0), X = Item.get_local_id(1);
    Tile[Y][X] = In[Item.get_global_id()];
    group_barrier(Item.get_group());
    Out[Item.get_group(1) * 16 + Y][Item.get_group(0) * 16 + X] = Tile[X][Y];
  });
}

static void capturedSpline(handler &H, Arrays A) {
  std::array<float, 32> Knots{};
  for (size_t I = 0; I < Knots.size(); ++I)
    Knots[I] = float(I * I) / 1024;
  H.parallel_for(range<1>(A.N), [=](id<1> I) {
    const float Place = float(I[0] % 1048576) * 0x1p-20F * 31;
    const int Knot = int(Place);
    A.Out[I] = A.X[I] * mix(Knots[Knot], Knots[Knot + 1], Place - float(Knot));
  });
}

static void packedProducts(handler &H, Arrays A) {
  H.parallel_for(nd_range<2>({1024, 2048}, {8, 32}), [=](nd_item<2> Item) {
    const int Row = int(Item.get_global_id(0)),
              Column = int(Item.get_global_id(1));
    int Sum = 0;
    for (int K = 0; K < A.N; ++K) {
      const unsigned Left = A.Bits[Row * A.N + K],
                     Right = A.Bits[(1024 + K) * 2048 + Column];
      for (int Bit = 0; Bit < 32; Bit += 8)
        Sum += int8_t(Left >> Bit) * int8_t(Right >> Bit);
    }
    A.Out[Row * 2048 + Column] = float(Sum);
  });
}

static void greatCircles(handler &H, Arrays A) {
  H.parallel_for(range<1>(A.N), [=](id<1> I) {
    const float North = sycl::sin((A.X[I] - 0.3F) / 2),
                East = sycl::sin((A.Y[I] - 1.2F) / 2);
    A.Out[I] =
        2 * sycl::asin(sycl::sqrt(North * North +
                                  sycl::cos(A.X[I]) * 0.955F * East * East));
  });
}

static void countedSums(handler &H, Arrays A) {
  H.parallel_for(nd_range<1>(A.N, 512), [=](nd_item<1> Item) {
    const size_t I = Item.get_global_id(0);
    const int Count =
        reduce_over_group(Item.get_group(), int(A.X[I] < A.Y[I]), plus<>());
    if (Item.get_local_id(0) == 0)
      atomic_ref<float, memory_order::relaxed, memory_scope::device>(
          A.Out[Item.get_group(0) % 64]) += float(Count);
  });
}

static void pairForces(handler &H, Arrays A) {
  H.parallel_for(nd_range<1>(1 << 19, 128), [=](nd_item<1> Item) {
    const auto *Atoms = reinterpret_cast<const float4 *>(A.X);
    const int Id = int(Item.get_global_id(0));
    const float4 Own = Atoms[Id];
    float Energy = 0;
    for (int K = 0; K < A.N; ++K) {
      const float4 D =
          Atoms[(Id + A.Bits[(K << 19) + Id] % 512) % (1 << 19)] - Own;
      const float Inverse = 1 / (D.x() * D.x() + D.y() * D.y() + D.z() * D.z() +
                                 0.9F),
                  Sixth = Inverse * Inverse * Inverse;
      Energy += Sixth * (Sixth - 1);
    }
    A.Out[Id] = Energy;
  });
}

int main(int Argc, char **Argv) {
  return SYCLPairs::run(Argc, Argv, [](SYCLPairs &All) {
    All.add("layer_norm", 2048, 1e-4, layerNorm);
    All.add("rows_by_sub_group", 4096, 1e-5, rowsBySubGroup);
    All.addWithBuffers("accessor_blur", 8192, 1e-5, accessorBlur);
    All.addWithBuffers("accessor_transposition", 8192, 0,
                       accessorTransposition);
    All.add("captured_spline", 1 << 25, 1e-5, capturedSpline);
    All.add("packed_products", 256, 0, packedProducts);
    All.add("great_circles", 1 << 25, 1e-5, greatCircles);
    All.add("counted_sums", 1 << 25, 0, countedSums);
    All.add("pair_forces", 48, 1e-4, pairForces);
  });
}
