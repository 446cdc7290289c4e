// The parts of the reader's face that need none of its tables.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Reader.h"
#include "Support/Failure.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {

spv::Word Decoration::operator[](unsigned Index) const {
  if (Index >= Operands.size())
    fail("the " + spv::nameOf(Kind) + " decoration of id " + Twine(Target) +
         " has too few operands");
  return Operands[Index];
}

std::string_view Decoration::string(unsigned Index) const {
  (*this)[Index];
  return spv::readString(Operands.subspan(Index));
}

Reader::Reader(const spv::BinaryModule &Binary, Module &M,
               const ReadOptions &Opts)
    : Binary(Binary), M(M), Opts(Opts), B(M.getContext()) {}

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
