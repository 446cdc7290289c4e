// Writes debug info.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "DebugInfo/DebugWriter.h"

namespace spirv_bridge {

std::unique_ptr<DebugWriter> DebugWriter::create(Writer &) { return nullptr; }

} // namespace spirv_bridge
