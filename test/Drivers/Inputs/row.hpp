// Starts SYCL kernels as launch.py does, and collects their results.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "data.h"

#include <sycl/sycl.hpp>

using Item = sycl::nd_item<1>;

/// A work-item's inputs and results.
struct Row {
  int Id, I, J;
  float X, Y;
  long *Next;

  Row(Item It, Data *D)
      : Id(It.get_global_id(0)), I(D->Ints[Id]), J(D->Ints[Id + 64]),
        X(D->Floats[Id]), Y(D->Floats[Id + 64]), Next(D->Results[Id]) {}

  template <typename T> Row &operator<<(const T &Value) {
    *reinterpret_cast<T *>(Next) = Value;
    Next += (sizeof(T) + sizeof(long) - 1) / sizeof(long);
    return *this;
  }
};

inline const sycl::nd_range<1> Items(64, 32);

/// A kernel whose only parameter is D.
template <typename Name, void (*Body)(Item, Data *, Row)>
void launch(sycl::handler &H, Data *D) {
  H.parallel_for<Name>(Items, [=](Item It) { Body(It, D, Row(It, D)); });
}

#define KERNEL(Name)                                                           \
  void Name##Body(Item, Data *, Row);                                          \
  template void launch<class Name, Name##Body>(sycl::handler &, Data *);       \
  void Name##Body([[maybe_unused]] Item It, [[maybe_unused]] Data *D, Row R)
