// Lets one block do the work of several neighbours in the grid. A short kernel
// then has several loads under way in each thread, and starts fewer blocks. In
// a long one the neighbours share what is the same for all of them, such as the
// loads of one factor of a matrix product.
//
// The neighbours run in step, which is one of the orders that a GPU could
// choose. An instruction that varies with the block's id is repeated for each,
// and any other runs once. A work-group variable that gets varying values is
// repeated too. A branch that varies is one of two kinds:
//
// - A guard, such as `if (Id < N)`, comes before any effect and depends on no
//   data. Where the neighbours disagree, they start again one after another.
// - Any other becomes a call of the region that it parts, which is repeated.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builder.h"
#include "Passes.h"
#include "Support/AddressSpaces.h"
#include "Warps/Warps.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/DominanceFrontier.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/RegionInfo.h"
#include "llvm/Analysis/RegionIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"

#include <cmath>
#include <list>

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

/// In instructions: the kernel, and all that is repeated in all neighbours.
constexpr size_t LargestKernel = 600, MostRepeated = 800;
/// What is left of the loads in a loop, when sharing the others is worth it.
constexpr double MostRepeatedLoads = 0.9;
/// In bytes, for the work-group variables of all neighbours.
constexpr uint64_t MostShared = 32 << 10;

bool isConvergent(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->isConvergent();
}

/// Whether doing it once is as good as each neighbour doing it with the same
/// operands.
bool canBeShared(const Instruction &I) {
  if (isConvergent(I))
    return isa<IntrinsicInst>(I) || isBarrierOrFence(I);
  return isa<StoreInst, FenceInst>(I) ||
         !(I.mayHaveSideEffects() || isa<AllocaInst>(I) ||
           definitionCalledBy(I));
}

bool readsData(const Instruction &I) {
  if (!I.mayReadFromMemory())
    return false;
  const Value *Address = getLoadStorePointerOperand(&I);
  const auto *Param =
      Address ? dyn_cast<Argument>(getUnderlyingObject(Address)) : nullptr;
  return !Param || !Param->hasAttribute("spirv.by-value");
}

/// A function like the kernel, whose last parameter is the block's id.
Function *withIdAsParameter(Function &Kernel, unsigned Axis) {
  LLVMContext &Context = Kernel.getContext();
  SmallVector<Type *> Params(Kernel.getFunctionType()->params());
  Params.push_back(Type::getInt32Ty(Context));
  Function *Copy =
      Function::Create(FunctionType::get(Kernel.getReturnType(), Params, false),
                       GlobalValue::InternalLinkage, "", Kernel.getParent());
  ValueToValueMapTy Map;
  for (auto [From, To] : zip(Kernel.args(), Copy->args()))
    Map[&From] = &To;
  SmallVector<ReturnInst *> Returns;
  CloneFunctionInto(Copy, &Kernel, Map,
                    CloneFunctionChangeType::LocalChangesOnly, Returns);
  Copy->setCallingConv(CallingConv::C);
  Copy->setAttributes({});
  for (auto [From, To] : zip(Kernel.args(), Copy->args()))
    if (From.hasByValAttr())
      To.addAttr(Attribute::get(Context, "spirv.by-value"));
  std::string Id = std::string("llvm.nvvm.read.ptx.sreg.ctaid.") + "xyz"[Axis];
  for (Instruction &I : instructions(*Copy))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && Call->getCalledOperand()->getName() == Id)
      Call->replaceAllUsesWith(std::prev(Copy->arg_end()));
  return Copy;
}

/// A trial of merging along one axis, on copies of the kernel that it leaves
/// behind as dead functions.
class Merger {
public:
  Merger(Function &Kernel, unsigned Axis)
      : Axis(Axis), Kernel(Kernel), Single(withIdAsParameter(Kernel, Axis)),
        Joint(withIdAsParameter(Kernel, Axis)),
        Id(std::prev(Joint->arg_end())) {}

  /// Returns whether the neighbours can run in step.
  bool prepare();
  /// Of the loads, weighted by their loops: the part that is repeated.
  double repeatedLoads() const;
  bool hasRoomFor(unsigned Count) const;
  /// Gives the kernel its new body, for a grid of so many blocks. Those that
  /// are left over come last, and run alone.
  void merge(unsigned Count, uint32_t Blocks);

  const unsigned Axis;

private:
  void holdSharedVariables();
  bool getsVaryingValues(Instruction &Holder) const;
  void findVarying();
  bool isGuard(Instruction &Branch) const;
  bool outlineRegionOf(Instruction &Branch);
  Value *placeOfCopy(Instruction &Holder, unsigned Index, unsigned Count);
  void repeatVarying(MutableArrayRef<ValueToValueMapTy> Maps);
  BasicBlock *addFreshStart(unsigned Count);

  Function &Kernel;
  /// The code of one block, and what becomes that of all neighbours.
  Function *Single, *Joint;
  Argument *Id;
  /// For each work-group variable, the instruction through which all is done.
  MapVector<GlobalVariable *, Instruction *> Holders;
  SmallPtrSet<Value *, 32> Varying;
  SmallSetVector<Instruction *, 4> Guards;
  size_t NumOutlined = 0;
};

void Merger::holdSharedVariables() {
  for (GlobalVariable &Variable : Kernel.getParent()->globals()) {
    if (Variable.getAddressSpace() != addrspace::Local)
      continue;
    convertUsersOfConstantsToInstructions(&Variable, Joint);
    SmallVector<Use *> Uses;
    for (Use &U : Variable.uses())
      if (auto *I = dyn_cast<Instruction>(U.getUser());
          I && I->getFunction() == Joint)
        Uses.push_back(&U);
    if (Uses.empty())
      continue;
    Holders[&Variable] = new FreezeInst(&Variable, "", Joint->front().begin());
    for (Use *U : Uses)
      U->set(Holders[&Variable]);
  }
}

bool Merger::getsVaryingValues(Instruction &Holder) const {
  SmallSetVector<Value *, 16> Addresses;
  Addresses.insert(&Holder);
  for (size_t Next = 0; Next < Addresses.size(); ++Next)
    for (Use &U : Addresses[Next]->uses()) {
      User *I = U.getUser();
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(I))
        Addresses.insert(I);
      else if (!isa<LoadInst>(I) &&
               (!isa<StoreInst>(I) || U.getOperandNo() == 0 ||
                Varying.contains(I)))
        return true;
    }
  return false;
}

void Merger::findVarying() {
  Varying.clear();
  SmallVector<Value *> Work{Id};
  for (Instruction &I : instructions(*Joint))
    if (!canBeShared(I))
      Work.push_back(&I);
  while (!Work.empty()) {
    while (!Work.empty())
      if (Value *V = Work.pop_back_val(); Varying.insert(V).second)
        append_range(Work, V->users());
    for (Instruction *Holder : make_second_range(Holders))
      if (!Varying.contains(Holder) && getsVaryingValues(*Holder))
        Work.push_back(Holder);
  }
}

bool Merger::isGuard(Instruction &Branch) const {
  // Threads that start again would miss the others at a barrier.
  if (!isa<BranchInst>(Branch) || !Holders.empty() ||
      any_of(instructions(*Single), isConvergent))
    return false;
  return none_of(inverse_depth_first(Branch.getParent()), [&](BasicBlock *B) {
    return is_contained(successors(&Branch), B) ||
           any_of(*B, [&](Instruction &I) {
             return (I.mayHaveSideEffects() && !isAssumeLikeIntrinsic(&I)) ||
                    (Varying.contains(&I) && readsData(I));
           });
  });
}

bool Merger::outlineRegionOf(Instruction &Branch) {
  BasicBlock *Start = Branch.getParent()->splitBasicBlock(&Branch);
  DominatorTree Dominators(*Joint);
  PostDominatorTree PostDominators(*Joint);
  DominanceFrontier Frontier;
  Frontier.analyze(Dominators);
  RegionInfo Regions;
  Regions.recalculate(*Joint, &Dominators, &PostDominators, &Frontier);
  Region *Parted = Regions.getRegionFor(Start);
  if (!Parted || Parted->isTopLevelRegion())
    return false;
  SmallVector<BasicBlock *> Blocks(Parted->blocks());
  for (BasicBlock *Block : Blocks) {
    if (any_of(*Block, isConvergent))
      return false;
    Guards.remove(Block->getTerminator());
    NumOutlined += Block->size();
  }
  return CodeExtractor(Blocks, &Dominators)
      .extractCodeRegion(CodeExtractorAnalysisCache(*Joint));
}

bool Merger::prepare() {
  holdSharedVariables();
  while (true) {
    findVarying();
    ReversePostOrderTraversal<Function *> Order(Joint);
    auto Parting = find_if(Order, [&](BasicBlock *Block) {
      return Varying.contains(Block->getTerminator()) &&
             !Guards.contains(Block->getTerminator());
    });
    if (Parting == Order.end())
      return true;
    Instruction &Branch = *(*Parting)->getTerminator();
    if (isGuard(Branch))
      Guards.insert(&Branch);
    else if (!outlineRegionOf(Branch))
      return false;
  }
}

double Merger::repeatedLoads() const {
  constexpr double Rounds = 16;
  LoopInfo Loops{DominatorTree(*Joint)};
  double All = 0, Repeated = 0;
  for (Instruction &I : instructions(*Joint))
    if (readsData(I) && !isConvergent(I)) {
      double Weight = std::pow(Rounds, Loops.getLoopDepth(I.getParent()));
      All += Weight;
      Repeated += Varying.contains(&I) ? Weight : 0;
    }
  return All == 0 ? 1 : Repeated / All;
}

bool Merger::hasRoomFor(unsigned Count) const {
  uint64_t Bytes = 0;
  for (auto [Variable, Holder] : Holders)
    Bytes += (Varying.contains(Holder) ? Count : 1) *
             Kernel.getDataLayout().getTypeAllocSize(Variable->getValueType());
  return Bytes <= MostShared &&
         Count * (Varying.size() + NumOutlined) <= MostRepeated;
}

/// Each neighbour has an equal part of the dynamic shared memory.
Value *Merger::placeOfCopy(Instruction &Holder, unsigned Index,
                           unsigned Count) {
  auto *Variable = cast<GlobalVariable>(Holder.getOperand(0));
  if (Variable->isDeclaration()) {
    constexpr unsigned Step = SPIRV_BRIDGE_PTX_LOCAL_ALIGNMENT;
    Builder B(&Holder);
    Value *Steps =
        B.CreateUDiv(B.pure("mov.u32 $0, %dynamic_smem_size;", B.getInt32Ty()),
                     B.getInt32(Count * Step));
    return B.CreateInBoundsPtrAdd(
        Variable, B.CreateZExt(B.CreateMul(Steps, B.getInt32(Index * Step)),
                               B.getInt64Ty()));
  }
  auto *Copy = new GlobalVariable(
      *Kernel.getParent(), Variable->getValueType(), false,
      GlobalValue::InternalLinkage, Variable->getInitializer(),
      Variable->getName(), nullptr, GlobalValue::NotThreadLocal,
      addrspace::Local);
  Copy->setAlignment(Variable->getAlign());
  return Copy;
}

/// Fills a map for each neighbour but the first, which keeps the original.
void Merger::repeatVarying(MutableArrayRef<ValueToValueMapTy> Maps) {
  SmallVector<Instruction *> Repeated;
  for (Instruction &I : instructions(*Joint))
    if (Varying.contains(&I) && !I.isTerminator())
      Repeated.push_back(&I);
  for (auto [Index, Map] : enumerate(Maps)) {
    IRBuilder<> B(&Joint->front().front());
    Map[Id] = B.CreateAdd(Id, B.getInt32(Index + 1), "", true, true);
    for (Instruction *Holder : make_second_range(Holders))
      if (Varying.contains(Holder))
        Map[Holder] = placeOfCopy(*Holder, Index + 1, Maps.size() + 1);
  }
  erase_if(Repeated, [&](Instruction *I) { return Maps[0].count(I); });
  for (ValueToValueMapTy &Map : reverse(Maps)) {
    for (Instruction *I : Repeated) {
      Instruction *Copy = I->clone();
      Copy->insertAfter(I->getIterator());
      Map[I] = Copy;
    }
    for (Instruction *I : Repeated)
      RemapInstruction(cast<Instruction>(Map[I]), Map,
                       RF_IgnoreMissingLocals | RF_NoModuleLevelChanges);
  }
}

BasicBlock *Merger::addFreshStart(unsigned Count) {
  BasicBlock *Start = BasicBlock::Create(Joint->getContext(), "", Joint);
  Builder B(ReturnInst::Create(Joint->getContext(), Start));
  AllocaInst *Done = B.temporary(B.getInt32Ty());
  B.CreateStore(B.getInt32(0), Done);
  B.doWhile([&] {
    Value *Index = B.CreateLoad(B.getInt32Ty(), Done);
    SmallVector<Value *> Args(make_pointer_range(Joint->args()));
    Args.back() = B.CreateNUWAdd(Id, Index);
    B.CreateCall(Single, Args);
    Value *Next = B.CreateNUWAdd(Index, B.getInt32(1));
    B.CreateStore(Next, Done);
    return B.CreateICmpULT(Next, B.getInt32(Count));
  });
  return Start;
}

void Merger::merge(unsigned Count, uint32_t Blocks) {
  std::vector<ValueToValueMapTy> Maps(Count - 1);
  repeatVarying(Maps);
  BasicBlock *FreshStart = Guards.empty() ? nullptr : addFreshStart(Count);
  for (Instruction *Guard : Guards) {
    IRBuilder<> B(Guard);
    Value *First = Guard->getOperand(0), *Agree = B.getTrue();
    for (ValueToValueMapTy &Map : Maps)
      Agree = B.CreateAnd(Agree, B.CreateICmpEQ(First, Map[First]));
    BasicBlock *Before = Guard->getParent();
    BasicBlock *InStep = Before->splitBasicBlock(Guard);
    Before->getTerminator()->eraseFromParent();
    BranchInst::Create(InStep, FreshStart, Agree, Before);
  }
  for (auto [Variable, Holder] : Holders)
    Holder->replaceAllUsesWith(Variable);

  for (BasicBlock &Block : Kernel)
    Block.dropAllReferences();
  Kernel.erase(Kernel.begin(), Kernel.end());
  Builder B(
      ReturnInst::Create(Kernel.getContext(),
                         BasicBlock::Create(Kernel.getContext(), "", &Kernel)));
  uint32_t Full = Blocks / Count, Left = Blocks % Count;
  auto *Block = cast<CallInst>(B.special("ctaid", Axis));
  Block->addRangeRetAttr({APInt(32, 0), APInt(32, Full + Left)});
  SmallVector<CallBase *> Calls;
  auto Run = [&](Function *Code, Value *First) {
    SmallVector<Value *> Args(make_pointer_range(Kernel.args()));
    Args.push_back(First);
    Calls.push_back(B.CreateCall(Code, Args));
    return First;
  };
  B.choose(
      B.CreateICmpULT(Block, B.getInt32(Full)),
      [&] {
        return Run(Joint,
                   B.CreateMul(Block, B.getInt32(Count), "", true, true));
      },
      [&] {
        return Run(Single, B.CreateAdd(Block, B.getInt32(Full * (Count - 1)),
                                       "", true, true));
      });
  while (!Calls.empty()) {
    InlineFunctionInfo Added;
    InlineFunction(*Calls.pop_back_val(), Added);
    for (CallBase *Call : Added.InlinedCallSites)
      if (definitionCalledBy(*Call))
        Calls.push_back(Call);
  }
}

/// A neighbour that waited for another would wait for ever, and printf may.
/// With source lines, a profiler should see the blocks that were launched.
bool canMerge(Function &Kernel, const KernelDescription &Description) {
  return !mayWait(Kernel) && !Kernel.getSubprogram() &&
         none_of(Description.Parameters,
                 [](const auto &Each) {
                   return Each.kind == SPIRV_BRIDGE_PTX_PARAMETER_OUTPUT_RING;
                 }) &&
         Kernel.getInstructionCount() <= LargestKernel &&
         none_of(instructions(Kernel), [](const Instruction &I) {
           return I.isVolatile() || isa<AllocaInst>(I) || definitionCalledBy(I);
         });
}

bool mergeAlongBestAxis(Function &Kernel, const std::array<uint32_t, 6> &Sizes,
                        unsigned MaxMerged, KernelDescription &Description) {
  std::list<Merger> Trials;
  Merger *Best = nullptr;
  unsigned BestCount = 1;
  double LeastLoads = 2;
  // A loop keeps a thread busy as it is, unless it waits for its group.
  bool MustShare = !LoopInfo(DominatorTree(Kernel)).empty() &&
                   none_of(instructions(Kernel), isConvergent);
  for (unsigned Axis : {0, 1, 2}) {
    uint32_t Blocks = Sizes[3 + Axis];
    if (Blocks < 2 || !Trials.emplace_back(Kernel, Axis).prepare())
      continue;
    Merger &Trial = Trials.back();
    unsigned Count = MaxMerged;
    while (Count > 1 &&
           (Blocks % Count > Blocks / 16 || !Trial.hasRoomFor(Count)))
      --Count;
    double Repeated = Trial.repeatedLoads(),
           Loads = Repeated + ((1 - Repeated) / Count);
    if (Count > 1 && (!MustShare || Repeated < MostRepeatedLoads) &&
        std::pair(Loads, BestCount) < std::pair(LeastLoads, Count))
      std::tie(Best, BestCount, LeastLoads) = std::tuple(&Trial, Count, Loads);
  }
  if (!Best)
    return false;
  Best->merge(BestCount, Sizes[3 + Best->Axis]);
  Description.Merged[Best->Axis] = BestCount;
  return true;
}

} // namespace

bool mergeBlocks(Module &M, const Request &Asked, Output &Out) {
  auto Kernel = find_if(M, isKernel);
  std::array<uint32_t, 6> Sizes = knownSizes(Asked.Known);
  if (Asked.MaxMerged < 2 || is_contained(Sizes, 0) ||
      !Asked.has(SPIRV_BRIDGE_PTX_SPECIALIZABLE) || Kernel == M.end())
    return false;
  KernelDescription &Description = Out.descriptionOf(*Kernel);
  if (!canMerge(*Kernel, Description))
    return false;
  bool Changed =
      mergeAlongBestAxis(*Kernel, Sizes, Asked.MaxMerged, Description);
  ModuleAnalysisManager Unused;
  GlobalDCEPass().run(M, Unused);
  return Changed;
}

} // namespace spirv_bridge::ptx
