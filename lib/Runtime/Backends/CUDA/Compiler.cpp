// Loads the PTX compiler, and has the driver assemble what it writes. The
// compiler caches its PTX, and the driver the machine code for that PTX.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/CUDA/Compiler.h"

#include <dlfcn.h>

namespace spirv_bridge::core::cuda {
namespace {

constexpr char LibraryName[] = "libspirv-bridge-ptx.so.0";

class PTXCompiler {
  static void *load() {
    void *Handle = dlopen(LibraryName, RTLD_NOW | RTLD_LOCAL);
    if (!Handle)
      throw Error(Fault::Build,
                  std::string("a CUDA device needs the PTX compiler: ") +
                      dlerror());
    return Handle;
  }
  template <class Function> Function *find(const char *Name) const {
    void *Found = dlsym(Library, Name);
    if (!Found)
      throw Error(Fault::Build,
                  std::string("the PTX compiler is too old: ") + dlerror());
    return reinterpret_cast<Function *>(Found);
  }

  void *Library = load();

public:
#define FUNCTION(Member, Name)                                                 \
  decltype(Name) *const Member = find<decltype(Name)>(#Name)
  FUNCTION(Open, spirv_bridge_ptx_open);
  FUNCTION(Build, spirv_bridge_ptx_build);
  FUNCTION(Close, spirv_bridge_ptx_close);
  FUNCTION(Free, spirv_bridge_ptx_free);
#undef FUNCTION
};

const PTXCompiler &compiler() {
  static const PTXCompiler Only;
  return Only;
}

} // namespace

Source::Source(Device &Target, std::span<const uint32_t> Words,
               const SpecConstants &Values, const std::string &Options)
    : Target(Target),
      IsVerbose(Options.find("-cl-nv-verbose") != std::string::npos) {
  const spirv_bridge_ptx_module Whole{Words.data(), Words.size_bytes(),
                                      nullptr};
  Opened = {compiler().Open(&Whole, 1, Options.c_str()), compiler().Close};
  for (const auto &[Id, Value] : Values)
    std::memcpy(&Constants.emplace_back(spirv_bridge_ptx_constant{Id, 0}).bits,
                Value.data(), std::min(Value.size(), sizeof(uint64_t)));
}

Code Source::compile(std::span<const char *const> Kernels, uint32_t Flags,
                     const spirv_bridge_ptx_promises &Promises) const {
  const std::string Arch = "sm_" + std::to_string(Target.Arch);
  const spirv_bridge_ptx_options Options{Arch.c_str(),
                                         Kernels.data(),
                                         Kernels.size(),
                                         Constants.data(),
                                         Constants.size(),
                                         Flags | SPIRV_BRIDGE_PTX_NEAREST_ARCH |
                                             SPIRV_BRIDGE_PTX_CACHE};
  Code Made;
  Made.Result = {compiler().Build(Opened.get(), &Options, &Promises),
                 compiler().Free};
  if (!Made.Result)
    throw std::bad_alloc();
  if (Made.Result->error)
    throw Error(Fault::Build, "the build for '" + Target.facts().Name +
                                  "' failed: " + Made.Result->error);

  Made.Log = Made.Result->warnings;
  const InContext Current(Target.context());
  try {
    Made.Assembled = std::make_unique<Module>(Target, Made.Result->ptx,
                                              IsVerbose ? &Made.Log : nullptr);
  } catch (const Error &Cause) {
    if (Cause.code() != Fault::Build || !Made.Result->is_from_cache)
      throw;
    return compile(Kernels, Flags | SPIRV_BRIDGE_PTX_REPLACE_CACHED, Promises);
  }
  return Made;
}

Code Source::compileKernel(const std::string &Name, uint32_t Flags,
                           const spirv_bridge_ptx_promises &Promises) const {
  return compile(
      std::array{Name.c_str()},
      Flags | SPIRV_BRIDGE_PTX_IMPORT_VARIABLES | SPIRV_BRIDGE_PTX_RANGE |
          SPIRV_BRIDGE_PTX_OUTPUT_RING | SPIRV_BRIDGE_PTX_STACK_IN_MEMORY |
          SPIRV_BRIDGE_PTX_SPECIALIZABLE | SPIRV_BRIDGE_PTX_EARLY_START,
      Promises);
}

Code Source::compileVariables() const {
  return compile({}, SPIRV_BRIDGE_PTX_ONLY_VARIABLES, {});
}

// Of the ways to assemble, cuLink makes relocatable code, which is slower, and
// cuModuleLoadData takes one module at a time and then waits for the device.
Module::Module(Device &Target, const char *PTX, std::string *Report)
    : Target(Target) {
  constexpr size_t LogSize = size_t(1) << 12;
  Errors.resize(LogSize);
  Notes.resize(Report ? LogSize : 0);
  // NOLINTBEGIN(performance-no-int-to-ptr)
  Options = {ErrorLog, ErrorLogSize, InfoLog, InfoLogSize, VerboseLog};
  Values = {Errors.data(), reinterpret_cast<void *>(LogSize), Notes.data(),
            reinterpret_cast<void *>(LogSize), reinterpret_cast<void *>(1)};
  // NOLINTEND(performance-no-int-to-ptr)
  std::string Unique;
  if (Report) {
    // The driver says nothing of code that it finds in its cache.
    const auto Now = std::chrono::system_clock::now().time_since_epoch();
    Unique = PTX + ("// " + std::to_string(Now.count()) + "\n");
    PTX = Unique.c_str();
  }
  const int Status = driver().LibraryLoadData(
      &Handle, PTX, Options.data(), Values.data(), Report ? Options.size() : 2,
      nullptr, nullptr, 0);
  checkAssembled(Status, "cuLibraryLoadData");
  if (Report)
    *Report += Notes.c_str();
}

void Module::checkAssembled(int Status, const char *Call) const {
  if (Status == InvalidPTX)
    failBuild(Target.facts(), describe(Status), Errors.c_str());
  check(Status, Call);
}

Module::~Module() {
  Target.whenIdle([Handle = Handle] { driver().LibraryUnload(Handle); });
}

LoadedKernel Module::kernel(const std::string &Name) const {
  LoadedKernel Found;
  checkAssembled(driver().LibraryGetKernel(&Found.Handle, Handle, Name.c_str()),
                 "cuLibraryGetKernel");
  checkAssembled(driver().KernelGetFunction(&Found.Function, Found.Handle),
                 "cuKernelGetFunction");
  return Found;
}

Address Module::variable(const std::string &Name) const {
  Address Variable = 0;
  check(driver().LibraryGetGlobal(&Variable, nullptr, Handle, Name.c_str()),
        "cuLibraryGetGlobal");
  return Variable;
}

} // namespace spirv_bridge::core::cuda
