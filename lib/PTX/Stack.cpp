// A stack in global memory, for recursion, arrays of variable length, and huge
// variables.
//
// CUDA has one stack size, for every thread that the GPU can hold: 8 KiB take
// 2 GB on an H100, whatever is launched. This stack is sized for each launch,
// and reports an overflow.
//
// The functions that need it, and their callers, become part of the kernel. A
// call is then a branch, and a return a switch over the places of the calls. A
// frame holds that place, the function's variables, and the values that it
// needs after a call.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "IR/Signatures.h"
#include "Lowering.h"
#include "Passes.h"
#include "Support/AddressSpaces.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

using BlockSet = SmallPtrSet<BasicBlock *, 8>;

/// A frame starts with three words: the call's place, and the frame and the top
/// of the stack before it.
constexpr uint64_t HeaderBytes = 12;
constexpr Align FrameAlignment = Align::Constant<4>();

bool isDynamic(const Instruction &I) {
  const auto *Variable = dyn_cast<AllocaInst>(&I);
  return Variable && !Variable->isStaticAlloca();
}

uint64_t sizeOf(const AllocaInst &Variable) {
  return Variable.getAllocationSize(Variable.getDataLayout())
      .value_or(TypeSize::getZero());
}

/// CUDA's stack is faster, but for this it might take most of the device's
/// memory.
bool isHuge(const Instruction &I) {
  constexpr uint64_t Most = 64 << 10;
  return isa<AllocaInst>(I) && sizeOf(cast<AllocaInst>(I)) > Most;
}

bool needsStack(const Instruction &I) { return isDynamic(I) || isHuge(I); }

/// Whether its meaning changes once private memory may be on this stack.
bool seesStack(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && is_contained({Intrinsic::ID(Intrinsic::stacksave),
                               Intrinsic::ID(Intrinsic::stackrestore),
                               Intrinsic::ID(Intrinsic::nvvm_isspacep_local),
                               Intrinsic::ID(Intrinsic::nvvm_isspacep_global)},
                              Call->getIntrinsicID());
}

FunctionSet findStackUsers(Module &M, bool &Recurses) {
  FunctionSet Users;
  CallGraph Calls(M);
  for (auto Group = scc_begin(&Calls); !Group.isAtEnd(); ++Group)
    for (CallGraphNode *Node : *Group)
      if (Function *F = Node->getFunction();
          F && !F->isDeclaration() &&
          (Group.hasCycle() || any_of(instructions(*F), needsStack))) {
        Users.insert(F);
        Recurses |= Group.hasCycle();
      }
  if (!Users.empty())
    for (Function &F : M)
      if (any_of(instructions(F), seesStack))
        Users.insert(&F);
  addCallers(Users);
  return Users;
}

bool isNeededIn(const BlockSet &Blocks, Instruction &I) {
  BlockSet Seen{I.getParent()};
  SmallVector<BasicBlock *> Work;
  for (Use &U : I.uses()) {
    auto *Phi = dyn_cast<PHINode>(U.getUser());
    Work.push_back(Phi ? Phi->getIncomingBlock(U)
                       : cast<Instruction>(U.getUser())->getParent());
  }
  while (!Work.empty()) {
    BasicBlock *Block = Work.pop_back_val();
    if (!Seen.insert(Block).second)
      continue;
    if (Blocks.contains(Block))
      return true;
    append_range(Work, predecessors(Block));
  }
  return false;
}

class Machine {
public:
  Machine(Argument &Stack, const FunctionSet &Users)
      : Kernel(*Stack.getParent()), Layout(Kernel.getDataLayout()),
        Stack(Stack), Users(Users), B(&Kernel.front().front()) {}
  /// Returns the bytes of all the frames together.
  uint64_t build();

private:
  /// What the calls of a function hand over, and where they go on.
  struct Callee {
    SmallVector<AllocaInst *> Arguments;
    AllocaInst *Result = nullptr;
    BasicBlock *Entry = nullptr;
    SmallVector<BasicBlock *> Resumptions;
  };

  AllocaInst *variable(Type *Ty);
  Value *get(AllocaInst *Variable) {
    return B.CreateLoad(Variable->getAllocatedType(), Variable);
  }
  Value *addressAt(Value *Offset, uint64_t More = 0) {
    return B.CreateConstGEP1_64(
        B.getInt8Ty(),
        B.CreateGEP(B.getInt8Ty(), Base, B.CreateZExt(Offset, B.getInt64Ty())),
        More);
  }
  void start();
  Value *push(Value *Bytes, Align Alignment);
  void takeArguments(Function &F);
  void cutAtCalls(Function &F);
  uint64_t makeFrame(Function &F);
  void makeReturns(Function &F);
  void adapt(Instruction &I);

  Function &Kernel;
  const DataLayout &Layout;
  Argument &Stack;
  const FunctionSet &Users;
  Builder B;
  /// The work-item's stack, and its size.
  Value *Base = nullptr, *Limit = nullptr;
  AllocaInst *Top = nullptr, *Frame = nullptr, *Place = nullptr;
  BasicBlock *Overflow = nullptr;
  DenseMap<Function *, Callee> Callees;
  /// The branches that stand for calls, and still lead past them.
  SmallVector<std::pair<Instruction *, Function *>> Jumps;
};

AllocaInst *Machine::variable(Type *Ty) {
  return IRBuilder<>(&Kernel.front().front()).CreateAlloca(Ty);
}

void Machine::start() {
  Type *Long = B.getInt64Ty();
  Value *Index = B.getInt64(0);
  for (unsigned Axis : {2, 1, 0}) {
    Index = B.CreateMul(Index, B.CreateZExt(B.special("nctaid", Axis), Long));
    Index = B.CreateAdd(Index, B.CreateZExt(B.special("ctaid", Axis), Long));
  }
  Index = B.CreateMul(Index, B.CreateZExt(B.threadsInBlock(), Long));
  Index = B.CreateAdd(Index, B.CreateZExt(B.linearThreadId(), Long));
  Limit = B.CreateLoad(Long, B.CreateConstGEP1_64(Long, &Stack, 1));
  Value *All = B.CreateLoad(B.getPtrTy(addrspace::Global), &Stack);
  Base = B.CreateAddrSpaceCast(
      B.CreateGEP(B.getInt8Ty(), All, B.CreateMul(Index, Limit)),
      B.getPtrTy(GenericSpace));
  for (AllocaInst *Each : {Top, Frame, Place})
    B.CreateStore(B.getInt32(0), Each);

  Overflow = BasicBlock::Create(B.getContext(), "", &Kernel);
  B.SetInsertPoint(new UnreachableInst(B.getContext(), Overflow));
  auto Text = [&](StringRef Words) {
    return B.CreateGlobalString(Words, "text", addrspace::Global);
  };
  failAssertion(B, GenericSpace,
                {Text("the stack has room; SPIRV_BRIDGE_STACK_SIZE raises it"),
                 Text("spirv-bridge"), B.getInt32(0), Text("stack overflow")});
}

/// Returns the offset of the new bytes.
Value *Machine::push(Value *Bytes, Align Alignment) {
  Value *Start = B.CreateZExt(get(Top), B.getInt64Ty());
  if (Alignment > FrameAlignment) {
    Value *Address = B.CreateAdd(B.CreatePtrToInt(Base, B.getInt64Ty()), Start);
    Start = B.CreateAdd(
        Start, B.CreateAnd(B.CreateNeg(Address), Alignment.value() - 1));
  }
  Value *End = B.CreateBinaryIntrinsic(Intrinsic::uadd_sat, Start, Bytes);
  B.when(B.CreateICmpUGT(End, Limit),
         [&] { B.GetInsertPoint()->setSuccessor(0, Overflow); });
  uint64_t Spare = FrameAlignment.value() - 1;
  B.CreateStore(
      B.CreateTrunc(B.CreateAnd(B.CreateAdd(End, B.getInt64(Spare)), ~Spare),
                    B.getInt32Ty()),
      Top);
  return B.CreateTrunc(Start, B.getInt32Ty());
}

void Machine::takeArguments(Function &F) {
  Callee &Own = Callees[&F];
  if (!F.getReturnType()->isVoidTy())
    Own.Result = variable(F.getReturnType());
  B.SetInsertPoint(&F.front().front());
  for (Argument &Param : F.args()) {
    Value *Given = get(Own.Arguments.emplace_back(variable(Param.getType())));
    if (Type *Ty = Param.getParamByValType()) {
      AllocaInst *Copy = B.CreateAlloca(Ty);
      Copy->setAlignment(
          std::max(Copy->getAlign(), Param.getParamAlign().valueOrOne()));
      B.CreateMemCpy(Copy, Copy->getAlign(), Given, Param.getParamAlign(),
                     Layout.getTypeAllocSize(Ty).getFixedValue());
      Given = Copy;
    }
    Param.replaceAllUsesWith(Given);
  }
}

/// Ends a block at each call, and stores the values that outlive one.
void Machine::cutAtCalls(Function &F) {
  // A variable stays static only in the first block.
  for (Instruction &I : make_early_inc_range(F.front()))
    if (isa<AllocaInst>(I) && !isDynamic(I))
      I.moveBefore(F.front().begin());

  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && Users.contains(Call->getCalledFunction()))
      Calls.push_back(Call);
  BlockSet Resumptions;
  for (CallInst *Call : Calls) {
    Function *Called = Call->getCalledFunction();
    Callee &Target = Callees[Called];
    B.SetInsertPoint(Call);
    for (auto [Given, Slot] : zip(Call->args(), Target.Arguments))
      B.CreateStore(Given, Slot);
    B.CreateStore(B.getInt32(Target.Resumptions.size()), Place);
    BasicBlock *Before = Call->getParent(),
               *After = Before->splitBasicBlock(Call);
    Jumps.emplace_back(Before->getTerminator(), Called);
    Target.Resumptions.push_back(After);
    Resumptions.insert(After);
    B.SetInsertPoint(Call);
    if (Target.Result)
      Call->replaceAllUsesWith(get(Target.Result));
    Call->eraseFromParent();
  }

  SmallVector<Instruction *> Kept;
  for (Instruction &I : instructions(F))
    if ((!isa<AllocaInst>(I) || isDynamic(I)) && isNeededIn(Resumptions, I))
      Kept.push_back(&I);
  for (Instruction *I : Kept)
    DemoteRegToStack(*I);
}

uint64_t Machine::makeFrame(Function &F) {
  SmallVector<AllocaInst *> Variables;
  for (Instruction &I : F.front())
    if (isa<AllocaInst>(I) && !isDynamic(I))
      Variables.push_back(cast<AllocaInst>(&I));
  uint64_t Bytes = HeaderBytes;
  Align Alignment = FrameAlignment;
  for (AllocaInst *Variable : Variables) {
    Alignment = std::max(Alignment, Variable->getAlign());
    uint64_t Offset = alignTo(Bytes, Variable->getAlign());
    Bytes = Offset + *Variable->getAllocationSize(Layout);
    // A phi needs the same value for each edge from one block.
    DenseMap<Instruction *, Value *> Addresses;
    for (Use &U : make_early_inc_range(Variable->uses())) {
      auto *At = cast<Instruction>(U.getUser());
      if (auto *Phi = dyn_cast<PHINode>(At))
        At = Phi->getIncomingBlock(U)->getTerminator();
      B.SetInsertPoint(At);
      Value *&Address = Addresses[At];
      U.set(Address = Address ? Address : addressAt(get(Frame), Offset));
    }
    Variable->eraseFromParent();
  }

  Callees[&F].Entry = &F.front();
  B.SetInsertPoint(&F.front().front());
  Value *Header[] = {get(Place), get(Frame), get(Top)};
  Value *Start = push(B.getInt64(Bytes), Alignment);
  B.CreateStore(Start, Frame);
  for (auto [Index, Word] : enumerate(Header))
    B.CreateStore(Word, addressAt(Start, 4 * Index));
  return Bytes;
}

void Machine::makeReturns(Function &F) {
  Callee &Own = Callees[&F];
  BasicBlock *Exit = BasicBlock::Create(B.getContext(), "", &F);
  for (BasicBlock &Block : F)
    if (auto *Return = dyn_cast_or_null<ReturnInst>(Block.getTerminator())) {
      B.SetInsertPoint(Return);
      if (Own.Result)
        B.CreateStore(Return->getReturnValue(), Own.Result);
      B.CreateBr(Exit);
      Return->eraseFromParent();
    }
  B.SetInsertPoint(Exit);
  Value *Start = get(Frame);
  auto Word = [&](unsigned Index) {
    return B.CreateLoad(B.getInt32Ty(), addressAt(Start, 4 * uint64_t(Index)));
  };
  B.CreateStore(Word(1), Frame);
  B.CreateStore(Word(2), Top);
  SwitchInst *Back = B.CreateSwitch(
      Word(0), Own.Resumptions.empty() ? Overflow : Own.Resumptions.front());
  for (size_t Index = 1; Index < Own.Resumptions.size(); ++Index)
    Back->addCase(B.getInt32(Index), Own.Resumptions[Index]);
}

/// Takes what needsStack or seesStack finds.
void Machine::adapt(Instruction &I) {
  B.SetInsertPoint(&I);
  Type *Long = B.getInt64Ty();
  auto OffsetOf = [&](Value *Address) {
    return B.CreateSub(B.CreatePtrToInt(Address, Long),
                       B.CreatePtrToInt(Base, Long));
  };
  Value *New = nullptr;
  if (auto *Variable = dyn_cast<AllocaInst>(&I)) {
    Value *Count = B.CreateBinaryIntrinsic(
        Intrinsic::umin, B.CreateZExtOrTrunc(Variable->getArraySize(), Long),
        B.getInt64(UINT32_MAX));
    Value *Size =
        B.getInt64(Layout.getTypeAllocSize(Variable->getAllocatedType()));
    New = addressAt(push(B.CreateMul(Count, Size), Variable->getAlign()));
  } else if (Intrinsic::ID Which = cast<CallInst>(I).getIntrinsicID();
             Which == Intrinsic::stacksave) {
    New = addressAt(get(Top));
  } else if (Which == Intrinsic::stackrestore) {
    B.CreateStore(B.CreateTrunc(OffsetOf(I.getOperand(0)), B.getInt32Ty()),
                  Top);
  } else {
    Value *IsOnStack = B.CreateICmpULT(OffsetOf(I.getOperand(0)), Limit);
    New = B.CreateSelect(IsOnStack,
                         B.getInt1(Which == Intrinsic::nvvm_isspacep_local),
                         B.Insert(I.clone()));
  }
  if (New)
    I.replaceAllUsesWith(New);
  I.eraseFromParent();
}

uint64_t Machine::build() {
  SmallVector<Function *> Others;
  copy_if(Users, std::back_inserter(Others),
          [&](Function *F) { return F != &Kernel; });
  for (Function *F : Users) {
    removeUnreachableBlocks(*F);
    for (Instruction &I : make_early_inc_range(instructions(*F)))
      if (I.isLifetimeStartOrEnd())
        I.eraseFromParent();
      else if (auto *Call = dyn_cast<CallInst>(&I))
        Call->setTailCall(false);
  }
  for (AllocaInst **Each : {&Top, &Frame, &Place})
    *Each = variable(B.getInt32Ty());
  for (Function *F : Others)
    takeArguments(*F);
  for (Function *F : Users)
    cutAtCalls(*F);

  B.SetInsertPoint(&Kernel.front().front());
  start();
  uint64_t Bytes = 0;
  for (Function *F : Others) {
    Bytes += makeFrame(*F);
    makeReturns(*F);
  }
  for (auto [Jump, Called] : Jumps)
    Jump->setSuccessor(0, Callees[Called].Entry);
  for (Function *F : Others) {
    Kernel.splice(Kernel.end(), F);
    F->eraseFromParent();
  }

  SmallVector<Instruction *> Adapted;
  for (Instruction &I : instructions(Kernel))
    if (needsStack(I) || seesStack(I))
      Adapted.push_back(&I);
  for (Instruction &I : make_early_inc_range(Kernel.front()))
    if (isa<AllocaInst>(I) && !needsStack(I))
      I.moveBefore(Kernel.front().begin());
  for (Instruction *I : Adapted) {
    if (auto *Variable = dyn_cast<AllocaInst>(I))
      Bytes += sizeOf(*Variable);
    adapt(*I);
  }

  removeUnreachableBlocks(Kernel);
  SmallVector<AllocaInst *> Promoted;
  for (Instruction &I : Kernel.front())
    if (auto *Variable = dyn_cast<AllocaInst>(&I);
        Variable && isAllocaPromotable(Variable))
      Promoted.push_back(Variable);
  DominatorTree Dominators(Kernel);
  PromoteMemToReg(Promoted, Dominators);
  return Bytes;
}

} // namespace

void moveStackToMemory(Module &M, Output &Out) {
  bool Recurses = false;
  FunctionSet Users = findStackUsers(M, Recurses);
  auto Found = find_if(Users, [](Function *F) { return isKernel(*F); });
  if (Found == Users.end())
    return;
  Function *Old = *Found;
  Users.remove(Old);
  Argument &Stack = addHiddenParameter(*Old, SPIRV_BRIDGE_PTX_PARAMETER_STACK,
                                       sizeof(spirv_bridge_ptx_stack), Out);
  Users.insert(Stack.getParent());

  uint64_t Frames = Machine(Stack, Users).build();
  Out.Kernels.front().StackSize = stackSizeFor(Frames, Recurses ? Frames : 0);
  repairLines(M);
}

} // namespace spirv_bridge::ptx
