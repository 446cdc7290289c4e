// A Level Zero driver for tests, which the real loader loads. It describes
// devices and copies memory, but it only logs the kernels that it is to run.
//   TEST_DRIVER_LOG=1       logs calls on stderr
//   TEST_DRIVER_FAIL=<n>    driver number n fails in zeInit
//   TEST_DRIVER_DUMP=file   saves the last module that it was given
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_TEST_RUNTIME_INPUTS_DRIVER_DRIVER_H
#define SPIRV_BRIDGE_TEST_RUNTIME_INPUTS_DRIVER_DRIVER_H

#include <level_zero/ze_ddi.h>

#include <cstdio>
#include <cstdlib>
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
  std::vector<Device> Parts;
};

/// Queue group 0 only copies.
constexpr uint32_t ComputeGroup = 1;

inline Device &deviceOf(ze_device_handle_t Handle) {
  return *reinterpret_cast<Device *>(Handle);
}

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
