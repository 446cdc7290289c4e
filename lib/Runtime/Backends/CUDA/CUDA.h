// The CUDA back end. It uses each device's primary context, so its memory and
// streams are those of the process's other CUDA code.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_CUDA_H
#define SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_CUDA_H

#include "Backends/Backend.h"
#include "Backends/CUDA/Driver.h"

#include <atomic>
#include <chrono>
#include <mutex>

namespace spirv_bridge::core::cuda {

/// The driver, once findCUDAPlatforms has found a device.
const Api &driver();

/// The driver's name and words for an error.
std::string describe(int Status);
[[noreturn]] void fail(int Status, const char *Call);
inline void check(int Status, const char *Call) {
  if (Status != Success)
    fail(Status, Call);
}

inline Address addressOf(const void *Pointer) {
  return reinterpret_cast<uintptr_t>(Pointer);
}

/// Owns a handle that the driver's function Destroy ends.
template <class T, int (*Api::*Destroy)(T *)> struct Destroyer {
  void operator()(T *Handle) const { (driver().*Destroy)(Handle); }
};
template <class T, int (*Api::*Destroy)(T *)>
using Owned = std::unique_ptr<T, Destroyer<T, Destroy>>;
using StreamHandle = Owned<CUstream_st, &Api::StreamDestroy>;

class Device;
class Output;
class Module;

struct EventReturner {
  Device *Owner = nullptr;
  bool IsTimed = false;
  void operator()(CUevent_st *Event) const;
};
using EventHandle = std::unique_ptr<CUevent_st, EventReturner>;

EventHandle record(Device &Target, CUstream_st *Stream, bool IsTimed);

/// A moment whose time is known. The driver gives only the time between two
/// events, and as a float, so a recent one is kept to measure from.
struct Epoch {
  EventHandle Event;
  uint64_t Nanoseconds = 0;
  std::chrono::steady_clock::time_point Taken;

  /// The present time on the same clock.
  uint64_t now() const;
};

class Device final : public NativeDevice {
public:
  explicit Device(int Ordinal);
  ~Device() override;

  /// The CUdevice, which is a number.
  void *handle() const override;
  Support supportsCapability(spv::Capability Which) const override;
  Support supportsExtension(std::string_view) const override {
    return Support::Yes;
  }
  HWThreadFacts findHWThreads() override;
  std::vector<std::unique_ptr<NativeDevice>>
  partition(const Partition &How) override;
  std::unique_ptr<NativeQueue> createQueue(const QueueOptions &How) override;
  std::shared_ptr<NativeProgram> build(std::span<const uint32_t> Words,
                                       const SpecConstants &Constants,
                                       const std::string &Options) override;
  void *allocate(MemoryKind Kind, size_t Size) override;
  void release(void *Pointer, MemoryKind Kind, size_t Size) override;
  std::optional<uint64_t> now() override;
  bool sharesAddressesWith(const NativeDevice &Other) const override {
    return dynamic_cast<const Device *>(&Other);
  }

  /// Whether allocate() has given this address, and its memory is still there.
  bool startsAllocation(Address Start);

  int id() const { return Id; }
  int attribute(int Which) const;
  CUctx_st *context();
  /// These two need the context to be current. The stream is for the back
  /// end's own short commands, which wait for no queue.
  CUstream_st *serviceStream();
  std::shared_ptr<const Epoch> epoch(bool MustBeNew = false);

  /// For a call that waits for the whole device, such as one that unloads code.
  /// It is made now if no queue has work, and otherwise at some later time when
  /// none has. It must not throw.
  void whenIdle(std::function<void()> Action);
  /// The same, but never now: a thread that launches nothing cannot know that
  /// the device stays idle.
  void afterIdleWait(std::function<void()> Action);
  /// For the queues. Each calls afterWait() when it has waited, or has seen a
  /// command end or fail.
  void addStream(CUstream_st *Stream);
  void removeStream(CUstream_st *Stream);
  void afterWait(int Status);

  /// Where printf writes. The first call needs the context to be current.
  Output &output();
  /// Whether shared memory starts at address 0. Later GPUs reserve its start.
  bool hasSharedZero() const { return Arch < 90; }

  /// Events are used again, which is faster than making them.
  CUevent_st *takeEvent(bool IsTimed);
  void giveBack(CUevent_st *Event, bool IsTimed);

  /// The kernel of Transfers.h, once it is loaded.
  std::atomic<CUkern_st *> Repeat = nullptr;
  std::unique_ptr<Module> RepeatCode;
  std::once_flag HasRepeat;

  /// 90 for sm_90.
  int Arch = 0;
  Size3 MaxGrid{};

private:
  void readAspects();
  void runIdleActions();
  void freeSpare(size_t Keep);

  int Id = 0;
  std::once_flag HasContext, HasService;
  CUctx_st *Context = nullptr;
  StreamHandle Service;

  std::mutex IdleLock;
  std::set<CUstream_st *> Streams;
  std::vector<std::function<void()>> IdleActions;
  std::atomic<bool> HasIdleActions = false;

  std::mutex SpareLock;
  /// Freed blocks that the driver has not been given back, by size.
  std::multimap<std::pair<size_t, MemoryKind>, void *> Spare;
  size_t SpareBytes = 0;
  /// Of all blocks, spare or not.
  std::set<Address> Starts;
  bool AwaitsIdle = false;
  /// Those without a time, and those with.
  std::array<std::vector<CUevent_st *>, 2> SpareEvents;

  std::mutex OutputLock;
  std::atomic<Output *> Printed = nullptr;

  std::mutex EpochLock;
  std::shared_ptr<const Epoch> Latest;
};

OpenCLFacts openCLFactsOf(const Device &GPU);

/// Makes a device's context current, and afterwards the thread's own again, or
/// none.
class InContext {
public:
  explicit InContext(CUctx_st *Wanted) {
    driver().CtxGetCurrent(&Previous);
    IsSwitched = Previous != Wanted;
    if (IsSwitched)
      driver().CtxSetCurrent(Wanted);
  }
  InContext(const InContext &) = delete;
  ~InContext() {
    if (IsSwitched)
      driver().CtxSetCurrent(Previous);
  }

private:
  CUctx_st *Previous = nullptr;
  bool IsSwitched = false;
};

struct LoadedKernel {
  /// For launches, and for its attributes in the device's context.
  CUkern_st *Handle = nullptr;
  CUfunc_st *Function = nullptr;
};

/// Assembled code. It is unloaded once the device is idle.
class Module : public Resource {
public:
  /// Adds registers and spills to Report. The context must be current.
  Module(Device &Target, const char *PTX, std::string *Report = nullptr);
  ~Module() override;
  /// The first of these calls loads the code, and so waits for the device.
  LoadedKernel kernel(const std::string &Name) const;
  Address variable(const std::string &Name) const;

private:
  void checkAssembled(int Status, const char *Call) const;

  Device &Target;
  /// A driver may keep these until it loads the code.
  std::string Errors, Notes;
  std::array<int, 5> Options{};
  std::array<void *, 5> Values{};
  CUlib_st *Handle = nullptr;
};

/// A kernel that is loaded runs in the stream's context, so none has to be
/// current. That saves a thirtieth of the call.
inline void launch(CUkern_st *Kernel, const LaunchConfig &How,
                   void **Parameters) {
  check(driver().LaunchKernelEx(&How, reinterpret_cast<CUfunc_st *>(Kernel),
                                Parameters, nullptr),
        "cuLaunchKernelEx");
}

void enqueueKernel(NativeKernel &Kernel, CUstream_st *Stream,
                   std::span<const Argument> Arguments,
                   const LaunchShape &Shape);

} // namespace spirv_bridge::core::cuda

#endif // SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_CUDA_H
