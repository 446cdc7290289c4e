// The CUDA back end. It uses each device's primary context, so its memory and
// streams are those of the process's other CUDA code.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_CUDA_CUDA_H
#define SPIRV_BRIDGE_RUNTIME_CUDA_CUDA_H

#include "Backend.h"
#include "CUDA/Driver.h"

#include <atomic>
#include <chrono>
#include <mutex>

namespace spirv_bridge::runtime::detail {
std::vector<NativePlatform> findCUDAPlatforms();
} // namespace spirv_bridge::runtime::detail

namespace spirv_bridge::runtime::detail::cuda {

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
using EventHandle = Owned<CUevent_st, &Api::EventDestroy>;
using StreamHandle = Owned<CUstream_st, &Api::StreamDestroy>;

/// A moment whose time is known. The driver gives only the time between two
/// events, and as a float, so a recent one is kept to measure from.
struct Epoch {
  EventHandle Event;
  uint64_t Nanoseconds = 0;
  std::chrono::steady_clock::time_point Taken;
};

class Device final : public NativeDevice {
public:
  explicit Device(int Ordinal);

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
  void *allocate(usm::alloc Kind, size_t Size) override;
  void release(void *Pointer) override;

  int attribute(int Which) const;
  CUctx_st *context();
  /// These two need the context to be current. The stream is for the back
  /// end's own short commands, which wait for no queue.
  CUstream_st *serviceStream();
  std::shared_ptr<const Epoch> epoch();

  /// 90 for sm_90.
  int Arch = 0;
  Size3 MaxGrid{};

private:
  void readAspects();

  int Id = 0;
  std::once_flag HasContext, HasService;
  CUctx_st *Context = nullptr;
  StreamHandle Service;
  std::mutex EpochLock;
  std::shared_ptr<const Epoch> Latest;
};

/// Makes a device's context current, and afterwards the thread's own again.
class InContext {
public:
  explicit InContext(CUctx_st *Wanted) {
    driver().CtxGetCurrent(&Previous);
    if (Previous == Wanted)
      Previous = nullptr;
    else
      driver().CtxSetCurrent(Wanted);
  }
  InContext(const InContext &) = delete;
  ~InContext() {
    if (Previous)
      driver().CtxSetCurrent(Previous);
  }

private:
  CUctx_st *Previous = nullptr;
};

/// A loaded module. It waits for the device before it goes.
class Module : public Resource {
public:
  /// Takes machine code or PTX. The context must be current.
  Module(Device &Target, const void *Image);
  ~Module() override;
  CUfunc_st *function(const std::string &Name) const;
  Address variable(const std::string &Name) const;

private:
  CUctx_st *Context;
  CUmod_st *Handle = nullptr;
};

/// The context must be current.
void enqueueKernel(NativeKernel &Kernel, CUstream_st *Stream,
                   std::span<const kernel_arg> Arguments,
                   const launch_shape &Shape);

} // namespace spirv_bridge::runtime::detail::cuda

#endif // SPIRV_BRIDGE_RUNTIME_CUDA_CUDA_H
