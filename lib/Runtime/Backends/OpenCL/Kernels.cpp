// Programs and kernels on an OpenCL device.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/OpenCL/Images.h"
#include "Binary/BinaryModule.h"
#include "Module/ModuleInfo.h"

namespace spirv_bridge::core::opencl {
namespace {

template <class Handle>
using Owned =
    std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

/// Keeps its source, to be built again for a part that has its own context.
class Program final : public NativeProgram,
                      public std::enable_shared_from_this<Program> {
public:
  Program(Device &Target, std::vector<uint32_t> Words, SpecConstants Constants,
          std::string Options)
      : Target(Target), Words(std::move(Words)),
        Constants(std::move(Constants)), Options(std::move(Options)) {
    instanceIn(Target.home());
  }

  std::shared_ptr<NativeKernel> createKernel(const std::string &Name) override;

  cl_program instanceIn(const Device::Home &In) {
    const std::scoped_lock Guard(Lock);
    if (!Instances.contains(In.Context))
      Instances.emplace(In.Context, compile(In));
    return Instances.at(In.Context).get();
  }

  bool usesVariables(const std::string &Kernel) const {
    const ModuleInfo Module({reinterpret_cast<const char *>(Words.data()),
                             std::span(Words).size_bytes()});
    return !Module.find(Kernel)->SharedVariables.empty();
  }

  Device &Target;

private:
  Owned<cl_program> compile(const Device::Home &In) const {
    const Api &CL = Target.CL;
    cl_int Status = CL_SUCCESS;
    Owned<cl_program> Created(
        CL.CreateProgramWithIL(In.Context, Words.data(),
                               std::span(Words).size_bytes(), &Status),
        CL.ReleaseProgram);
    check(Status, "clCreateProgramWithIL", Fault::Build);
    for (const auto &[SpecId, Value] : Constants)
      check(CL.SetProgramSpecializationConstant(Created.get(), SpecId,
                                                Value.size(), Value.data()),
            "clSetProgramSpecializationConstant", Fault::Build);
    Status = CL.BuildProgram(Created.get(), 1, &In.BuildTarget, Options.c_str(),
                             nullptr, nullptr);
    if (Status == CL_SUCCESS)
      return Created;
    size_t Size = 0;
    CL.GetProgramBuildInfo(Created.get(), In.BuildTarget, CL_PROGRAM_BUILD_LOG,
                           0, nullptr, &Size);
    std::string Log(Size, '\0');
    CL.GetProgramBuildInfo(Created.get(), In.BuildTarget, CL_PROGRAM_BUILD_LOG,
                           Size, Log.data(), nullptr);
    failBuild(Target.facts(), describe(Status), std::move(Log));
  }

  const std::vector<uint32_t> Words;
  const SpecConstants Constants;
  const std::string Options;
  std::mutex Lock;
  std::map<cl_context, Owned<cl_program>> Instances;
};

class Kernel final : public NativeKernel {
public:
  Kernel(std::shared_ptr<Program> From, std::string Name)
      : CL(From->Target.CL), Owner(std::move(From)), Name(std::move(Name)),
        Own(Owner->Target.home()) {
    Facts.MaxWorkGroupSize = query<size_t>(CL_KERNEL_WORK_GROUP_SIZE);
    Facts.LocalMemory = query<cl_ulong>(CL_KERNEL_LOCAL_MEM_SIZE);
    Facts.PrivateMemory = query<cl_ulong>(CL_KERNEL_PRIVATE_MEM_SIZE);
  }

  size_t countSubGroups(const Size3 &Local) override {
    return askOfSubGroups(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, Local);
  }
  size_t subGroupSize(const Size3 &Local) override {
    return askOfSubGroups(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, Local);
  }

  cl_event enqueue(Device &Target, const Device::Home &In,
                   cl_command_queue Queue, std::span<const Argument> Arguments,
                   const LaunchShape &Shape) {
    const std::scoped_lock Guard(Lock);
    cl_kernel Id = instanceIn(In);
    LaunchImages Images(CL, In.Context, Queue);
    for (cl_uint I = 0; I < Arguments.size(); ++I)
      if (const cl_int Status =
              Arguments[I].Kind == ParameterKind::Opaque
                  ? Images.setArgument(Id, I, OpaqueArgument::in(Arguments[I]))
                  : setArgument(Id, I, Arguments[I]);
          Status != CL_SUCCESS)
        check(Status, ("setting argument " + std::to_string(I)).c_str(),
              Fault::ArgumentValue);
    if (!Target.Usm)
      Target.allowIndirectAccess(Id);
    cl_event Event = nullptr;
    const cl_int Status = CL.EnqueueNDRangeKernel(
        Queue, Id, Shape.Dimensions, Shape.Offset.data(), Shape.Global.data(),
        Shape.Local ? Shape.Local->data() : nullptr, 0, nullptr, &Event);
    const bool BadShape = Status == CL_INVALID_WORK_GROUP_SIZE ||
                          Status == CL_INVALID_WORK_ITEM_SIZE ||
                          Status == CL_INVALID_GLOBAL_WORK_SIZE ||
                          Status == CL_INVALID_GLOBAL_OFFSET;
    check(Status, "clEnqueueNDRangeKernel",
          BadShape ? Fault::WorkGroupSize : Fault::Driver);
    return Images.readBack(Event);
  }

private:
  cl_kernel instanceIn(const Device::Home &In) {
    if (const auto Found = Instances.find(In.Context); Found != Instances.end())
      return Found->second.get();
    if (In.Context != Own.Context && Owner->usesVariables(Name))
      throw Error(Fault::Unsupported,
                  "the driver keeps module variables from a sub-device "
                  "that was created after its parent was first used");
    cl_int Status = CL_SUCCESS;
    Owned<cl_kernel> Created(
        CL.CreateKernel(Owner->instanceIn(In), Name.c_str(), &Status),
        CL.ReleaseKernel);
    check(Status, "clCreateKernel", Fault::KernelCreation);
    Owner->Target.allowIndirectAccess(Created.get());
    return Instances.emplace(In.Context, std::move(Created))
        .first->second.get();
  }

  size_t askOfSubGroups(cl_kernel_sub_group_info What, const Size3 &Local) {
    const std::scoped_lock Guard(Lock);
    size_t Answer = 0;
    check(CL.GetKernelSubGroupInfo(instanceIn(Own), Own.BuildTarget, What,
                                   sizeof Local, Local.data(), sizeof Answer,
                                   &Answer, nullptr),
          "clGetKernelSubGroupInfo", Fault::Unsupported);
    return Answer;
  }

  template <class T> T query(cl_kernel_work_group_info What) {
    T Value = 0;
    check(CL.GetKernelWorkGroupInfo(instanceIn(Own), Own.BuildTarget, What,
                                    sizeof Value, &Value, nullptr),
          "clGetKernelWorkGroupInfo", Fault::KernelCreation);
    return Value;
  }

  cl_int setArgument(cl_kernel Id, cl_uint Index, const Argument &Given) const {
    if (Given.Kind != ParameterKind::Pointer)
      return CL.SetKernelArg(Id, Index, Given.Size,
                             Given.Kind == ParameterKind::Value ? Given.Data
                                                                : nullptr);
    const UsmApi *Usm = Owner->Target.Usm;
    return (Usm ? Usm->SetKernelArgMemPointer
                : CL.SetKernelArgSVMPointer)(Id, Index, pointerIn(Given));
  }

  const Api &CL;
  const std::shared_ptr<Program> Owner;
  const std::string Name;
  const Device::Home Own;
  /// A cl_kernel holds the arguments of its next launch.
  std::mutex Lock;
  std::map<cl_context, Owned<cl_kernel>> Instances;
};

std::shared_ptr<NativeKernel> Program::createKernel(const std::string &Name) {
  return std::make_shared<Kernel>(shared_from_this(), Name);
}

/// Intel's CPU driver takes the version from OpSource, whatever the options
/// say, and below 2.0 lacks builtins such as the enqueued sizes.
void claimOpenCL2(std::vector<uint32_t> &Words) {
  using enum spv::SourceLanguage;
  constexpr uint32_t Least = 200000;
  for (size_t At = spv::HeaderWords; At < Words.size();) {
    const spv::Instruction Inst(&Words[At]);
    if (Inst.opcode() == spv::Op::Source &&
        (spv::SourceLanguage(Inst[1]) == Unknown ||
         (spv::SourceLanguage(Inst[1]) == OpenCL_C && Inst[2] < Least))) {
      Words[At + 1] = uint32_t(OpenCL_C);
      Words[At + 2] = Least;
    }
    At += Inst.size();
  }
}

} // namespace

cl_event enqueueKernel(NativeKernel &Launched, Device &Target,
                       const Device::Home &In, cl_command_queue Queue,
                       std::span<const Argument> Arguments,
                       const LaunchShape &Shape) {
  return static_cast<Kernel &>(Launched).enqueue(Target, In, Queue, Arguments,
                                                 Shape);
}

std::shared_ptr<NativeProgram> Device::build(std::span<const uint32_t> Words,
                                             const SpecConstants &Constants,
                                             const std::string &Options) {
  if (!Constants.empty() && Owner->Version < 220)
    throw Error(Fault::Unsupported,
                "specialization constants need OpenCL 2.2, which '" +
                    Facts.Name + "' lacks");
  // Even for SPIR-V, Intel's GPU driver allows uneven work-groups only to
  // programs of a language version that has them.
  std::string Language;
  if (Facts.UnevenGroups && Options.find("-cl-std=") == std::string::npos)
    Language = Version >= 300 ? "-cl-std=CL3.0 " : "-cl-std=CL2.0 ";
  std::vector Given(Words.begin(), Words.end());
  if (Facts.UnevenGroups && Facts.Type == DeviceType::CPU)
    claimOpenCL2(Given);
  return std::make_shared<Program>(*this, std::move(Given), Constants,
                                   Language + Options);
}

} // namespace spirv_bridge::core::opencl
