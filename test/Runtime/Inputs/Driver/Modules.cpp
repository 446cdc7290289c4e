// The test driver's memory, modules and kernels.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Driver.h"

#include "Binary/BinaryModule.h"

#include <atomic>
#include <bit>
#include <cstring>
#include <fstream>
#include <map>
#include <memory>
#include <thread>

using namespace test_driver;
using namespace spirv_bridge;
using std::to_string;

namespace {

struct Module {
  ze_context_handle_t Context;
  const Device *Target;
  std::string Errors, Unresolved;
};
struct Kernel {
  Module From;
  std::string Name, GroupSize, Offset = "0 0 0";
  /// As the log shows them, and their first bytes.
  std::map<uint32_t, std::pair<std::string, uint64_t>> Arguments;
  /// Shared with its launches that have not run.
  std::shared_ptr<int> Uses = std::make_shared<int>();
};

std::string triple(uint32_t X, uint32_t Y, uint32_t Z) {
  return to_string(X) + " " + to_string(Y) + " " + to_string(Z);
}

/// Memory is aligned so that the log can show where a pointer lies within it.
constexpr size_t Page = 4096;

ze_result_t allocate(const char *Call, size_t Size, void **Out) {
  record(Call + (" " + to_string(Size)));
  if (Size > 1 << 30)
    return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
  *Out = std::aligned_alloc(Page, (Size + Page - 1) / Page * Page);
  return Success;
}

Module compile(ze_context_handle_t Context, const Device &Target,
               const ze_module_desc_t &Source) {
  const std::string_view Bytes(
      reinterpret_cast<const char *>(Source.pInputModule), Source.inputSize);
  if (const char *Path = std::getenv("TEST_DRIVER_DUMP"))
    std::ofstream(Path, std::ios::binary) << Bytes;
  std::string Call = "zeModuleCreate " + Target.Name + ":",
              Errors = Source.pBuildFlags, Unresolved;
  if (!Errors.empty())
    Errors = "unknown option " + Errors;
  const spv::BinaryModule Binary(Bytes);
  for (const spv::Instruction Inst : Binary) {
    if (Inst.opcode() == spv::Op::EntryPoint)
      Call += " " + std::string(Inst.string(3));
    if (Inst.opcode() == spv::Op::Capability &&
        spv::Capability(Inst[1]) == spv::Capability::Float64 &&
        !(Target.Flags & ZE_DEVICE_MODULE_FLAG_FP64))
      Errors += "double is not supported";
    if (Inst.opcode() == spv::Op::Decorate &&
        spv::Decoration(Inst[2]) == spv::Decoration::BuiltIn &&
        Inst[3] > 6000) {
      Call += " builtin-" + to_string(Inst[3]);
      Errors += Inst[3] > Target.LastBuiltIn ? "unknown builtin" : "";
    }
    if (Inst.opcode() == spv::Op::Decorate &&
        spv::Decoration(Inst[2]) == spv::Decoration::LinkageAttributes &&
        spv::LinkageType(Inst[Inst.size() - 1]) == spv::LinkageType::Import &&
        !Inst.string(3).starts_with("__spirv_"))
      Unresolved += "unresolved external symbol " + std::string(Inst.string(3));
  }
  for (uint32_t I = 0; Source.pConstants && I < Source.pConstants->numConstants;
       ++I)
    Call += " constant-" + to_string(Source.pConstants->pConstantIds[I]) + "=" +
            to_string(*static_cast<const uint64_t *>(
                Source.pConstants->pConstantValues[I]));
  record(Call);
  return {Context, &Target, Errors, Unresolved};
}

} // namespace

DRIVER_TABLE(Context, ze_context_dditable_t) {
  Table.pfnCreate = [](auto, auto *, auto *Out) { return create<int>(Out); };
  Table.pfnDestroy = [](auto Handle) { return destroy<int>(Handle); };
}

DRIVER_TABLE(Mem, ze_mem_dditable_t) {
  Table.pfnAllocHost = [](auto, auto *, auto Size, auto, auto *Out) {
    return allocate("zeMemAllocHost", Size, Out);
  };
  Table.pfnAllocDevice = [](auto, auto *, auto Size, auto, auto, auto *Out) {
    return allocate("zeMemAllocDevice", Size, Out);
  };
  Table.pfnAllocShared = [](auto, auto *, auto *, auto Size, auto, auto,
                            auto *Out) {
    return allocate("zeMemAllocShared", Size, Out);
  };
  Table.pfnFree = [](auto, auto *Pointer) {
    requireRunning();
    record("zeMemFree");
    std::free(Pointer);
    return Success;
  };
}

DRIVER_TABLE(Module, ze_module_dditable_t) {
  Table.pfnCreate = [](auto Context, auto Target, auto *Source, auto *Out,
                       auto *Log) {
    const Module Built = compile(Context, deviceOf(Target), *Source);
    create(Log, Built.Errors + Built.Unresolved);
    return Built.Errors.empty() ? create(Out, Built)
                                : ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
  };
  Table.pfnDestroy = [](auto Handle) {
    record("zeModuleDestroy");
    return destroy<Module>(Handle);
  };
}

DRIVER_TABLE(ModuleBuildLog, ze_module_build_log_dditable_t) {
  Table.pfnGetString = [](auto Handle, auto *Size, auto *Out) {
    const auto &Log = as<std::string>(Handle);
    if (Out)
      std::memcpy(Out, Log.c_str(), *Size);
    *Size = Log.size() + 1;
    return Success;
  };
  Table.pfnDestroy = [](auto Handle) { return destroy<std::string>(Handle); };
}

DRIVER_TABLE(Kernel, ze_kernel_dditable_t) {
  Table.pfnCreate = [](auto From, auto *Wanted, auto *Out) {
    if (!as<Module>(From).Unresolved.empty())
      return ZE_RESULT_ERROR_INVALID_MODULE_UNLINKED;
    return create(Out, Kernel{as<Module>(From), Wanted->pKernelName});
  };
  Table.pfnDestroy = [](auto Handle) {
    require(as<Kernel>(Handle).Uses.use_count() == 1,
            "a kernel is destroyed before its launch has run");
    record("zeKernelDestroy " + as<Kernel>(Handle).Name);
    return destroy<Kernel>(Handle);
  };
  Table.pfnGetProperties = [](auto, auto *Out) {
    Out->maxSubgroupSize = 32;
    Out->maxNumSubgroups = 16;
    Out->localMemSize = 1024;
    Out->privateMemSize = 48;
    return Success;
  };
  Table.pfnSetIndirectAccess = [](auto, auto Flags) {
    record("zeKernelSetIndirectAccess " + to_string(Flags));
    return Success;
  };
  Table.pfnSetArgumentValue = [](auto Handle, auto Index, auto Size,
                                 auto *Value) {
    uint64_t Bits = 0;
    if (Value)
      std::memcpy(&Bits, Value, std::min(Size, sizeof Bits));
    auto &[Shown, Kept] = as<Kernel>(Handle).Arguments[Index];
    Kept = Bits;
    Shown = Size == sizeof(void *) ? "page+" + to_string(Bits % Page)
                                   : to_string(Bits);
    if (!Value)
      Shown = "local:" + to_string(Size);
    return Success;
  };
  Table.pfnSetGroupSize = [](auto Handle, auto X, auto Y, auto Z) {
    as<Kernel>(Handle).GroupSize = triple(X, Y, Z);
    return Success;
  };
  Table.pfnSuggestGroupSize = [](auto, auto, auto, auto, auto *X, auto *Y,
                                 auto *Z) {
    *X = 16;
    *Y = *Z = 1;
    return Success;
  };
}

DRIVER_TABLE(KernelExp, ze_kernel_exp_dditable_t) {
  Table.pfnSetGlobalOffsetExp = [](auto Handle, auto X, auto Y, auto Z) {
    as<Kernel>(Handle).Offset = triple(X, Y, Z);
    return Success;
  };
}

std::function<void()> test_driver::prepareLaunch(ze_kernel_handle_t Handle,
                                                 const ze_group_count_t &Groups,
                                                 ze_context_handle_t Context,
                                                 const Device &Target) {
  const Kernel &Is = as<Kernel>(Handle);
  require(Is.From.Context == Context && Is.From.Target->includes(Target),
          "a kernel is launched outside its context or device");
  std::string Call =
      "run " + Is.Name + ": groups " +
      triple(Groups.groupCountX, Groups.groupCountY, Groups.groupCountZ) +
      " of " + Is.GroupSize + " from " + Is.Offset + " with";
  for (const auto &[Index, Argument] : Is.Arguments)
    Call += " " + Argument.first;
  return [Call, Is] {
    record(Call);
    if (std::getenv("TEST_DRIVER_LOSE"))
      Health = ZE_RESULT_ERROR_DEVICE_LOST;
    const auto Argument = [&](uint32_t Index) {
      return Is.Arguments.at(Index).second;
    };
    if (Is.Name == "add")
      *std::bit_cast<int *>(Argument(0)) += int(Argument(1));
    if (Is.Name != "spin")
      return;
    int *Flags = std::bit_cast<int *>(Argument(0));
    std::atomic_ref(Flags[1]).store(1);
    while (!std::atomic_ref(Flags[0]))
      std::this_thread::yield();
  };
}
