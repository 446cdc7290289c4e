// !spirv.Decorations: a list of nodes, each with the number of a decoration and
// its operands.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Builtins.h"
#include "Metadata/Topics.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// IR that was read from SPIR-V says these twice, and a pass that changes the
/// linkage or the flags leaves the list as it was.
bool isSaidByIR(spv::Decoration Kind, const Value &Owner) {
  const auto *Math = dyn_cast<FPMathOperator>(&Owner);
  return Kind == spv::Decoration::LinkageAttributes ||
         (Kind == spv::Decoration::FPFastMathMode && Math &&
          Math->getFastMathFlags().any()) ||
         ((Kind == spv::Decoration::NoSignedWrap ||
           Kind == spv::Decoration::NoUnsignedWrap) &&
          isa<OverflowingBinaryOperator>(Owner));
}

/// DPC++ leaves a cache hint on a kernel's argument as one mask, which is no
/// decoration; the accesses have the real ones.
bool isPackedCacheHint(spv::Decoration Kind, const MDNode &Node,
                       const Value &Owner) {
  return (Kind == spv::Decoration::CacheControlLoadINTEL ||
          Kind == spv::Decoration::CacheControlStoreINTEL) &&
         Node.getNumOperands() == 2 && isa<Function>(Owner);
}

bool isDivisionOrRoot(const Value &Owner) {
  if (auto *Call = dyn_cast<CallInst>(&Owner)) {
    auto Builtin = classifyBuiltin(Call->getCalledOperand()->getName());
    return Builtin && Builtin->Opcode == Op::ExtInst &&
           Builtin->ExtOpcode == spv::OpenCLStd::Sqrt;
  }
  return Operator::getOpcode(&Owner) == Instruction::FDiv;
}

} // namespace

void writeDecorationList(Writer &W, const MDNode &List, const Value &Owner,
                         Id Target) {
  for (unsigned I = 0; I != List.getNumOperands(); ++I) {
    const MDNode *Node = nodeAt(List, I);
    if (!Node)
      fail(Owner, "a list of decorations must hold a node for each");
    auto Kind = spv::Decoration(integerAt(*Node, 0).value_or(~0u));
    // Some producers put Constant on parameters, where it is invalid.
    if (isPackedCacheHint(Kind, *Node, Owner) ||
        (Kind == spv::Decoration::Constant &&
         !isa<GlobalVariable, AllocaInst>(Owner)))
      continue;
    std::optional<Setting> Encoded =
        encodeSetting(W, spv::OperandKind::Decoration, *Node, 0, Owner);
    if (!Encoded || isSaidByIR(Kind, Owner))
      continue;
    if (Kind == spv::Decoration::FPRoundingMode && isDivisionOrRoot(Owner))
      W.B.require(spv::Capability::RoundedDivideSqrtINTEL);
    W.B.decorate(Target, Kind, Encoded->Operands);
  }
}

MDNode *readDecorationList(Reader &R, Id Target) {
  SmallVector<const Decoration *, 4> Sorted(
      make_pointer_range(R.decorations(Target)));
  sort(Sorted, [](const Decoration *A, const Decoration *B) {
    return std::pair(A->Kind, A) < std::pair(B->Kind, B);
  });
  SmallVector<Metadata *, 4> List;
  for (const Decoration *Each : Sorted) {
    const spv::Token *Info = spv::lookup(Each->Kind);
    // Ids mean nothing in IR, and no valid module has the other one.
    if (!Info || takesIds(*Info) ||
        Each->Kind == spv::Decoration::RuntimeAlignedINTEL)
      continue;
    SmallVector<Metadata *, 4> Operands;
    decodeSetting(R, *Info, Each->Operands, Operands);
    List.push_back(MDNode::get(R.M.getContext(), Operands));
  }
  return MDNode::get(R.M.getContext(), List);
}

} // namespace spirv_bridge
