// The runtime's one exception type, with SYCL's error codes.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_EXCEPTION_HPP
#define SPIRV_BRIDGE_RUNTIME_EXCEPTION_HPP

#include <stdexcept>
#include <string>
#include <system_error>

#pragma GCC visibility push(default)
namespace spirv_bridge::runtime {

enum class errc : int {
  success = 0,
  runtime = 1,
  kernel = 2,
  accessor = 3,
  nd_range = 4,
  event = 5,
  kernel_argument = 6,
  build = 7,
  invalid = 8,
  memory_allocation = 9,
  platform = 10,
  profiling = 11,
  feature_not_supported = 12,
  kernel_not_supported = 13,
  backend_mismatch = 14,
};

const std::error_category &sycl_category() noexcept;
std::error_code make_error_code(errc Code) noexcept;

class exception : public std::runtime_error {
public:
  exception(std::error_code Code, const std::string &Message);

  const std::error_code &code() const noexcept { return Code; }
  const std::error_category &category() const noexcept {
    return Code.category();
  }

private:
  std::error_code Code;
};

} // namespace spirv_bridge::runtime
#pragma GCC visibility pop

template <>
struct std::is_error_code_enum<spirv_bridge::runtime::errc> : std::true_type {};

#endif
