// Votes, ballots and shuffles among the active lanes of a warp. Intel's
// shuffles and block accesses are here too, since SYCL's sub-groups use them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

using spv::Op;

Value *word(Lowering &L, unsigned Index) {
  return L.B.CreateZExtOrTrunc(L.integer(Index), L.B.getInt32Ty());
}

Value *shuffle(Lowering &L, Shuffle How, unsigned First) {
  Value *Lanes = L.B.activeLanes();
  return L.B.shuffle(How, Lanes, L.arg(First), word(L, First + 1));
}

Value *ballot(Builder &B, Value *Predicate) {
  return B.ballot(B.activeLanes(), Predicate);
}

Value *lowestBit(Builder &B, Value *Bits) {
  return B.CreateBinaryIntrinsic(Intrinsic::cttz, Bits, B.getFalse());
}

Value *firstActiveLane(Builder &B) {
  return lowestBit(B, ballot(B, B.getTrue()));
}

Value *fromFirstActiveLane(Builder &B, Value *V) {
  Value *First = firstActiveLane(B);
  return B.shuffle(Shuffle::From, B.activeLanes(), V, First);
}

Value *inAllActiveLanes(Builder &B, Value *Predicate) {
  return B.CreateIsNull(ballot(B, B.CreateNot(Predicate)));
}

Value *allEqual(Lowering &L) {
  Builder &B = L.B;
  Value *Own = L.number(1), *First = fromFirstActiveLane(B, Own);
  Value *Same = Own->getType()->isFPOrFPVectorTy() ? B.CreateFCmpOEQ(Own, First)
                                                   : B.CreateICmpEQ(Own, First);
  return inAllActiveLanes(
      B, Same->getType()->isVectorTy() ? B.CreateAndReduce(Same) : Same);
}

/// The bits of a ballot that stand for lanes of this warp.
Value *ballotBits(Lowering &L, unsigned Index) {
  Type *Ty = L.arg(Index)->getType();
  L.require(Ty->isVectorTy() && Ty->isIntOrIntVectorTy(32));
  Value *Bits = L.B.CreateExtractElement(L.arg(Index), uint64_t(0));
  return L.B.CreateAnd(Bits, lanesOfWarp(L.B));
}

Value *ballotBit(Lowering &L, Value *Lane) {
  return L.B.CreateTrunc(L.B.CreateLShr(ballotBits(L, 1), Lane),
                         L.B.getInt1Ty());
}

Value *countBallotBits(Lowering &L) {
  Value *Bits = ballotBits(L, 2);
  if (L.constant(1) != spv::Word(spv::GroupOperation::Reduce))
    Bits = L.B.CreateAnd(
        Bits, L.B.special(L.constant(1) ==
                                  spv::Word(spv::GroupOperation::InclusiveScan)
                              ? "lanemask.le"
                              : "lanemask.lt"));
  return L.B.CreateUnaryIntrinsic(Intrinsic::ctpop, Bits);
}

Value *rotate(Lowering &L) {
  Builder &B = L.B;
  Value *Within = B.CreateSub(
      L.Args.size() > 3 ? word(L, 3) : B.getInt32(WarpSize), B.getInt32(1));
  Value *Own = B.lane();
  Value *Place = B.CreateAnd(B.CreateAdd(Own, word(L, 2)), Within);
  Value *Source = B.CreateOr(B.CreateAnd(Own, B.CreateNot(Within)), Place);
  return B.shuffle(Shuffle::From, B.activeLanes(), L.arg(1), Source);
}

/// The two operands stand side by side, as if in a warp of twice the size.
Value *shuffleInPair(Lowering &L, bool IsDown) {
  Builder &B = L.B;
  Value *Own = B.lane(), *Lanes = B.activeLanes();
  Value *Place =
      IsDown ? B.CreateAdd(Own, word(L, 2))
             : B.CreateSub(B.CreateAdd(Own, B.getInt32(WarpSize)), word(L, 2));
  // A shuffle takes the lane's number modulo the size.
  Value *Lower = B.shuffle(Shuffle::From, Lanes, L.arg(0), Place);
  Value *Upper = B.shuffle(Shuffle::From, Lanes, L.arg(1), Place);
  return B.CreateSelect(B.CreateICmpULT(Place, B.getInt32(WarpSize)), Lower,
                        Upper);
}

/// Element I of each lane is in row I of the block. Null Data reads.
Value *accessBlock(Lowering &L, Value *Data) {
  Builder &B = L.B;
  Type *Ty = Data ? Data->getType() : L.Result, *Element = Ty->getScalarType();
  L.require(Element->isIntegerTy() || Element->isFloatingPointTy());
  Value *Address = B.CreateGEP(Element, L.pointer(0), B.lane());
  return B.eachLane(
      Data ? Data : PoisonValue::get(Ty), [&](ArrayRef<Value *> Lane) {
        Value *Part = Lane[0];
        if (Data)
          B.CreateStore(Part, Address);
        else
          Part = B.CreateLoad(Element, Address);
        Address = B.CreateConstGEP1_32(Element, Address, WarpSize);
        return Part;
      });
}

Value *lowerIntel(Lowering &L) {
  switch (L.Opcode) {
  case Op::SubgroupShuffleINTEL:
    return shuffle(L, Shuffle::From, 0);
  case Op::SubgroupShuffleXorINTEL:
    return shuffle(L, Shuffle::Xor, 0);
  case Op::SubgroupShuffleDownINTEL:
  case Op::SubgroupShuffleUpINTEL:
    return shuffleInPair(L, L.Opcode == Op::SubgroupShuffleDownINTEL);
  case Op::SubgroupBlockReadINTEL:
    return accessBlock(L, nullptr);
  case Op::SubgroupBlockWriteINTEL:
    return accessBlock(L, L.arg(1));
  default:
    return nullptr;
  }
}

} // namespace

Value *lanesOfWarp(Builder &B) {
  return B.CreateLShr(B.allLanes(),
                      B.CreateSub(B.getInt32(WarpSize), B.lanesInWarp()));
}

Value *lowerSubGroup(Lowering &L) {
  if (!spv::lookup(L.Opcode)->name().starts_with("GroupNonUniform"))
    return lowerIntel(L);
  if (L.constant(0) != spv::Word(spv::Scope::Subgroup))
    L.refuse("needs the sub-group as its scope");
  Builder &B = L.B;
  auto Number = [&](Value *V) {
    L.require(L.Result->isIntegerTy());
    return B.CreateZExtOrTrunc(V, L.Result);
  };
  switch (L.Opcode) {
  case Op::GroupNonUniformElect: {
    Value *First = firstActiveLane(B);
    return B.CreateICmpEQ(B.lane(), First);
  }
  case Op::GroupNonUniformAll:
    return inAllActiveLanes(B, B.CreateIsNotNull(L.integer(1)));
  case Op::GroupNonUniformAny:
    return B.CreateIsNotNull(ballot(B, B.CreateIsNotNull(L.integer(1))));
  case Op::GroupNonUniformAllEqual:
    return allEqual(L);
  case Op::GroupNonUniformBroadcast:
  case Op::GroupNonUniformShuffle:
    return shuffle(L, Shuffle::From, 1);
  case Op::GroupNonUniformShuffleXor:
    return shuffle(L, Shuffle::Xor, 1);
  case Op::GroupNonUniformShuffleUp:
    return shuffle(L, Shuffle::Up, 1);
  case Op::GroupNonUniformShuffleDown:
    return shuffle(L, Shuffle::Down, 1);
  case Op::GroupNonUniformRotateKHR:
    return rotate(L);
  case Op::GroupNonUniformBroadcastFirst:
    return fromFirstActiveLane(B, L.arg(1));
  case Op::GroupNonUniformBallot:
    return B.CreateInsertElement(
        Constant::getNullValue(FixedVectorType::get(B.getInt32Ty(), 4)),
        ballot(B, B.CreateIsNotNull(L.integer(1))), uint64_t(0));
  case Op::GroupNonUniformInverseBallot:
    return ballotBit(L, B.lane());
  case Op::GroupNonUniformBallotBitExtract:
    return ballotBit(L, word(L, 2));
  case Op::GroupNonUniformBallotBitCount:
    return Number(countBallotBits(L));
  case Op::GroupNonUniformBallotFindLSB:
    return Number(lowestBit(B, ballotBits(L, 1)));
  case Op::GroupNonUniformBallotFindMSB:
    return Number(
        B.CreateSub(B.getInt32(WarpSize - 1),
                    B.CreateBinaryIntrinsic(Intrinsic::ctlz, ballotBits(L, 1),
                                            B.getFalse())));
  default:
    return nullptr;
  }
}

} // namespace spirv_bridge::ptx
