// Any bytes given to the runtime as a module are refused with a Failure, or
// can be cut down to each of their kernels and given the kernels that copy
// their variables. Seed it with SPIR-V modules.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/Failure.h"
#include "Module/ModuleInfo.h"
#include "Mutator.h"

#include <cstdlib>

using namespace spirv_bridge::core;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  try {
    ModuleInfo Module({reinterpret_cast<const char *>(Data), Size});
    for (const KernelInfo &Kernel : Module.kernels())
      if (Module.extract({&Kernel}).Words.size() <
          spirv_bridge::spv::HeaderWords)
        std::abort();
    std::vector<const VariableInfo *> Variables;
    for (const auto &[Id, Variable] : Module.variables())
      Variables.push_back(&Variable);
    if (Image Code = Module.whole(); !Variables.empty())
      addAccessors(Code, Variables, Module.addressBits());
  } catch (const spirv_bridge::Failure &) {
    return 0;
  }
  return 0;
}
