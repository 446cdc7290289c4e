// Turns each kind of failure into a message, and gives results to the caller.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Result.h"

#include "llvm/Support/ErrorHandling.h"

using namespace spirv_bridge::capi;

namespace {

/// LLVM would print and end the process. These handlers are those of the
/// library's own copy of it.
void makeLLVMThrow() {
  llvm::install_fatal_error_handler(
      [](void *, const char *Cause, bool) { throw FatalError{Cause}; });
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { throw FatalError{OutOfMemory}; });
}

} // namespace

std::optional<std::string>
spirv_bridge::capi::attempt(llvm::function_ref<void()> Work) {
  [[maybe_unused]] static const bool Once = (makeLLVMThrow(), true);
  try {
    Work();
    return std::nullopt;
  } catch (const FatalError &Caught) {
    return Caught.Cause;
  } catch (const std::bad_alloc &) {
    return OutOfMemory;
  } catch (const std::exception &Caught) {
    return Caught.what();
  }
}

const char *spirv_bridge_result_error(const spirv_bridge_result *Result) {
  if (!Result)
    return OutOfMemory;
  return Result->Error ? Result->Error->c_str() : nullptr;
}

const void *spirv_bridge_result_data(const spirv_bridge_result *Result) {
  return spirv_bridge_result_error(Result) ? nullptr : Result->Data.data();
}

size_t spirv_bridge_result_size(const spirv_bridge_result *Result) {
  return spirv_bridge_result_error(Result) ? 0 : Result->Data.size();
}

const char *spirv_bridge_result_warning(const spirv_bridge_result *Result,
                                        size_t Index) {
  return Result && Index < Result->Warnings.size()
             ? Result->Warnings[Index].c_str()
             : nullptr;
}

void spirv_bridge_result_free(spirv_bridge_result *Result) { delete Result; }
