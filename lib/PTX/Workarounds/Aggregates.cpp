// large-aggregates, a fault of LLVM 22: instruction selection gives each member
// of an array or a structure a register, takes quadratic time over thousands,
// and crashes past 65,535. So each large value gets a place in private memory,
// and the instructions on it become copies, most of which the optimiser joins.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builder.h"
#include "Support/AddressSpaces.h"
#include "Support/Failure.h"
#include "Workarounds/Workarounds.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

/// In bytes: what may stay in registers, and what a call may take or return.
constexpr uint64_t LargestInRegisters = 512, LargestInCall = 16384;

class Demotion {
public:
  explicit Demotion(Function &F) : F(F), Layout(F.getDataLayout()) {}
  void run();

private:
  uint64_t sizeOf(const Value *V) const {
    return Layout.getTypeStoreSize(V->getType());
  }
  bool isLarge(const Value *V) const {
    return V->getType()->isAggregateType() && sizeOf(V) > LargestInRegisters;
  }
  Value *homeOf(Builder &B, Value *V);
  void store(Builder &B, Value *V, Value *To, Align Alignment,
             bool IsVolatile = false);
  void load(Builder &B, Instruction &Result, Value *From, Align Alignment,
            bool IsVolatile = false);
  std::pair<Value *, Align> member(Builder &B, Value *Whole,
                                   ArrayRef<unsigned> Path);
  void checkPassed(const Value &V) const;
  /// Whether I has no use any more.
  bool rewrite(Instruction &I);

  static constexpr Align HomeAlignment = Align::Constant<16>();
  Function &F;
  const DataLayout &Layout;
  DenseMap<Value *, Value *> Homes;
};

Value *Demotion::homeOf(Builder &B, Value *V) {
  Value *&Home = Homes[V];
  if (Home)
    return Home;
  if (auto *Known = dyn_cast<Constant>(V)) {
    auto *Table = new GlobalVariable(
        *F.getParent(), V->getType(), true, GlobalValue::PrivateLinkage, Known,
        "value", nullptr, GlobalValue::NotThreadLocal, addrspace::Global);
    Table->setAlignment(HomeAlignment);
    return Home = Table;
  }
  AllocaInst *Variable = B.temporary(V->getType());
  Variable->setAlignment(std::max(HomeAlignment, Variable->getAlign()));
  return Home = Variable;
}

void Demotion::store(Builder &B, Value *V, Value *To, Align Alignment,
                     bool IsVolatile) {
  if (!isLarge(V))
    B.CreateAlignedStore(V, To, Alignment, IsVolatile);
  else if (isa<ConstantAggregateZero>(V))
    B.CreateMemSet(To, B.getInt8(0), sizeOf(V), Alignment, IsVolatile);
  else if (!isa<UndefValue>(V))
    B.CreateMemCpy(To, Alignment, homeOf(B, V), HomeAlignment, sizeOf(V),
                   IsVolatile);
}

void Demotion::load(Builder &B, Instruction &Result, Value *From,
                    Align Alignment, bool IsVolatile) {
  if (isLarge(&Result))
    B.CreateMemCpy(homeOf(B, &Result), HomeAlignment, From, Alignment,
                   sizeOf(&Result), IsVolatile);
  else
    Result.replaceAllUsesWith(
        B.CreateAlignedLoad(Result.getType(), From, Alignment, IsVolatile));
}

std::pair<Value *, Align> Demotion::member(Builder &B, Value *Whole,
                                           ArrayRef<unsigned> Path) {
  SmallVector<Value *> Indices = {B.getInt32(0)};
  for (unsigned Index : Path)
    Indices.push_back(B.getInt32(Index));
  uint64_t Offset = Layout.getIndexedOffsetInType(Whole->getType(), Indices);
  return {B.CreateInBoundsPtrAdd(homeOf(B, Whole), B.getInt64(Offset)),
          commonAlignment(HomeAlignment, Offset)};
}

void Demotion::checkPassed(const Value &V) const {
  if (sizeOf(&V) > LargestInCall)
    fail(F, "a value of over " + Twine(LargestInCall) +
                " bytes can only be passed by its address on NVIDIA GPUs");
}

bool Demotion::rewrite(Instruction &I) {
  Builder B(&I);
  auto Assign = [&](Value *V) { store(B, V, homeOf(B, &I), HomeAlignment); };
  if (auto *Load = dyn_cast<LoadInst>(&I)) {
    load(B, I, Load->getPointerOperand(), Load->getAlign(), I.isVolatile());
  } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
    store(B, Store->getValueOperand(), Store->getPointerOperand(),
          Store->getAlign(), I.isVolatile());
  } else if (auto *Extract = dyn_cast<ExtractValueInst>(&I)) {
    auto [From, Alignment] = member(B, I.getOperand(0), Extract->getIndices());
    load(B, I, From, Alignment);
  } else if (auto *Insert = dyn_cast<InsertValueInst>(&I)) {
    // A chain of insertions fills one place.
    auto *Before = dyn_cast<Instruction>(I.getOperand(0));
    if (Before && Before->hasOneUse() && Before->getParent() == I.getParent()) {
      Value *Shared = homeOf(B, Before);
      Homes[&I] = Shared;
    } else {
      Assign(I.getOperand(0));
    }
    auto [To, Alignment] = member(B, &I, Insert->getIndices());
    store(B, I.getOperand(1), To, Alignment);
  } else if (isa<SelectInst>(I)) {
    Assign(I.getOperand(2));
    B.when(I.getOperand(0), [&] { Assign(I.getOperand(1)); });
  } else if (isa<FreezeInst>(I)) {
    Assign(I.getOperand(0));
  } else {
    // A call or a return.
    for (Use &Operand : I.operands())
      if (isLarge(Operand)) {
        checkPassed(*Operand);
        Operand = B.CreateLoad(Operand->getType(), homeOf(B, Operand));
      }
    if (isLarge(&I)) {
      checkPassed(I);
      B.SetInsertPoint(I.getNextNode());
      B.CreateStore(&I, homeOf(B, &I));
    }
    return false;
  }
  return true;
}

void Demotion::run() {
  auto Touches = [&](Instruction &I) {
    return isLarge(&I) ||
           any_of(I.operand_values(), [&](Value *V) { return isLarge(V); });
  };
  if (none_of(instructions(F), Touches))
    return;
  removeUnreachableBlocks(F);
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isa<PHINode>(I) && isLarge(&I))
      DemotePHIToStack(cast<PHINode>(&I));

  // Each value comes before its uses.
  SmallVector<Instruction *> Work;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : make_filter_range(*Block, Touches))
      Work.push_back(&I);
  for (Argument &Param : F.args())
    if (isLarge(&Param)) {
      checkPassed(Param);
      Builder B(&F.front().front());
      B.CreateStore(&Param, homeOf(B, &Param));
    }
  erase_if(Work, [&](Instruction *I) { return !rewrite(*I); });
  for (Instruction *I : reverse(Work))
    I->eraseFromParent();
}

} // namespace

void moveLargeAggregatesToMemory(Function &F) { Demotion(F).run(); }

} // namespace spirv_bridge::ptx
