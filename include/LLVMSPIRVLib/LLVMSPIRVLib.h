// The functions that programs written for the Khronos translator's library
// call. Each returns true on success, and otherwise leaves the cause in Error.
// The overloads without options allow every extension.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_LLVMSPIRVLIB_H
#define SPIRV_BRIDGE_LLVMSPIRVLIB_H

#include "LLVMSPIRVOpts.h"

#include "llvm/IR/Module.h"

#include <istream>
#include <ostream>
#include <string>
#include <vector>

namespace llvm {

/// Rewrites M on the way. OS sees one write(), and only on success.
bool writeSpirv(Module *M, const SPIRV::TranslatorOpts &Opts, std::ostream &OS,
                std::string &Error);
bool writeSpirv(Module *M, std::ostream &OS, std::string &Error);

/// The caller owns M, which is null after a failure.
bool readSpirv(LLVMContext &Context, const SPIRV::TranslatorOpts &Opts,
               std::istream &IS, Module *&M, std::string &Error);
bool readSpirv(LLVMContext &Context, std::istream &IS, Module *&M,
               std::string &Error);

bool regularizeLlvmForSpirv(Module *M, std::string &Error,
                            const SPIRV::TranslatorOpts &Opts);
bool regularizeLlvmForSpirv(Module *M, std::string &Error);

struct SpecConstInfoTy {
  uint32_t ID;
  /// In bytes.
  uint32_t Size;
  std::string Type;
};

/// Appends the module's scalar specialization constants to Found.
bool getSpecConstInfo(std::istream &IS, std::vector<SpecConstInfoTy> &Found);

} // namespace llvm

#endif // SPIRV_BRIDGE_LLVMSPIRVLIB_H
