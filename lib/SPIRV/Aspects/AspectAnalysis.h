// The aspects that each function needs, over the static call graph.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_ASPECTS_ASPECTANALYSIS_H
#define SPIRV_BRIDGE_ASPECTS_ASPECTANALYSIS_H

#include "Aspects/CodeNeeds.h"
#include "spirv-bridge/Options.h"

#include "llvm/ADT/PointerUnion.h"

#include <map>

namespace spirv_bridge {

class AspectAnalysis {
public:
  explicit AspectAnalysis(const llvm::Module &M);

  /// What F and all that it can reach use or declare, in ascending order.
  AspectList required(const llvm::Function &F) const;
  /// Whether the module has any aspect metadata.
  bool hasMarks() const { return HasMarks; }
  /// Warns of each aspect that is used but left out of a `device_has` list.
  void warnOfMismatches(const CommonOptions &Opts) const;

private:
  using NodeId = unsigned;
  /// A function, another constant that may hold a function's address, or the
  /// type that stands for the targets of an indirect call.
  using Subject =
      llvm::PointerUnion<const llvm::Constant *, llvm::FunctionType *>;
  struct Node {
    Subject Is;
    llvm::SmallVector<NodeId, 2> Users;
  };
  /// For each node that reaches a source, the next node on a shortest way
  /// there. A source is its own next node.
  using Routes = llvm::DenseMap<NodeId, NodeId>;
  using Sources = std::map<Aspect, llvm::SmallVector<NodeId>>;

  NodeId nodeFor(Subject Is);
  void addReference(NodeId From, const llvm::Value &To);
  void scanFunction(NodeId Id, const llvm::Function &F, CodeNeeds &Code);
  void spread(Routes &Reached, llvm::ArrayRef<NodeId> From) const;
  void findUses();
  const llvm::Function *functionAt(NodeId Id) const;
  bool repeatsKernelsList(NodeId Id) const;
  std::string describeChain(const Routes &Ways, NodeId Start) const;

  std::vector<Node> Nodes;
  llvm::DenseMap<Subject, NodeId> Ids;
  Sources InCode, MarkedFlat, MarkedInPairs, Declaring;
  std::map<Aspect, Routes> Used, Declared;
  llvm::SmallVector<NodeId> WithDeviceHas;
  bool HasMarks;
};

} // namespace spirv_bridge

#endif
