// Turns constant expressions into instructions. None can trap, so each is
// computed once, in the entry block.
//
// LLVM's convertUsersOfConstantsToInstructions finds only the expressions over
// symbols that it is given, makes copies for their users, and rebuilds a whole
// aggregate for the sake of one member.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Passes.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

class Expander {
public:
  explicit Expander(Rebuilder &R) : R(R) {}

  /// Expands operands before their users, with a stack: nesting has no limit.
  Value *expand(Constant *Root) {
    SmallVector<std::pair<Constant *, unsigned>> Stack;
    auto Push = [&](Constant *C) {
      if (isa<ConstantExpr, ConstantAggregate>(C) && !Expanded.contains(C))
        Stack.emplace_back(C, 0);
    };
    for (Push(Root); !Stack.empty();) {
      auto [C, Next] = Stack.back();
      if (Next < C->getNumOperands()) {
        ++Stack.back().second;
        Push(cast<Constant>(C->getOperand(Next)));
        continue;
      }
      Stack.pop_back();
      Value *Result = isa<ConstantExpr>(C)
                          ? expandExpression(*cast<ConstantExpr>(C))
                          : expandAggregate(*cast<ConstantAggregate>(C));
      Expanded[C] = Result;
    }
    return expanded(Root);
  }

private:
  Value *expanded(Value *C) const {
    Value *Known = Expanded.lookup(C);
    return Known ? Known : C;
  }

  Value *expandExpression(ConstantExpr &Expression) {
    Instruction *I = R.Insert(Expression.getAsInstruction());
    for (Use &Operand : I->operands())
      Operand = expanded(Operand);
    return I;
  }

  /// Inserts the expressions into a constant that has the other members.
  Value *expandAggregate(ConstantAggregate &Aggregate) {
    SmallVector<Constant *> Plain;
    for (Value *Member : Aggregate.operands())
      Plain.push_back(expanded(Member) != Member
                          ? PoisonValue::get(Member->getType())
                          : cast<Constant>(Member));
    Type *Ty = Aggregate.getType();
    Value *Result = withMembers(Ty, Plain);
    for (unsigned Index = 0; Index < Plain.size(); ++Index) {
      if (Plain[Index] == Aggregate.getOperand(Index))
        continue;
      Value *Member = expanded(Aggregate.getOperand(Index));
      Result = Ty->isVectorTy()
                   ? R.CreateInsertElement(Result, Member, R.getInt32(Index))
                   : R.CreateInsertValue(Result, Member, Index);
    }
    return Result;
  }

  Rebuilder &R;
  DenseMap<Value *, Value *> Expanded;
};

} // namespace

bool holdsExpression(const Constant &C) {
  if (!isa<ConstantAggregate>(C))
    return isa<ConstantExpr>(C);
  SmallSetVector<const User *, 8> Aggregates;
  Aggregates.insert(&C);
  for (size_t Next = 0; Next < Aggregates.size(); ++Next)
    for (const Value *Member : Aggregates[Next]->operands())
      if (isa<ConstantExpr>(Member))
        return true;
      else if (const auto *Inner = dyn_cast<ConstantAggregate>(Member))
        Aggregates.insert(Inner);
  return false;
}

bool isAnnotation(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && is_contained({Intrinsic::annotation, Intrinsic::ptr_annotation,
                               Intrinsic::var_annotation},
                              Call->getIntrinsicID());
}

void lowerConstantExpressions(Function &F, Work Found, Rebuilder &R) {
  Expander Constants(R);
  BasicBlock &Entry = F.getEntryBlock();
  // In this order, whatever has been expanded dominates the next user.
  auto IsInEntry = [&](Instruction *I) { return I->getParent() == &Entry; };
  SmallVector<Instruction *> Users(make_filter_range(Found, IsInEntry));
  sort(Users, [](Instruction *A, Instruction *B) { return A->comesBefore(B); });
  copy_if(Found, std::back_inserter(Users), std::not_fn(IsInEntry));
  for (Instruction *I : Users) {
    R.SetInsertPoint(IsInEntry(I) ? I : Entry.getTerminator());
    for (Use &Operand : I->operands()) {
      if (auto *C = dyn_cast<Constant>(Operand))
        Operand = Constants.expand(C);
      // The other operands of an annotation are read as constants.
      if (isAnnotation(*I))
        break;
    }
    R.revisit(*I);
  }
}

void expandAllExpressions(Rebuilder &R) {
  for (Function &F : R.M) {
    SmallVector<Instruction *> Found;
    for (Instruction &I : instructions(F))
      if (any_of(I.operands(), [](Value *V) {
            return isa<Constant>(V) && holdsExpression(*cast<Constant>(V));
          }))
        Found.push_back(&I);
    if (!Found.empty())
      lowerConstantExpressions(F, Found, R);
  }
}

} // namespace spirv_bridge
