// Reductions, scans and broadcasts. A sub-group works with shuffles; in a
// work-group, the first warp then joins the warps' results in shared memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"
#include "Support/AddressSpaces.h"
#include "Warps/Lanes.h"
#include "Warps/Warps.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

using spv::GroupOperation;
using spv::Op;

enum class Kind { Add, Mul, Min, Max, UMin, UMax, And, Or, Xor };

struct Operation {
  Op Uniform, NonUniform;
  Kind Is;
  /// In redux.sync, which has it for integers of up to 32 bits.
  StringLiteral InPTX = "";
};
constexpr Operation Operations[] = {
    {Op::GroupIAdd, Op::GroupNonUniformIAdd, Kind::Add, "add"},
    {Op::GroupFAdd, Op::GroupNonUniformFAdd, Kind::Add},
    {Op::GroupIMulKHR, Op::GroupNonUniformIMul, Kind::Mul},
    {Op::GroupFMulKHR, Op::GroupNonUniformFMul, Kind::Mul},
    {Op::GroupSMin, Op::GroupNonUniformSMin, Kind::Min, "min"},
    {Op::GroupUMin, Op::GroupNonUniformUMin, Kind::UMin, "umin"},
    {Op::GroupFMin, Op::GroupNonUniformFMin, Kind::Min},
    {Op::GroupSMax, Op::GroupNonUniformSMax, Kind::Max, "max"},
    {Op::GroupUMax, Op::GroupNonUniformUMax, Kind::UMax, "umax"},
    {Op::GroupFMax, Op::GroupNonUniformFMax, Kind::Max},
    {Op::GroupBitwiseAndKHR, Op::GroupNonUniformBitwiseAnd, Kind::And, "and"},
    {Op::GroupBitwiseOrKHR, Op::GroupNonUniformBitwiseOr, Kind::Or, "or"},
    {Op::GroupBitwiseXorKHR, Op::GroupNonUniformBitwiseXor, Kind::Xor, "xor"},
    {Op::GroupLogicalAndKHR, Op::GroupNonUniformLogicalAnd, Kind::And, "and"},
    {Op::GroupLogicalOrKHR, Op::GroupNonUniformLogicalOr, Kind::Or, "or"},
    {Op::GroupLogicalXorKHR, Op::GroupNonUniformLogicalXor, Kind::Xor, "xor"},
};

bool isWorkGroup(const Lowering &L) {
  if (L.constant(0) == spv::Word(spv::Scope::Workgroup))
    return true;
  if (L.constant(0) != spv::Word(spv::Scope::Subgroup))
    L.refuse("needs a constant scope, the work-group or the sub-group");
  return false;
}

/// Eight bytes of shared memory for each warp that a block can have. Outside a
/// pair of barriers, a warp touches only its own.
Value *slotOf(Builder &B, Value *Warp) {
  constexpr StringLiteral Name = "spirv.collectives";
  Type *Ty = ArrayType::get(B.getInt64Ty(), 32);
  GlobalVariable *Slots = B.module().getNamedGlobal(Name);
  if (!Slots)
    Slots =
        new GlobalVariable(B.module(), Ty, false, GlobalValue::InternalLinkage,
                           PoisonValue::get(Ty), Name, nullptr,
                           GlobalValue::NotThreadLocal, addrspace::Local);
  return B.CreateInBoundsGEP(B.getInt64Ty(), Slots, Warp);
}

/// A reduction or scan of one scalar.
class Collective {
public:
  Collective(Lowering &L, const Operation &Row, GroupOperation Mode, Type *Ty,
             Lanes Group)
      : B(L.B), Row(Row), Mode(Mode), Ty(Ty), Group(Group),
        HasRedux(L.Arch >= 80 && !Row.InPTX.empty() && Ty->isIntegerTy() &&
                 Ty->getIntegerBitWidth() <= 32) {
    L.require(Ty->getScalarSizeInBits() <= 64);
  }

  /// Of each cluster of Span lanes.
  Value *reduce(Value *V, unsigned Span);
  Value *reduce(Value *V, Value *Span);
  /// With gaps, lanes may be missing anywhere and not just at the end.
  Value *scan(Value *V, bool MayHaveGaps);
  Value *inBlock(Value *V);

private:
  Value *identity() const;
  Value *neutral() const;
  Value *join(Value *Left, Value *Right);
  Value *redux(Value *V);
  Value *butterfly(Value *V, unsigned Span);
  Value *joinPresent(Value *V, Value *Present, Value *Span);
  Value *inclusive(Value *V);
  Value *exclusive(Value *Inclusive, Value *V, Value *InFirstLane);
  Value *reduceWarpOfBlock(Value *V);
  void joinWarps(Value *Warps);
  bool reduces() const {
    return Mode == GroupOperation::Reduce ||
           Mode == GroupOperation::ClusteredReduce;
  }

  Builder &B;
  const Operation &Row;
  GroupOperation Mode;
  Type *Ty;
  Lanes Group;
  bool HasRedux;
};

/// What an exclusive scan gives its first work-item.
Value *Collective::identity() const {
  if (Ty->isFloatingPointTy())
    return Row.Is == Kind::Add || Row.Is == Kind::Mul
               ? ConstantFP::get(Ty, Row.Is == Kind::Mul)
               : ConstantFP::getInfinity(Ty, Row.Is == Kind::Max);
  unsigned Bits = Ty->getIntegerBitWidth();
  switch (Row.Is) {
  case Kind::Mul:
    return ConstantInt::get(Ty, 1);
  case Kind::Min:
    return B.getInt(APInt::getSignedMaxValue(Bits));
  case Kind::Max:
    return B.getInt(APInt::getSignedMinValue(Bits));
  case Kind::UMin:
  case Kind::And:
    return Constant::getAllOnesValue(Ty);
  default:
    return Constant::getNullValue(Ty);
  }
}

/// Unlike the identity, this leaves a negative zero or a NaN what it is.
Value *Collective::neutral() const {
  if (!Ty->isFloatingPointTy() || Row.Is == Kind::Mul)
    return identity();
  return Row.Is == Kind::Add ? ConstantFP::getNegativeZero(Ty)
                             : ConstantFP::getQNaN(Ty);
}

Value *Collective::join(Value *Left, Value *Right) {
  bool IsFloat = Ty->isFloatingPointTy();
  auto Call = [&](Intrinsic::ID ID) {
    return B.CreateBinaryIntrinsic(ID, Left, Right);
  };
  switch (Row.Is) {
  case Kind::Add:
    return IsFloat ? B.CreateFAdd(Left, Right) : B.CreateAdd(Left, Right);
  case Kind::Mul:
    return IsFloat ? B.CreateFMul(Left, Right) : B.CreateMul(Left, Right);
  case Kind::Min:
    return Call(IsFloat ? Intrinsic::minnum : Intrinsic::smin);
  case Kind::Max:
    return Call(IsFloat ? Intrinsic::maxnum : Intrinsic::smax);
  case Kind::UMin:
    return Call(Intrinsic::umin);
  case Kind::UMax:
    return Call(Intrinsic::umax);
  case Kind::And:
    return B.CreateAnd(Left, Right);
  case Kind::Or:
    return B.CreateOr(Left, Right);
  case Kind::Xor:
    return B.CreateXor(Left, Right);
  }
  llvm_unreachable("every kind has its case");
}

Value *Collective::redux(Value *V) {
  Value *Word = B.CreateIntCast(V, B.getInt32Ty(),
                                Row.Is == Kind::Min || Row.Is == Kind::Max);
  return B.CreateTrunc(B.call("llvm.nvvm.redux.sync." + Row.InPTX,
                              B.getInt32Ty(), {Word, Group.Mask}),
                       Ty);
}

/// No lane of a cluster may be missing.
Value *Collective::butterfly(Value *V, unsigned Span) {
  for (unsigned Step = 1; Step < Span; Step *= 2)
    V = join(V, Group.shuffle(Shuffle::Xor, V, Step));
  return V;
}

/// Joins neighbouring runs of 1, 2, 4... lanes, of which any may be missing.
/// The last lane that a run has always holds the run's total. A reduction
/// rarely needs this, and keeps it small.
Value *Collective::joinPresent(Value *V, Value *Present, Value *Span) {
  AllocaInst *Total = B.temporary(Ty), *Length = B.temporary(B.getInt32Ty());
  B.CreateStore(V, Total);
  B.CreateStore(B.getInt32(1), Length);
  B.doWhile(
      [&] {
        Value *Own = B.CreateLoad(Ty, Total), *Lane = Group.lane();
        Value *Step = B.CreateLoad(B.getInt32Ty(), Length);
        Value *Start = B.CreateAnd(B.CreateXor(Lane, Step), B.CreateNeg(Step));
        Value *Run = B.CreateNot(B.CreateShl(B.getInt32(~0U), Step));
        Value *Others = B.CreateAnd(Present, B.CreateShl(Run, Start));
        Value *Counts =
            B.CreateAnd(B.CreateIsNotNull(Others), B.CreateICmpULT(Step, Span));
        if (!reduces())
          Counts = B.CreateAnd(Counts, B.CreateICmpULT(Start, Lane));
        Value *Theirs =
            Group.shuffle(Shuffle::From, Own, highestBit(B, Others));
        B.CreateStore(B.CreateSelect(Counts, join(Theirs, Own), Own), Total);
        Value *Next = B.CreateShl(Step, 1);
        B.CreateStore(Next, Length);
        return B.CreateICmpULT(Next, B.getInt32(Group.Width));
      },
      /*MayUnroll=*/!reduces());
  return B.CreateLoad(Ty, Total);
}

Value *Collective::reduce(Value *V, unsigned Span) {
  if (Span == 1)
    return V;
  if (Span == WarpSize && HasRedux)
    return redux(V);
  // A cluster is there in part if two of its neighbouring bits differ.
  Value *Present = Group.ballotOfWarp(B.getTrue());
  APInt Inner = APInt::getSplat(WarpSize, APInt::getSignedMaxValue(Span));
  Value *AreWhole =
      Span == WarpSize
          ? B.CreateICmpEQ(Present, B.getInt32(~0U))
          : B.CreateIsNull(B.CreateAnd(
                B.CreateXor(Present, B.CreateLShr(Present, 1)), Inner));
  Value *Total = B.choose(
      AreWhole, [&] { return butterfly(V, Span); },
      [&] { return joinPresent(V, Group.ofGroup(Present), B.getInt32(Span)); });
  return Span == WarpSize ? markUniform(Total) : Total;
}

Value *Collective::reduce(Value *V, Value *Span) {
  if (auto *Known = dyn_cast<ConstantInt>(Span);
      Known && Known->getValue().isPowerOf2())
    return reduce(V, Known->getLimitedValue(Group.Width));
  return joinPresent(V, Group.ballot(B.getTrue()), Span);
}

Value *Collective::inclusive(Value *V) {
  Value *Lane = Group.lane();
  for (unsigned Step = 1; Step < Group.Width; Step *= 2) {
    Value *Joined = join(Group.shuffle(Shuffle::Up, V, Step), V);
    V = B.CreateSelect(B.CreateICmpUGE(Lane, B.getInt32(Step)), Joined, V);
  }
  return V;
}

Value *Collective::exclusive(Value *Inclusive, Value *V, Value *InFirstLane) {
  if (Row.Is == Kind::Add && Ty->isIntegerTy())
    return B.CreateSub(Inclusive, V);
  Value *Before = Group.shuffle(Shuffle::Up, Inclusive, 1);
  return B.CreateSelect(B.CreateIsNull(Group.lane()), InFirstLane, Before);
}

Value *Collective::scan(Value *V, bool MayHaveGaps) {
  bool IsInclusive = Mode == GroupOperation::InclusiveScan;
  if (!MayHaveGaps)
    return IsInclusive ? inclusive(V) : exclusive(inclusive(V), V, identity());
  Value *Present = Group.ballot(B.getTrue());
  Value *Inclusive = joinPresent(V, Present, B.getInt32(Group.Width));
  if (IsInclusive)
    return Inclusive;
  Value *Earlier = B.CreateAnd(Present, Group.bitsBelow());
  Value *Before =
      Group.shuffle(Shuffle::From, Inclusive, highestBit(B, Earlier));
  return B.CreateSelect(B.CreateIsNull(Earlier), identity(), Before);
}

/// The block's size tells which lanes there are, and a form may know that size.
Value *Collective::reduceWarpOfBlock(Value *V) {
  if (HasRedux)
    return redux(V);
  return B.choose(
      B.CreateIsNull(B.CreateAnd(B.threadsInBlock(), WarpSize - 1)),
      [&] { return butterfly(V, WarpSize); },
      [&] {
        return joinPresent(V, Group.ballot(B.getTrue()), B.getInt32(WarpSize));
      });
}

/// Run by a whole warp. Replaces each warp's total by that of the block, or for
/// a scan by that of the warps before it.
void Collective::joinWarps(Value *Warps) {
  Value *Lane = Group.lane(), *Slot = slotOf(B, Lane);
  Value *Total = B.CreateSelect(B.CreateICmpULT(Lane, Warps),
                                B.CreateLoad(Ty, Slot), neutral());
  if (reduces())
    Total = HasRedux ? redux(Total) : butterfly(Total, WarpSize);
  else
    Total = exclusive(inclusive(Total), Total, neutral());
  B.CreateStore(Total, Slot);
}

Value *Collective::inBlock(Value *V) {
  Value *Own = reduces() ? reduceWarpOfBlock(V) : inclusive(V);
  Value *Warp = Group.groupInBlock(), *Slot = slotOf(B, Warp);
  // A scan needs no total of the last warp, the only one that can be short.
  B.when(B.CreateICmpEQ(Group.lane(), B.getInt32(reduces() ? 0 : WarpSize - 1)),
         [&] { B.CreateStore(Own, Slot); });
  if (Mode == GroupOperation::ExclusiveScan)
    Own = exclusive(Own, V, neutral());
  B.blockBarrier();
  Value *Warps = Group.groupsFor(B.threadsInBlock());
  Value *IsFirst = B.CreateIsNull(Warp);
  B.when(B.CreateAnd(IsFirst, B.CreateICmpUGT(Warps, B.getInt32(1))),
         [&] { joinWarps(Warps); });
  B.blockBarrier();
  Value *Joined = B.CreateLoad(Ty, Slot);
  // The next collective stores to the slot again.
  Group.barrier();
  if (reduces())
    return Joined;
  Own = B.CreateSelect(IsFirst, Own, join(Joined, Own));
  if (Mode == GroupOperation::InclusiveScan)
    return Own;
  return B.CreateSelect(B.CreateIsNull(B.linearThreadId()), identity(), Own);
}

Value *lowerOperation(Lowering &L, const Operation &Row) {
  using enum GroupOperation;
  bool IsUniform = L.Opcode == Row.Uniform, InBlock = isWorkGroup(L);
  auto Mode = GroupOperation(L.constant(1).value_or(~0U));
  if (Mode > (IsUniform ? ExclusiveScan : ClusteredReduce) ||
      (InBlock && !IsUniform))
    L.refuse("with this scope and operation is not supported on NVIDIA GPUs");
  Lanes Group = InBlock ? Lanes::wholeWarp(L.B)
                        : Lanes(L.B, IsUniform ? Attendance::WholeSubGroup
                                               : Attendance::Any);
  Value *Span = Mode == ClusteredReduce
                    ? L.B.CreateZExtOrTrunc(L.integer(3), L.B.getInt32Ty())
                    : L.B.getInt32(Group.Width);
  return L.B.eachLane(L.number(2), [&](ArrayRef<Value *> Lane) {
    Collective Work(L, Row, Mode, Lane[0]->getType(), Group);
    if (InBlock)
      return Work.inBlock(Lane[0]);
    return Mode == Reduce || Mode == ClusteredReduce
               ? Work.reduce(Lane[0], Span)
               : Work.scan(Lane[0], /*MayHaveGaps=*/!IsUniform);
  });
}

Value *lowerVote(Lowering &L) {
  Builder &B = L.B;
  bool All = L.Opcode == Op::GroupAll;
  Value *Predicate = B.CreateIsNotNull(L.integer(1));
  if (!isWorkGroup(L)) {
    Lanes Group(B, Attendance::WholeSubGroup);
    return All ? Group.all(Predicate) : Group.any(Predicate);
  }
  return B.CreateIsNotNull(B.effect(
      Twine("{ .reg .pred p; setp.ne.u32 p, $1, 0; bar.red.") +
          (All ? "and" : "or") + ".pred p, 0, p; selp.u32 $0, 1, 0, p; }",
      B.getInt32Ty(), B.CreateZExt(Predicate, B.getInt32Ty())));
}

/// Id has up to three coordinates. One number is a linear id, as SYCL needs.
Value *linearId(Lowering &L, Value *Id) {
  Builder &B = L.B;
  L.require(Id->getType()->isIntOrIntVectorTy());
  Id = B.CreateZExtOrTrunc(Id, Id->getType()->getWithNewBitWidth(32));
  auto *Axes = dyn_cast<FixedVectorType>(Id->getType());
  if (!Axes)
    return Id;
  L.require(Axes->getNumElements() <= 3);
  Value *Linear = B.getInt32(0);
  for (unsigned Axis : reverse(seq(Axes->getNumElements()))) {
    Linear = B.CreateMul(Linear, B.special("ntid", Axis));
    Linear = B.CreateAdd(Linear, B.CreateExtractElement(Id, Axis));
  }
  return Linear;
}

Value *lowerBroadcast(Lowering &L) {
  Builder &B = L.B;
  if (!isWorkGroup(L)) {
    Lanes Group(B, Attendance::WholeSubGroup);
    return Group.shuffle(Shuffle::From, L.arg(1), linearId(L, L.arg(2)));
  }
  Type *Element = L.arg(1)->getType()->getScalarType();
  L.require(Element->isSingleValueType() &&
            Element->getPrimitiveSizeInBits() <= 64);
  Value *Source = linearId(L, L.arg(2));
  Value *IsSource = B.CreateICmpEQ(Source, B.linearThreadId());
  Value *Warp = B.CreateUDiv(Source, B.getInt32(WarpSize));
  Value *Slot = slotOf(B, B.CreateAnd(Warp, WarpSize - 1));
  return B.eachLane(L.arg(1), [&](ArrayRef<Value *> Lane) {
    B.when(IsSource, [&] { B.CreateStore(Lane[0], Slot); });
    B.blockBarrier();
    Value *Result = B.CreateLoad(Element, Slot);
    B.blockBarrier();
    return Result;
  });
}

} // namespace

Value *lowerCollective(Lowering &L) {
  if (L.Opcode == Op::GroupAll || L.Opcode == Op::GroupAny)
    return lowerVote(L);
  if (L.Opcode == Op::GroupBroadcast)
    return lowerBroadcast(L);
  for (const Operation &Row : Operations)
    if (L.Opcode == Row.Uniform || L.Opcode == Row.NonUniform)
      return lowerOperation(L, Row);
  return nullptr;
}

} // namespace spirv_bridge::ptx
