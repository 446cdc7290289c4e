// Cuts a module down to some of its kernels, so that a driver never meets what
// their neighbours need. Ids keep their numbers; instructions are only left
// out.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/ModuleInfo.h"

#include "Binary/Failure.h"

#include <algorithm>

namespace spirv_bridge::runtime::detail {
namespace {

using spv::Capability;
using spv::Instruction;
using spv::Op;

/// Each capability stays only while something uses the feature beside it.
constexpr std::pair<Capability, Features> Optional[] = {
    {Capability::Float64, feature::DoubleType},
    {Capability::Float16, feature::HalfValue},
    {Capability::Float16Buffer, feature::HalfType},
    {Capability::AtomicFloat16AddEXT, feature::HalfArithmetic},
    {Capability::AtomicFloat16MinMaxEXT, feature::HalfArithmetic},
    {Capability::Int64Atomics, feature::Atomic64},
    {Capability::AtomicFloat64AddEXT, feature::Atomic64},
    {Capability::AtomicFloat64MinMaxEXT, feature::Atomic64},
    {Capability::ImageBasic, feature::ImageType},
    {Capability::ImageReadWrite, feature::ImageType},
    {Capability::ImageMipmap, feature::ImageType},
    {Capability::LiteralSampler, feature::ImageType},
    {Capability::Sampled1D, feature::ImageType},
    {Capability::Image1D, feature::ImageType},
    {Capability::SampledBuffer, feature::ImageType},
    {Capability::ImageBuffer, feature::ImageType},
    {Capability::HWThreadQueryINTEL, feature::HWThreads},
};

class Extractor {
public:
  Extractor(const ModuleIndex &Index,
            const std::vector<const KernelInfo *> &Wanted)
      : Index(Index), Live(Index.units().size()) {
    std::vector<uint32_t> Pending = Index.pinned();
    for (const KernelInfo *Kernel : Wanted) {
      Names.insert(Kernel->Name);
      Functions.insert(Kernel->Function);
      Pending.push_back(*Index.unitOf(Kernel->Function));
    }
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
  }

  Image run() {
    const auto Header = Index.binary().words().first(spv::HeaderWords);
    Result.Words.assign(Header.begin(), Header.end());
    writeCapabilities();
    uint32_t NextUnit = 0;
    for (Instruction Inst = *Index.binary().begin();
         Inst != *Index.binary().end();) {
      if (Inst == Index.units()[NextUnit].First) {
        if (Live[NextUnit])
          writeUnit(Index.units()[NextUnit]);
        Inst = Index.units()[NextUnit++].End;
        continue;
      }
      writeOutsideUnits(Inst);
      Inst = Inst.next();
    }
    return std::move(Result);
  }

private:
  bool isLive(spv::Id Id) const {
    const auto Unit = Index.unitOf(Id);
    return (!Unit || Live[*Unit]) && !Index.isNonSemantic(Index.definition(Id));
  }

  void write(Op Opcode, std::span<const spv::Word> Operands) {
    Result.Words.push_back(spv::Word(Operands.size() + 1) << 16 |
                           spv::Word(Opcode));
    Result.Words.insert(Result.Words.end(), Operands.begin(), Operands.end());
  }

  void copy(Instruction Inst) { write(Inst.opcode(), Inst.from(1)); }

  /// Copies an instruction that ends in a list, without the dead items.
  void copyFiltered(Instruction Inst, unsigned ListStart, unsigned ItemWords) {
    std::vector<spv::Word> Operands;
    for (unsigned I = 1; I < ListStart; ++I)
      Operands.push_back(Inst[I]);
    for (unsigned I = ListStart; I < Inst.size(); I += ItemWords)
      if (isLive(Inst[I]))
        for (unsigned Part = 0; Part < ItemWords; ++Part)
          Operands.push_back(Inst[I + Part]);
    write(Inst.opcode(), Operands);
  }

  void writeCapabilities() {
    std::vector<Capability> Pending;
    for (const Instruction Inst : Index.preamble())
      if (Inst.opcode() == Op::Capability)
        Pending.push_back(Capability(Inst[1]));
    std::set<Capability> Seen;
    std::set<spv::Extension> StillNeeded;
    for (size_t I = 0; I < Pending.size(); ++I) {
      const Capability Next = Pending[I];
      if (!Seen.insert(Next).second)
        continue;
      const spv::Token *Known = spv::lookup(Next);
      const bool Unused = std::ranges::any_of(Optional, [&](const auto &Row) {
        return Row.first == Next && !(Used & Row.second);
      });
      if (Known)
        (Unused ? DeadExtensions : StillNeeded)
            .insert(Known->extensions().begin(), Known->extensions().end());
      if (!Unused) {
        write(Op::Capability, std::array{spv::Word(Next)});
        continue;
      }
      // The module may rely on what it implied: Int64Atomics declares Int64.
      Pending.insert(Pending.end(), Known->capabilities().begin(),
                     Known->capabilities().end());
      if (Next == Capability::Float16)
        Pending.push_back(Capability::Float16Buffer);
    }
    for (const spv::Extension Needed : StillNeeded)
      DeadExtensions.erase(Needed);
  }

  void writeUnit(const ModuleIndex::Unit &Kept) {
    for (Instruction Inst = Kept.First; Inst != Kept.End; Inst = Inst.next())
      if (!Index.isNonSemantic(Inst))
        copy(Inst);
    if (spv::lookup(Kept.First.opcode()))
      if (const auto SpecId = Index.decorations(Kept.First.result()).SpecId)
        Result.SpecIds.insert(*SpecId);
  }

  bool keeps(Instruction Inst) const {
    switch (Inst.opcode()) {
    case Op::Capability:
      return false;
    case Op::Extension: {
      const auto Known = spv::parseExtension(Inst.string(1));
      return !Known || !DeadExtensions.contains(*Known);
    }
    case Op::ExtInstImport:
      return !Index.isNonSemantic(Inst);
    case Op::ExecutionMode:
    case Op::ExecutionModeId:
      return Functions.contains(Inst[1]);
    case Op::Name:
    case Op::MemberName:
    case Op::Decorate:
    case Op::DecorateId:
    case Op::DecorateString:
    case Op::MemberDecorate:
    case Op::MemberDecorateString:
    case Op::TypeForwardPointer:
      return isLive(Inst[1]);
    default:
      return true;
    }
  }

  void writeOutsideUnits(Instruction Inst) {
    if (Inst.opcode() == Op::EntryPoint) {
      if (Names.contains(Inst.string(3)))
        copyFiltered(Inst, 3 + spv::wordsOf(Inst.string(3)), 1);
    } else if (Inst.opcode() == Op::GroupDecorate) {
      copyFiltered(Inst, 2, 1);
    } else if (Inst.opcode() == Op::GroupMemberDecorate) {
      copyFiltered(Inst, 2, 2);
    } else if (keeps(Inst)) {
      copy(Inst);
    }
  }

  const ModuleIndex &Index;
  std::set<std::string_view> Names;
  std::set<spv::Id> Functions;
  std::vector<bool> Live;
  Features Used = 0;
  std::set<spv::Extension> DeadExtensions;
  Image Result;
};

} // namespace

Image ModuleInfo::extract(const std::vector<const KernelInfo *> &Wanted) const {
  try {
    return Extractor(Index, Wanted).run();
  } catch (const Failure &Cause) {
    throw exception(errc::invalid,
                    std::string("invalid SPIR-V: ") + Cause.what());
  }
}

} // namespace spirv_bridge::runtime::detail
