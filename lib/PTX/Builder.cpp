// Builds IR for NVPTX.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builder.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

FunctionType *signature(Type *Result, ArrayRef<Value *> Args) {
  return FunctionType::get(
      Result, map_to_vector(Args, [](Value *V) { return V->getType(); }),
      /*isVarArg=*/false);
}

StringRef constraintFor(const Type *Ty) {
  if (Ty->isFloatTy() || Ty->isDoubleTy())
    return Ty->isFloatTy() ? "f" : "d";
  return Ty->isIntegerTy(16) ? "h" : Ty->isIntegerTy(32) ? "r" : "l";
}

} // namespace

Value *Builder::call(const Twine &Name, Type *Result, ArrayRef<Value *> Args) {
  std::string Symbol = Name.str();
  // A function of the module's own that has the name is not the library's.
  if (GlobalValue *Own = module().getNamedValue(Symbol);
      Own && Own->hasLocalLinkage())
    Own->setName(Symbol + ".own");
  return CreateCall(
      module().getOrInsertFunction(Symbol, signature(Result, Args)), Args);
}

Value *Builder::libdevice(StringRef Name, ArrayRef<Value *> Args) {
  Type *Ty = Args[0]->getType()->getScalarType();
  Type *Wide = Ty->isDoubleTy() ? Ty : getFloatTy();
  return eachLane(Args, [&](ArrayRef<Value *> Lane) {
    auto Widened = map_to_vector(Lane, [&](Value *V) {
      return V->getType() == Ty ? CreateFPExt(V, Wide) : V;
    });
    return CreateFPTrunc(
        call("__nv_" + Name + (Ty->isDoubleTy() ? "" : "f"), Wide, Widened),
        Ty);
  });
}

Value *Builder::dotOfBytes(Value *Left, bool LeftIsSigned, Value *Right,
                           bool RightIsSigned, Value *Sum) {
  Left = CreateBitCast(Left, getInt32Ty());
  return call(Twine("llvm.nvvm.idp4a.") + (LeftIsSigned ? "s." : "u.") +
                  (RightIsSigned ? "s" : "u"),
              getInt32Ty(), {Left, CreateBitCast(Right, getInt32Ty()), Sum});
}

CallInst *Builder::assembly(const Twine &Text, Type *Result,
                            ArrayRef<Value *> Args, bool HasEffects) {
  SmallVector<std::string> Constraints;
  if (!Result->isVoidTy())
    Constraints.push_back("=" + constraintFor(Result).str());
  for (Value *Arg : Args)
    Constraints.emplace_back(constraintFor(Arg->getType()));
  if (HasEffects)
    Constraints.emplace_back("~{memory}");
  CallInst *Call =
      CreateCall(InlineAsm::get(signature(Result, Args), Text.str(),
                                join(Constraints, ","), HasEffects),
                 Args);
  Call->setDoesNotThrow();
  return Call;
}

Value *Builder::pure(const Twine &Text, Type *Result, ArrayRef<Value *> Args) {
  CallInst *Call = assembly(Text, Result, Args, /*HasEffects=*/false);
  Call->setDoesNotAccessMemory();
  Call->addFnAttr(Attribute::WillReturn);
  return Call;
}

Value *Builder::effect(const Twine &Text, Type *Result,
                       ArrayRef<Value *> Args) {
  CallInst *Call = assembly(Text, Result, Args, /*HasEffects=*/true);
  Call->setConvergent();
  return Call;
}

AllocaInst *Builder::temporary(Type *Ty) {
  return IRBuilder<>(&GetInsertBlock()->getParent()->front().front())
      .CreateAlloca(Ty);
}

void Builder::when(Value *Condition, function_ref<void()> Body) {
  Instruction *After = &*GetInsertPoint();
  SetInsertPoint(SplitBlockAndInsertIfThen(Condition, After->getIterator(),
                                           /*Unreachable=*/false));
  Body();
  SetInsertPoint(After);
}

Value *Builder::choose(Value *Condition, function_ref<Value *()> Then,
                       function_ref<Value *()> Else) {
  if (auto *Known = dyn_cast<ConstantInt>(Condition))
    return Known->isOne() ? Then() : Else();
  Instruction *After = &*GetInsertPoint(), *EndOfThen = nullptr,
              *EndOfElse = nullptr;
  SplitBlockAndInsertIfThenElse(Condition, After->getIterator(), &EndOfThen,
                                &EndOfElse);
  SetInsertPoint(EndOfThen);
  Value *First = Then();
  SetInsertPoint(EndOfElse);
  Value *Second = Else();
  SetInsertPoint(After);
  PHINode *Result = CreatePHI(First->getType(), 2);
  Result->addIncoming(First, EndOfThen->getParent());
  Result->addIncoming(Second, EndOfElse->getParent());
  return Result;
}

void Builder::doWhile(function_ref<Value *()> Body, bool MayUnroll) {
  Instruction *After = &*GetInsertPoint();
  BasicBlock *Header = GetInsertBlock()->splitBasicBlock(After);
  SetInsertPoint(After);
  Value *Again = Body();
  BasicBlock *Latch = GetInsertBlock();
  BranchInst *Back =
      BranchInst::Create(Header, Latch->splitBasicBlock(After), Again);
  ReplaceInstWithInst(Latch->getTerminator(), Back);
  if (!MayUnroll) {
    MDNode *Hint = MDNode::get(
        Context, MDString::get(Context, "llvm.loop.unroll.disable"));
    MDNode *Loop = MDNode::getDistinct(Context, {nullptr, Hint});
    Loop->replaceOperandWith(0, Loop);
    Back->setMetadata(LLVMContext::MD_loop, Loop);
  }
  SetInsertPoint(After);
}

void Builder::repeat(Value *Start, Value *End, Value *Step,
                     function_ref<void(Value *)> Body) {
  AllocaInst *Counter = temporary(Start->getType());
  CreateStore(Start, Counter);
  Instruction *After = &*GetInsertPoint();
  BasicBlock *Header = GetInsertBlock()->splitBasicBlock(After);
  SetInsertPoint(After);
  Value *Index = CreateLoad(Start->getType(), Counter);
  when(CreateICmpULT(Index, End), [&] {
    Body(Index);
    CreateStore(CreateAdd(Index, Step), Counter);
    GetInsertPoint()->setSuccessor(0, Header);
  });
}

Value *Builder::eachLane(ArrayRef<Value *> Args,
                         function_ref<Value *(ArrayRef<Value *>)> Scalar) {
  auto *Shape = dyn_cast<FixedVectorType>(Args[0]->getType());
  if (!Shape)
    return Scalar(Args);
  Value *Result = nullptr;
  for (unsigned Lane = 0; Lane < Shape->getNumElements(); ++Lane) {
    Value *Part = Scalar(map_to_vector(Args, [&](Value *Arg) {
      return Arg->getType()->isVectorTy() ? CreateExtractElement(Arg, Lane)
                                          : Arg;
    }));
    if (!Result)
      Result = PoisonValue::get(Shape->getWithNewType(Part->getType()));
    Result = CreateInsertElement(Result, Part, Lane);
  }
  return Result;
}

Value *Builder::special(const Twine &Register) {
  return call("llvm.nvvm.read.ptx.sreg." + Register, getInt32Ty());
}

Value *Builder::special(StringRef Register, unsigned Dimension) {
  return special(Register + "." + Twine("xyz"[Dimension]));
}

Value *Builder::linearThreadId() {
  Value *Id = special("tid", 2);
  for (unsigned Dimension : {1, 0}) {
    Id = CreateNUWMul(Id, special("ntid", Dimension));
    Id = CreateNUWAdd(Id, special("tid", Dimension));
  }
  return Id;
}

Value *Builder::threadsInBlock() {
  Value *Count = special("ntid", 0);
  for (unsigned Dimension : {1, 2})
    Count = CreateNUWMul(Count, special("ntid", Dimension));
  return Count;
}

} // namespace spirv_bridge::ptx
