// Any bytes given to the runtime as a module are refused as errc::invalid, or
// can be cut down to each of their kernels and given the kernels that copy
// their variables. Seed it with SPIR-V modules.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/ModuleInfo.h"
#include "Mutator.h"

#include <cstdlib>

using namespace spirv_bridge::runtime;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  try {
    detail::ModuleInfo Module({reinterpret_cast<const char *>(Data), Size});
    for (const detail::KernelInfo &Kernel : Module.kernels())
      if (Module.extract({&Kernel}).Words.size() <
          spirv_bridge::spv::HeaderWords)
        std::abort();
    std::vector<const detail::VariableInfo *> Variables;
    for (const auto &[Id, Variable] : Module.variables())
      Variables.push_back(&Variable);
    if (detail::Image Code = Module.whole(); !Variables.empty())
      addAccessors(Code, Variables, Module.addressBits());
  } catch (const exception &Error) {
    if (Error.code() != errc::invalid)
      std::abort();
  }
  return 0;
}
