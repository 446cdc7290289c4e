// The table of back ends.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backend.h"
#include "CUDA/CUDA.h"

#include <algorithm>

namespace spirv_bridge::runtime {
using namespace detail;

#ifdef SPIRV_BRIDGE_WITHOUT_LEVEL_ZERO
// Selectors may still name it.
std::vector<NativePlatform> detail::findLevelZeroPlatforms() { return {}; }
#endif

static constexpr std::array<BackendInfo, 3> Table{{
    {.Id = backend::ext_oneapi_level_zero,
     .Name = "level_zero",
     .FindPlatforms = findLevelZeroPlatforms,
     .Preferred = true},
    // Its drivers often bring a libstdc++ newer than the system's, and fail to
    // load once another loader has pulled in that one.
    {.Id = backend::opencl,
     .Name = "opencl",
     .FindPlatforms = findOpenCLPlatforms,
     .StartsFirst = true},
    {.Id = backend::ext_oneapi_cuda,
     .Name = "cuda",
     .FindPlatforms = findCUDAPlatforms,
     .Preferred = true},
}};

std::span<const BackendInfo> detail::backends() { return Table; }

const BackendInfo &detail::backendInfo(backend Id) {
  const auto *Found = std::ranges::find(Table, Id, &BackendInfo::Id);
  if (Found == Table.end())
    throw exception(errc::invalid,
                    "there is no back end number " + std::to_string(int(Id)));
  return *Found;
}

std::string to_string(backend Backend) {
  return std::string(backendInfo(Backend).Name);
}

} // namespace spirv_bridge::runtime
