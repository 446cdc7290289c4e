// Builds IR for the lanes of a warp.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Warps/Lanes.h"
#include "Support/Failure.h"
#include "Warps/Warps.h"

using namespace llvm;

namespace spirv_bridge::ptx {

Layout::Layout(Builder &B)
    : Layout(B, subGroupSize(*B.GetInsertBlock()->getParent())) {}

Value *Layout::lane() { return B.CreateAnd(B.special("laneid"), Width - 1); }

Value *Layout::groupInBlock() {
  Value *Group = B.CreateUDiv(B.linearThreadId(), B.getInt32(Width));
  return Width == WarpSize ? markUniform(Group) : Group;
}

Value *Layout::groupsFor(Value *Threads) {
  return B.CreateUDiv(B.CreateNUWAdd(Threads, B.getInt32(Width - 1)),
                      B.getInt32(Width));
}

Value *Layout::size() {
  Value *Before = B.CreateNUWMul(groupInBlock(), B.getInt32(Width));
  return B.CreateBinaryIntrinsic(Intrinsic::umin,
                                 B.CreateNUWSub(B.threadsInBlock(), Before),
                                 B.getInt32(Width));
}

Value *Layout::existingBits() {
  return B.CreateLShr(B.getInt32(~0U),
                      B.CreateSub(B.getInt32(WarpSize), size()));
}

Value *Layout::bitsBelow() {
  return B.CreateNot(B.CreateShl(B.getInt32(~0U), lane()));
}

Value *Layout::firstLane() {
  if (Width == WarpSize)
    return B.getInt32(0);
  return B.CreateAnd(B.special("laneid"), WarpSize - Width);
}

Value *Layout::ownLanes() {
  return B.CreateShl(B.getInt32(maskTrailingOnes<uint32_t>(Width)),
                     firstLane());
}

Lanes::Lanes(Builder &B, Attendance Expected)
    : Layout(B),
      Mask(B.call(LanesGetter, B.getInt32Ty(),
                  B.getInt1(Expected == Attendance::WholeSubGroup))) {}

void Lanes::barrier() {
  B.call("llvm.nvvm.bar.warp.sync", B.getVoidTy(), Mask);
}

Value *Lanes::ballotOfWarp(Value *Predicate) {
  return B.call("llvm.nvvm.vote.ballot.sync", B.getInt32Ty(),
                {Mask, Predicate});
}

Value *Lanes::ofGroup(Value *BitsOfWarp) {
  if (Width == WarpSize)
    return BitsOfWarp;
  return B.CreateAnd(B.CreateLShr(BitsOfWarp, firstLane()),
                     maskTrailingOnes<uint32_t>(Width));
}

Value *Lanes::any(Value *Predicate) {
  if (Width == WarpSize)
    return B.call("llvm.nvvm.vote.any.sync", B.getInt1Ty(), {Mask, Predicate});
  return B.CreateIsNotNull(ballot(Predicate));
}

Value *Lanes::shuffle(Shuffle How, Value *V, Value *Operand) {
  Type *Ty = V->getType();
  if (Ty->isPtrOrPtrVectorTy()) {
    Value *Address = B.CreatePtrToInt(V, Ty->getWithNewType(B.getInt64Ty()));
    return B.CreateIntToPtr(shuffle(How, Address, Operand), Ty);
  }
  unsigned Bits = Ty->getPrimitiveSizeInBits();
  if (!Bits)
    fail("only numbers, pointers and vectors can move between work-items");

  constexpr StringLiteral Modes[] = {"idx", "up", "down", "bfly"};
  Value *Source = B.CreateZExtOrTrunc(Operand, B.getInt32Ty());
  // The bits of a lane's number that name its group, and the last lane that may
  // be read in the direction of the shuffle.
  Value *Bounds = B.getInt32((WarpSize - Width) << 8 |
                             (How == Shuffle::Up ? 0 : WarpSize - 1));
  // One lane's undefined part would otherwise spoil its whole word.
  Value *Packed = B.CreateBitCast(Ty->isVectorTy() ? B.CreateFreeze(V) : V,
                                  B.getIntNTy(Bits));
  unsigned NumWords = divideCeil(Bits, 32);
  Type *Padded = B.getIntNTy(NumWords * 32);
  Value *Words =
      B.CreateBitCast(B.CreateZExt(Packed, Padded),
                      FixedVectorType::get(B.getInt32Ty(), NumWords));
  Words = B.eachLane(Words, [&](ArrayRef<Value *> Word) {
    return B.call("llvm.nvvm.shfl.sync." + Modes[unsigned(How)] + ".i32",
                  B.getInt32Ty(), {Mask, Word[0], Source, Bounds});
  });
  return B.CreateBitCast(
      B.CreateTrunc(B.CreateBitCast(Words, Padded), B.getIntNTy(Bits)), Ty);
}

Value *lowestBit(Builder &B, Value *Bits) {
  return B.CreateBinaryIntrinsic(Intrinsic::cttz, Bits, B.getFalse());
}

Value *highestBit(Builder &B, Value *Bits) {
  return B.CreateSub(
      B.getInt32(WarpSize - 1),
      B.CreateBinaryIntrinsic(Intrinsic::ctlz, Bits, B.getFalse()));
}

} // namespace spirv_bridge::ptx
