// Builtins in SPIR-V friendly IR, where a call of `__spirv_X` stands for OpX
// with its operands in order, literals as constant integers, and
// `__spirv_ocl_x` for the OpenCL.std instruction x.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BUILTINS_BUILTINS_H
#define SPIRV_BRIDGE_BUILTINS_BUILTINS_H

#include "Binary/Grammar.h"
#include "spirv-bridge/Options.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
class Module;
class Type;
} // namespace llvm

namespace spirv_bridge {

/// What the name of a `__spirv_` function says.
struct SPIRVBuiltin {
  /// ExtInst for an OpenCL.std instruction.
  spv::Op Opcode;
  spv::OpenCLStd ExtOpcode = {};
  /// From the postfixes _rte, _rtz, _rtp, _rtn and _sat.
  std::optional<spv::FPRoundingMode> Rounding = {};
  bool Saturates = false;
  /// From a postfix _R<type>, such as _Ruint4. For ImageWrite, which has no
  /// result, declareBuiltin takes it to mean an unsigned texel.
  bool HasUnsignedResult = false;
};

/// Nothing unless Symbol, mangled or not, names an instruction.
std::optional<SPIRVBuiltin> classifyBuiltin(llvm::StringRef Symbol);

/// The declaration that stands for Builtin, with its postfixes, mangling and
/// attributes. Pointers in Result and Params may be TypedPointerTypes.
/// If Result is void although the instruction has one, and the first parameter
/// is a TypedPointerType, that parameter is sret.
llvm::Function *declareBuiltin(llvm::Module &M, const SPIRVBuiltin &Builtin,
                               llvm::Type *Result,
                               llvm::ArrayRef<llvm::Type *> Params);

/// The BuiltIn of a variable named `__spirv_BuiltIn<Name>`.
std::optional<spv::BuiltIn> builtinVariable(llvm::StringRef Symbol);

/// False if M shows that it was compiled from another language, such as SYCL or
/// HIP, where the names of OpenCL C's builtins are the program's own.
bool mayBeOpenCLC(const llvm::Module &M);

/// Rewrites OpenCL C builtins as `__spirv_` calls, and each use of a builtin
/// variable, in any form, as a load from a variable in the Input address space.
void lowerBuiltins(llvm::Module &M, const WriteOptions &Opts);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_BUILTINS_BUILTINS_H
