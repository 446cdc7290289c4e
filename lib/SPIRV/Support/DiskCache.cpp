// An entry starts with a hash of its key and contents, so damage shows. It is
// written under another name and then renamed, so no reader sees half of one.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/DiskCache.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"

#include <dlfcn.h>
#include <utime.h>

using namespace llvm;

namespace spirv_bridge::disk_cache {
namespace {

/// Empty if nothing is to be cached.
std::string folder() {
  if (const char *Chosen = std::getenv("SPIRV_BRIDGE_KERNEL_CACHE"))
    return Chosen;
  if (const char *Caches = std::getenv("XDG_CACHE_HOME"); Caches && *Caches)
    return Caches + std::string("/spirv-bridge/kernels");
  if (const char *Home = std::getenv("HOME"); Home && *Home)
    return Home + std::string("/.cache/spirv-bridge/kernels");
  return {};
}

/// LLVM prunes only the files that are named so.
std::string pathOf(StringRef Folder, StringRef Key) {
  return (Folder + "/llvmcache-" + Key).str();
}

uint64_t sizeLimit() {
  constexpr uint64_t Default = uint64_t(1) << 30;
  const char *Chosen = std::getenv("SPIRV_BRIDGE_KERNEL_CACHE_SIZE");
  std::optional<CachePruningPolicy> Parsed =
      expectedToOptional(parseCachePruningPolicy(
          "cache_size_bytes=" + std::string(Chosen && *Chosen ? Chosen : "0")));
  return Parsed && Parsed->MaxSizeBytes ? Parsed->MaxSizeBytes : Default;
}

/// Pruning lists the whole folder. So the key decides by lot, and that happens
/// about once for each 64th of the limit that is written.
void pruneNowAndThen(StringRef Folder, StringRef Key, uint64_t Written) {
  CachePruningPolicy Policy;
  Policy.Interval = Policy.Expiration = std::chrono::seconds(0);
  Policy.MaxSizeBytes = sizeLimit();
  if (xxh3_64bits(Key) % (Policy.MaxSizeBytes / 64 + 1) <= Written)
    pruneCache(Folder, Policy);
}

} // namespace

std::string keyOf(ArrayRef<StringRef> Parts) {
  BLAKE3 Hash;
  for (StringRef Part : Parts) {
    Hash.update(utostr(Part.size()) + ":");
    Hash.update(Part);
  }
  return toHex(Hash.final(), /*LowerCase=*/true);
}

std::string versionOfLibrary(const void *Inside) {
  Dl_info Library{};
  sys::fs::file_status Status;
  if (!dladdr(Inside, &Library) || sys::fs::status(Library.dli_fname, Status))
    return {};
  return itostr(Status.getLastModificationTime().time_since_epoch().count()) +
         " " + utostr(Status.getSize());
}

std::optional<std::string> read(StringRef Key) {
  std::string Folder = folder();
  if (Folder.empty())
    return std::nullopt;
  std::string Path = pathOf(Folder, Key);
  // Not mapped, as another process might shorten the file.
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(
      Path, /*IsText=*/false, /*RequiresNullTerminator=*/true,
      /*IsVolatile=*/true);
  if (!File)
    return std::nullopt;
  auto [Hash, Contents] = (*File)->getBuffer().split('\n');
  if (Hash != keyOf({Key, Contents}))
    return std::nullopt;
  // Pruning goes by the time of access, which many file systems do not keep.
  utime(Path.c_str(), nullptr);
  return Contents.str();
}

void write(StringRef Key, StringRef Contents) {
  std::string Folder = folder();
  // Not LLVM's TempFile, which sets handlers for the program's signals.
  int File = -1;
  SmallString<256> Draft;
  if (Folder.empty() || sys::fs::create_directories(Folder) ||
      sys::fs::createUniqueFile(pathOf(Folder, "draft-%%%%%%%%%%%%"), File,
                                Draft, sys::fs::OF_None,
                                sys::fs::owner_read | sys::fs::owner_write))
    return;
  raw_fd_ostream OS(File, /*shouldClose=*/true);
  OS << keyOf({Key, Contents}) << '\n' << Contents;
  OS.close();
  if (OS.has_error() || sys::fs::rename(Draft, pathOf(Folder, Key)))
    std::remove(Draft.c_str());
  OS.clear_error();
  pruneNowAndThen(Folder, Key, Contents.size());
}

} // namespace spirv_bridge::disk_cache
