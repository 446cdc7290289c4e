// Memory that programs know by its address: Intel's unified shared memory
// (USM), and shared virtual memory (SVM), which is USM's shared kind.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ICD/Enqueue.h"

#include <algorithm>

using namespace spirv_bridge;
using namespace spirv_bridge::icd;
using core::Dependencies;
using core::MemoryKind;

namespace {

/// Without a device, it takes the first that has the kind. Alignments beyond
/// the widest type's are honoured, since SYCL programs ask for them.
void *allocate(Context &Home, MemoryKind Kind, Device *For,
               cl_mem_alloc_flags_intel Flags, size_t Size, size_t Alignment) {
  const auto Owner = std::ranges::find_if(Home.Devices, [&](Device *Each) {
    return (!For || Each == For) && Each->has(Kind);
  });
  require(Owner != Home.Devices.end(), CL_INVALID_OPERATION,
          "the device has no memory of this kind");
  require(Alignment == 0 || std::has_single_bit(Alignment), CL_INVALID_VALUE,
          "the alignment is no power of two");
  const core::DevicePtr &Beneath = (*Owner)->Core;
  if (Size == 0 || Size > Beneath->facts().MaxAllocation)
    refuse(CL_INVALID_BUFFER_SIZE, Beneath->describe() +
                                       " has no allocations of " +
                                       std::to_string(Size) + " bytes");
  void *Start =
      Home.Core->allocate(Beneath, Kind, Size, std::max(Alignment, WidestType));
  if (!Start)
    refuse(CL_OUT_OF_RESOURCES, Beneath->describe() + " has no room for " +
                                    std::to_string(Size) + " bytes");
  const std::scoped_lock Guard(Home.Lock);
  Home.Allocations[Start] = {handleOf(For), Flags};
  return Start;
}

/// The flags are hints, and are only kept for queries.
cl_mem_alloc_flags_intel readFlags(const cl_mem_properties_intel *List,
                                   MemoryKind Kind) {
  constexpr cl_mem_alloc_flags_intel Places =
      CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL |
      CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;
  cl_mem_alloc_flags_intel Flags = 0;
  readProperties(List, CL_INVALID_PROPERTY, [&](auto Name, auto Value) {
    Flags = Value;
    require(Name == CL_MEM_ALLOC_FLAGS_INTEL &&
                (Flags & ~(Places | CL_MEM_ALLOC_WRITE_COMBINED_INTEL)) == 0 &&
                std::popcount(Flags & Places) <= (Kind == MemoryKind::Shared),
            CL_INVALID_PROPERTY, "a property or its value is not supported");
  });
  return Flags;
}

void deallocate(Context &Home, void *Start) {
  if (!Start)
    return;
  std::unique_lock Guard(Home.Lock);
  require(Home.Allocations.erase(Start) != 0, CL_INVALID_VALUE,
          "no allocation of the context starts at the pointer");
  Guard.unlock();
  Home.Core->freeAfterCommands(Start);
}

void requireSVM(const Queue &On) {
  require(On.Target.hasSVM(), CL_INVALID_OPERATION,
          "the device has no shared virtual memory");
}

core::EventPtr copy(Queue &On, Dependencies After, void *To, const void *From,
                    size_t Size) {
  require(To && From, CL_INVALID_VALUE, "a pointer is null");
  return copyApart(On, After, To, From, Size);
}

/// For a mapping or a hint: the memory moves by itself when it is touched.
core::EventPtr leaveInPlace(Queue &On, Dependencies After, const void *Start) {
  require(Start, CL_INVALID_VALUE, "the pointer is null");
  return core::enqueueNothing(*On.Core, After);
}

} // namespace

std::optional<std::pair<core::Allocation, Context::Allocation>>
Context::findAllocation(const void *Pointer) {
  const std::optional<core::Allocation> Holder = Core->find(Pointer);
  if (!Holder)
    return std::nullopt;
  const std::scoped_lock Guard(Lock);
  const auto Own = Allocations.find(Holder->Start);
  if (Own == Allocations.end())
    return std::nullopt;
  return std::pair(*Holder, Own->second);
}

void *clHostMemAllocINTEL(cl_context Handle,
                          const cl_mem_properties_intel *Properties,
                          size_t Size, cl_uint Alignment, cl_int *Status) {
  return with<Context>(Handle, Status, [&](Context &Home) {
    return allocate(Home, MemoryKind::Host, nullptr,
                    readFlags(Properties, MemoryKind::Host), Size, Alignment);
  });
}

void *clDeviceMemAllocINTEL(cl_context Handle, cl_device_id For,
                            const cl_mem_properties_intel *Properties,
                            size_t Size, cl_uint Alignment, cl_int *Status) {
  return with<Context>(Handle, Status, [&](Context &Home) {
    return allocate(Home, MemoryKind::Device, &findAmong(Home.Devices, For),
                    readFlags(Properties, MemoryKind::Device), Size, Alignment);
  });
}

void *clSharedMemAllocINTEL(cl_context Handle, cl_device_id For,
                            const cl_mem_properties_intel *Properties,
                            size_t Size, cl_uint Alignment, cl_int *Status) {
  return with<Context>(Handle, Status, [&](Context &Home) {
    return allocate(Home, MemoryKind::Shared,
                    For ? &findAmong(Home.Devices, For) : nullptr,
                    readFlags(Properties, MemoryKind::Shared), Size, Alignment);
  });
}

cl_int clMemFreeINTEL(cl_context Handle, void *Start) {
  return with<Context>(Handle, [&](Context &Home) { deallocate(Home, Start); });
}

cl_int clMemBlockingFreeINTEL(cl_context Handle, void *Start) {
  return with<Context>(Handle, [&](Context &Home) {
    Home.Core->waitForUsers(Start);
    deallocate(Home, Start);
  });
}

cl_int clGetMemAllocInfoINTEL(cl_context Handle, const void *Pointer,
                              cl_mem_info_intel What, size_t Room, void *Value,
                              size_t *Size) {
  return with<Context>(Handle, [&](Context &Home) {
    const Answer Reply{Room, Value, Size};
    const auto Found = Home.findAllocation(Pointer);
    const auto [Beneath, Own] =
        Found.value_or(std::pair<core::Allocation, Context::Allocation>());
    constexpr std::array Types{CL_MEM_TYPE_HOST_INTEL, CL_MEM_TYPE_DEVICE_INTEL,
                               CL_MEM_TYPE_SHARED_INTEL};
    switch (What) {
    case CL_MEM_ALLOC_TYPE_INTEL:
      return Reply.as<cl_unified_shared_memory_type_intel>(
          Found ? Types.at(size_t(Beneath.Kind)) : CL_MEM_TYPE_UNKNOWN_INTEL);
    case CL_MEM_ALLOC_BASE_PTR_INTEL:
      return Reply.as<void *>(Beneath.Start);
    case CL_MEM_ALLOC_SIZE_INTEL:
      return Reply.as<size_t>(Beneath.Size);
    case CL_MEM_ALLOC_DEVICE_INTEL:
      return Reply.as<cl_device_id>(Own.For);
    case CL_MEM_ALLOC_FLAGS_INTEL:
      return Reply.as<cl_mem_alloc_flags_intel>(Own.Flags);
    default:
      Answer::unknown();
    }
  });
}

cl_int clEnqueueMemcpyINTEL(cl_command_queue Handle, cl_bool Blocks, void *To,
                            const void *From, size_t Size, cl_uint Count,
                            const cl_event *WaitList, cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    // SYCL programs copy memory onto itself, and Intel's drivers let them.
    return copy(On, After, To, From, To == From ? 0 : Size);
  };
  return enqueue(Handle, CL_COMMAND_MEMCPY_INTEL,
                 {Count, WaitList, Result, Blocks}, Submit);
}

cl_int clEnqueueMemFillINTEL(cl_command_queue Handle, void *To,
                             const void *Pattern, size_t PatternSize,
                             size_t Size, cl_uint Count,
                             const cl_event *WaitList, cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    return fillAligned(On, After, To, Pattern, PatternSize, Size);
  };
  return enqueue(Handle, CL_COMMAND_MEMFILL_INTEL, {Count, WaitList, Result},
                 Submit);
}

cl_int clEnqueueMemsetINTEL(cl_command_queue Handle, void *To, cl_int Value,
                            size_t Size, cl_uint Count,
                            const cl_event *WaitList, cl_event *Result) {
  const auto Byte = std::byte(Value);
  return clEnqueueMemFillINTEL(Handle, To, &Byte, 1, Size, Count, WaitList,
                               Result);
}

cl_int clEnqueueMigrateMemINTEL(cl_command_queue Handle, const void *Start,
                                size_t, cl_mem_migration_flags Flags,
                                cl_uint Count, const cl_event *WaitList,
                                cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    checkMigrationFlags(Flags);
    return leaveInPlace(On, After, Start);
  };
  return enqueue(Handle, CL_COMMAND_MIGRATEMEM_INTEL, {Count, WaitList, Result},
                 Submit);
}

cl_int clEnqueueMemAdviseINTEL(cl_command_queue Handle, const void *Start,
                               size_t, cl_mem_advice_intel Advice,
                               cl_uint Count, const cl_event *WaitList,
                               cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    require(Advice == 0, CL_INVALID_VALUE, "the device takes no such advice");
    return leaveInPlace(On, After, Start);
  };
  return enqueue(Handle, CL_COMMAND_MEMADVISE_INTEL, {Count, WaitList, Result},
                 Submit);
}

void *clSVMAlloc(cl_context Handle, cl_svm_mem_flags Flags, size_t Size,
                 cl_uint Alignment) {
  return with<Context>(Handle, nullptr, [&](Context &Home) {
    require(Flags == 0 || Flags == CL_MEM_READ_WRITE ||
                Flags == CL_MEM_WRITE_ONLY || Flags == CL_MEM_READ_ONLY,
            CL_INVALID_VALUE, "the flags are not those of coarse-grained SVM");
    return allocate(Home, MemoryKind::Shared, nullptr, 0, Size, Alignment);
  });
}

void clSVMFree(cl_context Handle, void *Start) {
  with<Context>(Handle, [&](Context &Home) { deallocate(Home, Start); });
}

cl_int
clEnqueueSVMFree(cl_command_queue Handle, cl_uint NumPointers, void **Pointers,
                 void (*Free)(cl_command_queue, cl_uint, void **, void *),
                 void *Data, cl_uint Count, const cl_event *WaitList,
                 cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    requireSVM(On);
    const std::span Given = listOf(NumPointers, Pointers);
    return core::enqueueOnHost(
        *On.Core, After,
        [=, Kept = Ref(On),
         Starts = std::vector(Given.begin(), Given.end())]() mutable {
          if (Free)
            return Free(Handle, NumPointers, Starts.data(), Data);
          for (void *Each : Starts)
            clSVMFree(handleOf(Kept->Home.get()), Each);
        });
  };
  return enqueue(Handle, CL_COMMAND_SVM_FREE, {Count, WaitList, Result},
                 Submit);
}

cl_int clEnqueueSVMMemcpy(cl_command_queue Handle, cl_bool Blocks, void *To,
                          const void *From, size_t Size, cl_uint Count,
                          const cl_event *WaitList, cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    requireSVM(On);
    return copy(On, After, To, From, Size);
  };
  return enqueue(Handle, CL_COMMAND_SVM_MEMCPY,
                 {Count, WaitList, Result, Blocks}, Submit);
}

cl_int clEnqueueSVMMemFill(cl_command_queue Handle, void *To,
                           const void *Pattern, size_t PatternSize, size_t Size,
                           cl_uint Count, const cl_event *WaitList,
                           cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    requireSVM(On);
    return fillAligned(On, After, To, Pattern, PatternSize, Size);
  };
  return enqueue(Handle, CL_COMMAND_SVM_MEMFILL, {Count, WaitList, Result},
                 Submit);
}

cl_int clEnqueueSVMMap(cl_command_queue Handle, cl_bool Blocks,
                       cl_map_flags Flags, void *Start, size_t Size,
                       cl_uint Count, const cl_event *WaitList,
                       cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    requireSVM(On);
    readMapFlags(Flags);
    require(Size != 0, CL_INVALID_VALUE, "the size is 0");
    return leaveInPlace(On, After, Start);
  };
  return enqueue(Handle, CL_COMMAND_SVM_MAP, {Count, WaitList, Result, Blocks},
                 Submit);
}

cl_int clEnqueueSVMUnmap(cl_command_queue Handle, void *Start, cl_uint Count,
                         const cl_event *WaitList, cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    requireSVM(On);
    return leaveInPlace(On, After, Start);
  };
  return enqueue(Handle, CL_COMMAND_SVM_UNMAP, {Count, WaitList, Result},
                 Submit);
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue Handle, cl_uint NumPointers,
                              const void **Pointers, const size_t *Sizes,
                              cl_mem_migration_flags Flags, cl_uint Count,
                              const cl_event *WaitList, cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    requireSVM(On);
    require(NumPointers != 0 && Pointers, CL_INVALID_VALUE,
            "there is no pointer");
    checkMigrationFlags(Flags);
    for (cl_uint Index = 0; Index < NumPointers; ++Index) {
      const auto Found = On.Home->findAllocation(Pointers[Index]);
      require(Found && (!Sizes || Sizes[Index] <=
                                      Found->first.bytesFrom(Pointers[Index])),
              CL_INVALID_VALUE, "a range is not within an allocation");
    }
    return core::enqueueNothing(*On.Core, After);
  };
  return enqueue(Handle, CL_COMMAND_SVM_MIGRATE_MEM, {Count, WaitList, Result},
                 Submit);
}
