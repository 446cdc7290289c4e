// Turns constant expressions into instructions. None can trap, so each is
// computed once, in the entry block.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Passes.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

class Expander {
public:
  explicit Expander(Rebuilder &R) : R(R) {}

  Value *expand(Constant *C) {
    if (!holdsExpression(*C))
      return C;
    if (Instruction *Known = Expanded.lookup(C);
        Known && Known->comesBefore(&*R.GetInsertPoint()))
      return Known;
    Instruction *Result = isa<ConstantExpr>(C)
                              ? expandExpression(*cast<ConstantExpr>(C))
                              : expandAggregate(*cast<ConstantAggregate>(C));
    return Expanded[C] = Result;
  }

private:
  Instruction *expandExpression(ConstantExpr &Expression) {
    Values Operands;
    for (Value *Operand : Expression.operands())
      Operands.push_back(expand(cast<Constant>(Operand)));
    Instruction *I = R.Insert(Expression.getAsInstruction());
    for (auto [Index, Operand] : enumerate(Operands))
      I->setOperand(Index, Operand);
    return I;
  }

  /// Inserts the expressions into a constant that has the other members.
  Instruction *expandAggregate(ConstantAggregate &Aggregate) {
    SmallVector<Constant *> Plain;
    for (Value *Member : Aggregate.operands())
      Plain.push_back(holdsExpression(*cast<Constant>(Member))
                          ? PoisonValue::get(Member->getType())
                          : cast<Constant>(Member));
    Type *Ty = Aggregate.getType();
    Value *Result = withMembers(Ty, Plain);
    for (unsigned Index = 0; Index < Plain.size(); ++Index) {
      if (Plain[Index] == Aggregate.getOperand(Index))
        continue;
      Value *Member = expand(Aggregate.getOperand(Index));
      Result = Ty->isVectorTy()
                   ? R.CreateInsertElement(Result, Member, R.getInt32(Index))
                   : R.CreateInsertValue(Result, Member, Index);
    }
    return cast<Instruction>(Result);
  }

  Rebuilder &R;
  DenseMap<Constant *, Instruction *> Expanded;
};

} // namespace

bool holdsExpression(const Constant &C) {
  if (!isa<ConstantAggregate>(C))
    return isa<ConstantExpr>(C);
  return any_of(C.operands(), [](const Value *Member) {
    return holdsExpression(*cast<Constant>(Member));
  });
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
  for (Instruction *I : Found) {
    R.SetInsertPoint(I->getParent() == &Entry ? I : Entry.getTerminator());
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

} // namespace spirv_bridge
