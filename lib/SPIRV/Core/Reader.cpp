// The parts of the reader's face that need none of its tables.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Reader.h"
#include "Support/Failure.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {

Reader::Reader(const spv::Index &Input, Module &M, const ReadOptions &Opts)
    : Input(Input), Binary(Input.binary()), M(M), Opts(Opts),
      B(M.getContext()) {}

InstructionSet Reader::extInstSet(spv::Id Id) const {
  InstructionSet Set = Input.instructionSet(Id);
  if (Set != InstructionSet::Unknown)
    return Set;
  spv::Instruction Import = definition(Id);
  if (Import.opcode() != spv::Op::ExtInstImport)
    fail("id " + Twine(Id) + " is not an extended instruction set");
  fail("the extended instruction set '" + Twine(Import.string(2)) +
       "' is not supported");
}

const Decoration *Reader::decoration(spv::Id Id, spv::Decoration Kind) const {
  ArrayRef<Decoration> All = decorations(Id);
  const Decoration *Found = std::ranges::find(All, Kind, &Decoration::Kind);
  return Found == All.end() ? nullptr : Found;
}

StringRef Reader::string(spv::Id Id) const {
  spv::Instruction Inst = definition(Id);
  if (Inst.opcode() != spv::Op::String)
    fail("id " + Twine(Id) + " is not a string");
  return Inst.string(2);
}

} // namespace spirv_bridge
