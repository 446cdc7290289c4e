// Votes, ballots and shuffles within a sub-group. Intel's shuffles and block
// accesses are here too, since SYCL's sub-groups use them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"
#include "Warps/Lanes.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

using spv::Op;

Value *word(Lowering &L, unsigned Index) {
  return L.B.CreateZExtOrTrunc(L.integer(Index), L.B.getInt32Ty());
}

Lanes present(Lowering &L) { return {L.B, Attendance::Any}; }

Value *shuffle(Lowering &L, Shuffle How, unsigned First) {
  return present(L).shuffle(How, L.arg(First), word(L, First + 1));
}

Value *firstLane(Builder &B, Lanes &Group) {
  return lowestBit(B, Group.ballot(B.getTrue()));
}

Value *elect(Lowering &L) {
  Lanes Group = present(L);
  Value *Present = Group.ballot(L.B.getTrue());
  return L.B.CreateIsNull(L.B.CreateAnd(Present, Group.bitsBelow()));
}

Value *broadcastFirst(Lowering &L) {
  Lanes Group = present(L);
  return Group.shuffle(Shuffle::From, L.arg(1), firstLane(L.B, Group));
}

Value *allEqual(Lowering &L) {
  Builder &B = L.B;
  Value *Own = L.number(1), *First = broadcastFirst(L);
  Value *Same = Own->getType()->isFPOrFPVectorTy() ? B.CreateFCmpOEQ(Own, First)
                                                   : B.CreateICmpEQ(Own, First);
  return present(L).all(Same->getType()->isVectorTy() ? B.CreateAndReduce(Same)
                                                      : Same);
}

/// The bits of a ballot that stand for lanes of a sub-group of the largest
/// size.
Value *ballotBits(Lowering &L, unsigned Index) {
  Type *Ty = L.arg(Index)->getType();
  L.require(Ty->isVectorTy() && Ty->isIntOrIntVectorTy(32));
  Value *Bits = L.B.CreateExtractElement(L.arg(Index), uint64_t(0));
  return L.B.CreateAnd(Bits, maskTrailingOnes<uint32_t>(Layout(L.B).Width));
}

Value *ballotBit(Lowering &L, Value *Lane) {
  Builder &B = L.B;
  return B.CreateTrunc(
      B.CreateLShr(ballotBits(L, 1), B.CreateAnd(Lane, WarpSize - 1)),
      B.getInt1Ty());
}

Value *countBallotBits(Lowering &L) {
  using enum spv::GroupOperation;
  Builder &B = L.B;
  auto Mode = spv::GroupOperation(L.constant(1).value_or(~0U));
  L.require(Mode <= ExclusiveScan);
  Value *Bits = ballotBits(L, 2);
  if (Mode != Reduce) {
    Value *Counted = Layout(B).bitsBelow();
    if (Mode == InclusiveScan)
      Counted = B.CreateOr(B.CreateShl(Counted, 1), 1);
    Bits = B.CreateAnd(Bits, Counted);
  }
  return B.CreateUnaryIntrinsic(Intrinsic::ctpop, Bits);
}

Value *rotate(Lowering &L) {
  Builder &B = L.B;
  Lanes Group = present(L);
  Value *Within = B.CreateSub(
      L.Args.size() > 3 ? word(L, 3) : B.getInt32(Group.Width), B.getInt32(1));
  Value *Own = Group.lane();
  Value *Place = B.CreateAnd(B.CreateAdd(Own, word(L, 2)), Within);
  Value *Source = B.CreateOr(B.CreateAnd(Own, B.CreateNot(Within)), Place);
  return Group.shuffle(Shuffle::From, L.arg(1), Source);
}

/// The two operands stand side by side, as if in a sub-group of twice the size.
Value *shuffleInPair(Lowering &L, bool IsDown) {
  Builder &B = L.B;
  Lanes Group = present(L);
  Value *Own = Group.lane(), *Width = B.getInt32(Group.Width);
  Value *Place = IsDown ? B.CreateAdd(Own, word(L, 2))
                        : B.CreateSub(B.CreateAdd(Own, Width), word(L, 2));
  // A shuffle takes the lane's number modulo the size.
  Value *Lower = Group.shuffle(Shuffle::From, L.arg(0), Place);
  if (L.arg(0) == L.arg(1))
    return Lower;
  Value *Upper = Group.shuffle(Shuffle::From, L.arg(1), Place);
  return B.CreateSelect(B.CreateICmpULT(Place, Width), Lower, Upper);
}

/// Element I of each lane is in row I of the block. Null Data reads.
Value *accessBlock(Lowering &L, Value *Data) {
  Builder &B = L.B;
  Layout Group(B);
  Type *Ty = Data ? Data->getType() : L.Result, *Element = Ty->getScalarType();
  L.require(Element->isIntegerTy() || Element->isFloatingPointTy());
  Value *Address = B.CreateGEP(Element, L.pointer(0), Group.lane());
  return B.eachLane(
      Data ? Data : PoisonValue::get(Ty), [&](ArrayRef<Value *> Lane) {
        Value *Part = Lane[0];
        if (Data)
          B.CreateStore(Part, Address);
        else
          Part = B.CreateLoad(Element, Address);
        Address = B.CreateConstGEP1_32(Element, Address, Group.Width);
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
  auto Predicate = [&] { return B.CreateIsNotNull(L.integer(1)); };
  switch (L.Opcode) {
  case Op::GroupNonUniformElect:
    return elect(L);
  case Op::GroupNonUniformAll:
    return present(L).all(Predicate());
  case Op::GroupNonUniformAny:
    return present(L).any(Predicate());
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
    return broadcastFirst(L);
  case Op::GroupNonUniformBallot:
    return B.CreateInsertElement(
        Constant::getNullValue(FixedVectorType::get(B.getInt32Ty(), 4)),
        present(L).ballot(Predicate()), uint64_t(0));
  case Op::GroupNonUniformInverseBallot:
    return ballotBit(L, Layout(B).lane());
  case Op::GroupNonUniformBallotBitExtract:
    return ballotBit(L, word(L, 2));
  case Op::GroupNonUniformBallotBitCount:
    return Number(countBallotBits(L));
  case Op::GroupNonUniformBallotFindLSB:
    return Number(lowestBit(B, ballotBits(L, 1)));
  case Op::GroupNonUniformBallotFindMSB:
    return Number(highestBit(B, ballotBits(L, 1)));
  default:
    return nullptr;
  }
}

} // namespace spirv_bridge::ptx
