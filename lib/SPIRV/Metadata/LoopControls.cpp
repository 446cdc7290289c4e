// Converts between the hints of !llvm.loop and loop controls.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Metadata/Loops.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

#include <map>

using namespace llvm;

namespace spirv_bridge {
namespace {

using Control = spv::LoopControl;

enum class HintForm : uint8_t {
  /// The name alone, for a control without operands.
  Flag,
  /// The name and the control's operand.
  Count,
  /// The name alone, for an operand of 0.
  Unlimited,
  /// The name alone, for Unroll with a PartialCount of 1.
  FullUnroll,
  /// One of the three 64-bit operands of LoopCountINTEL.
  TripCount,
  /// Index groups, then the safe distance unless it is unlimited.
  Dependencies,
};

struct LoopHint {
  Control Bit;
  StringLiteral Name;
  HintForm Shape;
  /// Which trip count it is.
  unsigned Slot = 0;
};

/// In the order of the bits, and of names after the common prefix.
constexpr StringLiteral Prefix = "llvm.loop.";
constexpr LoopHint LoopHints[] = {
    {Control::Unroll, "unroll.enable", HintForm::Flag},
    {Control::Unroll, "unroll.full", HintForm::FullUnroll},
    {Control::DontUnroll, "unroll.disable", HintForm::Flag},
    {Control::DependencyInfinite, "ivdep.enable", HintForm::Flag},
    {Control::DependencyLength, "ivdep.safelen", HintForm::Count},
    {Control::PartialCount, "unroll.count", HintForm::Count},
    {Control::InitiationIntervalINTEL, "ii.count", HintForm::Count},
    {Control::MaxConcurrencyINTEL, "max_concurrency.count", HintForm::Count},
    {Control::DependencyArrayINTEL, "parallel_access_indices",
     HintForm::Dependencies},
    {Control::PipelineEnableINTEL, "intel.pipelining.enable", HintForm::Count},
    {Control::LoopCoalesceINTEL, "coalesce.enable", HintForm::Unlimited},
    {Control::LoopCoalesceINTEL, "coalesce.count", HintForm::Count},
    {Control::MaxInterleavingINTEL, "max_interleaving.count", HintForm::Count},
    {Control::SpeculatedIterationsINTEL, "intel.speculated.iterations.count",
     HintForm::Count},
    {Control::NoFusionINTEL, "fusion.disable", HintForm::Flag},
    {Control::LoopCountINTEL, "intel.loopcount_min", HintForm::TripCount, 0},
    {Control::LoopCountINTEL, "intel.loopcount_max", HintForm::TripCount, 1},
    {Control::LoopCountINTEL, "intel.loopcount_avg", HintForm::TripCount, 2},
    {Control::MaxReinvocationDelayINTEL, "intel.max_reinvocation_delay.count",
     HintForm::Count},
};

constexpr StringLiteral IndexGroupKind = "llvm.index.group";
constexpr unsigned TripCountWords = 6;

/// The operands of each control, in the order in which they are written.
using Controls = std::map<Control, Words>;

/// Calls Visit for each well-formed hint that B may write.
void forEachHint(const MDNode &Hints, const ModuleBuilder &B,
                 function_ref<void(const LoopHint &, const MDNode &)> Visit) {
  for (unsigned I = 1; I < Hints.getNumOperands(); ++I) {
    const MDNode *Node = nodeAt(Hints, I);
    if (!Node || !isa<MDTuple>(Node))
      continue;
    if (const MDNode *Wrapped = nodeAt(*Node, 0))
      Node = Wrapped;
    StringRef Name = stringAt(*Node, 0);
    if (!Name.consume_front(Prefix))
      continue;
    for (const LoopHint &Hint : LoopHints) {
      bool NeedsNumber =
          Hint.Shape == HintForm::Count || Hint.Shape == HintForm::TripCount;
      if (Hint.Name == Name && B.allows(Hint.Bit) &&
          (!NeedsNumber || integerAt(*Node, 1)))
        Visit(Hint, *Node);
    }
  }
}

/// The variable that an indexed access goes to, or that holds its pointer.
template <typename ValueType> ValueType *arrayOf(ValueType *Pointer) {
  auto SkipCasts = [](ValueType *V) {
    while (auto *Cast = dyn_cast<BitCastInst>(V))
      V = Cast->getOperand(0);
    return V;
  };
  Pointer = SkipCasts(Pointer);
  auto *Load = dyn_cast<LoadInst>(Pointer);
  return Load ? SkipCasts(Load->getPointerOperand()) : Pointer;
}

/// !llvm.index.group is one empty node, or a list of them.
SmallVector<Metadata *, 4> groupsIn(MDNode *Attached) {
  if (!Attached)
    return {};
  if (!Attached->getNumOperands())
    return {Attached};
  return SmallVector<Metadata *, 4>(Attached->operands());
}

/// Splits the words of a mask's parameters among its bits.
Controls splitControls(Word Mask, std::span<const Word> Params) {
  Controls Result;
  for (; Mask; Mask &= Mask - 1) {
    auto Bit = Control(Mask & -Mask);
    const spv::Token *Info = spv::lookup(Bit);
    // The operands of higher bits cannot be found past an unknown one.
    if (!Info)
      break;
    uint64_t Count = Info->operands().size();
    if (Bit == Control::DependencyArrayINTEL && !Params.empty())
      Count += 2 * uint64_t(Params[0]);
    if (Count > Params.size())
      fail("the loop control " + spv::nameOf(Bit) + " lacks an operand");
    Result[Bit].assign(Params.begin(), Params.begin() + Count);
    Params = Params.subspan(Count);
  }
  return Result;
}

/// Null if Hint is not the spelling for these operands.
MDNode *readHint(LLVMContext &Context, const LoopHint &Hint,
                 const Words &Operands, bool Full, bool Partial) {
  auto Node = [&](Metadata *Operand = nullptr) {
    Metadata *Both[] = {MDString::get(Context, (Prefix + Hint.Name).str()),
                        Operand};
    return MDNode::get(Context, ArrayRef(Both, Operand ? 2 : 1));
  };
  switch (Hint.Shape) {
  case HintForm::Flag:
    return Hint.Bit == Control::Unroll && Partial ? nullptr : Node();
  case HintForm::FullUnroll:
    return Full ? Node() : nullptr;
  case HintForm::Unlimited:
    // FPGA compilers get this one in a node of its own from other translators.
    return Operands[0] ? nullptr : MDNode::get(Context, Node());
  case HintForm::Count:
    if ((Hint.Bit == Control::PartialCount && Full) ||
        (Hint.Bit == Control::LoopCoalesceINTEL && !Operands[0]))
      return nullptr;
    return Node(wordMetadata(Context, Operands[0]));
  case HintForm::TripCount: {
    int64_t Trips =
        Make_64(Operands[2 * Hint.Slot + 1], Operands[2 * Hint.Slot]);
    return Trips < 0 ? nullptr
                     : Node(ConstantAsMetadata::get(
                           ConstantInt::get(Type::getInt64Ty(Context), Trips)));
  }
  case HintForm::Dependencies:
    break;
  }
  return nullptr;
}

} // namespace

bool hasLoopControls(const MDNode &Hints, const ModuleBuilder &B) {
  bool Found = false;
  forEachHint(Hints, B,
              [&](const LoopHint &, const MDNode &) { Found = true; });
  return Found;
}

LoopWriter::LoopWriter(Writer &W)
    : W(W), HeaderKind(W.M.getMDKindID(LoopHeaderKind)),
      ContinueKind(W.M.getMDKindID(LoopContinueKind)),
      MergeKind(W.M.getMDKindID(LoopMergeKind)) {}

void LoopWriter::beginFunction(const Function &F) {
  Current = &F;
  Continues.clear();
  Merges.clear();
  Arrays.reset();
  for (const BasicBlock &BB : F) {
    const Instruction *Last = BB.getTerminator();
    if (const MDNode *Mark = Last->getMetadata(ContinueKind))
      Continues[Mark] = &BB;
    if (const MDNode *Mark = Last->getMetadata(MergeKind))
      Merges[Mark] = &BB;
  }
}

void LoopWriter::addDependencies(const MDNode &Hint, Words &Pairs) {
  if (!Arrays) {
    Arrays.emplace();
    unsigned Kind = W.M.getMDKindID(IndexGroupKind);
    for (const Instruction &I : instructions(Current))
      if (auto *Access = dyn_cast<GetElementPtrInst>(&I))
        for (Metadata *Group : groupsIn(I.getMetadata(Kind)))
          if (auto *Node = dyn_cast_or_null<MDNode>(Group))
            (*Arrays)[Node].insert(arrayOf(Access->getPointerOperand()));
  }
  // Leaves room for the other controls; a guarantee that is left out is safe.
  constexpr unsigned MaxWords = spv::MaxInstructionWords - 64;
  Word Distance = integerAt(Hint, Hint.getNumOperands() - 1).value_or(0);
  for (unsigned I = 1; I != Hint.getNumOperands(); ++I)
    for (const Value *Array : Arrays->lookup(nodeAt(Hint, I)))
      if (Pairs.size() < MaxWords) {
        Pairs.append({W.id(Array), Distance});
        ++Pairs[0];
      }
}

void LoopWriter::beforeBranch(const BasicBlock &BB) {
  const MDNode *Mark = BB.getTerminator()->getMetadata(HeaderKind);
  const MDNode *Hints = Mark ? nodeAt(*Mark, 0) : nullptr;
  if (!Hints || !isa<BranchInst>(BB.getTerminator()))
    return;

  Controls Wanted;
  bool Full = false;
  forEachHint(*Hints, W.B, [&](const LoopHint &Hint, const MDNode &Node) {
    Words &Operands = Wanted[Hint.Bit];
    uint64_t Number = integerAt(Node, 1).value_or(0);
    Full |= Hint.Shape == HintForm::FullUnroll;
    if (Hint.Shape == HintForm::Count || Hint.Shape == HintForm::Unlimited) {
      Operands = {Word(std::min<uint64_t>(Number, UINT32_MAX))};
    } else if (Hint.Shape == HintForm::TripCount) {
      Operands.resize(TripCountWords, ~0u);
      Operands[2 * Hint.Slot] = Lo_32(Number);
      Operands[2 * Hint.Slot + 1] = Hi_32(Number);
    } else if (Hint.Shape == HintForm::Dependencies) {
      Operands.resize(std::max<size_t>(Operands.size(), 1));
      addDependencies(Node, Operands);
    }
  });
  // SPIR-V takes one opinion on unrolling; these rank them as LLVM does.
  if (Wanted.contains(Control::DontUnroll)) {
    Wanted.erase(Control::Unroll);
    Wanted.erase(Control::PartialCount);
  } else if (Wanted.contains(Control::PartialCount)) {
    Wanted.erase(Control::Unroll);
  } else if (Full && W.B.allows(Control::PartialCount)) {
    Wanted[Control::PartialCount] = {1};
  }

  Control Mask = Control::None;
  Words Params;
  for (const auto &[Bit, Operands] : Wanted) {
    Mask |= Bit;
    Params.append(Operands);
  }
  const BasicBlock *Continue = Continues.lookup(Mark);
  const BasicBlock *Merge = Merges.lookup(Mark);
  if (Continue && Merge)
    W.B.emit(Section::Body, Op::LoopMerge, W.id(Merge), W.id(Continue), Mask,
             Params);
  else if (W.B.allows(Op::LoopControlINTEL))
    W.B.emit(Section::Body, Op::LoopControlINTEL, Mask, Params);
}

Loop *LoopReader::loopOf(BasicBlock &BB) {
  if (!Loops)
    Loops.emplace(DominatorTree(*BB.getParent()));
  return Loops->getLoopFor(&BB);
}

void LoopReader::readDependencies(std::span<const Word> Pairs, Loop &L,
                                  SmallVectorImpl<Metadata *> &Hints) {
  LLVMContext &Context = R.M.getContext();
  // Several ids may name one member of a lambda; they share a group.
  std::map<SmallVector<const Value *, 4>, MDNode *> GroupOfPlace;
  DenseMap<const Value *, MDNode *> GroupOfArray;
  std::map<Word, SmallVector<Metadata *>> ByDistance;
  for (; !Pairs.empty(); Pairs = Pairs.subspan(2)) {
    const Value *Array = R.findValue(Pairs[0]);
    if (!Array)
      continue;
    SmallVector<const Value *, 4> Place = {Array};
    if (auto *Member = dyn_cast<GetElementPtrInst>(Array))
      Place.assign(Member->value_op_begin(), Member->value_op_end());
    MDNode *&Group = GroupOfPlace[Place];
    if (!Group) {
      Group = MDNode::getDistinct(Context, {});
      ByDistance[Pairs[1]].push_back(Group);
    }
    GroupOfArray[Array] = Group;
  }

  unsigned Kind = R.M.getMDKindID(IndexGroupKind);
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB) {
      auto *Access = dyn_cast<GetElementPtrInst>(&I);
      MDNode *Group =
          Access ? GroupOfArray.lookup(arrayOf(Access->getPointerOperand()))
                 : nullptr;
      if (!Group)
        continue;
      SmallVector<Metadata *, 4> Groups = groupsIn(I.getMetadata(Kind));
      Groups.push_back(Group);
      I.setMetadata(Kind,
                    Groups.size() == 1 ? Group : MDNode::get(Context, Groups));
    }

  for (auto &[Distance, Groups] : ByDistance) {
    Groups.insert(Groups.begin(),
                  MDString::get(Context, "llvm.loop.parallel_access_indices"));
    if (Distance)
      Groups.push_back(wordMetadata(Context, Distance));
    Hints.push_back(MDNode::get(Context, Groups));
  }
}

void LoopReader::readControl(spv::Instruction Inst, Instruction &Branch) {
  LLVMContext &Context = Branch.getContext();
  BasicBlock &Header = *Branch.getParent();
  bool IsMerge = Inst.opcode() == Op::LoopMerge;
  unsigned MaskWord = IsMerge ? 3 : 1;
  Controls Stated = splitControls(Inst[MaskWord], Inst.from(MaskWord + 1));
  bool Partial = Stated.contains(Control::PartialCount);
  bool Full = Partial && Stated[Control::PartialCount][0] == 1 &&
              Stated.contains(Control::Unroll);

  SmallVector<Metadata *> Hints = {nullptr};
  for (const LoopHint &Hint : LoopHints) {
    auto Found = Stated.find(Hint.Bit);
    if (Found == Stated.end())
      continue;
    if (MDNode *Node = readHint(Context, Hint, Found->second, Full, Partial))
      Hints.push_back(Node);
    else if (Hint.Shape == HintForm::Dependencies && loopOf(Header))
      readDependencies(std::span(Found->second).subspan(1), *loopOf(Header),
                       Hints);
  }
  MDNode *Identity = MDNode::getDistinct(Context, Hints);
  Identity->replaceOperandWith(0, Identity);

  // Most loops name their only back edge, which spares the analysis.
  Instruction *Continue = IsMerge ? R.block(Inst[2])->getTerminator() : nullptr;
  if (Continue && is_contained(successors(Continue), &Header) &&
      Header.hasNPredecessors(2))
    Continue->setMetadata(LLVMContext::MD_loop, Identity);
  else if (Loop *L = loopOf(Header))
    L->setLoopID(Identity);
}

} // namespace spirv_bridge
