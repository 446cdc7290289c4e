// What each function reaches through calls, addresses and initialisers.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_WRITER_REFERENCEGRAPH_H
#define SPIRV_BRIDGE_WRITER_REFERENCEGRAPH_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"

#include <vector>

namespace llvm {
class Constant;
class Function;
class GlobalVariable;
class Module;
} // namespace llvm

namespace spirv_bridge {

/// A search per kernel would be quadratic where many kernels share a deep call
/// graph, and a set per function where many functions each add a variable. So a
/// function that reaches few variables is summarised by them, and a search goes
/// only through the others.
class ReferenceGraph {
public:
  /// Marks spread from the Marked functions to all that reach them.
  ReferenceGraph(const llvm::Module &M,
                 const llvm::DenseSet<const llvm::Function *> &Marked);

  /// In the module's order.
  llvm::SmallVector<const llvm::GlobalVariable *>
  variablesOf(const llvm::Function &F) const;
  bool reachesMark(const llvm::Function &F) const;

  struct Node {
    const llvm::Constant *Value;
    llvm::SmallVector<Node *, 2> Targets;
    /// Indices of the variables reached; meaningless if IsLarge.
    llvm::SmallVector<unsigned, 2> Summary;
    bool IsLarge = false, IsMarked = false;
  };

private:
  void addReferrers(Node &Target);
  void summarise(llvm::ArrayRef<Node *> Component);

  /// Variables, then functions, then a root that refers to all.
  std::vector<Node> Nodes;
  llvm::DenseMap<const llvm::Constant *, Node *> NodeOf;
};

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_WRITER_REFERENCEGRAPH_H
