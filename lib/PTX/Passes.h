// The steps from SPIR-V friendly IR to PTX. Compiler.cpp gives their order.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_PTX_PASSES_H
#define SPIRV_BRIDGE_PTX_PASSES_H

#include "spirv-bridge/ptx.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/PassManager.h"

#include <memory>

namespace llvm {
class LLVMContext;
class StructType;
class TargetMachine;
} // namespace llvm

namespace spirv_bridge::spv {
class BinaryModule;
} // namespace spirv_bridge::spv

namespace spirv_bridge::ptx {

/// NVPTX's numbers, where they are not SPIR's.
enum : unsigned { GenericSpace = 0, ConstantBank = 4 };

struct Output {
  std::string PTX, Warnings;
  std::vector<std::string> Entries;
  std::vector<uint32_t> Variables;
  uint32_t Facts = 0;
};

/// Throws Failure.
Output compile(std::string_view Bytes, const spirv_bridge_ptx_options &Opts);

// Features.cpp
/// Fails if one of the kernels, or of all without any, uses a refused feature.
void checkFeatures(const spv::BinaryModule &Binary,
                   llvm::ArrayRef<const char *> Kernels);

// FloatModes.cpp
/// What a program's build options say about `float`.
struct MathOptions {
  /// -cl-fp32-correctly-rounded-divide-sqrt
  bool ExactDivision = false;
  /// -cl-unsafe-math-optimizations, which -cl-fast-relaxed-math implies
  bool Relaxed = false;
  /// -cl-denorms-are-zero
  bool MayFlush = false;
};
/// Notes the kernels' modes in their functions. It needs the named metadata.
void assignFloatModes(llvm::Module &M, const spv::BinaryModule &Binary,
                      const MathOptions &Opts);

// Kernels.cpp
bool isKernel(const llvm::Function &F);
/// Leaves only what the kernels reach, with the attributes of GPU code.
void prepareFunctions(llvm::Module &M);
/// Gives the kernels PTX's parameters and convention.
void adaptKernels(llvm::Module &M, bool TakeRange);
/// Spells each external symbol as PTX allows.
void escapeNames(llvm::Module &M);
std::string escapedName(llvm::StringRef Name);

// WorkItems.cpp
/// Until adaptKernels, a call of this function gives the launch's range.
inline constexpr llvm::StringLiteral RangeGetter = "spirv.ptx.range";
llvm::StructType *rangeType(llvm::LLVMContext &Context);
/// Replaces the builtin variables; returns the facts that this shows.
uint32_t lowerWorkItems(llvm::Module &M, bool TakeRange);

// Lowering.cpp
/// Replaces each `__spirv_` call, or fails. Arch is 90 for sm_90.
void lowerInstructions(llvm::Module &M, unsigned Arch);

// Variables.cpp
/// The id of each variable, by the name that it has in IR.
using VariableIds = llvm::StringMap<uint32_t>;
/// The module's words, with a name of its own for each variable that has no
/// linkage name.
std::vector<uint32_t> nameVariables(const spv::BinaryModule &Binary,
                                    VariableIds &Ids);
void prepareVariables(llvm::Module &M);
void exportVariables(llvm::Module &M, const VariableIds &Ids);
/// Leaves the definitions to the module that exportVariables makes.
void importVariables(llvm::Module &M, const VariableIds &Ids);
/// Takes the addresses of those still used from a table; returns their ids.
std::vector<uint32_t> tabulateImports(llvm::Module &M, const VariableIds &Ids);

// Libraries.cpp
/// Adds what M calls of libclc and libdevice.
void linkLibraries(llvm::Module &M);

// Convergence.cpp
void widenActiveMasks(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);

// Workarounds/Workarounds.cpp
/// Rewrites what LLVM's back end or NVIDIA's assembler would get wrong.
void avoidFaults(llvm::Module &M);

// CodeGen.cpp
struct Target {
  Target(llvm::StringRef Name, bool TakeNearest);
  ~Target();
  void adopt(llvm::Module &M) const;
  void optimize(llvm::Module &M) const;
  std::string emit(llvm::Module &M) const;

  unsigned Arch = 0;
  std::unique_ptr<llvm::TargetMachine> Machine;
};

} // namespace spirv_bridge::ptx

#endif // SPIRV_BRIDGE_PTX_PASSES_H
