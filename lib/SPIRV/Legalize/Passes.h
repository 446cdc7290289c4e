// The passes of Legalize.cpp, each in the file that the comment names.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_LEGALIZE_PASSES_H
#define SPIRV_BRIDGE_LEGALIZE_PASSES_H

#include "Binary/Limits.h"
#include "Legalize/ModuleEdits.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"

namespace spirv_bridge {

struct ListedFunction;

/// What fits an instruction, whose first three words are no such operands.
inline constexpr size_t MaxConstituents = 0xFFFF - 3;
inline constexpr size_t MaxSources = MaxConstituents / 2;

// Passes over the blocks of a function.

using BlockPass = void(llvm::Function &F, Rebuilder &R);

BlockPass normalizeBlocks; // Flow/ControlFlow
BlockPass promoteAllocas;  // Memory/Allocas

// Passes over the module.

using ModulePass = void(Rebuilder &R);

ModulePass resolveAliases;         // Globals/Aliases
ModulePass matchCalls;             // Calls/Signatures
ModulePass lowerConstructors;      // Globals/Constructors
ModulePass lowerFunctionPointers;  // Calls/FunctionPointers
ModulePass lowerVariadics;         // Calls/Variadics
ModulePass lowerTraps;             // Flow/Traps
ModulePass lowerThreadLocals;      // Globals/ThreadLocals
ModulePass movePrivateVariables;   // Memory/AddressSpaces
ModulePass layOutVariables;        // Globals/Variables
ModulePass breakInitializerCycles; // Globals/InitializerCycles
ModulePass shortenInitializers;    // Globals/LongInitializers
ModulePass lowerSignatures;        // Calls/Signatures

// Passes over a function, given the instructions that asked for them.

using Work = llvm::ArrayRef<llvm::Instruction *>;
using FunctionPass = void(llvm::Function &F, Work Found, Rebuilder &R);

FunctionPass lowerConstantExpressions; // Values/ConstantExpressions
FunctionPass lowerAllocas;             // Memory/Allocas
FunctionPass lowerFreezes;             // Values/Freeze
FunctionPass splitAggregates;          // Values/SplitAggregates
FunctionPass splitVectors;             // Values/SplitVectors
FunctionPass splitBFloats;             // Values/BFloat
FunctionPass splitIntegers;            // Values/SplitIntegers

// Passes over one instruction. They build before it and return what replaces
// it, or the instruction itself if it is to stay.

using InstructionPass = llvm::Value *(llvm::Instruction &I, Rebuilder &R);

InstructionPass lowerIntrinsic;        // Intrinsics/Intrinsics
InstructionPass lowerEmptyAssembly;    // Calls/EmptyAssembly
InstructionPass lowerFormat;           // Calls/Formats
InstructionPass lowerIndirectCall;     // Calls/FunctionPointers
InstructionPass lowerCall;             // Calls/Signatures
InstructionPass lowerAtomic;           // Memory/Atomics
InstructionPass lowerAccess;           // Memory/Accesses
InstructionPass lowerAddress;          // Memory/Accesses
InstructionPass lowerAddressSpaceCast; // Memory/AddressSpaces
InstructionPass lowerSwitch;           // Flow/ControlFlow
InstructionPass lowerPhi;              // Flow/ControlFlow
InstructionPass lowerSelect;           // Flow/ControlFlow
InstructionPass lowerBFloat;           // Values/BFloat
InstructionPass lowerConversion;       // Values/Conversions
InstructionPass lowerBitCast;          // Values/Conversions
InstructionPass lowerElementIndex;     // Values/Conversions
InstructionPass lowerWideDivision;     // Values/WideDivision
InstructionPass lowerBoolean;          // Values/Booleans

// What one pass asks of another.

bool holdsExpression(const llvm::Constant &C);
bool isAnnotation(const llvm::Instruction &I);
/// Whether the callee has changed a signature that was legal as it was.
bool calleeChoseSignature(const llvm::CallInst &Call, Rebuilder &R);
/// The type of a function that takes just the arguments of Call.
llvm::FunctionType *withoutEllipsis(const llvm::CallInst &Call);
inline bool isNativeFreeze(const llvm::Instruction &I, TypeRules &Types,
                           const WriteOptions &Opts) {
  return Opts.allows(spv::Extension::SPV_KHR_poison_freeze) &&
         Types.isLegal(I.getType());
}
bool isNativeAtomic(const llvm::Instruction &I, const WriteOptions &Opts);
bool isEmptyAssembly(const llvm::CallInst &Call, const WriteOptions &Opts);
/// Whether it calls printf with a format that needs an extension where it is.
bool hasMisplacedFormat(const llvm::CallInst &Call, const WriteOptions &Opts);
/// Whether the options admit an intrinsic that we do not know.
bool isPassedOn(const llvm::Function &Intrinsic, const WriteOptions &Opts);
/// Whether SPIR-V can cast a pointer between these address spaces.
bool hasCast(unsigned From, unsigned To);
bool hasTooManySources(const llvm::PHINode &Phi);
/// Whether C has more members than an instruction can list.
bool isTooLong(const llvm::Constant &C);

using VariableSet = llvm::SmallSetVector<llvm::GlobalVariable *, 4>;
/// The variables whose initialisers lie on a cycle or lead to one.
VariableSet findUnorderedVariables(llvm::Module &M);

/// Returns how many of the first ones have gone into the initial values.
size_t evaluateConstructors(llvm::ArrayRef<ListedFunction> List);
/// Returns the procedure that runs what __cxa_atexit registers, if there is
/// one.
llvm::Function *lowerExitHandlers(Rebuilder &R);
/// Has Procedure run first, by a loader that knows our entry points.
void addInitializer(llvm::Function &Procedure, uint32_t Priority, Rebuilder &R);
/// Builds a call from which no work-item returns.
void halt(Rebuilder &R);

/// Runs lowerConstantExpressions on the whole module.
void expandAllExpressions(Rebuilder &R);
/// Makes a builtin or intrinsic match the address spaces of its arguments.
void redeclare(llvm::CallInst &Call, Rebuilder &R);
/// A twin of Old that takes its name. The caller moves the uses.
llvm::GlobalVariable &copyToSpace(llvm::GlobalVariable &Old, unsigned Space);
/// Retypes all pointers into From, and takes Moved to the global space.
void changeSpace(unsigned From, unsigned To,
                 llvm::ArrayRef<llvm::GlobalVariable *> Moved, Rebuilder &R);
/// Moves all variables of the constant address space to the global one.
void moveConstantVariables(Rebuilder &R);
/// Moves Address and the pointers that derive from it to the private space.
void moveWithPointers(llvm::Instruction &Address, Rebuilder &R);
/// Leaves no debug record with a value of an illegal type.
void legalizeDebugRecords(llvm::Function &F, Rebuilder &R);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_LEGALIZE_PASSES_H
