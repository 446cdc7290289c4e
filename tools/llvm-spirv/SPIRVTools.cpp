// Runs spirv-as, spirv-dis and spirv-val.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SPIRVTools.h"
#include "Tools/StandIns.h"
#include "spirv-bridge/Binary.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace spirv_bridge;

namespace llvm_spirv {
namespace {

Expected<std::string> findTool(StringRef Name) {
  std::optional<std::string> Chosen = sys::Process::GetEnv("SPIRV_TOOLS_DIR");
  ErrorOr<std::string> Path =
      sys::findProgramByName(Name, {Chosen.value_or(SPIRV_TOOLS_DIR)});
  if (!Path && !Chosen)
    Path = sys::findProgramByName(Name);
  if (!Path)
    return createStringError(
        "cannot find " + Name +
        "; install SPIRV-Tools, and put its programs on PATH or name their "
        "folder in SPIRV_TOOLS_DIR");
  return *Path;
}

/// Returns the tool's standard output, or its errors as one line.
Expected<std::string> run(StringRef Name, ArrayRef<StringRef> Options,
                          StringRef Input) {
  Expected<std::string> Tool = findTool(Name);
  if (!Tool)
    return Tool.takeError();
  SmallString<128> Streams[3];
  FileRemover Removers[3];
  for (auto [Path, Remover] : zip(Streams, Removers)) {
    if (std::error_code Failed = sys::fs::createTemporaryFile(Name, "", Path))
      return createStringError("cannot make a temporary file: " +
                               Failed.message());
    Remover.setFile(Path);
  }
  if (Error Failed = writeToOutput(Streams[0], [&](raw_ostream &OS) {
        OS << Input;
        return Error::success();
      }))
    return Failed;

  SmallVector<StringRef> Args = {*Tool, "-"};
  append_range(Args, Options);
  std::string Trouble;
  int Status = sys::ExecuteAndWait(
      *Tool, Args, std::nullopt,
      {Streams[0].str(), Streams[1].str(), Streams[2].str()}, 0, 0, &Trouble);
  auto Said = MemoryBuffer::getFile(Streams[Status == 0 ? 1 : 2]);
  if (!Said)
    return errorCodeToError(Said.getError());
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

/// spirv-dis states the version in a comment, which spirv-as does not read.
std::string environmentOf(StringRef Assembly) {
  StringRef Minor =
      Assembly.take_front(200).split("; Version: 1.").second.take_front();
  return ("--target-env=spv1." + (Minor >= "0" && Minor <= "6" ? Minor : "6"))
      .str();
}

} // namespace

Expected<std::string> assemble(StringRef Assembly) {
  // spirv-as would take it for the end of the file.
  if (Assembly.contains('\0'))
    return createStringError("the assembly holds a null character");
  return run("spirv-as", {environmentOf(Assembly), "-o", "-"},
             numberUnpublishedTokens(Assembly));
}

Expected<std::string> disassemble(StringRef Binary) {
  Expected<std::vector<uint32_t>> Plain = standInsForPrinting(Binary);
  if (!Plain)
    return Plain.takeError();
  Expected<std::string> Assembly =
      run("spirv-dis", {"--no-color"}, asBytes(*Plain));
  if (!Assembly)
    return Assembly.takeError();
  return restoreNames(*Assembly, Binary);
}

Error validate(StringRef Binary) {
  if (Error Failed = checkExtensionRules(Binary))
    return Failed;
  Expected<std::vector<uint32_t>> Plain = standInsForValidation(Binary);
  if (!Plain)
    return Plain.takeError();
  return run("spirv-val", {}, asBytes(*Plain)).takeError();
}

} // namespace llvm_spirv
