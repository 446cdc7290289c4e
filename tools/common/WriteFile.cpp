// Writes a file so that a failure leaves what was there before.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "WriteFile.h"

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <filesystem>
#include <linux/magic.h>
#include <optional>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace spirv_bridge::tools {
namespace {

std::error_code lastError() { return {errno, std::generic_category()}; }

/// While this lives, the signals that ask the process to end wait. A mask would
/// not hold them back from a driver's threads.
class DeferredSignals {
public:
  DeferredSignals() {
    struct sigaction Note = {};
    Note.sa_handler = [](int Signal) { Arrived |= 1U << Signal; };
    Note.sa_flags = SA_RESTART;
    for (size_t I = 0; I < Signals.size(); ++I)
      sigaction(Signals[I], &Note, &Before[I]);
  }

  ~DeferredSignals() {
    for (size_t I = 0; I < Signals.size(); ++I)
      sigaction(Signals[I], &Before[I], nullptr);
    unsigned Waiting = Arrived.exchange(0);
    for (int Signal : Signals)
      if (Waiting & 1U << Signal)
        std::raise(Signal);
  }

private:
  static constexpr std::array Signals = {SIGHUP,  SIGINT,  SIGQUIT, SIGALRM,
                                         SIGTERM, SIGXCPU, SIGXFSZ};
  static inline std::atomic<unsigned> Arrived;
  std::array<struct sigaction, Signals.size()> Before;
};

std::error_code writeAndClose(int Descriptor, std::string_view Bytes) {
  std::error_code Failed = writeAll(Descriptor, Bytes);
  if (close(Descriptor) && !Failed)
    return lastError();
  return Failed;
}

std::error_code writeInPlace(const std::string &Path, std::string_view Bytes) {
  int Descriptor = open(Path.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC);
  return Descriptor < 0 ? lastError() : writeAndClose(Descriptor, Bytes);
}

/// The name at the end of Path's links, which the caller knows to end. There is
/// none if a link is in /proc, where it stands for an open file, not for a
/// name.
std::optional<fs::path> followLinks(fs::path Path) {
  for (;;) {
    std::error_code NoLink;
    fs::path Target = fs::read_symlink(Path, NoLink);
    if (NoLink)
      return Path;
    fs::path Folder = Path.parent_path();
    struct statfs System;
    if (!statfs((Folder / ".").c_str(), &System) &&
        System.f_type == PROC_SUPER_MAGIC)
      return std::nullopt;
    Path = Folder / Target;
  }
}

std::error_code replace(const fs::path &Path, std::optional<mode_t> OldMode,
                        std::string_view Bytes) {
  if (OldMode && access(Path.c_str(), W_OK))
    return lastError();
  DeferredSignals UntilDone;
  fs::path Temporary;
  int Descriptor = -1;
  // Not mkstemp, whose files lack the permissions that a new file is due.
  for (unsigned Attempt = 0; Descriptor < 0; ++Attempt) {
    Temporary =
        Path.parent_path() / (".spirv-bridge-" + std::to_string(getpid()) +
                              "-" + std::to_string(Attempt));
    Descriptor =
        open(Temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
             OldMode.value_or(0666));
    if (Descriptor < 0 && errno != EEXIST)
      return lastError();
  }
  std::error_code Failed = writeAndClose(Descriptor, Bytes);
  if (!Failed && OldMode && chmod(Temporary.c_str(), *OldMode))
    Failed = lastError();
  if (!Failed && std::rename(Temporary.c_str(), Path.c_str()))
    Failed = lastError();
  if (Failed)
    unlink(Temporary.c_str());
  return Failed;
}

} // namespace

std::error_code writeAll(int Descriptor, std::string_view Bytes) {
  while (!Bytes.empty()) {
    ssize_t Written = write(Descriptor, Bytes.data(), Bytes.size());
    if (Written >= 0)
      Bytes.remove_prefix(Written);
    else if (errno != EINTR && errno != EAGAIN)
      return lastError();
  }
  return {};
}

std::error_code writeFile(const std::string &Path, std::string_view Bytes) {
  std::optional<mode_t> OldMode;
  if (struct stat Old; !stat(Path.c_str(), &Old)) {
    if (!S_ISREG(Old.st_mode))
      return writeInPlace(Path, Bytes);
    OldMode = Old.st_mode & ALLPERMS;
  } else if (errno != ENOENT) {
    return lastError();
  }
  std::optional<fs::path> Target = followLinks(Path);
  return Target ? replace(*Target, OldMode, Bytes) : writeInPlace(Path, Bytes);
}

} // namespace spirv_bridge::tools
