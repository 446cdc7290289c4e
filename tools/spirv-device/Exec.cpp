// spirv-device exec: runs a program on our OpenCL driver.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Commands.h"
#include "Core/Selector.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"

#include <cstdlib>
#include <dlfcn.h>
#include <unistd.h>

using namespace llvm;

namespace spirv_bridge::device_tool {
namespace {

std::string findDriver() {
  void *Library = dlopen("libspirv-bridge-opencl.so.0", RTLD_NOW | RTLD_LOCAL);
  if (!Library)
    fail(Twine("cannot open the OpenCL driver: ") + dlerror());
  Dl_info Found{};
  dladdr(dlsym(Library, "clIcdGetPlatformIDsKHR"), &Found);
  SmallString<256> Path;
  if (std::error_code Failed = sys::fs::real_path(Found.dli_fname, Path))
    fail("cannot find the OpenCL driver's folder: " + Failed.message());
  if (Path.str().contains(':'))
    fail("OpenCL's loader cannot take a path with a ':', as in " + Path);
  return std::string(Path);
}

/// Khronos's loader takes a library's path from the first variable, and ocl-icd
/// from the second. The driver finds their old values under our prefix.
void hideOtherDrivers(const std::string &Ours) {
  for (const std::string Name : {"OCL_ICD_FILENAMES", "OCL_ICD_VENDORS"}) {
    const char *Old = std::getenv(Name.c_str());
    setenv(("SPIRV_BRIDGE_" + Name).c_str(), Old ? Old : "", /*replace=*/false);
    setenv(Name.c_str(), Ours.c_str(), /*replace=*/true);
  }
}

/// DPC++ prefers Level Zero's devices, and Intel's build of it has a list of
/// allowed devices that only this variable overrides.
void admitToDPCPP() {
  constexpr const char *Variable = "ONEAPI_DEVICE_SELECTOR";
  const char *Chosen = std::getenv(Variable);
  const bool IsUsable =
      Chosen && *Chosen &&
      core::Selector(Chosen).mayAccept(core::BackendId::OpenCL);
  setenv(Variable, "opencl:*", /*replace=*/!IsUsable);
  setenv("SYCL_DEVICE_ALLOWLIST", "", /*replace=*/false);
}

} // namespace

int exec(char **Command) {
  if (*Command && StringRef(*Command) == "--")
    ++Command;
  if (!*Command)
    fail("expected a program: spirv-device exec -- PROGRAM [ARGUMENT...]");
  hideOtherDrivers(findDriver());
  admitToDPCPP();
  // The driver then also says why it has no device. To ask it here would start
  // CUDA twice.
  setenv("SPIRV_BRIDGE_ERRORS", "1", /*replace=*/false);
  execvp(*Command, Command);
  fail(Twine("cannot run '") + *Command + "': " + sys::StrError());
}

} // namespace spirv_bridge::device_tool
