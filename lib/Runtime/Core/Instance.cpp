// Finds the devices of the back ends, and applies the selector.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Instance.h"

#include "Core/Process.h"

#include <algorithm>

namespace spirv_bridge::core {

Instance::Instance(std::span<const BackendInfo> Backends,
                   const Selector &Wanted) {
  std::map<BackendId, std::vector<NativePlatform>> Found;
  for (const bool First : {true, false})
    for (const BackendInfo &Each : Backends) {
      try {
        if (Each.StartsFirst == First && Wanted.mayAccept(Each.Id))
          Found[Each.Id] = Each.FindPlatforms();
      } catch (const Error &Cause) {
        Findings[Each.Id] = Cause.what();
      }
    }
  for (const BackendInfo &Each : Backends) {
    addBackend(Each.Id, std::move(Found[Each.Id]));
    if (Wanted.mayAccept(Each.Id))
      Findings.try_emplace(Each.Id, listDevices(Each.Id));
  }

  const Selection Chosen = Wanted.select(Roots, [&](const DevicePath &Path) {
    return static_cast<uint32_t>(partsOf(resolve(Path)).size());
  });
  for (const std::string &Term : Chosen.UnmatchedTerms)
    Warnings.push_back(Wanted.source() + ": '" + Term + "' matches no device" +
                       explainUnmatched(Term));
  for (const DevicePath &Path : Chosen.Devices)
    expose(Path);
  // An unmatched term has had its own explanation.
  if (Chosen.Devices.empty() && Warnings.empty()) {
    if (!Roots.empty() || Findings.size() < Backends.size())
      WhyEmpty = "; " + Wanted.source() + " discards any that there is";
    for (const auto &[Backend, Finding] : Findings)
      WhyEmpty += "; " + Finding;
  }
  watchProcess();
}

std::vector<DevicePtr> Instance::devices() const {
  std::vector<DevicePtr> All;
  for (const Platform *Each : Visible)
    All.insert(All.end(), Each->Devices.begin(), Each->Devices.end());
  return All;
}

std::string Instance::explainEmpty() const {
  return "no device is available" + WhyEmpty;
}

std::string Instance::listDevices(BackendId Backend) const {
  constexpr std::array Types{"a CPU", "a GPU", "an FPGA", "a custom device"};
  std::string List;
  for (const RootDevice &Root : Roots)
    if (Root.Backend == Backend)
      List += (List.empty() ? "" : ", ") + nameOf(Backend) + ":" +
              std::to_string(Root.Index) + " is " + Types.at(size_t(Root.Type));
  return List.empty() ? "the " + nameOf(Backend) + " drivers report no device"
                      : List;
}

std::string Instance::explainUnmatched(const std::string &Term) const {
  std::string Reasons;
  const Selector Alone(Term);
  for (const auto &[Backend, Finding] : Findings)
    if (Alone.mayAccept(Backend))
      Reasons += "; " + Finding;
  if (Reasons.empty())
    return "; this runtime has no such back end";
  if (Term.find('.') == std::string::npos || Roots.empty())
    return Reasons;
  const bool MayMeanTiles =
      std::ranges::any_of(Owned,
                          [](const OwnedRoot &Root) {
                            return Root.Native->facts().isIntelGPU();
                          }) &&
      std::ranges::none_of(
          Parts, [](const auto &Entry) { return !Entry.second.empty(); });
  return (MayMeanTiles
              ? "; with ZE_FLAT_DEVICE_HIERARCHY=FLAT, the default on Ponte "
                "Vecchio, tiles are root devices: name them without a dot, or "
                "set it to COMPOSITE"
              : "; a dot names a sub-device, and there is no such one") +
         Reasons;
}

void Instance::addBackend(BackendId Backend,
                          std::vector<NativePlatform> Found) {
  uint32_t Index = 0;
  for (NativePlatform &Each : Found) {
    Platforms.push_back({Backend, Each.Name, Each.Vendor, Each.Version, {}});
    for (auto &Root : Each.Devices) {
      Roots.push_back({Backend, Index++, Root->facts().Type});
      Owned.push_back({std::move(Root), &Platforms.back()});
    }
  }
}

const Instance::DeviceList &Instance::partsOf(NativeDevice &Whole) {
  const auto [Entry, IsNew] = Parts.try_emplace(&Whole);
  if (IsNew) {
    try {
      Entry->second = Whole.partition({});
    } catch (const Error &) {
      // A device that cannot be divided has no parts for a dot to name.
      Entry->second.clear();
    }
  }
  return Entry->second;
}

NativeDevice &Instance::resolve(const DevicePath &Path) {
  NativeDevice *Found = Owned[Path.Root].Native.get();
  for (const uint32_t Part : Path.Parts)
    Found = partsOf(*Found)[Part].get();
  return *Found;
}

void Instance::expose(const DevicePath &Path) {
  Platform &Home = *Owned[Path.Root].Home;
  if (Home.Devices.empty())
    Visible.push_back(&Home);
  std::string Name =
      nameOf(Home.Backend) + ":" + std::to_string(Roots[Path.Root].Index);
  std::vector<const NativeDevice *> PartOf;
  DevicePath Above{Path.Root, {}};
  for (const uint32_t Part : Path.Parts) {
    PartOf.push_back(&resolve(Above));
    Above.Parts.push_back(Part);
    Name += "." + std::to_string(Part);
  }
  Home.Devices.push_back(std::make_shared<Device>(
      resolve(Path), std::move(PartOf), Home, std::move(Name)));
}

} // namespace spirv_bridge::core
