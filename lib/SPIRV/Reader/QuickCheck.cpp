// What is left to check in a body: dominance, the place of phis, the edges of
// the flow graph, and that nothing in it has rules beyond those.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reader/QuickCheck.h"
#include "Support/LLVMVersions.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

bool isOrdinaryCall(const CallInst &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || Call.hasOperandBundles() ||
      Call.getCallingConv() == CallingConv::SPIR_KERNEL)
    return false;
  switch (Callee->getIntrinsicID()) {
  case Intrinsic::not_intrinsic:
    // The callee's attributes are verified.
    return !Callee->isIntrinsic() &&
           Call.getAttributes() == Callee->getAttributes();
  case Intrinsic::lifetime_start:
  case Intrinsic::lifetime_end:
    // Before LLVM 22 a size comes first.
    return isa<AllocaInst>(markedPointer(Call)) &&
           (Call.arg_size() == 1 || isa<ConstantInt>(Call.getArgOperand(0)));
  case Intrinsic::memcpy:
    return isa<ConstantInt>(Call.getArgOperand(3));
  case Intrinsic::assume:
  case Intrinsic::bitreverse:
  case Intrinsic::copysign:
  case Intrinsic::expect:
  case Intrinsic::fma:
    return true;
  default:
    return false;
  }
}

bool hasDistinctCases(const SwitchInst &Switch) {
  SmallPtrSet<const ConstantInt *, 16> Seen;
  return all_of(Switch.cases(), [&](const auto &Case) {
    return Seen.insert(Case.getCaseValue()).second;
  });
}

bool isOrdinary(const Instruction &I) {
  switch (I.getOpcode()) {
  case Instruction::Call:
    return isOrdinaryCall(cast<CallInst>(I));
  case Instruction::Switch:
    return hasDistinctCases(cast<SwitchInst>(I));
  case Instruction::PHI:
    return isa_and_nonnull<PHINode>(I.getPrevNode()) || !I.getPrevNode();
  case Instruction::Load:
  case Instruction::Store:
    return !I.isAtomic();
  default:
    return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst,
               GetElementPtrInst, AllocaInst, ExtractElementInst,
               InsertElementInst, ShuffleVectorInst, ExtractValueInst,
               InsertValueInst, FreezeInst, BranchInst, ReturnInst,
               UnreachableInst>(I);
  }
}

/// Whether the form of its metadata owes nothing to the input.
bool hasOrdinaryMetadata(const Instruction &I) {
  if (!I.hasMetadata())
    return true;
  SmallVector<std::pair<unsigned, MDNode *>, 4> All;
  I.getAllMetadata(All);
  return all_of(make_first_range(All), [](unsigned Kind) {
    return is_contained({LLVMContext::MD_alias_scope, LLVMContext::MD_noalias,
                         LLVMContext::MD_nontemporal, LLVMContext::MD_loop,
                         LLVMContext::MD_prof},
                        Kind);
  });
}

bool isEvidentlyValid(Function &F) {
  if (!F.getEntryBlock().use_empty())
    return false;
  std::optional<DominatorTree> Dominators;
  for (const BasicBlock &Block : F)
    for (const Instruction &I : Block) {
      if (!isOrdinary(I) || !hasOrdinaryMetadata(I))
        return false;
      for (const Use &Operand : I.operands()) {
        const auto *Definition = dyn_cast<Instruction>(Operand.get());
        if (!Definition)
          continue;
        if (Definition->getParent() == &Block && !isa<PHINode>(I)) {
          if (!Definition->comesBefore(&I))
            return false;
        } else if (!Definition->getParent()->isEntryBlock()) {
          if (!Dominators)
            Dominators.emplace(F);
          if (!Dominators->dominates(Definition, Operand))
            return false;
        }
      }
    }
  return true;
}

/// The verifier checks an intrinsic's type and name only at its calls.
bool isSoundDeclaration(Function &F) {
  if (Intrinsic::ID ID = F.getIntrinsicID()) {
    SmallVector<Type *> Overloads;
    if (!Intrinsic::getIntrinsicSignature(&F, Overloads) ||
        F.getName() != Intrinsic::getName(ID, Overloads, F.getParent(),
                                          F.getFunctionType()))
      return false;
  }
  return !verifyFunction(F);
}

} // namespace

bool isOrdinaryType(const Type &Ty) {
  // A vector is aligned to its size, and an argument's alignment has a limit.
  constexpr unsigned MaxBits = 1 << 16;
  if (const auto *Vector = dyn_cast<FixedVectorType>(&Ty))
    return Vector->getNumElements() <=
           MaxBits / std::max(Ty.getScalarSizeInBits(), 64U);
  return !Ty.isTokenTy();
}

bool hasValidSymbols(Module &M, ArrayRef<Function *> Defined) {
  LLVMContext &Context = M.getContext();
  for (Function *F : Defined)
    new UnreachableInst(Context, BasicBlock::Create(Context, "", F));
  bool IsValid = !verifyModule(M);
  for (Function *F : Defined)
    F->back().eraseFromParent();
  return IsValid;
}

bool hasEvidentlyValidBodies(Module &M) {
  // Bodies add declarations, and may take an intrinsic's address.
  return all_of(M, [](Function &F) {
    return F.isDeclaration() ? F.use_empty() || isSoundDeclaration(F)
                             : isEvidentlyValid(F);
  });
}

} // namespace spirv_bridge
