// Reads debug info.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "DebugInfo/DebugReader.h"

namespace spirv_bridge {

std::unique_ptr<DebugReader> DebugReader::create(Reader &) { return nullptr; }

} // namespace spirv_bridge
