// An entry starts with a digest of its key and contents, so damage shows. It is
// written under another name and then renamed, so no reader sees half of one.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/CUDA/DiskCache.h"
#include "Backends/CUDA/SHA256.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <unistd.h>

namespace spirv_bridge::core::cuda {
namespace {

/// Empty if nothing is to be cached.
std::filesystem::path cacheFolder() {
  if (const char *Chosen = std::getenv("SPIRV_BRIDGE_KERNEL_CACHE"))
    return Chosen;
  if (const char *Caches = std::getenv("XDG_CACHE_HOME"); Caches && *Caches)
    return std::filesystem::path(Caches) / "spirv-bridge/kernels";
  if (const char *Home = std::getenv("HOME"); Home && *Home)
    return std::filesystem::path(Home) / ".cache/spirv-bridge/kernels";
  return {};
}

} // namespace

std::optional<std::string> readFromCache(const std::string &Key) {
  const std::filesystem::path Folder = cacheFolder();
  if (Folder.empty())
    return std::nullopt;
  std::ifstream File(Folder / Key, std::ios::binary);
  std::string Digest;
  std::ostringstream Contents;
  std::getline(File, Digest);
  Contents << File.rdbuf();
  if (Digest != sha256(Key + Contents.str()))
    return std::nullopt;
  return Contents.str();
}

void writeToCache(const std::string &Key, const std::string &Contents) {
  const std::filesystem::path Folder = cacheFolder();
  if (Folder.empty())
    return;
  std::error_code Ignored;
  std::filesystem::create_directories(Folder, Ignored);
  std::string Draft = Folder / "draft-XXXXXX";
  const int File = mkstemp(Draft.data());
  if (File < 0)
    return;
  const std::string Entry = sha256(Key + Contents) + "\n" + Contents;
  const bool IsWhole =
      write(File, Entry.data(), Entry.size()) == ssize_t(Entry.size());
  if (close(File) != 0 || !IsWhole ||
      rename(Draft.c_str(), (Folder / Key).c_str()) != 0)
    unlink(Draft.c_str());
}

} // namespace spirv_bridge::core::cuda
