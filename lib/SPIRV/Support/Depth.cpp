// Measures how deep a module's types, constants and metadata are, without
// recursion.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/DeepStack.h"
#include "Support/Failure.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

bool nests(const Type *Ty) { return Ty->getNumContainedTypes() != 0; }
bool nests(const Value *V) { return isa<ConstantAggregate, ConstantExpr>(V); }
auto partsOf(const Type *Ty) { return Ty->subtypes(); }
auto partsOf(const Value *V) { return cast<User>(V)->operands(); }

/// For types, or for constants.
template <typename Node> class Nesting {
public:
  explicit Nesting(StringLiteral What) : What(What) {}

  /// Calls Visit once for each node with parts that Root leads to.
  template <typename Function>
  LLVM_ATTRIBUTE_NOINLINE void check(const Node *Root, Function Visit) {
    if (!nests(Root) || Depths.contains(Root))
      return;
    for (Path.push_back({Root}); !Path.empty();) {
      auto &[Outer, Next, Depth] = Path.back();
      if (Path.size() - 1 + Depth > MaxNesting)
        fail(What + " nests deeper than the limit of " + Twine(MaxNesting));
      auto Parts = partsOf(Outer);
      if (Parts.begin() + Next == Parts.end()) {
        Depths[Outer] = Depth;
        Visit(Path.pop_back_val().Outer);
        continue;
      }
      const Node *Part = Parts.begin()[Next];
      unsigned Known = nests(Part) ? Depths.lookup(Part) : 0;
      if (!Known && nests(Part)) {
        Path.push_back({Part});
        continue;
      }
      Depth = std::max(Depth, Known + 1);
      ++Next;
    }
  }

private:
  struct Step {
    const Node *Outer;
    unsigned Next = 0, Depth = 1;
  };
  StringLiteral What;
  SmallVector<Step> Path;
  DenseMap<const Node *, unsigned> Depths;
};

/// Bounds the depth of any walk that enters each node once. Such a walk may
/// pass through a whole cycle before it leaves it, so the bound is the longest
/// path among the strongly connected components, each counted by its size.
/// This is Tarjan's algorithm.
class Chains {
public:
  void add(const Metadata *Root) {
    const auto *Node = dyn_cast_or_null<MDNode>(Root);
    if (!Node || Numbers.contains(Node))
      return;
    for (enter(*Node); !Path.empty();) {
      if (const MDNode *New = advance(Path.back()))
        enter(*New);
      else
        leave();
    }
  }

  size_t Longest = 0;

private:
  struct Step {
    ArrayRef<MDOperand> Left;
    /// Its own number, and the lowest in its component that it leads to.
    unsigned Number, Lowest;
    /// The longest chain outside the component that it leads to.
    unsigned Beyond = 0;
  };

  void enter(const MDNode &Node) {
    unsigned Number = Numbers[&Node] = Lengths.size();
    Path.push_back({Node.operands(), Number, Number});
    Open.push_back(Number);
    Lengths.push_back(0);
  }

  void reach(Step &From, unsigned Number) {
    if (Lengths[Number])
      From.Beyond = std::max(From.Beyond, Lengths[Number]);
    else
      From.Lowest = std::min(From.Lowest, Number);
  }

  /// The next operand that has not been entered; null at the end.
  const MDNode *advance(Step &Top) {
    for (const MDOperand &Operand : Top.Left) {
      const auto *Next = dyn_cast_or_null<MDNode>(Operand);
      if (!Next)
        continue;
      if (auto Known = Numbers.find(Next); Known != Numbers.end()) {
        reach(Top, Known->second);
        continue;
      }
      Top.Left = {&Operand + 1, Top.Left.end()};
      return Next;
    }
    return nullptr;
  }

  void leave() {
    Step Done = Path.pop_back_val();
    if (Done.Lowest != Done.Number) {
      Path.back().Beyond = std::max(Path.back().Beyond, Done.Beyond);
      return reach(Path.back(), Done.Lowest);
    }
    size_t Size = 1;
    while (Open[Open.size() - Size] != Done.Number)
      ++Size;
    for (unsigned Member : ArrayRef(Open).take_back(Size))
      Lengths[Member] = Size + Done.Beyond;
    Open.pop_back_n(Size);
    Longest = std::max<size_t>(Longest, Lengths[Done.Number]);
    if (!Path.empty())
      reach(Path.back(), Done.Number);
  }

  DenseMap<const MDNode *, unsigned> Numbers;
  /// By number: the longest chain from a node; 0 while its component is open.
  SmallVector<unsigned, 0> Lengths;
  SmallVector<unsigned, 0> Open;
  SmallVector<Step, 0> Path;
};

/// Most nodes are locations that only one instruction names. Each adds one
/// level to what it names in turn, so it needs no entry of its own.
void addLocation(Chains &Found, const MDNode *Location) {
  if (Location)
    for (const MDOperand &Operand : Location->operands())
      Found.add(Operand);
}

void addRecord(Chains &Found, const DbgRecord &Record) {
  addLocation(Found, Record.getDebugLoc().getAsMDNode());
  if (const auto *Label = dyn_cast<DbgLabelRecord>(&Record))
    return Found.add(Label->getRawLabel());
  const auto &Variable = cast<DbgVariableRecord>(Record);
  Found.add(Variable.getRawVariable());
  Found.add(Variable.getRawLocation());
}

size_t longestChain(const Module &M) {
  Chains Found;
  SmallVector<std::pair<unsigned, MDNode *>, 8> Attached;
  auto AddAttached = [&] {
    for (const MDNode *Node : make_second_range(Attached))
      Found.add(Node);
    Attached.clear();
  };
  for (const NamedMDNode &List : M.named_metadata())
    for (const MDNode *Node : List.operands())
      Found.add(Node);
  for (const GlobalObject &Object : M.global_objects()) {
    Object.getAllMetadata(Attached);
    AddAttached();
  }
  for (const Function &F : M) {
    if (any_of(F.getFunctionType()->params(), std::mem_fn(&Type::isMetadataTy)))
      for (const User *Call : F.users())
        for (const Value *Arg : Call->operands())
          if (const auto *Wrapped = dyn_cast<MetadataAsValue>(Arg))
            Found.add(Wrapped->getMetadata());
    const MDNode *LastLocation = nullptr;
    for (const BasicBlock &Block : F)
      for (const Instruction &I : Block) {
        if (const MDNode *Location = I.getDebugLoc().getAsMDNode();
            Location != LastLocation)
          addLocation(Found, LastLocation = Location);
        if (I.hasMetadataOtherThanDebugLoc()) {
          I.getAllMetadataOtherThanDebugLoc(Attached);
          AddAttached();
        }
        if (I.DebugMarker)
          for (const DbgRecord &Record : I.getDbgRecordRange())
            addRecord(Found, Record);
      }
  }
  return Found.Longest;
}

} // namespace

void checkNesting(const Module &M) {
  Nesting<Type> Types("a type");
  Nesting<Value> Constants("a constant");
  auto CheckType = [&](const Type *Ty) {
    if (LLVM_UNLIKELY(nests(Ty)) && !Ty->isVectorTy())
      Types.check(Ty, [](const Type *) {});
  };
  auto CheckConstant = [&](const Value *V) {
    CheckType(V->getType());
    Constants.check(V, [&](const Value *Part) {
      if (const auto *Address = dyn_cast<GEPOperator>(Part))
        CheckType(Address->getSourceElementType());
    });
  };
  for (const GlobalValue &Symbol : M.global_values()) {
    Types.check(Symbol.getValueType(), [](const Type *) {});
    for (const Value *Operand : Symbol.operands())
      if (Operand)
        CheckConstant(Operand);
  }
  for (const Function &F : M) {
    for (const Argument &Param : F.args())
      if (Param.getType()->isPointerTy())
        if (const Type *InMemory = Param.getPointeeInMemoryValueType())
          CheckType(InMemory);
    for (const BasicBlock &Block : F)
      for (const Instruction &I : Block) {
        CheckType(I.getType());
        if (const auto *Variable = dyn_cast<AllocaInst>(&I))
          CheckType(Variable->getAllocatedType());
        else if (const auto *Address = dyn_cast<GetElementPtrInst>(&I))
          CheckType(Address->getSourceElementType());
        for (const Value *Operand : I.operands())
          // The types of other values are checked where they are defined.
          if (isa<Constant>(Operand) &&
              !isa<ConstantInt, ConstantFP, GlobalValue>(Operand))
            CheckConstant(Operand);
      }
  }
}

size_t stackToWalk(const Module &M) {
  // Four times what the verifier of an optimised LLVM takes.
  constexpr size_t PerNode = 512;
  return longestChain(M) * PerNode;
}

} // namespace spirv_bridge
