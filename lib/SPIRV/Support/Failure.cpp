// The errors that name no IR. A tool that only handles binaries links these
// without the rest of LLVM.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/Failure.h"

using namespace llvm;

namespace spirv_bridge {

void fail(const Twine &Cause) { throw Failure(Cause.str()); }

std::string needsExtension(const Twine &What, spv::Extension Ext) {
  StringRef Name = spv::nameOf(Ext);
  return (What + " requires the following SPIR-V extension: " + Name +
          " (allow it with --spirv-ext=+" + Name + ")")
      .str();
}

} // namespace spirv_bridge
