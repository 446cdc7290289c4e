// The context that a root device shares with its parts, and the memory in it.
//
// A context's devices are fixed when it is made, so it takes in the parts that
// exist by then. Some drivers admit later ones too. On the others, such a part
// gets a context of its own, where the shared one's memory is system memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/OpenCL/OpenCL.h"

namespace spirv_bridge::core::opencl {

static cl_context createContext(const Api &CL,
                                std::span<const cl_device_id> Members) {
  cl_int Status = CL_SUCCESS;
  cl_context Created = CL.CreateContext(nullptr, Members.size(), Members.data(),
                                        nullptr, nullptr, &Status);
  check(Status, "clCreateContext");
  return Created;
}

static bool admits(const Api &CL, cl_context Context, cl_device_id Part) {
  cl_int Status = CL_SUCCESS;
  cl_command_queue Trial = CL.CreateCommandQueue(Context, Part, 0, &Status);
  if (Status == CL_INVALID_DEVICE)
    return false;
  check(Status, "clCreateCommandQueue");
  CL.ReleaseCommandQueue(Trial);
  return true;
}

Device::~Device() {
  const std::scoped_lock Guard(Root.Lock);
  if (Own.Context && Own.Context != Root.Shared)
    CL.ReleaseContext(Own.Context);
  if (Root.LiveParts.extract(Id))
    CL.ReleaseDevice(Id);
}

std::vector<std::unique_ptr<NativeDevice>>
Device::partition(const Partition &How) {
  std::vector<cl_device_id> Ids;
  {
    const std::scoped_lock Guard(Root.Lock);
    if (this == &Root && How == Partition()) {
      Ids = tiles();
    } else {
      Ids = divide(How);
      Root.LiveParts.insert(Ids.begin(), Ids.end());
    }
  }
  std::vector<std::unique_ptr<NativeDevice>> Parts;
  Parts.reserve(Ids.size());
  for (cl_device_id Each : Ids)
    Parts.push_back(std::make_unique<Device>(Owner, Each, &Root));
  return Parts;
}

const std::vector<cl_device_id> &Device::tiles() {
  if (Tiles.empty())
    Tiles = divide({});
  return Tiles;
}

cl_context Device::sharedContext() {
  if (Shared)
    return Shared;
  std::set<cl_device_id> Parts(LiveParts.begin(), LiveParts.end());
  try {
    Parts.insert(tiles().begin(), tiles().end());
  } catch (const Error &) {
    // Most devices have no tiles.
    Tiles.clear();
  }
  std::vector<cl_device_id> Members{Id};
  Members.insert(Members.end(), Parts.begin(), Parts.end());
  Shared = createContext(CL, Members);
  return Shared;
}

cl_context Device::memoryContext() {
  const std::scoped_lock Guard(Root.Lock);
  return Root.sharedContext();
}

Device::Home Device::home() {
  const std::scoped_lock Guard(Root.Lock);
  if (Own.Context)
    return Own;
  cl_context Context = Root.sharedContext();
  if (this == &Root || admits(CL, Context, Id))
    Own = {Context, Root.Id};
  else if (Facts.Aspects.contains(AspectId::usm_system_allocations))
    Own = {createContext(CL, std::array{Id}), Id};
  else
    throw Error(Fault::Unsupported,
                "this sub-device of '" + Facts.Name +
                    "' cannot reach its parent's memory; create it before "
                    "the parent is used");
  return Own;
}

void *Device::allocate(MemoryKind Kind, size_t Size) {
  cl_context Context = memoryContext();
  if (Usm) {
    if (Kind == MemoryKind::Host)
      return Usm->HostMemAlloc(Context, nullptr, Size, 0, nullptr);
    const auto Allocate =
        Kind == MemoryKind::Device ? Usm->DeviceMemAlloc : Usm->SharedMemAlloc;
    // A part in a context of its own is unknown to the shared one.
    return Allocate(Context, home().Context == Context ? Id : Root.Id, nullptr,
                    Size, 0, nullptr);
  }
  void *Pointer = CL.SVMAlloc(Context, CL_MEM_READ_WRITE, Size, 0);
  const std::scoped_lock Guard(Root.Lock);
  if (Pointer)
    Root.SharedVirtual.insert(Pointer);
  return Pointer;
}

void Device::release(void *Pointer, MemoryKind /*Kind*/, size_t /*Size*/) {
  if (Usm) {
    // The caller has waited. PoCL's blocking form would wait for every queue,
    // and crashes on a command that another thread is still enqueueing.
    check(Usm->MemFree(memoryContext(), Pointer), "clMemFreeINTEL");
    return;
  }
  const std::scoped_lock Guard(Root.Lock);
  Root.SharedVirtual.erase(Pointer);
  CL.SVMFree(Root.Shared, Pointer);
}

void Device::allowIndirectAccess(cl_kernel Kernel) {
  if (Usm) {
    constexpr std::array<std::pair<AspectId, cl_kernel_exec_info>, 3> Kinds{{
        {AspectId::usm_host_allocations,
         CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL},
        {AspectId::usm_device_allocations,
         CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL},
        {AspectId::usm_shared_allocations,
         CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL},
    }};
    const cl_bool Yes = CL_TRUE;
    for (const auto &[Aspect, Access] : Kinds)
      if (Facts.Aspects.contains(Aspect))
        check(CL.SetKernelExecInfo(Kernel, Access, sizeof Yes, &Yes),
              "clSetKernelExecInfo");
    return;
  }
  const std::scoped_lock Guard(Root.Lock);
  const std::vector<void *> Live(Root.SharedVirtual.begin(),
                                 Root.SharedVirtual.end());
  if (!Live.empty())
    check(CL.SetKernelExecInfo(Kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                               std::span(Live).size_bytes(),
                               static_cast<const void *>(Live.data())),
          "clSetKernelExecInfo");
}

} // namespace spirv_bridge::core::opencl
