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
struct OpenCLCall : Rewriter {
  OpenCLCall(llvm::Function &Callee, const BuiltinRow &Row,
             llvm::StringRef Name)
      : Rewriter(Callee), Row(Row), Name(Name), Ending(Row.ending(Name)) {}

  /// 1 for true, or all ones in a vector, in the type of the call.
  llvm::Value *fromBool(llvm::Value *Condition);

  const BuiltinRow &Row;
  const llvm::StringRef Name, Ending;
};

/// Whether the module says that it is OpenCL C 2.0 or later.
bool declaresOpenCL20(const llvm::Module &M);

/// Does nothing unless F is a function of OpenCL.std.
void lowerMath(llvm::Function &F, llvm::StringRef Name);
llvm::Value *lowerRelation(OpenCLCall &L);
llvm::Value *lowerAnyOrAll(OpenCLCall &L);
llvm::Value *lowerDot(OpenCLCall &L);
llvm::Value *lowerConversion(OpenCLCall &L);
llvm::Value *lowerBFloat16(OpenCLCall &L);
llvm::Value *lowerVectorLoad(OpenCLCall &L);
llvm::Value *lowerVectorStore(OpenCLCall &L);

llvm::Value *lowerLegacyAtomic(OpenCLCall &L);
llvm::Value *lowerAtomic(OpenCLCall &L);
llvm::Value *lowerBarrier(OpenCLCall &L);
llvm::Value *lowerFence(OpenCLCall &L);

llvm::Value *lowerAsyncCopy(OpenCLCall &L);
llvm::Value *lowerBroadcast(OpenCLCall &L);
llvm::Value *lowerCollective(OpenCLCall &L);
llvm::Value *lowerBlockIO(OpenCLCall &L);
void lowerMotionEstimation(OpenCLCall &L);

llvm::Value *lowerSampler(OpenCLCall &L);
llvm::Value *lowerImageRead(OpenCLCall &L);
llvm::Value *lowerImageWrite(OpenCLCall &L);
llvm::Value *lowerImageSize(OpenCLCall &L);

llvm::Value *lowerNDRange(OpenCLCall &L);
llvm::Value *lowerEnqueue(OpenCLCall &L);
llvm::Value *lowerKernelQuery(OpenCLCall &L);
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
