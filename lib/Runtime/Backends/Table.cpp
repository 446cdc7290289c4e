// The table of back ends.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/Backend.h"

#include <algorithm>

namespace spirv_bridge::core {

#ifdef SPIRV_BRIDGE_WITHOUT_LEVEL_ZERO
// Selectors may still name it.
std::vector<NativePlatform> findLevelZeroPlatforms() {
  throw Error(Fault::Unsupported, "this build has no Level Zero back end");
}
#endif

static constexpr std::array<BackendInfo, 3> Table{{
    {.Id = BackendId::LevelZero,
     .Name = "level_zero",
     .FindPlatforms = findLevelZeroPlatforms,
     .Preferred = true},
    // Its drivers often bring a libstdc++ newer than the system's, and fail to
    // load once another loader has pulled in that one.
    {.Id = BackendId::OpenCL,
     .Name = "opencl",
     .FindPlatforms = findOpenCLPlatforms,
     .StartsFirst = true},
    {.Id = BackendId::CUDA,
     .Name = "cuda",
     .FindPlatforms = findCUDAPlatforms,
     .Preferred = true},
}};

std::span<const BackendInfo> backends() { return Table; }

const BackendInfo &backendInfo(BackendId Id) {
  const auto *Found = std::ranges::find(Table, Id, &BackendInfo::Id);
  if (Found == Table.end())
    throw Error(Fault::InvalidValue,
                "there is no back end number " + std::to_string(int(Id)));
  return *Found;
}

std::string nameOf(BackendId Backend) {
  return std::string(backendInfo(Backend).Name);
}

} // namespace spirv_bridge::core
