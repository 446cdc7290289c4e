// The address spaces of SPIR targets and the storage classes they stand for.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_SUPPORT_ADDRESSSPACES_H
#define SPIRV_BRIDGE_SUPPORT_ADDRESSSPACES_H

#include "Binary/Grammar.h"

namespace spirv_bridge {

namespace addrspace {
enum : unsigned {
  Private = 0,
  Global = 1,
  Constant = 2,
  Local = 3,
  Generic = 4,
  GlobalDevice = 5,
  GlobalHost = 6,
  Input = 7,
  Output = 8,
  CodeSection = 9,
};
} // namespace addrspace

/// Indexed by address space.
inline constexpr spv::StorageClass StorageClasses[] = {
    spv::StorageClass::Function,        spv::StorageClass::CrossWorkgroup,
    spv::StorageClass::UniformConstant, spv::StorageClass::Workgroup,
    spv::StorageClass::Generic,         spv::StorageClass::DeviceOnlyINTEL,
    spv::StorageClass::HostOnlyINTEL,   spv::StorageClass::Input,
    spv::StorageClass::Output,          spv::StorageClass::CodeSectionINTEL,
};

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_SUPPORT_ADDRESSSPACES_H
