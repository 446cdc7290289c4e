// Runs the global constructors and destructors that are plain functions, whose
// list would need SPV_INTEL_function_pointers.
//
// Constructors are evaluated here for as long as that can be done. The others
// run in the first work-item that enters a kernel, while the rest wait: few
// drivers heed the execution mode Initializer. That mode serves a module that
// has no kernel, and Finalizer serves destructors.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Passes.h"
#include "Support/AddressSpaces.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Evaluator.h"

#include <map>

using namespace llvm;

namespace spirv_bridge {
namespace {

using Functions = SmallVector<Function *>;

/// Erases the list and returns its functions, by rising priority number. A
/// list with a kernel stays: a kernel gets its execution mode elsewhere.
Functions takeList(StringRef Name, Module &M) {
  GlobalVariable *List = M.getNamedGlobal(Name);
  if (!List || !List->hasInitializer() || !List->use_empty())
    return {};
  std::multimap<uint64_t, Function *> Entries;
  for (Value *Operand : List->getInitializer()->operands()) {
    auto *Entry = cast<Constant>(Operand);
    Constant *Callee = Entry->getAggregateElement(1);
    if (Callee->isNullValue())
      continue;
    auto *Priority = dyn_cast<ConstantInt>(Entry->getAggregateElement(0U));
    auto *F = dyn_cast<Function>(Callee->stripPointerCasts());
    if (!Priority || !F || isKernel(*F) || !F->arg_empty())
      return {};
    Entries.emplace(Priority->getZExtValue(), F);
  }
  List->eraseFromParent();
  return Functions(make_second_range(Entries));
}

/// Nothing on a device calls exit, so what C++ registers for it never runs.
void dropExitHandlers(Rebuilder &R) {
  Function *Register = R.M.getFunction("__cxa_atexit");
  if (!Register || !Register->isDeclaration() || Register->use_empty() ||
      !Register->getReturnType()->isIntegerTy() || none_of(R.M, isKernel))
    return;
  R.Opts.warn(locate(*Register->user_back(),
                     "the destructors of static objects are left out: a "
                     "program on a device does not exit"));
  for (Use &U : make_early_inc_range(Register->uses()))
    if (auto *Call = dyn_cast<CallInst>(U.getUser());
        Call && Call->isCallee(&U))
      R.replace(*Call, Call->getType()->isVoidTy()
                           ? R.nothing()
                           : Constant::getNullValue(Call->getType()));
  for (StringRef Name : {"__cxa_atexit", "__dso_handle"})
    if (GlobalValue *Import = R.M.getNamedValue(Name)) {
      Import->removeDeadConstantUsers();
      if (Import->isDeclaration() && Import->use_empty())
        Import->eraseFromParent();
    }
}

/// Runs constructors with LLVM's evaluator, where that is safe. It does not
/// copy an argument that is passed by value, recurses for each call, has no
/// limit on its time, and spells out each array that is written to.
class Evaluation {
public:
  bool run(Function &F) {
    Charged.clear();
    if (F.isDeclaration() || !admits(F, /*Depth=*/0))
      return false;
    Evaluator Machine(F.getDataLayout(), /*TLI=*/nullptr);
    Constant *Result = nullptr;
    if (!Machine.EvaluateFunction(&F, Result, SmallVector<Constant *>()))
      return false;
    for (auto [GV, Initializer] : Machine.getMutatedInitializers())
      GV->setInitializer(Initializer);
    return true;
  }

private:
  bool spend(uint64_t Amount) {
    if (Amount > Budget)
      return false;
    Budget -= Amount;
    return true;
  }

  bool spendOnObject(Type *Ty, const DataLayout &Layout) {
    return Ty->isSized() &&
           spend(Layout.getTypeAllocSize(Ty).getKnownMinValue());
  }

  /// Pays for each variable that Root leads to.
  bool admits(Constant &Root) {
    SmallVector<Constant *> Stack = {&Root};
    while (!Stack.empty()) {
      Constant *C = Stack.pop_back_val();
      if (isa<ConstantData, Function, BlockAddress>(C) ||
          !Charged.insert(C).second)
        continue;
      auto *GV = dyn_cast<GlobalVariable>(C);
      if (!spend(C->getNumOperands()) ||
          (GV && !GV->isConstant() &&
           !spendOnObject(GV->getValueType(), GV->getDataLayout())))
        return false;
      for (Value *Operand : C->operands())
        Stack.push_back(cast<Constant>(Operand));
    }
    return true;
  }

  bool admits(Function &F, unsigned Depth) {
    constexpr unsigned MaxDepth = 128;
    if (Depth > MaxDepth ||
        any_of(F.args(), std::mem_fn(&Argument::hasByValAttr)))
      return false;
    for (Instruction &I : instructions(F)) {
      if (!spend(1))
        return false;
      for (Value *Operand : I.operands())
        if (auto *C = dyn_cast<Constant>(Operand); C && !admits(*C))
          return false;
      if (auto *Local = dyn_cast<AllocaInst>(&I);
          Local && !spendOnObject(Local->getAllocatedType(), F.getDataLayout()))
        return false;
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (Function *Callee = Call->getCalledFunction();
            !Callee || !admits(*Callee, Depth + 1))
          return false;
    }
    return true;
  }

  /// Instructions and bytes, for all constructors together.
  uint64_t Budget = 1 << 21;
  DenseSet<Constant *> Charged;
};

/// Leaves the builder before the return.
Function *define(const Twine &Name, Function::LinkageTypes Linkage,
                 CallingConv::ID Convention, Rebuilder &R) {
  Function *F = Function::Create(FunctionType::get(R.getVoidTy(), false),
                                 Linkage, Name, R.M);
  F->setCallingConv(Convention);
  R.SetInsertPoint(ReturnInst::Create(
      R.getContext(), BasicBlock::Create(R.getContext(), "", F)));
  return F;
}

void callEach(ArrayRef<Function *> Callees, Rebuilder &R) {
  for (Function *F : Callees)
    R.CreateCall(F)->setCallingConv(F->getCallingConv());
}

void runByMode(ArrayRef<Function *> Callees, spv::ExecutionMode Mode,
               const Twine &Name, Rebuilder &R) {
  if (!R.Opts.allows(Version::V1_1))
    fail(*Callees[0], "to run it when the module is loaded or unloaded takes "
                      "SPIR-V 1.1 (raise --spirv-max-version)");
  // Entry points of different modules must differ in name.
  Function *Kernel =
      define(Name + Callees[0]->getName(), Function::ExternalLinkage,
             CallingConv::SPIR_KERNEL, R);
  callEach(Callees, R);
  R.M.getOrInsertNamedMetadata("spirv.ExecutionMode")
      ->addOperand(MDNode::get(
          R.getContext(), {ValueAsMetadata::get(Kernel),
                           ValueAsMetadata::get(R.getInt32(uint32_t(Mode)))}));
}

void runOnFirstEntry(ArrayRef<Function *> Callees, ArrayRef<Function *> Kernels,
                     Rebuilder &R) {
  enum : uint8_t { NotBegun, Running, Done };
  auto *State = new GlobalVariable(
      R.M, R.getInt32Ty(), /*isConstant=*/false, GlobalValue::InternalLinkage,
      R.getInt32(NotBegun), "spirv_bridge.constructed", nullptr,
      GlobalValue::NotThreadLocal, addrspace::Global);
  State->setAlignment(Align(4));
  SyncScope::ID Device = R.getContext().getOrInsertSyncScopeID("device");
  Function *Once = define("spirv_bridge.construct", Function::InternalLinkage,
                          CallingConv::SPIR_FUNC, R);

  // The work lies inside the loop, so that work-items which run in lockstep
  // with the winner do not wait for it while it waits for them.
  R.repeat({}, [&] {
    LoadInst *Seen = R.CreateLoad(R.getInt32Ty(), State);
    Seen->setAtomic(AtomicOrdering::Acquire, Device);
    R.when(R.CreateICmpEQ(Seen, R.getInt32(NotBegun)), [&] {
      Value *Claim = R.CreateAtomicCmpXchg(
          State, R.getInt32(NotBegun), R.getInt32(Running), Align(4),
          AtomicOrdering::Monotonic, AtomicOrdering::Monotonic, Device);
      R.when(R.CreateExtractValue(Claim, 1), [&] {
        callEach(Callees, R);
        R.CreateStore(R.getInt32(Done), State)
            ->setAtomic(AtomicOrdering::Release, Device);
      });
    });
    return R.CreateICmpNE(Seen, R.getInt32(Done));
  });

  for (Function *Kernel : Kernels) {
    Kernel->removeFnAttr(Attribute::Memory);
    R.startOf(*Kernel);
    callEach(Once, R);
  }
}

} // namespace

void lowerConstructors(Rebuilder &R) {
  if (R.Opts.allows(spv::Extension::SPV_INTEL_function_pointers))
    return;
  dropExitHandlers(R);
  Functions Constructors = takeList("llvm.global_ctors", R.M);
  ArrayRef<Function *> Left = Constructors;
  Evaluation Early;
  while (!Left.empty() && Early.run(*Left.front()))
    Left = Left.drop_front();
  if (!Left.empty()) {
    Functions Kernels;
    for (Function &F : R.M)
      if (isKernel(F) && !F.isDeclaration())
        Kernels.push_back(&F);
    if (Kernels.empty())
      runByMode(Left, spv::ExecutionMode::Initializer, "initialize_", R);
    else
      runOnFirstEntry(Left, Kernels, R);
  }

  Functions Destructors = takeList("llvm.global_dtors", R.M);
  std::ranges::reverse(Destructors);
  if (!Destructors.empty())
    runByMode(Destructors, spv::ExecutionMode::Finalizer, "finalize_", R);
}

} // namespace spirv_bridge
