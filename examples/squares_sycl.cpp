// A plain SYCL program: nothing in it knows of spirv-bridge.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <sycl/sycl.hpp>

#include <array>
#include <iostream>

int main() {
  sycl::queue Queue;
  std::array<int, 8> Squares{};
  {
    sycl::buffer Buffer(Squares);
    Queue.submit([&](sycl::handler &Handler) {
      const sycl::accessor Out(Buffer, Handler, sycl::write_only);
      Handler.parallel_for(Squares.size(),
                           [=](size_t I) { Out[I] = int(I * I); });
    });
  }
  std::cout << "device: "
            << Queue.get_device().get_info<sycl::info::device::name>()
            << "\nsquares:";
  for (const int Each : Squares)
    std::cout << ' ' << Each;
  std::cout << '\n';
}
