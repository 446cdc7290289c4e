// A kernel's arguments and launches, checked against its signature, its
// requirements and the device. Drivers tend to crash on what is caught here.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Kernel.h"

#include "Backends/Images.h"
#include "Core/Commands.h"
#include "Core/Process.h"
#include "Core/Support.h"

#include <algorithm>

namespace spirv_bridge::core {
namespace {

[[noreturn]] void fail(Fault Code, const KernelInfo &Info,
                       const std::string &Cause) {
  throw Error(Code, "kernel '" + Info.Name + "': " + Cause);
}

[[noreturn]] void failArgument(Fault Code, const KernelInfo &Info, size_t Index,
                               const std::string &Cause) {
  fail(Code, Info, "argument " + std::to_string(Index) + " " + Cause);
}

void checkKindAndSize(const KernelInfo &Info, size_t Index,
                      const Argument &Given) {
  static constexpr std::array Names{
      "a value", "a pointer", "local memory",
      "an image, sampler or pipe (which only the OpenCL driver passes)"};
  const auto Fail = [&](Fault Code, const std::string &Cause) {
    failArgument(Code, Info, Index, Cause);
  };
  if (Index >= Info.Parameters.size())
    Fail(Fault::ArgumentIndex, "is out of range: the kernel takes " +
                                   std::to_string(Info.Parameters.size()));
  const Parameter &Wanted = Info.Parameters[Index];
  if (Wanted.Kind != Given.Kind)
    Fail(Fault::ArgumentValue, std::string("must be ") +
                                   Names.at(size_t(Wanted.Kind)) + ", not " +
                                   Names.at(size_t(Given.Kind)));
  if (Given.Kind == ParameterKind::LocalMemory) {
    if (Given.Size == 0)
      Fail(Fault::ArgumentSize, "needs at least one byte of local memory");
    return;
  }
  const size_t Size = Given.Kind == ParameterKind::Pointer ? sizeof(void *)
                      : Given.Kind == ParameterKind::Opaque
                          ? sizeof(OpaqueArgument)
                          : Wanted.Size;
  if (Size != 0 && Given.Size != Size)
    Fail(Fault::ArgumentSize, "takes " + std::to_string(Size) + " bytes, not " +
                                  std::to_string(Given.Size));
  if (!Given.Data)
    Fail(Fault::ArgumentValue, "has no bytes");
}

} // namespace

Arguments::Arguments(KernelInfoPtr Of)
    : Info(std::move(Of)), Values(Info->Parameters.size()),
      Views(Values.size()) {}

Arguments::Arguments(const Arguments &Other)
    : Info(Other.Info), Values(Other.Values), Views(Other.Views) {
  for (size_t I = 0; I < Views.size(); ++I)
    if (Views[I].Data)
      Views[I].Data = Values[I].Value.data();
}

void Arguments::set(size_t Index, const Argument &Given,
                    const std::shared_ptr<const void> &Owner) {
  checkKindAndSize(*Info, Index, Given);
  Stored &Kept = Values[Index];
  Kept.IsSet = true;
  Kept.HasOwner = Owner != nullptr;
  Kept.Owner = Owner;
  Views[Index] = {Given.Kind, nullptr, Given.Size};
  if (Given.Kind == ParameterKind::LocalMemory)
    return;
  const auto *First = static_cast<const std::byte *>(Given.Data);
  Kept.Value.assign(First, First + Given.Size);
  Views[Index].Data = Kept.Value.data();
}

size_t Arguments::localMemory() const {
  size_t Total = 0;
  for (const Argument &Each : Views)
    if (Each.Kind == ParameterKind::LocalMemory)
      Total += Each.Size;
  return Total;
}

class Kernel::Launch : public Command {
public:
  Launch(const Kernel &Launched, const LaunchShape &Shape,
         std::span<const Argument> Given,
         std::span<const Arguments::Stored> Owners)
      : Launched(Launched), Shape(Shape), Given(Given), Owners(Owners) {}

  NativeEvents issue(NativeQueue &Native) const override try {
    return {Native.launch(Launched.Native, Given, Shape)};
  } catch (const Error &Cause) {
    fail(Cause.code(), *Launched.Info, Cause.what());
  }

  void listAddresses(AddressLog &Log) const override {
    if (!Launched.Facts.IsDirect)
      return Log.addUnknown();
    for (const Argument &Each : Given)
      for (size_t I = 0; Each.Data && I < Each.Size / sizeof(void *); ++I)
        Log.add(pointerIn(Each, I));
  }

  std::unique_ptr<Command> keep() const override {
    struct Kept final : Launch {
      explicit Kept(const Launch &Viewed)
          : Launch(Viewed), Copies(Launched.Info),
            Alive{Launched.shared_from_this()} {
        for (size_t I = 0; I < Given.size(); ++I)
          Copies.set(I, Given[I]);
        Given = Copies.Views;
        for (const Arguments::Stored &Each : std::exchange(Owners, {}))
          Alive.push_back(Each.Owner.lock());
      }
      Arguments Copies;
      std::vector<std::shared_ptr<const void>> Alive;
    };
    return std::make_unique<Kept>(*this);
  }

protected:
  const Kernel &Launched;
  LaunchShape Shape;
  std::span<const Argument> Given;
  std::span<const Arguments::Stored> Owners;
};

Kernel::~Kernel() { keepIfDriversAreGone(Native); }

size_t Kernel::maxWorkGroupSize() const {
  return Facts.MaxWorkGroupSize != 0 ? Facts.MaxWorkGroupSize
                                     : BuiltFor->facts().MaxWorkGroupSize;
}

void Kernel::requireRunsOn(const Device &Target) const {
  if (!Target.isWithin(*BuiltFor))
    throw Error(Fault::WrongDevice,
                "kernel '" + Info->Name + "' was built for " +
                    BuiltFor->describe() + ", which does not include " +
                    Target.describe());
}

void Kernel::checkMemory(const Queue &On, std::span<const Argument> Given,
                         Pointers Policy) const {
  const Device &Target = *On.device();
  const Allocations &Live = On.context()->instance().allocations();
  if (Policy == Pointers::MustBeAllocated)
    if (const auto Stray = Live.findUnreachable(Given, Target))
      failArgument(Fault::ArgumentValue, *Info, *Stray,
                   "does not point into memory allocated for " +
                       Target.describe());
  const uint64_t Limit = Target.facts().LocalMemory;
  uint64_t LocalLeft = Limit - std::min<uint64_t>(Limit, Facts.LocalMemory);
  for (size_t I = 0; I < Given.size(); ++I) {
    const Argument &Each = Given[I];
    if (Each.Kind == ParameterKind::LocalMemory && Limit != 0) {
      if (Each.Size > LocalLeft)
        failArgument(Fault::LocalMemory, *Info, I,
                     "brings local memory past the device's " +
                         std::to_string(Limit) + " bytes");
      LocalLeft -= Each.Size;
    }
  }
}

/// The shape with the work-group size that the kernel requires, if it does.
LaunchShape Kernel::complete(const Device &Target, LaunchShape Shape) const {
  const auto Fail = [&](Fault Code, const std::string &Cause) {
    fail(Code, *Info, Cause);
  };
  if (Shape.Dimensions < 1 || Shape.Dimensions > 3)
    Fail(Fault::Dimensions, "a launch has 1 to 3 dimensions");
  const auto &Required = Info->Requires.WorkGroupSize;
  if (!Shape.Local)
    Shape.Local = Required;
  if (!multiply(Shape.Global))
    Fail(Fault::GlobalSize, "the global size and offset overflow");
  for (size_t I = 0; I < Shape.Global.size(); ++I) {
    if (I >= Shape.Dimensions &&
        (Shape.Global[I] != 1 || Shape.Offset[I] != 0 ||
         (Shape.Local && (*Shape.Local)[I] != 1)))
      Fail(Fault::WorkGroupSize, "its sizes need more than the launch's " +
                                     std::to_string(Shape.Dimensions) +
                                     " dimensions");
    if (Shape.Offset[I] > SIZE_MAX - Shape.Global[I])
      Fail(Fault::GlobalOffset, "the global size and offset overflow");
  }
  if (!Shape.Local)
    return Shape;

  const Size3 &Local = *Shape.Local;
  if (Required && Local != *Required)
    Fail(Fault::WorkGroupSize, "it requires work-group size " +
                                   toText(*Required) + ", not " +
                                   toText(Local));
  if (std::ranges::count(Local, 0U) != 0)
    Fail(Fault::WorkGroupSize,
         "work-group size " + toText(Local) + " is empty");
  if (const auto Reason = exceedsGroupLimits(Local, Target.facts()))
    Fail(Reason->code(), Reason->what());
  if (const size_t Most = Facts.MaxWorkGroupSize;
      Most != 0 && !Facts.TakesLargerGroups && multiply(Local) > Most)
    Fail(Fault::WorkGroupSize, "work-group size " + toText(Local) +
                                   " exceeds the kernel's " +
                                   std::to_string(Most) + " work-items");
  for (size_t I = 0; I < Local.size(); ++I)
    if (!Target.facts().UnevenGroups && Shape.Global[I] % Local[I] != 0)
      Fail(Fault::WorkGroupSize,
           "global size " + toText(Shape.Global) +
               " is not a multiple of work-group size " + toText(Local) +
               ", and " + Target.describe() + " has no uneven work-groups");
  return Shape;
}

EventPtr Kernel::submit(Queue &On, Dependencies After, const LaunchShape &Shape,
                        std::span<const Argument> Given,
                        std::span<const Arguments::Stored> Owners,
                        Pointers Policy) const {
  checkMemory(On, Given, Policy);
  if (multiply(Shape.Global) == 0U)
    return enqueueNothing(On, After);
  return On.submit(After, Launch(*this, Shape, Given, Owners));
}

EventPtr Kernel::launch(Queue &On, Dependencies After, const LaunchShape &Shape,
                        std::span<const Argument> Given,
                        Pointers Policy) const {
  requireRunsOn(*On.device());
  const LaunchShape Complete = complete(*On.device(), Shape);
  if (Given.size() != Info->Parameters.size())
    fail(Fault::ArgumentUnset, *Info,
         "it takes " + std::to_string(Info->Parameters.size()) +
             " arguments, not " + std::to_string(Given.size()));
  for (size_t I = 0; I < Given.size(); ++I)
    checkKindAndSize(*Info, I, Given[I]);
  return submit(On, After, Complete, Given, {}, Policy);
}

EventPtr Kernel::launch(Queue &On, Dependencies After, const LaunchShape &Shape,
                        const Arguments &Given, Pointers Policy) const {
  requireRunsOn(*On.device());
  const LaunchShape Complete = complete(*On.device(), Shape);
  for (size_t I = 0; I < Given.Values.size(); ++I) {
    const Arguments::Stored &Each = Given.Values[I];
    if (!Each.IsSet)
      failArgument(Fault::ArgumentUnset, *Info, I, "was not set");
    if (Each.HasOwner && Each.Owner.expired())
      failArgument(Fault::ArgumentUnset, *Info, I, "has been released");
  }
  return submit(On, After, Complete, Given.Views, Given.Values, Policy);
}

size_t Kernel::hwThreadSlots(const LaunchShape &Shape) const {
  const LaunchShape Complete = complete(*BuiltFor, Shape);
  if (Info->needs(AspectId::ext_spirv_bridge_hw_thread_queries)) {
    const HWThreadFacts &Threads = BuiltFor->hwThreads();
    const size_t Width = Info->Requires.SubGroupSize.value_or(0);
    return Threads.SubGroupSize && Width
               ? Threads.Slots * *Threads.SubGroupSize / Width
               : Threads.Slots;
  }

  // Whatever size the driver picks, it makes no sub-group without a work-item.
  std::optional<size_t> Slots = multiply(Complete.Global);
  if (Complete.Local) {
    Size3 Groups{};
    std::ranges::transform(Complete.Global, *Complete.Local, Groups.begin(),
                           divideRoundingUp);
    size_t PerGroup = Native->countSubGroups(*Complete.Local);
    // PoCL's answer ignores a required size.
    if (const size_t Width = Info->Requires.SubGroupSize.value_or(0))
      PerGroup = std::max(PerGroup,
                          divideRoundingUp(*multiply(*Complete.Local), Width));
    Slots = multiply({*multiply(Groups), PerGroup, 1});
  }
  if (!Slots || *Slots > UINT32_MAX)
    fail(Fault::GlobalSize, *Info,
         "the launch has more sub-groups than 32-bit thread ids can number");
  return *Slots;
}

} // namespace spirv_bridge::core
