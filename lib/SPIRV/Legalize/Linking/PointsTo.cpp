// Turns a module into the rules of a PointerGraph. Neither the order of
// instructions nor the caller of a function is considered. A value of any type
// may hold an address, since programs copy pointers as integers and as bytes.
//
// Behind a border, code may follow each pointer that it gets, store any of
// them through any other, call each function that it gets, and hand all back.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Linking/PointsTo.h"
#include "Legalize/Linking/PointerGraph.h"
#include "Legalize/ModuleEdits.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

#include <numeric>

using namespace llvm;

namespace spirv_bridge {
namespace {

class Analysis final : public PointsTo {
public:
  Analysis(Module &M, uint64_t Steps)
      : M(M), DL(M.getDataLayout()), Graph(DL.getPointerSize(), Steps),
        Nothing(Graph.newSet()), VariableArguments(Graph.newSet()) {
    Graph.add(VariableArguments, {newObject({}, 0, false), Anywhere});
  }

  bool run(BorderMap BorderOf);

  Targets targetsOf(const Value &V) const override {
    auto Found = Sets.find(&V);
    return describe(Found == Sets.end() ? Nothing : Found->second);
  }
  Targets reachedFrom(Border Outside) const override {
    auto Found = Behind.find(Outside);
    return describe(Found == Behind.end() ? Nothing : Found->second);
  }

private:
  using Set = PointerGraph::Set;
  using Object = PointerGraph::Object;
  using Address = PointerGraph::Address;
  using Span = PointerGraph::Span;
  static constexpr int64_t Anywhere = PointerGraph::Anywhere;
  struct Origin {
    Value *Own = nullptr;
    std::optional<Border> Outside = {};
  };

  Targets describe(Set Addresses) const;
  Object newObject(Origin From, uint64_t Size, bool IsReadOnly);
  Function *functionAt(Address Target) const {
    return dyn_cast_or_null<Function>(Origins[Target.Base].Own);
  }
  uint64_t sizeOf(Type *Ty) const {
    return Ty->isSized() ? DL.getTypeStoreSize(Ty).getKnownMinValue() : 0;
  }
  Span spanOf(Type *Ty) const { return {0, int64_t(sizeOf(Ty))}; }
  /// Whether a value that another module makes can be an address.
  bool fitsAddress(Type *Ty) const {
    return !Ty->isVoidTy() && !Ty->isFPOrFPVectorTy() &&
           !(Ty->isIntegerTy() && sizeOf(Ty) < DL.getPointerSize());
  }
  Set setOf(Value *V);
  Set resultOf(Function &F);
  Set behind(Border Outside);
  void blur(Set From, Set To) { Graph.shift(From, To, INT64_MAX, 0); }

  void addVariable(GlobalVariable &GV);
  void addInitializer(Object Holder, Constant *C, int64_t Offset);
  void addOperation(User &U);
  void addAddress(GEPOperator &GEP);
  void addInstruction(Instruction &I);
  void addCall(CallBase &Call);
  void addCallOf(Function &Callee, CallBase &Call);
  void addBuiltin(CallBase &Call);
  void addCopy(AnyMemTransferInst &Copy);
  void callOutside(CallBase &Call, Set Outside);
  void callFromOutside(Function &F, Set Outside);

  Module &M;
  const DataLayout &DL;
  PointerGraph Graph;
  const Set Nothing;
  /// The address of one object that holds those of all calls.
  const Set VariableArguments;
  /// By object.
  std::vector<Origin> Origins;
  DenseMap<const Value *, Set> Sets;
  DenseMap<const Function *, Set> Results;
  DenseMap<Border, Set> Behind;
  /// The functions whose calls may leave the module.
  DenseMap<const Function *, Set> Leaving;
  /// Those that have a set but no rules yet.
  SmallVector<Constant *> NewConstants;
};

PointsTo::Targets Analysis::describe(Set Addresses) const {
  Targets Found;
  for (Address Each : Graph.members(Addresses)) {
    const Origin &From = Origins[Each.Base];
    if (From.Own)
      Found.Objects.insert(From.Own);
    else if (From.Outside)
      Found.Borders.insert(*From.Outside);
  }
  return Found;
}

Analysis::Object Analysis::newObject(Origin From, uint64_t Size,
                                     bool IsReadOnly) {
  Origins.push_back(From);
  return Graph.newObject(Size, IsReadOnly);
}

Analysis::Set Analysis::setOf(Value *V) {
  if (!isa<Instruction, Argument, Constant>(V) || isa<ConstantData>(V))
    return Nothing;
  auto [Entry, IsNew] = Sets.try_emplace(V);
  if (IsNew) {
    Entry->second = Graph.newSet();
    if (isa<ConstantExpr, ConstantAggregate>(V))
      NewConstants.push_back(cast<Constant>(V));
  }
  return Entry->second;
}

Analysis::Set Analysis::resultOf(Function &F) {
  auto [Entry, IsNew] = Results.try_emplace(&F);
  if (IsNew)
    Entry->second = Graph.newSet();
  return Entry->second;
}

Analysis::Set Analysis::behind(Border Outside) {
  auto [Entry, IsNew] = Behind.try_emplace(Outside);
  if (!IsNew)
    return Entry->second;
  Set Held = Entry->second = Graph.newSet();
  Graph.add(Held, {newObject({nullptr, Outside}, 0, false), Anywhere});
  blur(Held, Held);
  Graph.load(Held, {}, Held);
  Graph.store(Held, {}, Held);
  Graph.forEach(Held, [this, Held](Address Target) {
    if (Function *F = functionAt(Target))
      callFromOutside(*F, Held);
  });
  return Held;
}

void Analysis::callFromOutside(Function &F, Set Outside) {
  for (Argument &Param : F.args())
    if (fitsAddress(Param.getType()))
      Graph.copy(Outside, setOf(&Param));
  if (F.isVarArg())
    Graph.store(VariableArguments, {}, Outside);
  if (fitsAddress(F.getReturnType()))
    Graph.copy(resultOf(F), Outside);
}

void Analysis::callOutside(CallBase &Call, Set Outside) {
  for (Value *Arg : Call.args())
    if (fitsAddress(Arg->getType()))
      Graph.copy(setOf(Arg), Outside);
  if (fitsAddress(Call.getType()))
    Graph.copy(Outside, setOf(&Call));
}

void Analysis::addInitializer(Object Holder, Constant *C, int64_t Offset) {
  SmallVector<std::pair<Constant *, int64_t>> Parts = {{C, Offset}};
  DenseSet<Constant *> Opened;
  while (!Parts.empty()) {
    auto [Part, Start] = Parts.pop_back_val();
    Type *Ty = Part->getType();
    // Opening a part at each of its places could take exponential time.
    if (isa<ConstantArray, ConstantStruct>(Part) && Opened.insert(Part).second)
      for (auto [Index, Member] : enumerate(Part->operand_values()))
        Parts.emplace_back(cast<Constant>(Member),
                           Start + memberOffset(Ty, Index, DL));
    else if (!isa<ConstantData>(Part))
      Graph.initialize(Holder, {Start, int64_t(sizeOf(Ty))}, setOf(Part));
  }
}

void Analysis::addVariable(GlobalVariable &GV) {
  bool IsReadOnly = GV.isConstant() && GV.hasDefinitiveInitializer();
  // Offsets tell nothing in a string or a table of numbers.
  bool HasSlots = GV.hasInitializer() &&
                  !(IsReadOnly && isa<ConstantData>(GV.getInitializer()));
  Object Own =
      newObject({&GV}, HasSlots ? sizeOf(GV.getValueType()) : 0, IsReadOnly);
  Graph.add(setOf(&GV), {Own, 0});
  if (GV.hasInitializer())
    addInitializer(Own, GV.getInitializer(), 0);
}

void Analysis::addAddress(GEPOperator &GEP) {
  uint64_t Offset = 0, Stride = 0;
  Set Result = setOf(&GEP);
  for (auto Step = gep_type_begin(GEP); Step != gep_type_end(GEP); ++Step) {
    auto *Known = dyn_cast<ConstantInt>(Step.getOperand());
    bool IsKnown = Known && Known->getBitWidth() <= 64;
    if (StructType *Struct = Step.getStructTypeOrNull()) {
      if (IsKnown)
        Offset += memberOffset(Struct, Known->getZExtValue(), DL);
      else
        Stride = 1;
      continue;
    }
    uint64_t Size = Step.getSequentialElementStride(DL).getKnownMinValue();
    if (IsKnown) {
      Offset += Size * Known->getSExtValue();
      continue;
    }
    Stride = std::gcd(Stride, Size);
    // An index leads to no other object, unless it is the whole address or
    // comes from a table of functions' distances.
    if (isa<ConstantData>(GEP.getPointerOperand()))
      blur(setOf(Step.getOperand()), Result);
    else if (Size == 1)
      Graph.forEach(setOf(Step.getOperand()), [this, Result](Address Target) {
        if (functionAt(Target))
          Graph.add(Result, Target);
      });
  }
  Graph.shift(setOf(GEP.getPointerOperand()), Result, int64_t(Offset), Stride);
}

/// For a constant, or an instruction that neither calls nor accesses memory.
void Analysis::addOperation(User &U) {
  unsigned Opcode = Operator::getOpcode(&U);
  if (auto *GEP = dyn_cast<GEPOperator>(&U))
    return addAddress(*GEP);
  if (U.getType()->isVoidTy() || isa<CmpInst>(U))
    return;
  if (Opcode == Instruction::IntToPtr && isa<Instruction>(U))
    Graph.copy(behind(Host), setOf(&U));
  for (Value *Operand : drop_begin(U.operands(), isa<SelectInst>(U)))
    if (Instruction::isBinaryOp(Opcode))
      blur(setOf(Operand), setOf(&U));
    else
      Graph.copy(setOf(Operand), setOf(&U));
}

void Analysis::addCopy(AnyMemTransferInst &Copy) {
  constexpr uint64_t MaxWords = 64;
  int64_t Word = DL.getPointerSize();
  auto Move = [&](Span Where) {
    Set Moved = Graph.newSet();
    Graph.load(setOf(Copy.getRawSource()), Where, Moved);
    Graph.store(setOf(Copy.getRawDest()), Where, Moved);
  };
  auto *Length = dyn_cast<ConstantInt>(Copy.getLength());
  if (!Length || Length->uge(MaxWords * Word))
    return Move({});
  auto Bytes = int64_t(Length->getZExtValue());
  for (int64_t Offset = 0; Offset < Bytes; Offset += Word)
    Move({Offset, std::min(Word, Bytes - Offset)});
}

/// Unless more is known, it may do with its operands what code behind a border
/// of its own would.
void Analysis::addBuiltin(CallBase &Call) {
  if (auto *Copy = dyn_cast<AnyMemTransferInst>(&Call))
    return addCopy(*Copy);
  if (isa<VAStartInst>(Call))
    return Graph.store(setOf(Call.getArgOperand(0)), {}, VariableArguments);
  if (Value *Same = getArgumentAliasingToReturnedPointer(&Call, true))
    return Graph.copy(setOf(Same), setOf(&Call));
  if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call);
      Intrinsic && Call.getType()->isVoidTy() &&
      (Intrinsic->isAssumeLikeIntrinsic() || isa<AnyMemSetInst>(Call)))
    return;
  // It enqueues a kernel, with a block as its argument.
  if (any_of(Call.args(), [](Value *Arg) {
        return isa<Function>(Arg->stripPointerCasts());
      }))
    callOutside(Call, behind(Host));
  Set All = setOf(&Call);
  for (Value *Arg : Call.args())
    blur(setOf(Arg), All);
  if (Call.doesNotAccessMemory() || all_of(Call.args(), [](Value *Arg) {
        return Arg->getType()->isIntOrIntVectorTy() ||
               Arg->getType()->isFPOrFPVectorTy();
      }))
    return;
  Graph.load(All, {}, All);
  if (!Call.onlyReadsMemory())
    Graph.store(All, {}, All);
}

void Analysis::addCallOf(Function &Callee, CallBase &Call) {
  if (auto Found = Leaving.find(&Callee); Found != Leaving.end())
    callOutside(Call, Found->second);
  if (Callee.isDeclaration())
    return;
  for (auto [Index, Arg] : enumerate(Call.args()))
    if (Index < Callee.arg_size())
      Graph.copy(setOf(Arg), setOf(Callee.getArg(Index)));
    else
      Graph.store(VariableArguments, {}, setOf(Arg));
  Graph.copy(resultOf(Callee), setOf(&Call));
}

void Analysis::addCall(CallBase &Call) {
  auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  if (Call.isInlineAsm() || (Callee && isBuiltinOrIntrinsic(*Callee)))
    return addBuiltin(Call);
  if (Callee)
    return addCallOf(*Callee, Call);
  for (Value *Arg : Call.args())
    setOf(Arg);
  Graph.forEach(setOf(Call.getCalledOperand()), [this, &Call](Address Target) {
    if (Function *F = functionAt(Target))
      addCallOf(*F, Call);
    else if (std::optional<Border> Outside = Origins[Target.Base].Outside)
      callOutside(Call, behind(*Outside));
  });
}

void Analysis::addInstruction(Instruction &I) {
  if (auto *Call = dyn_cast<CallBase>(&I))
    return addCall(*Call);
  if (auto *Alloca = dyn_cast<AllocaInst>(&I)) {
    uint64_t Size =
        Alloca->isArrayAllocation() ? 0 : sizeOf(Alloca->getAllocatedType());
    return Graph.add(setOf(&I), {newObject({&I}, Size, false), 0});
  }
  if (isa<LoadInst>(I))
    return Graph.load(setOf(I.getOperand(0)), spanOf(I.getType()), setOf(&I));
  if (isa<StoreInst>(I))
    return Graph.store(setOf(I.getOperand(1)),
                       spanOf(I.getOperand(0)->getType()),
                       setOf(I.getOperand(0)));
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I)) {
    Value *New = I.getOperand(I.getNumOperands() - 1);
    Set Pointer = setOf(I.getOperand(0));
    Graph.load(Pointer, spanOf(New->getType()), setOf(&I));
    blur(setOf(New), setOf(&I));
    blur(setOf(&I), setOf(&I));
    return Graph.store(Pointer, spanOf(New->getType()), setOf(&I));
  }
  if (isa<VAArgInst>(I))
    return Graph.load(VariableArguments, {}, setOf(&I));
  if (isa<ReturnInst>(I) && I.getNumOperands())
    return Graph.copy(setOf(I.getOperand(0)), resultOf(*I.getFunction()));
  addOperation(I);
}

bool Analysis::run(BorderMap BorderOf) {
  for (GlobalVariable &GV : M.globals()) {
    if (isCompilerData(GV))
      continue;
    addVariable(GV);
    if (std::optional<Border> Outside = BorderOf(GV))
      Graph.copy(setOf(&GV), behind(*Outside));
  }
  for (Function &F : M) {
    Graph.add(setOf(&F), {newObject({&F}, 0, true), Anywhere});
    if (std::optional<Border> Outside = isKernel(F) ? Host : BorderOf(F)) {
      Set Held = behind(*Outside);
      callFromOutside(F, Held);
      if (F.isDeclaration() || F.isWeakForLinker())
        Leaving[&F] = Held;
    }
  }
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      addInstruction(I);
  while (!NewConstants.empty())
    addOperation(*NewConstants.pop_back_val());
  return Graph.solve();
}

} // namespace

std::unique_ptr<PointsTo> PointsTo::compute(Module &M, BorderMap BorderOf) {
  constexpr uint64_t StepsPerModule = 1 << 23, StepsPerInstruction = 128;
  auto Result = std::make_unique<Analysis>(
      M, StepsPerModule + StepsPerInstruction * M.getInstructionCount());
  return Result->run(BorderOf) ? std::move(Result) : nullptr;
}

} // namespace spirv_bridge
