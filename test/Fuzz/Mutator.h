// Makes a fuzzer mutate its input as SPIR-V. One file of it includes this.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_TEST_FUZZ_MUTATOR_H
#define SPIRV_BRIDGE_TEST_FUZZ_MUTATOR_H

#include "Binary/BinaryModule.h"
#include "Binary/Failure.h"

#include <algorithm>
#include <cstring>
#include <random>

namespace spirv_bridge {

inline constexpr unsigned GeneratorWord = 2;

/// Changing bytes mostly breaks a module's framing, and so reaches little of
/// its readers. This changes instructions and operands instead.
class Mutator {
  using Word = spv::Word;

public:
  Mutator(const spv::BinaryModule &Binary, unsigned Seed)
      : Header(Binary.words().begin(),
               Binary.words().begin() + spv::HeaderWords),
        IdBound(Binary.idBound()), Random(Seed) {
    for (spv::Instruction Inst : Binary)
      Instructions.emplace_back(Inst.data(), Inst.data() + Inst.size());
  }

  std::vector<Word> run() {
    for (unsigned Steps = 1 + below(3); Steps && !Instructions.empty(); --Steps)
      mutate();
    std::vector<Word> Words = Header;
    for (std::vector<Word> &Inst : Instructions) {
      Inst[0] = Inst.size() << 16 | (Inst[0] & 0xFFFF);
      Words.insert(Words.end(), Inst.begin(), Inst.end());
    }
    return Words;
  }

private:
  Word below(size_t Bound) { return Random() % std::max<size_t>(Bound, 1); }
  template <typename Range> auto &anyOf(Range &&All) {
    return All[below(std::size(All))];
  }
  Word anyToken(spv::OperandKind Kind) {
    return anyOf(spv::tokensOf(Kind)).Value;
  }

  Word operand() {
    static constexpr Word Edges[] = {0,  1,  2,       3,        4,       8,
                                     16, 64, 1 << 16, 1u << 31, ~Word(0)};
    switch (below(8)) {
    case 0:
      return anyOf(Edges);
    case 1:
      return anyToken(below(2) ? spv::OperandKind::Decoration
                               : spv::OperandKind::OpenCLStd);
    case 2:
      return anyOf(anyOf(Instructions));
    default:
      return below(IdBound);
    }
  }

  void mutate() {
    auto Position = Instructions.begin() + below(Instructions.size());
    std::vector<Word> &Inst = *Position;
    switch (below(12)) {
    case 0:
      Instructions.erase(Position);
      break;
    case 1:
      std::swap(Inst, anyOf(Instructions));
      break;
    case 2:
      Inst.resize(1 + below(Inst.size() + 2), operand());
      break;
    case 3:
      Header[GeneratorWord] = Random();
      break;
    case 4:
      Instructions.insert(Instructions.begin(),
                          {Word(spv::Op::Decorate), below(IdBound),
                           anyToken(spv::OperandKind::Decoration), operand()});
      break;
    case 5:
    case 6: {
      const spv::Token &Opcode = anyOf(spv::tokensOf(spv::OperandKind::Op));
      Inst[0] = Opcode.Value;
      while (Inst.size() <= Opcode.operands().size())
        Inst.push_back(below(2) ? Inst.back() : operand());
      Inst.resize(1 + Opcode.operands().size());
      break;
    }
    default:
      if (Inst.size() > 1)
        Inst[1 + below(Inst.size() - 1)] = operand();
    }
  }

  std::vector<Word> Header;
  Word IdBound;
  std::vector<std::vector<Word>> Instructions;
  std::minstd_rand Random;
};

} // namespace spirv_bridge

// NOLINTBEGIN(readability-identifier-naming,misc-definitions-in-headers)
extern "C" size_t LLVMFuzzerMutate(uint8_t *Data, size_t Size, size_t MaxSize);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *Data, size_t Size,
                                          size_t MaxSize, unsigned Seed) {
  using namespace spirv_bridge;
  if (Seed % 8 == 0)
    return LLVMFuzzerMutate(Data, Size, MaxSize);
  try {
    spv::BinaryModule Binary({reinterpret_cast<char *>(Data), Size});
    std::vector<spv::Word> Words = Mutator(Binary, Seed).run();
    Size = std::min(Words.size() * sizeof(spv::Word), MaxSize);
    std::memcpy(Data, Words.data(), Size);
    return Size;
  } catch (const Failure &) {
    return LLVMFuzzerMutate(Data, Size, MaxSize);
  }
}
// NOLINTEND(readability-identifier-naming,misc-definitions-in-headers)

#endif // SPIRV_BRIDGE_TEST_FUZZ_MUTATOR_H
