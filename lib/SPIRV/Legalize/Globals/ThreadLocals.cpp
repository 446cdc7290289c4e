// Gives each work-item its own copy of the variables that are thread_local.
// SPIR-V has private memory only inside functions, so a kernel allocates and
// fills one block for them all, and the functions that need it get its address
// as a last parameter. The variable itself stays, as the constant that its
// copies start from.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Linking/Linkage.h"
#include "Legalize/Passes.h"
#include "Support/AddressSpaces.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

void dropAddressIntrinsics(GlobalVariable &GV) {
  for (User *U : make_early_inc_range(GV.users()))
    if (auto *Call = dyn_cast<IntrinsicInst>(U);
        Call && Call->getIntrinsicID() == Intrinsic::threadlocal_address) {
      Call->replaceAllUsesWith(&GV);
      Call->eraseFromParent();
    }
}

class PrivateBlock {
public:
  explicit PrivateBlock(Rebuilder &R) : R(R) {}

  void add(GlobalVariable &GV) {
    GV.removeDeadConstantUsers();
    for (User *U : GV.users())
      if (auto *I = dyn_cast<Instruction>(U))
        Users.insert(I->getFunction());
      else if (!isListedOnly(U))
        fail(GV, "each work-item has its own copy, so its address cannot be "
                 "an initial value");
    if (none_of(GV.users(), IsaPred<Instruction>))
      return;
    if (GV.isDeclaration())
      fail(GV, "each work-item has its own copy, so it cannot be imported");
    if (!GV.isDiscardableIfUnused())
      withdrawExport(GV, "each work-item has its own copy", R);
    Align Own = R.DL.getPreferredAlign(&GV);
    GV.setAlignment(Own);
    Alignment = std::max(Alignment, Own);
    Offsets[&GV] = alignTo(Size, Own);
    Size = Offsets[&GV] + R.DL.getTypeAllocSize(GV.getValueType());
  }

  void run() {
    addCallers(Users);
    for (Function *F : Users)
      keepToThisModule(*F);
    Blocks =
        passHiddenParameter(Users, R.getPtrTy(), [&](Function &F) -> Value * {
          if (!isKernel(F))
            return nullptr;
          R.startOf(F);
          return R.temporary(ArrayType::get(R.getInt8Ty(), Size), Alignment);
        });
    for (auto [GV, Offset] : Offsets)
      redirectUses(*GV, Offset);
    for (auto [F, Block] : Blocks)
      if (isKernel(*F))
        fill(*F, Block);
  }

private:
  void keepToThisModule(Function &F) {
    if (!isOnlyUsedBy(isKernel(F) ? SmallVector<CallInst *>() : callsOf(F), F))
      fail(F, "it uses a variable of which each work-item has its own copy, "
              "so only a direct call from a kernel's code may lead to it");
    if (isKernel(F))
      return;
    if (!F.isDiscardableIfUnused())
      withdrawExport(
          F, "it uses a variable of which each work-item has its own copy", R);
    makeInternal(F);
  }

  void redirectUses(GlobalVariable &GV, uint64_t Offset) {
    MapVector<Function *, Instruction *> Addresses;
    for (Use &U : make_early_inc_range(GV.uses())) {
      auto *I = dyn_cast<Instruction>(U.getUser());
      if (!I)
        continue;
      Instruction *&Address = Addresses[I->getFunction()];
      if (!Address) {
        R.startOf(*I->getFunction());
        Address = R.Insert(GetElementPtrInst::CreateInBounds(
            R.getInt8Ty(), Blocks.lookup(I->getFunction()),
            R.constant(R.getIntPtrTy(R.DL), Offset)));
        // Until moveWithPointers has been through its uses.
        Address->mutateType(GV.getType());
      }
      U = Address;
    }
    if (GV.getAddressSpace() != addrspace::Private)
      for (Instruction *Address : make_second_range(Addresses))
        moveWithPointers(*Address, R);
    GV.setLinkage(GlobalValue::InternalLinkage);
    GV.setConstant(true);
  }

  void fill(Function &Kernel, Value *Block) {
    R.startOf(Kernel);
    for (auto [GV, Offset] : Offsets) {
      uint64_t Bytes = R.DL.getTypeAllocSize(GV->getValueType());
      Constant *Initial = GV->getInitializer();
      if (Initial->isNullValue())
        R.CreateMemSet(R.offsetBy(Block, Offset), R.getInt8(0), Bytes,
                       GV->getAlign());
      else if (!isa<UndefValue>(Initial))
        R.CreateMemCpy(R.offsetBy(Block, Offset), GV->getAlign(), GV,
                       GV->getAlign(), Bytes);
    }
  }

  Rebuilder &R;
  MapVector<GlobalVariable *, uint64_t> Offsets;
  uint64_t Size = 0;
  Align Alignment;
  FunctionSet Users;
  MapVector<Function *, Value *> Blocks;
};

} // namespace

void lowerThreadLocals(Rebuilder &R) {
  SmallVector<GlobalVariable *> Variables;
  for (GlobalVariable &GV : R.M.globals()) {
    if (!GV.isThreadLocal())
      continue;
    dropAddressIntrinsics(GV);
    GV.setThreadLocal(false);
    // Copies of a constant would all be the same.
    if (!GV.isConstant())
      Variables.push_back(&GV);
  }
  if (Variables.empty())
    return;
  expandAllExpressions(R);
  PrivateBlock Block(R);
  for (GlobalVariable *GV : Variables)
    Block.add(*GV);
  Block.run();
}

} // namespace spirv_bridge
