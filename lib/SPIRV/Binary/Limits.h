// The universal limits of the SPIR-V specification, section 2.17. A consumer
// need not take a module that is past one.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BINARY_LIMITS_H
#define SPIRV_BRIDGE_BINARY_LIMITS_H

namespace spirv_bridge::spv::limit {

inline constexpr unsigned StringLength = 65535;
inline constexpr unsigned IdBound = 4194303;
inline constexpr unsigned ControlFlowNesting = 1023;
inline constexpr unsigned GlobalVariables = 65535;
inline constexpr unsigned LocalVariables = 524287;
inline constexpr unsigned Indices = 255;
/// Also the arguments of a call or of an extended instruction.
inline constexpr unsigned Parameters = 255;
inline constexpr unsigned SwitchCases = 16383;
inline constexpr unsigned Members = 16383;
inline constexpr unsigned StructureNesting = 255;

} // namespace spirv_bridge::spv::limit

#endif // SPIRV_BRIDGE_BINARY_LIMITS_H
