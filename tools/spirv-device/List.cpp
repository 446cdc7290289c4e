// spirv-device list: the same properties as text or as JSON.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Commands.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace spirv_bridge::runtime;

namespace spirv_bridge::device_tool {
namespace {

namespace core = info::device;
namespace intel = ext::intel::info::device;
using Properties = std::vector<std::pair<StringRef, json::Value>>;

StringRef typeName(const device &Device) {
  constexpr std::array<StringLiteral, 4> Names{"cpu", "gpu", "fpga", "custom"};
  return Names.at(size_t(Device.get_info<core::device_type>()));
}

std::string platformName(const device &Device) {
  return Device.get_platform().get_info<info::platform::name>();
}

Properties identity(const device &Device) {
  return {{"selector", Device.selector_name()},
          {"backend", to_string(Device.get_backend())},
          {"type", typeName(Device)},
          {"name", asUTF8(Device.get_info<core::name>())},
          {"platform", asUTF8(platformName(Device))}};
}

Properties details(const device &Device) {
  Properties List{
      {"index_within_platform", Device.ext_oneapi_index_within_platform()},
      {"vendor", asUTF8(Device.get_info<core::vendor>())},
      {"driver_version", asUTF8(Device.get_info<core::driver_version>())},
      {"aspects", namesOf(Device.get_info<core::aspects>())},
      {"max_compute_units", Device.get_info<core::max_compute_units>()},
      {"max_work_group_size", Device.get_info<core::max_work_group_size>()},
      {"sub_group_sizes", Device.get_info<core::sub_group_sizes>()},
      {"global_mem_size", Device.get_info<core::global_mem_size>()},
      {"local_mem_size", Device.get_info<core::local_mem_size>()},
      {"partition_max_sub_devices",
       Device.get_info<core::partition_max_sub_devices>()}};
#define ADD(Name)                                                              \
  if (Device.has(aspect::ext_intel_##Name))                                    \
  List.emplace_back(#Name, Device.get_info<intel::Name>())
  ADD(device_id);
  ADD(pci_address);
  ADD(gpu_slices);
  ADD(gpu_subslices_per_slice);
  ADD(gpu_eu_count_per_subslice);
  ADD(gpu_eu_count);
  ADD(gpu_hw_threads_per_eu);
  ADD(gpu_eu_simd_width);
  ADD(memory_clock_rate);
  ADD(memory_bus_width);
#undef ADD
  if (Device.has(aspect::ext_intel_device_info_uuid))
    List.emplace_back(
        "uuid", toHex(Device.get_info<intel::uuid>(), /*LowerCase=*/true));
  return List;
}

/// Three or more numbers in a row print as a range: PoCL has 4095 sub-group
/// sizes.
void printItems(raw_ostream &OS, const json::Array &Items) {
  for (size_t First = 0, Last = 0; First < Items.size(); First = ++Last) {
    if (auto Text = Items[First].getAsString()) {
      OS << ' ' << *Text;
      continue;
    }
    while (Last + 1 < Items.size() &&
           Items[Last + 1].getAsUINT64() == *Items[Last].getAsUINT64() + 1)
      ++Last;
    OS << ' ' << Items[First];
    if (Last > First + 1)
      OS << '-' << Items[Last];
    else
      Last = First;
  }
}

void printText(raw_ostream &OS, const device &Device, bool Verbose) {
  OS << '[' << Device.selector_name() << "] " << typeName(Device) << ": "
     << Device.get_info<core::name>() << " (" << platformName(Device) << ")\n";
  if (!Verbose)
    return;
  for (const auto &[Key, Value] : details(Device)) {
    OS << "    " << Key << ':';
    if (const json::Array *Items = Value.getAsArray())
      printItems(OS, *Items);
    else if (auto Text = Value.getAsString())
      OS << ' ' << *Text;
    else
      OS << ' ' << Value;
    OS << '\n';
  }
}

} // namespace

json::Array namesOf(const std::vector<aspect> &Aspects) {
  json::Array Names;
  for (aspect Aspect : Aspects)
    Names.push_back(to_string(Aspect));
  return Names;
}

int list(raw_ostream &OS, bool Verbose, bool AsJSON) {
  std::vector<device> Devices = device::get_devices();
  if (!AsJSON) {
    if (Devices.empty())
      errs() << "spirv-device: " << explainNoDevice() << '\n';
    for (const device &Device : Devices)
      printText(OS, Device, Verbose);
    return 0;
  }
  json::OStream JSON(OS, 2);
  JSON.array([&] {
    for (const device &Device : Devices)
      JSON.object([&] {
        for (const Properties &Part : {identity(Device), details(Device)})
          for (const auto &[Key, Value] : Part)
            JSON.attribute(Key, Value);
      });
  });
  OS << '\n';
  return 0;
}

} // namespace spirv_bridge::device_tool
