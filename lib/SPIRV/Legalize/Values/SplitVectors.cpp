// Replaces a vector of an illegal length or element type by its lanes. Drivers
// vectorise across work-items, and start by doing the same.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Values/Splitter.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

class VectorSplitter final : public Splitter {
public:
  explicit VectorSplitter(Rebuilder &R) : Splitter(R, Split::Vector) {}

private:
  Parts splitConstant(Constant *C) override {
    return result(C->getType(), [&](unsigned Index) {
      return C->getAggregateElement(Index);
    });
  }

  Value *lane(Value *V, unsigned Index) {
    return splits(V->getType()) ? partsOf(V)[Index] : R.lane(V, Index);
  }

  Parts result(Type *Ty, function_ref<Value *(unsigned)> Lane) {
    if (!splits(Ty))
      return {R.fromLanes(Ty, Lane)};
    R.checkLanes(Ty);
    R.spend(lanesOf(Ty));
    Parts Lanes;
    for (unsigned Index = 0; Index < lanesOf(Ty); ++Index)
      Lanes.push_back(Lane(Index));
    return Lanes;
  }

  /// How many of Lanes an index of this type can reach.
  static uint64_t reach(Value *Index, uint64_t Lanes) {
    return std::min(Lanes - 1,
                    cast<IntegerType>(Index->getType())->getBitMask()) +
           1;
  }
  Value *isLane(Value *Index, unsigned Lane) {
    return R.CreateICmpEQ(Index, R.constant(Index->getType(), Lane));
  }

  Value *extract(ArrayRef<Value *> Lanes, Value *Index) {
    if (auto *Known = dyn_cast<ConstantInt>(Index))
      return Lanes[Known->getLimitedValue(Lanes.size() - 1)];
    Value *Result = Lanes[0];
    for (unsigned Lane = 1; Lane < reach(Index, Lanes.size()); ++Lane)
      Result = R.choose(isLane(Index, Lane), Lanes[Lane], Result);
    return Result;
  }

  Parts insert(Parts Lanes, Value *Element, Value *Index) {
    if (auto *Known = dyn_cast<ConstantInt>(Index))
      Lanes[Known->getLimitedValue(Lanes.size() - 1)] = Element;
    else
      for (unsigned Lane = 0; Lane < reach(Index, Lanes.size()); ++Lane)
        Lanes[Lane] = R.choose(isLane(Index, Lane), Element, Lanes[Lane]);
    return Lanes;
  }

  Parts shuffle(ShuffleVectorInst &I) {
    int Length = lanesOf(I.getOperand(0)->getType());
    return result(I.getType(), [&](unsigned Index) -> Value * {
      int From = I.getMaskValue(Index);
      if (From < 0)
        return PoisonValue::get(I.getType()->getScalarType());
      return lane(I.getOperand(From / Length), From % Length);
    });
  }

  Parts visit(Instruction &I) override {
    if (isa<ExtractElementInst>(I))
      return {extract(partsOf(I.getOperand(0)), I.getOperand(1))};
    if (isa<InsertElementInst>(I))
      return insert(takeParts(I.getOperand(0)), I.getOperand(1),
                    I.getOperand(2));
    if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I))
      return shuffle(*Shuffle);
    if (!isa<UnaryOperator, BinaryOperator, CmpInst, CastInst, SelectInst,
             GetElementPtrInst>(I))
      refuse(I);
    return result(I.getType(), [&](unsigned Index) {
      Values Operands;
      for (Value *Operand : I.operands())
        Operands.push_back(lane(Operand, Index));
      return R.cloneForLane(I, Operands);
    });
  }
};

} // namespace

void splitVectors(Function &F, Work, Rebuilder &R) { VectorSplitter(R).run(F); }

} // namespace spirv_bridge
