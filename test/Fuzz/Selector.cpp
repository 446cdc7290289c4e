// Any text is either refused as errc::invalid or selects real devices, each
// once and in order, from back ends that the selector said it might accept.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Selector.h"
#include "spirv-bridge/runtime/exception.hpp"

#include <algorithm>
#include <cstdlib>

using namespace spirv_bridge::runtime;
using namespace spirv_bridge::runtime::detail;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  constexpr RootDevice Roots[] = {
      {backend::ext_oneapi_level_zero, 0, info::device_type::gpu},
      {backend::ext_oneapi_level_zero, 1, info::device_type::accelerator},
      {backend::opencl, 0, info::device_type::cpu}};
  auto CountParts = [](const DevicePath &Path) {
    return Path.Root == 0 ? 2U : 0U;
  };
  try {
    Selector Parsed({reinterpret_cast<const char *>(Data), Size});
    std::vector<DevicePath> Chosen = Parsed.select(Roots, CountParts).Devices;
    for (const DevicePath &Path : Chosen)
      if (!Parsed.mayAccept(Roots[Path.Root].Backend) ||
          std::ranges::count(Chosen, Path) != 1 || Path.Parts.size() > 2 ||
          std::ranges::any_of(Path.Parts, [&](uint32_t Part) {
            return Part >= CountParts(Path);
          }))
        std::abort();
    if (!std::ranges::is_sorted(Chosen, {}, &DevicePath::Root))
      std::abort();
  } catch (const exception &Error) {
    if (Error.code() != errc::invalid)
      std::abort();
  }
  return 0;
}
