// As much of CUDA's driver interface as the back end calls, so that it builds
// without NVIDIA's headers. The test driver holds it to them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_DRIVER_H
#define SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_DRIVER_H

#include <cstddef>
#include <cstdint>

// NOLINTBEGIN(readability-identifier-naming)
struct CUctx_st;
struct CUevent_st;
struct CUfunc_st;
struct CUkern_st;
struct CUlib_st;
struct CUstream_st;
// NOLINTEND(readability-identifier-naming)

namespace spirv_bridge::core::cuda {

using Address = unsigned long long;

/// CUDA_MEMCPY3D.
struct BoxCopy {
  struct Side {
    size_t X = 0, Y = 0, Z = 0, Level = 0;
    int MemoryType = 0;
    const void *Host = nullptr;
    Address Device = 0;
    void *Array = nullptr, *Reserved = nullptr;
    size_t Pitch = 0, Height = 0;
  };
  Side From, To;
  size_t Width = 0, Height = 0, Depth = 0;
};

/// CUlaunchAttribute, with a value that is a number.
struct LaunchAttribute {
  int Id = 0;
  alignas(8) int Value[16] = {};
};

/// CUlaunchConfig.
struct LaunchConfig {
  unsigned Grid[3] = {1, 1, 1}, Block[3] = {1, 1, 1}, SharedBytes = 0;
  CUstream_st *Stream = nullptr;
  const LaunchAttribute *Attributes = nullptr;
  unsigned NumAttributes = 0;
};

/// CUDA_RESOURCE_DESC, for linear memory.
struct LinearResource {
  int Type = 0;
  Address Start = 0;
  int Format = 0;
  unsigned Channels = 0;
  size_t Size = 0;
  int Reserved[28] = {};
};

/// CUDA_TEXTURE_DESC.
struct TextureReading {
  int AddressModes[3] = {}, Filter = 0;
  unsigned Flags = 0;
  int Reserved[21] = {};
};

// clang-format off
/// Our name, the header's without its prefix, and the value.
#define SPIRV_BRIDGE_CUDA_CONSTANTS(X)                                         \
  X(Success, DA_SUCCESS, 0)                                                    \
  X(OutOfMemory, DA_ERROR_OUT_OF_MEMORY, 2)                                    \
  X(InvalidPTX, DA_ERROR_INVALID_PTX, 218)                                     \
  X(NotReady, DA_ERROR_NOT_READY, 600)                                         \
  X(MaxThreadsPerBlock, _DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1)            \
  X(MaxBlockX, _DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 2)                           \
  X(MaxGridX, _DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 5)                             \
  X(WarpSize, _DEVICE_ATTRIBUTE_WARP_SIZE, 10)                                 \
  X(ClockKHz, _DEVICE_ATTRIBUTE_CLOCK_RATE, 13)                                \
  X(Multiprocessors, _DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)               \
  X(Integrated, _DEVICE_ATTRIBUTE_INTEGRATED, 18)                              \
  X(MapsHostMemory, _DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY, 19)                 \
  X(ECCEnabled, _DEVICE_ATTRIBUTE_ECC_ENABLED, 32)                             \
  X(L2CacheSize, _DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 38)                          \
  X(TextureAlignment, _DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT, 14)                 \
  X(MaxPitch, _DEVICE_ATTRIBUTE_MAX_PITCH, 11)                                 \
  X(PCIBus, _DEVICE_ATTRIBUTE_PCI_BUS_ID, 33)                                  \
  X(PCIDevice, _DEVICE_ATTRIBUTE_PCI_DEVICE_ID, 34)                            \
  X(MemoryClockKHz, _DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 36)                   \
  X(MemoryBusWidth, _DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 37)             \
  X(PCIDomain, _DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, 50)                            \
  X(ArchMajor, _DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                 \
  X(ArchMinor, _DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                 \
  X(ManagesMemory, _DEVICE_ATTRIBUTE_MANAGED_MEMORY, 83)                       \
  X(HostAtomics, _DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED, 86)           \
  X(ReachesPageable, _DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, 88)             \
  X(ConcurrentManaged, _DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, 89)        \
  X(SharedOnRequest, _DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97)  \
  X(KernelMaxThreads, _FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)                \
  X(KernelStaticShared, _FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1)                  \
  X(KernelPrivate, _FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 3)                        \
  X(KernelMaxDynamicShared, _FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)  \
  X(StackLimit, _LIMIT_STACK_SIZE, 0)                                          \
  X(MayStartEarly, _LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, 6)     \
  X(NonBlockingStream, _STREAM_NON_BLOCKING, 1)                                \
  X(UntimedEvent, _EVENT_DISABLE_TIMING, 2)                                    \
  X(AttachGlobally, _MEM_ATTACH_GLOBAL, 1)                                     \
  X(PointerMemoryType, _POINTER_ATTRIBUTE_MEMORY_TYPE, 2)                      \
  X(LinearMemory, _RESOURCE_TYPE_LINEAR, 2)                                    \
  X(UnsignedBytes, _AD_FORMAT_UNSIGNED_INT8, 0x01)                             \
  X(SignedBytes, _AD_FORMAT_SIGNED_INT8, 0x08)                                 \
  X(Halves, _AD_FORMAT_HALF, 0x10)                                             \
  X(Floats, _AD_FORMAT_FLOAT, 0x20)                                            \
  X(ReadAsInteger, _TRSF_READ_AS_INTEGER, 1)                                   \
  X(UnifiedMemory, _MEMORYTYPE_UNIFIED, 4)                                     \
  X(InfoLog, _JIT_INFO_LOG_BUFFER, 3)                                          \
  X(InfoLogSize, _JIT_INFO_LOG_BUFFER_SIZE_BYTES, 4)                           \
  X(VerboseLog, _JIT_LOG_VERBOSE, 12)                                          \
  X(ErrorLog, _JIT_ERROR_LOG_BUFFER, 5)                                        \
  X(ErrorLogSize, _JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)

/// The name, the symbol's suffix, and the parameters. Enumerations are ints.
#define SPIRV_BRIDGE_CUDA_FUNCTIONS(X)                                         \
  X(Init, , unsigned)                                                          \
  X(DriverGetVersion, , int *)                                                 \
  X(GetErrorName, , int, const char **)                                        \
  X(GetErrorString, , int, const char **)                                      \
  X(DeviceGetCount, , int *)                                                   \
  X(DeviceGet, , int *, int)                                                   \
  X(DeviceGetName, , char *, int, int)                                         \
  X(DeviceGetUuid, _v2, void *, int)                                           \
  X(DeviceTotalMem, _v2, size_t *, int)                                        \
  X(DeviceGetAttribute, , int *, int, int)                                     \
  X(DevicePrimaryCtxRetain, , CUctx_st **, int)                                \
  X(CtxGetCurrent, , CUctx_st **)                                              \
  X(CtxSetCurrent, , CUctx_st *)                                               \
  X(CtxGetLimit, , size_t *, int)                                              \
  X(CtxSetLimit, , int, size_t)                                                \
  X(CtxGetStreamPriorityRange, , int *, int *)                                 \
  X(MemAlloc, _v2, Address *, size_t)                                          \
  X(MemAllocHost, _v2, void **, size_t)                                        \
  X(MemAllocManaged, , Address *, size_t, unsigned)                            \
  X(MemAllocAsync, , Address *, size_t, CUstream_st *)                         \
  X(MemFreeAsync, , Address, CUstream_st *)                                    \
  X(MemFree, _v2, Address)                                                     \
  X(MemFreeHost, , void *)                                                     \
  X(PointerGetAttributes, , unsigned, int *, void **, Address)                 \
  X(MemcpyAsync, , Address, Address, size_t, CUstream_st *)                    \
  X(Memcpy3DAsync, _v2, const BoxCopy *, CUstream_st *)                        \
  X(MemsetD8Async, , Address, unsigned char, size_t, CUstream_st *)            \
  X(MemsetD16Async, , Address, unsigned short, size_t, CUstream_st *)          \
  X(MemsetD32Async, , Address, unsigned, size_t, CUstream_st *)                \
  X(DeviceGetTexture1DLinearMaxWidth, , size_t *, int, unsigned, int)          \
  X(TexObjectCreate, , Address *, const LinearResource *,                      \
    const TextureReading *, const void *)                                      \
  X(TexObjectDestroy, , Address)                                               \
  X(StreamCreateWithPriority, , CUstream_st **, unsigned, int)                 \
  X(StreamDestroy, _v2, CUstream_st *)                                         \
  X(StreamSynchronize, , CUstream_st *)                                        \
  X(StreamWaitEvent, , CUstream_st *, CUevent_st *, unsigned)                  \
  X(StreamQuery, , CUstream_st *)                                              \
  X(EventCreate, , CUevent_st **, unsigned)                                    \
  X(EventRecord, , CUevent_st *, CUstream_st *)                                \
  X(EventQuery, , CUevent_st *)                                                \
  X(EventSynchronize, , CUevent_st *)                                          \
  X(EventElapsedTime, , float *, CUevent_st *, CUevent_st *)                   \
  X(LibraryLoadData, , CUlib_st **, const void *, int *, void **, unsigned,    \
    int *, void **, unsigned)                                                  \
  X(LibraryUnload, , CUlib_st *)                                               \
  X(LibraryGetKernel, , CUkern_st **, CUlib_st *, const char *)                \
  X(LibraryGetGlobal, , Address *, size_t *, CUlib_st *, const char *)         \
  X(KernelGetFunction, , CUfunc_st **, CUkern_st *)                            \
  X(FuncGetAttribute, , int *, int, CUfunc_st *)                               \
  X(FuncSetAttribute, , CUfunc_st *, int, int)                                 \
  X(LaunchKernelEx, , const LaunchConfig *, CUfunc_st *, void **, void **)
// clang-format on

#define X(Name, Theirs, Value) constexpr int Name = Value;
SPIRV_BRIDGE_CUDA_CONSTANTS(X)
#undef X

struct Api {
#define X(Name, Suffix, ...) int (*Name)(__VA_ARGS__) = nullptr;
  SPIRV_BRIDGE_CUDA_FUNCTIONS(X)
#undef X
};

} // namespace spirv_bridge::core::cuda

#endif // SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_DRIVER_H
