// How the tools write their output files. It needs only POSIX and Linux.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_TOOLS_WRITEFILE_H
#define SPIRV_BRIDGE_TOOLS_WRITEFILE_H

#include <string>
#include <string_view>
#include <system_error>

namespace spirv_bridge::tools {

/// Replaces a regular file whole or not at all; neither a failure nor a signal
/// that asks the process to end leaves another file behind. Symbolic links are
/// followed, also to a file that is yet to be made. Devices, pipes and
/// /dev/fd/N are written in place. One thread at a time may call it.
std::error_code writeFile(const std::string &Path, std::string_view Bytes);

/// Writes all of Bytes to an open file.
std::error_code writeAll(int Descriptor, std::string_view Bytes);

} // namespace spirv_bridge::tools

#endif // SPIRV_BRIDGE_TOOLS_WRITEFILE_H
