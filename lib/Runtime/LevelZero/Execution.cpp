// Memory, modules, kernels and queues on a Level Zero device.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "LevelZero/LevelZero.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>

namespace spirv_bridge::runtime::detail::level_zero {
namespace {

/// Enough for the widest OpenCL type, a vector of sixteen doubles.
constexpr size_t Alignment = 128;
/// A queue that is never waited for would otherwise keep every command list.
constexpr size_t MaxPendingLists = 1024;
constexpr uint64_t Forever = std::numeric_limits<uint64_t>::max();

std::array<uint32_t, 3> narrow(const Size3 &Sizes, const char *What) {
  if (std::ranges::max(Sizes) > std::numeric_limits<uint32_t>::max())
    throw exception(errc::nd_range,
                    std::string(What) + " exceeds Level Zero's 32 bits");
  return {static_cast<uint32_t>(Sizes[0]), static_cast<uint32_t>(Sizes[1]),
          static_cast<uint32_t>(Sizes[2])};
}

class Module final : public NativeProgram,
                     public std::enable_shared_from_this<Module> {
public:
  Module(Device &Target, ze_module_handle_t Handle)
      : Target(Target), Handle(Handle) {}
  ~Module() override { Target.ZE.ModuleDestroy(Handle); }

  std::shared_ptr<NativeKernel> createKernel(const std::string &Name) override;

  Device &Target;
  ze_module_handle_t Handle;
};

class Kernel final : public NativeKernel {
public:
  Kernel(std::shared_ptr<Module> Owner, ze_kernel_handle_t Handle)
      : ZE(Owner->Target.ZE), Owner(std::move(Owner)), Handle(Handle) {}
  ~Kernel() override { ZE.KernelDestroy(Handle); }

  /// Level Zero tells the size of a sub-group but not their number. Starting a
  /// new one at each row is the layout that needs the most.
  size_t countSubGroups(const Size3 &Local) override {
    auto Is =
        tagged<ze_kernel_properties_t>(ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES);
    check(ZE.KernelGetProperties(Handle, &Is), "zeKernelGetProperties");
    const auto &Offered = Owner->Target.facts().SubGroupSizes;
    size_t Width = Is.requiredSubgroupSize;
    // The compiler may pick any width up to maxSubgroupSize.
    if (Width == 0 && !Offered.empty())
      Width = std::ranges::min(Offered);
    return divideRoundingUp(Local[0], std::max<size_t>(Width, 1)) * Local[1] *
           Local[2];
  }

  void setArguments(std::span<const Argument> Arguments) const {
    for (uint32_t I = 0; I < Arguments.size(); ++I)
      check(setArgument(I, Arguments[I]),
            ("setting argument " + std::to_string(I)).c_str(),
            errc::kernel_argument);
  }

  /// Sets the group size and the offset, and returns the number of groups.
  ze_group_count_t setShape(const launch_shape &Shape) {
    const std::array<uint32_t, 3> Local = groupSize(Shape);
    check(ZE.KernelSetGroupSize(Handle, Local[0], Local[1], Local[2]),
          "zeKernelSetGroupSize", errc::nd_range);
    // The offset stays with the kernel, and not every driver can set one.
    if (Shape.offset != Offset) {
      const auto [X, Y, Z] = narrow(Shape.offset, "the global offset");
      check(ZE.KernelSetGlobalOffsetExp(Handle, X, Y, Z),
            "zeKernelSetGlobalOffsetExp", errc::feature_not_supported);
      Offset = Shape.offset;
    }
    const auto [X, Y, Z] =
        narrow({Shape.global[0] / Local[0], Shape.global[1] / Local[1],
                Shape.global[2] / Local[2]},
               "the number of work-groups");
    return {X, Y, Z};
  }

  ze_kernel_handle_t handle() const { return Handle; }

private:
  ze_result_t setArgument(uint32_t Index, const Argument &Given) const {
    if (const auto *Value = std::get_if<Bytes>(&Given))
      return ZE.KernelSetArgumentValue(Handle, Index, Value->size(),
                                       Value->data());
    if (const auto *Memory = std::get_if<local_memory>(&Given))
      return ZE.KernelSetArgumentValue(Handle, Index, Memory->bytes, nullptr);
    const void *Pointer = std::get<const void *>(Given);
    return ZE.KernelSetArgumentValue(Handle, Index, sizeof Pointer,
                                     static_cast<const void *>(&Pointer));
  }

  std::array<uint32_t, 3> groupSize(const launch_shape &Shape) const {
    if (Shape.local)
      return narrow(*Shape.local, "the work-group size");
    const auto Global = narrow(Shape.global, "the global size");
    std::array<uint32_t, 3> Local{};
    auto &[X, Y, Z] = Local;
    check(ZE.KernelSuggestGroupSize(Handle, Global[0], Global[1], Global[2], &X,
                                    &Y, &Z),
          "zeKernelSuggestGroupSize");
    // It is only a suggestion, and every work-item has to run.
    for (size_t I = 0; I < Local.size(); ++I)
      Local[I] = Local[I] == 0 ? 1 : std::gcd(Local[I], Global[I]);
    return Local;
  }

  const Api &ZE;
  std::shared_ptr<Module> Owner;
  ze_kernel_handle_t Handle;
  Size3 Offset{};
};

std::shared_ptr<NativeKernel> Module::createKernel(const std::string &Name) {
  auto Description = tagged<ze_kernel_desc_t>(ZE_STRUCTURE_TYPE_KERNEL_DESC);
  Description.pKernelName = Name.c_str();
  ze_kernel_handle_t Created = nullptr;
  check(Target.ZE.KernelCreate(Handle, &Description, &Created),
        "zeKernelCreate", errc::kernel);
  auto Result = std::make_shared<Kernel>(shared_from_this(), Created);
  // SYCL kernels get their pointers inside a structure. A driver without this
  // call has no residency to manage; the loader has two ways to say so.
  const ze_result_t Status = Target.ZE.KernelSetIndirectAccess(
      Created, ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST |
                   ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE |
                   ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED);
  if (Status != ZE_RESULT_ERROR_UNSUPPORTED_FEATURE &&
      Status != ZE_RESULT_ERROR_UNINITIALIZED)
    check(Status, "zeKernelSetIndirectAccess");
  return Result;
}

/// Each command is a list of its own, ended by a barrier that keeps the order.
class Queue final : public NativeQueue {
public:
  Queue(Device &Target, ze_command_queue_handle_t Handle, uint32_t Group,
        queue_priority Priority)
      : ZE(Target.ZE), Target(Target), Handle(Handle), Group(Group),
        Priority(Priority) {}
  ~Queue() override {
    if (!Pending.empty())
      ZE.CommandQueueSynchronize(Handle, Forever);
    Pending.clear();
    ZE.CommandQueueDestroy(Handle);
  }

  void *handle() const override { return Handle; }
  queue_priority priority() const override { return Priority; }

  void copy(void *Destination, const void *Source, size_t Size) override {
    Command Copy = begin();
    check(ZE.CommandListAppendMemoryCopy(Copy.List.get(), Destination, Source,
                                         Size, nullptr, 0, nullptr),
          "zeCommandListAppendMemoryCopy");
    submit(std::move(Copy));
  }

  void fill(void *Destination, unsigned char Byte, size_t Size) override {
    Command Fill = begin();
    auto Pattern = std::make_shared<unsigned char>(Byte);
    Fill.Operand = Pattern;
    check(ZE.CommandListAppendMemoryFill(Fill.List.get(), Destination,
                                         Pattern.get(), 1, Size, nullptr, 0,
                                         nullptr),
          "zeCommandListAppendMemoryFill");
    submit(std::move(Fill));
  }

  void launch(const std::shared_ptr<NativeKernel> &Native,
              std::span<const Argument> Arguments,
              const launch_shape &Shape) override {
    auto &Launched = static_cast<Kernel &>(*Native);
    Launched.setArguments(Arguments);
    const ze_group_count_t Groups = Launched.setShape(Shape);
    Command Launch = begin();
    Launch.Operand = Native;
    check(ZE.CommandListAppendLaunchKernel(Launch.List.get(), Launched.handle(),
                                           &Groups, nullptr, 0, nullptr),
          "zeCommandListAppendLaunchKernel");
    submit(std::move(Launch));
  }

  void wait() override {
    const std::scoped_lock Guard(Lock);
    drain();
  }

private:
  struct Command {
    /// What has to live until the command has run.
    std::shared_ptr<void> Operand;
    std::unique_ptr<std::remove_pointer_t<ze_command_list_handle_t>,
                    decltype(Api::CommandListDestroy)>
        List;
  };

  Command begin() {
    auto Description =
        tagged<ze_command_list_desc_t>(ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC);
    Description.commandQueueGroupOrdinal = Group;
    ze_command_list_handle_t List = nullptr;
    check(ZE.CommandListCreate(Target.context(), Target.Handle, &Description,
                               &List),
          "zeCommandListCreate");
    return {nullptr, {List, ZE.CommandListDestroy}};
  }

  void submit(Command Next) {
    ze_command_list_handle_t List = Next.List.get();
    check(ZE.CommandListAppendBarrier(List, nullptr, 0, nullptr),
          "zeCommandListAppendBarrier");
    check(ZE.CommandListClose(List), "zeCommandListClose");
    const std::scoped_lock Guard(Lock);
    if (Pending.size() >= MaxPendingLists)
      drain();
    Pending.push_back(std::move(Next));
    check(ZE.CommandQueueExecuteCommandLists(Handle, 1, &List, nullptr),
          "zeCommandQueueExecuteCommandLists");
  }

  void drain() {
    if (!Pending.empty())
      check(ZE.CommandQueueSynchronize(Handle, Forever),
            "zeCommandQueueSynchronize");
    Pending.clear();
  }

  const Api &ZE;
  Device &Target;
  ze_command_queue_handle_t Handle;
  uint32_t Group;
  queue_priority Priority;
  std::mutex Lock;
  std::vector<Command> Pending;
};

std::string takeLog(const Api &ZE, ze_module_build_log_handle_t Log) {
  if (!Log)
    return {};
  size_t Size = 0;
  ZE.ModuleBuildLogGetString(Log, &Size, nullptr);
  std::string Text(Size, '\0');
  ZE.ModuleBuildLogGetString(Log, &Size, Text.data());
  ZE.ModuleBuildLogDestroy(Log);
  return Text;
}

} // namespace

ze_context_handle_t Device::context() {
  const std::scoped_lock Guard(Lock);
  if (!Context) {
    const auto Description =
        tagged<ze_context_desc_t>(ZE_STRUCTURE_TYPE_CONTEXT_DESC);
    check(ZE.ContextCreate(Owner->Handle, &Description, &Context),
          "zeContextCreate");
  }
  return Context;
}

uint32_t Device::computeQueueGroup() const {
  const auto Groups = enumerate(
      std::bind_front(ZE.DeviceGetCommandQueueGroupProperties, Handle),
      tagged<ze_command_queue_group_properties_t>(
          ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES));
  for (uint32_t I = 0; I < Groups.size(); ++I)
    if (Groups[I].flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE)
      return I;
  return 0;
}

std::unique_ptr<NativeQueue> Device::createQueue(queue_priority Hint) {
  constexpr std::array Levels{ZE_COMMAND_QUEUE_PRIORITY_NORMAL,
                              ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_LOW,
                              ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH};
  auto Description =
      tagged<ze_command_queue_desc_t>(ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC);
  Description.ordinal = computeQueueGroup();
  Description.mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS;
  Description.priority = Levels.at(static_cast<size_t>(Hint));
  ze_command_queue_handle_t Created = nullptr;
  check(ZE.CommandQueueCreate(context(), Handle, &Description, &Created),
        "zeCommandQueueCreate");
  return std::make_unique<Queue>(*this, Created, Description.ordinal, Hint);
}

std::shared_ptr<NativeProgram> Device::build(std::span<const uint32_t> Words,
                                             const SpecConstants &Constants,
                                             const std::string &Options) {
  // No sizes go with the values, and Intel's driver reads 64 bits of each.
  std::vector<uint32_t> Ids;
  std::vector<uint64_t> Padded(Constants.size());
  std::vector<const void *> Values;
  for (const auto &[SpecId, Value] : Constants) {
    uint64_t &Slot = Padded[Ids.size()];
    std::memcpy(&Slot, Value.data(), std::min(Value.size(), sizeof Slot));
    Values.push_back(&Slot);
    Ids.push_back(SpecId);
  }
  const ze_module_constants_t Table{static_cast<uint32_t>(Ids.size()),
                                    Ids.data(), Values.data()};
  auto Description = tagged<ze_module_desc_t>(ZE_STRUCTURE_TYPE_MODULE_DESC);
  Description.format = ZE_MODULE_FORMAT_IL_SPIRV;
  Description.inputSize = Words.size_bytes();
  Description.pInputModule = reinterpret_cast<const uint8_t *>(Words.data());
  Description.pBuildFlags = Options.c_str();
  Description.pConstants = Ids.empty() ? nullptr : &Table;

  ze_module_handle_t Created = nullptr;
  ze_module_build_log_handle_t Log = nullptr;
  const ze_result_t Status =
      ZE.ModuleCreate(context(), Handle, &Description, &Created, &Log);
  std::string LogText = takeLog(ZE, Log);
  if (Status != ZE_RESULT_SUCCESS)
    failBuild(Facts, describe(Status), std::move(LogText));
  return std::make_shared<Module>(*this, Created);
}

void *Device::allocate(usm::alloc Kind, size_t Size) {
  const auto OnHost =
      tagged<ze_host_mem_alloc_desc_t>(ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
  const auto OnDevice = tagged<ze_device_mem_alloc_desc_t>(
      ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
  void *Pointer = nullptr;
  ze_result_t Status = ZE_RESULT_SUCCESS;
  if (Kind == usm::alloc::host)
    Status = ZE.MemAllocHost(context(), &OnHost, Size, Alignment, &Pointer);
  else if (Kind == usm::alloc::device)
    Status = ZE.MemAllocDevice(context(), &OnDevice, Size, Alignment, Handle,
                               &Pointer);
  else
    Status = ZE.MemAllocShared(context(), &OnDevice, &OnHost, Size, Alignment,
                               Handle, &Pointer);
  return Status == ZE_RESULT_SUCCESS ? Pointer : nullptr;
}

void Device::release(void *Pointer) {
  check(ZE.MemFree(context(), Pointer), "zeMemFree");
}

} // namespace spirv_bridge::runtime::detail::level_zero
