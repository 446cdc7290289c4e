// SPV_INTEL_memory_access_aliasing: !alias.scope and !noalias, as memory
// operands of loads and stores and as decorations of calls and atomics.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/Opcodes.h"
#include "Builtins/Builtins.h"
#include "Metadata/Topics.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::MemoryAccess;

/// In the order of the memory operands.
constexpr struct {
  unsigned MetadataKind;
  MemoryAccess Bit;
  spv::Decoration Kind;
} Roles[] = {
    {LLVMContext::MD_alias_scope, MemoryAccess::AliasScopeINTELMask,
     spv::Decoration::AliasScopeINTEL},
    {LLVMContext::MD_noalias, MemoryAccess::NoAliasINTELMask,
     spv::Decoration::NoAliasINTEL},
};

} // namespace

Id AliasScopeWriter::scope(const MDNode &Scope) {
  Id &Result = Scopes[&Scope];
  if (Result)
    return Result;
  Id &Domain = Domains[nodeAt(Scope, 1)];
  if (!Domain) {
    Domain = B.newId();
    B.emit(Section::Aliasing, Op::AliasDomainDeclINTEL, Domain);
  }
  Result = B.newId();
  B.emit(Section::Aliasing, Op::AliasScopeDeclINTEL, Result, Domain);
  return Result;
}

Id AliasScopeWriter::list(const MDNode *List) {
  if (!List || !List->getNumOperands() ||
      List->getNumOperands() + 2 > spv::MaxInstructionWords)
    return 0;
  Id &Result = Lists[List];
  if (Result)
    return Result;
  // The verifier has checked the shape of lists and scopes.
  Words Members;
  for (const MDOperand &Scope : List->operands())
    Members.push_back(scope(*cast<MDNode>(Scope)));
  Result = B.newId();
  B.emit(Section::Aliasing, Op::AliasScopeListDeclINTEL, Result, Members);
  return Result;
}

void AliasScopeWriter::addMemoryOperands(const Instruction &I,
                                         MemoryAccess &Mask, Words &Params) {
  for (const auto &Role : Roles)
    if (Id List = list(I.getMetadata(Role.MetadataKind))) {
      Mask |= Role.Bit;
      Params.push_back(List);
    }
}

bool AliasScopeWriter::takesDecoration(const Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  if (!Call)
    return I.isAtomic() && !isa<AtomicCmpXchgInst>(I);
  const Function *Callee = Call->getCalledFunction();
  if (!Callee || Callee->isIntrinsic())
    return false;
  auto [Known, IsNew] = Callees.try_emplace(Callee, true);
  if (IsNew && Callee->isDeclaration())
    if (auto Builtin = classifyBuiltin(Callee->getName()))
      Known->second = spv::isAtomic(Builtin->Opcode);
  return Known->second;
}

void AliasScopeWriter::decorate(const Instruction &I, Id Result) {
  if (!takesDecoration(I))
    return;
  for (const auto &Role : Roles)
    if (const MDNode *Node = I.getMetadata(Role.MetadataKind);
        Node && B.allows(Op::DecorateId))
      if (Id List = list(Node))
        B.decorate(Result, Role.Kind, List);
}

/// Recurs from a list to its scopes to their domains, and no deeper.
MDNode *AliasScopeReader::node(Id Declaration, Op Expected) {
  spv::Instruction Inst = R.definition(Declaration);
  if (Inst.opcode() != Expected)
    fail("id " + Twine(Declaration) + " is not an Op" + spv::nameOf(Expected));
  if (MDNode *Known = Nodes.lookup(Declaration))
    return Known;

  LLVMContext &Context = R.M.getContext();
  SmallVector<Metadata *> Operands;
  if (Expected == Op::AliasScopeListDeclINTEL) {
    for (Id Scope : Inst.from(2))
      Operands.push_back(node(Scope, Op::AliasScopeDeclINTEL));
    return Nodes[Declaration] = MDNode::get(Context, Operands);
  }
  Operands.push_back(nullptr);
  if (Expected == Op::AliasScopeDeclINTEL)
    Operands.push_back(node(Inst[2], Op::AliasDomainDeclINTEL));
  // A name makes it the same scope or domain in every module.
  std::span<const Word> Name = Inst.from(1 + Operands.size());
  spv::Instruction Text = Name.empty() ? spv::Instruction() : R.find(Name[0]);
  if (Text && Text.opcode() == Op::String) {
    Operands[0] = MDString::get(Context, R.string(Name[0]));
    return Nodes[Declaration] = MDNode::get(Context, Operands);
  }
  MDNode *Anonymous = MDNode::getDistinct(Context, Operands);
  Anonymous->replaceOperandWith(0, Anonymous);
  return Nodes[Declaration] = Anonymous;
}

void AliasScopeReader::readMemoryOperands(Instruction &I,
                                          std::span<const Word> Operands) {
  constexpr MemoryAccess EarlierWithOperand =
      MemoryAccess::Aligned | MemoryAccess::MakePointerAvailable |
      MemoryAccess::MakePointerVisible;
  auto Mask = MemoryAccess(Operands[0]);
  unsigned Next = 1 + popcount(Word(Mask) & Word(EarlierWithOperand));
  for (const auto &Role : Roles) {
    if (!hasAny(Mask, Role.Bit))
      continue;
    if (Next >= Operands.size())
      fail("a memory operand lacks its list of alias scopes");
    I.setMetadata(Role.MetadataKind,
                  node(Operands[Next++], Op::AliasScopeListDeclINTEL));
  }
}

void AliasScopeReader::readDecoration(Instruction &I,
                                      const Decoration &Scopes) {
  for (const auto &Role : Roles)
    if (Role.Kind == Scopes.Kind && I.mayReadOrWriteMemory())
      I.setMetadata(Role.MetadataKind,
                    node(Scopes[0], Op::AliasScopeListDeclINTEL));
}

} // namespace spirv_bridge
