// Modules and kernels on a Level Zero device.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/LevelZero/LevelZero.h"
#include "Binary/BinaryModule.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace spirv_bridge::core::level_zero {
namespace {

std::array<uint32_t, 3> narrow(const Size3 &Sizes, const char *What) {
  if (std::ranges::max(Sizes) > std::numeric_limits<uint32_t>::max())
    throw Error(Fault::WorkGroupSize,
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

  /// A module may leave imports for a later link. That shows only when one of
  /// its kernels is made, whichever it is.
  bool isLinked(std::span<const uint32_t> Words) const {
    for (spv::Instruction Inst(&Words[spv::HeaderWords]);
         Inst.data() != std::to_address(Words.end()); Inst = Inst.next()) {
      if (Inst.opcode() != spv::Op::EntryPoint)
        continue;
      ze_kernel_handle_t Trial = nullptr;
      const ze_result_t Status = create(std::string(Inst.string(3)), Trial);
      if (Status == ZE_RESULT_SUCCESS)
        Target.ZE.KernelDestroy(Trial);
      return Status != ZE_RESULT_ERROR_INVALID_MODULE_UNLINKED;
    }
    return true;
  }

  Device &Target;

private:
  ze_result_t create(const std::string &Name,
                     ze_kernel_handle_t &Created) const {
    auto Description = tagged<ze_kernel_desc_t>(ZE_STRUCTURE_TYPE_KERNEL_DESC);
    Description.pKernelName = Name.c_str();
    return Target.ZE.KernelCreate(Handle, &Description, &Created);
  }

  ze_module_handle_t Handle;
};

class Kernel final : public NativeKernel {
public:
  Kernel(std::shared_ptr<Module> From, ze_kernel_handle_t Handle)
      : ZE(From->Target.ZE), Owner(std::move(From)), Handle(Handle) {}
  ~Kernel() override { ZE.KernelDestroy(Handle); }

  /// Level Zero tells the size of a sub-group but not their number. Starting a
  /// new one at each row is the layout that needs the most.
  size_t countSubGroups(const Size3 &Local) override {
    const auto &Offered = Owner->Target.facts().SubGroupSizes;
    size_t Width = RequiredWidth;
    // The compiler may pick any width up to maxSubgroupSize.
    if (Width == 0 && !Offered.empty())
      Width = std::ranges::min(Offered);
    return divideRoundingUp(Local[0], std::max<size_t>(Width, 1)) * Local[1] *
           Local[2];
  }

  void readFacts() {
    auto Is =
        tagged<ze_kernel_properties_t>(ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES);
    check(ZE.KernelGetProperties(Handle, &Is), "zeKernelGetProperties",
          Fault::KernelCreation);
    RequiredWidth = Is.requiredSubgroupSize;
    // A work-group has to fit into the threads of one core, which a kernel with
    // narrow sub-groups or many registers runs out of early.
    Facts.MaxWorkGroupSize = size_t(Is.maxNumSubgroups) * Is.maxSubgroupSize;
    if (const size_t Most = Owner->Target.facts().MaxWorkGroupSize)
      Facts.MaxWorkGroupSize = std::min(Facts.MaxWorkGroupSize, Most);
    Facts.LocalMemory = Is.localMemSize;
    Facts.PrivateMemory = Is.privateMemSize;
  }

  void append(std::span<const Argument> Arguments, const LaunchShape &Shape,
              ze_command_list_handle_t List, ze_event_handle_t Done,
              std::span<ze_event_handle_t> After) {
    const std::scoped_lock Guard(Lock);
    for (uint32_t I = 0; I < Arguments.size(); ++I) {
      const auto &[Kind, Data, Size] = Arguments[I];
      if (const ze_result_t Status = ZE.KernelSetArgumentValue(
              Handle, I, Size,
              Kind == ParameterKind::LocalMemory ? nullptr : Data);
          Status != ZE_RESULT_SUCCESS)
        check(Status, ("setting argument " + std::to_string(I)).c_str(),
              Fault::ArgumentValue);
    }
    const ze_group_count_t Groups = setShape(Shape);
    check(ZE.CommandListAppendLaunchKernel(List, Handle, &Groups, Done,
                                           After.size(), After.data()),
          "zeCommandListAppendLaunchKernel");
  }

private:
  /// Sets the group size and the offset, and returns the number of groups.
  ze_group_count_t setShape(const LaunchShape &Shape) {
    const std::array<uint32_t, 3> Local = groupSize(Shape);
    check(ZE.KernelSetGroupSize(Handle, Local[0], Local[1], Local[2]),
          "zeKernelSetGroupSize", Fault::WorkGroupSize);
    // The offset stays with the kernel, and not every driver can set one.
    if (Shape.Offset != Offset) {
      const auto [X, Y, Z] = narrow(Shape.Offset, "the global offset");
      check(ZE.KernelSetGlobalOffsetExp(Handle, X, Y, Z),
            "zeKernelSetGlobalOffsetExp", Fault::Unsupported);
      Offset = Shape.Offset;
    }
    const auto [X, Y, Z] =
        narrow({Shape.Global[0] / Local[0], Shape.Global[1] / Local[1],
                Shape.Global[2] / Local[2]},
               "the number of work-groups");
    return {X, Y, Z};
  }

  std::array<uint32_t, 3> groupSize(const LaunchShape &Shape) const {
    if (Shape.Local)
      return narrow(*Shape.Local, "the work-group size");
    const auto Global = narrow(Shape.Global, "the global size");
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
  size_t RequiredWidth = 0;
  /// The handle holds the arguments and the shape of its next launch.
  std::mutex Lock;
  Size3 Offset{};
};

std::shared_ptr<NativeKernel> Module::createKernel(const std::string &Name) {
  ze_kernel_handle_t Created = nullptr;
  check(create(Name, Created), "zeKernelCreate", Fault::KernelCreation);
  auto Result = std::make_shared<Kernel>(shared_from_this(), Created);
  Result->readFacts();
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

void appendLaunch(NativeKernel &Launched, std::span<const Argument> Arguments,
                  const LaunchShape &Shape, ze_command_list_handle_t List,
                  ze_event_handle_t Done, std::span<ze_event_handle_t> After) {
  static_cast<Kernel &>(Launched).append(Arguments, Shape, List, Done, After);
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
      ZE.ModuleCreate(context().Handle, Handle, &Description, &Created, &Log);
  std::string LogText = takeLog(ZE, Log);
  if (Status != ZE_RESULT_SUCCESS)
    failBuild(Facts, describe(Status), std::move(LogText));
  auto Result = std::make_shared<Module>(*this, Created);
  if (!Result->isLinked(Words))
    failBuild(Facts, describe(ZE_RESULT_ERROR_INVALID_MODULE_UNLINKED),
              std::move(LogText));
  return Result;
}

} // namespace spirv_bridge::core::level_zero
