// The C interface, where exceptions end, and the cache of its results.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Stages.h"
#include "Support/DeepStack.h"
#include "Support/DiskCache.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace spirv_bridge;

namespace {

/// Nothing if the preprocessor fails.
std::optional<std::string> keyOf(const clc::CommandLine &Command,
                                 vfs::FileSystem &Files, uint32_t Version) {
  const std::optional<std::string> Input = clc::collectInput(Command, Files);
  if (!Input)
    return std::nullopt;
  const std::string Compiler = disk_cache::versionOfLibrary(
                        reinterpret_cast<void *>(&spirv_bridge_clc_compile)),
                    Target = utostr(Version);
  SmallVector<StringRef> Parts{Compiler, Target, *Input};
  append_range(Parts, Command.Arguments);
  return disk_cache::keyOf(Parts);
}

/// An entry is the attributes, the log and the SPIR-V, between null bytes.
clc::Output compileOnce(const clc::CommandLine &Command, vfs::FileSystem &Files,
                        uint32_t Version) {
  const std::optional<std::string> Key = keyOf(Command, Files, Version);
  if (const auto Entry = Key ? disk_cache::read(*Key) : std::nullopt) {
    const auto [Attributes, Rest] = StringRef(*Entry).split('\0');
    const auto [Log, SPIRV] = Rest.split('\0');
    return {SPIRV.str(), Attributes.str(), Log.str()};
  }
  clc::Output Out = clc::compile(Command, Files, Version);
  // A header may have been changed in the meantime.
  if (!Out.SPIRV.empty() && Key && Key == keyOf(Command, Files, Version))
    disk_cache::write(*Key, join_items('\0', Out.Attributes.c_str(),
                                       Out.Log.c_str(), Out.SPIRV));
  return Out;
}

struct Result : spirv_bridge_clc_result {
  explicit Result(const spirv_bridge_clc_request &Request)
      : spirv_bridge_clc_result() {
    status = SPIRV_BRIDGE_CLC_FAILED;
    try {
      // Clang recurses as deeply as the source nests, and the caller's thread
      // may have a small stack.
      runWithStack(size_t(256) << 20, [&] { compile(Request); });
    } catch (const std::exception &Caught) {
      Out.Log += std::string("error: ") + Caught.what() + "\n";
    }
    log = Out.Log.c_str();
    spirv = Out.SPIRV.data();
    size = Out.SPIRV.size();
    attributes = Out.Attributes.c_str();
    device_options = DeviceOptions.c_str();
  }

  void compile(const spirv_bridge_clc_request &Request) {
    Expected<clc::CommandLine> Command = clc::makeCommandLine(Request);
    if (!Command) {
      status = SPIRV_BRIDGE_CLC_BAD_OPTIONS;
      Out.Log = "error: " + toString(Command.takeError()) + "\n";
      return;
    }
    DeviceOptions = Command->DeviceOptions;
    Out = compileOnce(*Command, *clc::makeFileSystem(Request),
                      Request.spirv_version);
    if (!Out.SPIRV.empty())
      status = SPIRV_BRIDGE_CLC_COMPILED;
  }

  clc::Output Out;
  std::string DeviceOptions;
};

} // namespace

const spirv_bridge_clc_result *
spirv_bridge_clc_compile(const spirv_bridge_clc_request *Request) try {
  return new Result(*Request);
} catch (const std::bad_alloc &) {
  return nullptr;
}

void spirv_bridge_clc_free(const spirv_bridge_clc_result *Done) {
  delete static_cast<const Result *>(Done);
}
