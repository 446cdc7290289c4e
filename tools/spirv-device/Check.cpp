// spirv-device check: each kernel of a module against each selected device.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Commands.h"
#include "Module/Link.h"
#include "ReadInput.h"
#include "SYCL/Access.h"
#include "spirv-bridge/Binary.h"

#include <deque>

using namespace llvm;
using namespace spirv_bridge::runtime;

namespace spirv_bridge::device_tool {

std::string explainNoDevice() {
  return runtime::detail::processContext()->instance().explainEmpty();
}

std::vector<device> requireDevices() {
  std::vector<device> Devices = device::get_devices();
  if (Devices.empty())
    fail(explainNoDevice());
  return Devices;
}

std::string readBinary(const std::string &File,
                       const std::vector<std::string> &Libraries) {
  std::deque<command_line::Input> Contents;
  std::vector<spv::LinkInput> Inputs;
  for (const std::string &Path :
       concat<const std::string>(ArrayRef(File), Libraries))
    Inputs.push_back({Contents.emplace_back(tools::readInput(Path))
                          .binary(tools::runProgram),
                      Path});
  if (Libraries.empty())
    return Contents.front().binary().str();
  return asBytes(spv::link(Inputs, spv::LinkAs::Program).Words).str();
}

spirv_module loadModule(const std::string &File, StringRef Binary) try {
  return {Binary.data(), Binary.size()};
} catch (const exception &Cause) {
  throw exception(Cause.code(), File + ": " + Cause.what());
}

static json::Object describe(const std::string &Kernel,
                             const kernel_requirements &Requires) {
  json::Object Result{{"name", asUTF8(Kernel)},
                      {"aspects", namesOf(Requires.aspects)},
                      {"devices", json::Array()}};
  if (Requires.work_group_size)
    Result["work_group_size"] = json::Array(*Requires.work_group_size);
  if (Requires.sub_group_size)
    Result["sub_group_size"] = *Requires.sub_group_size;
  if (Requires.local_memory_size != 0)
    Result["local_memory_size"] = Requires.local_memory_size;
  return Result;
}

static json::Array asUTF8(const std::vector<std::string> &Phrases) {
  json::Array Result;
  for (const std::string &Phrase : Phrases)
    Result.push_back(asUTF8(Phrase));
  return Result;
}

static void print(raw_ostream &OS, const std::string &Subject,
                  const kernel_support &Support) {
  OS << Subject << to_string(Support) << '\n';
  if (Support.ok())
    for (const std::string &Warning : Support.warnings)
      OS << Subject << "warning: " << Warning << '\n';
}

int check(raw_ostream &OS, const std::string &File,
          const std::vector<std::string> &Libraries, bool AsJSON) {
  spirv_module Module = loadModule(File, readBinary(File, Libraries));
  std::vector<device> Devices = requireDevices();
  std::vector<std::string> Names = Module.get_kernel_names();
  if (Names.empty())
    errs() << "spirv-device: " << File << " has no kernels\n";

  bool AllOk = true;
  json::Array Kernels;
  for (const std::string &Name : Names) {
    json::Object Kernel = describe(Name, Module.get_requirements(Name));
    for (const device &Device : Devices) {
      kernel_support Support = Module.check(Name, Device);
      AllOk &= Support.ok();
      if (!AsJSON)
        print(OS, Name + " [" + Device.selector_name() + "]: ", Support);
      Kernel.getArray("devices")->push_back(
          json::Object{{"selector", Device.selector_name()},
                       {"name", asUTF8(Device.get_info<info::device::name>())},
                       {"ok", Support.ok()},
                       {"missing_aspects", namesOf(Support.missing_aspects)},
                       {"exceeded_limits", asUTF8(Support.exceeded_limits)},
                       {"warnings", asUTF8(Support.warnings)}});
    }
    Kernels.push_back(std::move(Kernel));
  }
  if (AsJSON) {
    json::OStream(OS, 2).value(
        json::Object{{"ok", AllOk}, {"kernels", std::move(Kernels)}});
    OS << '\n';
  }
  return AllOk ? 0 : ExitUnsupported;
}

} // namespace spirv_bridge::device_tool
