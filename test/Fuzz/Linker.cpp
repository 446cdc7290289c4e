// Any bytes given to the slicer or the linker give a module or a Failure. Seed
// it with SPIR-V modules, best those of test/Module.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/Link.h"
#include "Module/Slicer.h"
#include "Mutator.h"

using namespace spirv_bridge;
using namespace spirv_bridge::spv;

namespace {

/// The same module, but each definition may be replaced and no kernel is one.
/// So it can be linked with the original.
std::vector<Word> asLibrary(const Index &Module, bool ChangeTypes) {
  Encoder Out(Module.binary());
  for (const Instruction Inst : Module.binary()) {
    if (Inst.opcode() == Op::EntryPoint)
      continue;
    Out.copy(Inst);
    if (Inst.opcode() == Op::Decorate && Inst.size() > 4 &&
        Decoration(Inst[2]) == Decoration::LinkageAttributes &&
        LinkageType(Out.Words.back()) == LinkageType::Export)
      Out.Words.back() = Word(LinkageType::LinkOnceODR);
    // Pointers that are decorated differently are not merged, but bridged.
    if (ChangeTypes && Inst.opcode() == Op::TypePointer)
      Out.write(Op::Decorate, Inst[1], Decoration::ArrayStride, 1);
  }
  return std::move(Out.Words);
}

void attempt(const auto &Work) {
  try {
    Work();
  } catch (const Failure &) {
    return;
  }
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  const std::string_view Bytes(reinterpret_cast<const char *>(Data), Size);
  attempt([&] {
    const Slicer Whole(Bytes);
    for (const Instruction Entry : Whole.index().entryPoints().first(
             std::min<size_t>(2, Whole.index().entryPoints().size())))
      attempt([&] {
        const std::array Names{Entry.string(3)};
        Whole.cut(Names, Notes::Drop).words();
        const ModuleSlice Part = Whole.cut(Names, Notes::Keep);
        Part.words();
        Part.wordsInPlace();
      });
    const Word Bits = Whole.index().binary().generator();
    const std::vector<Word> Library = asLibrary(Whole.index(), !(Bits & 1));
    std::array<LinkInput, 2> Inputs{{{bytesOf(Library)}, {Bytes}}};
    if (Bits & 2)
      Inputs[1].Specialization = {{0, 0}, {1, 7}, {3, ~uint64_t(0)}};
    link(Inputs, Bits & 4 ? LinkAs::Library : LinkAs::Program);
  });
  return 0;
}
