// Buffers and sub-buffers. Transfers.cpp has their commands.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/OpenCL/Images.h"
#include "ICD/Entry.h"

#include <algorithm>

using namespace spirv_bridge;
using namespace spirv_bridge::icd;

namespace {

constexpr cl_mem_flags KernelAccess = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY |
                                      CL_MEM_READ_ONLY,
                       HostAccess = CL_MEM_HOST_WRITE_ONLY |
                                    CL_MEM_HOST_READ_ONLY |
                                    CL_MEM_HOST_NO_ACCESS,
                       Placement = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR |
                                   CL_MEM_COPY_HOST_PTR;

} // namespace

void icd::checkMemoryFlags(cl_mem_flags Flags) {
  require((Flags & ~(KernelAccess | HostAccess | Placement)) == 0,
          CL_INVALID_VALUE, "a flag is not one of a buffer");
  require(std::popcount(Flags & KernelAccess) <= 1 &&
              std::popcount(Flags & HostAccess) <= 1 &&
              (!(Flags & CL_MEM_USE_HOST_PTR) ||
               std::has_single_bit(Flags & Placement)),
          CL_INVALID_VALUE, "the flags exclude each other");
}

cl_mem_flags icd::inheritMemoryFlags(cl_mem_flags Own, cl_mem_flags Parent) {
  checkMemoryFlags(Own);
  require(!(Own & Placement), CL_INVALID_VALUE,
          "a sub-buffer takes no flag for a host pointer");
  for (const cl_mem_flags Group : {KernelAccess, HostAccess, Placement})
    if (!(Own & Group))
      Own |= Parent & Group;
  const auto Keeps = [&](cl_mem_flags Limits) {
    return !(Parent & Limits) || (Own & Limits) == (Parent & Limits);
  };
  require(Keeps(CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY) &&
              (Keeps(HostAccess) || Own & CL_MEM_HOST_NO_ACCESS),
          CL_INVALID_VALUE, "the flags allow what the buffer's forbid");
  return Own;
}

std::vector<cl_mem_properties>
icd::readMemoryProperties(const cl_mem_properties *List) {
  return readProperties(List, CL_INVALID_PROPERTY, [](auto, auto) {
    refuse(CL_INVALID_PROPERTY, "a memory object has no properties");
  });
}

core::BufferPtr icd::createStorage(Context &Home, cl_mem_flags Flags,
                                   size_t Size, void *HostPointer,
                                   cl_int IfTooLarge) {
  if (Size == 0 || std::ranges::all_of(Home.Devices, [&](const Device *Each) {
        return Size > Each->facts().MaxAllocation;
      }))
    refuse(IfTooLarge, "no device of the context has objects of " +
                           std::to_string(Size) + " bytes");
  const bool Uses = Flags & CL_MEM_USE_HOST_PTR;
  require((Uses || Flags & CL_MEM_COPY_HOST_PTR) == bool(HostPointer),
          CL_INVALID_HOST_PTR, "the host pointer does not go with the flags");
  const auto Holder = Home.Core->find(HostPointer);
  require(!Holder || Holder->bytesFrom(HostPointer) >= Size, IfTooLarge,
          "the object is larger than the allocation of its host pointer");
  return core::Buffer::create(
      Home.Core, Size,
      {.Contents = HostPointer, .HostMemory = Uses ? HostPointer : nullptr});
}

static cl_mem createBuffer(Context &Home, const cl_mem_properties *List,
                           cl_mem_flags Flags, size_t Size, void *HostPointer) {
  std::vector Properties = readMemoryProperties(List);
  checkMemoryFlags(Flags);
  return Ref<Memory>::make(Home,
                           createStorage(Home, Flags, Size, HostPointer,
                                         CL_INVALID_BUFFER_SIZE),
                           Flags != 0 ? Flags : CL_MEM_READ_WRITE,
                           static_cast<std::byte *>(Flags & CL_MEM_USE_HOST_PTR
                                                        ? HostPointer
                                                        : nullptr),
                           std::move(Properties))
      .publish();
}

Ref<Memory> icd::findBuffer(const Ref<Context> &Home, cl_mem Handle) {
  Ref<Memory> Found = findIn<Memory>(Home, Handle);
  require(!Found->Image, CL_INVALID_MEM_OBJECT, "it is an image, not a buffer");
  return Found;
}

void Memory::requireHostAccess(bool Reads, bool Writes) const {
  require(!Reads || !(Flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)),
          CL_INVALID_OPERATION, "the flags forbid the host to read it");
  require(!Writes || !(Flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)),
          CL_INVALID_OPERATION, "the flags forbid the host to write it");
}

cl_mem clCreateBuffer(cl_context Handle, cl_mem_flags Flags, size_t Size,
                      void *HostPointer, cl_int *Status) {
  return with<Context>(Handle, Status, [&](Context &Home) {
    return createBuffer(Home, nullptr, Flags, Size, HostPointer);
  });
}

cl_mem clCreateBufferWithProperties(cl_context Handle,
                                    const cl_mem_properties *Properties,
                                    cl_mem_flags Flags, size_t Size,
                                    void *HostPointer, cl_int *Status) {
  return with<Context>(Handle, Status, [&](Context &Home) {
    return createBuffer(Home, Properties, Flags, Size, HostPointer);
  });
}

cl_mem clCreateSubBuffer(cl_mem Handle, cl_mem_flags Flags,
                         cl_buffer_create_type Type, const void *Info,
                         cl_int *Status) {
  return with<Memory>(Handle, Status, [&](Memory &Parent) {
    require(!Parent.Parent && !Parent.Image, CL_INVALID_MEM_OBJECT,
            "it is an image, or itself a sub-buffer");
    Flags = inheritMemoryFlags(Flags, Parent.Flags);
    require(Type == CL_BUFFER_CREATE_TYPE_REGION && Info, CL_INVALID_VALUE,
            "no region is given");
    const auto [Origin, Size] = *static_cast<const cl_buffer_region *>(Info);
    require(Size != 0, CL_INVALID_BUFFER_SIZE, "the region is empty");
    core::BufferPtr Part = Parent.Core->part(Origin, Size);
    require(Origin % WidestType == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET,
            "the origin is not a multiple of 128 bytes");
    return Ref<Memory>::make(Parent.Home, std::move(Part), Flags,
                             Parent.HostPointer ? Parent.HostPointer + Origin
                                                : nullptr,
                             std::vector<cl_mem_properties>(), Parent, Origin)
        .publish();
  });
}

cl_int clRetainMemObject(cl_mem Handle) { return retain<Memory>(Handle); }

cl_int clReleaseMemObject(cl_mem Handle) { return release<Memory>(Handle); }

cl_int clSetMemObjectDestructorCallback(cl_mem Handle,
                                        void (*Callback)(cl_mem, void *),
                                        void *Data) {
  return with<Memory>(Handle, [&](Memory &Watched) {
    require(Callback, CL_INVALID_VALUE, "the callback is null");
    Watched.Core->whenDestroyed([=] { Callback(Handle, Data); });
  });
}

cl_int clGetMemObjectInfo(cl_mem Handle, cl_mem_info What, size_t Room,
                          void *Value, size_t *Size) {
  return with<Memory>(Handle, [&](Memory &Asked) {
    const Answer Reply{Room, Value, Size};
    switch (What) {
    case CL_MEM_TYPE:
      return Reply.as<cl_mem_object_type>(
          Asked.Image ? core::opencl::toOpenCL(Asked.Image->layout().Shape)
                      : CL_MEM_OBJECT_BUFFER);
    case CL_MEM_FLAGS:
      return Reply.as<cl_mem_flags>(Asked.Flags);
    case CL_MEM_SIZE:
      return Reply.as<size_t>(Asked.Core->size());
    case CL_MEM_HOST_PTR:
      return Reply.as<void *>(Asked.HostPointer);
    case CL_MEM_MAP_COUNT:
      return Reply.as<cl_uint>(Asked.Core->mapCount());
    case CL_MEM_REFERENCE_COUNT:
      return Reply.referenceCount(Asked);
    case CL_MEM_CONTEXT:
      return Reply.handle(Asked.Home.get());
    case CL_MEM_ASSOCIATED_MEMOBJECT:
      return Reply.handle(Asked.Parent.get());
    case CL_MEM_OFFSET:
      return Reply.as<size_t>(Asked.Origin);
    case CL_MEM_USES_SVM_POINTER:
      return Reply.as<cl_bool>(
          Asked.Home->findAllocation(Asked.HostPointer).has_value());
    case CL_MEM_PROPERTIES:
      return Reply.list(Asked.Properties);
    default:
      Answer::unknown();
    }
  });
}
