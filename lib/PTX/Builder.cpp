// Builds IR for NVPTX.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builder.h"
#include "Support/Failure.h"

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

Value *Builder::warpsFor(Value *Threads) {
  return CreateUDiv(CreateNUWAdd(Threads, getInt32(WarpSize - 1)),
                    getInt32(WarpSize));
}

Value *Builder::warpInBlock() {
  return CreateUDiv(linearThreadId(), getInt32(WarpSize));
}

Value *Builder::lanesInWarp() {
  Value *Before = CreateNUWMul(warpInBlock(), getInt32(WarpSize));
  return CreateBinaryIntrinsic(Intrinsic::umin,
                               CreateNUWSub(threadsInBlock(), Before),
                               getInt32(WarpSize));
}

Value *Builder::ballot(Value *Lanes, Value *Predicate) {
  return call("llvm.nvvm.vote.ballot.sync", getInt32Ty(), {Lanes, Predicate});
}

Value *Builder::shuffle(Shuffle How, Value *Lanes, Value *V, Value *Operand) {
  Type *Ty = V->getType();
  if (Ty->isPtrOrPtrVectorTy()) {
    Value *Address = CreatePtrToInt(V, Ty->getWithNewType(getInt64Ty()));
    return CreateIntToPtr(shuffle(How, Lanes, Address, Operand), Ty);
  }
  unsigned Bits = Ty->getPrimitiveSizeInBits();
  if (!Bits)
    fail("only numbers, pointers and vectors can move between work-items");

  constexpr StringLiteral Modes[] = {"idx", "up", "down", "bfly"};
  Value *Source = CreateZExtOrTrunc(Operand, getInt32Ty());
  // The last lane that may be read, in the direction of the shuffle.
  Value *Bound = getInt32(How == Shuffle::Up ? 0 : WarpSize - 1);
  unsigned NumWords = divideCeil(Bits, 32);
  Type *Padded = getIntNTy(NumWords * 32);
  Value *Words =
      CreateBitCast(CreateZExt(CreateBitCast(V, getIntNTy(Bits)), Padded),
                    FixedVectorType::get(getInt32Ty(), NumWords));
  Words = eachLane(Words, [&](ArrayRef<Value *> Word) {
    return call("llvm.nvvm.shfl.sync." + Modes[unsigned(How)] + ".i32",
                getInt32Ty(), {Lanes, Word[0], Source, Bound});
  });
  return CreateBitCast(
      CreateTrunc(CreateBitCast(Words, Padded), getIntNTy(Bits)), Ty);
}

} // namespace spirv_bridge::ptx
