// A kernel's arguments and launches, checked against its signature, its
// requirements and the device. Drivers tend to crash on what is caught here.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/ModuleInfo.h"
#include "State.h"

#include <algorithm>

namespace spirv_bridge::runtime {
using namespace detail;

namespace {

/// A native id is a bit field of a hardware register, so it can exceed the
/// number of threads. Intel's compiler takes at most 15 bits for it.
constexpr size_t NativeThreadSlots = size_t(1) << 16;

[[noreturn]] void fail(errc Code, const KernelState &Kernel,
                       const std::string &Cause) {
  throw exception(Code, "kernel '" + Kernel.Info->Name + "': " + Cause);
}

[[noreturn]] void failArgument(const KernelState &Kernel, size_t Index,
                               const std::string &Cause) {
  fail(errc::kernel_argument, Kernel,
       "argument " + std::to_string(Index) + " " + Cause);
}

const Parameter &expect(const KernelState &Kernel, size_t Index,
                        Parameter::Kind Given) {
  constexpr std::array Names{
      "a value", "a pointer", "local memory",
      "an image, sampler or pipe (which this runtime cannot pass)"};
  const std::vector<Parameter> &Parameters = Kernel.Info->Parameters;
  if (Index >= Parameters.size())
    failArgument(Kernel, Index,
                 "is out of range: the kernel takes " +
                     std::to_string(Parameters.size()));
  const Parameter &Wanted = Parameters[Index];
  if (Wanted.Is != Given)
    failArgument(Kernel, Index,
                 std::string("must be ") + Names[size_t(Wanted.Is)] + ", not " +
                     Names[size_t(Given)]);
  return Wanted;
}

void store(KernelState &Kernel, size_t Index, Argument Value) {
  const std::scoped_lock Guard(Kernel.Lock);
  Kernel.Arguments[Index] = std::move(Value);
}

bool canReach(const DeviceState &Device, const void *Pointer) {
  // The end of an allocation is as good an argument as its start.
  return !Pointer ||
         Device.facts().Aspects.contains(aspect::usm_system_allocations) ||
         Device.Memory.remaining(Pointer) ||
         Device.Memory.remaining(static_cast<const char *>(Pointer) - 1);
}

void checkArguments(const KernelState &Kernel) {
  const DeviceState &Device = *Access::state(Kernel.Device);
  const DeviceFacts &Facts = Device.facts();
  uint64_t LocalLeft = Facts.LocalMemory;
  for (size_t I = 0; I < Kernel.Arguments.size(); ++I) {
    const Argument &Given = Kernel.Arguments[I];
    if (std::holds_alternative<std::monostate>(Given))
      failArgument(Kernel, I, "was not set");
    if (const auto *Pointer = std::get_if<const void *>(&Given);
        Pointer && !canReach(Device, *Pointer))
      failArgument(Kernel, I,
                   "does not point into memory allocated for " +
                       Device.describe());
    if (const auto *Memory = std::get_if<local_memory>(&Given);
        Memory && Facts.LocalMemory != 0) {
      if (Memory->bytes > LocalLeft)
        failArgument(Kernel, I,
                     "brings local memory past the device's " +
                         std::to_string(Facts.LocalMemory) + " bytes");
      LocalLeft -= Memory->bytes;
    }
  }
}

/// The shape with the work-group size that the kernel requires, if it does.
launch_shape complete(const KernelState &Kernel, launch_shape Shape) {
  const auto Fail = [&](const std::string &Cause) {
    fail(errc::nd_range, Kernel, Cause);
  };
  if (Shape.dimensions < 1 || Shape.dimensions > 3)
    Fail("a launch has 1 to 3 dimensions");
  const auto &Required = Kernel.Info->Requires.work_group_size;
  if (!Shape.local)
    Shape.local = Required;
  for (size_t I = 0; I < Shape.global.size(); ++I) {
    if (I >= Shape.dimensions &&
        (Shape.global[I] != 1 || Shape.offset[I] != 0 ||
         (Shape.local && (*Shape.local)[I] != 1)))
      Fail("its sizes need more than the launch's " +
           std::to_string(Shape.dimensions) + " dimensions");
    if (Shape.offset[I] > SIZE_MAX - Shape.global[I] || !multiply(Shape.global))
      Fail("the global size and offset overflow");
  }
  if (!Shape.local)
    return Shape;

  const DeviceState &Device = *Access::state(Kernel.Device);
  const Size3 &Local = *Shape.local;
  if (Required && Local != *Required)
    Fail("it requires work-group size " + toText(*Required) + ", not " +
         toText(Local));
  if (std::ranges::count(Local, 0U) != 0)
    Fail("work-group size " + toText(Local) + " is empty");
  if (const auto Reason = exceedsGroupLimits(Local, Device.facts()))
    Fail(*Reason);
  for (size_t I = 0; I < Local.size(); ++I)
    if (Shape.global[I] % Local[I] != 0 && !Device.facts().UnevenGroups)
      Fail("global size " + toText(Shape.global) +
           " is not a multiple of work-group size " + toText(Local) + ", and " +
           Device.describe() + " has no uneven work-groups");
  return Shape;
}

} // namespace

void detail::launch(NativeQueue &Queue, KernelState &Kernel,
                    const launch_shape &Shape) {
  const launch_shape Complete = complete(Kernel, Shape);
  const std::scoped_lock Guard(Kernel.Lock);
  checkArguments(Kernel);
  if (multiply(Shape.global) == 0U)
    return;
  try {
    Queue.launch(Kernel.Native, Kernel.Arguments, Complete);
  } catch (const exception &Cause) {
    fail(errc(Cause.code().value()), Kernel, Cause.what());
  }
}

void kernel::set_arg(size_t Index, local_memory Memory) {
  expect(*State, Index, Parameter::Kind::LocalMemory);
  if (Memory.bytes == 0)
    failArgument(*State, Index, "needs at least one byte of local memory");
  store(*State, Index, Memory);
}

void kernel::set_pointer(size_t Index, const void *Pointer) {
  expect(*State, Index, Parameter::Kind::Pointer);
  store(*State, Index, Pointer);
}

void kernel::set_arg_bytes(size_t Index, const void *Bytes, size_t Size) {
  const size_t Wanted = expect(*State, Index, Parameter::Kind::Value).Size;
  if (Wanted != 0 && Size != Wanted)
    failArgument(*State, Index,
                 "takes " + std::to_string(Wanted) + " bytes, not " +
                     std::to_string(Size));
  const auto *First = static_cast<const std::byte *>(Bytes);
  store(*State, Index, detail::Bytes(First, First + Size));
}

std::string kernel::get_name() const { return State->Info->Name; }

size_t kernel::get_num_args() const { return State->Info->Parameters.size(); }

device kernel::get_device() const { return State->Device; }

kernel_requirements kernel::get_requirements() const {
  return State->Info->Requires;
}

size_t kernel::get_hw_thread_slots(const launch_shape &Shape) const {
  const launch_shape Complete = complete(*State, Shape);
  if (State->Info->needs(aspect::ext_spirv_bridge_hw_thread_queries))
    return NativeThreadSlots;

  // Whatever size the driver picks, it makes no sub-group without a work-item.
  std::optional<size_t> Slots = multiply(Complete.global);
  if (Complete.local) {
    Size3 Groups{};
    std::ranges::transform(Complete.global, *Complete.local, Groups.begin(),
                           divideRoundingUp);
    const std::scoped_lock Guard(State->Lock);
    size_t PerGroup = State->Native->countSubGroups(*Complete.local);
    // PoCL's answer ignores a required size.
    if (const size_t Width = State->Info->Requires.sub_group_size.value_or(0))
      PerGroup = std::max(PerGroup,
                          divideRoundingUp(*multiply(*Complete.local), Width));
    Slots = multiply({*multiply(Groups), PerGroup, 1});
  }
  if (!Slots || *Slots > UINT32_MAX)
    fail(errc::nd_range, *State,
         "the launch has more sub-groups than 32-bit thread ids can number");
  return *Slots;
}

} // namespace spirv_bridge::runtime
