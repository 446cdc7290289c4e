// Reads a file, or standard input.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ReadInput.h"
#include "Support/Failure.h"

using namespace llvm;

spirv_bridge::command_line::Input
spirv_bridge::tools::readInput(StringRef Path) {
  std::string Name(Path == "-" ? "<stdin>" : Path);
  auto Read = MemoryBuffer::getFileOrSTDIN(Path);
  if (!Read)
    fail("cannot read '" + Name + "': " + Read.getError().message());
  return {Name, std::move(*Read)};
}
