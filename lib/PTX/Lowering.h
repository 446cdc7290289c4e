// One `__spirv_` call on its way to NVPTX, and the families that lower them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_PTX_LOWERING_H
#define SPIRV_BRIDGE_PTX_LOWERING_H

#include "Builder.h"
#include "Builtins/Builtins.h"
#include "IR/BuiltinCall.h"
#include "Support/Failure.h"

namespace spirv_bridge::ptx {

struct Lowering : BuiltinCall<Lowering> {
  Lowering(llvm::CallInst &Call, const SPIRVBuiltin &Builtin, unsigned Arch);

  llvm::ArrayRef<llvm::Value *> arguments() const { return Args; }
  /// A number of the result's type; a scalar is repeated in each lane.
  llvm::Value *likeResult(unsigned Index);
  void require(bool Condition) const;
  [[noreturn]] void refuse(const llvm::Twine &Cause) const;
  /// What a lowering without a result returns.
  llvm::Value *done() const { return &Call; }

  llvm::CallInst &Call;
  const SPIRVBuiltin &Builtin;
  const spv::Op Opcode;
  /// 90 for sm_90.
  const unsigned Arch;
  Builder B;
  /// The instruction's, also where the call returns a structure in memory.
  llvm::Type *Result;
  llvm::SmallVector<llvm::Value *, 6> Args;
};

// The rows of Features.def. Each returns null for an instruction of another.
llvm::Value *lowerArithmetic(Lowering &L);
llvm::Value *lowerAtomic(Lowering &L);
llvm::Value *lowerCollective(Lowering &L);
llvm::Value *lowerConversion(Lowering &L);
llvm::Value *lowerGeometry(Lowering &L);
llvm::Value *lowerInteger(Lowering &L);
llvm::Value *lowerMath(Lowering &L);
llvm::Value *lowerMemory(Lowering &L);
llvm::Value *lowerPrintf(Lowering &L);
llvm::Value *lowerSubGroup(Lowering &L);
llvm::Value *lowerVendorInstruction(Lowering &L);

/// Defines the imports that DPC++ leaves to a driver, in terms of builtins.
void defineDeviceLibrary(llvm::Module &M);

/// Takes back `restrict` where work-items synchronise. It looks for builtins.
void limitRestrict(llvm::Module &M);

/// A number, or a vector of them, as a floating-point type. Without a mode it
/// rounds as the kernel does.
llvm::Value *roundTo(Builder &B, llvm::Value *V, bool IsUnsigned,
                     llvm::Type *To, std::optional<spv::FPRoundingMode> Stated);

/// Has the driver print the text, file, line and function, and fail the launch.
void failAssertion(Builder &B, unsigned GenericAddressSpace,
                   std::array<llvm::Value *, 4> Report);

} // namespace spirv_bridge::ptx

#endif // SPIRV_BRIDGE_PTX_LOWERING_H
