// The error category behind errc.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spirv-bridge/runtime/exception.hpp"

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

} // namespace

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
