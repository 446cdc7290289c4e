// A set of devices, with the queues on them and the memory that those use.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_CORE_CONTEXT_H
#define SPIRV_BRIDGE_RUNTIME_CORE_CONTEXT_H

#include "Core/Instance.h"

namespace spirv_bridge::core {

class Context;
class Queue;
using ContextPtr = std::shared_ptr<Context>;
using QueuePtr = std::shared_ptr<Queue>;

inline void addLive(std::vector<std::weak_ptr<Queue>> &List,
                    const QueuePtr &New) {
  std::erase_if(List, [](const auto &Each) { return Each.expired(); });
  List.push_back(New);
}

inline std::vector<QueuePtr>
liveAmong(const std::vector<std::weak_ptr<Queue>> &List) {
  std::vector<QueuePtr> Live;
  for (const std::weak_ptr<Queue> &Each : List)
    if (QueuePtr Found = Each.lock())
      Live.push_back(std::move(Found));
  return Live;
}

/// Its queues and buffers keep it alive. It frees what is left allocated.
class Context : public std::enable_shared_from_this<Context> {
public:
  Context(Instance &Home, std::vector<DevicePtr> Members)
      : Home(Home), Members(std::move(Members)) {}
  ~Context();

  Instance &instance() const { return Home; }
  const std::vector<DevicePtr> &devices() const { return Members; }

  /// The device is a member, or a part of one.
  QueuePtr createQueue(DevicePtr Target, const QueueOptions &Options);

  /// Null when there is not enough or `Size` is 0; Fault::Unsupported when the
  /// device lacks the kind. `Alignment` is 0 or a power of two.
  void *allocate(const DevicePtr &Owner, MemoryKind Kind, size_t Size,
                 size_t Alignment = 0);
  /// The allocation of this context that holds the byte.
  std::optional<Allocation> find(const void *Pointer) const;
  /// No command may use the memory any more. Neither of the two waits, and both
  /// throw Fault::InvalidValue unless an allocation starts there.
  void free(void *Pointer);
  /// Keeps the memory until the commands that are in the queues now have ended.
  void freeAfterCommands(void *Pointer);

  /// Calls `Action`, now or on another thread, once the commands that the
  /// drivers have been given so far have ended.
  void afterSubmitted(std::function<void()> Action);
  /// Queue::drain, for at least the queues that may be using the allocation.
  void waitForUsers(const void *Start);

private:
  std::vector<QueuePtr> liveQueues();
  Allocation take(void *Pointer);

  Instance &Home;
  const std::vector<DevicePtr> Members;
  std::mutex Lock;
  std::vector<std::weak_ptr<Queue>> Queues;
};

} // namespace spirv_bridge::core

#endif // SPIRV_BRIDGE_RUNTIME_CORE_CONTEXT_H
