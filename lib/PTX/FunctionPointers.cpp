// A function's address is good only in the CUDA module that holds it, and each
// kernel may be a module of its own. So a function pointer becomes a number,
// and a call through one a choice among the functions of its type. The number
// follows from the function's name, so an object that one kernel makes can be
// called in another. Later stages see only direct calls.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/BinaryModule.h"
#include "IR/Signatures.h"
#include "Passes.h"
#include "Support/Failure.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

struct Numbered {
  Function *F;
  ConstantInt *Number;
};

bool isCallee(const Use &U) {
  const auto *Call = dyn_cast<CallInst>(U.getUser());
  return Call && Call->isCallee(&U);
}

/// PTX's initialisers cannot cast a number to another address space.
void replaceByNumber(Constant &Address, ConstantInt *Number) {
  for (User *U : to_vector(Address.users()))
    if (isa<ConstantExpr>(U) && isa<AddrSpaceCastOperator>(U))
      replaceByNumber(*cast<Constant>(U), Number);
  Address.replaceUsesWithIf(
      ConstantExpr::getIntToPtr(Number, Address.getType()),
      [](Use &U) { return !isCallee(U); });
}

/// Takes the arguments of a function of type Ty, and then the number.
Function *makeDispatcher(Module &M, FunctionType *Ty,
                         ArrayRef<Numbered> Candidates) {
  IRBuilder<> B(M.getContext());
  SmallVector<Type *> Params(Ty->params());
  Params.push_back(B.getInt64Ty());
  Function *Dispatcher = Function::Create(
      FunctionType::get(Ty->getReturnType(), Params, /*isVarArg=*/false),
      Function::InternalLinkage, "call through a pointer", M);
  Dispatcher->setCallingConv(CallingConv::SPIR_FUNC);
  SmallVector<Value *> Args(make_pointer_range(Dispatcher->args()));
  auto NewBlock = [&] {
    B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", Dispatcher));
    return B.GetInsertBlock();
  };

  BasicBlock *Entry = NewBlock(), *Unknown = NewBlock();
  B.CreateIntrinsic(Intrinsic::trap, {});
  B.CreateUnreachable();
  SwitchInst *Choice =
      IRBuilder<>(Entry).CreateSwitch(Args.pop_back_val(), Unknown);
  for (auto [F, Number] : Candidates) {
    Choice->addCase(Number, NewBlock());
    returnCallOf(*F, Args, B);
  }
  return Dispatcher;
}

} // namespace

bool hasFunctionPointers(const spv::BinaryModule &Binary) {
  for (spv::Instruction Inst : Binary)
    if (Inst.opcode() == spv::Op::ConstantFunctionPointerINTEL ||
        Inst.opcode() == spv::Op::FunctionPointerCallINTEL)
      return true;
  return false;
}

void numberFunctions(Module &M) {
  DenseMap<FunctionType *, SmallVector<Numbered>> Candidates;
  DenseSet<uint64_t> Taken;
  for (auto [Place, F] : enumerate(M)) {
    if (all_of(F.uses(), isCallee))
      continue;
    // C++ marks a pointer to a virtual member function in the lowest bit.
    uint64_t Bits =
        (xxh3_64bits(F.hasName() ? F.getName().str() : utostr(Place)) >> 17 | 1)
        << 4;
    while (!Taken.insert(Bits).second)
      Bits += 16;
    ConstantInt *Number =
        ConstantInt::get(Type::getInt64Ty(M.getContext()), Bits);
    replaceByNumber(F, Number);
    if (!isKernel(F) &&
        !is_contained({"__cxa_pure_virtual", "__cxa_deleted_virtual"},
                      F.getName()))
      Candidates[F.getFunctionType()].push_back({&F, Number});
  }

  SmallVector<CallInst *> Calls;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I);
          Call && !Call->isInlineAsm() &&
          !isa<Function>(Call->getCalledOperand()))
        Calls.push_back(Call);
  DenseMap<FunctionType *, Function *> Dispatchers;
  for (CallInst *Call : Calls) {
    FunctionType *Ty = Call->getFunctionType();
    IRBuilder<> B(Call);
    Value *Callee = Call->getCalledOperand();
    if (auto *Known = dyn_cast<Function>(Callee->stripPointerCasts())) {
      Call->setCalledOperand(Known);
      continue;
    }
    if (Ty->isVarArg())
      fail(*Call, "a variadic function cannot be called through a pointer on "
                  "NVIDIA GPUs");
    Function *&Dispatcher = Dispatchers[Ty];
    if (!Dispatcher)
      Dispatcher = makeDispatcher(M, Ty, Candidates.lookup(Ty));
    redirectCall(*Call, *Dispatcher, B.CreatePtrToInt(Callee, B.getInt64Ty()));
  }
}

} // namespace spirv_bridge::ptx
