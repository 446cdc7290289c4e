// How a module shows that this translator wrote it. The generator in its header
// is 0, which every tool without a registered number shares.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BINARY_PRODUCER_H
#define SPIRV_BRIDGE_BINARY_PRODUCER_H

#include <string_view>

namespace spirv_bridge::spv {

/// The text of an OpString that nothing refers to.
inline constexpr std::string_view ProducerMark = "spirv-bridge.producer/1";

/// Release 0.1 wrote no mark, but its records are strings that start so.
inline constexpr std::string_view RecordPrefix = "spirv-bridge.";

} // namespace spirv_bridge::spv

#endif // SPIRV_BRIDGE_BINARY_PRODUCER_H
