// The stages from OpenCL C to SPIR-V.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_OPENCLC_STAGES_H
#define SPIRV_BRIDGE_OPENCLC_STAGES_H

#include "OpenCLC.h"

#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace spirv_bridge::clc {

/// The source and its embedded headers seem to lie in the first of these
/// folders, and the built-in headers in the second.
inline constexpr llvm::StringLiteral ProgramFolder = "/<program>/",
                                     BuiltinFolder = "/<built-in>/",
                                     SourcePath = "/<program>/<source>";

struct CommandLine {
  /// For `clang -cc1`.
  std::vector<std::string> Arguments;
  std::string DeviceOptions;
};

/// An error if an option is unknown or malformed.
llvm::Expected<CommandLine>
makeCommandLine(const spirv_bridge_clc_request &Request);

/// Those two folders, over the machine's files.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
makeFileSystem(const spirv_bridge_clc_request &Request);

struct Output {
  /// Empty if the compilation failed.
  std::string SPIRV;
  std::string Attributes, Log;
};

/// All that a compilation would read: the preprocessor's output, and the text
/// of each file that it opened. Nothing if the preprocessor fails.
std::optional<std::string> collectInput(const CommandLine &Command,
                                        llvm::vfs::FileSystem &Files);

Output compile(const CommandLine &Command, llvm::vfs::FileSystem &Files,
               uint32_t SPIRVVersion);

} // namespace spirv_bridge::clc

#endif // SPIRV_BRIDGE_OPENCLC_STAGES_H
