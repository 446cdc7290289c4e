// The test driver's memory, modules, kernels and queues. Commands run only when
// their queue is waited for, so a missing wait shows.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Driver.h"

#include "Binary/BinaryModule.h"

#include <cstring>
#include <fstream>
#include <functional>
#include <map>

using namespace test_driver;
using namespace spirv_bridge;
using std::to_string;

namespace {

constexpr ze_result_t Success = ZE_RESULT_SUCCESS;

struct Module {};
struct Kernel {
  std::string Name, GroupSize, Offset = "0 0 0";
  std::map<uint32_t, std::string> Arguments;
};
struct List {
  std::vector<std::function<void()>> Commands;
  bool Closed = false, EndsInBarrier = false;
};
struct Queue {
  std::vector<std::function<void()>> Pending;
};

template <class T> T &as(auto Handle) { return *reinterpret_cast<T *>(Handle); }

template <class T, class Handle>
ze_result_t create(Handle *Out, T Object = {}) {
  *Out = reinterpret_cast<Handle>(new T(std::move(Object)));
  return Success;
}

template <class T> ze_result_t destroy(auto Handle) {
  delete &as<T>(Handle);
  return Success;
}

std::string triple(uint32_t X, uint32_t Y, uint32_t Z) {
  return to_string(X) + " " + to_string(Y) + " " + to_string(Z);
}

ze_result_t append(ze_command_list_handle_t Handle,
                   std::function<void()> Command) {
  as<List>(Handle).Commands.push_back(std::move(Command));
  as<List>(Handle).EndsInBarrier = false;
  return Success;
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

/// Empty when the device's compiler would take the module.
std::string compile(const Device &Target, const ze_module_desc_t &Source) {
  const std::string_view Bytes(
      reinterpret_cast<const char *>(Source.pInputModule), Source.inputSize);
  if (const char *Path = std::getenv("TEST_DRIVER_DUMP"))
    std::ofstream(Path, std::ios::binary) << Bytes;
  std::string Call = "zeModuleCreate " + Target.Name + ":",
              Errors = Source.pBuildFlags;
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
  }
  for (uint32_t I = 0; Source.pConstants && I < Source.pConstants->numConstants;
       ++I)
    Call += " constant-" + to_string(Source.pConstants->pConstantIds[I]) + "=" +
            to_string(*static_cast<const uint64_t *>(
                Source.pConstants->pConstantValues[I]));
  record(Call);
  return Errors;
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
    record("zeMemFree");
    std::free(Pointer);
    return Success;
  };
}

DRIVER_TABLE(Module, ze_module_dditable_t) {
  Table.pfnCreate = [](auto, auto Target, auto *Source, auto *Out, auto *Log) {
    const std::string Errors = compile(deviceOf(Target), *Source);
    create(Log, Errors);
    return Errors.empty() ? create<Module>(Out)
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
  Table.pfnCreate = [](auto, auto *Wanted, auto *Out) {
    return create(Out, Kernel{Wanted->pKernelName});
  };
  Table.pfnDestroy = [](auto Handle) {
    record("zeKernelDestroy " + as<Kernel>(Handle).Name);
    return destroy<Kernel>(Handle);
  };
  Table.pfnGetProperties = [](auto, auto *Out) {
    Out->maxSubgroupSize = 32;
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
    std::string &Shown = as<Kernel>(Handle).Arguments[Index];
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

DRIVER_TABLE(CommandList, ze_command_list_dditable_t) {
  Table.pfnCreate = [](auto, auto, auto *Wanted, auto *Out) {
    return Wanted->commandQueueGroupOrdinal == ComputeGroup
               ? create<List>(Out)
               : ZE_RESULT_ERROR_INVALID_ARGUMENT;
  };
  Table.pfnDestroy = [](auto Handle) { return destroy<List>(Handle); };
  Table.pfnClose = [](auto Handle) {
    as<List>(Handle).Closed = true;
    return Success;
  };
  Table.pfnAppendBarrier = [](auto Handle, auto, auto, auto *) {
    as<List>(Handle).EndsInBarrier = true;
    return Success;
  };
  Table.pfnAppendMemoryCopy = [](auto Handle, auto *To, auto *From, auto Size,
                                 auto, auto, auto *) {
    return append(Handle, [=] { std::memcpy(To, From, Size); });
  };
  Table.pfnAppendMemoryFill = [](auto Handle, auto *To, auto *Pattern, auto,
                                 auto Size, auto, auto, auto *) {
    return append(Handle, [=] {
      std::memset(To, *static_cast<const char *>(Pattern), Size);
    });
  };
  Table.pfnAppendLaunchKernel = [](auto Handle, auto Launched, auto *Groups,
                                   auto, auto, auto *) {
    const Kernel &Is = as<Kernel>(Launched);
    std::string Call =
        "run " + Is.Name + ": groups " +
        triple(Groups->groupCountX, Groups->groupCountY, Groups->groupCountZ) +
        " of " + Is.GroupSize + " from " + Is.Offset + " with";
    for (const auto &[Index, Shown] : Is.Arguments)
      Call += " " + Shown;
    return append(Handle, [=] { record(Call); });
  };
}

DRIVER_TABLE(CommandQueue, ze_command_queue_dditable_t) {
  Table.pfnCreate = [](auto, auto Target, auto *Wanted, auto *Out) {
    record("zeCommandQueueCreate " + deviceOf(Target).Name + " group " +
           to_string(Wanted->ordinal) + " priority " +
           to_string(Wanted->priority));
    return create<Queue>(Out);
  };
  Table.pfnDestroy = [](auto Handle) { return destroy<Queue>(Handle); };
  Table.pfnExecuteCommandLists = [](auto Handle, auto Count, auto *Lists,
                                    auto) {
    for (uint32_t I = 0; I < Count; ++I) {
      const List &Given = as<List>(Lists[I]);
      // Without the barrier a device may overlap one list with the next.
      if (!Given.Closed || !Given.EndsInBarrier)
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
      auto &Pending = as<Queue>(Handle).Pending;
      Pending.insert(Pending.end(), Given.Commands.begin(),
                     Given.Commands.end());
    }
    return Success;
  };
  Table.pfnSynchronize = [](auto Handle, auto) {
    for (const auto &Command : as<Queue>(Handle).Pending)
      Command();
    as<Queue>(Handle).Pending.clear();
    return Success;
  };
}
