// A function for each family of OpenCL C builtins. It returns the value that
// replaces the current call, or null if the name turns out to be no builtin's.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BUILTINS_LOWER_H
#define SPIRV_BRIDGE_BUILTINS_LOWER_H

#include "Builtins/Classes.h"
#include "Builtins/Rewriter.h"

namespace spirv_bridge {

/// The name of the builtin that F may be; empty if it is none. Without
/// HasOpenCLNames, names such as `rotate` and `queue_t` are the program's own.
llvm::StringRef builtinName(const llvm::Function &F, bool HasOpenCLNames);

/// Whether a parameter is, or points to, a class or an enum. No builtin that
/// computes with numbers has such an overload.
bool takesClass(llvm::ArrayRef<ParamType> Params);

/// The calls of an OpenCL C builtin, whose type fits the row's signature.
struct Lowering : Rewriter {
  Lowering(llvm::Function &Callee, const BuiltinRow &Row, llvm::StringRef Name)
      : Rewriter(Callee), Row(Row), Name(Name), Ending(Row.ending(Name)) {}

  /// 1 for true, or all ones in a vector, in the type of the call.
  llvm::Value *fromBool(llvm::Value *Condition);

  const BuiltinRow &Row;
  const llvm::StringRef Name, Ending;
};

/// Does nothing unless F is a function of OpenCL.std.
void lowerMath(llvm::Function &F, llvm::StringRef Name);
llvm::Value *lowerRelation(Lowering &L);
llvm::Value *lowerAnyOrAll(Lowering &L);
llvm::Value *lowerDot(Lowering &L);
llvm::Value *lowerConversion(Lowering &L);
llvm::Value *lowerBFloat16(Lowering &L);
llvm::Value *lowerVectorLoad(Lowering &L);
llvm::Value *lowerVectorStore(Lowering &L);

llvm::Value *lowerLegacyAtomic(Lowering &L);
llvm::Value *lowerAtomic(Lowering &L);
llvm::Value *lowerBarrier(Lowering &L);
llvm::Value *lowerFence(Lowering &L);

llvm::Value *lowerAsyncCopy(Lowering &L);
llvm::Value *lowerBroadcast(Lowering &L);
llvm::Value *lowerCollective(Lowering &L);
llvm::Value *lowerBlockIO(Lowering &L);
void lowerMotionEstimation(Lowering &L);

llvm::Value *lowerSampler(Lowering &L);
llvm::Value *lowerImageRead(Lowering &L);
llvm::Value *lowerImageWrite(Lowering &L);
llvm::Value *lowerImageSize(Lowering &L);

llvm::Value *lowerNDRange(Lowering &L);
llvm::Value *lowerEnqueue(Lowering &L);
llvm::Value *lowerKernelQuery(Lowering &L);
/// A block's literal holds the address of its function, which clang never
/// reads and SPIR-V cannot express without an extension.
void clearBlockAddresses(llvm::Module &M);

/// Gives target extension types to the images, samplers, events and the like
/// that older IR holds as pointers or integers.
void upgradeOpaqueTypes(llvm::Module &M, bool HasOpenCLNames);

void normalizeBuiltin(llvm::Function &F, const WriteOptions &Opts,
                      ModuleClasses &Classes);

void lowerVariables(llvm::Module &M, const WriteOptions &Opts,
                    bool HasOpenCLNames);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_BUILTINS_LOWER_H
