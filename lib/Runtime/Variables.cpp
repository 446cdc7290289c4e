// Reads and writes a program's variables, through the kernels that were added
// to it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/ModuleInfo.h"
#include "State.h"

namespace spirv_bridge::runtime {
namespace detail {

struct VariableState {
  kernel Copy;
  VariableInfo Info;
  size_t Place;

  /// Runs `Steps` with a device buffer, and waits.
  template <class Action>
  void withBuffer(queue &Queue, size_t Bytes, size_t Offset,
                  const Action &Steps) const {
    if (Offset > Info.Size || Bytes > Info.Size - Offset)
      throw exception(errc::invalid,
                      std::to_string(Bytes) + " bytes at offset " +
                          std::to_string(Offset) +
                          " do not fit into variable '" + Info.Name +
                          "', which has " + std::to_string(Info.Size));
    if (Bytes == 0)
      return Queue.wait();
    void *Buffer = malloc_device(Bytes, Queue);
    if (!Buffer)
      throw exception(errc::memory_allocation,
                      "the device has no memory left to copy variable '" +
                          Info.Name + "'");
    try {
      Steps(Buffer);
    } catch (...) {
      free(Buffer, Queue);
      throw;
    }
    free(Buffer, Queue);
  }

  void copy(queue &Queue, void *Buffer, size_t Bytes, size_t Offset,
            bool Writes) const {
    Queue.single_task(Copy, Buffer, Place, size_t(Info.Offset + Offset), Bytes,
                      size_t(Writes));
  }
};

static kernel accessor(const device &Device, NativeProgram &Program,
                       const char *Name,
                       std::vector<kernel_parameter> Parameters) {
  return makeKernel(Device,
                    std::make_shared<KernelInfo>(KernelInfo{
                        .Name = Name, .Parameters = std::move(Parameters)}),
                    Program.createKernel(Name));
}

void linkVariables(const device &Device, NativeProgram &Program) {
  queue(Device).single_task(accessor(Device, Program, LinkKernel, {})).wait();
}

module_variable makeVariable(const device &Device, NativeProgram &Program,
                             const VariableInfo &Variable, size_t Place) {
  constexpr kernel_parameter Size{parameter_kind::value, sizeof(size_t)};
  return Access::wrap<module_variable>(
      std::make_shared<const VariableState>(VariableState{
          accessor(Device, Program, CopyKernel,
                   {{parameter_kind::pointer}, Size, Size, Size, Size}),
          Variable, Place}));
}

} // namespace detail

size_t module_variable::size() const { return State->Info.Size; }

void module_variable::read(queue &Queue, void *Destination, size_t Bytes,
                           size_t Offset) const {
  State->withBuffer(Queue, Bytes, Offset, [&](void *Buffer) {
    State->copy(Queue, Buffer, Bytes, Offset, false);
    Queue.memcpy(Destination, Buffer, Bytes);
  });
}

void module_variable::write(queue &Queue, const void *Source, size_t Bytes,
                            size_t Offset) const {
  State->withBuffer(Queue, Bytes, Offset, [&](void *Buffer) {
    Queue.memcpy(Buffer, Source, Bytes);
    State->copy(Queue, Buffer, Bytes, Offset, true);
  });
}

} // namespace spirv_bridge::runtime
