// Ordinary SYCL on the default device. `cases NAME...` runs cases, and exits 0
// if their results are right. `assert_fails` must instead end with the
// assertion's text and another status.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <cassert>
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstring>
#include <numeric>
#include <sycl/ext/intel/math.hpp>
#include <sycl/ext/oneapi/bfloat16.hpp>
#include <sycl/sycl.hpp>
using namespace sycl;
namespace ex = sycl::ext::oneapi::experimental;
using bf = ext::oneapi::bfloat16;

struct Pair {
  int A;
  float B;
};
constexpr specialization_id<int> Scale(1);
constexpr specialization_id<Pair> Both(Pair{1, 2});
ex::device_global<int[4]> Plain;
ex::device_global<int> Started{30};
class Named;

int run(std::string_view Which) {
  queue Q;
  std::printf(
      "platform: %s\n",
      Q.get_device().get_platform().get_info<info::platform::name>().c_str());
  constexpr int N = 1 << 16;
  int Bad = 0;
  int *S = malloc_shared<int>(N, Q);
  std::iota(S, S + N, 0);
  if (Which == "usm") {
    std::vector<float> H(N, 1.5f);
    float *A = malloc_device<float>(N, Q), *B = malloc_host<float>(N, Q);
    auto E = Q.copy(H.data(), A, N), F = Q.fill(B, 2.f, N);
    auto K =
        Q.parallel_for(N - 3, {E, F}, [=](id<1> I) { A[I] += B[I] + S[I]; });
    Q.copy(A, H.data(), N, K).wait();
    for (int I = 0; I < N; ++I)
      Bad += H[I] != (I < N - 3 ? 3.5f + I : 1.5f);
    Q.prefetch(S, 64).wait();
    struct T3 {
      int X[3];
    };
    Q.fill((T3 *)S, T3{{7, 8, 9}}, 100).wait();
    Bad += S[299] != 9 ||
           get_pointer_type(A + 5, Q.get_context()) != usm::alloc::device;
    free(A, Q);
    free(B, Q);
    return Bad;
  }
  if (Which == "buffers") {
    std::vector<int> A(64 * 64, 1), P(16);
    {
      buffer<int, 2> B(A.data(), {64, 64});
      buffer<int> C(4096), Sub(C, 1024, 1024);
      Q.submit([&](handler &H) {
        accessor X(C, H, write_only, no_init);
        H.fill(X, 5);
      });
      Q.submit([&](handler &H) {
        accessor X(Sub, H);
        H.parallel_for(1024, [=](id<1> I) { X[I] += 1; });
      });
      Q.submit([&](handler &H) {
        accessor X(B, H);
        accessor Y(C, H, read_only);
        H.parallel_for(range<2>(64, 64),
                       [=](item<2> I) { X[I] += Y[I.get_linear_id()]; });
      });
      Q.submit([&](handler &H) {
         accessor X(B, H, range<2>(4, 4), id<2>(14, 8), read_only);
         H.copy(X, P.data());
       }).wait();
      {
        host_accessor X(B);
        X[0][0] = 99;
      }
    }
    return A[0] != 99 || A[1] != 6 || A[1024] != 7 || P[0] != 6 || P[15] != 7;
  }
  if (Which == "reduction") {
    auto *Sum = malloc_shared<double>(1, Q);
    *Sum = 0;
    int Max = 0;
    Q.parallel_for(range<1>(N), reduction(Sum, plus<>()),
                   [=](id<1> I, auto &R) { R += S[I]; })
        .wait();
    {
      buffer<int> M(&Max, 1);
      long *Odd = malloc_shared<long>(1, Q);
      *Odd = 0;
      Q.submit([&](handler &H) {
         H.parallel_for(nd_range<1>(N, 256), reduction(M, H, maximum<>()),
                        reduction(Odd, plus<>()),
                        [=](nd_item<1> I, auto &R, auto &O) {
                          R.combine(S[I.get_global_id(0)]);
                          O += S[I.get_global_id(0)] & 1;
                        });
       }).wait();
      Bad += *Odd != N / 2;
    }
    return Bad + (*Sum != N * (N - 1.0) / 2 || Max != N - 1);
  }
  if (Which == "groups") {
    int *O = malloc_shared<int>(4 * N, Q);
    Q.submit([&](handler &H) {
       local_accessor<int> Lm(256, H);
       H.parallel_for(nd_range<1>(N, 256), [=](nd_item<1> I) {
         auto G = I.get_group();
         auto W = I.get_sub_group();
         size_t X = I.get_global_id(0), Y = I.get_local_id(0);
         Lm[Y] = S[X];
         group_barrier(G);
         O[X] = Lm[255 - Y];
         O[N + X] = reduce_over_group(G, S[X], plus<>());
         O[2 * N + X] = exclusive_scan_over_group(G, 1, plus<>()) +
                        group_broadcast(G, S[X], 3);
         O[3 * N + X] =
             permute_group_by_xor(W, S[X], 1) + any_of_group(G, Y == 9);
       });
     }).wait();
    for (int I = 0; I < N; ++I) {
      int B = I & ~255;
      Bad += O[I] != B + 255 - (I - B) || O[N + I] != B * 256 + 32640 ||
             O[2 * N + I] != I + 3 || O[3 * N + I] != (I ^ 1) + 1;
    }
    return Bad;
  }
  if (Which == "hierarchical") {
    Q.submit([&](handler &H) {
       H.parallel_for_work_group(range<1>(8), range<1>(64), [=](group<1> G) {
         int Base = G.get_group_id(0) * 1000;
         G.parallel_for_work_item([&](h_item<1> I) {
           S[I.get_global_id(0)] = Base + I.get_local_id(0);
         });
       });
     }).wait();
    return S[130] != 2002;
  }
  if (Which == "spec") {
    for (int K : {7, 9}) {
      Q.submit([&](handler &H) {
         H.set_specialization_constant<Scale>(K);
         H.set_specialization_constant<Both>({K, 0.5f});
         H.single_task([=](kernel_handler Kh) {
           Pair P = Kh.get_specialization_constant<Both>();
           S[0] = S[3] * Kh.get_specialization_constant<Scale>() + P.A * 100 +
                  P.B * 2000;
         });
       }).wait();
      Bad += S[0] != 103 * K + 1000;
    }
    return Bad;
  }
  if (Which == "global") {
    int In[4] = {1, 2, 3, 4}, Back[4] = {};
    Q.copy(In, Plain).wait();
    Q.single_task([=] {
       Plain[2] += 10;
       S[0] = Plain[3];
     }).wait();
    Q.copy(Plain, Back).wait();
    return S[0] != 4 || Back[2] != 13;
  }
  if (Which == "initial") {
    int In = 0;
    Q.single_task([=] { Started.get() += 1; }).wait();
    Q.copy(Started, &In).wait();
    return In != 31;
  }
  if (Which == "math") {
    double *O = malloc_shared<double>(8 * 64, Q);
    auto F = [](int I, double *R) {
      float X = I * 0.37f + 0.1f;
      double D = X;
      R[0] = sycl::sin(X);
      R[1] = std::exp(D / 9);
      R[2] = std::pow(X, 1.5f);
      R[3] = sycl::erf(D);
      R[4] = std::abs(std::exp(std::complex<double>(D / 9, D)));
      R[5] = float(half(X) + half(1));
      R[6] = sycl::length(float3(X, 2, 3));
      R[7] = std::lgamma(X) / X;
    };
    Q.parallel_for(64, [=](id<1> I) { F(I, O + 8 * I); }).wait();
    for (int I = 0; I < 64; ++I) {
      double R[8];
      F(I, R);
      for (int J = 0; J < 8; ++J)
        Bad += !(std::abs(R[J] - O[8 * I + J]) <=
                 (J == 5 ? 2e-3 : 1e-5) * (1 + std::abs(R[J])));
    }
    return Bad;
  }
  if (Which == "atomics") {
    auto *F = malloc_shared<float>(1, Q);
    auto *D = malloc_shared<double>(1, Q);
    *F = *D = S[0] = 0;
    Q.parallel_for(N, [=](id<1>) {
       atomic_ref<float, memory_order::relaxed, memory_scope::device>(*F) += 1;
       atomic_ref<double, memory_order::acq_rel, memory_scope::device>(*D) += 2;
       atomic_ref<int, memory_order::seq_cst, memory_scope::system>(*S)++;
     }).wait();
    return *F != N || *D != 2 * N || *S != N;
  }
  if (Which == "print") {
    Q.submit([&](handler &H) {
       stream O(1024, 128, H);
       H.single_task([=] { O << "stream " << S[5] << " " << 1.5f << endl; });
     }).wait();
    Q.single_task([=] { ex::printf("printf %d %f\n", S[6], 2.5); }).wait();
    return 0;
  }
  if (Which == "bundle") {
    auto In = get_kernel_bundle<bundle_state::input>(Q.get_context(),
                                                     {get_kernel_id<Named>()});
    auto Exe = link(compile(In));
    auto K = Exe.get_kernel<Named>();
    std::printf("max group %zu, sub-group %u\n",
                K.get_info<info::kernel_device_specific::work_group_size>(
                    Q.get_device()),
                K.get_info<info::kernel_device_specific::max_sub_group_size>(
                    Q.get_device()));
    Q.submit([&](handler &H) {
       H.use_kernel_bundle(Exe);
       H.single_task<Named>([=] { S[0] = 77; });
     }).wait();
    return S[0] != 77;
  }
  if (Which == "events") {
    queue P(Q.get_context(), Q.get_device(),
            {property::queue::enable_profiling(), property::queue::in_order()});
    auto A = Q.parallel_for(N, [=](id<1> I) { S[I] *= 2; });
    auto B = Q.submit([&](handler &H) {
      H.depends_on(A);
      H.host_task([=] { S[1] += 5; });
    });
    auto C = P.single_task(B, [=] { S[0] = S[1]; });
    P.ext_oneapi_submit_barrier().wait();
    return S[0] != 7 ||
           C.get_profiling_info<info::event_profiling::command_end>() <
               C.get_profiling_info<info::event_profiling::command_start>() ||
           !C.get_profiling_info<info::event_profiling::command_submit>();
  }
  if (Which == "priority") {
    queue P(Q.get_context(), Q.get_device(),
            ext::oneapi::property::queue::priority_high());
    P.memset(S, 0, 8).wait();
    return S[1];
  }
  if (Which == "nullarg") {
    int *Null = nullptr, Stack = 0, *Foreign = &Stack, *Before = S - 1;
    Q.single_task([=] {
       S[0] = (Null ? *Null : 1) + (S[1] == 99 ? *Foreign : 1) + Before[3];
     }).wait();
    return S[0] != 4;
  }
  if (Which == "emptylocal") {
    Q.submit([&](handler &H) {
       local_accessor<int> Lm(0, H);
       H.parallel_for(nd_range<1>(32, 32), [=](nd_item<1> I) {
         S[I.get_global_id(0)] = S[100] == 1 ? Lm[0] : 8;
       });
     }).wait();
    return S[0] != 8;
  }
  if (Which == "assert_holds") {
    Q.parallel_for(N, [=](id<1> I) {
       assert(S[I] >= 0);
       S[I] += 1;
     }).wait();
    return S[5] != 6;
  }
  if (Which == "assert_fails") {
    Q.parallel_for(N, [=](id<1> I) { assert(S[I] != 7 && "seven"); });
    Q.wait_and_throw();
    return 0;
  }
  if (Which == "sg16") {
    Q.parallel_for(nd_range<1>(N, 64),
                   [=](nd_item<1> I) [[sycl::reqd_sub_group_size(16)]] {
                     S[I.get_global_id(0)] =
                         reduce_over_group(I.get_sub_group(), 1, plus<>());
                   })
        .wait();
    return S[0] != 16;
  }
  if (Which == "ballot") {
    Q.parallel_for(nd_range<1>(N, 64), [=](nd_item<1> I) {
       auto W = I.get_sub_group();
       S[I.get_global_id(0)] =
           ext::oneapi::group_ballot(W, W.get_local_linear_id() % 4 == 0)
                   .count() *
               4 ==
           W.get_local_linear_range();
     }).wait();
    return S[0] != 1;
  }
  if (Which == "localmem") {
    Q.parallel_for(nd_range<1>(N, 64), [=](nd_item<1> I) {
       auto &M = *ext::oneapi::group_local_memory<int[64]>(I.get_group());
       M[I.get_local_id(0)] += I.get_local_id(0);
       group_barrier(I.get_group());
       S[I.get_global_id(0)] = M[63 - I.get_local_id(0)];
     }).wait();
    return S[1] != 62;
  }
  if (Which == "bfloat16") {
    float *F = malloc_shared<float>(1024, Q);
    std::iota(F, F + 1024, 0.f);
    Q.single_task([=] {
       bf A = F[3], B = F[5];
       F[0] = A * B;
     }).wait();
    return F[0] != 15;
  }
  if (Which == "imf") {
    float *F = malloc_shared<float>(1024, Q);
    std::iota(F, F + 1024, 0.f);
    Q.single_task([=] {
       F[0] = ext::intel::math::rint(F[3] + 0.4f) +
              ext::intel::math::fadd_rz(F[1], F[2]);
     }).wait();
    return F[0] != 6;
  }
  throw std::invalid_argument("no such case");
}

int main(int Count, char **Names) {
  for (int Index = 1; Index < Count; ++Index)
    if (run(Names[Index]) != 0)
      return std::printf("%s is wrong\n", Names[Index]), 1;
}
