// Copies and fills in the widest accesses that their alignment allows. LLVM's
// own expansion of all but the smallest is a loop over bytes.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builder.h"
#include "Optimizations.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

constexpr Align Widest = Align::Constant<16>();
/// In accesses: the longest copy that has no loop, and one round of a loop.
constexpr uint64_t LongestStraight = 32, Round = 8;

class Transfer {
public:
  explicit Transfer(MemIntrinsic &Call)
      : Call(Call), Copy(dyn_cast<MemTransferInst>(&Call)), B(&Call) {
    auto AlignmentOf = [&](Value *Pointer, MaybeAlign Stated) {
      return std::max(Stated.valueOrOne(),
                      getOrEnforceKnownAlignment(Pointer, Widest,
                                                 Call.getDataLayout(), &Call));
    };
    Align Both = AlignmentOf(Call.getRawDest(), Call.getDestAlign());
    if (Copy)
      Both = std::min(
          Both, AlignmentOf(Copy->getRawSource(), Copy->getSourceAlign()));
    Width = std::min(Both, Widest).value();
  }

  /// False if it is left to LLVM.
  bool expand();

private:
  Type *typeOf(uint64_t Bytes) {
    return Bytes <= 4 ? B.getIntNTy(Bytes * 8)
                      : static_cast<Type *>(
                            FixedVectorType::get(B.getInt32Ty(), Bytes / 4));
  }
  Value *read(Value *Offset, uint64_t Bytes);
  void move(Value *Start, uint64_t Bytes);

  MemIntrinsic &Call;
  MemTransferInst *Copy;
  Builder B;
  uint64_t Width;
};

Value *Transfer::read(Value *Offset, uint64_t Bytes) {
  if (Copy)
    return B.CreateAlignedLoad(
        typeOf(Bytes), B.CreateInBoundsPtrAdd(Copy->getRawSource(), Offset),
        Align(Bytes), Call.isVolatile());
  Value *Word = B.CreateMul(
      B.CreateZExt(cast<MemSetInst>(Call).getValue(), B.getInt32Ty()),
      B.getInt32(0x01010101));
  return Bytes <= 4 ? B.CreateTrunc(Word, typeOf(Bytes))
                    : B.CreateVectorSplat(Bytes / 4, Word);
}

/// All loads come first, so they are under way at once and overlap is no harm.
void Transfer::move(Value *Start, uint64_t Bytes) {
  SmallVector<std::pair<Value *, Value *>, LongestStraight> Parts;
  for (uint64_t Done = 0, Step = 0; Done < Bytes; Done += Step) {
    Step = std::min(Width, bit_floor(Bytes - Done));
    Value *Offset = B.CreateNUWAdd(Start, B.getInt64(Done));
    Parts.emplace_back(Offset, read(Offset, Step));
  }
  for (auto [Offset, Part] : Parts)
    B.CreateAlignedStore(Part,
                         B.CreateInBoundsPtrAdd(Call.getRawDest(), Offset),
                         Align(Part->getType()->getPrimitiveSizeInBits() / 8),
                         Call.isVolatile());
}

bool Transfer::expand() {
  Value *Size = B.CreateZExtOrTrunc(Call.getLength(), B.getInt64Ty());
  auto *Known = dyn_cast<ConstantInt>(Size);
  if (Known && Known->getZExtValue() <= LongestStraight * Width) {
    move(B.getInt64(0), Known->getZExtValue());
    return true;
  }
  if (isa<MemMoveInst>(Call))
    return false;
  Value *Done = B.getInt64(0);
  auto Repeat = [&](uint64_t Step) {
    Value *End = B.CreateAnd(Size, -Step);
    B.repeat(Done, End, B.getInt64(Step),
             [&](Value *Offset) { move(Offset, Step); });
    Done = End;
  };
  Repeat(Round * Width);
  if (Known) {
    move(Done, Known->getZExtValue() % (Round * Width));
    return true;
  }
  Repeat(Width);
  if (Width > 1)
    Repeat(1);
  return true;
}

} // namespace

PreservedAnalyses ExpandCopies::run(Function &F, FunctionAnalysisManager &) {
  SmallVector<MemIntrinsic *> Calls;
  for (Instruction &I : instructions(F))
    if (isa<MemTransferInst, MemSetInst>(I))
      Calls.push_back(cast<MemIntrinsic>(&I));
  for (MemIntrinsic *Call : Calls)
    if (Transfer(*Call).expand())
      Call->eraseFromParent();
  return Calls.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}

} // namespace spirv_bridge::ptx
