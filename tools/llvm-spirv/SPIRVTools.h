// Assembly and validation, by the programs of SPIRV-Tools. Running them, rather
// than linking their library, keeps them out of every other run's start-up.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef LLVM_SPIRV_SPIRVTOOLS_H
#define LLVM_SPIRV_SPIRVTOOLS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace llvm_spirv {

llvm::Expected<std::string> assemble(llvm::StringRef Assembly);
llvm::Expected<std::string> disassemble(llvm::StringRef Binary);
llvm::Error validate(llvm::StringRef Binary);

} // namespace llvm_spirv

#endif // LLVM_SPIRV_SPIRVTOOLS_H
