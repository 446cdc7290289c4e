// A structure by value often starts with a copy to the stack: Clang makes one
// for OpenCL C, and DPC++ rebuilds a lambda from its captures. If an array in
// it is indexed at run time, LLVM keeps the copy, and every thread makes it.
//
// Here the reads go to the parameter instead. Where the variable holds more
// than the copy, a read at an unknown offset first tests which part it is in.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Accesses.h"
#include "Passes.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

/// Bytes of a variable that only ever get the bytes of a parameter.
struct Mirror {
  Instruction *Copy;
  int64_t Begin, End;
  Argument *Param;
  /// From an offset in the variable to the one in the parameter.
  int64_t Shift;

  bool overlaps(const Access &Other) const {
    return !Other.Offset ||
           (*Other.Offset < End && *Other.Offset + int64_t(Other.Size) > Begin);
  }
  bool holds(const Access &Other) const {
    return Other.Offset && *Other.Offset >= Begin &&
           *Other.Offset + int64_t(Other.Size) <= End;
  }
};

class Forwarder {
public:
  explicit Forwarder(AllocaInst &Variable)
      : Variable(Variable), Layout(Variable.getDataLayout()),
        B(Variable.getContext()) {}
  /// Does away with one copy.
  bool run();

private:
  std::optional<Mirror> mirrorMadeBy(const Access &Write) const;
  bool isAllThereIs(const Mirror &Part) const;
  bool canRedirect(const Access &Other, const Mirror &Part) const;
  Value *offsetOf(Value *Address);
  void redirect(const Access &Read, const Mirror &Part);

  AllocaInst &Variable;
  const DataLayout &Layout;
  IRBuilder<> B;
  std::vector<Access> Accesses;
  DenseMap<Value *, Value *> Offsets;
};

std::optional<Mirror> Forwarder::mirrorMadeBy(const Access &Write) const {
  auto *Copy = cast<Instruction>(Write.Address->getUser());
  Value *Source = nullptr;
  if (auto *Transfer = dyn_cast<MemTransferInst>(Copy))
    Source = Transfer->getRawSource();
  else if (auto *Store = dyn_cast<StoreInst>(Copy);
           Store && !Store->getValueOperand()->getType()->isSingleValueType())
    Source = getLoadStorePointerOperand(Store->getValueOperand());
  if (!Write.Writes || !Write.Offset || !Source)
    return std::nullopt;
  APInt From(Layout.getIndexTypeSizeInBits(Source->getType()), 0);
  auto *Param = dyn_cast<Argument>(Source->stripAndAccumulateConstantOffsets(
      Layout, From, /*AllowNonInbounds=*/true));
  if (!Param || !isUnchangedStructure(*Param))
    return std::nullopt;
  return Mirror{Copy, *Write.Offset, *Write.Offset + int64_t(Write.Size), Param,
                From.getSExtValue() - *Write.Offset};
}

bool Forwarder::isAllThereIs(const Mirror &Part) const {
  return none_of(Accesses, [&](const Access &Each) {
    return Each.Writes && Each.Address->getUser() != Part.Copy;
  });
}

bool Forwarder::canRedirect(const Access &Other, const Mirror &Part) const {
  User *Accessor = Other.Address->getUser();
  if (Accessor == Part.Copy || !Part.overlaps(Other))
    return true;
  if (Other.Writes)
    return false;
  if (Part.holds(Other))
    return true;
  if (Other.Offset || !isa<LoadInst>(Accessor))
    return false;
  // The load must lie wholly inside or wholly outside.
  Align Step =
      std::min(cast<LoadInst>(Accessor)->getAlign(), Variable.getAlign());
  auto CannotCross = [&](int64_t Border) {
    return Border == 0 ||
           Border == int64_t(*Variable.getAllocationSize(Layout)) ||
           (Other.Size <= Step.value() && isAligned(Step, Border));
  };
  return int64_t(Other.Size) <= Part.End - Part.Begin &&
         CannotCross(Part.Begin) && CannotCross(Part.End);
}

Value *Forwarder::offsetOf(Value *Address) {
  if (Address == &Variable)
    return B.getInt64(0);
  if (Value *Known = Offsets.lookup(Address))
    return Known;
  auto *Step = cast<Instruction>(Address);
  IRBuilder<> At(Step);
  if (auto *Phi = dyn_cast<PHINode>(Step)) {
    PHINode *Offset = At.CreatePHI(B.getInt64Ty(), Phi->getNumIncomingValues());
    Offsets[Address] = Offset;
    for (auto [Incoming, Block] : zip(Phi->incoming_values(), Phi->blocks()))
      Offset->addIncoming(offsetOf(Incoming), Block);
    return Offset;
  }
  Value *Offset = nullptr;
  if (auto *Choice = dyn_cast<SelectInst>(Step)) {
    Value *IfTrue = offsetOf(Choice->getTrueValue());
    Offset = At.CreateSelect(Choice->getCondition(), IfTrue,
                             offsetOf(Choice->getFalseValue()));
  } else {
    Value *Base = offsetOf(Step->getOperand(0));
    Offset = At.CreateAdd(Base, emitGEPOffset(&At, Layout, Step));
  }
  return Offsets[Address] = Offset;
}

void Forwarder::redirect(const Access &Read, const Mirror &Part) {
  auto *Reader = cast<Instruction>(Read.Address->getUser());
  Value *Offset =
      Read.Offset ? B.getInt64(*Read.Offset) : offsetOf(Read.Address->get());
  B.SetInsertPoint(Reader);
  if (!Read.Offset && !isAllThereIs(Part)) {
    Value *IsInside =
        B.CreateICmpULE(B.CreateSub(Offset, B.getInt64(Part.Begin)),
                        B.getInt64(Part.End - Part.Begin - Read.Size));
    Instruction *Inside = nullptr, *Outside = nullptr;
    SplitBlockAndInsertIfThenElse(IsInside, Reader->getIterator(), &Inside,
                                  &Outside);
    B.SetInsertPoint(Reader);
    PHINode *Either = B.CreatePHI(Reader->getType(), 2);
    Reader->replaceAllUsesWith(Either);
    Instruction *Other = Reader->clone();
    Other->insertBefore(Outside->getIterator());
    Reader->moveBefore(Inside->getIterator());
    Either->addIncoming(Reader, Reader->getParent());
    Either->addIncoming(Other, Other->getParent());
    B.SetInsertPoint(Reader);
  }
  Read.Address->set(B.CreateGEP(B.getInt8Ty(), Part.Param,
                                B.CreateAdd(Offset, B.getInt64(Part.Shift))));
  Align Kept = commonAlignment(
      std::min(Part.Param->getParamAlign().valueOrOne(), Variable.getAlign()),
      Part.Shift);
  if (auto *Load = dyn_cast<LoadInst>(Reader))
    Load->setAlignment(std::min(Load->getAlign(), Kept));
  else if (auto *Copy = dyn_cast<MemTransferInst>(Reader))
    Copy->setSourceAlignment(
        std::min(Copy->getSourceAlign().valueOrOne(), Kept));
}

bool Forwarder::run() {
  std::optional<std::vector<Access>> All = accessesTo(Variable, Layout);
  if (!All)
    return false;
  Accesses = std::move(*All);
  std::optional<Mirror> Largest;
  for (const Access &Each : Accesses)
    if (std::optional<Mirror> Part = mirrorMadeBy(Each);
        Part &&
        (!Largest || Part->End - Part->Begin > Largest->End - Largest->Begin) &&
        all_of(Accesses,
               [&](const Access &Other) { return canRedirect(Other, *Part); }))
      Largest = Part;
  if (!Largest)
    return false;
  for (const Access &Each : Accesses)
    if (!Each.Writes && Largest->overlaps(Each))
      redirect(Each, *Largest);
  Largest->Copy->eraseFromParent();
  return true;
}

} // namespace

std::optional<std::vector<Access>> accessesTo(Value &Object,
                                              const DataLayout &Layout) {
  std::vector<Access> Found;
  SmallPtrSet<Value *, 16> Derived{&Object};
  SmallVector<std::pair<Value *, std::optional<int64_t>>> Work{{&Object, 0}};
  while (!Work.empty()) {
    auto [Address, Offset] = Work.pop_back_val();
    for (Use &U : Address->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      auto *Block = dyn_cast<MemIntrinsic>(I);
      if (I->isVolatile() || I->isAtomic())
        return std::nullopt;
      if (isa<LoadInst>(I) || (isa<StoreInst>(I) && U.getOperandNo() == 1)) {
        Found.push_back({&U, Offset,
                         Layout.getTypeStoreSize(getLoadStoreType(I)),
                         isa<StoreInst>(I)});
      } else if (Block && isa<ConstantInt>(Block->getLength())) {
        Found.push_back({&U, Offset,
                         cast<ConstantInt>(Block->getLength())->getZExtValue(),
                         U.getOperandNo() == 0});
      } else if (isa<GetElementPtrInst, PHINode, SelectInst>(I) &&
                 I->getType()->isPointerTy()) {
        APInt More(Layout.getIndexTypeSizeInBits(I->getType()), 0);
        auto *Step = dyn_cast<GetElementPtrInst>(I);
        bool IsKnown =
            Offset && Step && Step->accumulateConstantOffset(Layout, More);
        if (Derived.insert(I).second)
          Work.emplace_back(
              I, IsKnown ? std::optional(*Offset + More.getSExtValue())
                         : std::nullopt);
      } else if (!isa<ICmpInst>(I) && !I->isLifetimeStartOrEnd()) {
        return std::nullopt;
      }
    }
  }
  for (Value *Each : Derived)
    if (isa<PHINode, SelectInst>(Each))
      for (Value *Operand : cast<User>(Each)->operands())
        if (Operand->getType()->isPointerTy() && !Derived.contains(Operand))
          return std::nullopt;
  return Found;
}

bool isUnchangedStructure(Argument &Param) {
  if (!Param.hasByValAttr())
    return false;
  std::optional<std::vector<Access>> All =
      accessesTo(Param, Param.getParent()->getDataLayout());
  return All ? none_of(*All, std::mem_fn(&Access::Writes))
             : Param.onlyReadsMemory();
}

bool readStructuresInPlace(Function &Kernel) {
  // Each copy that goes may add a test to every read.
  constexpr unsigned MaxRounds = 8;
  SmallVector<AllocaInst *> Variables;
  for (Instruction &I : Kernel.front())
    if (auto *Variable = dyn_cast<AllocaInst>(&I);
        Variable && Variable->isStaticAlloca())
      Variables.push_back(Variable);
  unsigned Round = 0;
  for (bool Changed = true; Changed && Round < MaxRounds; Round += Changed) {
    Changed = false;
    for (AllocaInst *Variable : Variables)
      Changed |= Forwarder(*Variable).run();
  }
  return Round != 0;
}

} // namespace spirv_bridge::ptx
