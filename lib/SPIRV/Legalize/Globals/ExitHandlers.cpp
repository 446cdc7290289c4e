// C++ registers the destructor of a static object with __cxa_atexit, which no
// device has. Such a call names its function and object, and is made once at
// most. So it only notes how many came before it, and one procedure later runs
// the destructors in the opposite order.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "IR/Constructors.h"
#include "Legalize/Passes.h"
#include "Support/AddressSpaces.h"

using namespace llvm;

namespace spirv_bridge {

/// Null unless the call is one for a static object.
static Function *handlerOf(CallInst &Call) {
  if (Call.arg_size() < 2 || !Call.getType()->isIntegerTy() ||
      !isa<Constant>(Call.getArgOperand(1)) ||
      !Call.getArgOperand(1)->getType()->isPointerTy())
    return nullptr;
  auto *F = dyn_cast<Function>(Call.getArgOperand(0)->stripPointerCasts());
  return F && F->arg_size() == 1 && F->getArg(0)->getType()->isPointerTy()
             ? F
             : nullptr;
}

static GlobalVariable *newVariable(Type *Ty, const Twine &Name, Rebuilder &R) {
  auto *GV = new GlobalVariable(R.M, Ty, /*isConstant=*/false,
                                GlobalValue::InternalLinkage,
                                Constant::getNullValue(Ty), Name, nullptr,
                                GlobalValue::NotThreadLocal, addrspace::Global);
  GV->setAlignment(Align(4));
  return GV;
}

Function *lowerExitHandlers(Rebuilder &R) {
  Function *Register = R.M.getFunction("__cxa_atexit");
  if (!Register || !Register->isDeclaration())
    return nullptr;
  SmallVector<CallInst *> Calls = callsOf(*Register);
  if (Calls.empty() || !all_of(make_pointee_range(Calls), handlerOf))
    return nullptr;
  Type *Int = R.getInt32Ty();
  GlobalVariable *Count = newVariable(Int, "spirv_bridge.handler_count", R);
  GlobalVariable *Order = newVariable(ArrayType::get(Int, Calls.size()),
                                      "spirv_bridge.handlers", R);
  auto SlotAt = [&](Value *Position) {
    return R.CreateGEP(Order->getValueType(), Order, {R.getInt32(0), Position});
  };

  Function &Run = defineProcedure("spirv_bridge.run_handlers", R.M, R);
  BasicBlock *End = R.GetInsertBlock();
  auto NewBlock = [&] {
    return BasicBlock::Create(R.getContext(), "", &Run, End);
  };
  BasicBlock *Entry = NewBlock(), *Loop = NewBlock(), *Choose = NewBlock();
  R.SetInsertPoint(Entry);
  R.CreateBr(Loop);
  R.SetInsertPoint(Loop);
  Value *Left = R.CreateLoad(Int, Count);
  R.CreateCondBr(R.CreateIsNull(Left), End, Choose);
  R.SetInsertPoint(Choose);
  Value *Last = R.CreateSub(Left, R.getInt32(1));
  R.CreateStore(Last, Count);
  SwitchInst *Switch = R.CreateSwitch(R.CreateLoad(Int, SlotAt(Last)), Loop);

  for (auto [Number, Call] : enumerate(Calls)) {
    R.earnCredit();
    Function &Handler = *handlerOf(*Call);
    R.SetInsertPoint(NewBlock());
    R.SetCurrentDebugLocation({});
    Switch->addCase(R.getInt32(Number), R.GetInsertBlock());
    callAsDeclared(
        Handler,
        R.CreateAddrSpaceCast(Call->getArgOperand(1)->stripPointerCasts(),
                              Handler.getArg(0)->getType()),
        R);
    R.CreateBr(Loop);

    // Work-items that race for a local static stay within the array.
    R.SetInsertPoint(Call);
    Value *Position = R.CreateLoad(Int, Count);
    R.when(R.CreateICmpULT(Position, R.getInt32(Calls.size())), [&] {
      R.CreateStore(R.getInt32(Number), SlotAt(Position));
      R.CreateStore(R.CreateAdd(Position, R.getInt32(1)), Count);
    });
    R.replace(*Call, Constant::getNullValue(Call->getType()));
  }

  for (StringRef Name : {"__cxa_atexit", "__dso_handle"})
    if (GlobalValue *Import = R.M.getNamedValue(Name)) {
      Import->removeDeadConstantUsers();
      if (Import->isDeclaration() && Import->use_empty())
        Import->eraseFromParent();
    }
  return &Run;
}

} // namespace spirv_bridge
