// The error category behind errc, and the code for each of the core's faults.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SYCL/Access.h"

#include <array>

namespace spirv_bridge::runtime {
namespace {

class Category final : public std::error_category {
public:
  const char *name() const noexcept override { return "sycl"; }
  std::string message(int Code) const override {
    constexpr std::array Names{"success",
                               "runtime",
                               "kernel",
                               "accessor",
                               "nd_range",
                               "event",
                               "kernel_argument",
                               "build",
                               "invalid",
                               "memory_allocation",
                               "platform",
                               "profiling",
                               "feature_not_supported",
                               "kernel_not_supported",
                               "backend_mismatch"};
    return static_cast<size_t>(Code) < Names.size() ? Names[Code] : "unknown";
  }
};

errc codeFor(core::Fault Code) {
  using enum core::Fault;
  switch (Code) {
  case InvalidValue:
  case InvalidModule:
  case WrongDevice:
  case UnknownKernel:
  case UnknownConstant:
  case UnknownVariable:
  case NotProfiled:
    return errc::invalid;
  case Unsupported:
    return errc::feature_not_supported;
  case OutOfMemory:
    return errc::memory_allocation;
  case KernelNotSupported:
    return errc::kernel_not_supported;
  case Build:
    return errc::build;
  case KernelCreation:
    return errc::kernel;
  case ArgumentIndex:
  case ArgumentSize:
  case ArgumentValue:
  case ArgumentUnset:
  case LocalMemory:
    return errc::kernel_argument;
  case Dimensions:
  case GlobalSize:
  case GlobalOffset:
  case WorkGroupSize:
  case WorkItemSize:
    return errc::nd_range;
  case TimeUnknown:
    return errc::profiling;
  case Driver:
  case DependencyFailed:
    break;
  }
  return errc::runtime;
}

} // namespace

void detail::throwTranslated(const core::Error &Cause) {
  throw exception(codeFor(Cause.code()), Cause.what());
}

const std::error_category &sycl_category() noexcept {
  static const Category Instance;
  return Instance;
}

std::error_code make_error_code(errc Code) noexcept {
  return {static_cast<int>(Code), sycl_category()};
}

exception::exception(std::error_code Code, const std::string &Message)
    : std::runtime_error(Message), Code(Code) {}

} // namespace spirv_bridge::runtime
