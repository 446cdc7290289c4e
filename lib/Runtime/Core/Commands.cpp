// Copies, fills and markers.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Commands.h"

#include <algorithm>
#include <bit>

namespace spirv_bridge::core {
namespace {

/// A command that owns its data, and so is kept by copying it.
template <class Self> struct Copyable : Command {
  std::unique_ptr<Command> keep() const override {
    return std::make_unique<Self>(static_cast<const Self &>(*this));
  }
};

/// One side of a copy.
struct Side {
  Location Start;
  Pitches Layout;
  /// The device that has the memory, if the queue's driver cannot use it.
  DevicePtr Foreign;
};

struct Copy final : Copyable<Copy> {
  Copy(Side To, Side From, const Size3 &Region)
      : To(std::move(To)), From(std::move(From)), Region(Region) {}

  HostWork hostWork(NativeQueue &Native) const override {
    if (To.Foreign || From.Foreign)
      return HostWork::NeedsEarlierDone;
    return Native.hostWorkOfCopy(To.Start.Address, From.Start.Address,
                                 isPlain() ? Region[0] : SIZE_MAX);
  }

  void listAddresses(AddressLog &Log) const override {
    Log.add(To.Start.Address);
    Log.add(From.Start.Address);
  }

  NativeEvents issue(NativeQueue &Native) const override {
    if (!To.Foreign && !From.Foreign)
      return step(Native, To, From);
    Bytes Staged(Region[0] * Region[1] * Region[2]);
    const Side OnHost{Staged.data(), densePitches(Region)};
    const auto Move = [&](const DevicePtr &Foreign, const Side &Destination,
                          const Side &Source) {
      const auto Its = Foreign ? Foreign->native().createQueue({}) : nullptr;
      NativeQueue &Mover = Its ? *Its : Native;
      step(Mover, Destination, Source);
      Mover.wait();
    };
    const NativeEventPtr First = Native.mark();
    Move(From.Foreign, OnHost, From);
    Move(To.Foreign, To, OnHost);
    return {.First = First};
  }

private:
  bool isPlain() const { return Region[1] == 1 && Region[2] == 1; }
  NativeEvents step(NativeQueue &Native, const Side &Destination,
                    const Side &Source) const {
    if (isPlain())
      return {Native.copy(Destination.Start.Address, Source.Start.Address,
                          Region[0])};
    return Native.copyBox(Destination.Start.Address, Destination.Layout,
                          Source.Start.Address, Source.Layout, Region);
  }

  Side To, From;
  Size3 Region;
};

struct Fill final : Copyable<Fill> {
  Fill(Location To, std::span<const std::byte> Pattern, size_t Size,
       size_t MaxPiece)
      : To(std::move(To)), Pattern(Pattern.begin(), Pattern.end()), Size(Size),
        MaxPiece(MaxPiece) {
    // A wide pattern is often a narrow one repeated, such as zero.
    for (Bytes &Kept = this->Pattern;
         Kept.size() % 2 == 0 && std::equal(Kept.begin() + std::ssize(Kept) / 2,
                                            Kept.end(), Kept.begin());)
      Kept.resize(Kept.size() / 2);
  }

  void listAddresses(AddressLog &Log) const override { Log.add(To.Address); }

  /// Drivers take only small patterns that are aligned. Any other is written
  /// once, in such pieces, and then repeated.
  NativeEvents issue(NativeQueue &Native) const override {
    std::byte *Start = To.Address;
    const std::span<const std::byte> Whole = Pattern;
    const size_t Piece =
        size_t(1) << std::countr_zero(reinterpret_cast<uintptr_t>(Start) |
                                      Whole.size() | MaxPiece);
    if (Piece == Whole.size())
      return {Native.fill(Start, Whole, Size)};
    NativeEvents Events{.First = Native.fill(Start, Whole.first(Piece), Piece)};
    for (size_t Done = Piece; Done < Whole.size(); Done += Piece)
      Events.Last =
          Native.fill(Start + Done, Whole.subspan(Done, Piece), Piece);
    if (Size > Whole.size())
      Events.Last = Native.repeat(Start, Whole.size(), Size);
    return Events;
  }

private:
  Location To;
  Bytes Pattern;
  size_t Size, MaxPiece;
};

struct Nothing final : Copyable<Nothing> {
  NativeEvents issue(NativeQueue &) const override { return {}; }
  void listAddresses(AddressLog &) const override {}
};

struct HostAction final : Copyable<HostAction> {
  explicit HostAction(std::function<void()> Action)
      : Action(std::move(Action)) {}
  HostWork hostWork(NativeQueue &) const override {
    return HostWork::NeedsEarlierDone;
  }
  NativeEvents issue(NativeQueue &) const override {
    Action();
    return {};
  }

private:
  std::function<void()> Action;
};

/// The allocation that the bytes are in, if they start in one.
std::optional<Allocation> checkSpan(const Queue &On, const void *Start,
                                    size_t Size) {
  if (!Start)
    throw Error(Fault::InvalidValue, "a copy or fill was given a null pointer");
  auto Found = On.context()->instance().allocations().find(Start);
  if (Found && Found->bytesFrom(Start) < Size)
    throw Error(Fault::InvalidValue,
                "a copy or fill of " + std::to_string(Size) +
                    " bytes runs past the end of an allocation, after " +
                    std::to_string(Found->bytesFrom(Start)));
  return Found;
}

Side checkSide(const Queue &On, Location Start, Pitches Layout,
               const Size3 &Region) {
  const std::optional<size_t> Extent = extentOf(Region, Layout);
  if (!Extent)
    throw Error(Fault::InvalidValue, "the extent of a copy overflows");
  const auto Found = checkSpan(On, Start.Address, *Extent);
  const bool IsForeign =
      Found && !On.device()->copiesWith(*Found->Owner, Found->Kind);
  return {std::move(Start), Layout, IsForeign ? Found->Owner : nullptr};
}

} // namespace

EventPtr enqueueNothing(Queue &On, Dependencies After) {
  return On.submit(After, Nothing());
}

std::optional<size_t> extentOf(const Size3 &Region, Pitches Layout) {
  if (std::ranges::count(Region, 0U) != 0)
    return 0;
  const auto Rows = multiply({Region[1] - 1, Layout.Row, 1}),
             Slices = multiply({Region[2] - 1, Layout.Slice, 1});
  size_t Extent = 0;
  if (!Rows || !Slices || !multiply(Region) ||
      __builtin_add_overflow(*Rows, *Slices, &Extent) ||
      __builtin_add_overflow(Extent, Region[0], &Extent))
    return std::nullopt;
  return Extent;
}

EventPtr enqueueCopyBox(Queue &On, Dependencies After, Location To,
                        Pitches ToPitches, Location From, Pitches FromPitches,
                        const Size3 &Region) {
  if (multiply(Region) == 0U)
    return enqueueNothing(On, After);
  Side Destination = checkSide(On, std::move(To), ToPitches, Region);
  Side Source = checkSide(On, std::move(From), FromPitches, Region);
  const auto IsDense = [&](Pitches Layout) {
    return (Region[1] == 1 || Layout.Row == Region[0]) &&
           (Region[2] == 1 || Layout.Slice == Region[0] * Region[1]);
  };
  return On.submit(After, Copy(std::move(Destination), std::move(Source),
                               IsDense(ToPitches) && IsDense(FromPitches)
                                   ? Size3{*multiply(Region), 1, 1}
                                   : Region));
}

EventPtr enqueueCopy(Queue &On, Dependencies After, Location To, Location From,
                     size_t Size) {
  return enqueueCopyBox(On, After, std::move(To), {}, std::move(From), {},
                        {Size, 1, 1});
}

EventPtr enqueueFill(Queue &On, Dependencies After, Location To,
                     std::span<const std::byte> Pattern, size_t Size) {
  if (Size == 0)
    return enqueueNothing(On, After);
  if (Pattern.empty() || Size % Pattern.size() != 0)
    throw Error(Fault::InvalidValue,
                "a fill's size must be a multiple of its pattern's");
  const Device &Target = *On.device();
  const auto Found = checkSpan(On, To.Address, Size);
  if (!Found || !Target.reaches(*Found->Owner, Found->Kind))
    throw Error(Fault::InvalidValue,
                "memset and fill need memory allocated for " +
                    Target.describe());
  return On.submit(
      After, Fill(std::move(To), Pattern, Size, Target.facts().MaxFillPattern));
}

EventPtr enqueueMarker(Queue &On, Dependencies After) {
  return On.submit(After, Nothing(), {.FollowsEarlier = After.empty()});
}

EventPtr enqueueBarrier(Queue &On, Dependencies After) {
  return On.submit(After, Nothing(),
                   {.FollowsEarlier = After.empty(), .PrecedesLater = true});
}

EventPtr enqueueOnHost(Queue &On, Dependencies After,
                       std::function<void()> Action) {
  return On.submit(After, HostAction(std::move(Action)));
}

} // namespace spirv_bridge::core
