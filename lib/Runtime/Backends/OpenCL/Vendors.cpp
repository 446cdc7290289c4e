// Opens the installed OpenCL drivers as an ICD loader would, for our own
// driver, which cannot call the loader that is loading it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/OpenCL/OpenCL.h"

#include <CL/cl_icd.h>
#include <cstdlib>
#include <dlfcn.h>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace spirv_bridge::core::opencl {
namespace {

namespace fs = std::filesystem;

/// A variable of the loader's, as it was before `spirv-device exec`.
std::string setting(const std::string &Name) {
  const char *Value = std::getenv(("SPIRV_BRIDGE_" + Name).c_str());
  if (!Value)
    Value = std::getenv(Name.c_str());
  return Value ? Value : "";
}

std::vector<std::string> installedLibraries() {
  std::vector<std::string> Libraries;
  std::istringstream Listed(setting("OCL_ICD_FILENAMES"));
  for (std::string Each; std::getline(Listed, Each, ':');)
    Libraries.push_back(Each);

  // ocl-icd also takes one .icd file, or a library, in place of the folder.
  const fs::path Usual = "/etc/OpenCL/vendors",
                 Chosen = setting("OCL_ICD_VENDORS");
  std::set<fs::path> Files;
  std::error_code NoFolder;
  for (const fs::path &Each :
       fs::directory_iterator(Chosen.empty() ? Usual : Chosen, NoFolder))
    if (Each.extension() == ".icd")
      Files.insert(Each);
  if (NoFolder && Chosen.extension() == ".icd")
    Files.insert(fs::exists(Chosen, NoFolder) ? Chosen : Usual / Chosen);
  else if (NoFolder)
    Libraries.push_back(Chosen);
  for (const fs::path &Each : Files) {
    std::ifstream File(Each);
    std::string &Line = Libraries.emplace_back();
    std::getline(File >> std::ws, Line);
    Line.erase(Line.find_last_not_of(" \t\r") + 1);
  }

  // Any copy of our driver would come back here.
  std::erase_if(Libraries, [](const fs::path &Each) {
    return Each.empty() ||
           Each.filename().string().starts_with("libspirv-bridge-opencl.");
  });
  return Libraries;
}

std::vector<cl_platform_id> platformsOf(void *Library) {
  const auto Find = reinterpret_cast<decltype(&clGetExtensionFunctionAddress)>(
      dlsym(Library, "clGetExtensionFunctionAddress"));
  const auto List = reinterpret_cast<decltype(&clIcdGetPlatformIDsKHR)>(
      Find ? Find("clIcdGetPlatformIDsKHR") : nullptr);
  cl_uint Count = 0;
  if (!List || List(0, nullptr, &Count) != CL_SUCCESS)
    return {};
  std::vector<cl_platform_id> Ids(Count);
  if (List(Count, Ids.data(), nullptr) != CL_SUCCESS)
    return {};
  return Ids;
}

} // namespace

std::vector<NativePlatform> findPlatformsWithoutLoader() {
  std::vector<NativePlatform> Platforms;
  std::set<void *> Opened;
  for (const std::string &Name : installedLibraries()) {
    void *Library = dlopen(Name.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (!Library || !Opened.insert(Library).second)
      continue;
    for (cl_platform_id Id : platformsOf(Library)) {
      const cl_icd_dispatch &Table = **reinterpret_cast<cl_icd_dispatch **>(Id);
      Api CL;
#define X(Name) CL.Name = Table.cl##Name;
      SPIRV_BRIDGE_CL_FUNCTIONS(X)
#undef X
      Platforms.push_back(readPlatform(CL, Id));
    }
  }
  if (Platforms.empty())
    throw Error(Fault::Driver, "no other OpenCL driver is installed");
  return Platforms;
}

} // namespace spirv_bridge::core::opencl
