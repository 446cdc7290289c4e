// Keeps small private arrays in registers. An array that is indexed at run time
// lives in memory, where lanes with different indices take turns. So the loops
// that count through it are unrolled whole, and the few indices that are still
// unknown become a choice among its elements.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builder.h"
#include "Optimizations.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

/// In bytes: one array, and all of a function's.
constexpr uint64_t LargestArray = 256, LargestTotal = 384;
/// In elements: an array in which any index may become a choice, and one in
/// which the index at which a loop ended may.
constexpr uint64_t FewElements = 8, MostElements = 32;
/// In instructions, for each array.
constexpr uint64_t MostUnrolled = 8192, MostChoices = 2048;
/// In instructions of a loop, for each access. Rarer ones cost too little to be
/// worth the registers and the code.
constexpr uint64_t LargestShare = 48;

class Array {
public:
  Array(AllocaInst &Variable, uint64_t Size, FunctionAnalysisManager &Analyses)
      : Variable(Variable), Size(Size), F(*Variable.getFunction()),
        Analyses(Analyses), Loops(Analyses.getResult<LoopAnalysis>(F)),
        Evolution(Analyses.getResult<ScalarEvolutionAnalysis>(F)) {}

  bool promote();

private:
  bool findAccesses();
  const SCEV *offsetOf(Instruction &Access);
  /// Nothing if the array is better left in memory.
  std::optional<SetVector<Loop *>> loopsToUnroll();
  uint64_t unrolledSize(const Loop &L, const SetVector<Loop *> &Unrolled);
  bool unroll(Loop &L);
  Value *emitOffset(Value *Pointer);
  void choose(Instruction &Access);

  AllocaInst &Variable;
  uint64_t Size;
  Function &F;
  FunctionAnalysisManager &Analyses;
  LoopInfo &Loops;
  ScalarEvolution &Evolution;
  /// The loads and stores whose offset is not a constant, and their one width.
  SmallVector<Instruction *> Indexed;
  uint64_t Width = 0;
  DenseMap<Value *, Value *> Offsets;
};

/// False if anything but plain accesses can see the array.
bool Array::findAccesses() {
  Indexed.clear();
  SetVector<Value *> Pointers;
  Pointers.insert(&Variable);
  for (size_t Next = 0; Next < Pointers.size(); ++Next) {
    Value *Pointer = Pointers[Next];
    bool IsKnown = Pointer->stripInBoundsConstantOffsets() == &Variable;
    for (User *U : Pointer->users()) {
      auto *I = cast<Instruction>(U);
      if (isa<GetElementPtrInst, PHINode, SelectInst>(I) &&
          I->getType()->isPointerTy()) {
        Pointers.insert(I);
      } else if (getLoadStorePointerOperand(I) == Pointer && !I->isVolatile() &&
                 !I->isAtomic() && !getLoadStoreType(I)->isPtrOrPtrVectorTy()) {
        if (!IsKnown)
          Indexed.push_back(I);
      } else if (!I->isLifetimeStartOrEnd() &&
                 !(IsKnown && isa<MemIntrinsic>(I))) {
        return false;
      }
    }
  }
  auto StaysInside = [&](Value *Pointer) {
    return all_of(cast<Instruction>(Pointer)->operand_values(), [&](Value *V) {
      return !V->getType()->isPointerTy() || Pointers.contains(V);
    });
  };
  auto WidthOf = [&](Instruction *I) {
    return F.getDataLayout().getTypeAllocSize(getLoadStoreType(I));
  };
  Width = Indexed.empty() ? 1 : WidthOf(Indexed[0]);
  // Then each access starts at a multiple of the width.
  return isPowerOf2_64(Width) && Variable.getAlign() >= Width &&
         Size % Width == 0 && all_of(Pointers, StaysInside) &&
         all_of(Indexed, [&](Instruction *I) {
           return WidthOf(I) == Width && getLoadStoreAlignment(I) >= Width;
         });
}

const SCEV *Array::offsetOf(Instruction &Access) {
  return Evolution.getSCEV(getLoadStorePointerOperand(&Access));
}

uint64_t Array::unrolledSize(const Loop &L, const SetVector<Loop *> &Unrolled) {
  uint64_t Body = 0;
  for (const BasicBlock *Block : L.blocks())
    Body += Loops.getLoopFor(Block) == &L ? Block->size() : 0;
  for (const Loop *Inner : L)
    Body += unrolledSize(*Inner, Unrolled);
  if (is_contained(Unrolled, &L))
    Body *= Evolution.getSmallConstantMaxTripCount(&L);
  return std::min(Body, MostUnrolled + 1);
}

std::optional<SetVector<Loop *>> Array::loopsToUnroll() {
  SetVector<Loop *> Counting;
  uint64_t Elements = Size / Width;
  for (Instruction *Access : Indexed) {
    bool Fits = !SCEVExprContains(offsetOf(*Access), [&](const SCEV *Part) {
      if (const auto *Counter = dyn_cast<SCEVAddRecExpr>(Part)) {
        Loop *L = Loops.getLoopFor(Counter->getLoop()->getHeader());
        Counting.insert(L);
        return Evolution.getSmallConstantMaxTripCount(L) == 0 ||
               hasUnrollTransformation(L) & TM_Disable;
      }
      const auto *Unknown = dyn_cast<SCEVUnknown>(Part);
      if (!Unknown || Unknown->getValue() == &Variable)
        return false;
      auto *Join = dyn_cast<PHINode>(Unknown->getValue());
      bool EndsLoop = Join && !Loops.isLoopHeader(Join->getParent());
      return Elements > (EndsLoop ? MostElements : FewElements);
    });
    if (!Fits)
      return std::nullopt;
  }
  if (any_of(Counting, [&](Loop *L) {
        return L->isInnermost() &&
               unrolledSize(*L, {}) >
                   LargestShare * count_if(Indexed, [&](Instruction *I) {
                     return L->contains(I);
                   }) + LargestShare;
      }))
    return std::nullopt;
  uint64_t Total = 0;
  for (Loop *L : Counting)
    if (none_of(Counting,
                [&](Loop *Outer) { return Outer != L && Outer->contains(L); }))
      Total += unrolledSize(*L, Counting);
  return Total <= MostUnrolled ? std::optional(Counting) : std::nullopt;
}

bool Array::unroll(Loop &L) {
  auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
  auto &Assumptions = Analyses.getResult<AssumptionAnalysis>(F);
  Loop *Nest = L.getOutermostLoop();
  simplifyLoop(Nest, &Dominators, &Loops, &Evolution, &Assumptions, nullptr,
               false);
  formLCSSARecursively(*Nest, Dominators, &Loops, &Evolution);
  UnrollLoopOptions How{};
  How.Count = Evolution.getSmallConstantMaxTripCount(&L);
  OptimizationRemarkEmitter Remarks(&F);
  return How.Count != 0 &&
         UnrollLoop(&L, How, &Loops, &Evolution, &Dominators, &Assumptions,
                    &Analyses.getResult<TargetIRAnalysis>(F), &Remarks,
                    /*PreserveLCSSA=*/true) == LoopUnrollResult::FullyUnrolled;
}

/// In bytes, computed beside the pointer.
Value *Array::emitOffset(Value *Pointer) {
  IRBuilder<> B(cast<Instruction>(Pointer));
  if (Pointer == &Variable)
    return B.getInt32(0);
  if (Value *Known = Offsets.lookup(Pointer))
    return Known;
  if (auto *Join = dyn_cast<PHINode>(Pointer)) {
    PHINode *Offset = B.CreatePHI(B.getInt32Ty(), Join->getNumOperands());
    Offsets[Pointer] = Offset;
    for (auto [V, From] : zip(Join->incoming_values(), Join->blocks()))
      Offset->addIncoming(emitOffset(V), From);
    return Offset;
  }
  Value *Offset = nullptr;
  if (auto *Choice = dyn_cast<SelectInst>(Pointer)) {
    Value *IfTrue = emitOffset(Choice->getTrueValue());
    Offset = B.CreateSelect(Choice->getCondition(), IfTrue,
                            emitOffset(Choice->getFalseValue()));
  } else {
    auto *Step = cast<GetElementPtrInst>(Pointer);
    Value *Base = emitOffset(Step->getPointerOperand());
    Offset = B.CreateAdd(
        Base, B.CreateTrunc(emitGEPOffset(&B, F.getDataLayout(), Step),
                            B.getInt32Ty()));
  }
  return Offsets[Pointer] = Offset;
}

void Array::choose(Instruction &Access) {
  Value *Pointer = getLoadStorePointerOperand(&Access);
  Value *Offset = emitOffset(Pointer), *Result = nullptr;
  Type *Ty = getLoadStoreType(&Access);
  IRBuilder<> B(&Access);
  for (uint64_t At = 0; At + Width <= Size; At += Width) {
    Value *Place = B.CreateInBoundsPtrAdd(&Variable, B.getInt64(At));
    Value *IsMeant = B.CreateICmpEQ(Offset, B.getInt32(At));
    Align Alignment = commonAlignment(Variable.getAlign(), At);
    Value *Held = B.CreateAlignedLoad(Ty, Place, Alignment);
    if (isa<StoreInst>(Access))
      B.CreateAlignedStore(B.CreateSelect(IsMeant, Access.getOperand(0), Held),
                           Place, Alignment);
    else
      Result = Result ? B.CreateSelect(IsMeant, Held, Result) : Held;
  }
  if (Result)
    Access.replaceAllUsesWith(Result);
  Access.eraseFromParent();
}

bool Array::promote() {
  if (!findAccesses() || Indexed.empty() || !loopsToUnroll())
    return false;
  // From the outside in, so that an inner loop's bounds become constants.
  while (std::optional<SetVector<Loop *>> Counting = loopsToUnroll()) {
    if (Counting->empty())
      break;
    Loop *Outermost = *min_element(*Counting, [](Loop *First, Loop *Second) {
      return First->getLoopDepth() < Second->getLoopDepth();
    });
    if (!unroll(*Outermost) || !findAccesses())
      return true;
  }
  auto IsChoice = [&](Instruction *Access) {
    return !isa<SCEVConstant>(Evolution.getMinusSCEV(
        offsetOf(*Access), Evolution.getSCEV(&Variable)));
  };
  if (count_if(Indexed, IsChoice) * (Size / Width) > MostChoices)
    return true;
  for (Instruction *Access : Indexed)
    choose(*Access);
  return true;
}

std::optional<uint64_t> sizeOfVariable(const Value *V) {
  const auto *Variable = dyn_cast<AllocaInst>(V);
  if (!Variable || !Variable->isStaticAlloca())
    return std::nullopt;
  return Variable->getAllocationSize(Variable->getDataLayout());
}

/// LLVM splits an array whose index is a choice of constants, and then keeps
/// each element in memory because its address is taken. This joins them again.
bool joinChosenVariables(Instruction &Choice) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(&Choice, Objects, nullptr, /*MaxLookup=*/0);
  SmallVector<uint64_t> Offsets;
  uint64_t End = 0;
  Align Alignment;
  for (const Value *Object : Objects) {
    if (!sizeOfVariable(Object))
      return false;
    Alignment = std::max(Alignment, cast<AllocaInst>(Object)->getAlign());
    End = Offsets.emplace_back(
              alignTo(End, cast<AllocaInst>(Object)->getAlign())) +
          *sizeOfVariable(Object);
  }
  if (Objects.size() < 2 || End > LargestArray)
    return false;
  Builder B(&Choice.getFunction()->front().front());
  AllocaInst *Whole = B.temporary(ArrayType::get(B.getInt8Ty(), End));
  Whole->setAlignment(Alignment);
  for (auto [Object, Offset] : zip(Objects, Offsets)) {
    auto *Part = cast<AllocaInst>(const_cast<Value *>(Object));
    for (User *U : make_early_inc_range(Part->users()))
      if (cast<Instruction>(U)->isLifetimeStartOrEnd())
        cast<Instruction>(U)->eraseFromParent();
    B.SetInsertPoint(Part);
    Part->replaceAllUsesWith(B.CreateInBoundsPtrAdd(Whole, B.getInt64(Offset)));
    Part->eraseFromParent();
  }
  return true;
}

} // namespace

PreservedAnalyses PromoteArrays::run(Function &F,
                                     FunctionAnalysisManager &Analyses) {
  bool HasJoined = false;
  for (Instruction &I : instructions(F))
    if (isa<PHINode, SelectInst>(I) && I.getType()->isPointerTy())
      HasJoined |= joinChosenVariables(I);
  if (HasJoined)
    Analyses.invalidate(F, PreservedAnalyses::allInSet<CFGAnalyses>());

  SmallVector<std::pair<WeakVH, uint64_t>> Small;
  for (Instruction &I : F.getEntryBlock())
    if (std::optional<uint64_t> Size = sizeOfVariable(&I);
        Size && *Size <= LargestArray)
      Small.emplace_back(&I, *Size);
  uint64_t Total = 0;
  for (auto &[Variable, Size] : Small)
    if (Variable && Total + Size <= LargestTotal &&
        Array(*cast<AllocaInst>(Variable), Size, Analyses).promote())
      Total += Size;
  return Total || HasJoined ? PreservedAnalyses::none()
                            : PreservedAnalyses::all();
}

} // namespace spirv_bridge::ptx
