// Without SPV_INTEL_function_pointers, turns the address of a function into a
// number and an indirect call into a switch over the functions that it may
// call. That takes a whole program: one with a kernel and without imports.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Passes.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using Target = std::pair<Function *, ConstantInt *>;

/// Whether U makes the function's address a value of the program. A builtin
/// takes the function itself.
bool takesAddress(const Use &U) {
  const User *Holder = U.getUser();
  if (const auto *Call = dyn_cast<CallBase>(Holder))
    return !Call->isCallee(&U) &&
           !(Call->getCalledFunction() &&
             isBuiltinOrIntrinsic(*Call->getCalledFunction()));
  if (const auto *GV = dyn_cast<GlobalVariable>(Holder))
    return !isCompilerData(*GV);
  if (isa<Constant, AddrSpaceCastInst, BitCastInst>(Holder))
    return !isa<Function>(Holder) && any_of(Holder->uses(), takesAddress);
  return true;
}

bool isWholeProgram(const Module &M) {
  bool HasKernel = false;
  for (const Function &F : M) {
    if (F.isDeclaration() && !F.use_empty() && !isBuiltinOrIntrinsic(F))
      return false;
    HasKernel |= F.getCallingConv() == CallingConv::SPIR_KERNEL;
  }
  return HasKernel;
}

void dispatch(CallInst &Call, ArrayRef<Target> Targets, Rebuilder &R) {
  R.SetInsertPoint(&Call);
  Value *Pointer = Call.getCalledOperand();
  Value *Number = R.CreatePtrToInt(Pointer, R.getInt32Ty());
  BasicBlock *Tail = R.splitBlock();
  auto NewBlock = [&] {
    return BasicBlock::Create(R.getContext(), "", Tail->getParent(), Tail);
  };
  SwitchInst *Switch = R.CreateSwitch(Number, NewBlock());
  new UnreachableInst(R.getContext(), Switch->getDefaultDest());

  PHINode *Result = nullptr;
  if (!Call.use_empty() && !Targets.empty())
    Result = PHINode::Create(Call.getType(), Targets.size(), "", Tail->begin());
  for (auto [Callee, Case] : Targets) {
    BasicBlock *BB = NewBlock();
    Switch->addCase(Case, BB);
    R.SetInsertPoint(BB);
    CallInst *Direct = R.Insert(cast<CallInst>(Call.clone()));
    Direct->setCalledFunction(Callee);
    Direct->setTailCall(false);
    R.CreateBr(Tail);
    if (Result)
      Result->addIncoming(Direct, BB);
  }
  if (!Call.use_empty())
    Call.replaceAllUsesWith(Result ? static_cast<Value *>(Result)
                                   : PoisonValue::get(Call.getType()));
  Call.eraseFromParent();
}

} // namespace

void lowerFunctionPointers(Rebuilder &R) {
  if (R.Opts.allows(spv::Extension::SPV_INTEL_function_pointers))
    return;
  SmallVector<Function *> Taken;
  for (Function &F : R.M)
    if (!F.isDeclaration() && any_of(F.uses(), takesAddress))
      Taken.push_back(&F);
  if (Taken.empty() || !isWholeProgram(R.M))
    return;

  DenseMap<FunctionType *, SmallVector<Target>> Targets;
  for (auto [Index, F] : enumerate(Taken)) {
    // The low bits stay clear: pointers to members keep a flag there.
    uint64_t Number = (Index + 1) * std::max<uint64_t>(
                                        16, F->getAlign().valueOrOne().value());
    Targets[F->getFunctionType()].emplace_back(F, R.getInt32(Number));
    F->replaceUsesWithIf(
        ConstantExpr::getIntToPtr(
            R.constant(R.DL.getIntPtrType(F->getType()), Number), F->getType()),
        takesAddress);
  }

  for (Function &F : R.M) {
    SmallVector<CallInst *> Indirect;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I);
          Call && !Call->isInlineAsm() &&
          !isa<Function>(Call->getCalledOperand()->stripPointerCasts()))
        Indirect.push_back(Call);
    for (CallInst *Call : Indirect)
      dispatch(*Call, Targets[Call->getFunctionType()], R);
    if (!Indirect.empty())
      normalizeBlocks(F, R);
  }
}

} // namespace spirv_bridge
