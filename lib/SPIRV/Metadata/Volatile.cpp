// Follows each volatile object's address through casts, offsets, choices, calls
// and the variables that hold it. To mark an access too many is harmless.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Metadata/Volatile.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using Pointers = SetVector<Value *>;

class VolatileMembers {
public:
  explicit VolatileMembers(Reader &R);

  bool empty() const { return Members.empty(); }
  /// Whether such a member lies anywhere in Ty.
  bool isIn(Type *Ty);
  /// Whether Address leads to or into such a member.
  bool isReachedBy(const GEPOperator &Address);

private:
  DenseSet<std::pair<Type *, uint64_t>> Members;
  DenseMap<Type *, bool> Holders;
};

VolatileMembers::VolatileMembers(Reader &R) {
  auto Add = [&](spv::Id Struct) {
    for (const Decoration &Each : R.memberDecorations(Struct))
      if (Each.Kind == spv::Decoration::Volatile) {
        Members.insert({R.type(Struct), Each.Member});
        Holders[R.type(Struct)] = true;
      }
  };
  for (spv::Instruction Inst : R.Binary) {
    if (Inst.opcode() == spv::Op::Function)
      break;
    if (Inst.opcode() == spv::Op::TypeStruct)
      Add(Inst[1]);
  }
}

bool VolatileMembers::isIn(Type *Ty) {
  if (!Ty->isAggregateType())
    return false;
  if (auto Known = Holders.find(Ty); Known != Holders.end())
    return Known->second;
  bool Found = any_of(Ty->subtypes(), [&](Type *Part) { return isIn(Part); });
  return Holders[Ty] = Found;
}

bool VolatileMembers::isReachedBy(const GEPOperator &Address) {
  for (auto Step = gep_type_begin(Address); Step != gep_type_end(Address);
       ++Step)
    if (StructType *Outer = Step.getStructTypeOrNull())
      if (Members.contains({Outer, cast<Constant>(Step.getOperand())
                                       ->getUniqueInteger()
                                       .getZExtValue()}))
        return true;
  return false;
}

void findMembers(Module &M, VolatileMembers &Members, Pointers &Found) {
  auto AddAddress = [&](Value *V) {
    if (auto *Address = dyn_cast<GEPOperator>(V);
        Address && Members.isReachedBy(*Address))
      Found.insert(V);
  };
  auto HoldsOne = [&](Value *Pointer) {
    Pointer = Pointer->stripPointerCasts();
    if (auto *Address = dyn_cast<GEPOperator>(Pointer))
      return Members.isIn(Address->getResultElementType());
    if (auto *Local = dyn_cast<AllocaInst>(Pointer))
      return Members.isIn(Local->getAllocatedType());
    // Of any other, nothing is known here.
    auto *Global = dyn_cast<GlobalVariable>(Pointer);
    return !Global || Members.isIn(Global->getValueType());
  };
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      for_each(I.operand_values(), AddAddress);
      if (auto *Load = dyn_cast<LoadInst>(&I);
          Load && Members.isIn(I.getType()))
        Load->setVolatile(true);
      else if (auto *Store = dyn_cast<StoreInst>(&I);
               Store && Members.isIn(Store->getValueOperand()->getType()))
        Store->setVolatile(true);
      else if (auto *Copy = dyn_cast<MemCpyInst>(&I);
               Copy &&
               (HoldsOne(Copy->getRawDest()) || HoldsOne(Copy->getRawSource())))
        Copy->setVolatile(ConstantInt::getTrue(M.getContext()));
    }
}

/// Marks the access that U belongs to, or adds the pointers that it leads to.
void follow(Use &U, Pointers &Found, DenseSet<Value *> &Slots) {
  User *Holder = U.getUser();
  if (auto *Load = dyn_cast<LoadInst>(Holder)) {
    Load->setVolatile(true);
  } else if (auto *Store = dyn_cast<StoreInst>(Holder)) {
    Value *Slot = Store->getPointerOperand();
    if (U.getOperandNo() == StoreInst::getPointerOperandIndex())
      Store->setVolatile(true);
    else if (!isa<ConstantData>(Slot) && Slots.insert(Slot).second)
      for (User *Reader : Slot->users())
        if (isa<LoadInst>(Reader) && Reader->getType()->isPointerTy())
          Found.insert(Reader);
  } else if (auto *Block = dyn_cast<MemIntrinsic>(Holder)) {
    Block->setVolatile(ConstantInt::getTrue(Block->getContext()));
  } else if (auto *Call = dyn_cast<CallInst>(Holder)) {
    Function *Callee = Call->getCalledFunction();
    if (Callee && !Callee->isDeclaration() && Call->isArgOperand(&U))
      Found.insert(Callee->getArg(Call->getArgOperandNo(&U)));
    if (Call->getType()->isPointerTy())
      Found.insert(Call);
  } else if (!isa<GlobalValue>(Holder) && Holder->getType()->isPointerTy()) {
    Found.insert(Holder);
  }
}

} // namespace

void VolatileReader::note(Value &V, spv::Id Target) {
  // Vector compute has an attribute and accesses of its own for this.
  if (V.getType()->isPointerTy() && !isa<ConstantData>(V) &&
      R.decoration(Target, spv::Decoration::Volatile) &&
      !R.decoration(Target, spv::Decoration::VectorComputeVariableINTEL) &&
      !R.decoration(Target, spv::Decoration::BuiltIn))
    Decorated.emplace_back(&V);
}

void VolatileReader::finish() {
  Pointers Found;
  for (Value *V : Decorated)
    if (V && !isa<ConstantData>(V))
      Found.insert(V);
  if (VolatileMembers Members(R); !Members.empty())
    findMembers(R.M, Members, Found);
  DenseSet<Value *> Slots;
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (Use &U : Found[Next]->uses())
      follow(U, Found, Slots);
}

} // namespace spirv_bridge
