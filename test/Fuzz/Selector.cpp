// Any text is either refused as Fault::InvalidValue or selects real devices,
// each once and in order, from back ends that the selector said it might
// accept.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Selector.h"

#include <algorithm>
#include <cstdlib>

using namespace spirv_bridge::core;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  constexpr RootDevice Roots[] = {
      {BackendId::LevelZero, 0, DeviceType::GPU},
      {BackendId::LevelZero, 1, DeviceType::Accelerator},
      {BackendId::OpenCL, 0, DeviceType::CPU}};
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
  } catch (const Error &Cause) {
    if (Cause.code() != Fault::InvalidValue)
      std::abort();
  }
  return 0;
}
