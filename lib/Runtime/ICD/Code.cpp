// Calls the OpenCL C compiler and the linker.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ICD/Code.h"

#include "Module/Encoder.h"
#include "Module/Link.h"

#include <algorithm>
#include <dlfcn.h>
#include <iterator>
#include <sstream>

namespace spirv_bridge::icd {
namespace {

struct SourceCompiler {
  SourceCompiler() {
    void *Library =
        dlopen("libspirv-bridge-opencl-c.so.0", RTLD_NOW | RTLD_LOCAL);
    if (!Library)
      refuse(CL_COMPILER_NOT_AVAILABLE,
             std::string("OpenCL C needs its compiler: ") + dlerror());
    Compile = reinterpret_cast<decltype(Compile)>(
        dlsym(Library, "spirv_bridge_clc_compile"));
    Free = reinterpret_cast<decltype(Free)>(
        dlsym(Library, "spirv_bridge_clc_free"));
  }

  decltype(&spirv_bridge_clc_compile) Compile;
  decltype(&spirv_bridge_clc_free) Free;
};

spv::LinkedModule linkModules(std::span<const spv::LinkInput> Inputs,
                              spv::LinkAs Kind) try {
  return spv::link(Inputs, Kind);
} catch (const Failure &Cause) {
  throw BuildFailure{std::string("error: ") + Cause.what() + "\n"};
}

/// An option that allows something holds only if it does for every input. One
/// that demands something holds if it does for any.
std::string commonOptions(std::span<const Code> Inputs) {
  constexpr const char *Demand = "-cl-fp32-correctly-rounded-divide-sqrt";
  std::string Common;
  for (const std::string &Option : wordsOf(Inputs.front().DeviceOptions))
    if (Option != Demand && std::ranges::all_of(Inputs, [&](const Code &Each) {
          return Each.hasOption(Option);
        }))
      Common += Option + " ";
  if (std::ranges::any_of(
          Inputs, [&](const Code &Each) { return Each.hasOption(Demand); }))
    Common += Demand;
  return Common;
}

} // namespace

std::vector<std::string> wordsOf(std::string_view Options) {
  std::istringstream Words{std::string(Options)};
  return {std::istream_iterator<std::string>(Words), {}};
}

bool Code::hasOption(std::string_view Option) const {
  return std::ranges::count(wordsOf(DeviceOptions), Option) != 0;
}

Code compileSource(const Device &Target, std::string_view Source,
                   const std::string &Options,
                   std::span<const spirv_bridge_clc_header> Headers,
                   std::string &Log) {
  static const SourceCompiler Compiler;
  const std::string Features =
      joinNames(Target.Extensions) + " " + joinNames(Target.Features);
  const spirv_bridge_clc_request Request{Source.data(),
                                         Source.size(),
                                         Options.c_str(),
                                         Headers.data(),
                                         Headers.size(),
                                         Features.c_str(),
                                         Target.facts().SPIRVVersion,
                                         Target.facts().AddressBits};
  const std::unique_ptr<const spirv_bridge_clc_result, decltype(Compiler.Free)>
      Result(Compiler.Compile(&Request), Compiler.Free);
  if (!Result)
    throw std::bad_alloc();
  if (Result->status != SPIRV_BRIDGE_CLC_COMPILED)
    throw BuildFailure{Result->log,
                       Result->status == SPIRV_BRIDGE_CLC_BAD_OPTIONS};
  Log += Result->log;
  return {.IsFromSource = true,
          .SPIRV = {static_cast<const char *>(Result->spirv), Result->size},
          .Attributes = Result->attributes,
          .DeviceOptions = Result->device_options};
}

void specialize(Code &Unit, const Constants &Values) {
  const spv::LinkInput Alone{Unit.SPIRV, "the program", Values};
  Unit.SPIRV =
      spv::bytesOf(linkModules({&Alone, 1}, spv::LinkAs::Library).Words);
}

Code link(std::span<const Code> Inputs, cl_program_binary_type Type) {
  Code Result{.Type = Type,
              .IsFromSource = std::ranges::all_of(Inputs, &Code::IsFromSource),
              .DeviceOptions = commonOptions(Inputs)};
  std::vector<spv::LinkInput> Modules;
  for (const Code &Each : Inputs) {
    Modules.push_back(
        {Each.SPIRV, "program " + std::to_string(Modules.size() + 1)});
    Result.Attributes += Each.Attributes;
  }
  const bool IsLibrary = Type == CL_PROGRAM_BINARY_TYPE_LIBRARY;
  const spv::LinkedModule Linked = linkModules(
      Modules, IsLibrary ? spv::LinkAs::Library : spv::LinkAs::Program);
  Result.SPIRV = spv::bytesOf(Linked.Words);

  // Other compilers' modules import reserved names that a device may supply.
  std::string Missing;
  for (const std::string &Name : Linked.Imports)
    if (Result.IsFromSource ||
        !(Name.starts_with('_') || Name.starts_with("llvm.")))
      Missing += "error: '" + Name + "' is used, but not defined\n";
  if (!IsLibrary && !Missing.empty())
    throw BuildFailure{Missing};
  return Result;
}

} // namespace spirv_bridge::icd
