// The one exception of the core and the back ends. Its fault is fine enough for
// each interface to find its own error code in a table.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_CORE_ERROR_H
#define SPIRV_BRIDGE_RUNTIME_CORE_ERROR_H

#include <cstdint>
#include <stdexcept>
#include <string>

namespace spirv_bridge::core {

enum class Fault : uint8_t {
  /// A size, a pointer, an index or a selector that no other fault covers.
  InvalidValue,
  InvalidModule,
  /// The object was made for another device.
  WrongDevice,
  /// The device lacks the feature.
  Unsupported,
  OutOfMemory,
  /// A call of the driver, or a command on the device, failed.
  Driver,

  UnknownKernel,
  UnknownConstant,
  UnknownVariable,
  /// The device lacks what the kernel requires.
  KernelNotSupported,
  /// The message holds the log.
  Build,
  KernelCreation,

  ArgumentIndex,
  ArgumentSize,
  ArgumentValue,
  ArgumentUnset,
  /// The arguments ask for more work-group memory than is left.
  LocalMemory,

  Dimensions,
  GlobalSize,
  GlobalOffset,
  /// The work-group as a whole, and one of its sides.
  WorkGroupSize,
  WorkItemSize,

  /// The command did not run, because one that it waited for had failed.
  DependencyFailed,
  /// The event is not from a queue that profiles.
  NotProfiled,
  TimeUnknown,
};

class Error : public std::runtime_error {
public:
  Error(Fault Code, const std::string &Message)
      : std::runtime_error(Message), Code(Code) {}

  Fault code() const { return Code; }

private:
  Fault Code;
};

} // namespace spirv_bridge::core

#endif // SPIRV_BRIDGE_RUNTIME_CORE_ERROR_H
