// The passes that make IR legal, and their order.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Legalize.h"
#include "Builtins/Mangling.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace spirv_bridge {

static StringRef openCLName(Intrinsic::ID ID) {
  switch (ID) {
#define SAME(Name)                                                             \
  case Intrinsic::Name:                                                        \
    return #Name;
  SAME(acos)
  SAME(asin) SAME(atan) SAME(atan2) SAME(ceil) SAME(copysign) SAME(cos)
      SAME(cosh) SAME(exp) SAME(exp2) SAME(exp10) SAME(fabs) SAME(floor)
          SAME(fma) SAME(log) SAME(log2) SAME(log10) SAME(pow) SAME(rint)
              SAME(round) SAME(sin) SAME(sinh) SAME(sqrt) SAME(tan) SAME(tanh)
                  SAME(trunc)
#undef SAME
                      case Intrinsic::fmuladd:
    return "mad";
  case Intrinsic::maxnum:
    return "fmax";
  case Intrinsic::minnum:
    return "fmin";
  case Intrinsic::smax:
    return "s_max";
  case Intrinsic::smin:
    return "s_min";
  case Intrinsic::umax:
    return "u_max";
  case Intrinsic::umin:
    return "u_min";
    default : return {};
  }
}

void legalize(Module &M, const WriteOptions &) {
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    EliminateUnreachableBlocks(F);
    SetVector<Constant *> Expressions;
    for (Instruction &I : instructions(F))
      for (Value *Operand : I.operands())
        if (auto *Expression = dyn_cast<ConstantExpr>(Operand))
          Expressions.insert(Expression);
    convertUsersOfConstantsToInstructions(Expressions.getArrayRef(), &F, false,
                                          true);
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      auto *Call = dyn_cast<IntrinsicInst>(&I);
      StringRef Name = Call ? openCLName(Call->getIntrinsicID()) : "";
      if (Name.empty())
        continue;
      IRBuilder<> B(Call);
      Call->replaceAllUsesWith(callBuiltin(B, ("__spirv_ocl_" + Name).str(),
                                           Call->getType(),
                                           SmallVector<Value *>(Call->args())));
      Call->eraseFromParent();
    }
  }
}

} // namespace spirv_bridge
