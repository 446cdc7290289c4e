// The memory that a kernel takes beside its arguments: work-group variables and
// the stack. This runs on the final code, when it is known what is left of
// both.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Passes.h"
#include "Support/AddressSpaces.h"
#include "Support/Failure.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

/// PTX's limit on shared variables, the most shared memory that any GPU gives a
/// block, and the most private memory that it gives a thread.
constexpr uint64_t MaxStaticShared = 48 << 10, MaxShared = 227 << 10,
                   MaxPrivate = 511 << 10;

using Variables = SmallSetVector<GlobalVariable *, 8>;

uint64_t sizeOf(const GlobalVariable *Variable) {
  return Variable->getDataLayout().getTypeAllocSize(Variable->getValueType());
}

Align alignmentOf(const GlobalVariable *Variable) {
  return Variable->getDataLayout().getPreferredAlign(Variable);
}

void addSharedVariables(User &U, Variables &Found) {
  for (Value *Operand : U.operands()) {
    auto *Variable = dyn_cast<GlobalVariable>(Operand);
    if (isa<ConstantExpr, ConstantAggregate>(Operand))
      addSharedVariables(*cast<User>(Operand), Found);
    if (!Variable || Variable->getAddressSpace() != addrspace::Local)
      continue;
    // An import without a size names the dynamic shared memory, as in HIP.
    if (Variable->hasInitializer())
      Found.insert(Variable);
    else if (sizeOf(Variable) != 0)
      fail("the module imports '" + Variable->getName() +
           "', which nothing defines on NVIDIA GPUs");
  }
}

/// In whichever order the assembler lays them out.
bool fitStatically(ArrayRef<GlobalVariable *> All) {
  Align Widest;
  for (const GlobalVariable *Each : All)
    Widest = std::max(Widest, alignmentOf(Each));
  uint64_t Bytes = 0;
  for (const GlobalVariable *Each : All)
    Bytes += alignTo(sizeOf(Each), Widest);
  return Bytes <= MaxStaticShared;
}

/// Moves the variables of each kernel that has too many into the dynamic shared
/// memory. One that other kernels use too moves only if it must, as those then
/// need dynamic memory as well.
void placeSharedVariables(Module &M, Output &Out) {
  MapVector<Function *, Variables> Used;
  DenseSet<GlobalVariable *> OfSmallKernels;
  for (Function &Kernel : make_filter_range(M, isKernel)) {
    Variables &Own = Used[&Kernel];
    for (Function *F : reachedFrom(Kernel))
      for (Instruction &I : instructions(*F))
        addSharedVariables(I, Own);
    if (fitStatically(Own.getArrayRef()))
      OfSmallKernels.insert_range(Own);
  }

  Variables Moved;
  for (auto &[Kernel, Own] : Used) {
    SmallVector<GlobalVariable *> Left;
    for (GlobalVariable *Each : Own)
      if (OfSmallKernels.contains(Each))
        Left.push_back(Each);
      else
        Moved.insert(Each);
    while (!fitStatically(Left))
      Moved.insert(Left.pop_back_val());
  }

  // In this order, no gaps come between sizes that suit their alignment.
  SmallVector<GlobalVariable *> Order = Moved.takeVector();
  sort(Order, [](GlobalVariable *Left, GlobalVariable *Right) {
    return std::pair(alignmentOf(Left), countr_zero(sizeOf(Left))) >
           std::pair(alignmentOf(Right), countr_zero(sizeOf(Right)));
  });
  DenseMap<Function *, uint64_t> Ends;
  for (GlobalVariable *Variable : Order) {
    auto Users = make_filter_range(
        Used, [&](auto &Each) { return Each.second.contains(Variable); });
    uint64_t Offset = 0;
    for (Function *Kernel : make_first_range(Users))
      Offset = std::max(Offset, alignTo(Ends[Kernel], alignmentOf(Variable)));
    for (Function *Kernel : make_first_range(Users))
      Ends[Kernel] = Offset + sizeOf(Variable);

    GlobalVariable &Memory = dynamicSharedMemory(M);
    Memory.setAlignment(std::max(*Memory.getAlign(), alignmentOf(Variable)));
    IRBuilder<> B(M.getContext());
    Variable->replaceAllUsesWith(
        B.CreateConstGEP1_64(B.getInt8Ty(), &Memory, Offset));
    Variable->eraseFromParent();
  }
  for (Function *Kernel : make_first_range(Used)) {
    uint64_t Bytes = Ends[Kernel];
    if (Bytes > MaxShared)
      fail(*Kernel, "it needs " + Twine(Bytes) +
                        " bytes of work-group memory, and NVIDIA GPUs have at "
                        "most " +
                        Twine(MaxShared));
    Out.descriptionOf(*Kernel).DynamicLocalMemory = Bytes;
  }
}

/// What a call of a function takes of the stack, as far as IR shows.
struct Depth {
  /// Of the deepest chain of calls, with one round through each recursion.
  uint64_t Bytes = 0;
  /// Of the largest such round.
  uint64_t RoundBytes = 0;
  bool IsOpen = false;
};

void sizeStacks(Module &M, Output &Out) {
  // For the registers that a call saves.
  constexpr uint64_t CallBytes = 128;
  DenseMap<const Function *, Depth> Depths;
  CallGraph Calls(M);
  for (auto Group = scc_begin(&Calls); !Group.isAtEnd(); ++Group) {
    Depth Here;
    uint64_t Frames = 0;
    for (CallGraphNode *Node : *Group) {
      if (!Node->getFunction() || Node->getFunction()->isDeclaration())
        continue;
      Frames += CallBytes;
      for (Instruction &I : instructions(*Node->getFunction())) {
        if (auto *Variable = dyn_cast<AllocaInst>(&I)) {
          Here.IsOpen |= !Variable->isStaticAlloca();
          Frames += Variable->getAllocationSize(M.getDataLayout())
                        .value_or(TypeSize::getZero());
        } else if (auto *Call = dyn_cast<CallInst>(&I)) {
          Depth Below = Depths.lookup(Call->getCalledFunction());
          Here.Bytes = std::max(Here.Bytes, Below.Bytes);
          Here.RoundBytes = std::max(Here.RoundBytes, Below.RoundBytes);
          Here.IsOpen |= Below.IsOpen;
        }
      }
    }
    Here.Bytes += Frames;
    if (Group.hasCycle()) {
      Here.IsOpen = true;
      Here.RoundBytes = std::max(Here.RoundBytes, Frames);
    }
    for (CallGraphNode *Node : *Group)
      if (Node->getFunction())
        Depths[Node->getFunction()] = Here;
  }

  for (Function &Kernel : make_filter_range(M, isKernel)) {
    auto [Bytes, RoundBytes, IsOpen] = Depths.lookup(&Kernel);
    if (Bytes > MaxPrivate)
      fail(Kernel, "it needs " + Twine(Bytes) +
                       " bytes of private memory, and NVIDIA GPUs have at "
                       "most " +
                       Twine(MaxPrivate));
    if (IsOpen)
      Out.descriptionOf(Kernel).StackSize =
          std::min<uint64_t>(MaxPrivate, stackSizeFor(Bytes, RoundBytes));
  }
}

} // namespace

uint32_t stackSizeFor(uint64_t Bytes, uint64_t RoundBytes) {
  constexpr uint64_t LeastSpare = 8 << 10, MoreRounds = 3, Most = 1 << 30;
  return std::min(Most, Bytes + std::max(LeastSpare, MoreRounds * RoundBytes));
}

void placeResources(Module &M, Output &Out) {
  placeSharedVariables(M, Out);
  sizeStacks(M, Out);
}

} // namespace spirv_bridge::ptx
