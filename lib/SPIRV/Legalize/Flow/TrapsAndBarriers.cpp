// A work-item that has trapped may not simply leave a kernel while the others
// of its work-group go on to a barrier. They might wait for ever, and a driver
// for CPUs, which takes it that all come, would run the work-item on from
// there.
//
// Where that can happen, the work-group leaves together. All barriers must then
// be the same instruction, since the work-item cannot know which is next. So
// the functions with barriers are inlined, and each barrier, trap and return
// jumps to one meeting point. There all wait, and then look at a flag in
// work-group memory: they leave if it is set, or else go on where they were.
//
// No such point can serve a barrier of a sub-group, or one in another module or
// in a recursion. In a kernel that has one, the work-item halts instead.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Builtins.h"
#include "IR/IrreducibleLoops.h"
#include "Legalize/Flow/Traps.h"
#include "Legalize/Linking/Linkage.h"
#include "Support/AddressSpaces.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Op;
using BlockSet = SmallSetVector<BasicBlock *, 16>;

std::optional<uint64_t> constantArgument(const CallInst &Call, unsigned Index) {
  auto *Known = Index < Call.arg_size()
                    ? dyn_cast<ConstantInt>(Call.getArgOperand(Index))
                    : nullptr;
  return Known ? std::optional(Known->getLimitedValue()) : std::nullopt;
}

/// Whether all work-items of the scope that it is given must execute it.
bool isCollective(Op Opcode) {
  const spv::Token &Info = *spv::lookup(Opcode);
  size_t First = size_t(Info.HasResultType) + size_t(Info.HasResult);
  return First < Info.operands().size() &&
         Info.operands()[First].Kind == spv::OperandKind::IdScope &&
         Opcode != Op::MemoryBarrier && Opcode != Op::ReadClockKHR &&
         !Info.name().starts_with("GroupNonUniform");
}

/// Where work-items wait for each other.
class Waits {
public:
  explicit Waits(Rebuilder &R) : R(R) {
    for (Function &F : R.M)
      if (auto Builtin =
              F.isDeclaration() ? classifyBuiltin(F.getName()) : std::nullopt;
          Builtin && isCollective(Builtin->Opcode))
        Collectives[&F] = Builtin->Opcode;
    for (Function &F : R.M)
      if (any_of(instructions(F), [&](Instruction &I) { return waits(I); }))
        Waiting.insert(&F);
    addCallers(Waiting);
  }

  bool waits(Instruction &I) const {
    auto *Call = dyn_cast<CallInst>(&I);
    return Call && (collectiveAt(*Call) || isUnknown(*Call) ||
                    Waiting.contains(Call->getCalledFunction()));
  }

  std::optional<Op> collectiveAt(CallInst &Call) const {
    auto Found = Collectives.find(Call.getCalledFunction());
    return Found == Collectives.end() ? std::nullopt
                                      : std::optional(Found->second);
  }

  /// Whether a branch in F may send some work-items to Exit without waiting,
  /// and others to where they wait.
  bool maySplitGroup(Function &F, BasicBlock &Exit) const {
    BlockSet ToWait, ToExit;
    for (BasicBlock &BB : F)
      if (any_of(BB, [&](Instruction &I) { return waits(I); }))
        ToWait.insert(&BB);
    ToExit.insert(&Exit);
    for (size_t Next = 0; Next < ToExit.size(); ++Next)
      for (BasicBlock *Before : predecessors(ToExit[Next]))
        if (!ToWait.contains(Before))
          ToExit.insert(Before);
    for (size_t Next = 0; Next < ToWait.size(); ++Next)
      ToWait.insert(pred_begin(ToWait[Next]), pred_end(ToWait[Next]));
    auto LeadsTo = [](BasicBlock &BB, const BlockSet &Blocks) {
      return any_of(successors(&BB),
                    [&](BasicBlock *Next) { return Blocks.contains(Next); });
    };
    return any_of(F, [&](BasicBlock &BB) {
      return LeadsTo(BB, ToExit) && LeadsTo(BB, ToWait);
    });
  }

  /// The instructions of F with all that wait inlined; nothing if one meeting
  /// point cannot serve them.
  std::optional<uint64_t> inlinedSize(Function &F, unsigned Depth = 0) {
    constexpr uint64_t MaxDepth = 128, MaxSize = 1 << 18;
    // In a recursion this finds the entry that is still empty.
    if (auto [Known, IsNew] = Sizes.try_emplace(&F); !IsNew)
      return Known->second;
    uint64_t Size = 0;
    for (Instruction &I : instructions(F)) {
      auto *Variable = dyn_cast<AllocaInst>(&I);
      if (Depth > MaxDepth || ++Size > MaxSize || I.getType()->isTokenTy() ||
          (Variable && !Variable->isStaticAlloca()))
        return std::nullopt;
      if (!waits(I))
        continue;
      auto &Call = cast<CallInst>(I);
      std::optional<Op> Opcode = collectiveAt(Call);
      if (Opcode ? !isOfWholeWorkGroup(Call, *Opcode) : isUnknown(Call))
        return std::nullopt;
      std::optional<uint64_t> Own =
          Opcode ? 0 : inlinedSize(*Call.getCalledFunction(), Depth + 1);
      if (!Own)
        return std::nullopt;
      Size += *Own;
    }
    return Sizes[&F] = Size;
  }

private:
  static bool isOfWholeWorkGroup(CallInst &Call, Op Opcode) {
    return constantArgument(Call, 0) == uint64_t(spv::Scope::Workgroup) &&
           Opcode != Op::ControlBarrierArriveINTEL &&
           Opcode != Op::ControlBarrierWaitINTEL;
  }

  bool isUnknown(CallInst &Call) const {
    Function *Callee = Call.getCalledFunction();
    return Call.isConvergent() &&
           (!Callee || comesFromOutside(*Callee, R.Opts));
  }

  Rebuilder &R;
  DenseMap<Function *, Op> Collectives;
  FunctionSet Waiting;
  DenseMap<Function *, std::optional<uint64_t>> Sizes;
};

class MeetingPoint {
public:
  MeetingPoint(Function &Kernel, const Waits &Known, Rebuilder &R)
      : Kernel(Kernel), Known(Known), R(R) {}

  /// False, with the kernel's meaning unchanged, if a call cannot be inlined.
  bool build(BasicBlock &Exit) {
    if (!inlineWaiting())
      return false;
    SmallVector<CallInst *> Collectives;
    SmallVector<ReturnInst *> Returns;
    for (Instruction &I : instructions(Kernel)) {
      R.earnCredit();
      if (Known.waits(I))
        Collectives.push_back(cast<CallInst>(&I));
      else if (auto *Return = dyn_cast<ReturnInst>(&I))
        Returns.push_back(Return);
    }
    begin();
    for (ReturnInst *Return : Returns) {
      R.SetInsertPoint(Return);
      Value *Next = goOnAt(/*Place=*/0);
      if (Return->getParent() == &Exit)
        R.CreateStore(R.getInt32(1), flagFor(Next));
      R.CreateBr(Meeting);
      Return->eraseFromParent();
    }
    for (CallInst *Call : reverse(Collectives))
      meetBefore(*Call);
    finish();
    return true;
  }

private:
  bool inlineWaiting() {
    SmallVector<CallInst *> Pending;
    auto Add = [&](Instruction &I) {
      if (Known.waits(I) && !Known.collectiveAt(cast<CallInst>(I)))
        Pending.push_back(cast<CallInst>(&I));
    };
    for_each(instructions(Kernel), Add);
    while (!Pending.empty()) {
      CallInst *Call = Pending.pop_back_val();
      R.spend(Call->getCalledFunction()->getInstructionCount());
      InlineFunctionInfo Result;
      if (!InlineFunction(*Call, Result, /*MergeAttributes=*/false, nullptr,
                          /*InsertLifetime=*/false)
               .isSuccess())
        return false;
      for (CallBase *Inner : Result.InlinedCallSites)
        Add(*Inner);
    }
    if (!Kernel.getSubprogram())
      stripDebugInfo(Kernel);
    return true;
  }

  /// Meetings take turns with two flags, so that a work-item which traps after
  /// one does not write what a slower one is still reading.
  Value *flagFor(Value *Current) {
    return R.CreateGEP(R.getInt32Ty(), Flags, R.CreateAnd(Current, 1));
  }

  /// The kernel starts with a meeting, which clears the flags. That also makes
  /// its block the header of the only loop with a barrier: PoCL would add
  /// barriers to the others, which not all work-items come to.
  void begin() {
    Type *Pair = ArrayType::get(R.getInt32Ty(), 2);
    Flags = new GlobalVariable(
        R.M, Pair, /*isConstant=*/false, GlobalValue::InternalLinkage,
        UndefValue::get(Pair), Kernel.getName() + ".trapped", nullptr,
        GlobalValue::NotThreadLocal, addrspace::Local);
    Flags->setAlignment(Align(4));
    R.startOf(Kernel);
    State = R.temporary(R.getInt32Ty());
    R.CreateStore(R.getInt32(0), State);
    R.CreateStore(R.getInt32(0), Flags);
    R.CreateStore(R.getInt32(0), R.offsetBy(Flags, 4));
    Meeting = BasicBlock::Create(R.getContext(), "meet", &Kernel);
    meetHere();
  }

  /// Returns the state for the next meeting.
  Value *goOnAt(unsigned Place) {
    Value *Turn = R.CreateAnd(R.CreateLoad(R.getInt32Ty(), State), 1);
    Value *Next = R.CreateXor(Turn, 2 * Place + 1);
    R.CreateStore(Next, State);
    return Next;
  }

  void meetHere() {
    Places.push_back(R.splitBlock());
    goOnAt(Places.size());
    R.CreateBr(Meeting);
  }

  void meetBefore(CallInst &Call) {
    R.SetInsertPoint(&Call);
    meetHere();
    std::optional<uint64_t> Scope = constantArgument(Call, 1),
                            Semantics = constantArgument(Call, 2);
    if (Known.collectiveAt(Call) != Op::ControlBarrier || !Scope || !Semantics)
      return;
    // The meeting's own barrier does its work.
    constexpr uint64_t Orders = 0x1F;
    Memories |= *Semantics & ~Orders;
    Widest = std::min(Widest, spv::Scope(*Scope));
    Call.eraseFromParent();
  }

  void finish() {
    auto *GoOn = BasicBlock::Create(R.getContext(), "", &Kernel);
    auto *Leave = BasicBlock::Create(R.getContext(), "leave", &Kernel);
    R.SetInsertPoint(Meeting);
    R.SetCurrentDebugLocation({});
    using enum spv::MemorySemantics;
    R.builtin("__spirv_ControlBarrier", R.getVoidTy(),
              {R.getInt32(uint32_t(spv::Scope::Workgroup)),
               R.getInt32(uint32_t(Widest)),
               R.getInt32(Memories |
                          uint32_t(SequentiallyConsistent | WorkgroupMemory))});
    Value *Current = R.CreateLoad(R.getInt32Ty(), State);
    Value *Flag = R.CreateLoad(R.getInt32Ty(), flagFor(Current));
    R.CreateCondBr(R.CreateIsNull(Flag), GoOn, Leave);
    R.SetInsertPoint(GoOn);
    SwitchInst *Switch = R.CreateSwitch(R.CreateLShr(Current, 1), Leave);
    for (auto [Index, Rest] : enumerate(Places))
      Switch->addCase(R.getInt32(Index + 1), Rest);
    R.SetInsertPoint(Leave);
    R.CreateRetVoid();

    normalizeBlocks(Kernel, R);
    DominatorTree Dominators(Kernel);
    for (Instruction &I : instructions(Kernel))
      restoreDominance(I, Dominators, R);
    makeReducible(Kernel, R);
  }

  Function &Kernel;
  const Waits &Known;
  Rebuilder &R;
  GlobalVariable *Flags = nullptr;
  /// A private variable. Its low bit is the index of the flag, and the others
  /// say where to go on; 0 is the end.
  Value *State = nullptr;
  BasicBlock *Meeting = nullptr;
  SmallVector<BasicBlock *> Places;
  spv::Scope Widest = spv::Scope::Workgroup;
  uint64_t Memories = 0;
};

} // namespace

void leaveBarriers(const TrapExits &Exits, Rebuilder &R) {
  Waits Known(R);
  FunctionSet Splitting;
  for (auto [F, Exit] : Exits)
    if (Known.maySplitGroup(*F, *Exit))
      Splitting.insert(F);
  addCallers(Splitting);
  for (auto [F, Exit] : Exits) {
    if (!isKernel(*F) || !Splitting.contains(F) ||
        (Known.inlinedSize(*F) && MeetingPoint(*F, Known, R).build(*Exit)))
      continue;
    R.SetInsertPoint(Exit->getTerminator());
    halt(R);
  }
}

} // namespace spirv_bridge
