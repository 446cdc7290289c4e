// Checks how the host formats the records of printf.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/CUDA/Output.h"

#include <bit>
#include <cstdio>

namespace {

struct Call {
  template <class... Ts> explicit Call(const Ts &...Arguments) {
    ((add(Arguments), ++Place), ...);
  }

  void add(uint16_t Kind, uint16_t Bits, uint64_t Value) {
    Words.push_back(std::bit_cast<uint64_t>(
        spirv_bridge_ptx_print_item{Place, Kind, Bits}));
    Words.push_back(Value);
  }
  template <std::integral T> void add(T Value) {
    add(SPIRV_BRIDGE_PTX_PRINT_INTEGER, 8 * sizeof Value,
        std::make_unsigned_t<T>(Value));
  }
  void add(double Value) {
    add(SPIRV_BRIDGE_PTX_PRINT_FLOAT, 64, std::bit_cast<uint64_t>(Value));
  }
  void add(std::string_view Text) {
    add(SPIRV_BRIDGE_PTX_PRINT_STRING, 0, Text.size());
    const size_t Start = Words.size();
    Words.resize(Start + ((Text.size() + 7) / 8));
    Text.copy(reinterpret_cast<char *>(Words.data() + Start), Text.size());
  }
  template <class T> void add(const std::vector<T> &Lanes) {
    for (const T Each : Lanes)
      add(Each);
  }

  std::vector<uint64_t> Words;
  uint32_t Place = 0;
};

} // namespace

int main() {
  using std::vector;
  const std::pair<Call, std::string> Cases[] = {
      {Call("%hhd %hu %u %ld %#x", 300, -1, -1, -5L, 255),
       "44 65535 4294967295 -5 0xff"},
      {Call("%v3hhd|%5.1v2hlf", vector<int8_t>{-1, 2, 3}, vector{0.25, 7.0}),
       "-1,2,3|  0.2,  7.0"},
      {Call("[%-4.2s] %s%c%%", "text", "", int('x')), "[te  ] x%"},
      {Call("%*d|%*d|%.*f|%.*f", 3, 1, -3, 1, 1, 0.5, -1, 0.5),
       "  1|1  |0.5|0.500000"},
      {Call("%100d", 7), std::string(99, ' ') + "7"},
      {Call("%n %s %y %d %", 1, 2), "%n (null) %y %d %"}};
  int Status = 0;
  for (const auto &[Given, Wanted] : Cases) {
    std::string Text;
    spirv_bridge::core::cuda::formatRecord(Given.Words, Text);
    if (Text != Wanted) {
      std::printf("got '%s', not '%s'\n", Text.c_str(), Wanted.c_str());
      Status = 1;
    }
  }
  return Status;
}
