// The steps from SPIR-V friendly IR to PTX. Compiler.cpp gives their order.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_PTX_PASSES_H
#define SPIRV_BRIDGE_PTX_PASSES_H

#include "Binary/Failure.h"
#include "spirv-bridge/ptx.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/PassManager.h"

#include <array>
#include <map>
#include <memory>

namespace llvm {
class Argument;
class GlobalVariable;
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

/// What one compilation is asked for.
struct Request {
  bool has(uint32_t Flag) const { return Flags & Flag; }
  /// Such as "-cl-fast-relaxed-math".
  bool hasOption(llvm::StringRef Option) const {
    return llvm::is_contained(BuildOptions, Option);
  }

  std::string Arch;
  /// None means all.
  std::vector<std::string> Kernels;
  std::map<uint32_t, uint64_t> Constants;
  std::vector<std::string> BuildOptions;
  uint32_t Flags = 0;
  uint32_t MaxGroupSize = 0, MaxMerged = 0;
  std::vector<spirv_bridge_ptx_known_input> Known;
};

/// The members follow spirv_bridge_ptx_kernel.
struct KernelDescription {
  std::string Name, Entry;
  std::vector<spirv_bridge_ptx_parameter> Parameters;
  uint32_t DynamicLocalMemory = 0, StackSize = 0, SubGroupSize = 0;
  bool SeesGroups = false, StartsEarly = false, IsDirect = false;
  std::array<uint32_t, 3> GroupShape{}, Merged{1, 1, 1};
  std::vector<spirv_bridge_ptx_input> Inputs;
};

struct Output {
  KernelDescription &descriptionOf(const llvm::Function &Kernel);

  std::string PTX, Warnings;
  std::vector<KernelDescription> Kernels;
  std::vector<uint32_t> Variables;
  bool IsFromCache = false;
};

/// The reader has refused the module, so no one kernel is to blame.
struct ReadFailure : Failure {
  using Failure::Failure;
};

/// Throws Failure.
Output compile(std::string_view Bytes, const Request &Asked);

// Features.cpp
/// Fails if one of the kernels, or of all without any, uses a refused feature.
void checkFeatures(const spv::BinaryModule &Binary,
                   llvm::ArrayRef<std::string> Kernels);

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
/// The functions that a call of Kernel may run, itself first.
std::vector<llvm::Function *> reachedFrom(llvm::Function &Kernel);

// Names.cpp
/// Gives each kernel its description in Out, and keeps its name out of the way
/// of the libraries' functions.
void listKernels(llvm::Module &M, Output &Out);
/// Spells each external symbol as PTX allows.
void escapeNames(llvm::Module &M, Output &Out);
llvm::GlobalVariable &dynamicSharedMemory(llvm::Module &M);

// EarlyStart.cpp
void allowEarlyStart(Output &Out, unsigned Arch);

// FunctionPointers.cpp
bool hasFunctionPointers(const spv::BinaryModule &Binary);
/// Leaves only direct calls. M must be the whole module.
void numberFunctions(llvm::Module &M);

// Assertions.cpp
void lowerAssertions(llvm::Module &M);

// Lines.cpp
/// Drops all debug info but the source lines.
void keepOnlyLines(llvm::Module &M);
/// Mends what the lowerings have left without a line, or with a foreign one.
void repairLines(llvm::Module &M);

// Parameters.cpp
/// Until adaptKernels, a call of one of these functions gives a private pointer
/// to a hidden parameter, anywhere in the code.
inline constexpr llvm::StringLiteral RangeGetter = "spirv.ptx.range",
                                     OutputGetter = "spirv.ptx.output";
/// Gives the kernels PTX's parameters and convention, and describes them.
void adaptKernels(llvm::Module &M, const Request &Asked, bool TakeRange,
                  Output &Out);
/// Replaces Kernel by one that takes another structure of Size bytes.
llvm::Argument &addHiddenParameter(llvm::Function &Kernel,
                                   spirv_bridge_ptx_parameter_kind Kind,
                                   uint32_t Size, Output &Out);

// Structures.cpp
/// Returns whether it changed the kernel.
bool readStructuresInPlace(llvm::Function &Kernel);

// GroupShape.cpp
std::array<uint32_t, 3> chooseGroupShape(llvm::Function &Kernel);

// Specialization.cpp
/// Lists the inputs, and uses those that are known. Returns whether any are.
bool specialize(llvm::Function &Kernel,
                llvm::ArrayRef<spirv_bridge_ptx_known_input> Known,
                KernelDescription &Description);
/// Once the known integers are folded. Returns whether it changed the kernel.
bool useSeparateInputs(llvm::Module &M, const Request &Asked);
/// The block's sizes and then the grid's; 0 for one that is not known.
std::array<uint32_t, 6>
knownSizes(llvm::ArrayRef<spirv_bridge_ptx_known_input> Known);

// Merging.cpp
/// For a specialised form. Returns whether it changed the kernel.
bool mergeBlocks(llvm::Module &M, const Request &Asked, Output &Out);

// Stack.cpp
void moveStackToMemory(llvm::Module &M, Output &Out);

// PrintToRing.cpp
/// Lowers printf to write to an output ring.
void printToRing(llvm::Module &M);

// Reach.cpp
void findDirectKernels(llvm::Module &M, Output &Out);

// Resources.cpp
/// Finds room for the kernels' work-group variables and stacks, or fails.
void placeResources(llvm::Module &M, Output &Out);
/// For a chain of calls of so many bytes, which may go round a recursion.
uint32_t stackSizeFor(uint64_t Bytes, uint64_t RoundBytes);

// WorkItems.cpp
llvm::StructType *rangeType(llvm::LLVMContext &Context);
/// Replaces the builtin variables; returns the facts that this shows.
uint32_t lowerWorkItems(llvm::Module &M, bool TakeRange);

// Images.cpp
/// Replaces images and samplers, and the calls that take them.
void lowerImages(llvm::Module &M, unsigned Arch);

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
/// Adds what M calls of libdevice.
void linkLibraries(llvm::Module &M);

// AtomicTargets.cpp
/// Fits atomics to PTX, once the optimiser has shown where they point.
void finishAtomics(llvm::Module &M, unsigned Arch);

// Workarounds/Workarounds.cpp
/// Rewrites what LLVM's back end or NVIDIA's assembler would get wrong.
void avoidFaults(llvm::Module &M);

// CodeGen.cpp
struct Target {
  Target(llvm::StringRef Name, bool TakeNearest);
  ~Target();
  void adopt(llvm::Module &M) const;
  /// The steps run once calls are inlined, and before loops are unrolled. Each
  /// returns whether the functions are worth simplifying again.
  void optimize(llvm::Module &M,
                llvm::ArrayRef<llvm::function_ref<bool()>> Steps) const;
  std::string emit(llvm::Module &M) const;

  unsigned Arch = 0;
  std::unique_ptr<llvm::TargetMachine> Machine;
};

} // namespace spirv_bridge::ptx

#endif // SPIRV_BRIDGE_PTX_PASSES_H
