// Memory with an owner: every device of its context can use it, it can be
// mapped for the host, and it lasts until the last command that uses it has
// ended, whenever its last owner drops it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_CORE_BUFFER_H
#define SPIRV_BRIDGE_RUNTIME_CORE_BUFFER_H

#include "Core/Commands.h"

namespace spirv_bridge::core {

class Buffer;
using BufferPtr = std::shared_ptr<Buffer>;

struct BufferOptions {
  /// Copied into the buffer before create() returns.
  const void *Contents = nullptr;
  /// The user's memory, into which mappings then point. Where it is part of an
  /// allocation, the buffer is that memory.
  void *HostMemory = nullptr;
  /// Set if only this device of the context will use the buffer.
  DevicePtr OnlyFor;
};

struct MapAccess {
  /// Whether the host sees the contents, and whether the device sees its
  /// changes afterwards.
  bool Reads = true, Writes = true;
};

class Buffer : public std::enable_shared_from_this<Buffer> {
public:
  /// Fault::OutOfMemory; Fault::Unsupported if the context's devices have no
  /// kind of memory in common.
  static BufferPtr create(ContextPtr Home, size_t Size,
                          const BufferOptions &Options = {});
  /// A buffer that is some of these bytes.
  BufferPtr part(size_t Offset, size_t Count);
  ~Buffer();

  size_t size() const { return Size; }
  /// For a kernel's argument, together with the buffer as its owner.
  void *address() const { return Start; }
  /// For a command. Fault::InvalidValue unless the bytes are within the buffer.
  Location at(size_t Offset, size_t Count);

  /// They run, the newest first, once the memory is no longer in use.
  void whenDestroyed(std::function<void()> Action);

  struct Mapped {
    /// Holds the contents once the event is complete.
    void *Pointer;
    EventPtr Ready;
  };
  Mapped map(Queue &On, Dependencies After, size_t Offset, size_t Count,
             MapAccess Access) {
    return mapBox(On, After, Offset, {Count, 1, 1}, {}, Access);
  }
  /// The bytes between the rows are not part of the mapping.
  Mapped mapBox(Queue &On, Dependencies After, size_t Offset,
                const Size3 &Region, Pitches Layout, MapAccess Access);
  /// Fault::InvalidValue for a pointer that map() has not given.
  EventPtr unmap(Queue &On, Dependencies After, void *Pointer);
  size_t mapCount() const;

private:
  struct Storage;
  struct Mapping {
    size_t Offset;
    Size3 Region;
    Pitches Layout;
    bool Writes;
  };
  Buffer(std::shared_ptr<Storage> Memory, std::byte *Start, size_t Size)
      : Memory(std::move(Memory)), Start(Start), Size(Size) {}
  Location onHost(size_t Offset);

  /// Shared with its parts.
  std::shared_ptr<Storage> Memory;
  /// What it is a part of.
  BufferPtr Whole;
  std::byte *const Start;
  const size_t Size;

  mutable std::mutex Lock;
  std::multimap<void *, Mapping> Mappings;
  std::vector<std::function<void()>> LastActions;
};

} // namespace spirv_bridge::core

#endif // SPIRV_BRIDGE_RUNTIME_CORE_BUFFER_H
