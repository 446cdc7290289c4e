// Finds a pointee type for each of LLVM's opaque pointers.
//
// Each pointer value has a node that stands for what it points to: unknown, a
// type, or a pointer with a node of its own. Allocations, attributes and
// mangled names fix nodes first. Then one walk unifies nodes as each
// instruction would like them, and the first wish wins. What stays unknown is
// i8.
//
// Each answer is a guess, and any is correct: the writer casts wherever an
// operand's type is not the one it needs, and where a pointee gives a size it
// takes only a KnownPointee. Good answers spare casts and keep signatures
// meaningful. So chains are simply cut at a fixed depth, and pointers inside
// aggregates point to i8. Pipe storage, which cannot be cast, is the exception.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_WRITER_POINTEETYPES_H
#define SPIRV_BRIDGE_WRITER_POINTEETYPES_H

#include "Writer/Callees.h"
#include "Writer/PipeStorage.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Attributes.h"

#include <vector>

namespace llvm {
class FunctionType;
class GEPOperator;
class Instruction;
class PHINode;
} // namespace llvm

namespace spirv_bridge {

class PointeeTypes {
public:
  /// A phi cannot cast its own operands, so this adds bitcasts for it to M.
  /// If Untyped, only pointers that SPV_KHR_untyped_pointers cannot replace
  /// get a pointee.
  PointeeTypes(llvm::Module &M, const Callees &Known, ModuleClasses &Classes,
               bool Untyped);

  /// V's type, with TypedPointerTypes for pointers.
  llvm::Type *typeOf(const llvm::Value *V);
  llvm::FunctionType *signature(const llvm::Function &F);
  /// The signature of a function that is called through a pointer, which
  /// caller and callee can each work out alone.
  llvm::FunctionType *portableSignature(llvm::FunctionType *Ty,
                                        llvm::AttributeList Attrs);
  /// Ty in the form that typeOf gives, so that equal types compare equal.
  llvm::Type *canonical(llvm::Type *Ty);
  /// In the same form, the member that Path leads to.
  llvm::Type *memberType(llvm::Type *Aggregate, llvm::ArrayRef<unsigned> Path);
  /// In the same form, what GEP points to.
  llvm::Type *elementType(const llvm::GEPOperator &GEP);

private:
  using NodeRef = uint32_t;
  struct Node {
    NodeRef Parent;
    /// If Ty is a pointer or a vector of them, what that points to.
    NodeRef Inner = 0;
    /// Null while unknown.
    llvm::Type *Ty = nullptr;
    /// The type of the value that has this node, once all wishes are in.
    llvm::Type *Resolved = nullptr;
  };

  NodeRef makeNode(llvm::Type *Ty = nullptr, NodeRef Inner = 0);
  NodeRef nodeOf(const llvm::Value *Pointer);
  NodeRef nodeOfReturn(const llvm::Function &F);
  NodeRef nodeHolding(const llvm::Value *V);
  NodeRef find(NodeRef N);
  void unify(NodeRef A, NodeRef B);
  void wish(const llvm::Value *Pointer, llvm::Type *Pointee);
  void wishSame(const llvm::Value *A, const llvm::Value *B);
  llvm::Type *resolve(llvm::Type *Pointer, NodeRef Pointee, unsigned Depth = 0);
  llvm::Type *fixedPointee(const llvm::Value *Pointer);
  bool staysTyped(const llvm::Value *Pointer, llvm::Type *Pointee) const;

  void seed(const llvm::Function &F, ModuleClasses &Classes);
  void visit(const llvm::Instruction &I);
  void visitCall(const llvm::CallInst &Call);
  void castIncoming(llvm::PHINode &Phi);

  const Callees &Known;
  bool Untyped, HasDebugInfo, IsSettled = false;
  /// Filled only if Untyped.
  llvm::DenseSet<const llvm::Value *> WithLifetime;
  const MemberTypes PipeMembers;
  /// Node 0 stands for no node.
  std::vector<Node> Nodes = {{0}};
  llvm::DenseMap<const llvm::Value *, NodeRef> ValueNodes, ReturnNodes;
  llvm::DenseMap<const llvm::Function *, llvm::FunctionType *> Signatures;
};

/// Pointer, which may be a vector of pointers or already typed, to Pointee.
llvm::Type *pointingTo(llvm::Type *Pointer, llvm::Type *Pointee);
/// The pointer that a marker of a lifetime takes.
const llvm::Value *lifetimeObject(const llvm::CallInst &Marker);
/// Null unless Ty is a TypedPointerType or a vector of them.
llvm::Type *pointeeOf(llvm::Type *Ty);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_WRITER_POINTEETYPES_H
