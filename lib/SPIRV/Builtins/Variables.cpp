// The work-item functions, and the search for all reads of a builtin variable.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Variables.h"
#include "Builtins/HWThreads.h"
#include "Builtins/Rewriter.h"
#include "Support/AddressSpaces.h"
#include "Support/Failure.h"
#include "Support/LLVMVersions.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using enum spv::BuiltIn;

constexpr VariableRow Rows[] = {
    {"get_work_dim", WorkDim},
    {"get_global_size", GlobalSize, 1},
    {"get_global_id", GlobalInvocationId, 0},
    {"get_global_offset", GlobalOffset, 0},
    {"get_local_size", WorkgroupSize, 1},
    {"get_enqueued_local_size", EnqueuedWorkgroupSize, 1},
    {"get_local_id", LocalInvocationId, 0},
    {"get_num_groups", NumWorkgroups, 1},
    {"get_group_id", WorkgroupId, 0},
    {"get_global_linear_id", GlobalLinearId},
    {"get_local_linear_id", LocalInvocationIndex},
    {"get_sub_group_size", SubgroupSize},
    {"get_max_sub_group_size", SubgroupMaxSize},
    {"get_num_sub_groups", NumSubgroups},
    {"get_enqueued_num_sub_groups", NumEnqueuedSubgroups},
    {"get_sub_group_id", SubgroupId},
    {"get_sub_group_local_id", SubgroupLocalInvocationId},
    {"get_sub_group_eq_mask", SubgroupEqMask},
    {"get_sub_group_ge_mask", SubgroupGeMask},
    {"get_sub_group_gt_mask", SubgroupGtMask},
    {"get_sub_group_le_mask", SubgroupLeMask},
    {"get_sub_group_lt_mask", SubgroupLtMask},
};

class Replacer {
public:
  Replacer(const DataLayout &Layout, VariableReader Read)
      : Layout(Layout), Read(Read) {}

  void replaceLoads(GlobalVariable &Variable);
  void redirectToCopies(GlobalVariable &Variable);
  void checkCopies() const;

private:
  Value *valueOf(LoadInst &Load, GlobalVariable &Variable, Value *Offset);
  void makePrivate(Instruction &I, SmallVectorImpl<User *> &Pending);

  const DataLayout &Layout;
  VariableReader Read;
  SmallVector<Instruction *, 4> Merges;
};

/// Null unless the load takes the whole variable or lies within one element.
Value *Replacer::valueOf(LoadInst &Load, GlobalVariable &Variable,
                         Value *Offset) {
  IRBuilder<> B(&Load);
  Type *Whole = Variable.getValueType(), *Element = Whole->getScalarType(),
       *Wanted = Load.getType();
  auto *Known = dyn_cast<ConstantInt>(Offset);
  if (Known && Known->isZero()) {
    if (CastInst::isBitCastable(Whole, Wanted))
      return B.CreateBitCast(Read(B, Variable, nullptr), Wanted);
    if (Whole->isVectorTy() && Wanted->isVectorTy() &&
        Wanted->getScalarType() == Element)
      return resize(B, Read(B, Variable, nullptr), lanesOf(Wanted));
    if (Whole->isIntegerTy() && Wanted->isIntegerTy())
      return B.CreateZExtOrTrunc(Read(B, Variable, nullptr), Wanted);
  }
  if (!Whole->isVectorTy() || !Element->isIntegerTy() || !Wanted->isIntegerTy())
    return nullptr;
  uint64_t Stride = Layout.getTypeAllocSize(Element);
  bool StartsElement =
      Known ? Known->getZExtValue() % Stride == 0 : Load.getAlign() >= Stride;
  if (!StartsElement ||
      Wanted->getIntegerBitWidth() > Element->getIntegerBitWidth())
    return nullptr;
  Value *Lane =
      B.CreateTrunc(B.CreateLShr(Offset, Log2_64(Stride)), B.getInt32Ty());
  return B.CreateTrunc(Read(B, Variable, Lane), Wanted);
}

void Replacer::replaceLoads(GlobalVariable &Variable) {
  Type *Index = Type::getInt64Ty(Variable.getContext());
  SmallVector<std::pair<Value *, Value *>, 8> Addresses = {
      {&Variable, ConstantInt::get(Index, 0)}};
  SmallVector<WeakTrackingVH, 8> MaybeDead;
  while (!Addresses.empty()) {
    auto [Address, Offset] = Addresses.pop_back_val();
    MaybeDead.append({Address, Offset});
    for (User *U : make_early_inc_range(Address->users())) {
      if (isa<AddrSpaceCastInst, BitCastInst>(U)) {
        Addresses.emplace_back(U, Offset);
      } else if (auto *Step = dyn_cast<GetElementPtrInst>(U);
                 Step && Step->getType()->isPointerTy()) {
        IRBuilder<> B(Step);
        Value *Further =
            B.CreateSExtOrTrunc(emitGEPOffset(&B, Layout, Step), Index);
        Addresses.emplace_back(U, B.CreateAdd(Offset, Further));
      } else if (auto *Load = dyn_cast<LoadInst>(U)) {
        if (Value *Result = valueOf(*Load, Variable, Offset)) {
          Result->takeName(Load);
          Load->replaceAllUsesWith(Result);
          Load->eraseFromParent();
        }
      }
    }
  }
  for (WeakTrackingVH &Handle : reverse(MaybeDead))
    if (Handle)
      RecursivelyDeleteTriviallyDeadInstructions(Handle);
}

/// An operand of I has moved to the private address space.
void Replacer::makePrivate(Instruction &I, SmallVectorImpl<User *> &Pending) {
  Type *Private = PointerType::get(I.getContext(), addrspace::Private);
  if (auto *Copy = dyn_cast<MemTransferInst>(&I)) {
    Copy->setCalledFunction(Intrinsic::getOrInsertDeclaration(
        I.getModule(), Copy->getIntrinsicID(),
        {Copy->getRawDest()->getType(), Private,
         Copy->getLength()->getType()}));
  } else if (isa<GetElementPtrInst, BitCastInst, PHINode, SelectInst>(I) &&
             I.getType()->isPointerTy()) {
    if (isa<PHINode, SelectInst>(I))
      Merges.push_back(&I);
    if (I.getType() != Private)
      append_range(Pending, I.users());
    I.mutateType(Private);
  } else if (!isa<LoadInst>(I) &&
             !(isa<AddrSpaceCastInst>(I) &&
               I.getType()->getPointerAddressSpace() == addrspace::Generic)) {
    fail(I, "the address of a builtin variable can only be read from or cast "
            "to the generic address space");
  }
}

void Replacer::redirectToCopies(GlobalVariable &Variable) {
  SmallDenseMap<Function *, Value *> Copies;
  SmallVector<User *, 8> Pending;
  for (Use &U : make_early_inc_range(Variable.uses())) {
    auto *I = dyn_cast<Instruction>(U.getUser());
    if (!I)
      fail(Variable,
           "an initializer cannot hold the address of a builtin variable");
    Value *&Copy = Copies[I->getFunction()];
    if (!Copy) {
      IRBuilder<> B(I->getContext());
      B.SetInsertPointPastAllocas(I->getFunction());
      Copy = B.CreateAlloca(Variable.getValueType());
      B.CreateStore(Read(B, Variable, nullptr), Copy);
    }
    U.set(Copy);
    if (Variable.getAddressSpace() != addrspace::Private)
      Pending.push_back(I);
  }
  while (!Pending.empty())
    makePrivate(*cast<Instruction>(Pending.pop_back_val()), Pending);
}

void Replacer::checkCopies() const {
  for (Instruction *Merge : Merges)
    for (Value *Choice : drop_begin(Merge->operands(), isa<SelectInst>(Merge)))
      if (Choice->getType() != Merge->getType())
        fail(*Merge, "a pointer cannot choose between a builtin variable and "
                     "other memory");
}

/// The instructions through which the address of Variable leaves plain sight:
/// calls of defined functions, and stores to variables that could be values.
SmallSetVector<Instruction *, 4> escapesOf(GlobalVariable &Variable) {
  SmallSetVector<Instruction *, 4> Escapes;
  SmallSetVector<Value *, 8> Addresses;
  Addresses.insert(&Variable);
  for (size_t Next = 0; Next < Addresses.size(); ++Next)
    for (User *U : Addresses[Next]->users()) {
      if (isa<GetElementPtrInst, BitCastInst, PHINode, SelectInst>(U)) {
        Addresses.insert(U);
      } else if (auto *Call = dyn_cast<CallInst>(U)) {
        if (const Function *Callee = Call->getCalledFunction();
            Callee && !Callee->isDeclaration() && !Callee->isInterposable())
          Escapes.insert(Call);
      } else if (auto *Store = dyn_cast<StoreInst>(U)) {
        if (auto *Local = dyn_cast<AllocaInst>(Store->getPointerOperand());
            Local && isAllocaPromotable(Local))
          Escapes.insert(Local);
      }
    }
  return Escapes;
}

/// Inlines the calls that take the address of Variable, and promotes the local
/// variables that hold it. What is left after that is refused later.
void exposeReads(GlobalVariable &Variable) {
  // Recursion would go on for ever.
  constexpr unsigned MaxRounds = 16;
  int64_t InstructionsLeft = 1 << 20;
  SmallSetVector<Function *, 4> Inlined;
  for (unsigned Round = 0; Round < MaxRounds; ++Round) {
    SmallSetVector<Instruction *, 4> Escapes = escapesOf(Variable);
    if (Escapes.empty())
      break;
    for (Instruction *Escape : Escapes) {
      if (auto *Local = dyn_cast<AllocaInst>(Escape)) {
        DominatorTree Dominators(*Local->getFunction());
        PromoteMemToReg(Local, Dominators);
        continue;
      }
      Function *Callee = cast<CallInst>(Escape)->getCalledFunction();
      InlineFunctionInfo Info;
      if ((InstructionsLeft -= Callee->getInstructionCount()) >= 0 &&
          InlineFunction(*cast<CallInst>(Escape), Info).isSuccess())
        Inlined.insert(Callee);
    }
    convertUsersOfConstantsToInstructions(&Variable);
  }
  for (Function *Callee : Inlined)
    if (Callee->hasLocalLinkage() && Callee->use_empty())
      Callee->eraseFromParent();
}

} // namespace

const VariableRow *findVariable(StringRef Name) {
  const auto *Found = std::ranges::find(Rows, Name, &VariableRow::Name);
  return Found == std::end(Rows) ? nullptr : Found;
}

const VariableRow *findVariable(spv::BuiltIn Variable) {
  const auto *Found = std::ranges::find(Rows, Variable, &VariableRow::Variable);
  return Found == std::end(Rows) ? nullptr : Found;
}

std::string variableName(StringRef Symbol, spv::BuiltIn Variable) {
  if (isLocalHWThreadId(Symbol))
    return LocalHWThreadId.str();
  return "__spirv_BuiltIn" + spv::nameOf(Variable) +
         (isSubgroupMask(Variable) ? "KHR" : "");
}

void replaceVariables(ArrayRef<GlobalVariable *> Variables,
                      VariableReader Read) {
  if (Variables.empty())
    return;
  Module &M = *Variables[0]->getParent();
  SmallVector<Constant *, 8> Constants(Variables);
  removeFromUsedLists(
      M, [&](Constant *Used) { return is_contained(Constants, Used); });
  convertUsersOfConstantsToInstructions(Constants);
  for (GlobalVariable *Variable : Variables)
    if (Variable->getAddressSpace() != addrspace::Private)
      exposeReads(*Variable);
  // Inlining folds some instructions back into constants.
  convertUsersOfConstantsToInstructions(Constants);
  Replacer Pass(M.getDataLayout(), Read);
  for (GlobalVariable *Variable : Variables) {
    Variable->removeDeadConstantUsers();
    Pass.replaceLoads(*Variable);
    Pass.redirectToCopies(*Variable);
    Variable->eraseFromParent();
  }
  Pass.checkCopies();
}

} // namespace spirv_bridge
