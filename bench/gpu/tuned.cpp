// The SYCL kernels that the compiler was tuned on. tuned.cu has their twins.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SYCLPairs.h"

using namespace sycl;
using bench::SYCLPairs;

static void capturedTable(handler &H, Arrays A) {
  std::array<float, 64> Table{};
  for (size_t I = 0; I < Table.size(); ++I)
    Table[I] = 1 / float(I + 1);
  H.parallel_for(nd_range<1>(1 << 24, 256), [=](nd_item<1> Item) {
    const size_t I = Item.get_global_id(0);
    float Sum = 0;
    for (int K = 0; K < A.N; ++K)
      Sum = Sum * A.X[I] + Table[(Item.get_group(0) + K) % 64];
    A.Out[I] = Sum;
  });
}

static void groupReduction(handler &H, Arrays A) {
  H.parallel_for(nd_range<1>(A.N, 1024), [=](nd_item<1> Item) {
    const float Sum = reduce_over_group(Item.get_group(),
                                        A.X[Item.get_global_id(0)], plus<>());
    if (Item.get_local_id(0) == 0)
      A.Out[Item.get_group(0)] = Sum;
  });
}

static void accessorStencil(handler &H, SYCLPairs::Buffer &Output,
                            SYCLPairs::Buffer &Input, int N) {
  const range<3> Whole(N / 2, N, 2 * bench::NumWords / N / N);
  auto From = Input.reinterpret<float>(Whole),
       To = Output.reinterpret<float>(Whole);
  const accessor In(From, H, read_only);
  const accessor Out(To, H, write_only);
  H.parallel_for(Whole - range<3>(2, 2, 2), [=](id<3> Id) {
    const size_t Z = Id[0] + 1, Y = Id[1] + 1, X = Id[2] + 1;
    Out[Z][Y][X] = In[Z - 1][Y][X] + In[Z + 1][Y][X] + In[Z][Y - 1][X] +
                   In[Z][Y + 1][X] + In[Z][Y][X - 1] + In[Z][Y][X + 1] -
                   6 * In[Z][Y][X];
  });
}

static void dotReduction(handler &H, Arrays A) {
  H.parallel_for(range<1>(A.N), reduction(A.Out, plus<>()),
                 [=](id<1> I, auto &Sum) { Sum += A.X[I] * A.Y[I]; });
}

static void plainProduct(handler &H, Arrays A) {
  H.parallel_for(range<2>(A.N, A.N), [=](id<2> Id) {
    const int Row = int(Id[0]), Column = int(Id[1]);
    float Sum = 0;
    for (int K = 0; K < A.N; ++K)
      Sum += A.X[Row * A.N + K] * A.Y[K * A.N + Column];
    A.Out[Row * A.N + Column] = Sum;
  });
}

static void floatAtomics(handler &H, Arrays A) {
  H.parallel_for(nd_range<1>(1 << 24, 256), [=](nd_item<1> Item) {
    const size_t I = Item.get_global_id(0);
    atomic_ref<float, memory_order::relaxed, memory_scope::device>(
        A.Out[A.Bits[I] % A.N]) += A.X[I];
  });
}

static void nativeFunctions(handler &H, Arrays A) {
  H.parallel_for(nd_range<1>(1 << 22, 256), [=](nd_item<1> Item) {
    float X = A.X[Item.get_global_id(0)];
    for (int K = 0; K < A.N; ++K)
      X = native::sin(X) + native::exp(-X) * native::log(X + 2);
    A.Out[Item.get_global_id(0)] = X;
  });
}

static void accessorTiles(handler &H, Arrays A) {
  const local_accessor<float, 2> Left({16, 16}, H), Right({16, 16}, H);
  H.parallel_for(nd_range<2>(range<2>(A.N, A.N), {16, 16}),
                 [=](nd_item<2> Item) {
                   const size_t Y = Item.get_local_id(0);
                   const size_t X = Item.get_local_id(1);
                   const size_t Row = Item.get_global_id(0);
                   const size_t Column = Item.get_global_id(1);
                   float Sum = 0;
                   for (int T = 0; T < A.N; T += 16) {
                     Left[Y][X] = A.X[Row * A.N + T + X];
                     Right[Y][X] = A.Y[(T + Y) * A.N + Column];
                     group_barrier(Item.get_group());
                     for (int K = 0; K < 16; ++K)
                       Sum += Left[Y][K] * Right[K][X];
                     group_barrier(Item.get_group());
                   }
                   A.Out[Row * A.N + Column] = Sum;
                 });
}

static void groupScan(handler &H, Arrays A) {
  H.parallel_for(nd_range<1>(A.N, 256), [=](nd_item<1> Item) {
    const size_t I = Item.get_global_id(0);
    A.Out[I] = inclusive_scan_over_group(Item.get_group(), A.X[I], plus<>());
  });
}

int main(int Argc, char **Argv) {
  return SYCLPairs::run(Argc, Argv, [](SYCLPairs &All) {
    All.add("captured_table", 12, 1e-5, capturedTable);
    All.add("group_reduction", 1 << 25, 1e-5, groupReduction);
    All.addWithBuffers("accessor_stencil", 512, 1e-5, accessorStencil);
    All.add("dot_reduction", 1 << 25, 1e-4, dotReduction);
    All.add("plain_product", 1536, 1e-5, plainProduct);
    All.add("float_atomics", 1 << 20, 1e-5, floatAtomics);
    All.add("native_functions", 64, 1e-4, nativeFunctions);
    All.add("accessor_tiles", 2048, 1e-5, accessorTiles);
    All.add("group_scan", 1 << 25, 1e-5, groupScan);
  });
}
