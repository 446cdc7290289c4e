// A kernel for each part of SYCL. A part that some drivers lack has a kernel of
// its own, so that it does not hide the rest from them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "row.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <complex>
#include <cstring>

using namespace sycl;
namespace oneapi = ext::oneapi;
namespace experimental = oneapi::experimental;
using Space = access::address_space;

KERNEL(Groups) {
  group<1> G = It.get_group();
  int (&Tile)[32] = *oneapi::group_local_memory_for_overwrite<int[32]>(G);
  Tile[It.get_local_id(0)] = R.I;
  group_barrier(G);
  R << Tile[31 - It.get_local_id(0)] << It.get_group(0) << It.get_group_range(0)
    << It.get_global_range(0);
  It.barrier(access::fence_space::local_space);
  auto From =
      address_space_cast<Space::global_space, access::decorated::yes>(D->Ints);
  auto To =
      address_space_cast<Space::local_space, access::decorated::yes>(Tile + 0);
  It.async_work_group_copy(To, From, 32, 2).wait();
  R << Tile[R.J % 32];
}

KERNEL(GroupAlgorithms) {
  group<1> G = It.get_group();
  R << reduce_over_group(G, R.I, plus<>())
    << reduce_over_group(G, R.X, maximum<>())
    << inclusive_scan_over_group(G, unsigned(R.I), minimum<>())
    << exclusive_scan_over_group(G, long(R.J), plus<>())
    << group_broadcast(G, R.X, 3) << any_of_group(G, R.I > 90)
    << all_of_group(G, R.I > 2);
}

KERNEL(GroupProducts) {
  R << reduce_over_group(It.get_group(), R.I, bit_xor<>())
    << reduce_over_group(It.get_sub_group(), unsigned(R.I), multiplies<>());
}

KERNEL(SubGroups) {
  sub_group G = It.get_sub_group();
  group_barrier(G);
  R << G.get_local_linear_id() << G.get_group_linear_id()
    << G.get_max_local_range()[0] << G.get_group_range()[0]
    << reduce_over_group(G, R.X, plus<>())
    << inclusive_scan_over_group(G, R.I, maximum<>()) << group_broadcast(G, R.J)
    << any_of_group(G, R.I < 9);
}

KERNEL(Shuffles) {
  sub_group G = It.get_sub_group();
  R << select_from_group(G, R.I, 0) << permute_group_by_xor(G, R.X, 1)
    << select_from_group(G, shift_group_left(G, long(R.J)), 0)
    << select_from_group(G, shift_group_right(G, short(R.J)), 1)
    << oneapi::group_ballot(G, R.I > 50).count();
}

template <typename T, Space In = Space::global_space>
using Atomic = atomic_ref<T, memory_order::relaxed, memory_scope::device, In>;

KERNEL(Atomics) {
  auto *Ints = reinterpret_cast<int *>(D->Totals);
  Atomic<int>(Ints[0]).fetch_add(R.I);
  Atomic<int>(Ints[1]).fetch_sub(R.I, memory_order::acq_rel);
  Atomic<int, Space::generic_space>(Ints[2]).fetch_min(-R.I);
  Atomic<unsigned>(reinterpret_cast<unsigned &>(Ints[3])).fetch_max(R.J);
  Atomic<int>(Ints[4]).fetch_xor(R.I);
  Atomic<int>(Ints[5])++;
  Atomic<long>(D->Totals[8]).fetch_or(1L << R.I % 64);
  atomic_fence(memory_order::seq_cst, memory_scope::work_group);
  Atomic<int> Own(D->Ints[128 + R.Id]);
  Own.store(R.I, memory_order::release);
  int Expected = R.J;
  R << Own.compare_exchange_strong(Expected, 5) << Expected << Own.exchange(7)
    << Own.load(memory_order::acquire);
  Atomic<float> OwnFloat(D->Floats[128 + R.Id]);
  R << OwnFloat.exchange(R.X) << OwnFloat.load();
}

KERNEL(FloatAtomics) {
  auto *Floats = reinterpret_cast<float *>(D->Totals);
  Atomic<float>(Floats[0]).fetch_add(R.X);
  Atomic<float>(Floats[1]).fetch_max(R.Y);
}

[[gnu::noinline]] int distanceOrSum(const int *Begin, const int *End) {
  if (Begin == nullptr || Begin > End)
    return End - Begin;
  int Sum = 0;
  for (const int *P = Begin; P != End; ++P)
    Sum += *P;
  return Sum;
}

KERNEL(Pointers) {
  float Private[4] = {R.X, R.Y, 1, 2};
  float (&Local)[32] =
      *oneapi::group_local_memory_for_overwrite<float[32]>(It.get_group());
  Local[R.Id % 32] = R.Y;
  float *Choices[] = {Private + R.J % 4, Local + R.Id % 32, D->Floats + R.I};
  float *Any = Choices[R.I % 3];
  R << *Any << (Any == Choices[R.J % 3])
    << distanceOrSum(D->Ints + R.I, D->Ints + R.J)
    << reinterpret_cast<uintptr_t>(D->Ints + R.I) % 16
    << *address_space_cast<Space::global_space, access::decorated::no>(
           Choices[2])
    << *address_space_cast<Space::local_space, access::decorated::no>(
           Choices[1]);
}

struct Record {
  char Tag;
  short Key;
  long Weights[3];
  bool Seen;
};

[[gnu::noinline]] Record merged(Record A, Record B) {
  A.Weights[B.Key % 3] += B.Tag;
  A.Seen |= B.Seen;
  return A;
}

constexpr short Primes[] = {2, 3, 5, 7, 11, 13, 17, 19};

/// What the optimiser turns into intrinsics, odd widths and jump tables.
KERNEL(Language) {
  Record Records[4] = {};
  for (int N = 0; N < 4; ++N)
    Records[N] = {char(R.I + N), Primes[(R.J + N) % 8], {N, R.I}, R.X > N};
  std::memmove(Records, Records + 1, R.I % 3 * sizeof(Record));
  Record Sum = merged(Records[R.I % 4], Records[R.J % 4]);
  R << Sum.Weights[R.J % 3] << Sum.Seen;
  unsigned U = R.I * 0x9E3779B9U, Product;
  R << (U << R.J % 31 + 1 | U >> 31 - R.J % 31) << __builtin_bswap32(U)
    << __builtin_popcount(U) << __builtin_clz(U) << __builtin_ctz(U)
    << __builtin_bitreverse32(U) << __builtin_mul_overflow(U, R.J, &Product)
    << std::max(R.I, R.J) << std::abs(R.I - R.J) << (U > 99 ? U - 99 : 0)
    << R.I / R.J << R.I % R.J << U / R.J;
  switch (R.I & 7) {
  case 0:
    R << R.X;
    [[fallthrough]];
  case 3:
    R << R.J;
    break;
  case 5:
    return;
  }
#pragma unroll 2
  for (int N = 0; N < R.J % 5; ++N)
    R << N;
#pragma nounroll
  for (int N = 0; N < 3; ++N)
    R << (R.I >> N & 1 ? R.X : -R.Y);
}

KERNEL(Math) {
  float Cosine;
  R << sycl::sqrt(R.X) << sycl::exp(R.X) << sycl::pow(R.X, R.Y)
    << sycl::fma(R.X, R.Y, R.X) << R.X * R.Y + 1 << R.X / R.Y
    << sycl::fmin(R.X, R.Y) << sycl::floor(R.X) << native::log(R.X)
    << sycl::ldexp(R.X, R.I) << sycl::isnan(R.X) << sycl::signbit(R.X - R.Y)
    << sycl::sincos(R.X, private_ptr<float>(&Cosine)) << Cosine
    << sycl::clamp(R.I, 10, 20) << mul_hi(R.I << 24, R.J)
    << add_sat(uint8_t(R.I * 2), uint8_t(R.J)) << rotate(R.I, R.J);
  float4 V(R.X, R.Y, 1, 2);
  R << dot(V, float4(V.swizzle<3, 2, 1, 0>())) << length(V)
    << (V * 3).convert<int, rounding_mode::rtp>()[R.I % 4] << any(V > R.X);
}

KERNEL(Libraries) {
  std::complex<float> Z(R.X, R.Y);
  Z = Z * Z / std::complex<float>(R.Y, 1);
  R << std::sin(R.X) << std::log2(R.Y) << std::hypot(R.X, R.Y)
    << std::fmod(R.X, R.Y) << std::copysign(R.X, R.Y - 4) << std::round(R.X)
    << std::isinf(R.X) << Z.real() << std::abs(Z);
}

KERNEL(Doubles) {
  double X = R.X;
  R << sycl::sqrt(X) << std::cos(X) << X / R.Y << long(X * 1e10)
    << float(X / 3);
}

KERNEL(Halves) {
  half X = R.X, Y = R.Y;
  R << X * Y << X + Y << (X < Y) << sycl::fabs(X - Y) << float(X) << int(Y)
    << (half2(X, Y) * half2(Y, Y))[R.I % 2];
}

KERNEL(Bfloats) {
  oneapi::bfloat16 X = R.X, Y = R.Y;
  R << float(X * Y + X) << (X < Y) << float(experimental::fmax(X, Y));
}

KERNEL(Prints) {
  if (R.Id == 0)
    experimental::printf("%d %x %s\n", R.I, R.J, "text");
}

KERNEL(Asserts) {
  assert(R.I > 0 && "the numbers are positive");
  R << R.I;
}

experimental::device_global<int[64], decltype(experimental::properties(
                                         experimental::device_image_scope))>
    InImage;
experimental::device_global<float> BehindPointer;

KERNEL(DeviceGlobals) {
  InImage[R.Id] = R.I;
  group_barrier(It.get_group());
  R << InImage[R.Id ^ 1];
}

struct Line {
  int Slope;
  float Offset;
};
constexpr specialization_id<int> Count(3);
constexpr specialization_id<bool> Negate(true);
constexpr specialization_id<Line> Fit(Line{2, 0.5F});

/// These have more parameters than one, and so are built but not run.
void launchOthers(handler &H, Data *D, buffer<float, 2> &Grid, image<2> &From,
                  image<2> &To) {
  H.parallel_for<class SpecConstants>(Items, [=](Item It, kernel_handler K) {
    Row R(It, D);
    Line L = K.get_specialization_constant<Fit>();
    for (int N = 0; N < K.get_specialization_constant<Count>(); ++N)
      R << (K.get_specialization_constant<Negate>() ? -R.X : R.X) * L.Slope +
               L.Offset;
  });

  accessor Cells(Grid, H);
  local_accessor<float> Tile(64, H);
  Line L = {1, 2};
  H.parallel_for<class Accessors>(
      nd_range<2>({8, 8}, {8, 8}),
      [=](nd_item<2> It) [[sycl::reqd_work_group_size(8, 8)]] {
        Tile[It.get_local_linear_id()] = Cells[It.get_global_id()];
        group_barrier(It.get_group());
        Cells[It.get_global_id()] = Tile[L.Slope] + L.Offset + BehindPointer;
      });

  H.parallel_for<class Reduction>(
      Items, reduction(D->Ints, plus<>()),
      [=](Item It, auto &Sum) { Sum += D->Ints[It.get_global_id(0)]; });

  H.parallel_for_work_group<class Hierarchy>(
      range<1>(2), range<1>(32), [=](group<1> G) {
        int Shared = L.Slope;
        G.parallel_for_work_item(
            [&](h_item<1> It) { D->Ints[It.get_global_id(0)] = Shared; });
      });

  auto Source = From.get_access<float4, access_mode::read>(H);
  auto Target = To.get_access<int4, access_mode::write>(H);
  sampler Linear(coordinate_normalization_mode::normalized,
                 addressing_mode::clamp, filtering_mode::linear);
  H.parallel_for<class Images>(Items, [=](Item It) {
    int2 At(It.get_local_id(0), It.get_group(0));
    float4 Colour = Source.read(At) + Source.read(float2(0.5F, 0.25F), Linear);
    Target.write(At, Colour.convert<int>());
  });
}
