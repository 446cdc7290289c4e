// Measures instructions and sections against the universal limits.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Limits.h"
#include "Support/Failure.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

constexpr struct {
  Op Opcode;
  /// The operands before those that count.
  unsigned Fixed;
  unsigned Limit;
  StringLiteral What;
} OperandLimits[] = {
    {Op::TypeStruct, 1, spv::limit::Members, "members of a structure"},
    {Op::TypeFunction, 2, spv::limit::Parameters, "parameters of a function"},
    {Op::PtrAccessChain, 4, spv::limit::Indices, "indices"},
    {Op::InBoundsPtrAccessChain, 4, spv::limit::Indices, "indices"},
    {Op::UntypedPtrAccessChainKHR, 5, spv::limit::Indices, "indices"},
    {Op::UntypedInBoundsPtrAccessChainKHR, 5, spv::limit::Indices, "indices"},
    {Op::CompositeExtract, 3, spv::limit::Indices, "indices"},
    {Op::CompositeInsert, 4, spv::limit::Indices, "indices"},
};

void forEachInstruction(ArrayRef<Word> Instructions,
                        function_ref<void(Op, ArrayRef<Word>)> Visit) {
  while (!Instructions.empty()) {
    unsigned Size = Instructions.front() >> 16;
    Visit(Op(Instructions.front() & 0xFFFF), Instructions.slice(1, Size - 1));
    Instructions = Instructions.drop_front(Size);
  }
}

} // namespace

void checkLimit(size_t Count, unsigned Limit, const Twine &What) {
  if (Count > Limit)
    fail(Twine(Count) + " " + What + " are more than SPIR-V's limit of " +
         Twine(Limit));
}

void checkOperandCount(Op Opcode, size_t Count, const WriteOptions &Opts) {
  if (Opcode == Op::TypeStruct && Count >= spv::MaxInstructionWords &&
      Opts.allows(spv::Extension::SPV_INTEL_long_composites))
    return;
  for (const auto &Row : OperandLimits)
    if (Row.Opcode == Opcode)
      checkLimit(Count - Row.Fixed, Row.Limit, Row.What);
}

/// Arrays count as structures do: no instruction could index any deeper.
void checkNesting(ArrayRef<Word> Types) {
  DenseMap<Id, unsigned> Depths;
  Id Last = 0;
  forEachInstruction(Types, [&](Op Opcode, ArrayRef<Word> Operands) {
    if (Opcode == Op::TypeStruct || Opcode == Op::TypeArray) {
      Last = Operands.front();
      Operands = Operands.drop_front();
    } else if (Opcode != Op::TypeStructContinuedINTEL) {
      return;
    }
    unsigned Depth = Depths.lookup(Last);
    for (Id Member : Operands)
      Depth = std::max(Depth, Depths.lookup(Member) + 1);
    if (Depth > spv::limit::StructureNesting)
      fail("structures and arrays nest deeper than SPIR-V's limit of " +
           Twine(spv::limit::StructureNesting));
    Depths[Last] = Depth;
  });
}

void checkVariableCount(ArrayRef<Word> Instructions, unsigned Limit,
                        const Twine &What) {
  if (Instructions.size() <= Limit)
    return;
  size_t Count = 0;
  forEachInstruction(Instructions, [&](Op Opcode, ArrayRef<Word>) {
    Count += Opcode == Op::Variable || Opcode == Op::UntypedVariableKHR;
  });
  checkLimit(Count, Limit, What);
}

} // namespace spirv_bridge
