// The small extensions: clocks, predicated accesses and Intel's arithmetic.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

using spv::Op;

/// An operand of the result's type, which holds integers.
Value *likeResult(const Lowering &L, unsigned Index) {
  L.require(L.arg(Index)->getType() == L.Result &&
            L.Result->isIntOrIntVectorTy());
  return L.arg(Index);
}

Value *binary(Lowering &L, Intrinsic::ID ID) {
  return L.B.CreateBinaryIntrinsic(ID, likeResult(L, 0), likeResult(L, 1));
}

Value *distance(Lowering &L, Intrinsic::ID Max, Intrinsic::ID Min) {
  Value *Larger = binary(L, Max);
  return L.B.CreateSub(Larger, binary(L, Min));
}

/// Half of the sum, which is never formed as it could overflow.
Value *average(Lowering &L, bool IsSigned, bool RoundsUp) {
  Builder &B = L.B;
  Value *X = likeResult(L, 0), *Y = likeResult(L, 1);
  Value *Differing = B.CreateXor(X, Y);
  Value *Half =
      IsSigned ? B.CreateAShr(Differing, 1) : B.CreateLShr(Differing, 1);
  return RoundsUp ? B.CreateSub(B.CreateOr(X, Y), Half)
                  : B.CreateAdd(B.CreateAnd(X, Y), Half);
}

Value *timesLowHalf(Lowering &L, bool IsSigned) {
  Builder &B = L.B;
  Value *Low =
      B.CreateTrunc(likeResult(L, 1), L.Result->getWithNewBitWidth(16));
  return B.CreateMul(likeResult(L, 0),
                     B.CreateIntCast(Low, L.Result, IsSigned));
}

/// Bit a + 2b + 4c of the table is the result for the bits a, b and c. NVIDIA's
/// assembler makes one instruction of it.
Value *bitwiseFunction(Lowering &L) {
  Builder &B = L.B;
  std::optional<uint64_t> Table = L.constant(3);
  L.require(Table.has_value());
  Value *Result = Constant::getNullValue(likeResult(L, 0)->getType());
  for (unsigned Row = 0; Row < 8; ++Row) {
    if (!(*Table >> Row & 1))
      continue;
    Value *Term = Constant::getAllOnesValue(L.Result);
    for (unsigned Index = 0; Index < 3; ++Index) {
      Value *Bits = likeResult(L, Index);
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
    Value *X = B.CreateFPExt(Lane[0], Wide), *One = ConstantFP::get(Wide, 1);
    // The exponent is never positive, so that nothing overflows.
    Value *Small =
        B.call(Ty->isDoubleTy() ? "__nv_exp" : "__nv_expf", Wide,
               B.CreateFNeg(B.CreateUnaryIntrinsic(Intrinsic::fabs, X)));
    Value *Above = B.CreateSelect(
        B.CreateFCmpOLT(X, Constant::getNullValue(Wide)), Small, One);
    return B.CreateFPTrunc(B.CreateFDiv(Above, B.CreateFAdd(One, Small)), Ty);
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
  case Op::UCountLeadingZerosINTEL:
  case Op::UCountTrailingZerosINTEL:
    return L.B.CreateBinaryIntrinsic(L.Opcode == Op::UCountLeadingZerosINTEL
                                         ? Intrinsic::ctlz
                                         : Intrinsic::cttz,
                                     likeResult(L, 0), L.B.getFalse());
  case Op::AbsISubINTEL:
    return distance(L, Intrinsic::smax, Intrinsic::smin);
  case Op::AbsUSubINTEL:
    return distance(L, Intrinsic::umax, Intrinsic::umin);
  case Op::IAddSatINTEL:
    return binary(L, Intrinsic::sadd_sat);
  case Op::UAddSatINTEL:
    return binary(L, Intrinsic::uadd_sat);
  case Op::ISubSatINTEL:
    return binary(L, Intrinsic::ssub_sat);
  case Op::USubSatINTEL:
    return binary(L, Intrinsic::usub_sat);
  case Op::IAverageINTEL:
  case Op::UAverageINTEL:
    return average(L, L.Opcode == Op::IAverageINTEL, /*RoundsUp=*/false);
  case Op::IAverageRoundedINTEL:
  case Op::UAverageRoundedINTEL:
    return average(L, L.Opcode == Op::IAverageRoundedINTEL, /*RoundsUp=*/true);
  case Op::IMul32x16INTEL:
  case Op::UMul32x16INTEL:
    L.require(L.Result->isIntOrIntVectorTy(32));
    return timesLowHalf(L, L.Opcode == Op::IMul32x16INTEL);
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
