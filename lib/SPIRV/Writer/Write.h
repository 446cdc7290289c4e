// The entry point of the writer.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_WRITER_WRITE_H
#define SPIRV_BRIDGE_WRITER_WRITE_H

#include "Binary/BinaryModule.h"
#include "spirv-bridge/Options.h"

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class Module;
} // namespace llvm

namespace spirv_bridge {

/// M must have been through legalize. Strings become OpStrings.
std::vector<spv::Word> writeModule(llvm::Module &M, const WriteOptions &Opts,
                                   llvm::ArrayRef<std::string> Strings);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_WRITER_WRITE_H
