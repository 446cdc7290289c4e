// Writes a file so that a failure leaves what was there before.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Diagnostics.h"
#include "Files.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdio>
#include <fcntl.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace llvm_spirv {
namespace {

std::error_code finish(raw_fd_ostream &OS, StringRef Bytes) {
  OS << Bytes;
  OS.flush();
  std::error_code Failed = OS.error();
  OS.clear_error();
  return Failed;
}

std::error_code writeInPlace(StringRef Path, StringRef Bytes) {
  std::error_code Failed;
  raw_fd_ostream OS(Path, Failed);
  return Failed ? Failed : finish(OS, Bytes);
}

/// ext4 waits for the disk when a rename replaces a file, which takes longer
/// than a small translation. It does not when two files change places.
std::error_code moveOver(SmallString<256> &From, SmallString<256> &To) {
#ifdef RENAME_EXCHANGE
  if (!renameat2(AT_FDCWD, From.c_str(), AT_FDCWD, To.c_str(), RENAME_EXCHANGE))
    return fs::remove(From);
#endif
  return fs::rename(From, To);
}

std::error_code replace(StringRef Path, const fs::file_status &Old,
                        StringRef Bytes) {
  SmallString<256> Target(Path);
  if (fs::exists(Old)) {
    if (std::error_code Failed = fs::access(Path, fs::AccessMode::Write))
      return Failed;
    // Write through a symbolic link, not over it.
    if (std::error_code Failed = fs::real_path(Path, Target))
      return Failed;
  }
  // Not createUniqueFile, which would take a % in the folder's name for a
  // wildcard.
  SmallString<32> Unique;
  fs::createUniquePath(".llvm-spirv-%%%%%%%%%%%%", Unique, false);
  SmallString<256> Temporary(sys::path::parent_path(Target));
  sys::path::append(Temporary, Unique);

  int FD = -1;
  std::error_code Failed =
      fs::openFileForWrite(Temporary, FD, fs::CD_CreateNew);
  if (Failed)
    return Failed;
  raw_fd_ostream OS(FD, /*shouldClose=*/false);
  Failed = finish(OS, Bytes);
  if (!Failed && fs::exists(Old))
    Failed = fs::setPermissions(FD, Old.permissions());
  if (std::error_code NotClosed = fs::closeFile(FD); !Failed)
    Failed = NotClosed;
  if (!Failed)
    Failed = moveOver(Temporary, Target);
  if (Failed)
    fs::remove(Temporary);
  return Failed;
}

} // namespace

void writeFile(StringRef Path, StringRef Bytes) {
  bool IsStdout = Path == "-" || Path == "/dev/stdout";
  fs::file_status Old;
  if (!IsStdout)
    fs::status(Path, Old);
  // Devices and pipes cannot be replaced.
  bool InPlace = IsStdout || (fs::exists(Old) && !fs::is_regular_file(Old));
  if (std::error_code Failed = InPlace
                                   ? writeInPlace(IsStdout ? "-" : Path, Bytes)
                                   : replace(Path, Old, Bytes))
    die("cannot write " +
        (IsStdout ? "standard output" : "'" + Path.str() + "'") + ": " +
        Failed.message());
}

} // namespace llvm_spirv
