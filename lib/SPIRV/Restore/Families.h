// A function for each family of OpenCL C builtins. It returns the value that
// replaces the current `__spirv_` call, or null if OpenCL C cannot say it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RESTORE_FAMILIES_H
#define SPIRV_BRIDGE_RESTORE_FAMILIES_H

#include "Builtins/Rewriter.h"

#include "llvm/ADT/StringSet.h"

namespace spirv_bridge {

struct Restoration : Rewriter {
  Restoration(llvm::Function &Callee, const SPIRVBuiltin &Builtin,
              const ReadOptions &Opts);

  bool isOpenCL12() const { return Opts.Env == TargetEnv::OpenCL12; }
  /// The first row that has the scope in the call's first argument, if the
  /// instruction has one.
  const BuiltinRow *rowForScope() const;
  /// The signs and qualifiers that the `__spirv_` name has for an argument.
  Operand asMangled(unsigned Index) const;
  /// An integer argument of any width, as a uint or a size_t.
  Operand asUInt(unsigned Index);
  Operand asSize(unsigned Index);
  unsigned addressSpace(unsigned Index) const {
    return pointer(Index).V->getType()->getPointerAddressSpace();
  }
  /// Calls Name with booleans as int, for a result that may be boolean too.
  llvm::Value *callWithInts(const llvm::Twine &Name, Operands Args);

  const SPIRVBuiltin Builtin;
  const spv::Op Opcode;
  const ReadOptions &Opts;
  /// The table's rows for the instruction.
  llvm::SmallVector<const BuiltinRow *, 4> Rows;
  bool HasDeviceBarriers = false;
};

/// Whether OpenCL C has Ty as a scalar or vector of numbers.
bool isOpenCLNumber(const llvm::Type *Ty);

/// Gives each call of the instruction a constant execution scope.
void specializeScopes(Restoration &R);

/// Frees Name for a builtin, unless an import or an export needs it.
bool vacateName(llvm::Module &M, llvm::StringRef Name, const ReadOptions &Opts);
/// The module's own declarations whose names end as a displaced builtin's does.
llvm::StringSet<> importsWithSuffix(const llvm::Module &M);
/// Takes the suffix off each builtin whose name the module had taken.
void claimBuiltinNames(llvm::Module &M, const llvm::StringSet<> &Imports,
                       const ReadOptions &Opts);
void warnOfSPIRVCalls(const llvm::Module &M, const ReadOptions &Opts);

llvm::Value *restoreExtended(Restoration &R);
llvm::Value *restoreConversion(Restoration &R);
llvm::Value *restoreBFloat16(Restoration &R);
llvm::Value *restoreDot(Restoration &R);
llvm::Value *restoreIntegerDot(Restoration &R);
llvm::Value *restoreBitCount(Restoration &R);
llvm::Value *restoreRelation(Restoration &R);
llvm::Value *restoreAnyOrAll(Restoration &R);
/// OpenCL C converts vectors with functions only.
void restoreVectorCasts(llvm::Module &M);
/// SPIR-V friendly IR passes vectors of booleans as vectors of bytes.
llvm::Value *widenBooleans(Restoration &R);

/// Has Fill write the call's result to memory, where it is bound if possible.
llvm::Value *resultInMemory(Restoration &R,
                            llvm::function_ref<void(Operand Address)> Fill);
llvm::Value *restoreStructResult(Restoration &R);
llvm::Value *restoreCarry(Restoration &R);
llvm::Value *restoreWideProduct(Restoration &R);

/// Operation is null for the atomics that have rows of their own.
llvm::Value *restoreAtomic(Restoration &R, const OperationRow *Operation);
llvm::Value *restoreBarrier(Restoration &R);
llvm::Value *restoreFence(Restoration &R);

llvm::Value *restoreAsyncCopy(Restoration &R);
llvm::Value *restoreBroadcast(Restoration &R);
llvm::Value *restoreCollective(Restoration &R, const OperationRow &Operation);
/// The non-uniform instructions that pass or compare any value between lanes.
llvm::Value *restoreShuffle(Restoration &R);
llvm::Value *restoreBlockIO(Restoration &R);
llvm::Value *restoreMotionEstimation(Restoration &R, llvm::StringRef Name);

llvm::Value *restoreImage(Restoration &R);
llvm::Value *restoreImageRead(Restoration &R);
llvm::Value *restoreImageWrite(Restoration &R);
llvm::Value *restoreImageSize(Restoration &R);
/// The call that pairs an image with a sampler, if V is one.
llvm::CallInst *asPairing(llvm::Value *V);

llvm::Value *restoreNDRange(Restoration &R);
llvm::Value *restoreEnqueue(Restoration &R);
llvm::Value *restoreKernelQuery(Restoration &R);

void restoreVariables(llvm::Module &M, const ReadOptions &Opts);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_RESTORE_FAMILIES_H
