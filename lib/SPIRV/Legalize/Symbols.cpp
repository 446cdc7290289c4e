// The properties of functions and variables that the writer does not see.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Symbols.h"
#include "Support/AddressSpaces.h"
#include "Support/Failure.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

void prepareVariable(GlobalVariable &GV, const WriteOptions &Opts) {
  constexpr auto VectorCompute = spv::Extension::SPV_INTEL_vector_compute;
  if (GV.getAddressSpace() == addrspace::Private && !GV.isConstant() &&
      GV.hasAttribute("VCGlobalVariable") && !Opts.allows(VectorCompute))
    fail(GV, needsExtension("a variable of which each thread has its own",
                            VectorCompute));
}

} // namespace

void prepareSymbols(Module &M, const WriteOptions &Opts) {
  for (GlobalVariable &GV : M.globals())
    prepareVariable(GV, Opts);
}

} // namespace spirv_bridge
