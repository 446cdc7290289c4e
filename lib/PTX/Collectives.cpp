// Reductions, scans and broadcasts. A warp works with shuffles; a block then
// joins its warps' results through a few words of shared memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"
#include "Support/AddressSpaces.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

using spv::GroupOperation;
using spv::Op;

enum class Kind { Add, Mul, Min, Max, UMin, UMax, And, Or, Xor };

struct Operation {
  Op Uniform, NonUniform;
  Kind Is;
  /// In redux.sync, which has it for 32-bit integers.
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
    {Op::GroupLogicalAndKHR, Op::GroupNonUniformLogicalAnd, Kind::And},
    {Op::GroupLogicalOrKHR, Op::GroupNonUniformLogicalOr, Kind::Or},
    {Op::GroupLogicalXorKHR, Op::GroupNonUniformLogicalXor, Kind::Xor},
};

bool isWorkGroup(const Lowering &L) {
  if (L.constant(0) == spv::Word(spv::Scope::Workgroup))
    return true;
  if (L.constant(0) != spv::Word(spv::Scope::Subgroup))
    L.refuse("needs a constant scope, the work-group or the sub-group");
  return false;
}

/// Eight bytes of shared memory for each warp that a block can have.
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
  Collective(Lowering &L, const Operation &Row, GroupOperation Mode, Value *V)
      : B(L.B), Row(Row), Mode(Mode), V(V), Ty(V->getType()),
        HasRedux(L.Arch >= 80 && !Row.InPTX.empty() && Ty->isIntegerTy(32)) {
    L.require(Ty->getScalarSizeInBits() <= 64);
  }

  Value *inWarp();
  Value *inBlock();
  Value *inActiveLanes(Value *ClusterSize);

private:
  Value *identity() const;
  Value *join(Value *Left, Value *Right);
  Value *move(Shuffle How, Value *What, unsigned Operand) {
    return B.shuffle(How, B.allLanes(), What, B.getInt32(Operand));
  }
  Value *totalInFirstLane();
  Value *inclusiveScan();
  Value *exclusive(Value *Inclusive);

  Builder &B;
  const Operation &Row;
  GroupOperation Mode;
  Value *V;
  Type *Ty;
  bool HasRedux;
};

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

Value *Collective::totalInFirstLane() {
  if (HasRedux)
    return B.call("llvm.nvvm.redux.sync." + Row.InPTX, Ty, {V, B.allLanes()});
  Value *Size = B.lanesInWarp();
  Value *Left = B.CreateSub(Size, B.lane()), *Sum = V;
  for (unsigned Step = WarpSize / 2; Step; Step /= 2) {
    Value *Joined = join(Sum, move(Shuffle::Down, Sum, Step));
    Sum = B.CreateSelect(B.CreateICmpUGT(Left, B.getInt32(Step)), Joined, Sum);
  }
  return Sum;
}

Value *Collective::inclusiveScan() {
  Value *Lane = B.lane(), *Sum = V;
  for (unsigned Step = 1; Step < WarpSize; Step *= 2) {
    Value *Joined = join(move(Shuffle::Up, Sum, Step), Sum);
    Sum = B.CreateSelect(B.CreateICmpUGE(Lane, B.getInt32(Step)), Joined, Sum);
  }
  return Sum;
}

Value *Collective::exclusive(Value *Inclusive) {
  if (Row.Is == Kind::Add && Ty->isIntegerTy())
    return B.CreateSub(Inclusive, V);
  Value *Before = move(Shuffle::Up, Inclusive, 1);
  return B.CreateSelect(B.CreateIsNull(B.lane()), identity(), Before);
}

Value *Collective::inWarp() {
  if (Mode == GroupOperation::Reduce)
    return HasRedux ? totalInFirstLane()
                    : move(Shuffle::From, totalInFirstLane(), 0);
  Value *Inclusive = inclusiveScan();
  return Mode == GroupOperation::ExclusiveScan ? exclusive(Inclusive)
                                               : Inclusive;
}

Value *Collective::inBlock() {
  bool Reduces = Mode == GroupOperation::Reduce;
  Value *Own = Reduces ? totalInFirstLane() : inclusiveScan();
  // A scan needs no total of the last warp, the only one that can be short.
  B.when(B.CreateICmpEQ(B.lane(), B.getInt32(Reduces ? 0 : WarpSize - 1)),
         [&] { B.CreateStore(Own, slotOf(B, B.warpInBlock())); });
  if (Mode == GroupOperation::ExclusiveScan)
    Own = exclusive(Own);
  B.blockBarrier();

  // Starting from a warp's total keeps a sum of negative zeros, or a minimum of
  // NaNs, what it is.
  AllocaInst *Total = B.temporary(Ty);
  B.CreateStore(Reduces ? B.CreateLoad(Ty, slotOf(B, B.getInt32(0))) : Own,
                Total);
  Value *End = Reduces ? B.warpsFor(B.threadsInBlock()) : B.warpInBlock();
  B.repeat(B.getInt32(Reduces), End, B.getInt32(1), [&](Value *Warp) {
    Value *Next = B.CreateLoad(Ty, slotOf(B, Warp));
    B.CreateStore(join(B.CreateLoad(Ty, Total), Next), Total);
  });
  B.blockBarrier();
  return B.CreateLoad(Ty, Total);
}

/// Any of the lanes may be missing, so each active one is asked in turn.
Value *Collective::inActiveLanes(Value *ClusterSize) {
  Value *Lanes = B.activeLanes();
  Value *Active = B.ballot(Lanes, B.getTrue()), *Own = B.lane();
  AllocaInst *Total = B.temporary(Ty);
  B.CreateStore(identity(), Total);
  B.repeat(
      B.getInt32(0), B.getInt32(WarpSize), B.getInt32(1), [&](Value *Lane) {
        Value *Counts =
            B.CreateTrunc(B.CreateLShr(Active, Lane), B.getInt1Ty());
        if (Mode == GroupOperation::ClusteredReduce)
          Counts = B.CreateAnd(
              Counts, B.CreateICmpULT(B.CreateXor(Lane, Own), ClusterSize));
        else if (Mode != GroupOperation::Reduce)
          Counts = B.CreateAnd(Counts, Mode == GroupOperation::InclusiveScan
                                           ? B.CreateICmpULE(Lane, Own)
                                           : B.CreateICmpULT(Lane, Own));
        Value *Old = B.CreateLoad(Ty, Total);
        Value *New = join(Old, B.shuffle(Shuffle::From, Lanes, V, Lane));
        B.CreateStore(B.CreateSelect(Counts, New, Old), Total);
      });
  return B.CreateLoad(Ty, Total);
}

Value *lowerOperation(Lowering &L, const Operation &Row) {
  bool IsUniform = L.Opcode == Row.Uniform, InBlock = isWorkGroup(L);
  auto Mode = GroupOperation(L.constant(1).value_or(~0U));
  if (Mode > (IsUniform ? GroupOperation::ExclusiveScan
                        : GroupOperation::ClusteredReduce) ||
      (InBlock && !IsUniform))
    L.refuse("with this scope and operation is not supported on NVIDIA GPUs");
  Value *ClusterSize =
      Mode == GroupOperation::ClusteredReduce
          ? L.B.CreateZExtOrTrunc(L.integer(3), L.B.getInt32Ty())
          : nullptr;
  return L.B.eachLane(L.number(2), [&](ArrayRef<Value *> Lane) {
    Collective Work(L, Row, Mode, Lane[0]);
    return !IsUniform ? Work.inActiveLanes(ClusterSize)
           : InBlock  ? Work.inBlock()
                      : Work.inWarp();
  });
}

Value *lowerVote(Lowering &L) {
  Builder &B = L.B;
  bool All = L.Opcode == Op::GroupAll;
  Value *Predicate = B.CreateIsNotNull(L.integer(1));
  if (!isWorkGroup(L))
    return B.call(All ? "llvm.nvvm.vote.all.sync" : "llvm.nvvm.vote.any.sync",
                  B.getInt1Ty(), {B.allLanes(), Predicate});
  return B.CreateIsNotNull(B.effect(
      Twine("{ .reg .pred p; setp.ne.u32 p, $1, 0; bar.red.") +
          (All ? "and" : "or") + ".pred p, 0, p; selp.u32 $0, 1, 0, p; }",
      B.getInt32Ty(), B.CreateZExt(Predicate, B.getInt32Ty())));
}

Value *lowerBroadcast(Lowering &L) {
  Builder &B = L.B;
  if (!isWorkGroup(L))
    return B.shuffle(Shuffle::From, B.allLanes(), L.arg(1), L.integer(2));

  // One number names a work-item by its linear id, as SYCL needs it to.
  L.require(L.arg(2)->getType()->isIntOrIntVectorTy());
  Value *Id = B.CreateZExtOrTrunc(L.arg(2),
                                  L.arg(2)->getType()->getWithNewBitWidth(32));
  Value *IsSource = B.getTrue();
  if (auto *Ids = dyn_cast<FixedVectorType>(Id->getType())) {
    L.require(Ids->getNumElements() <= 3);
    for (unsigned Axis = 0; Axis < Ids->getNumElements(); ++Axis) {
      Value *Wanted = B.CreateExtractElement(Id, Axis);
      IsSource =
          B.CreateAnd(IsSource, B.CreateICmpEQ(Wanted, B.special("tid", Axis)));
    }
  } else {
    IsSource = B.CreateICmpEQ(Id, B.linearThreadId());
  }
  Type *Ty = L.arg(1)->getType();
  L.require(Ty->isSingleValueType() && Ty->getPrimitiveSizeInBits() <= 32 * 64);
  Value *Slot = slotOf(B, B.getInt32(0));
  B.when(IsSource, [&] { B.CreateAlignedStore(L.arg(1), Slot, Align(8)); });
  B.blockBarrier();
  Value *Result = B.CreateAlignedLoad(Ty, Slot, Align(8));
  B.blockBarrier();
  return Result;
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
