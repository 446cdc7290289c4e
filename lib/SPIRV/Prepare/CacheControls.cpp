// IR puts cache controls on an access, and SPIR-V on the pointer that it uses.
// So each such access gets a pointer of its own.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Metadata/Topics.h"
#include "Prepare/Passes.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// Lists {decoration, cache level, control, number of the operand}.
constexpr StringLiteral AccessControlsKind =
    "spirv.DecorationCacheControlINTEL";

void moveToPointers(Instruction &Access, const MDNode &List) {
  LLVMContext &Context = Access.getContext();
  SmallMapVector<unsigned, SmallVector<Metadata *, 2>, 2> ByOperand;
  for (unsigned I = 0; I != List.getNumOperands(); ++I) {
    const MDNode *Node = nodeAt(List, I);
    std::optional<uint64_t> Operand = Node ? integerAt(*Node, 3) : std::nullopt;
    if (!Operand || *Operand >= Access.getNumOperands() ||
        !Access.getOperand(*Operand)->getType()->isPointerTy() ||
        isa<PHINode>(Access))
      fail(Access, "each node of !" + AccessControlsKind +
                       " must end with the number of a pointer operand");
    auto &Controls = ByOperand[*Operand];
    Controls.insert(
        Controls.begin(),
        MDNode::get(Context, {Node->getOperand(0), Node->getOperand(1),
                              Node->getOperand(2)}));
  }
  for (auto &[Operand, Controls] : ByOperand) {
    Instruction *Pointer = isolatePointer(Access.getOperand(Operand), Access,
                                          Access.getOperandUse(Operand));
    Pointer->setMetadata(DecorationsKind, MDNode::get(Context, Controls));
    Access.setOperand(Operand, Pointer);
  }
}

} // namespace

Instruction *isolatePointer(Value *Pointer, Instruction &Place,
                            const Use &Access) {
  IRBuilder<NoFolder> B(&Place);
  // With the accessed type, no cast comes between the alias and its user.
  Type *Pointee = getLoadStorePointerOperand(Access.getUser()) == Access
                      ? getLoadStoreType(Access.getUser())
                      : B.getInt8Ty();
  return B.Insert(GetElementPtrInst::Create(Pointee, Pointer, B.getInt32(0)));
}

void prepareCacheControls(Module &M, const WriteOptions &Opts) {
  if (!Opts.allows(spv::Extension::SPV_INTEL_cache_controls))
    return;
  // A kind that the context has never seen spares the walk.
  SmallVector<StringRef, 64> Kinds;
  M.getMDKindNames(Kinds);
  unsigned Kind = find(Kinds, AccessControlsKind) - Kinds.begin();
  if (Kind == Kinds.size())
    return;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (const MDNode *List = I.getMetadata(Kind)) {
        moveToPointers(I, *List);
        I.setMetadata(Kind, nullptr);
      }
}

} // namespace spirv_bridge
