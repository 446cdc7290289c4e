// Finds the devices of all back ends, once, and applies the selector.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Selector.h"
#include "State.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <deque>

namespace spirv_bridge::runtime::detail {
namespace {

class Discovery {
public:
  explicit Discovery(const Selector &Wanted) {
    std::map<backend, std::vector<NativePlatform>> Found;
    for (const bool First : {true, false})
      for (const BackendInfo &Each : backends())
        if (Each.StartsFirst == First && Wanted.mayAccept(Each.Id))
          Found[Each.Id] = Each.FindPlatforms();
    for (const BackendInfo &Each : backends())
      addBackend(Each.Id, std::move(Found[Each.Id]));

    const Selection Chosen = Wanted.select(Roots, [&](const DevicePath &Path) {
      return static_cast<uint32_t>(partsOf(resolve(Path)).size());
    });
    for (const std::string &Term : Chosen.UnmatchedTerms)
      warnOfUnmatched(Term);
    for (const DevicePath &Path : Chosen.Devices)
      expose(Path);
  }

  std::vector<platform> Visible;

private:
  using DeviceList = std::vector<std::unique_ptr<NativeDevice>>;
  struct OwnedRoot {
    std::unique_ptr<NativeDevice> Device;
    PlatformState *Platform;
    std::unique_ptr<Allocations> Memory = std::make_unique<Allocations>();
  };

  void warnOfUnmatched(const std::string &Term) const {
    const bool MayMeanTiles =
        Term.find('.') != std::string::npos &&
        std::ranges::any_of(Owned,
                            [](const OwnedRoot &Root) {
                              return Root.Device->facts().isIntelGPU();
                            }) &&
        std::ranges::none_of(
            Parts, [](const auto &Entry) { return !Entry.second.empty(); });
    std::fprintf(
        stderr, "warning: ONEAPI_DEVICE_SELECTOR: '%s' matches no device%s\n",
        Term.c_str(),
        MayMeanTiles ? "; with ZE_FLAT_DEVICE_HIERARCHY=FLAT, the default on "
                       "Ponte Vecchio, tiles are root devices: name them "
                       "without a dot, or set it to COMPOSITE"
                     : "");
  }

  void addBackend(backend Backend, std::vector<NativePlatform> Found) {
    uint32_t Index = 0;
    for (NativePlatform &Each : Found) {
      Platforms.push_back({Backend, Each.Name, Each.Vendor, Each.Version, {}});
      for (auto &Device : Each.Devices) {
        Roots.push_back({Backend, Index++, Device->facts().Type});
        Owned.push_back({std::move(Device), &Platforms.back()});
      }
    }
  }

  const DeviceList &partsOf(NativeDevice &Device) {
    const auto [Entry, IsNew] = Parts.try_emplace(&Device);
    if (IsNew) {
      try {
        Entry->second = Device.partition({});
      } catch (const exception &) {
        // A device that cannot be divided has no parts for a dot to name.
        Entry->second.clear();
      }
    }
    return Entry->second;
  }

  NativeDevice &resolve(const DevicePath &Path) {
    NativeDevice *Device = Owned[Path.Root].Device.get();
    for (const uint32_t Part : Path.Parts)
      Device = partsOf(*Device)[Part].get();
    return *Device;
  }

  void expose(const DevicePath &Path) {
    PlatformState *Platform = Owned[Path.Root].Platform;
    if (Platform->Devices.empty())
      Visible.push_back(Access::wrap<platform>(Platform));
    auto State = std::make_shared<DeviceState>();
    State->Native = &resolve(Path);
    for (DevicePath Above = Path; !Above.Parts.empty();) {
      Above.Parts.pop_back();
      State->PartOf.push_back(&resolve(Above));
    }
    State->Memory = Owned[Path.Root].Memory.get();
    State->Platform = Platform;
    State->Index = Platform->Devices.size();
    State->SelectorName = to_string(Platform->Backend) + ":" +
                          std::to_string(Roots[Path.Root].Index);
    for (const uint32_t Part : Path.Parts)
      State->SelectorName += "." + std::to_string(Part);
    Platform->Devices.push_back(Access::wrap<device>(std::move(State)));
  }

  std::deque<PlatformState> Platforms;
  std::vector<RootDevice> Roots;
  std::vector<OwnedRoot> Owned;
  std::map<const NativeDevice *, DeviceList> Parts;
};

} // namespace

const std::vector<platform> &selectedPlatforms() {
  // Never destroyed: at exit a driver may have shut down before us. A malformed
  // selector leaves this uninitialised, so every call reports it.
  static const Discovery *const Found = [] {
    const char *Value = std::getenv("ONEAPI_DEVICE_SELECTOR");
    const auto *Started = new Discovery(Selector(Value ? Value : ""));
    watchForExit();
    return Started;
  }();
  return Found->Visible;
}

} // namespace spirv_bridge::runtime::detail
