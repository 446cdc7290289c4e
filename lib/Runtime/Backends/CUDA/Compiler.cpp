// Loads the PTX compiler, and has the driver assemble what it writes.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/CUDA/Compiler.h"
#include "Backends/CUDA/DiskCache.h"
#include "Backends/CUDA/SHA256.h"
#include "spirv-bridge/ptx.h"

#include <dlfcn.h>
#include <filesystem>
#include <sstream>

namespace spirv_bridge::core::cuda {
namespace {

constexpr char LibraryName[] = "libspirv-bridge-ptx.so.0";

/// Changes when the library that has this function is replaced.
template <class Function> std::string versionOf(Function *Inside) {
  Dl_info Library{};
  dladdr(reinterpret_cast<void *>(Inside), &Library);
  std::error_code Ignored;
  const auto Written =
      std::filesystem::last_write_time(Library.dli_fname, Ignored);
  return std::to_string(Written.time_since_epoch().count()) + " " +
         std::to_string(std::filesystem::file_size(Library.dli_fname, Ignored));
}

struct PTXCompiler {
  PTXCompiler() {
    void *Library = dlopen(LibraryName, RTLD_NOW | RTLD_LOCAL);
    if (!Library)
      throw Error(Fault::Build,
                  std::string("a CUDA device needs the PTX compiler: ") +
                      dlerror());
    Compile = reinterpret_cast<decltype(Compile)>(
        dlsym(Library, "spirv_bridge_ptx_compile"));
    Free = reinterpret_cast<decltype(Free)>(
        dlsym(Library, "spirv_bridge_ptx_free"));
    Versions = versionOf(Compile) + " " + versionOf(driver().Init);
  }

  decltype(&spirv_bridge_ptx_compile) Compile;
  decltype(&spirv_bridge_ptx_free) Free;
  /// Its own and the driver's.
  std::string Versions;
};

std::string assemble(const Device &Target, std::string PTX) {
  std::string Log(size_t(1) << 14, '\0');
  int Options[] = {ErrorLog, ErrorLogSize};
  void *Values[] = {Log.data(), reinterpret_cast<void *>(Log.size())};
  CUlinkState_st *Started = nullptr;
  check(driver().LinkCreate(std::size(Options), Options, Values, &Started),
        "cuLinkCreate");
  const Owned<CUlinkState_st, &Api::LinkDestroy> Link(Started);
  void *Code = nullptr;
  size_t Size = 0;
  int Status =
      driver().LinkAddData(Started, InputIsPTX, PTX.data(), PTX.size() + 1,
                           "kernel", 0, nullptr, nullptr);
  if (Status == Success)
    Status = driver().LinkComplete(Started, &Code, &Size);
  if (Status != Success)
    failBuild(Target.facts(), describe(Status), Log.c_str());
  return {static_cast<const char *>(Code), Size};
}

Compiled compileAfresh(const PTXCompiler &Compiler, const Device &Target,
                       const Source &Input, const std::string &Kernel,
                       uint32_t Flags) {
  std::vector<spirv_bridge_ptx_constant> Constants;
  for (const auto &[Id, Value] : Input.Constants)
    std::memcpy(&Constants.emplace_back(spirv_bridge_ptx_constant{Id, 0}).bits,
                Value.data(), std::min(Value.size(), sizeof(uint64_t)));
  const std::string Arch = "sm_" + std::to_string(Target.Arch);
  const char *Name = Kernel.c_str();
  const spirv_bridge_ptx_options Options{
      Arch.c_str(),     &Name,
      !Kernel.empty(),  Constants.data(),
      Constants.size(), Flags | SPIRV_BRIDGE_PTX_NEAREST_ARCH};
  const std::unique_ptr<const spirv_bridge_ptx_result, decltype(Compiler.Free)>
      Result(Compiler.Compile(Input.Words.data(),
                              std::span(Input.Words).size_bytes(), &Options),
             Compiler.Free);
  if (!Result)
    throw std::bad_alloc();
  if (Result->error)
    throw Error(Fault::Build, "the build for '" + Target.facts().Name +
                                  "' failed: " + Result->error);
  return {Result->facts,
          {Result->variables, Result->variables + Result->num_variables},
          Kernel.empty() ? "" : Result->entries[0],
          assemble(Target, Result->ptx)};
}

/// A line of numbers, a line with the entry's name, and the code.
std::string encode(const Compiled &Result) {
  std::string Numbers = std::to_string(Result.Facts);
  for (const uint32_t Id : Result.Variables)
    Numbers += " " + std::to_string(Id);
  return Numbers + "\n" + Result.Entry + "\n" + Result.MachineCode;
}

Compiled decode(const std::string &Stored) {
  const size_t Entry = Stored.find('\n') + 1;
  const size_t Code = Stored.find('\n', Entry) + 1;
  Compiled Result;
  std::istringstream Numbers(Stored.substr(0, Entry));
  Numbers >> Result.Facts;
  for (uint32_t Id = 0; Numbers >> Id;)
    Result.Variables.push_back(Id);
  Result.Entry = Stored.substr(Entry, Code - Entry - 1);
  Result.MachineCode = Stored.substr(Code);
  return Result;
}

} // namespace

Source::Source(std::span<const uint32_t> Given, SpecConstants Values)
    : Words(Given.begin(), Given.end()), Constants(std::move(Values)) {
  std::string All = sha256(
      {reinterpret_cast<const char *>(Given.data()), Given.size_bytes()});
  for (const auto &[Id, Value] : Constants)
    All += " " + std::to_string(Id) + "=" +
           sha256({reinterpret_cast<const char *>(Value.data()), Value.size()});
  Digest = sha256(All);
}

Compiled compile(const Device &Target, const Source &Input,
                 const std::string &Kernel, uint32_t Flags) {
  static const PTXCompiler *const Compiler = new PTXCompiler;
  const std::string Key =
      sha256(Compiler->Versions + " " + std::to_string(Target.Arch) + " " +
             std::to_string(Flags) + " " + Input.Digest + " " + Kernel);
  if (const std::optional<std::string> Stored = readFromCache(Key))
    return decode(*Stored);
  Compiled Result = compileAfresh(*Compiler, Target, Input, Kernel, Flags);
  writeToCache(Key, encode(Result));
  return Result;
}

} // namespace spirv_bridge::core::cuda
