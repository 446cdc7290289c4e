// Where a buffer's bytes live, and its mappings. A mapping is a copy in host
// memory that the buffer and its parts share, so that mappings which overlap
// agree.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Buffer.h"

#include "Core/Process.h"

#include <algorithm>
#include <ranges>

namespace spirv_bridge::core {

/// Pinned memory copies several times as fast, but all of it is resident.
constexpr size_t LargestPinned = size_t(256) << 20;
constexpr std::align_val_t PageAlignment{4096};

/// It is dropped only when no command uses it.
struct Buffer::Storage {
  ~Storage() {
    try {
      for (void *Each : Allocated)
        Home->free(Each);
    } catch (const Error &) {
      // The device has failed for good, and its next command says so.
      Allocated.clear();
    }
    ::operator delete(Pageable, PageAlignment);
  }

  std::byte *allocate(MemoryKind Kind) {
    void *Made = Home->allocate(Owner, Kind, Size);
    if (Made)
      Allocated.push_back(Made);
    return static_cast<std::byte *>(Made);
  }

  std::byte *hostCopy() {
    std::call_once(HasHostCopy, [&] {
      if (!HostCopy && Size <= LargestPinned &&
          Owner->has(AspectId::usm_host_allocations))
        HostCopy = allocate(MemoryKind::Host);
      if (!HostCopy)
        HostCopy = Pageable =
            static_cast<std::byte *>(::operator new(Size, PageAlignment));
    });
    return HostCopy;
  }

  ContextPtr Home;
  DevicePtr Owner;
  size_t Size = 0;
  std::byte *Start = nullptr, *HostCopy = nullptr, *Pageable = nullptr;
  std::vector<void *> Allocated;
  std::once_flag HasHostCopy;
};

/// The fastest memory that all the devices can use, and whose it is.
static std::pair<DevicePtr, MemoryKind>
choosePlace(std::span<const DevicePtr> Users) {
  constexpr std::array<std::pair<MemoryKind, AspectId>, 3> Kinds{
      {{MemoryKind::Device, AspectId::usm_device_allocations},
       {MemoryKind::Shared, AspectId::usm_shared_allocations},
       {MemoryKind::Host, AspectId::usm_host_allocations}}};
  for (const auto &[Kind, Aspect] : Kinds)
    for (const DevicePtr &Owner : Users)
      if (Owner->has(Aspect) &&
          std::ranges::all_of(Users, [&](const DevicePtr &User) {
            return User->reaches(*Owner, Kind);
          }))
        return {Owner, Kind};
  throw Error(Fault::Unsupported,
              "the devices of the context have no memory in common");
}

BufferPtr Buffer::create(ContextPtr Home, size_t Size,
                         const BufferOptions &Options) {
  const auto Memory = std::make_shared<Storage>();
  const auto [Owner, Kind] =
      choosePlace(Options.OnlyFor ? std::span(&Options.OnlyFor, 1)
                                  : std::span(Home->devices()));
  Memory->Home = Home;
  Memory->Owner = Owner;
  Memory->Size = Size;
  Memory->HostCopy = static_cast<std::byte *>(Options.HostMemory);

  const auto Holder = Home->find(Options.HostMemory);
  if (Holder && Holder->bytesFrom(Options.HostMemory) < Size)
    throw Error(Fault::InvalidValue,
                "the buffer is larger than the allocation that it is to use");
  Memory->Start = Holder ? Memory->HostCopy : Memory->allocate(Kind);
  if (!Memory->Start)
    throw Error(Fault::OutOfMemory, Owner->describe() + " has no room for " +
                                        std::to_string(Size) + " bytes");
  const void *Contents =
      Options.Contents ? Options.Contents : Options.HostMemory;
  if (Contents && Contents != Memory->Start) {
    const auto Service = Owner->native().createQueue({});
    Service->copy(Memory->Start, Contents, Size);
    Service->wait();
  }
  return BufferPtr(new Buffer(Memory, Memory->Start, Size));
}

BufferPtr Buffer::part(size_t Offset, size_t Count) {
  BufferPtr Made(new Buffer(Memory, at(Offset, Count).Address, Count));
  Made->Whole = shared_from_this();
  return Made;
}

Buffer::~Buffer() {
  if (isForkedChild()) {
    keepIfDriversAreGone(Memory);
    return;
  }
  const ContextPtr Home = Memory->Home;
  // The captures end in any order, so the action lets go of them itself.
  Home->afterSubmitted([Memory = std::move(Memory), Whole = std::move(Whole),
                        Actions = std::move(LastActions)]() mutable {
    Memory.reset();
    for (const auto &Action : std::views::reverse(Actions))
      Action();
    Whole.reset();
  });
}

Location Buffer::at(size_t Offset, size_t Count) {
  if (Offset > Size || Count > Size - Offset)
    throw Error(Fault::InvalidValue,
                std::to_string(Count) + " bytes at offset " +
                    std::to_string(Offset) + " do not fit into a buffer of " +
                    std::to_string(Size));
  return {Start + Offset, shared_from_this()};
}

void Buffer::whenDestroyed(std::function<void()> Action) {
  const std::scoped_lock Guard(Lock);
  LastActions.push_back(std::move(Action));
}

Location Buffer::onHost(size_t Offset) {
  return {Memory->hostCopy() + (Start - Memory->Start) + Offset,
          shared_from_this()};
}

Buffer::Mapped Buffer::mapBox(Queue &On, Dependencies After, size_t Offset,
                              const Size3 &Region, Pitches Layout,
                              MapAccess Access) {
  const Location From = at(Offset, extentOf(Region, Layout).value_or(SIZE_MAX)),
                 To = onHost(Offset);
  const bool Copies = Access.Reads && To.Address != From.Address;
  EventPtr Ready = enqueueCopyBox(On, After, To, Layout, From, Layout,
                                  Copies ? Region : Size3());
  const std::scoped_lock Guard(Lock);
  Mappings.emplace(To.Address, Mapping{Offset, Region, Layout, Access.Writes});
  return {To.Address, std::move(Ready)};
}

EventPtr Buffer::unmap(Queue &On, Dependencies After, void *Pointer) {
  std::unique_lock Guard(Lock);
  const auto Entry = Mappings.extract(Pointer);
  Guard.unlock();
  if (!Entry)
    throw Error(Fault::InvalidValue,
                "the pointer is not that of a mapping of the buffer");
  const auto [Offset, Region, Layout, Writes] = Entry.mapped();
  const Location To = at(Offset, 0);
  return enqueueCopyBox(On, After, To, Layout, onHost(Offset), Layout,
                        Writes && To.Address != Pointer ? Region : Size3());
}

size_t Buffer::mapCount() const {
  const std::scoped_lock Guard(Lock);
  return Mappings.size();
}

} // namespace spirv_bridge::core
