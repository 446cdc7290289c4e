// Replaces a struct or array that holds an illegal type, or an empty array, by
// the list of its members, and theirs in turn.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Values/Splitter.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

class AggregateSplitter final : public Splitter {
public:
  explicit AggregateSplitter(Rebuilder &R) : Splitter(R, Split::Aggregate) {}

private:
  /// The number of parts that the first Members members of Ty have.
  uint64_t countParts(Type *Ty, uint64_t Members) {
    R.checkParts(Ty, Members);
    R.spend(1);
    uint64_t Count = 0;
    if (Ty->isArrayTy())
      Count = Members * countParts(Ty->getArrayElementType());
    else
      for (Type *Member : Ty->subtypes().take_front(Members))
        Count += countParts(Member);
    R.checkParts(Ty, Count);
    return Count;
  }
  uint64_t countParts(Type *Ty) {
    return splits(Ty) ? countParts(Ty, countMembers(Ty)) : 1;
  }

  /// Follows Indices down to a part or to their end, and returns the position
  /// of the first part there.
  uint64_t descend(Type *&Ty, ArrayRef<unsigned> &Indices) {
    uint64_t First = 0;
    for (; !Indices.empty() && splits(Ty); Indices = Indices.drop_front()) {
      First += countParts(Ty, Indices[0]);
      Ty = memberType(Ty, Indices[0]);
    }
    return First;
  }

  void flatten(Constant *C, Parts &Out) {
    R.spend(1);
    if (!splits(C->getType()))
      return Out.push_back(C);
    for (uint64_t Index = 0; Index < countMembers(C->getType()); ++Index)
      flatten(C->getAggregateElement(Index), Out);
  }

  Parts splitConstant(Constant *C) override {
    Parts Out;
    Out.reserve(countParts(C->getType()));
    flatten(C, Out);
    return Out;
  }

  Parts extract(ExtractValueInst &I) {
    Type *Ty = I.getAggregateOperand()->getType();
    ArrayRef<unsigned> Indices = I.getIndices();
    ArrayRef<Value *> All = partsOf(I.getAggregateOperand());
    uint64_t First = descend(Ty, Indices);
    if (!Indices.empty())
      return {R.CreateExtractValue(All[First], Indices)};
    uint64_t Count = countParts(Ty);
    R.spend(Count);
    return All.slice(First, Count).vec();
  }

  Parts insert(InsertValueInst &I) {
    Type *Ty = I.getType();
    ArrayRef<unsigned> Indices = I.getIndices();
    Value *Member = I.getInsertedValueOperand();
    Parts All = takeParts(I.getAggregateOperand());
    uint64_t First = descend(Ty, Indices);
    if (!Indices.empty())
      All[First] = R.CreateInsertValue(All[First], Member, Indices);
    else if (splits(Ty))
      copy(partsOf(Member), All.begin() + First);
    else
      All[First] = Member;
    return All;
  }

  Parts visit(Instruction &I) override {
    if (auto *Extract = dyn_cast<ExtractValueInst>(&I))
      return extract(*Extract);
    if (auto *Insert = dyn_cast<InsertValueInst>(&I))
      return insert(*Insert);
    refuse(I);
  }
};

} // namespace

void splitAggregates(Function &F, Work, Rebuilder &R) {
  AggregateSplitter(R).run(F);
}

} // namespace spirv_bridge
