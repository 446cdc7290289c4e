// Cuts a module down to some of its kernels, so that a driver never meets what
// their neighbours need. Ids keep their numbers; instructions are only left
// out.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/ModuleInfo.h"

#include "Binary/Failure.h"
#include "Binary/Filter.h"

namespace spirv_bridge::core {
namespace {

using spv::Capability;
using spv::Instruction;
using spv::Op;

class Extractor {
public:
  Extractor(const ModuleIndex &Index,
            const std::vector<const KernelInfo *> &Wanted)
      : Index(Index), Copy(Index.binary()), Live(Index.units().size()) {
    std::vector<uint32_t> Pending = Index.pinned();
    for (const KernelInfo *Kernel : Wanted) {
      Names.insert(Kernel->Name);
      Pending.push_back(*Index.unitOf(Kernel->Function));
    }
    Usage Used;
    while (!Pending.empty()) {
      const uint32_t Next = Pending.back();
      Pending.pop_back();
      if (Live[Next])
        continue;
      Live[Next] = true;
      const ModuleIndex::Unit &Reached = Index.units()[Next];
      Used |= Reached.Own;
      Pending.insert(Pending.end(), Reached.References.begin(),
                     Reached.References.end());
    }
    Needed = Index.declarationsFor(Used);
  }

  Image run() {
    for (const Capability Each : Needed.Capabilities)
      Copy.write(Op::Capability, {spv::Word(Each)});
    uint32_t NextUnit = 0;
    for (Instruction Inst = *Index.binary().begin();
         Inst != *Index.binary().end();) {
      if (Inst == Index.units()[NextUnit].First) {
        if (Live[NextUnit])
          copyUnit(Index.units()[NextUnit]);
        Inst = Index.units()[NextUnit++].End;
        continue;
      }
      if (keeps(Inst))
        Copy.copy(Inst);
      Inst = Inst.next();
    }
    return {spv::withoutDeadReferences(Copy.Words,
                                       [&](spv::Id Id) { return isLive(Id); }),
            std::move(SpecIds)};
  }

private:
  bool isLive(spv::Id Id) const {
    const auto Unit = Index.unitOf(Id);
    return (!Unit || Live[*Unit]) && !Index.isNonSemantic(Index.definition(Id));
  }

  void copyUnit(const ModuleIndex::Unit &Kept) {
    for (Instruction Inst = Kept.First; Inst != Kept.End; Inst = Inst.next())
      if (!Index.isNonSemantic(Inst))
        Copy.copy(Inst);
    if (spv::lookup(Kept.First.opcode()))
      if (const auto SpecId = Index.decorations(Kept.First.result()).SpecId)
        SpecIds.insert(*SpecId);
  }

  /// For the instructions outside all units.
  bool keeps(Instruction Inst) const {
    switch (Inst.opcode()) {
    case Op::Capability:
      return false;
    case Op::Extension:
      return Needed.Extensions.contains(Inst.string(1));
    case Op::ExtInstImport:
      return !Index.isNonSemantic(Inst);
    case Op::EntryPoint:
      return Names.contains(Inst.string(3));
    default:
      return true;
    }
  }

  const ModuleIndex &Index;
  spv::ModuleCopy Copy;
  std::set<std::string_view> Names;
  std::vector<bool> Live;
  Declarations Needed;
  std::set<uint32_t> SpecIds;
};

} // namespace

Image ModuleInfo::extract(const std::vector<const KernelInfo *> &Wanted) const {
  try {
    return Extractor(Index, Wanted).run();
  } catch (const Failure &Cause) {
    throw Failure(std::string("invalid SPIR-V: ") + Cause.what());
  }
}

} // namespace spirv_bridge::core
