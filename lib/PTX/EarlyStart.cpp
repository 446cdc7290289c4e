// From sm_90, a kernel may start while the one before it in its stream is still
// ending, which makes its launch cheaper. It then waits for that one itself.
//
// This works on the text, since LLVM chooses the loads that rule it out only
// when it selects instructions.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Passes.h"

using namespace llvm;

namespace spirv_bridge::ptx {

void allowEarlyStart(Output &Out, unsigned Arch) {
  constexpr unsigned FirstArch = 90;
  // These need memory that is constant from the kernel's start, so ptxas may
  // move them ahead of the wait.
  constexpr StringLiteral ReadOnlyLoads[] = {".nc.", "ldu.", "tex.1d."};
  const auto Occurs = [&](StringRef Text) {
    return StringRef(Out.PTX).contains(Text);
  };
  if (Arch < FirstArch || any_of(ReadOnlyLoads, Occurs))
    return;
  constexpr std::string_view Body = "\n{\n";
  for (KernelDescription &Kernel : Out.Kernels) {
    const size_t Start = Out.PTX.find(
        Body, Out.PTX.rfind("\n.visible .entry " + Kernel.Entry + "("));
    Kernel.StartsEarly = Start != std::string::npos;
    if (Kernel.StartsEarly)
      Out.PTX.insert(Start + Body.size(), "\tgriddepcontrol.wait;\n");
  }
}

} // namespace spirv_bridge::ptx
