// Reads and writes the variables of variables.cl on the default device.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <spirv-bridge/runtime/runtime.hpp>

#include <fstream>
#include <iostream>
#include <iterator>

namespace rt = spirv_bridge::runtime;

int main(int, char **Arguments) {
  std::ifstream File(Arguments[1], std::ios::binary);
  const std::string Bytes(std::istreambuf_iterator<char>(File), {});
  rt::queue Queue;
  const rt::program Program(Queue.get_device(),
                            rt::spirv_module(Bytes.data(), Bytes.size()));
  const auto Read = [&]<typename T>(const char *Name, T Value, size_t Offset) {
    Program.get_variable(Name).read(Queue, &Value, sizeof Value, Offset);
    return Value;
  };
  const int Nine = 9;
  Program.get_variable("unused").write(Queue, &Nine, sizeof Nine);
  std::cout << "unused " << Read("unused", 0, 0) << ' ' << Read("unused", 0, 4)
            << "\nfixed " << Read("fixed", 0, 4) << '\n';
  try {
    Program.get_variable("fixed").write(Queue, &Nine, sizeof Nine);
  } catch (const rt::exception &Refusal) {
    std::cout << Refusal.what() << '\n';
  }

  auto *Address = rt::malloc_shared<uint64_t>(1, Queue);
  Queue
      .parallel_for(rt::nd_range<1>(1, 1), Program.get_kernel("locate"),
                    Address)
      .wait();
  std::cout << "distance " << Read("pointer", uint64_t(), 0) - *Address << '\n';
  rt::free(Address, Queue);
}
