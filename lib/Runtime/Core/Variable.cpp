// Reads and writes a program's variables, through the kernels that were added
// to it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Variable.h"

#include <algorithm>

namespace spirv_bridge::core {
namespace {

KernelPtr accessor(const DevicePtr &Target, NativeProgram &Native,
                   const char *Name) {
  return std::make_shared<Kernel>(
      Target, std::make_shared<KernelInfo>(KernelInfo{.Name = Name}),
      Native.createKernel(Name));
}

/// The kernel copies between the variable and a buffer.
struct Transfer final : Command {
  std::unique_ptr<Command> keep() const override {
    return std::make_unique<Transfer>(*this);
  }
  HostWork hostWork(NativeQueue &Native) const override {
    return Writes ? Native.hostWorkOfCopy(Staged->address(), Other, Size)
                  : Native.hostWorkOfCopy(Other, Staged->address(), Size);
  }
  NativeEvents issue(NativeQueue &Native) const override {
    void *const Pointer = Staged->address();
    const auto Number = [](const size_t &Value) {
      return Argument{ParameterKind::Value, &Value, sizeof Value};
    };
    const std::array Given{
        Argument{ParameterKind::Pointer, &Pointer, sizeof Pointer},
        Number(Place), Number(Offset), Number(Size), Number(Writes)};
    NativeEvents Events;
    if (Writes)
      Events.First = Native.copy(Pointer, Other, Size);
    (Writes ? Events.Last : Events.First) =
        Native.launch(Copy->native(), Given, {});
    if (!Writes)
      Events.Last = Native.copy(Other, Pointer, Size);
    return Events;
  }

  KernelPtr Copy;
  BufferPtr Staged;
  void *Other = nullptr;
  size_t Place = 0, Offset = 0, Size = 0, Writes = 0;
};

} // namespace

Variable::Variable(const DevicePtr &Target, NativeProgram &Native,
                   VariableInfo Info, size_t Place)
    : Copy(accessor(Target, Native, CopyKernel)), Info(std::move(Info)),
      Place(Place) {}

EventPtr Variable::transfer(Queue &On, Dependencies After, const void *Other,
                            size_t Size, size_t Offset, bool Writes) const {
  if (Offset > Info.Size || Size > Info.Size - Offset)
    throw Error(Fault::InvalidValue,
                std::to_string(Size) + " bytes at offset " +
                    std::to_string(Offset) + " do not fit into variable '" +
                    Info.Name + "', which has " + std::to_string(Info.Size));
  if (Writes && Info.IsConstant)
    throw Error(Fault::InvalidValue,
                "variable '" + Info.Name + "' is a constant");
  Copy->requireRunsOn(*On.device());
  if (Size == 0)
    return enqueueNothing(On, After);
  if (!Other)
    throw Error(Fault::InvalidValue,
                "variable '" + Info.Name + "' was given a null pointer");
  Transfer Work;
  Work.Copy = Copy;
  Work.Staged = Buffer::create(On.context(), Size, {.OnlyFor = On.device()});
  Work.Other = const_cast<void *>(Other);
  Work.Place = Place;
  Work.Offset = Info.Offset + Offset;
  Work.Size = Size;
  Work.Writes = Writes;
  return On.submit(After, Work);
}

EventPtr Variable::read(Queue &On, Dependencies After, void *Destination,
                        size_t Size, size_t Offset) const {
  return transfer(On, After, Destination, Size, Offset, /*Writes=*/false);
}

EventPtr Variable::write(Queue &On, Dependencies After, const void *Source,
                         size_t Size, size_t Offset) const {
  return transfer(On, After, Source, Size, Offset, /*Writes=*/true);
}

std::vector<BufferPtr>
setUpDeviceGlobals(const ContextPtr &Home, const DevicePtr &Target,
                   NativeProgram &Native,
                   std::span<const VariableInfo *const> Variables) {
  if (std::ranges::any_of(Variables, &VariableInfo::Offset)) {
    const auto Service = Target->native().createQueue({});
    Service->launch(Native.createKernel(LinkKernel), {}, {});
    Service->wait();
  }
  std::vector<BufferPtr> Values;
  for (size_t Place = 0; Place < Variables.size(); ++Place) {
    const size_t Size = Variables[Place]->ApartSize;
    if (Size == 0)
      continue;
    const BufferPtr &Value =
        Values.emplace_back(Buffer::create(Home, Size, {.OnlyFor = Target}));
    void *const Address = Value->address();
    const QueuePtr Service = Home->createQueue(Target, {});
    enqueueFill(*Service, {}, Address, std::array<std::byte, 1>{}, Size);
    Variable(Target, Native, *Variables[Place], Place)
        .write(*Service, {}, static_cast<const void *>(&Address),
               sizeof Address, 0)
        ->wait();
  }
  return Values;
}

} // namespace spirv_bridge::core
