// A global variable of a program, which all of its kernels share. It is read
// and written through a kernel that was added to the module.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_CORE_VARIABLE_H
#define SPIRV_BRIDGE_RUNTIME_CORE_VARIABLE_H

#include "Core/Buffer.h"
#include "Core/Kernel.h"

namespace spirv_bridge::core {

class Variable {
public:
  /// `Native` was built with the accessors of a list of variables, in which
  /// this one has that place.
  Variable(const DevicePtr &Target, NativeProgram &Native, VariableInfo Info,
           size_t Place);

  size_t size() const { return Info.Size; }

  /// Commands like a copy. Fault::InvalidValue for bytes outside the variable.
  EventPtr read(Queue &On, Dependencies After, void *Destination, size_t Size,
                size_t Offset) const;
  EventPtr write(Queue &On, Dependencies After, const void *Source, size_t Size,
                 size_t Offset) const;

private:
  EventPtr transfer(Queue &On, Dependencies After, const void *Other,
                    size_t Size, size_t Offset, bool Writes) const;

  const KernelPtr Copy;
  const VariableInfo Info;
  const size_t Place;
};
using VariablePtr = std::shared_ptr<const Variable>;

/// Points each device_global among the program's variables at its value, and
/// waits. Returns the zeroed memory of those that have no room for one.
std::vector<BufferPtr>
setUpDeviceGlobals(const ContextPtr &Home, const DevicePtr &Target,
                   NativeProgram &Native,
                   std::span<const VariableInfo *const> Variables);

} // namespace spirv_bridge::core

#endif // SPIRV_BRIDGE_RUNTIME_CORE_VARIABLE_H
