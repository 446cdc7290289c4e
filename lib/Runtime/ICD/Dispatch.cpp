// The table through which the ICD loader calls the driver, and the functions of
// extensions.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ICD/Launches.h"
#include "ICD/Program.h"

#include <CL/cl_icd.h>

using namespace spirv_bridge;
using namespace spirv_bridge::icd;

// clang-format off
#define SPIRV_BRIDGE_ENTRY_POINTS(X)                                           \
  X(BuildProgram) X(CloneKernel) X(CompileProgram) X(CreateBuffer)             \
  X(CreateBufferWithProperties) X(CreateCommandQueue)                          \
  X(CreateCommandQueueWithProperties) X(CreateContext)                         \
  X(CreateContextFromType) X(CreateImage) X(CreateImage2D) X(CreateImage3D)    \
  X(CreateImageWithProperties) X(CreateKernel) X(CreateKernelsInProgram)       \
  X(CreateProgramWithBinary) X(CreateProgramWithBuiltInKernels)                \
  X(CreateProgramWithIL) X(CreateProgramWithSource) X(CreateSampler)           \
  X(CreateSamplerWithProperties) X(CreateSubBuffer) X(CreateUserEvent)         \
  X(EnqueueBarrier) X(EnqueueBarrierWithWaitList) X(EnqueueCopyBuffer)         \
  X(EnqueueCopyBufferRect) X(EnqueueCopyBufferToImage) X(EnqueueCopyImage)     \
  X(EnqueueCopyImageToBuffer) X(EnqueueFillBuffer) X(EnqueueFillImage)         \
  X(EnqueueMapBuffer) X(EnqueueMapImage) X(EnqueueMarker)                      \
  X(EnqueueMarkerWithWaitList) X(EnqueueMigrateMemObjects)                     \
  X(EnqueueNDRangeKernel) X(EnqueueReadBuffer) X(EnqueueReadBufferRect)        \
  X(EnqueueReadImage) X(EnqueueSVMFree) X(EnqueueSVMMap) X(EnqueueSVMMemFill)  \
  X(EnqueueSVMMemcpy) X(EnqueueSVMMigrateMem) X(EnqueueSVMUnmap)               \
  X(EnqueueTask) X(EnqueueUnmapMemObject) X(EnqueueWaitForEvents)              \
  X(EnqueueWriteBuffer) X(EnqueueWriteBufferRect) X(EnqueueWriteImage)         \
  X(Finish) X(Flush) X(GetCommandQueueInfo) X(GetContextInfo)                  \
  X(GetDeviceAndHostTimer) X(GetDeviceIDs) X(GetDeviceInfo) X(GetEventInfo)    \
  X(GetEventProfilingInfo) X(GetExtensionFunctionAddress)                      \
  X(GetExtensionFunctionAddressForPlatform) X(GetHostTimer) X(GetImageInfo)    \
  X(GetKernelArgInfo) X(GetKernelInfo) X(GetKernelSubGroupInfo)                \
  X(GetKernelWorkGroupInfo) X(GetMemObjectInfo) X(GetPlatformInfo)             \
  X(GetProgramBuildInfo) X(GetProgramInfo) X(GetSamplerInfo)                   \
  X(GetSupportedImageFormats) X(LinkProgram) X(ReleaseCommandQueue)            \
  X(ReleaseContext) X(ReleaseDevice) X(ReleaseEvent) X(ReleaseKernel)          \
  X(ReleaseMemObject) X(ReleaseProgram) X(ReleaseSampler)                      \
  X(RetainCommandQueue) X(RetainContext) X(RetainDevice) X(RetainEvent)        \
  X(RetainKernel) X(RetainMemObject) X(RetainProgram) X(RetainSampler)         \
  X(SVMAlloc) X(SVMFree) X(SetContextDestructorCallback) X(SetEventCallback)   \
  X(SetKernelArg) X(SetKernelArgSVMPointer) X(SetKernelExecInfo)               \
  X(SetMemObjectDestructorCallback) X(SetProgramSpecializationConstant)        \
  X(SetUserEventStatus) X(UnloadCompiler) X(UnloadPlatformCompiler)            \
  X(WaitForEvents)
// clang-format on

namespace {

/// Of the candidates, the type whose handle this is.
template <class Handle, class First, class... Others> auto objectWith() {
  if constexpr (std::is_same_v<Handle, typename First::Handle>)
    return std::type_identity<First>();
  else
    return objectWith<Handle, Others...>();
}

struct Absence {
  const char *Function;
  cl_int Code;
  const char *Cause;
};

/// Makes an entry check its first handle, and then fail. `Describe` gives the
/// Absence; being a lambda's type, it makes a function for each entry.
template <class Describe, class Result, class Handle, class... Rest>
void leaveOut(Result (*&Entry)(Handle, Rest...), Describe) {
  using Object = typename decltype(objectWith<Handle, Device, Context, Queue,
                                              Memory, Program>())::type;
  Entry = [](Handle First, [[maybe_unused]] Rest... Others) -> Result {
    const Absence Why = Describe()();
    const cl_int Code = with<Object>(
        First, [&](Object &) { refuse(Why.Code, Why.Cause); }, Why.Function);
    if constexpr (std::is_pointer_v<Result>) {
      if (cl_int *Status = std::get<sizeof...(Rest) - 1>(std::tie(Others...)))
        *Status = Code;
      return nullptr;
    } else {
      return Code;
    }
  };
}

/// The loader calls through the table without looking, so the functions of
/// absent features need entries too.
void addAbsent(cl_icd_dispatch &Table) {
#define FAILS(Name, Code, Cause)                                               \
  leaveOut(Table.Name, [] { return Absence{#Name, Code, Cause}; })
#define LACKS(Name, What)                                                      \
  FAILS(Name, CL_INVALID_OPERATION, "the driver has no " What)
  LACKS(clCreatePipe, "pipes");
  FAILS(clGetPipeInfo, CL_INVALID_MEM_OBJECT, "it is not a pipe");
  LACKS(clEnqueueNativeKernel, "native kernels");
  LACKS(clSetDefaultDeviceCommandQueue, "queues on the device");
  LACKS(clSetCommandQueueProperty, "way to change a queue");
  LACKS(clSetProgramReleaseCallback, "callbacks for programs");
  FAILS(clCreateSubDevices, CL_INVALID_VALUE, "the device cannot be divided");
  FAILS(clCreateSubDevicesEXT, CL_INVALID_VALUE,
        "the device cannot be divided");

  LACKS(clCreateEventFromEGLSyncKHR, "sharing with EGL");
  LACKS(clCreateFromEGLImageKHR, "sharing with EGL");
  LACKS(clEnqueueAcquireEGLObjectsKHR, "sharing with EGL");
  LACKS(clEnqueueReleaseEGLObjectsKHR, "sharing with EGL");
  LACKS(clCreateEventFromGLsyncKHR, "sharing with OpenGL");
  LACKS(clCreateFromGLBuffer, "sharing with OpenGL");
  LACKS(clCreateFromGLRenderbuffer, "sharing with OpenGL");
  LACKS(clCreateFromGLTexture, "sharing with OpenGL");
  LACKS(clCreateFromGLTexture2D, "sharing with OpenGL");
  LACKS(clCreateFromGLTexture3D, "sharing with OpenGL");
  LACKS(clEnqueueAcquireGLObjects, "sharing with OpenGL");
  LACKS(clEnqueueReleaseGLObjects, "sharing with OpenGL");
  LACKS(clGetGLObjectInfo, "sharing with OpenGL");
  LACKS(clGetGLTextureInfo, "sharing with OpenGL");
  Table.clGetGLContextInfoKHR = [](auto...) { return CL_INVALID_OPERATION; };
#undef LACKS
#undef FAILS
}

cl_icd_dispatch makeTable() {
  cl_icd_dispatch Table{};
#define X(Name) Table.cl##Name = cl##Name;
  SPIRV_BRIDGE_ENTRY_POINTS(X)
#undef X
  Table.clGetPlatformIDs = clIcdGetPlatformIDsKHR;
  Table.clGetKernelSubGroupInfoKHR = clGetKernelSubGroupInfo;
  Table.clRetainDeviceEXT = clRetainDevice;
  Table.clReleaseDeviceEXT = clReleaseDevice;
  addAbsent(Table);
  return Table;
}

} // namespace

const void *icd::dispatchTable() {
  static const cl_icd_dispatch Table = makeTable();
  return &Table;
}

void *clGetExtensionFunctionAddress(const char *Name) {
#define AS(Text, Function) {Text, reinterpret_cast<void *>(Function)}
#define OWN(Function) AS(#Function, Function)
  const std::pair<std::string_view, void *> Functions[] = {
      OWN(clIcdGetPlatformIDsKHR),
      OWN(clGetPlatformInfo),
      OWN(clHostMemAllocINTEL),
      OWN(clDeviceMemAllocINTEL),
      OWN(clSharedMemAllocINTEL),
      OWN(clMemFreeINTEL),
      OWN(clMemBlockingFreeINTEL),
      OWN(clGetMemAllocInfoINTEL),
      OWN(clSetKernelArgMemPointerINTEL),
      OWN(clEnqueueMemcpyINTEL),
      OWN(clEnqueueMemFillINTEL),
      OWN(clEnqueueMemsetINTEL),
      OWN(clEnqueueMigrateMemINTEL),
      OWN(clEnqueueMemAdviseINTEL),
      AS("clEnqueueReadGlobalVariableINTEL", enqueueReadVariable),
      AS("clEnqueueWriteGlobalVariableINTEL", enqueueWriteVariable),
      AS("clCreateCommandQueueWithPropertiesKHR",
         clCreateCommandQueueWithProperties),
      AS("clCreateProgramWithILKHR", clCreateProgramWithIL),
      AS("clGetKernelSubGroupInfoKHR", clGetKernelSubGroupInfo)};
#undef OWN
#undef AS
  for (const auto &[Known, Address] : Functions)
    if (Name && Known == Name)
      return Address;
  return nullptr;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id Handle,
                                               const char *Name) {
  return with<Platform>(Handle, nullptr, [&](Platform &) {
    return clGetExtensionFunctionAddress(Name);
  });
}

cl_int clUnloadCompiler() { return CL_SUCCESS; }
