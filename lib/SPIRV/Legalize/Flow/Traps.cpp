// A work-item that traps does nothing more. With SPV_KHR_abort that is one
// instruction. Without it, the work-item returns all the way: each function
// that can trap takes the address of a flag, which its callers look at.
//
// Some callers cannot be told: those in another module, and those that call
// through a pointer. Instead of returning to them, the work-item halts: it
// stores to the null address for ever. That fails the launch, and on a CPU ends
// the process, as a trap in the host's own code would.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Flow/Traps.h"
#include "IR/Constructors.h"
#include "IR/TrapMark.h"
#include "Legalize/Linking/Linkage.h"
#include "Support/AddressSpaces.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

bool isTrap(const Function &F) {
  return F.getIntrinsicID() == Intrinsic::trap ||
         F.getIntrinsicID() == Intrinsic::ubsantrap;
}

/// Removes what follows each trap. Returns the functions that have one.
FunctionSet endBlocksAtTraps(Rebuilder &R) {
  SmallVector<WeakVH> Traps;
  for (Function &F : make_filter_range(R.M, isTrap))
    append_range(Traps, callsOf(F));
  FunctionSet Trapping;
  for (Value *Each : Traps)
    if (auto *Trap = cast_or_null<Instruction>(Each)) {
      Trapping.insert(Trap->getFunction());
      if (!isa<UnreachableInst>(Trap->getNextNode()))
        changeToUnreachable(Trap->getNextNode());
    }
  for (Function *F : Trapping)
    normalizeBlocks(*F, R);
  return Trapping;
}

/// The message is the kind of a sanitizer's check, or else has all bits set.
void abortAtTraps(Rebuilder &R) {
  for (Function &F : make_filter_range(R.M, isTrap))
    for (CallInst *Trap : callsOf(F)) {
      R.earnCredit();
      R.SetInsertPoint(Trap);
      Value *Message = Trap->arg_empty()
                           ? R.getInt32(UINT32_MAX)
                           : R.CreateZExt(Trap->getOperand(0), R.getInt32Ty());
      R.replace(*Trap, R.builtin("__spirv_AbortKHR", R.getVoidTy(), Message));
    }
}

Function &markingFunction(Rebuilder &R) {
  if (!R.Mark) {
    IRBuilder<> B(R.getContext());
    R.Mark = &defineProcedure("spirv_bridge.trap", R.M, B);
    markTrap(B);
  }
  return *R.Mark;
}

class Unwinder {
public:
  explicit Unwinder(Rebuilder &R) : R(R) {}

  void run(const FunctionSet &Trapping) {
    findFunctions(Trapping);
    Flags = passHiddenParameter(Functions, R.getPtrTy(),
                                [&](Function &F) -> Value * {
                                  if (!Outermost.contains(&F))
                                    return nullptr;
                                  R.startOf(F);
                                  return R.temporary(R.getInt32Ty());
                                });
    TrapExits Exits;
    for (auto [F, Flag] : Flags)
      Exits[F] = unwind(*F, *Flag);
    leaveBarriers(Exits, R);
  }

private:
  /// Finds those that a trap returns through.
  void findFunctions(const FunctionSet &Trapping) {
    SmallVector<Function *> Pending(Trapping.begin(), Trapping.end());
    while (!Pending.empty()) {
      Function *F = Pending.pop_back_val();
      if (!Functions.insert(F))
        continue;
      SmallVector<CallInst *> Calls = callsOf(*F);
      if ((isKernel(*F) && Calls.empty()) || R.MustReturn.contains(F) ||
          comesFromOutside(*F, R.Opts)) {
        Outermost.insert(F);
        continue;
      }
      if (isKernel(*F) || !F->hasLocalLinkage() || !isOnlyUsedBy(Calls, *F)) {
        Outermost.insert(F);
        if (Calls.empty())
          continue;
        Functions.insert(&separateBody(*F));
      }
      for (CallInst *Call : Calls)
        Pending.push_back(Call->getFunction());
    }
  }

  BasicBlock *addExit(Function &F) {
    auto *Exit = BasicBlock::Create(R.getContext(), "trapped", &F);
    R.SetInsertPoint(Exit);
    R.SetCurrentDebugLocation({});
    if (Outermost.contains(&F) && !isKernel(F))
      halt(R);
    if (Type *Result = F.getReturnType(); Result->isVoidTy())
      R.CreateRetVoid();
    else
      R.CreateRet(UndefValue::get(Result));
    return Exit;
  }

  /// Returns the block by which a work-item that has trapped leaves F.
  BasicBlock *unwind(Function &F, Value &Flag) {
    SmallVector<CallInst *> Traps, Calls;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I))
        if (Function *Callee = Call->getCalledFunction()) {
          if (isTrap(*Callee))
            Traps.push_back(Call);
          else if (Flags.contains(Callee) && !Outermost.contains(Callee))
            Calls.push_back(Call);
        }
    F.removeFnAttr(Attribute::NoReturn);
    F.removeRetAttr(Attribute::NoUndef);
    BasicBlock *Exit = addExit(F);

    if (!Traps.empty()) {
      auto *Raise = BasicBlock::Create(R.getContext(), "trap", &F, Exit);
      R.SetInsertPoint(Raise);
      callAsDeclared(markingFunction(R), {}, R);
      if (!Outermost.contains(&F))
        R.CreateStore(R.getInt32(1), &Flag);
      R.CreateBr(Exit);
      for (CallInst *Trap : Traps) {
        R.earnCredit();
        R.SetInsertPoint(Trap);
        R.replace(*Trap->getNextNode(), R.CreateBr(Raise));
        Trap->eraseFromParent();
      }
    }
    // Splitting a block moves what follows, so start last.
    for (CallInst *Call : reverse(Calls)) {
      R.earnCredit();
      Call->removeRetAttr(Attribute::NoUndef);
      R.SetInsertPoint(Call->getNextNode());
      BasicBlock *Rest = R.splitBlock();
      R.CreateCondBr(R.CreateIsNotNull(R.CreateLoad(R.getInt32Ty(), &Flag)),
                     Exit, Rest);
    }

    if (auto *Own = dyn_cast<AllocaInst>(&Flag); Own && Calls.empty()) {
      Own->eraseFromParent();
    } else if (Own) {
      R.startOf(F);
      R.CreateStore(R.getInt32(0), Own);
    }
    return Exit;
  }

  Rebuilder &R;
  FunctionSet Functions;
  /// Those that have a flag of their own, because no caller can be told.
  SmallPtrSet<Function *, 8> Outermost;
  MapVector<Function *, Value *> Flags;
};

} // namespace

void halt(Rebuilder &R) {
  if (!R.Halt) {
    IRBuilderBase::InsertPointGuard Guard(R);
    // The function is scanned when its own turn comes.
    size_t Pending = R.Fresh.size();
    R.Halt = &defineProcedure("spirv_bridge.halt", R.M, R);
    callAsDeclared(markingFunction(R), {}, R);
    Value *Null = ConstantPointerNull::get(R.getPtrTy(addrspace::Global));
    // PoCL fails on a loop that it knows to be the same in all work-items, so
    // an atomic result seems to end this one.
    R.repeat({}, [&] {
      R.CreateStore(R.getInt32(0), Null, /*isVolatile=*/true);
      return R.CreateICmpNE(
          R.CreateAtomicRMW(AtomicRMWInst::Xchg, Null, R.getInt32(0), Align(4),
                            AtomicOrdering::Monotonic,
                            R.getContext().getOrInsertSyncScopeID("device")),
          R.getInt32(TrapMark));
    });
    R.Fresh.resize(Pending);
  }
  callAsDeclared(*R.Halt, {}, R);
}

void lowerTraps(Rebuilder &R) {
  FunctionSet Trapping = endBlocksAtTraps(R);
  if (Trapping.empty())
    return;
  if (R.Opts.allows(spv::Extension::SPV_KHR_abort))
    abortAtTraps(R);
  else
    Unwinder(R).run(Trapping);
}

} // namespace spirv_bridge
