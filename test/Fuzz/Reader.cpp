// Fuzzes readSPIRV: any input must give an error or valid IR, which writeSPIRV
// must then survive. So must each kernel that is read alone. Seed it with small
// modules. The generator word of the header chooses the options.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/BinaryModule.h"
#include "Binary/Failure.h"
#include "spirv-bridge/ModuleIndex.h"
#include "spirv-bridge/Translator.h"

#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/raw_ostream.h"

#include <cstring>
#include <random>

using namespace spirv_bridge;
using spv::Word;

namespace {

constexpr unsigned GeneratorWord = 2;

ReadOptions optionsFrom(uint8_t Bits) {
  ReadOptions Opts;
  Opts.Env = TargetEnv(Bits % 4 % 3);
  Opts.Builtins = Bits & 4 ? BuiltinFormat::Global : BuiltinFormat::Function;
  Opts.FunctionPointerAddressSpace = Bits & 8;
  Opts.PreserveAuxData = Opts.PreserveKernelArgTypes = Bits & 16;
  Opts.KernelArgNames = Bits & 32;
  if (Bits & 64)
    Opts.SpecConstants = {{0, 0}, {1, 7}, {2, ~uint64_t(0)}};
  return Opts;
}

/// Null for an error.
std::unique_ptr<llvm::Module>
checked(llvm::Expected<std::unique_ptr<llvm::Module>> M) {
  if (!M) {
    llvm::consumeError(M.takeError());
    return nullptr;
  }
  if (llvm::verifyModule(**M, &llvm::errs()))
    std::abort();
  return std::move(*M);
}

/// Bits choose the kernel, and whether it is read for another target.
void readOneKernel(llvm::StringRef Binary, ReadOptions Opts, uint8_t Bits) {
  std::optional<ModuleIndex> Index =
      llvm::expectedToOptional(ModuleIndex::create(Binary));
  if (!Index)
    return;
  if (std::vector<std::string> Kernels = Index->entryPoints(); !Kernels.empty())
    Opts.EntryPoints = {Kernels[Bits / 2 % Kernels.size()]};
  if (Bits & 1) {
    Opts.AddressSpaceMap = {{0, 5}, {2, 4}, {4, 0}};
    Opts.TargetTriple = "amdgcn-amd-amdhsa";
  }
  llvm::LLVMContext Context;
  checked(Index->read(Context, Opts));
}

/// Changing bytes mostly breaks a module's framing, and so reaches little of
/// the reader. This changes instructions and operands instead.
class Mutator {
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
      llvm::append_range(Words, Inst);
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

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
// LLVM's libraries share our allocator's code but would not unpoison for it.
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0";
}

extern "C" size_t LLVMFuzzerMutate(uint8_t *Data, size_t Size, size_t MaxSize);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *Data, size_t Size,
                                          size_t MaxSize, unsigned Seed) {
  if (Seed % 8 == 0)
    return LLVMFuzzerMutate(Data, Size, MaxSize);
  try {
    spv::BinaryModule Binary({reinterpret_cast<char *>(Data), Size});
    std::vector<Word> Words = Mutator(Binary, Seed).run();
    Size = std::min(Words.size() * sizeof(Word), MaxSize);
    std::memcpy(Data, Words.data(), Size);
    return Size;
  } catch (const Failure &) {
    return LLVMFuzzerMutate(Data, Size, MaxSize);
  }
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  constexpr size_t OptionsByte = GeneratorWord * sizeof(Word);
  llvm::LLVMContext Context;
  uint8_t Bits = Size > OptionsByte ? Data[OptionsByte] : 0;
  llvm::StringRef Binary(reinterpret_cast<const char *>(Data), Size);
  if (Size > OptionsByte + 1)
    readOneKernel(Binary, optionsFrom(Bits), Data[OptionsByte + 1]);
  auto M = checked(readSPIRV(Binary, Context, optionsFrom(Bits)));
  if (!M)
    return 0;
  WriteOptions Opts;
  if (Bits & 128)
    Opts.Extensions = ExtensionSet::all();
  llvm::consumeError(writeSPIRV(*M, Opts).takeError());
  return 0;
}
// NOLINTEND(readability-identifier-naming)
