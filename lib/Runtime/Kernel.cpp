// A kernel's arguments and launches, checked against its signature, its
// requirements and the device. Drivers tend to crash on what is caught here.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/ModuleInfo.h"
#include "QueueState.h"

#include <algorithm>

namespace spirv_bridge::runtime {
using namespace detail;

namespace {

[[noreturn]] void fail(errc Code, const KernelState &Kernel,
                       const std::string &Cause) {
  throw exception(Code, "kernel '" + Kernel.Info->Name + "': " + Cause);
}

[[noreturn]] void failArgument(const KernelState &Kernel, size_t Index,
                               const std::string &Cause) {
  fail(errc::kernel_argument, Kernel,
       "argument " + std::to_string(Index) + " " + Cause);
}

void checkKindAndSize(const KernelState &Kernel, size_t Index,
                      const kernel_arg &Given) {
  static constexpr std::array Names{
      "a value", "a pointer", "local memory",
      "an image, sampler or pipe (which this runtime cannot pass)"};
  const std::vector<kernel_parameter> &Parameters = Kernel.Info->Parameters;
  if (Index >= Parameters.size())
    failArgument(Kernel, Index,
                 "is out of range: the kernel takes " +
                     std::to_string(Parameters.size()));
  const kernel_parameter &Wanted = Parameters[Index];
  if (Wanted.kind != Given.kind || Given.kind == parameter_kind::opaque)
    failArgument(Kernel, Index,
                 std::string("must be ") + Names.at(size_t(Wanted.kind)) +
                     ", not " + Names.at(size_t(Given.kind)));
  if (Given.kind == parameter_kind::local_memory) {
    if (Given.size == 0)
      failArgument(Kernel, Index, "needs at least one byte of local memory");
    return;
  }
  const size_t Size =
      Given.kind == parameter_kind::pointer ? sizeof(void *) : Wanted.size;
  if (Size != 0 && Given.size != Size)
    failArgument(Kernel, Index,
                 "takes " + std::to_string(Size) + " bytes, not " +
                     std::to_string(Given.size));
  if (!Given.data)
    failArgument(Kernel, Index, "has no bytes");
}

bool canReach(const DeviceState &Device, const kernel_arg &Given) {
  const void *Pointer = pointerIn(Given);
  return !Pointer || Device.Memory->reaches(Pointer) ||
         Device.facts().Aspects.contains(aspect::usm_system_allocations);
}

void checkArguments(const KernelState &Kernel, const DeviceState &Device,
                    std::span<const kernel_arg> Arguments) {
  const uint64_t Limit = Device.facts().LocalMemory;
  uint64_t LocalLeft =
      Limit - std::min<uint64_t>(Limit, Kernel.Native->facts().LocalMemory);
  for (size_t I = 0; I < Arguments.size(); ++I) {
    const kernel_arg &Given = Arguments[I];
    if (Given.kind == parameter_kind::opaque)
      failArgument(Kernel, I, "was not set");
    if (Given.kind == parameter_kind::pointer && !canReach(Device, Given))
      failArgument(Kernel, I,
                   "does not point into memory allocated for " +
                       Device.describe());
    if (Given.kind == parameter_kind::local_memory && Limit != 0) {
      if (Given.size > LocalLeft)
        failArgument(Kernel, I,
                     "brings local memory past the device's " +
                         std::to_string(Limit) + " bytes");
      LocalLeft -= Given.size;
    }
  }
}

void requireWithin(const KernelState &Kernel, const DeviceState &Device) {
  const DeviceState &BuiltFor = *Access::state(Kernel.Device);
  if (!Device.isWithin(BuiltFor))
    throw exception(errc::invalid,
                    "kernel '" + Kernel.Info->Name + "' was built for " +
                        BuiltFor.describe() + ", which does not include " +
                        Device.describe());
}

/// The shape with the work-group size that the kernel requires, if it does.
launch_shape complete(const KernelState &Kernel, const DeviceState &Device,
                      launch_shape Shape) {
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

  const Size3 &Local = *Shape.local;
  if (Required && Local != *Required)
    Fail("it requires work-group size " + toText(*Required) + ", not " +
         toText(Local));
  if (std::ranges::count(Local, 0U) != 0)
    Fail("work-group size " + toText(Local) + " is empty");
  if (const auto Reason = exceedsGroupLimits(Local, Device.facts()))
    Fail(*Reason);
  if (const size_t Most = Kernel.Native->facts().MaxWorkGroupSize;
      Most != 0 && multiply(Local) > Most)
    Fail("work-group size " + toText(Local) + " exceeds the kernel's " +
         std::to_string(Most) + " work-items");
  for (size_t I = 0; I < Local.size(); ++I)
    if (!Device.facts().UnevenGroups && Shape.global[I] % Local[I] != 0)
      Fail("global size " + toText(Shape.global) +
           " is not a multiple of work-group size " + toText(Local) + ", and " +
           Device.describe() + " has no uneven work-groups");
  return Shape;
}

} // namespace

kernel detail::makeKernel(const device &Device,
                          std::shared_ptr<const KernelInfo> Info,
                          std::shared_ptr<NativeKernel> Native) {
  auto State = makeState<KernelState>(Device);
  State->Arguments.resize(Info->Parameters.size(),
                          {parameter_kind::opaque, nullptr, 0});
  State->Values.resize(Info->Parameters.size());
  State->Info = std::move(Info);
  State->Native = std::move(Native);
  return Access::wrap<kernel>(std::move(State));
}

event queue::launch(const launch_shape &Shape, dependencies After,
                    const kernel &Kernel, const kernel_arg *Given,
                    size_t Count) {
  KernelState &Launched = *Access::state(Kernel);
  const DeviceState &Device = State->deviceState();
  requireWithin(Launched, Device);
  const launch_shape Complete = complete(Launched, Device, Shape);

  std::span Arguments(Given, Count);
  std::unique_lock Held(Launched.Lock, std::defer_lock);
  if (Count == 0) {
    Held.lock();
    Arguments = Launched.Arguments;
  } else if (Count != Launched.Info->Parameters.size()) {
    fail(errc::kernel_argument, Launched,
         "it takes " + std::to_string(Launched.Info->Parameters.size()) +
             " arguments, not " + std::to_string(Count));
  }
  for (size_t I = 0; I < Count; ++I)
    checkKindAndSize(Launched, I, Arguments[I]);
  checkArguments(Launched, Device, Arguments);

  return State->submit(After, [&](NativeQueue &Queue) -> CommandEvents {
    if (multiply(Shape.global) == 0U)
      return {};
    try {
      return {Queue.launch(Launched.Native, Arguments, Complete)};
    } catch (const exception &Cause) {
      fail(errc(Cause.code().value()), Launched, Cause.what());
    }
  });
}

void kernel::store(size_t Index, const kernel_arg &Given) {
  checkKindAndSize(*State, Index, Given);
  const std::scoped_lock Guard(State->Lock);
  State->Arguments[Index] = Given;
  if (Given.kind == parameter_kind::local_memory)
    return;
  const auto *First = static_cast<const std::byte *>(Given.data);
  State->Values[Index].assign(First, First + Given.size);
  State->Arguments[Index].data = State->Values[Index].data();
}

void kernel::require_device(const device &Device) const {
  requireWithin(*State, *Access::state(Device));
}

std::vector<kernel_parameter> kernel::get_parameters() const {
  return State->Info->Parameters;
}

std::vector<uint32_t> kernel::get_specialization_constant_ids() const {
  return {State->Info->SpecIds.begin(), State->Info->SpecIds.end()};
}

std::string kernel::get_name() const { return State->Info->Name; }

size_t kernel::get_num_args() const { return State->Info->Parameters.size(); }

device kernel::get_device() const { return State->Device; }

kernel_requirements kernel::get_requirements() const {
  return State->Info->Requires;
}

size_t kernel::get_hw_thread_slots(const launch_shape &Shape) const {
  DeviceState &Device = *Access::state(State->Device);
  const launch_shape Complete = complete(*State, Device, Shape);
  if (State->Info->needs(aspect::ext_spirv_bridge_hw_thread_queries))
    return Device.hwThreads().Slots;

  // Whatever size the driver picks, it makes no sub-group without a work-item.
  std::optional<size_t> Slots = multiply(Complete.global);
  if (Complete.local) {
    Size3 Groups{};
    std::ranges::transform(Complete.global, *Complete.local, Groups.begin(),
                           divideRoundingUp);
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
