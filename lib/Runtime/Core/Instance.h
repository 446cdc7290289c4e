// The devices of some back ends, as a selector chooses them. An instance has to
// outlive all that is made from it. The interfaces never destroy theirs, since
// at exit a driver may have shut down first.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_CORE_INSTANCE_H
#define SPIRV_BRIDGE_RUNTIME_CORE_INSTANCE_H

#include "Core/Allocations.h"
#include "Core/Selector.h"

#include <deque>

namespace spirv_bridge::core {

class Instance {
public:
  /// Starts the back ends that the selector may accept.
  Instance(std::span<const BackendInfo> Backends, const Selector &Wanted);
  Instance(const Instance &) = delete;

  /// Those that have a chosen device, in the order of the back ends.
  const std::vector<const Platform *> &platforms() const { return Visible; }
  std::vector<DevicePtr> devices() const;
  /// A sentence for each term of the selector that matched no device, with the
  /// reason.
  const std::vector<std::string> &warnings() const { return Warnings; }
  /// The message for an instance without devices.
  std::string explainEmpty() const;

  Allocations &allocations() { return Memory; }

private:
  using DeviceList = std::vector<std::unique_ptr<NativeDevice>>;
  struct OwnedRoot {
    std::unique_ptr<NativeDevice> Native;
    Platform *Home;
  };

  void addBackend(BackendId Backend, std::vector<NativePlatform> Found);
  const DeviceList &partsOf(NativeDevice &Whole);
  NativeDevice &resolve(const DevicePath &Path);
  void expose(const DevicePath &Path);
  std::string listDevices(BackendId Backend) const;
  std::string explainUnmatched(const std::string &Term) const;

  std::vector<RootDevice> Roots;
  std::vector<OwnedRoot> Owned;
  std::map<const NativeDevice *, DeviceList> Parts;
  std::deque<Platform> Platforms;
  std::vector<const Platform *> Visible;
  /// For each back end that was tried, its devices, or why it did not start.
  std::map<BackendId, std::string> Findings;
  std::vector<std::string> Warnings;
  std::string WhyEmpty;
  Allocations Memory;
};

} // namespace spirv_bridge::core

#endif // SPIRV_BRIDGE_RUNTIME_CORE_INSTANCE_H
