// The IR builder that the passes share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Rebuilder.h"
#include "Binary/Constructors.h"
#include "Builtins/Mangling.h"
#include "Legalize/ModuleEdits.h"
#include "Support/LLVMVersions.h"

using namespace llvm;

namespace spirv_bridge {

static bool isProgramsKernel(const Function &F) {
  return isKernel(F) && !spv::isInitializerName(F.getName()) &&
         !F.getName().starts_with(spv::FinalizerPrefix);
}

Rebuilder::Rebuilder(Module &M, const WriteOptions &Opts)
    : IRBuilder(M.getContext(), ConstantFolder(),
                IRBuilderCallbackInserter([this](Instruction *I) {
                  revisit(*I);
                  Credit -= StepsPerInstruction;
                })),
      M(M), DL(M.getDataLayout()), Opts(Opts), Types(DL, Opts),
      HasKernel(any_of(M, isProgramsKernel)) {}

void Rebuilder::replace(Instruction &Old, Value *New) {
  if (!Old.getType()->isVoidTy()) {
    if (isa<Constant>(New))
      for (User *U : Old.users())
        revisit(*cast<Instruction>(U));
    else if (isa<Instruction>(New) && !New->hasName())
      New->takeName(&Old);
    Old.replaceAllUsesWith(New);
  }
  Old.eraseFromParent();
}

void Rebuilder::spend(uint64_t Steps) {
  if ((Credit -= int64_t(Steps)) < 0)
    fail("lowering its vectors and integers would take more than " +
         Twine(InstructionsPerModule) + " instructions, plus " +
         Twine(InstructionsPerInput) +
         " for each in the input; work on smaller values, in a loop");
}

void Rebuilder::checkParts(Type *Ty, uint64_t Parts) {
  constexpr uint64_t MaxParts = 1 << 16;
  if (Parts > MaxParts)
    fail("a value of type " + toString(*Ty) +
         " would be lowered to more than " + Twine(MaxParts) +
         " parts; work on smaller values, in a loop");
}

void Rebuilder::checkLanes(Type *Ty) {
  uint64_t PerLane = std::max(divideCeil(Ty->getScalarSizeInBits(), 64U), 1U);
  checkParts(Ty, lanesOf(Ty) * PerLane);
}

Constant *Rebuilder::constant(Type *Ty, int64_t Value) {
  return ConstantInt::get(Ty, APInt(64, Value, /*isSigned=*/true)
                                  .sextOrTrunc(Ty->getScalarSizeInBits()));
}

Value *Rebuilder::isNegative(Value *V) {
  return CreateICmpSLT(V, constant(V->getType(), 0));
}

static bool isZero(Value *V) {
  return isa<Constant>(V) && cast<Constant>(V)->isNullValue();
}

Value *Rebuilder::bitOr(Value *A, Value *B) {
  return isZero(A) ? B : isZero(B) ? A : CreateOr(A, B);
}

Value *Rebuilder::shiftBy(Value *V, int64_t Bits) {
  return Bits == 0 ? V : Bits > 0 ? CreateShl(V, Bits) : CreateLShr(V, -Bits);
}

Value *Rebuilder::choose(Value *Condition, Value *A, Value *B) {
  if (auto *Known = dyn_cast<ConstantInt>(Condition))
    return Known->isOne() ? A : B;
  return A == B ? A : CreateSelect(Condition, A, B);
}

Value *Rebuilder::asBits(Value *V) {
  Type *Ty = V->getType();
  return CreateBitCast(
      V, Ty->getWithNewType(getIntNTy(Ty->getScalarSizeInBits())));
}

Value *Rebuilder::pair(Type *Struct, Value *A, Value *B) {
  return CreateInsertValue(CreateInsertValue(PoisonValue::get(Struct), A, 0), B,
                           1);
}

Value *Rebuilder::intrinsic(Intrinsic::ID ID, ArrayRef<Value *> Args) {
  return CreateIntrinsic(ID, {Args[0]->getType()}, Args);
}

Instruction *Rebuilder::convert(Instruction::CastOps Op, Value *V, Type *To) {
  return Insert(CastInst::Create(Op, V, To));
}

void Rebuilder::decorate(Value *V, spv::Decoration Decoration,
                         std::optional<uint32_t> Literal) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return;
  SmallVector<Metadata *> Words = {
      ConstantAsMetadata::get(getInt32(uint32_t(Decoration)))};
  if (Literal)
    Words.push_back(ConstantAsMetadata::get(getInt32(*Literal)));
  MDNode *List = MDNode::get(Context, {MDNode::get(Context, Words)});
  I->setMetadata(
      "spirv.Decorations",
      MDNode::concatenate(I->getMetadata("spirv.Decorations"), List));
}

Value *Rebuilder::lane(Value *V, unsigned Index) {
  spend(1);
  return V->getType()->isVectorTy() ? CreateExtractElement(V, getInt32(Index))
                                    : V;
}

Value *Rebuilder::fromLanes(Type *Ty, function_ref<Value *(unsigned)> Lane) {
  if (!Ty->isVectorTy())
    return Lane(0);
  checkLanes(Ty);
  // Folding each insertion would make a whole constant for each lane.
  SmallVector<Constant *, 16> Leading(lanesOf(Ty),
                                      PoisonValue::get(Ty->getScalarType()));
  Value *Result = nullptr;
  for (unsigned Index = 0; Index < lanesOf(Ty); ++Index) {
    spend(1);
    Value *Own = Lane(Index);
    if (!Result && isa<Constant>(Own))
      Leading[Index] = cast<Constant>(Own);
    else
      Result = CreateInsertElement(
          Result ? Result : ConstantVector::get(Leading), Own, getInt32(Index));
  }
  return Result ? Result : ConstantVector::get(Leading);
}

Value *Rebuilder::cloneForLane(Instruction &I, ArrayRef<Value *> Operands) {
  Instruction *Copy = I.clone();
  Copy->mutateType(I.getType()->getScalarType());
  for (auto [Index, Operand] : enumerate(Operands))
    Copy->setOperand(Index, Operand);
  return Insert(Copy);
}

Value *Rebuilder::unroll(Instruction &I) {
  return fromLanes(I.getType(), [&](unsigned Index) {
    Values Operands;
    for (Value *Operand : I.operands())
      Operands.push_back(lane(Operand, Index));
    return cloneForLane(I, Operands);
  });
}

Constant *Rebuilder::steps(Type *Ty) {
  checkLanes(Ty);
  SmallVector<Constant *> Lanes;
  for (unsigned Index = 0; Index < lanesOf(Ty); ++Index)
    Lanes.push_back(constant(Ty->getScalarType(), Index));
  return ConstantVector::get(Lanes);
}

bool Rebuilder::hasBuiltinsFor(Type *Ty) {
  if (!Ty->isVectorTy() || isStandardLength(lanesOf(Ty)))
    return true;
  // SPV_INTEL_vector_compute admits the type everywhere, but only the compiler
  // for vector-compute functions has a library to match.
  Function *F = GetInsertBlock()->getParent();
  return Types.isLegal(Ty) && lanesOf(Ty) > 1 &&
         (Opts.allows(spv::Extension::SPV_EXT_long_vector) ||
          F->hasFnAttribute("VCFunction") ||
          F->hasMetadata("sycl_explicit_simd"));
}

Value *Rebuilder::builtin(const Twine &Name, Type *Result,
                          ArrayRef<Value *> Args) {
  if (!hasBuiltinsFor(Result))
    return fromLanes(Result, [&](unsigned Index) {
      Values Lanes;
      for (Value *Arg : Args)
        Lanes.push_back(lane(Arg, Index));
      return builtin(Name, Result->getScalarType(), Lanes);
    });

  SmallVector<Type *> Params;
  for (Value *Arg : Args)
    Params.push_back(Arg->getType());
  SmallString<32> Buffer;
  StringRef Text = Name.toStringRef(Buffer);
  Function *&Callee = Builtins[Text][FunctionType::get(Result, Params, false)];
  if (!Callee) {
    CallInst *First = callBuiltin(*this, Text, Result, Args);
    Callee = First->getCalledFunction();
    return First;
  }
  CallInst *Call = CreateCall(Callee, Args);
  Call->setCallingConv(Callee->getCallingConv());
  return Call;
}

Value *Rebuilder::openCL(StringRef Name, ArrayRef<Value *> Args) {
  return builtin("__spirv_ocl_" + Name, Args[0]->getType(), Args);
}

void Rebuilder::startOf(Function &F) {
  SetInsertPointPastAllocas(&F);
  SetCurrentDebugLocation({});
}

AllocaInst *Rebuilder::temporary(Type *Ty, MaybeAlign Alignment) {
  auto *Slot = new AllocaInst(
      Ty, 0, nullptr, Alignment.value_or(DL.getABITypeAlign(Ty)), "",
      GetInsertBlock()->getParent()->getEntryBlock().begin());
  revisit(*Slot);
  return Slot;
}

Value *Rebuilder::offsetBy(Value *Pointer, uint64_t Bytes) {
  if (!Bytes)
    return Pointer;
  return CreatePtrAdd(Pointer,
                      constant(DL.getIndexType(Pointer->getType()), Bytes));
}

void Rebuilder::moveTo(BasicBlock *BB, BasicBlock::iterator Position) {
  DebugLoc Location = getCurrentDebugLocation();
  SetInsertPoint(BB, Position);
  SetCurrentDebugLocation(Location);
}

BasicBlock *Rebuilder::splitBlock() {
  BasicBlock *Head = GetInsertBlock();
  BasicBlock *Tail = Head->splitBasicBlock(GetInsertPoint());
  if (Head->isEntryBlock())
    for (Instruction &I : make_early_inc_range(*Tail))
      if (isa<AllocaInst>(I) && isa<ConstantInt>(I.getOperand(0)))
        I.moveBefore(*Head, Head->getTerminator()->getIterator());
  Head->getTerminator()->eraseFromParent();
  moveTo(Head, Head->end());
  return Tail;
}

Value *Rebuilder::branch(Value *Condition, function_ref<Value *()> Then,
                         function_ref<Value *()> Else) {
  if (auto *Known = dyn_cast<ConstantInt>(Condition))
    return Known->isOne() ? Then() : Else();
  BasicBlock *Tail = splitBlock();
  auto NewArm = [&] {
    return BasicBlock::Create(Context, "", Tail->getParent(), Tail);
  };
  BasicBlock *Arms[] = {NewArm(), NewArm()};
  CreateCondBr(Condition, Arms[0], Arms[1]);
  Value *Results[2];
  for (unsigned Index : {0, 1}) {
    moveTo(Arms[Index], Arms[Index]->end());
    moveTo(Arms[Index], CreateBr(Tail)->getIterator());
    Results[Index] = Index ? Else() : Then();
    Arms[Index] = GetInsertBlock();
  }
  moveTo(Tail, Tail->begin());
  if (!Results[0])
    return nullptr;
  PHINode *Phi = CreatePHI(Results[0]->getType(), 2);
  for (unsigned Index : {0, 1})
    Phi->addIncoming(Results[Index], Arms[Index]);
  return Phi;
}

void Rebuilder::when(Value *Condition, function_ref<void()> Then) {
  branch(Condition, [&] { return Then(), nullptr; }, [] { return nullptr; });
}

void Rebuilder::repeat(MutableArrayRef<Value *> State,
                       function_ref<Value *()> Body) {
  BasicBlock *Head = GetInsertBlock(), *Tail = splitBlock();
  auto *Loop = BasicBlock::Create(Context, "", Tail->getParent(), Tail);
  CreateBr(Loop);
  moveTo(Loop, Loop->end());
  SmallVector<PHINode *> Phis;
  for (Value *&V : State) {
    Phis.push_back(CreatePHI(V->getType(), 2));
    Phis.back()->addIncoming(V, Head);
    V = Phis.back();
  }
  BranchInst *Latch = CreateCondBr(getTrue(), Loop, Tail);
  moveTo(Loop, Latch->getIterator());
  Latch->setCondition(Body());
  for (auto [Phi, Next] : zip(Phis, State))
    Phi->addIncoming(Next, Latch->getParent());
  moveTo(Tail, Tail->begin());
}

Constant *withMembers(Type *Ty, ArrayRef<Constant *> Members) {
  if (auto *Struct = dyn_cast<StructType>(Ty))
    return ConstantStruct::get(Struct, Members);
  if (auto *Array = dyn_cast<ArrayType>(Ty))
    return ConstantArray::get(Array, Members);
  return ConstantVector::get(Members);
}

} // namespace spirv_bridge
