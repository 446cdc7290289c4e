// A libcuda.so.1 with two devices. It prints what it is asked to do, and fails
// what the real one would for want of a context. Its streams run beside the
// host, and its calls wait where the real ones do. Its "machine code" is the
// PTX, and it imitates the kernels `add` and `spin` of the runtime's tests.
//
// CUDA_TEST_FAULT makes launches fault, CUDA_TEST_REFUSAL makes assembling
// fail, and CUDA_TEST_TWINS makes the second device like the first.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/CUDA/Driver.h"
#include "Streams.h"
#include "spirv-bridge/ptx.h"

#include <cuda.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <thread>
#include <unistd.h>
#include <utility>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming)
namespace ours = spirv_bridge::core::cuda;

// The back end's declarations agree with NVIDIA's.
#define X(Name, Theirs, Value) static_assert(ours::Name == CU##Theirs);
SPIRV_BRIDGE_CUDA_CONSTANTS(X)
#undef X
template <class Ours, class Theirs>
constexpr bool IsAlike = std::is_same_v<Ours, Theirs> ||
                         (std::is_same_v<Ours, int> && std::is_enum_v<Theirs>);
template <class Ours, class Theirs>
constexpr bool IsAlike<Ours *, Theirs *> =
    IsAlike<Ours, Theirs> || std::is_void_v<Ours>;
template <>
constexpr bool IsAlike<const ours::BoxCopy, const CUDA_MEMCPY3D> =
    sizeof(ours::BoxCopy) == sizeof(CUDA_MEMCPY3D);
template <>
constexpr bool IsAlike<const ours::LinearResource, const CUDA_RESOURCE_DESC> =
    sizeof(ours::LinearResource) == sizeof(CUDA_RESOURCE_DESC);
template <>
constexpr bool IsAlike<const ours::TextureReading, const CUDA_TEXTURE_DESC> =
    sizeof(ours::TextureReading) == sizeof(CUDA_TEXTURE_DESC);
template <>
constexpr bool IsAlike<const ours::LaunchConfig, const CUlaunchConfig> =
    sizeof(ours::LaunchConfig) == sizeof(CUlaunchConfig) &&
    sizeof(ours::LaunchAttribute) == sizeof(CUlaunchAttribute) &&
    offsetof(ours::LaunchAttribute, Value) ==
        offsetof(CUlaunchAttribute, value);
template <class... Ours, class... Theirs>
constexpr bool matches(int (*)(Ours...), CUresult (*)(Theirs...)) {
  return (IsAlike<Ours, Theirs> && ...);
}
#define X(Name, Suffix, ...) static_assert(matches(ours::Api().Name, cu##Name));
SPIRV_BRIDGE_CUDA_FUNCTIONS(X)
#undef X
#undef cuEventElapsedTime

struct CUctx_st {
  size_t Stack = 1024;
  std::vector<std::weak_ptr<Timeline>> Streams;
};
struct CUstream_st {
  int Priority;
  std::shared_ptr<Timeline> Line = std::make_shared<Timeline>();

  void finish() const { Line->await(Line->end()); }
};
struct CUevent_st {
  std::shared_ptr<Timeline> Line;
  size_t Place = 0;
  float Time = 0;
};
struct CUfunc_st {
  std::string Name, Parameters;
  /// Whether its PTX fixes the size of its block.
  bool IsFixed = false;
  bool IsBounded = false;
};
struct CUkern_st {
  CUlib_st *Library;
  CUfunc_st Function;
};
struct CUlib_st {
  std::string Code;
  bool IsLoaded = false;
  std::map<std::string, CUkern_st> Kernels;
  std::map<std::string, uint64_t[8]> Variables;
};

static CUctx_st Contexts[2];
static thread_local CUctx_st *Current;
static std::atomic<CUresult> Sticky;
static std::atomic<int> Ticks;
static std::mutex Lock;
struct Block {
  size_t Size;
  CUmemorytype Type;
};
static std::map<CUdeviceptr, Block> Memory;
static pid_t Process;

static void *at(CUdeviceptr Address) {
  return reinterpret_cast<void *>(Address);
}
static CUstream createStream(int Priority) {
  auto *Made = new CUstream_st{Priority};
  const std::scoped_lock Guard(Lock);
  Current->Streams.push_back(Made->Line);
  return Made;
}
static void waitForDevice() {
  std::unique_lock Guard(Lock);
  const auto Streams = Current->Streams;
  Guard.unlock();
  for (const std::weak_ptr<Timeline> &Each : Streams)
    if (const auto Line = Each.lock())
      Line->await(Line->end());
}

static void load(CUlib_st &Library) {
  if (std::exchange(Library.IsLoaded, true))
    return;
  waitForDevice();
  std::puts("load");
}

/// CUDA_TEST_REFUSAL is the error. With a file as CUDA_TEST_REFUSAL_WHILE, it
/// comes only if that exists, and removes it.
static CUresult assemble(CUlibrary *Library, const char *Code,
                         std::span<void *> Values) {
  const char *Refusal = std::getenv("CUDA_TEST_REFUSAL");
  const char *While = std::getenv("CUDA_TEST_REFUSAL_WHILE");
  if (Refusal && (!While || std::remove(While) == 0)) {
    std::strcpy(static_cast<char *>(Values[0]), Refusal);
    return CUDA_ERROR_INVALID_PTX;
  }
  if (Values.size() > 2)
    std::strcpy(static_cast<char *>(Values[2]), "Used 8 registers\n");
  *Library = new CUlib_st{Code};
  return CUDA_SUCCESS;
}

static CUresult findKernel(CUkernel *Found, CUlib_st &Library,
                           const std::string &Name) {
  const std::string &Code = Library.Code;
  const size_t Start = Code.find(".entry " + Name + "(");
  if (Start == std::string::npos)
    return CUDA_ERROR_NOT_FOUND;
  *Found = &(Library.Kernels[Name] = {
                 &Library,
                 {Name, Code.substr(Start, Code.find(')', Start) - Start),
                  Code.find(".reqntid") != std::string::npos,
                  Code.find(".maxntid 1024") != std::string::npos}});
  return CUDA_SUCCESS;
}

/// A kernel named `heavy` has too many registers for the largest block.
static unsigned maxThreads(const CUfunc_st &Function) {
  return Function.Name == "heavy" && !Function.IsBounded ? 512 : 1024;
}

static CUdeviceptr allocate(size_t Size, CUmemorytype Type) {
  void *Start = std::aligned_alloc(256, (Size + 255) / 256 * 256);
  std::memset(Start, 0, Size);
  const std::scoped_lock Guard(Lock);
  return Memory.emplace(CUdeviceptr(Start), Block{Size, Type}).first->first;
}
static CUresult release(CUdeviceptr Address, CUmemorytype Type) {
  waitForDevice();
  const std::scoped_lock Guard(Lock);
  if (!Memory.contains(Address) || Memory[Address].Type != Type)
    return CUDA_ERROR_INVALID_VALUE;
  std::printf("free %zu\n", Memory.extract(Address).mapped().Size);
  std::free(at(Address));
  return CUDA_SUCCESS;
}
/// Nothing for pageable memory.
static std::optional<CUmemorytype> typeAt(CUdeviceptr Address) {
  const std::scoped_lock Guard(Lock);
  auto Holder = Memory.upper_bound(Address);
  if (Holder == Memory.begin() ||
      Address - (--Holder)->first >= Holder->second.Size)
    return std::nullopt;
  return Holder->second.Type;
}

/// Pageable memory is read and written during the call: a small source at once,
/// and anything else when the stream has come that far.
static void copy(CUdeviceptr To, CUdeviceptr From, size_t Size,
                 CUstream Stream) {
  if (typeAt(To) && typeAt(From)) {
    Stream->Line->add([=] { std::memmove(at(To), at(From), Size); });
  } else if (typeAt(To) && Size <= 65536) {
    Stream->Line->add(
        [=, Staged = std::string(static_cast<char *>(at(From)), Size)] {
          std::memcpy(at(To), Staged.data(), Size);
        });
  } else {
    Stream->finish();
    std::memmove(at(To), at(From), Size);
  }
}
static void copyBox(const CUDA_MEMCPY3D &Box, CUstream Stream) {
  for (size_t Z = 0; Z < Box.Depth; ++Z)
    for (size_t Y = 0; Y < Box.Height; ++Y)
      copy(Box.dstDevice + (((Z * Box.dstHeight) + Y) * Box.dstPitch),
           Box.srcDevice + (((Z * Box.srcHeight) + Y) * Box.srcPitch),
           Box.WidthInBytes, Stream);
}
template <class T>
static void fill(CUdeviceptr To, T Value, size_t Count, CUstream Stream) {
  Stream->Line->add(
      [=] { std::fill_n(static_cast<T *>(at(To)), Count, Value); });
}

static void imitate(const CUfunc_st &Function, void **Values, CUstream Stream) {
  if (Function.Name == "repeat") {
    const auto Word = [&](int I) {
      return *static_cast<uint64_t *>(Values[I]);
    };
    Stream->Line->add([Start = static_cast<char *>(at(Word(0))),
                       Period = 16 * Word(1), Size = 16 * Word(2)] {
      for (size_t I = Period; I < Size; ++I)
        Start[I] = Start[I - Period];
    });
  }
  if (Function.Name != "add" && Function.Name != "spin")
    return;
  int *Data = *static_cast<int **>(Values[0]);
  if (Function.Name == "add")
    Stream->Line->add(
        [=, Value = *static_cast<int *>(Values[1])] { *Data += Value; });
  else
    Stream->Line->add([=] {
      std::atomic_ref(Data[1]).store(1);
      while (!std::atomic_ref(Data[0]))
        std::this_thread::yield();
    });
}

static bool isOld(CUdevice Device) {
  return Device != 0 && !std::getenv("CUDA_TEST_TWINS");
}

static int attribute(CUdevice_attribute Which, CUdevice Device) {
  const std::map<int, int> Known = {{ours::MaxThreadsPerBlock, 1024},
                                    {ours::MaxBlockX, 1024},
                                    {ours::MaxBlockX + 1, 1024},
                                    {ours::MaxBlockX + 2, 64},
                                    {ours::MaxGridX, INT32_MAX},
                                    {ours::MaxGridX + 1, 65535},
                                    {ours::MaxGridX + 2, 65535},
                                    {ours::SharedOnRequest, 232448},
                                    {ours::WarpSize, 32},
                                    {ours::Multiprocessors, 132},
                                    {ours::MapsHostMemory, 1},
                                    {ours::ManagesMemory, !isOld(Device)},
                                    {ours::ArchMajor, isOld(Device) ? 6 : 9},
                                    {ours::MaxPitch, INT32_MAX},
                                    {ours::TextureAlignment, 512}};
  return Known.contains(Which) ? Known.at(Which) : 0;
}

static void printLaunch(const CUfunc_st &Function, void **Values) {
  size_t Index = 0;
  for (size_t At = 0;
       (At = Function.Parameters.find(".param ", At)) != std::string::npos;
       ++At, ++Index) {
    const std::string Line =
        Function.Parameters.substr(At, Function.Parameters.find('\n', At) - At);
    if (Line.starts_with(".param .u32"))
      std::printf(" %u", *static_cast<uint32_t *>(Values[Index]));
    if (Line.ends_with("[" + std::to_string(sizeof(spirv_bridge_ptx_range)) +
                       "]")) {
      const auto &Range = *static_cast<spirv_bridge_ptx_range *>(Values[Index]);
      std::printf(" from group %lu,%lu,%lu of %lu,%lu,%lu offset %lu",
                  Range.first_group[0], Range.first_group[1],
                  Range.first_group[2], Range.num_groups[0],
                  Range.num_groups[1], Range.num_groups[2],
                  Range.global_offset[0]);
    }
  }
  std::puts(Function.IsFixed ? " fixed" : "");
}

/// A kernel that is not loaded would make the real one wait for the device.
static CUresult launch(const CUkern_st &Kernel, const CUlaunchConfig &How,
                       void **Values) {
  const auto &[X, Y, Z, BX, BY, BZ, Shared, Stream, Attributes, NumAttributes] =
      How;
  const CUfunc_st &Function = Kernel.Function;
  if (Y > 65535 || Z > 65535 || Shared > 232448 || !Kernel.Library->IsLoaded)
    return CUDA_ERROR_INVALID_VALUE;
  // On a GPU this would be a race.
  if (NumAttributes != 0 &&
      Attributes->value.programmaticStreamSerializationAllowed &&
      Kernel.Library->Code.find("griddepcontrol.wait") == std::string::npos)
    return CUDA_ERROR_INVALID_VALUE;
  if (BX * BY * BZ > maxThreads(Function))
    return CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
  if (std::getenv("CUDA_TEST_FAULT"))
    Sticky = CUDA_ERROR_ILLEGAL_ADDRESS;
  std::printf("priority %d launches %s grid %u,%u,%u block %u,%u,%u shared %u:",
              Stream->Priority, Function.Name.c_str(), X, Y, Z, BX, BY, BZ,
              Shared);
  printLaunch(Function, Values);
  imitate(Function, Values, Stream);
  return CUDA_SUCCESS;
}

// The real driver crashes in a child of fork.
#define ANYWHERE(Name, Parameters, ...)                                        \
  extern "C" CUresult Name Parameters {                                        \
    if (Process != 0 && Process != getpid())                                   \
      std::abort();                                                            \
    __VA_ARGS__;                                                               \
    return CUDA_SUCCESS;                                                       \
  }
#define IN_CONTEXT(Name, Parameters, ...)                                      \
  ANYWHERE(Name, Parameters, if (!Current) return CUDA_ERROR_INVALID_CONTEXT;  \
           __VA_ARGS__)

// clang-format off
ANYWHERE(cuInit, (unsigned), Process = getpid(), std::setvbuf(stdout, nullptr, _IOLBF, 0))
ANYWHERE(cuDriverGetVersion, (int *Version), *Version = 13000)
ANYWHERE(cuGetErrorName, (CUresult Status, const char **Name),
         *Name = Status == CUDA_ERROR_ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS" : "CUDA_ERROR_OTHER")
ANYWHERE(cuGetErrorString, (CUresult Status, const char **Words),
         *Words = Status == CUDA_ERROR_ILLEGAL_ADDRESS ? "an illegal memory access" : "another error")
ANYWHERE(cuDeviceGetCount, (int *Count), *Count = std::size(Contexts))
ANYWHERE(cuDeviceGet, (CUdevice *Device, int Ordinal), *Device = Ordinal)
ANYWHERE(cuDeviceGetName, (char *Name, int Size, CUdevice Device),
         std::snprintf(Name, Size, "%s test GPU", isOld(Device) ? "Old" : "New"))
ANYWHERE(cuDeviceGetUuid, (CUuuid *Id, CUdevice Device), std::memset(Id, Device, sizeof *Id))
ANYWHERE(cuDeviceTotalMem, (size_t *Size, CUdevice), *Size = 1 << 30)
ANYWHERE(cuDeviceGetAttribute, (int *Value, CUdevice_attribute Which, CUdevice Device),
         *Value = attribute(Which, Device))
ANYWHERE(cuDevicePrimaryCtxRetain, (CUcontext *Context, CUdevice Device), *Context = &Contexts[Device])
ANYWHERE(cuCtxGetCurrent, (CUcontext *Context), *Context = Current)
ANYWHERE(cuCtxSetCurrent, (CUcontext Context), Current = Context)
IN_CONTEXT(cuCtxGetLimit, (size_t *Size, CUlimit), *Size = Current->Stack)
IN_CONTEXT(cuCtxSetLimit, (CUlimit, size_t Size), waitForDevice(), std::printf("stack %zu\n", Current->Stack = Size))
IN_CONTEXT(cuCtxGetStreamPriorityRange, (int *Lowest, int *Highest), *Lowest = 0, *Highest = -5)

IN_CONTEXT(cuMemAlloc, (CUdeviceptr *Address, size_t Size), *Address = allocate(Size, CU_MEMORYTYPE_DEVICE))
IN_CONTEXT(cuMemAllocManaged, (CUdeviceptr *Address, size_t Size, unsigned),
           *Address = allocate(Size, CU_MEMORYTYPE_DEVICE))
IN_CONTEXT(cuMemAllocHost, (void **Address, size_t Size), *Address = at(allocate(Size, CU_MEMORYTYPE_HOST)))
IN_CONTEXT(cuMemAllocAsync, (CUdeviceptr *Address, size_t Size, CUstream),
           *Address = 256, std::printf("allocate %zu in the stream\n", Size))
IN_CONTEXT(cuMemFreeAsync, (CUdeviceptr, CUstream), std::puts("free in the stream"))
IN_CONTEXT(cuMemFree, (CUdeviceptr Address), return release(Address, CU_MEMORYTYPE_DEVICE))
IN_CONTEXT(cuMemFreeHost, (void *Address), return release(CUdeviceptr(Address), CU_MEMORYTYPE_HOST))
ANYWHERE(cuPointerGetAttributes, (unsigned, CUpointer_attribute *, void **Types, CUdeviceptr Address),
         *static_cast<CUmemorytype *>(Types[0]) = typeAt(Address).value_or(CUmemorytype()))
IN_CONTEXT(cuMemcpyAsync, (CUdeviceptr To, CUdeviceptr From, size_t Size, CUstream On), copy(To, From, Size, On))
IN_CONTEXT(cuMemcpy3DAsync, (const CUDA_MEMCPY3D *Box, CUstream On), copyBox(*Box, On))
IN_CONTEXT(cuMemsetD8Async, (CUdeviceptr To, unsigned char Value, size_t Count, CUstream On), fill(To, Value, Count, On))
IN_CONTEXT(cuMemsetD16Async, (CUdeviceptr To, unsigned short Value, size_t Count, CUstream On), fill(To, Value, Count, On))
IN_CONTEXT(cuMemsetD32Async, (CUdeviceptr To, unsigned Value, size_t Count, CUstream On), fill(To, Value, Count, On))

ANYWHERE(cuDeviceGetTexture1DLinearMaxWidth, (size_t *Most, CUarray_format, unsigned, CUdevice), *Most = 1 << 28)
IN_CONTEXT(cuTexObjectCreate, (CUtexObject *Texture, const CUDA_RESOURCE_DESC *Memory, const CUDA_TEXTURE_DESC *,
                               const CUDA_RESOURCE_VIEW_DESC *), *Texture = Memory->res.linear.devPtr)
IN_CONTEXT(cuTexObjectDestroy, (CUtexObject), )

IN_CONTEXT(cuStreamCreateWithPriority, (CUstream *Stream, unsigned, int Priority), *Stream = createStream(Priority))
ANYWHERE(cuStreamDestroy, (CUstream Stream), delete Stream)
ANYWHERE(cuStreamSynchronize, (CUstream Stream), Stream->finish(); return Sticky)
ANYWHERE(cuStreamQuery, (CUstream Stream),
         return Stream->Line->hasReached(Stream->Line->end()) ? Sticky.load() : CUDA_ERROR_NOT_READY)
IN_CONTEXT(cuStreamWaitEvent, (CUstream Stream, CUevent Event, unsigned),
           std::printf("priority %d waits for an event\n", Stream->Priority);
           Stream->Line->add([Then = *Event] { Then.Line->await(Then.Place); }))
IN_CONTEXT(cuEventCreate, (CUevent *Event, unsigned), *Event = new CUevent_st)
IN_CONTEXT(cuEventRecord, (CUevent Event, CUstream Stream),
           *Event = {Stream->Line, Stream->Line->end(), float(++Ticks)})
ANYWHERE(cuEventQuery, (CUevent Event),
         return Event->Line->hasReached(Event->Place) ? Sticky.load() : CUDA_ERROR_NOT_READY)
ANYWHERE(cuEventSynchronize, (CUevent Event), Event->Line->await(Event->Place); return Sticky)
ANYWHERE(cuEventElapsedTime, (float *Time, CUevent From, CUevent To), *Time = To->Time - From->Time)

ANYWHERE(cuLibraryLoadData, (CUlibrary *Library, const void *Code, CUjit_option *, void **Values, unsigned Count,
                             CUlibraryOption *, void **, unsigned),
         return assemble(Library, static_cast<const char *>(Code), {Values, Count}))
IN_CONTEXT(cuLibraryUnload, (CUlibrary Library), if (Library->IsLoaded) waitForDevice(); delete Library)
ANYWHERE(cuLibraryGetKernel, (CUkernel *Kernel, CUlibrary Library, const char *Name),
         return findKernel(Kernel, *Library, Name))
IN_CONTEXT(cuKernelGetFunction, (CUfunction *Function, CUkernel Kernel),
           load(*Kernel->Library), *Function = &Kernel->Function)
IN_CONTEXT(cuLibraryGetGlobal, (CUdeviceptr *Address, size_t *, CUlibrary Library, const char *Name),
           if (Library->Code.find(std::string(" ") + Name) == std::string::npos) return CUDA_ERROR_NOT_FOUND;
           load(*Library);
           *Address = CUdeviceptr(Library->Variables[Name]);
           std::printf("variable %s\n", Name))
IN_CONTEXT(cuFuncGetAttribute, (int *Value, CUfunction_attribute Which, CUfunction Function),
           *Value = Which == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? maxThreads(*Function) : 0)
IN_CONTEXT(cuFuncSetAttribute, (CUfunction, CUfunction_attribute, int), )
ANYWHERE(cuLaunchKernelEx, (const CUlaunchConfig *How, CUfunction Kernel, void **Values, void **),
         return launch(*reinterpret_cast<CUkernel>(Kernel), *How, Values))
// clang-format on
// NOLINTEND(readability-identifier-naming)
