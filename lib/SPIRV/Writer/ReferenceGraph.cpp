// Builds the graph from use lists and summarises it bottom-up.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Writer/ReferenceGraph.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using Node = spirv_bridge::ReferenceGraph::Node;

template <> struct llvm::GraphTraits<Node *> {
  using NodeRef = Node *;
  using ChildIteratorType = Node **;
  static NodeRef getEntryNode(Node *N) { return N; }
  // NOLINTBEGIN(readability-identifier-naming): LLVM's interface
  static Node **child_begin(Node *N) { return N->Targets.begin(); }
  static Node **child_end(Node *N) { return N->Targets.end(); }
  // NOLINTEND(readability-identifier-naming)
};

namespace spirv_bridge {

constexpr size_t LargestSummary = 32;

ReferenceGraph::ReferenceGraph(const Module &M,
                               const DenseSet<const Function *> &Marked) {
  Nodes.reserve(M.global_size() + M.size() + 1);
  for (const GlobalVariable &GV : M.globals()) {
    unsigned Index = Nodes.size();
    NodeOf[&GV] = &Nodes.emplace_back(Node{&GV, {}, {Index}});
  }
  for (const Function &F : M)
    if (!F.isDeclaration())
      NodeOf[&F] =
          &Nodes.emplace_back(Node{&F, {}, {}, false, Marked.contains(&F)});
  Node &Root = Nodes.emplace_back();
  for (Node &N : drop_end(Nodes)) {
    Root.Targets.push_back(&N);
    addReferrers(N);
  }
  for (auto Component = scc_begin(&Root); !Component.isAtEnd(); ++Component)
    summarise(*Component);
}

void ReferenceGraph::addReferrers(Node &Target) {
  SmallSetVector<const Value *, 8> Holders;
  Holders.insert(Target.Value);
  for (size_t I = 0; I < Holders.size(); ++I)
    for (const User *U : Holders[I]->users()) {
      if (const auto *Inst = dyn_cast<Instruction>(U))
        U = Inst->getParent() ? Inst->getFunction() : nullptr;
      if (Node *Referrer = NodeOf.lookup(dyn_cast_or_null<GlobalObject>(U))) {
        if (Referrer->Targets.empty() || Referrer->Targets.back() != &Target)
          Referrer->Targets.push_back(&Target);
      } else if (isa_and_nonnull<ConstantExpr, ConstantAggregate>(U)) {
        Holders.insert(U);
      }
    }
}

void ReferenceGraph::summarise(ArrayRef<Node *> Component) {
  Node All{};
  auto Add = [&](const Node *N) {
    All.IsMarked |= N->IsMarked;
    All.IsLarge |= N->IsLarge;
    for (unsigned Variable : N->Summary)
      if (!All.IsLarge && !is_contained(All.Summary, Variable)) {
        All.Summary.push_back(Variable);
        All.IsLarge = All.Summary.size() > LargestSummary;
      }
  };
  for (const Node *N : Component) {
    Add(N);
    for_each(N->Targets, Add);
  }
  for (Node *N : Component) {
    N->IsMarked = All.IsMarked;
    N->IsLarge = All.IsLarge;
    if (!All.IsLarge)
      N->Summary = All.Summary;
  }
}

SmallVector<const GlobalVariable *>
ReferenceGraph::variablesOf(const Function &F) const {
  SmallVector<unsigned> Found;
  SmallSetVector<const Node *, 8> Reached;
  Reached.insert(NodeOf.lookup(&F));
  for (size_t I = 0; I < Reached.size(); ++I) {
    // A large variable's summary still holds the variable itself.
    append_range(Found, Reached[I]->Summary);
    if (const Node *N = Reached[I]; N->IsLarge)
      Reached.insert(N->Targets.begin(), N->Targets.end());
  }
  sort(Found);
  Found.erase(llvm::unique(Found), Found.end());
  SmallVector<const GlobalVariable *> Variables;
  for (unsigned Index : Found)
    Variables.push_back(cast<GlobalVariable>(Nodes[Index].Value));
  return Variables;
}

bool ReferenceGraph::reachesMark(const Function &F) const {
  return NodeOf.lookup(&F)->IsMarked;
}

} // namespace spirv_bridge
