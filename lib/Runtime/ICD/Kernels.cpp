// Makes kernels, and answers queries about them. Launches.cpp runs them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ICD/Program.h"

#include <algorithm>

using namespace spirv_bridge;
using namespace spirv_bridge::icd;

namespace {

std::string attributesOf(const std::string &Kernel, const Code &Unit) {
  const std::string Lines = "\n" + Unit.Attributes, Label = "\n" + Kernel + " ";
  const size_t Found = Lines.find(Label);
  if (Found == std::string::npos)
    return "";
  const size_t Start = Found + Label.size();
  return Lines.substr(Start, Lines.find('\n', Start) - Start);
}

/// Needs the program's lock.
Ref<Kernel> makeKernel(Program &Whole, const std::string &Name) {
  const Build &First = Whole.anyExecutable();
  const core::KernelInfoPtr Info = core::findKernel(First.Module, Name);
  for (const auto &[Target, Built] : Whole.Builds) {
    if (!Built.Executable)
      continue;
    const core::KernelInfo *Its = Built.Module->find(Name);
    require(Its && std::ranges::equal(Its->Parameters, Info->Parameters,
                                      [](const auto &A, const auto &B) {
                                        return A.Kind == B.Kind &&
                                               A.Size == B.Size;
                                      }),
            CL_INVALID_KERNEL_DEFINITION,
            "the kernel's parameters differ between the devices");
  }
  return Ref<Kernel>::make(Whole, Info, *First.Binary);
}

/// The devices that have an executable.
DeviceList devicesOf(Program &Whole) {
  const std::scoped_lock Guard(Whole.Lock);
  DeviceList Built = Whole.Devices;
  std::erase_if(Built,
                [&](Device *Each) { return !Whole.Builds[Each].Executable; });
  return Built;
}

Device &deviceFor(const Kernel &Asked, cl_device_id Handle) {
  if (Handle)
    return findAmong(Asked.Owner->Devices, Handle);
  const DeviceList Built = devicesOf(*Asked.Owner);
  require(Built.size() == 1, CL_INVALID_DEVICE,
          "the kernel has several devices, and none is named");
  return *Built.front();
}

size_t subGroupSizeOf(const core::Kernel &Built) {
  return Built.native()->subGroupSize(
      Built.info()->Requires.WorkGroupSize.value_or(
          core::Size3{Built.maxWorkGroupSize(), 1, 1}));
}

/// All zero if no work-group has that many sub-groups.
core::Size3 groupWith(const core::Kernel &Built, size_t SubGroups) {
  if (SubGroups == 0 || SubGroups > Built.maxWorkGroupSize())
    return {};
  const core::Size3 Local = Built.info()->Requires.WorkGroupSize.value_or(
      core::Size3{SubGroups * subGroupSizeOf(Built), 1, 1});
  return core::multiply(Local) <= Built.maxWorkGroupSize() &&
                 Built.native()->countSubGroups(Local) == SubGroups
             ? Local
             : core::Size3{};
}

/// Of a list of one to three sizes.
size_t dimensionsIn(size_t Bytes) {
  require(Bytes != 0 && Bytes <= sizeof(core::Size3) &&
              Bytes % sizeof(size_t) == 0,
          CL_INVALID_VALUE, "a work-group size has one to three dimensions");
  return Bytes / sizeof(size_t);
}

} // namespace

Kernel::Kernel(Program &From, core::KernelInfoPtr Info, const Code &Unit)
    : Home(From.Home), Owner(From), Info(Info),
      Attributes(attributesOf(Info->Name, Unit)),
      NeedsUniformGroups(Unit.hasOption("-cl-uniform-work-group-size")),
      Arguments(Info) {
  ++Owner->NumKernels;
}

Kernel::Kernel(const Kernel &Original)
    : Home(Original.Home), Owner(Original.Owner), Info(Original.Info),
      Attributes(Original.Attributes),
      NeedsUniformGroups(Original.NeedsUniformGroups),
      Arguments(Original.Arguments), Compiled(Original.Compiled) {
  ++Owner->NumKernels;
}

core::Kernel &Kernel::on(const Device &Target) {
  const std::scoped_lock Guard(Lock);
  for (const auto &[For, Built] : Compiled)
    if (For == &Target)
      return *Built;
  const core::ProgramPtr Executable = Owner->executableFor(Target);
  const auto Note = [&](const std::string &Text) {
    const std::scoped_lock Logging(Owner->Lock);
    if (std::string &Log = Owner->Builds.at(&Target).Log;
        Log.find(Text) == std::string::npos)
      Log += Text;
  };
  try {
    const core::KernelPtr Built = Executable->kernel(Info->Name);
    Note(asLines(Built->native()->log()));
    return *Compiled.emplace_back(&Target, Built).second;
  } catch (const core::Error &Cause) {
    Note(asLines(Cause.what()));
    throw;
  }
}

cl_kernel clCreateKernel(cl_program Handle, const char *Name, cl_int *Status) {
  return with<Program>(Handle, Status, [&](Program &Whole) {
    std::unique_lock Guard(Whole.Lock);
    Whole.anyExecutable();
    require(Name, CL_INVALID_VALUE, "the name is null");
    Ref<Kernel> Made = makeKernel(Whole, Name);
    Guard.unlock();
    // A kernel that the device cannot run fails only when it is used, since
    // many programs create all their kernels at the start.
    if (const DeviceList Built = devicesOf(Whole); Built.size() == 1)
      Whole.executableFor(*Built.front())->prepare(Name);
    return std::move(Made).publish();
  });
}

cl_int clCreateKernelsInProgram(cl_program Handle, cl_uint Room,
                                cl_kernel *Handles, cl_uint *Count) {
  return with<Program>(Handle, [&](Program &Whole) {
    const std::scoped_lock Guard(Whole.Lock);
    const auto &All = Whole.anyExecutable().Module->kernels();
    require(!Handles || Room >= All.size(), CL_INVALID_VALUE,
            "there is no room for all the kernels");
    std::vector<Ref<Kernel>> Made;
    if (Handles)
      for (const core::KernelInfo &Each : All)
        Made.push_back(makeKernel(Whole, Each.Name));
    for (Ref<Kernel> &Each : Made)
      *Handles++ = std::move(Each).publish();
    if (Count)
      *Count = All.size();
  });
}

cl_kernel clCloneKernel(cl_kernel Handle, cl_int *Status) {
  return with<Kernel>(Handle, Status, [](const Kernel &Original) {
    const std::scoped_lock Guard(Original.Lock);
    return Ref<Kernel>::make(Original).publish();
  });
}

cl_int clRetainKernel(cl_kernel Handle) { return retain<Kernel>(Handle); }

cl_int clReleaseKernel(cl_kernel Handle) { return release<Kernel>(Handle); }

cl_int clGetKernelInfo(cl_kernel Handle, cl_kernel_info What, size_t Room,
                       void *Value, size_t *Size) {
  return with<Kernel>(Handle, [&](Kernel &Asked) {
    const Answer Reply{Room, Value, Size};
    switch (What) {
    case CL_KERNEL_FUNCTION_NAME:
      return Reply.text(Asked.Info->Name);
    case CL_KERNEL_NUM_ARGS:
      return Reply.as<cl_uint>(Asked.Info->Parameters.size());
    case CL_KERNEL_REFERENCE_COUNT:
      return Reply.referenceCount(Asked);
    case CL_KERNEL_CONTEXT:
      return Reply.handle(Asked.Home.get());
    case CL_KERNEL_PROGRAM:
      return Reply.handle(Asked.Owner.get());
    case CL_KERNEL_ATTRIBUTES:
      return Reply.text(Asked.Attributes);
    default:
      Answer::unknown();
    }
  });
}

cl_int clGetKernelArgInfo(cl_kernel Handle, cl_uint Index,
                          cl_kernel_arg_info What, size_t Room, void *Value,
                          size_t *Size) {
  return with<Kernel>(Handle, [&](Kernel &Asked) {
    const Answer Reply{Room, Value, Size};
    require(Index < Asked.Info->Parameters.size(), CL_INVALID_ARG_INDEX,
            "the kernel has no such argument");
    const core::Parameter &Its = Asked.Info->Parameters[Index];
    if (Its.TypeName.empty())
      refuse(CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
    constexpr std::array Spaces{
        CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ADDRESS_GLOBAL,
        CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_ADDRESS_LOCAL,
        CL_KERNEL_ARG_ADDRESS_GLOBAL};
    constexpr std::array Accesses{
        CL_KERNEL_ARG_ACCESS_NONE, CL_KERNEL_ARG_ACCESS_READ_ONLY,
        CL_KERNEL_ARG_ACCESS_WRITE_ONLY, CL_KERNEL_ARG_ACCESS_READ_WRITE};
    switch (What) {
    case CL_KERNEL_ARG_NAME:
      return Reply.text(Its.Name);
    case CL_KERNEL_ARG_TYPE_NAME:
      return Reply.text(Its.TypeName);
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
      return Reply.as<cl_uint>(Spaces.at(size_t(Its.Space)));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
      return Reply.as<cl_uint>(Accesses.at(size_t(Its.Access)));
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
      return Reply.as<cl_bitfield>(
          (Its.IsConst ? CL_KERNEL_ARG_TYPE_CONST : 0) |
          (Its.IsRestrict ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
          (Its.IsVolatile ? CL_KERNEL_ARG_TYPE_VOLATILE : 0));
    default:
      Answer::unknown();
    }
  });
}

cl_int clGetKernelWorkGroupInfo(cl_kernel Handle, cl_device_id Named,
                                cl_kernel_work_group_info What, size_t Room,
                                void *Value, size_t *Size) {
  return with<Kernel>(Handle, [&](Kernel &Asked) {
    const Answer Reply{Room, Value, Size};
    const Device &Target = deviceFor(Asked, Named);
    const std::optional<core::Size3> &Required =
        Asked.Info->Requires.WorkGroupSize;
    switch (What) {
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
      return Reply.list(Required.value_or(core::Size3{}));
    case CL_KERNEL_WORK_GROUP_SIZE:
      return Reply.as<size_t>(Asked.on(Target).maxWorkGroupSize());
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return Reply.as<size_t>(Target.offers("__opencl_c_subgroups")
                                  ? subGroupSizeOf(Asked.on(Target))
                                  : 1);
    case CL_KERNEL_SPILL_MEM_SIZE_INTEL:
    case CL_KERNEL_PRIVATE_MEM_SIZE:
      return Reply.as<cl_ulong>(Asked.on(Target).facts().PrivateMemory);
    case CL_KERNEL_LOCAL_MEM_SIZE: {
      const std::scoped_lock Guard(Asked.Lock);
      // The device's compiler may have dropped variables, or added some.
      return Reply.as<cl_ulong>(std::max(Asked.on(Target).facts().LocalMemory,
                                         Asked.Info->Requires.LocalMemory) +
                                Asked.Arguments.localMemory());
    }
    default:
      Answer::unknown();
    }
  });
}

cl_int clGetKernelSubGroupInfo(cl_kernel Handle, cl_device_id Named,
                               cl_kernel_sub_group_info What, size_t InputSize,
                               const void *Input, size_t Room, void *Value,
                               size_t *Size) {
  return with<Kernel>(Handle, [&](Kernel &Asked) {
    const Answer Reply{Room, Value, Size};
    const Device &Target = deviceFor(Asked, Named);
    require(Target.offers("__opencl_c_subgroups"), CL_INVALID_OPERATION,
            "the device has no sub-groups");
    const auto Given = [&] {
      require(Input, CL_INVALID_VALUE, "the input is null");
      core::Size3 Sizes{1, 1, 1};
      std::copy_n(static_cast<const size_t *>(Input), dimensionsIn(InputSize),
                  Sizes.begin());
      return Sizes;
    };
    switch (What) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
      return Reply.as<size_t>(Asked.on(Target).native()->subGroupSize(Given()));
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
      return Reply.as<size_t>(
          Asked.on(Target).native()->countSubGroups(Given()));
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT: {
      require(InputSize == sizeof(size_t), CL_INVALID_VALUE,
              "the input is not one number");
      core::Size3 Local = groupWith(Asked.on(Target), Given()[0]);
      const size_t Dimensions = Value ? dimensionsIn(Room) : Local.size();
      if (std::any_of(Local.begin() + Dimensions, Local.end(),
                      [](size_t Side) { return Side != 1; }))
        Local = {};
      return Reply.list(std::span(Local).first(Dimensions));
    }
    case CL_KERNEL_MAX_NUM_SUB_GROUPS: {
      const core::Kernel &Built = Asked.on(Target);
      return Reply.as<size_t>(core::divideRoundingUp(Built.maxWorkGroupSize(),
                                                     subGroupSizeOf(Built)));
    }
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS:
      return Reply.as<size_t>(0);
    case CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL:
      return Reply.as<size_t>(Asked.Info->Requires.SubGroupSize.value_or(0));
    default:
      Answer::unknown();
    }
  });
}
