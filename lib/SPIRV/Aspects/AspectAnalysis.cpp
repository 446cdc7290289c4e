// One walk over the module builds a graph of who refers to whom and notes where
// each aspect arises. A breadth-first search per aspect, against the edges,
// then reaches everything that needs it. So recursion is no special case, the
// time is linear for each aspect present, and call chains are the shortest
// there are.
//
// A function depends on those that it calls, on those whose address it mentions
// (also through an initializer), and, if it calls through a pointer, on every
// address-taken function of that type.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Aspects/AspectAnalysis.h"
#include "Support/Failure.h"
#include "Support/ReadableName.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace spirv_bridge {

/// Keeps the warnings of a deep graph from growing with its square.
static constexpr unsigned MaxChainSteps = 64;

/// The others are not translated.
static SmallSetVector<const BasicBlock *, 16>
reachableBlocks(const Function &F) {
  SmallSetVector<const BasicBlock *, 16> Blocks;
  if (!F.empty())
    Blocks.insert(&F.front());
  for (size_t Next = 0; Next < Blocks.size(); ++Next)
    Blocks.insert(succ_begin(Blocks[Next]), succ_end(Blocks[Next]));
  return Blocks;
}

AspectAnalysis::AspectAnalysis(const Module &M)
    : HasMarks(M.getNamedMetadata(TypeAspectsName)) {
  CodeNeeds Code(M);
  for (const Function &F : M)
    nodeFor(&F);
  // Scanning a node may append others.
  for (NodeId Id = 0; Id < Nodes.size(); ++Id) {
    if (const Function *F = functionAt(Id))
      scanFunction(Id, *F, Code);
    else if (auto *Holder = dyn_cast<const Constant *>(Nodes[Id].Is))
      for (const Value *Part : Holder->operands())
        addReference(Id, *Part);
  }
  // A type has a node only if something calls it indirectly.
  for (const Function &F : M)
    if (auto Targets = Ids.find(F.getFunctionType());
        Targets != Ids.end() &&
        (F.hasFnAttribute("referenced-indirectly") ||
         F.hasAddressTaken(nullptr, false, true, /*IgnoreLLVMUsed=*/true)))
      Nodes[Ids.at(&F)].Users.push_back(Targets->second);
  for (const auto &[Which, From] : Declaring)
    spread(Declared[Which], From);
  findUses();
}

AspectAnalysis::NodeId AspectAnalysis::nodeFor(Subject Is) {
  auto [Entry, IsNew] = Ids.try_emplace(Is, Nodes.size());
  if (IsNew)
    Nodes.push_back({Is, {}});
  return Entry->second;
}

const Function *AspectAnalysis::functionAt(NodeId Id) const {
  return dyn_cast_or_null<Function>(dyn_cast<const Constant *>(Nodes[Id].Is));
}

void AspectAnalysis::addReference(NodeId From, const Value &To) {
  if (!isa<Constant>(To) || isa<ConstantData>(To))
    return;
  NodeId Id = nodeFor(cast<Constant>(&To));
  auto &Users = Nodes[Id].Users;
  if (Users.empty() || Users.back() != From)
    Users.push_back(From);
}

void AspectAnalysis::scanFunction(NodeId Id, const Function &F,
                                  CodeNeeds &Code) {
  AspectList Own;
  if (!F.isDeclaration())
    Code.addSignature(Own, F);
  for (const BasicBlock *Block : reachableBlocks(F))
    for (const Instruction &I : *Block) {
      Code.addInstruction(Own, I);
      for (const Value *Operand : I.operands())
        addReference(Id, *Operand);
      if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->isIndirectCall()) {
        NodeId Targets = nodeFor(Call->getFunctionType());
        Nodes[Targets].Users.push_back(Id);
      }
    }
  for (Aspect Which : Own)
    InCode[Which].push_back(Id);

  auto Note = [&](Sources &Into, const spv::AspectMarks &Marks) {
    HasMarks = true;
    AspectList Marked;
    addAspects(Marked, Marks);
    for (Aspect Which : Marked)
      Into[Which].push_back(Id);
  };
  if (auto Marks = readMarks(F, UsedAspectsName))
    Note(Marks->empty() || Marks->front().Name.empty() ? MarkedFlat
                                                       : MarkedInPairs,
         *Marks);
  if (auto Marks = readMarks(F, DeclaredAspectsName)) {
    Note(Declaring, *Marks);
    WithDeviceHas.push_back(Id);
  }
}

void AspectAnalysis::spread(Routes &Reached, ArrayRef<NodeId> From) const {
  std::vector<NodeId> Queue;
  for (NodeId Source : From)
    if (Reached.try_emplace(Source, Source).second)
      Queue.push_back(Source);
  for (size_t Next = 0; Next < Queue.size(); ++Next)
    for (NodeId User : Nodes[Queue[Next]].Users)
      if (Reached.try_emplace(User, Queue[Next]).second)
        Queue.push_back(User);
}

void AspectAnalysis::findUses() {
  for (auto &[Which, From] : MarkedFlat)
    append_range(InCode[Which], From);
  for (const auto &[Which, From] : InCode)
    spread(Used[Which], From);
  // A list of pairs has been propagated already. It is news only where nothing
  // beneath the function explains it, be that a use or a mere declaration.
  for (const auto &[Which, From] : MarkedInPairs) {
    DenseSet<NodeId> Inherits;
    for (NodeId Id : From)
      for (NodeId User : Nodes[Id].Users)
        if (User != Id)
          Inherits.insert(User);
    SmallVector<NodeId> Deepest, Rest;
    for (NodeId Id : From)
      if (!Declared[Which].contains(Id))
        (Inherits.contains(Id) ? Rest : Deepest).push_back(Id);
    spread(Used[Which], Deepest);
    spread(Used[Which], Rest);
  }
}

AspectList AspectAnalysis::required(const Function &F) const {
  AspectList Needs;
  NodeId Id = Ids.lookup(&F);
  for (const auto *Found : {&Used, &Declared})
    for (const auto &[Which, Reached] : *Found)
      if (Reached.contains(Id))
        addAspect(Needs, Which);
  sort(Needs);
  return Needs;
}

/// DPC++ puts a lambda's list on both its call operator and the kernel.
bool AspectAnalysis::repeatsKernelsList(NodeId Id) const {
  const Function &F = *functionAt(Id);
  return F.getCallingConv() != CallingConv::SPIR_KERNEL &&
         any_of(Nodes[Id].Users, [&](NodeId User) {
           const Function *Caller = functionAt(User);
           return Caller &&
                  Caller->getCallingConv() == CallingConv::SPIR_KERNEL &&
                  Caller->getMetadata(DeclaredAspectsName) ==
                      F.getMetadata(DeclaredAspectsName);
         });
}

std::string AspectAnalysis::describeChain(const Routes &Ways,
                                          NodeId Start) const {
  std::string Chain = readableName(*functionAt(Start));
  unsigned Steps = 0;
  for (NodeId Id = Start; Ways.at(Id) != Id;) {
    Id = Ways.at(Id);
    if (++Steps > MaxChainSteps)
      return Chain + " -> ...";
    if (const Function *F = functionAt(Id))
      Chain += " -> " + readableName(*F);
    else if (isa<FunctionType *>(Nodes[Id].Is))
      Chain += " -> (indirect call)";
  }
  return Chain;
}

void AspectAnalysis::warnOfMismatches(const CommonOptions &Opts) const {
  for (NodeId Id : WithDeviceHas) {
    if (repeatsKernelsList(Id))
      continue;
    const Function &F = *functionAt(Id);
    spv::AspectMarks Listed = *readMarks(F, DeclaredAspectsName);
    for (const auto &[Which, Ways] : Used)
      if (Ways.contains(Id) && !listsAspect(Listed, Which))
        Opts.warn(locate(F, "uses aspect '" + nameOf(Which) +
                                "', which its sycl::device_has list leaves "
                                "out; call chain: " +
                                describeChain(Ways, Id)));
  }
}

} // namespace spirv_bridge
