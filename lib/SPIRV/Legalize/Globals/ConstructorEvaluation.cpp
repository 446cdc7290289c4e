// Runs constructors with LLVM's evaluator, where that is safe. It does not copy
// an argument that is passed by value, recurses for each call, has no limit on
// its time, and spells out each array that is written to.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "IR/Constructors.h"
#include "Legalize/Passes.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Evaluator.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

class Evaluation {
public:
  bool run(Function &F) {
    Charged.clear();
    if (F.isDeclaration() || F.isInterposable() || !F.arg_empty() ||
        !admits(F, /*Depth=*/0))
      return false;
    Evaluator Machine(F.getDataLayout(), /*TLI=*/nullptr);
    Constant *Result = nullptr;
    if (!Machine.EvaluateFunction(&F, Result, SmallVector<Constant *>()))
      return false;
    for (auto [GV, Initializer] : Machine.getMutatedInitializers())
      GV->setInitializer(Initializer);
    return true;
  }

private:
  bool spend(uint64_t Amount) {
    if (Amount > Budget)
      return false;
    Budget -= Amount;
    return true;
  }

  bool spendOnObject(Type *Ty, const DataLayout &Layout) {
    return Ty->isSized() &&
           spend(Layout.getTypeAllocSize(Ty).getKnownMinValue());
  }

  /// Pays for each variable that Root leads to.
  bool admits(Constant &Root) {
    SmallVector<Constant *> Stack = {&Root};
    while (!Stack.empty()) {
      Constant *C = Stack.pop_back_val();
      if (isa<ConstantData, Function, BlockAddress>(C) ||
          !Charged.insert(C).second)
        continue;
      auto *GV = dyn_cast<GlobalVariable>(C);
      if (!spend(C->getNumOperands()) ||
          (GV && !GV->isConstant() &&
           !spendOnObject(GV->getValueType(), GV->getDataLayout())))
        return false;
      for (Value *Operand : C->operands())
        Stack.push_back(cast<Constant>(Operand));
    }
    return true;
  }

  bool admits(Function &F, unsigned Depth) {
    constexpr unsigned MaxDepth = 128;
    if (Depth > MaxDepth ||
        any_of(F.args(), std::mem_fn(&Argument::hasByValAttr)))
      return false;
    for (Instruction &I : instructions(F)) {
      if (!spend(1))
        return false;
      for (Value *Operand : I.operands())
        if (auto *C = dyn_cast<Constant>(Operand); C && !admits(*C))
          return false;
      if (auto *Local = dyn_cast<AllocaInst>(&I);
          Local && !spendOnObject(Local->getAllocatedType(), F.getDataLayout()))
        return false;
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (Function *Callee = Call->getCalledFunction();
            !Callee || !admits(*Callee, Depth + 1))
          return false;
    }
    return true;
  }

  /// Instructions and bytes, for all constructors together.
  uint64_t Budget = 1 << 21;
  DenseSet<Constant *> Charged;
};

} // namespace

size_t evaluateConstructors(ArrayRef<ListedFunction> List) {
  Evaluation Early;
  return List
      .take_while([&](ListedFunction Each) { return Early.run(*Each.F); })
      .size();
}

} // namespace spirv_bridge
