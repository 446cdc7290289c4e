// Memory, programs, kernels and queues on an OpenCL device.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "OpenCL/OpenCL.h"

#include <algorithm>

namespace spirv_bridge::runtime::detail::opencl {
namespace {

class Kernel final : public NativeKernel {
public:
  Kernel(Device &Target, cl_program Program, const std::string &Name)
      : Target(Target) {
    cl_int Status = CL_SUCCESS;
    Id = Target.CL.CreateKernel(Program, Name.c_str(), &Status);
    check(Status, "clCreateKernel", errc::kernel);
  }
  ~Kernel() override { Target.CL.ReleaseKernel(Id); }

  size_t countSubGroups(const Size3 &Local) override {
    size_t Count = 0;
    check(Target.CL.GetKernelSubGroupInfo(
              Id, Target.Id, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE,
              sizeof Local, Local.data(), sizeof Count, &Count, nullptr),
          "clGetKernelSubGroupInfo", errc::feature_not_supported);
    return Count;
  }

  cl_int setArgument(cl_uint Index, const Argument &Given) const {
    if (const auto *Value = std::get_if<Bytes>(&Given))
      return Target.CL.SetKernelArg(Id, Index, Value->size(), Value->data());
    if (const auto *Memory = std::get_if<local_memory>(&Given))
      return Target.CL.SetKernelArg(Id, Index, Memory->bytes, nullptr);
    const void *Pointer = std::get<const void *>(Given);
    return Target.Usm ? Target.Usm->SetKernelArgMemPointer(Id, Index, Pointer)
                      : Target.CL.SetKernelArgSVMPointer(Id, Index, Pointer);
  }

  cl_kernel id() const { return Id; }

private:
  Device &Target;
  cl_kernel Id;
};

class Program final : public NativeProgram {
public:
  Program(Device &Target, cl_program Id) : Target(Target), Id(Id) {}
  ~Program() override { Target.CL.ReleaseProgram(Id); }

  std::shared_ptr<NativeKernel> createKernel(const std::string &Name) override {
    return std::make_shared<Kernel>(Target, Id, Name);
  }

  std::string log() const {
    size_t Size = 0;
    Target.CL.GetProgramBuildInfo(Id, Target.Id, CL_PROGRAM_BUILD_LOG, 0,
                                  nullptr, &Size);
    std::string Text(Size, '\0');
    Target.CL.GetProgramBuildInfo(Id, Target.Id, CL_PROGRAM_BUILD_LOG, Size,
                                  Text.data(), nullptr);
    return Text;
  }

private:
  Device &Target;
  cl_program Id;
};

class Queue final : public NativeQueue {
public:
  Queue(Device &Target, cl_command_queue Id, queue_priority Priority)
      : Target(Target), Id(Id), Priority(Priority) {}
  ~Queue() override {
    Target.CL.Finish(Id);
    Target.CL.ReleaseCommandQueue(Id);
  }

  void *handle() const override { return Id; }
  queue_priority priority() const override { return Priority; }

  void copy(void *Destination, const void *Source, size_t Size) override {
    const auto Enqueue =
        Target.Usm ? Target.Usm->EnqueueMemcpy : Target.CL.EnqueueSVMMemcpy;
    start(Enqueue(Id, CL_FALSE, Destination, Source, Size, 0, nullptr, nullptr),
          "the copy");
  }

  void fill(void *Destination, unsigned char Byte, size_t Size) override {
    const auto Enqueue =
        Target.Usm ? Target.Usm->EnqueueMemFill : Target.CL.EnqueueSVMMemFill;
    start(Enqueue(Id, Destination, &Byte, 1, Size, 0, nullptr, nullptr),
          "the fill");
  }

  void launch(const std::shared_ptr<NativeKernel> &Native,
              std::span<const Argument> Arguments,
              const launch_shape &Shape) override {
    const auto &Launched = static_cast<const Kernel &>(*Native);
    for (cl_uint I = 0; I < Arguments.size(); ++I)
      check(Launched.setArgument(I, Arguments[I]),
            ("setting argument " + std::to_string(I)).c_str(),
            errc::kernel_argument);
    Target.allowIndirectAccess(Launched.id());
    const cl_int Status = Target.CL.EnqueueNDRangeKernel(
        Id, Launched.id(), Shape.dimensions, Shape.offset.data(),
        Shape.global.data(), Shape.local ? Shape.local->data() : nullptr, 0,
        nullptr, nullptr);
    const bool BadShape = Status == CL_INVALID_WORK_GROUP_SIZE ||
                          Status == CL_INVALID_WORK_ITEM_SIZE ||
                          Status == CL_INVALID_GLOBAL_WORK_SIZE ||
                          Status == CL_INVALID_GLOBAL_OFFSET;
    start(Status, "clEnqueueNDRangeKernel",
          BadShape ? errc::nd_range : errc::runtime);
  }

  void wait() override { check(Target.CL.Finish(Id), "clFinish"); }

private:
  void start(cl_int Enqueued, const char *What, errc Code = errc::runtime) {
    check(Enqueued, What, Code);
    check(Target.CL.Flush(Id), "clFlush");
  }

  Device &Target;
  cl_command_queue Id;
  queue_priority Priority;
};

} // namespace

cl_context Device::context() {
  const std::scoped_lock Guard(Lock);
  if (!Context) {
    cl_int Status = CL_SUCCESS;
    Context = CL.CreateContext(nullptr, 1, &Id, nullptr, nullptr, &Status);
    check(Status, "clCreateContext");
  }
  return Context;
}

std::unique_ptr<NativeQueue> Device::createQueue(queue_priority Hint) {
  cl_int Status = CL_SUCCESS;
  // PoCL lists the extension for the platform only. A driver without it fails
  // on the property.
  if (Owner->Version < 200 ||
      !(Owner->PriorityHints || hasExtension("cl_khr_priority_hints"))) {
    cl_command_queue Plain = CL.CreateCommandQueue(context(), Id, 0, &Status);
    check(Status, "clCreateCommandQueue");
    return std::make_unique<Queue>(*this, Plain, queue_priority::normal);
  }
  constexpr std::array<cl_queue_properties, 3> Levels{
      CL_QUEUE_PRIORITY_MED_KHR, CL_QUEUE_PRIORITY_LOW_KHR,
      CL_QUEUE_PRIORITY_HIGH_KHR};
  const std::array<cl_queue_properties, 3> Properties{
      CL_QUEUE_PRIORITY_KHR, Levels.at(static_cast<size_t>(Hint)), 0};
  cl_command_queue Hinted = CL.CreateCommandQueueWithProperties(
      context(), Id, Properties.data(), &Status);
  check(Status, "clCreateCommandQueueWithProperties");
  return std::make_unique<Queue>(*this, Hinted, Hint);
}

std::shared_ptr<NativeProgram> Device::build(std::span<const uint32_t> Words,
                                             const SpecConstants &Constants,
                                             const std::string &Options) {
  if (!Constants.empty() && Owner->Version < 220)
    throw exception(errc::feature_not_supported,
                    "specialization constants need OpenCL 2.2, which '" +
                        Facts.Name + "' lacks");
  cl_int Status = CL_SUCCESS;
  cl_program Created = CL.CreateProgramWithIL(context(), Words.data(),
                                              Words.size_bytes(), &Status);
  check(Status, "clCreateProgramWithIL", errc::build);
  auto Result = std::make_shared<Program>(*this, Created);
  for (const auto &[SpecId, Value] : Constants)
    check(CL.SetProgramSpecializationConstant(Created, SpecId, Value.size(),
                                              Value.data()),
          "clSetProgramSpecializationConstant", errc::build);
  Status = CL.BuildProgram(Created, 1, &Id, Options.c_str(), nullptr, nullptr);
  if (Status != CL_SUCCESS)
    failBuild(Facts, "OpenCL error " + std::to_string(Status), Result->log());
  return Result;
}

void *Device::allocate(usm::alloc Kind, size_t Size) {
  if (Usm) {
    if (Kind == usm::alloc::host)
      return Usm->HostMemAlloc(context(), nullptr, Size, 0, nullptr);
    const auto Allocate =
        Kind == usm::alloc::device ? Usm->DeviceMemAlloc : Usm->SharedMemAlloc;
    return Allocate(context(), Id, nullptr, Size, 0, nullptr);
  }
  void *Pointer = CL.SVMAlloc(context(), CL_MEM_READ_WRITE, Size, 0);
  const std::scoped_lock Guard(Lock);
  if (Pointer)
    SharedVirtual.insert(Pointer);
  return Pointer;
}

void Device::release(void *Pointer) {
  if (Usm) {
    // The caller has waited. PoCL's blocking form would wait for every queue,
    // and crashes on a command that another thread is still enqueueing.
    check(Usm->MemFree(context(), Pointer), "clMemFreeINTEL");
    return;
  }
  const std::scoped_lock Guard(Lock);
  SharedVirtual.erase(Pointer);
  CL.SVMFree(Context, Pointer);
}

void Device::allowIndirectAccess(cl_kernel Kernel) {
  if (Usm) {
    constexpr std::array<std::pair<aspect, cl_kernel_exec_info>, 3> Kinds{{
        {aspect::usm_host_allocations,
         CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL},
        {aspect::usm_device_allocations,
         CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL},
        {aspect::usm_shared_allocations,
         CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL},
    }};
    const cl_bool Yes = CL_TRUE;
    for (const auto &[Aspect, Access] : Kinds)
      if (Facts.Aspects.contains(Aspect))
        check(CL.SetKernelExecInfo(Kernel, Access, sizeof Yes, &Yes),
              "clSetKernelExecInfo");
    return;
  }
  const std::scoped_lock Guard(Lock);
  const std::vector<void *> Live(SharedVirtual.begin(), SharedVirtual.end());
  if (!Live.empty())
    check(CL.SetKernelExecInfo(Kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                               std::span(Live).size_bytes(),
                               static_cast<const void *>(Live.data())),
          "clSetKernelExecInfo");
}

} // namespace spirv_bridge::runtime::detail::opencl
