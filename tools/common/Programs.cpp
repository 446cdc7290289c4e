// Finds a program, and talks to it through files in memory, of which an
// interrupted run leaves nothing.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Programs.h"
#include "WriteFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace spirv_bridge::tools {
namespace {

Expected<std::string> findProgram(StringRef Name) {
  std::optional<std::string> Chosen = sys::Process::GetEnv("SPIRV_TOOLS_DIR");
  std::string Self = sys::fs::getMainExecutable("", nullptr);
  std::string Bundled =
      (sys::path::parent_path(Self) + "/../libexec/spirv-bridge").str();
  ErrorOr<std::string> Path =
      sys::findProgramByName(Name, {Chosen.value_or(Bundled)});
  if (!Path && !Chosen)
    Path = sys::findProgramByName(Name);
  if (!Path)
    return createStringError(
        "cannot find " + Name +
        "; install SPIRV-Tools, and put its programs on PATH or name their "
        "folder in SPIRV_TOOLS_DIR");
  return *Path;
}

struct MemoryFile {
  MemoryFile() = default;
  MemoryFile(const MemoryFile &) = delete;
  ~MemoryFile() { close(Descriptor); }

  int Descriptor = memfd_create("llvm-spirv", MFD_CLOEXEC);
  std::string Path = "/proc/self/fd/" + itostr(Descriptor);
};

} // namespace

Expected<std::string> runProgram(StringRef Name, ArrayRef<StringRef> Arguments,
                                 StringRef Input) {
  Expected<std::string> Program = findProgram(Name);
  if (!Program)
    return Program.takeError();
  MemoryFile In, Out, Errors;
  if (std::error_code Failed = writeAll(In.Descriptor, Input))
    return createStringError("cannot pass the module to " + Name + ": " +
                             Failed.message());

  SmallVector<StringRef> Command = {*Program};
  append_range(Command, Arguments);
  std::string Trouble;
  int Status =
      sys::ExecuteAndWait(*Program, Command, std::nullopt,
                          {In.Path, Out.Path, Errors.Path}, 0, 0, &Trouble);
  auto Said = MemoryBuffer::getFile((Status == 0 ? Out : Errors).Path);
  if (!Said)
    return createStringError("cannot read what " + Name +
                             " wrote: " + Said.getError().message());
  StringRef Text = (*Said)->getBuffer();
  if (Status == 0)
    return Text.str();
  // Warnings may come first.
  if (size_t Start = Text.find("error: "); Start != StringRef::npos)
    Text = Text.substr(Start + strlen("error: "));
  SmallVector<StringRef> Words;
  SplitString(Text.empty() ? Trouble : Text, Words);
  return createStringError(Name + ": " + join(Words, " "));
}

} // namespace spirv_bridge::tools
