// The small extensions: clocks, predicated accesses and Intel's arithmetic.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Formulas.h"
#include "Lowering.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

using spv::Op;

/// Bit a + 2b + 4c of the table is the result for the bits a, b and c. NVIDIA's
/// assembler makes one instruction of it.
Value *bitwiseFunction(Lowering &L) {
  Builder &B = L.B;
  std::optional<uint64_t> Table = L.constant(3);
  L.require(Table && L.Result->isIntOrIntVectorTy());
  Value *Result = Constant::getNullValue(L.Result);
  for (unsigned Row = 0; Row < 8; ++Row) {
    if (!(*Table >> Row & 1))
      continue;
    Value *Term = Constant::getAllOnesValue(L.Result);
    for (unsigned Index = 0; Index < 3; ++Index) {
      Value *Bits = L.likeResult(Index);
      Term = B.CreateAnd(Term, Row >> Index & 1 ? Bits : B.CreateNot(Bits));
    }
    Result = B.CreateOr(Result, Term);
  }
  return Result;
}

Value *sigmoid(Lowering &L) {
  Builder &B = L.B;
  L.require(L.arg(0)->getType() == L.Result && L.Result->isFPOrFPVectorTy());
  Type *Ty = L.Result->getScalarType();
  Type *Wide = Ty->isDoubleTy() ? Ty : B.getFloatTy();
  return B.eachLane(L.arg(0), [&](ArrayRef<Value *> Lane) {
    Real X{&B, B.CreateFPExt(Lane[0], Wide)};
    // The exponent is never positive, so that nothing overflows.
    Real Small = (-X.abs()).call("exp");
    return B.CreateFPTrunc((X.like(1).unless(X < 0, Small) / (Small + 1)).V,
                           Ty);
  });
}

Value *readClock(Lowering &L) {
  L.require(L.Result->isIntOrIntVectorTy() &&
            L.Result->getPrimitiveSizeInBits() == 64);
  // Each multiprocessor counts its own cycles.
  bool IsLocal = L.constant(0) >= spv::Word(spv::Scope::Workgroup);
  return L.B.CreateBitCast(L.B.call(IsLocal
                                        ? "llvm.nvvm.read.ptx.sreg.clock64"
                                        : "llvm.nvvm.read.ptx.sreg.globaltimer",
                                    L.B.getInt64Ty()),
                           L.Result);
}

/// Both have the pointer first, and their memory operands from the fourth on.
Value *accessIf(Lowering &L, bool IsStore) {
  using enum spv::MemoryAccess;
  Builder &B = L.B;
  Value *Address = L.pointer(0), *Data = L.arg(IsStore ? 1 : 2);
  Value *Condition = B.CreateIsNotNull(L.integer(IsStore ? 2 : 1));
  L.require(Data->getType()->isSized());
  auto Mask =
      spv::MemoryAccess(L.Args.size() > 3 ? L.constant(3).value_or(0) : 0);
  MaybeAlign Alignment;
  if (hasAny(Mask, Aligned)) {
    L.require(isPowerOf2_32(L.constant(4).value_or(0)));
    Alignment = Align(uint32_t(*L.constant(4)));
  }
  if (IsStore) {
    B.when(Condition, [&] {
      B.CreateAlignedStore(Data, Address, Alignment, hasAny(Mask, Volatile));
    });
    return L.done();
  }
  AllocaInst *Result = B.temporary(Data->getType());
  B.CreateStore(Data, Result);
  B.when(Condition, [&] {
    B.CreateStore(B.CreateAlignedLoad(Data->getType(), Address, Alignment,
                                      hasAny(Mask, Volatile)),
                  Result);
  });
  return B.CreateLoad(Data->getType(), Result);
}

} // namespace

Value *lowerVendorInstruction(Lowering &L) {
  switch (L.Opcode) {
  case Op::BitwiseFunctionINTEL:
    return bitwiseFunction(L);
  case Op::FSigmoidINTEL:
    return sigmoid(L);
  case Op::ReadClockKHR:
    return readClock(L);
  case Op::PredicatedLoadINTEL:
  case Op::PredicatedStoreINTEL:
    return accessIf(L, L.Opcode == Op::PredicatedStoreINTEL);
  case Op::SubgroupBlockPrefetchINTEL:
    return L.done();
  default:
    return nullptr;
  }
}

} // namespace spirv_bridge::ptx
