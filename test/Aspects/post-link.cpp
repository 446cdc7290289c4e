// Our requirements against those in the property files of DPC++'s
// sycl-post-link, from DPC++'s final IR and from its raw IR.
//
// REQUIRES: dpcpp
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %icpx -fsycl -fsycl-device-only -O2 -w %s -o final.bc
// RUN: %icpx -fsycl -fsycl-device-only -O2 -w -Xclang -disable-llvm-passes %s -o raw.bc
// RUN: %dpcpp/bin/compiler/sycl-post-link -split=kernel -symbols -properties final.bc -o images.table
// RUN: llvm-spirv final.bc --spirv-ext=+all -o final.spv 2>&1 | FileCheck %s --check-prefix=WARN
// RUN: llvm-spirv raw.bc --spirv-ext=+all -o raw.spv 2>&1 | FileCheck %s --check-prefix=WARN
// RUN: %python %S/Inputs/compare-properties.py images.table final.spv | FileCheck %s
// RUN: %python %S/Inputs/compare-properties.py images.table raw.spv | FileCheck %s
//
// WARN:     warning: {{.*}}'fp64'{{.*}}Mismatch
// WARN-NOT: warning
//
// CHECK:      _ZTS10AtomicLong same aspects=28
// CHECK-NEXT: _ZTS12AtomicDouble same aspects=6,28
// CHECK-NEXT: _ZTS12BareFloat16s DPC++ has {{$}}
// CHECK-NEXT:   we have aspects=5{{$}}
// CHECK-NEXT: _ZTS4Half same aspects=5
// CHECK-NEXT: _ZTS5Plain same {{$}}
// CHECK-NEXT: _ZTS5Sized same sub-group=16 work-group=4,2,1
// CHECK-NEXT: _ZTS6Double same aspects=6
// CHECK-NEXT: _ZTS8Declared same aspects=2,5
// CHECK-NEXT: _ZTS8Mismatch same aspects=5,6
// CHECK-NEXT: _ZTS9AtomicInt same {{$}}
// CHECK-NEXT: _ZTS9ViaCallee same aspects=3

#include <sycl/sycl.hpp>

template <class T> static void increment(T *Where) {
  sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>(
      *Where) += 1;
}

[[sycl::device_has(sycl::aspect::accelerator)]] static void
declares(float *Data) {
  *Data = 1;
}
[[gnu::noinline]] static float root(float X) {
  return sycl::sqrt(double(X) + 0.1);
}

class Plain;
class Double;
class Half;
class AtomicInt;
class AtomicLong;
class AtomicDouble;
class Declared;
class ViaCallee;
class Mismatch;
class Sized;
class BareFloat16s;

void submit(sycl::queue &Q, float *F, int *I, long *L, double *D, _Float16 *H) {
  Q.single_task<Plain>([=] { *F = 1; });
  Q.single_task<Double>([=] { *F = root(*F); });
  Q.single_task<Half>([=] { *F = sycl::half(*F) * sycl::half(F[1]); });
  Q.single_task<AtomicInt>([=] { increment(I); });
  Q.single_task<AtomicLong>([=] { increment(L); });
  Q.single_task<AtomicDouble>([=] { increment(D); });
  Q.single_task<Declared>(
      [=] [[sycl::device_has(sycl::aspect::gpu, sycl::aspect::fp16)]] {
        *F = 1;
      });
  Q.single_task<ViaCallee>([=] { declares(F); });
  Q.single_task<Mismatch>(
      [=] [[sycl::device_has(sycl::aspect::fp16)]] { *F = root(*F); });
  Q.parallel_for<Sized>(
      sycl::nd_range<2>({2, 4}, {2, 4}),
      [=] [[sycl::reqd_work_group_size(2, 4), sycl::reqd_sub_group_size(16)]] (
          sycl::nd_item<2>) { *F = 1; });
  // The deliberate difference: DPC++ counts only sycl::half.
  Q.single_task<BareFloat16s>([=] { *H = H[1] * H[2]; });
}
