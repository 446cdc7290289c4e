// The passes of Legalize.cpp, each in the file that the comment names.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_LEGALIZE_PASSES_H
#define SPIRV_BRIDGE_LEGALIZE_PASSES_H

#include "Legalize/Rebuilder.h"

namespace spirv_bridge {

// Passes over the module.

void normalizeBlocks(llvm::Function &F, Rebuilder &R); // ControlFlow
void makeReducible(llvm::Function &F);                 // ControlFlow
void resolveAliases(Rebuilder &R);                     // Aliases
void lowerFunctionPointers(Rebuilder &R);              // FunctionPointers
void movePrivateVariables(Rebuilder &R);               // AddressSpaces
void layOutVariables(Rebuilder &R);                    // Variables
void breakInitializerCycles(Rebuilder &R);             // InitializerCycles
void lowerSignatures(Rebuilder &R);                    // Signatures
void promoteAllocas(llvm::Function &F);                // Allocas

// Passes over a function, given the instructions that asked for them.

using Work = llvm::ArrayRef<llvm::Instruction *>;
using FunctionPass = void(llvm::Function &F, Work Found, Rebuilder &R);

FunctionPass lowerConstantExpressions; // ConstantExpressions
FunctionPass lowerAllocas;             // Allocas
FunctionPass lowerFreezes;             // Freeze
FunctionPass splitAggregates;          // SplitAggregates
FunctionPass splitVectors;             // SplitVectors
FunctionPass splitIntegers;            // SplitIntegers

// Passes over one instruction. They build before it and return what replaces
// it, or the instruction itself if it is to stay.

using InstructionPass = llvm::Value *(llvm::Instruction &I, Rebuilder &R);

InstructionPass lowerIntrinsic;        // Intrinsics
InstructionPass lowerCall;             // Signatures
InstructionPass lowerAtomic;           // Atomics
InstructionPass lowerAccess;           // Accesses
InstructionPass lowerAddress;          // Accesses
InstructionPass lowerAddressSpaceCast; // AddressSpaces
InstructionPass lowerSwitch;           // ControlFlow
InstructionPass lowerSelect;           // ControlFlow
InstructionPass lowerConversion;       // Conversions
InstructionPass lowerBitCast;          // Conversions
InstructionPass lowerElementIndex;     // Conversions
InstructionPass lowerWideDivision;     // WideDivision
InstructionPass lowerBoolean;          // Booleans

// What one pass asks of another.

bool holdsExpression(const llvm::Constant &C);
bool isAnnotation(const llvm::Instruction &I);
/// Whether the callee has changed a signature that was legal as it was.
bool calleeChoseSignature(const llvm::CallInst &Call, Rebuilder &R);
bool isNativeAtomic(const llvm::Instruction &I, const WriteOptions &Opts);
/// Moves all variables of the constant address space to the global one.
void moveConstantVariables(Rebuilder &R);
/// Moves Alloca and the pointers into it to the private address space.
void moveWithPointers(llvm::AllocaInst &Alloca, Rebuilder &R);
/// Leaves no debug record with a value of an illegal type.
void legalizeDebugRecords(llvm::Function &F, Rebuilder &R);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_LEGALIZE_PASSES_H
