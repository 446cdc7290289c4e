// Writing an output. Failures end the process.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef LLVM_SPIRV_FILES_H
#define LLVM_SPIRV_FILES_H

#include "llvm/ADT/StringRef.h"

namespace llvm_spirv {

/// Replaces the file at Path whole or not at all. "-" is standard output.
void writeFile(llvm::StringRef Path, llvm::StringRef Bytes);

} // namespace llvm_spirv

#endif // LLVM_SPIRV_FILES_H
