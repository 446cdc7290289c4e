// A kernel's arguments and launches, and the commands on a program's variables.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ICD/Launches.h"

#include "ICD/Enqueue.h"
#include "ICD/Images.h"
#include "ICD/Program.h"

#include <algorithm>

using namespace spirv_bridge;
using namespace spirv_bridge::icd;
using core::Dependencies;
using core::ParameterKind;

namespace {

constexpr cl_command_type ReadVariableCommand = 0x418E,
                          WriteVariableCommand = 0x418F;

void set(Kernel &Changed, cl_uint Index, const core::Argument &Given,
         const std::shared_ptr<const void> &Owner = nullptr) {
  const std::scoped_lock Guard(Changed.Lock);
  Changed.Arguments.set(Index, Given, Owner);
}

void setBuffer(Kernel &Changed, cl_uint Index, size_t Size, const void *Value) {
  require(Size == sizeof(cl_mem), CL_INVALID_ARG_SIZE,
          "the argument takes a cl_mem");
  cl_mem Handle = nullptr;
  if (Value)
    std::memcpy(static_cast<void *>(&Handle), Value, sizeof(cl_mem));
  const core::BufferPtr Buffer =
      Handle ? findBuffer(Changed.Home, Handle)->Core : nullptr;
  const void *Address = Buffer ? Buffer->address() : nullptr;
  set(Changed, Index, {ParameterKind::Pointer, &Address, sizeof Address},
      Buffer);
}

bool hasSVM(const Context &Home) {
  return std::ranges::any_of(Home.Devices, &Device::hasSVM);
}

core::LaunchShape readShape(cl_uint Dimensions, const size_t *Offset,
                            const size_t *Global, const size_t *Local) {
  require(Dimensions >= 1 && Dimensions <= 3, CL_INVALID_WORK_DIMENSION,
          "a launch has 1 to 3 dimensions");
  core::LaunchShape Shape{Dimensions};
  if (Local)
    Shape.Local = {1, 1, 1};
  for (cl_uint Axis = 0; Axis < Dimensions; ++Axis) {
    Shape.Global[Axis] = Global ? Global[Axis] : 0;
    if (Offset)
      Shape.Offset[Axis] = Offset[Axis];
    if (Local)
      (*Shape.Local)[Axis] = Local[Axis];
  }
  return Shape;
}

void requireUniformGroups(const Kernel &Launched,
                          const core::LaunchShape &Shape) {
  const auto &Local =
      Shape.Local ? Shape.Local : Launched.Info->Requires.WorkGroupSize;
  for (size_t Axis = 0; Local && Axis < Shape.Dimensions; ++Axis)
    if (const size_t Side = (*Local)[Axis];
        Side != 0 && Shape.Global[Axis] % Side != 0)
      refuse(CL_INVALID_WORK_GROUP_SIZE,
             "kernel '" + Launched.Info->Name + "': global size " +
                 core::toText(Shape.Global) +
                 " is not a multiple of work-group size " +
                 core::toText(*Local) +
                 "; uneven work-groups need -cl-std=CL3.0, and no "
                 "-cl-uniform-work-group-size");
}

core::EventPtr launch(Queue &On, Dependencies After, Kernel &Launched,
                      const core::LaunchShape &Shape) {
  if (Launched.NeedsUniformGroups)
    requireUniformGroups(Launched, Shape);
  const std::scoped_lock Guard(Launched.Lock);
  return Launched.on(On.Target).launch(*On.Core, After, Shape,
                                       Launched.Arguments, core::Pointers::Any);
}

core::VariablePtr findVariable(const Queue &On, cl_program Handle,
                               const char *Name, const void *Other) {
  const Ref<Program> Whole = findIn<Program>(On.Home, Handle);
  require(Name && Other, CL_INVALID_VALUE, "the name or the pointer is null");
  return Whole->executableFor(On.Target)->variable(Name);
}

} // namespace

cl_int clSetKernelArg(cl_kernel Handle, cl_uint Index, size_t Size,
                      const void *Value) {
  return with<Kernel>(Handle, [&](Kernel &Changed) {
    const std::vector<core::Parameter> &Parameters = Changed.Info->Parameters;
    // The core refuses an index that is out of range.
    const ParameterKind Kind = Index < Parameters.size()
                                   ? Parameters[Index].Kind
                                   : ParameterKind::Value;
    if (Kind == ParameterKind::Pointer)
      return setBuffer(Changed, Index, Size, Value);
    if (Kind == ParameterKind::Opaque) {
      const auto [Given, Owner] =
          readOpaqueArgument(Changed.Home, Parameters[Index], Size, Value);
      return set(Changed, Index, {Kind, &Given, sizeof Given}, Owner);
    }
    require(Kind != ParameterKind::LocalMemory || !Value, CL_INVALID_ARG_VALUE,
            "an argument for local memory takes only a size");
    set(Changed, Index, {Kind, Value, Size});
  });
}

cl_int clSetKernelArgMemPointerINTEL(cl_kernel Handle, cl_uint Index,
                                     const void *Pointer) {
  return with<Kernel>(Handle, [&](Kernel &Changed) {
    set(Changed, Index, {ParameterKind::Pointer, &Pointer, sizeof Pointer});
  });
}

cl_int clSetKernelArgSVMPointer(cl_kernel Handle, cl_uint Index,
                                const void *Pointer) {
  return with<Kernel>(Handle, [&](Kernel &Changed) {
    require(hasSVM(*Changed.Home), CL_INVALID_OPERATION,
            "no device has shared virtual memory");
    set(Changed, Index, {ParameterKind::Pointer, &Pointer, sizeof Pointer});
  });
}

cl_int clSetKernelExecInfo(cl_kernel Handle, cl_kernel_exec_info What,
                           size_t Size, const void *Value) {
  // Every kernel reaches all allocations, so there is nothing to keep.
  return with<Kernel>(Handle, [&](Kernel &Changed) {
    require(Value || Size == 0, CL_INVALID_VALUE, "the value is null");
    switch (What) {
    case CL_KERNEL_EXEC_INFO_SVM_PTRS:
      require(hasSVM(*Changed.Home), CL_INVALID_OPERATION,
              "no device has shared virtual memory");
      [[fallthrough]];
    case CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL:
      return require(Size % sizeof(void *) == 0, CL_INVALID_VALUE,
                     "the value is not a list of pointers");
    case CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM:
    case CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL:
    case CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL:
    case CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL:
      require(Size == sizeof(cl_bool), CL_INVALID_VALUE,
              "the value is not a cl_bool");
      return require(What != CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM ||
                         !*static_cast<const cl_bool *>(Value),
                     CL_INVALID_OPERATION, "no device has fine-grained SVM");
    default:
      refuse(CL_INVALID_VALUE, "the setting is unknown");
    }
  });
}

cl_int clEnqueueNDRangeKernel(cl_command_queue Handle, cl_kernel Launched,
                              cl_uint Dimensions, const size_t *Offset,
                              const size_t *Global, const size_t *Local,
                              cl_uint Count, const cl_event *WaitList,
                              cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    const Ref<Kernel> Found = findIn<Kernel>(On.Home, Launched);
    return launch(On, After, *Found,
                  readShape(Dimensions, Offset, Global, Local));
  };
  return enqueue(Handle, CL_COMMAND_NDRANGE_KERNEL, {Count, WaitList, Result},
                 Submit);
}

cl_int clEnqueueTask(cl_command_queue Handle, cl_kernel Launched, cl_uint Count,
                     const cl_event *WaitList, cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    return launch(On, After, *findIn<Kernel>(On.Home, Launched),
                  {.Local = core::Size3{1, 1, 1}});
  };
  return enqueue(Handle, CL_COMMAND_TASK, {Count, WaitList, Result}, Submit);
}

cl_int icd::enqueueReadVariable(cl_command_queue Handle, cl_program Whole,
                                const char *Name, cl_bool Blocks, size_t Size,
                                size_t Offset, void *To, cl_uint Count,
                                const cl_event *WaitList, cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    return findVariable(On, Whole, Name, To)
        ->read(*On.Core, After, To, Size, Offset);
  };
  return enqueue(Handle, ReadVariableCommand, {Count, WaitList, Result, Blocks},
                 Submit, "clEnqueueReadGlobalVariableINTEL");
}

cl_int icd::enqueueWriteVariable(cl_command_queue Handle, cl_program Whole,
                                 const char *Name, cl_bool Blocks, size_t Size,
                                 size_t Offset, const void *From, cl_uint Count,
                                 const cl_event *WaitList, cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    return findVariable(On, Whole, Name, From)
        ->write(*On.Core, After, From, Size, Offset);
  };
  return enqueue(Handle, WriteVariableCommand,
                 {Count, WaitList, Result, Blocks}, Submit,
                 "clEnqueueWriteGlobalVariableINTEL");
}
