// The context of a Level Zero device, and the memory in it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/LevelZero/LevelZero.h"

namespace spirv_bridge::core::level_zero {

Context::Context(const Driver &Owner) : ZE(Owner.ZE) {
  const auto Description =
      tagged<ze_context_desc_t>(ZE_STRUCTURE_TYPE_CONTEXT_DESC);
  check(ZE.ContextCreate(Owner.Handle, &Description, &Handle),
        "zeContextCreate");
}

Context &Device::context() {
  const std::scoped_lock Guard(Root.Lock);
  if (!Root.Shared)
    Root.Shared = std::make_unique<Context>(*Owner);
  return *Root.Shared;
}

void *Device::allocate(MemoryKind Kind, size_t Size) {
  const auto OnHost =
      tagged<ze_host_mem_alloc_desc_t>(ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
  const auto OnDevice = tagged<ze_device_mem_alloc_desc_t>(
      ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
  void *Pointer = nullptr;
  ze_result_t Status = ZE_RESULT_SUCCESS;
  if (Kind == MemoryKind::Host)
    Status = ZE.MemAllocHost(context().Handle, &OnHost, Size, BackendAlignment,
                             &Pointer);
  else if (Kind == MemoryKind::Device)
    Status = ZE.MemAllocDevice(context().Handle, &OnDevice, Size,
                               BackendAlignment, Handle, &Pointer);
  else
    Status = ZE.MemAllocShared(context().Handle, &OnDevice, &OnHost, Size,
                               BackendAlignment, Handle, &Pointer);
  return Status == ZE_RESULT_SUCCESS ? Pointer : nullptr;
}

void Device::release(void *Pointer, MemoryKind /*Kind*/, size_t /*Size*/) {
  check(ZE.MemFree(context().Handle, Pointer), "zeMemFree");
}

} // namespace spirv_bridge::core::level_zero
