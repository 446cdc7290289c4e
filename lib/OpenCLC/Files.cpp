// The files that Clang sees. The build puts the built-in headers into this
// library, so the user's machine needs no compiler.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Stages.h"
#include "Support/Embed.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;

SPIRV_BRIDGE_EMBED(BaseHeader, BASE_HEADER_PATH);
SPIRV_BRIDGE_EMBED(ExtensionHeader, EXTENSION_HEADER_PATH);

namespace spirv_bridge::clc {

IntrusiveRefCntPtr<vfs::FileSystem>
makeFileSystem(const spirv_bridge_clc_request &Request) {
  auto Given = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  auto Add = [&](const Twine &Path, StringRef Text) {
    Given->addFile(Path, 0, MemoryBuffer::getMemBufferCopy(Text, Path));
  };
  Add(BuiltinFolder + "opencl-c-base.h",
      StringRef(BaseHeaderBegin, BaseHeaderEnd - BaseHeaderBegin));
  Add(BuiltinFolder + "extensions.h",
      StringRef(ExtensionHeaderBegin,
                ExtensionHeaderEnd - ExtensionHeaderBegin));
  Add(SourcePath, {Request.source, Request.size});
  for (const auto &[Name, Text, Size] :
       ArrayRef(Request.headers, Request.num_headers))
    Add(Twine(Name[0] == '/' ? "" : ProgramFolder.data()) + Name, {Text, Size});

  auto Files =
      makeIntrusiveRefCnt<vfs::OverlayFileSystem>(vfs::getRealFileSystem());
  Files->pushOverlay(Given);
  return Files;
}

} // namespace spirv_bridge::clc
