// Level Zero's error codes by name.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/LevelZero/LevelZero.h"

#include <cstdio>

namespace spirv_bridge::core::level_zero {

// clang-format off
#define ERRORS(X)                                                              \
  X(DEVICE_LOST) X(OUT_OF_HOST_MEMORY) X(OUT_OF_DEVICE_MEMORY)                 \
  X(MODULE_BUILD_FAILURE) X(MODULE_LINK_FAILURE) X(DEVICE_REQUIRES_RESET)      \
  X(DEVICE_IN_LOW_POWER_STATE) X(INSUFFICIENT_PERMISSIONS) X(NOT_AVAILABLE)    \
  X(DEPENDENCY_UNAVAILABLE) X(UNINITIALIZED) X(UNSUPPORTED_VERSION)            \
  X(UNSUPPORTED_FEATURE) X(INVALID_ARGUMENT) X(INVALID_NULL_HANDLE)            \
  X(HANDLE_OBJECT_IN_USE) X(INVALID_NULL_POINTER) X(INVALID_SIZE)              \
  X(UNSUPPORTED_SIZE) X(UNSUPPORTED_ALIGNMENT)                                 \
  X(INVALID_SYNCHRONIZATION_OBJECT) X(INVALID_ENUMERATION)                     \
  X(UNSUPPORTED_ENUMERATION) X(UNSUPPORTED_IMAGE_FORMAT)                       \
  X(INVALID_NATIVE_BINARY) X(INVALID_GLOBAL_NAME) X(INVALID_KERNEL_NAME)       \
  X(INVALID_FUNCTION_NAME) X(INVALID_GROUP_SIZE_DIMENSION)                     \
  X(INVALID_GLOBAL_WIDTH_DIMENSION) X(INVALID_KERNEL_ARGUMENT_INDEX)           \
  X(INVALID_KERNEL_ARGUMENT_SIZE) X(INVALID_KERNEL_ATTRIBUTE_VALUE)            \
  X(INVALID_MODULE_UNLINKED) X(INVALID_COMMAND_LIST_TYPE)                      \
  X(OVERLAPPING_REGIONS) X(UNKNOWN)
// clang-format on

std::string hex(uint32_t Value) {
  std::array<char, 16> Text{};
  std::snprintf(Text.data(), Text.size(), "0x%x", Value);
  return Text.data();
}

std::string describe(ze_result_t Status) {
  switch (Status) {
#define X(Name)                                                                \
  case ZE_RESULT_ERROR_##Name:                                                 \
    return "ZE_RESULT_ERROR_" #Name;
    ERRORS(X)
#undef X
  default:
    return "Level Zero error " + hex(Status);
  }
}

void check(ze_result_t Status, const char *Call, Fault Code) {
  if (Status != ZE_RESULT_SUCCESS)
    throw Error(Code, std::string(Call) + " failed with " + describe(Status));
}

} // namespace spirv_bridge::core::level_zero
