// A Level Zero driver for tests, which the real loader loads. It describes
// devices and copies memory. It logs the kernels that it is to run, and
// imitates two of them. It ends the process on a call that breaks a rule of the
// API.
//   TEST_DRIVER_LOG=1       logs calls on stderr
//   TEST_DRIVER_FAIL=<n>    driver number n fails in zeInit
//   TEST_DRIVER_LOSE=1      loses the device once a kernel has run
//   TEST_DRIVER_DUMP=file   saves the last module that it was given
//   ZE_FLAT_DEVICE_HIERARCHY=FLAT   lists the tiles as root devices
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_TEST_RUNTIME_INPUTS_DRIVER_DRIVER_H
#define SPIRV_BRIDGE_TEST_RUNTIME_INPUTS_DRIVER_DRIVER_H

#include <level_zero/ze_ddi.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

namespace test_driver {

struct Device {
  std::string Name;
  ze_device_type_t Type = ZE_DEVICE_TYPE_GPU;
  ze_device_module_flags_t Flags = 0;
  /// The highest BuiltIn that its compiler knows.
  uint32_t LastBuiltIn = 0;
  /// The capabilities of host, shared, cross-device and system memory.
  uint32_t Host = 1, Shared = 0, CrossDevice = 0, System = 0;
  /// Images, a PCI address and an exact count of execution units.
  bool HasExtras = false;
  uint32_t SPIRVVersion = ZE_MAKE_VERSION(1, 4);
  std::vector<Device> Parts;

  bool includes(const Device &Other) const {
    return this == &Other ||
           std::ranges::any_of(
               Parts, [&](const Device &Part) { return Part.includes(Other); });
  }
};

/// Queue group 0 only copies.
constexpr uint32_t ComputeGroup = 1;
constexpr size_t MaxPattern = 16;

inline Device &deviceOf(ze_device_handle_t Handle) {
  return *reinterpret_cast<Device *>(Handle);
}

constexpr ze_result_t Success = ZE_RESULT_SUCCESS;
/// What every wait returns.
inline std::atomic<ze_result_t> Health = Success;
/// The clock has ten nanoseconds to a tick, and an event holds 32 bits of it.
constexpr uint64_t TickLength = 10, StampBits = 32;
uint64_t tick();

inline void require(bool Holds, const char *Rule) {
  if (Holds)
    return;
  std::fprintf(stderr, "test driver: %s\n", Rule);
  std::abort();
}

/// Like a real driver, it sets up on first use what a static destructor ends.
inline void requireRunning() {
  static bool Ended = false;
  static const int Registered = std::atexit([] { Ended = true; });
  require(Registered == 0 && !Ended, "called after it shut down");
}

template <class T> T &as(auto Handle) {
  requireRunning();
  return *reinterpret_cast<T *>(Handle);
}

template <class T, class Handle>
ze_result_t create(Handle *Out, T Object = {}) {
  *Out = reinterpret_cast<Handle>(new T(std::move(Object)));
  return Success;
}

template <class T> ze_result_t destroy(auto Handle) {
  delete &as<T>(Handle);
  return Success;
}

/// The launch of a kernel with its present arguments.
std::function<void()> prepareLaunch(ze_kernel_handle_t Kernel,
                                    const ze_group_count_t &Groups,
                                    ze_context_handle_t Context,
                                    const Device &Target);

inline void record(const std::string &Call) {
  if (std::getenv("TEST_DRIVER_LOG"))
    std::fprintf(stderr, "%s\n", Call.c_str());
}

} // namespace test_driver

/// Defines the function through which the loader fetches one table of entries.
#define DRIVER_TABLE(Name, Type)                                               \
  static void fill##Name(Type &Table);                                         \
  extern "C" __attribute__((visibility("default"))) ze_result_t                \
  zeGet##Name##ProcAddrTable(ze_api_version_t, Type *Table) {                  \
    fill##Name(*Table);                                                        \
    return ZE_RESULT_SUCCESS;                                                  \
  }                                                                            \
  static void fill##Name(Type &Table)

#endif
