// Holds the table of lowerings to the grammar and to the compiler.
//
//   ptx-features tokens    each token is in one row
//   ptx-features opcodes   each instruction has a lowering or a named refusal
//   ptx-features manual    prints docs/cuda-features.md
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PTX/Features.h"
#include "Binary/BinaryModule.h"
#include "spirv-bridge/ptx.h"

#include <iostream>

using namespace spirv_bridge;
using ptx::Fate;
using ptx::Feature;
using spv::Op;
using spv::OperandKind;
using spv::Word;

namespace {

constexpr OperandKind TabledKinds[] = {
    OperandKind::Capability, OperandKind::ExecutionMode,
    OperandKind::Decoration, OperandKind::MemoryAccess};

int checkTokens() {
  int Faults = 0;
  for (const OperandKind Kind : TabledKinds)
    for (const spv::Token &Each : spv::tokensOf(Kind)) {
      const Feature::Token Wanted(Kind, Each.Value);
      long Mentions = 0;
      for (const Feature &Row : ptx::features())
        Mentions += std::ranges::count(Row.Tokens, Wanted);
      if (Mentions > 1 || !ptx::featureOf(Wanted)) {
        std::cout << "lib/PTX/Features.def names " << spv::nameOf(Kind) << " "
                  << Each.name() << " " << Mentions << " times\n";
        ++Faults;
      }
    }
  return Faults != 0;
}

/// A kernel with one instruction, whose operands are all the integer 3.
std::vector<Word> moduleWith(const spv::Token &Instruction) {
  enum : Word { Void = 1, Int, Signature, Three, Kernel, Entry, Result, Bound };
  std::vector<Word> Words = {spv::MagicNumber, 0x10600, 0, Bound, 0};
  const auto Add = [&](Op Opcode, const std::vector<Word> &Operands) {
    Words.push_back((Operands.size() + 1) << 16 | Word(Opcode));
    Words.insert(Words.end(), Operands.begin(), Operands.end());
  };
  Add(Op::Capability, {Word(spv::Capability::Kernel)});
  Add(Op::MemoryModel,
      {Word(spv::AddressingModel::Physical64), Word(spv::MemoryModel::OpenCL)});
  Add(Op::EntryPoint, {Word(spv::ExecutionModel::Kernel), Kernel, 'k'});
  Add(Op::TypeVoid, {Void});
  Add(Op::TypeInt, {Int, 32, 0});
  Add(Op::TypeFunction, {Signature, Void});
  Add(Op::Constant, {Int, Three, 3});
  Add(Op::Function, {Void, Kernel, 0, Signature});
  Add(Op::Label, {Entry});
  std::vector<Word> Operands;
  for (const auto [Kind, Count] : Instruction.operands())
    if (Count == spv::Quantifier::One)
      Operands.push_back(Kind == OperandKind::IdResultType       ? Int
                         : Kind == OperandKind::IdResult         ? Result
                         : categoryOf(Kind) == spv::Category::Id ? Three
                                                                 : Word());
  Add(Op(Instruction.Value), Operands);
  Add(Op::Return, {});
  Add(Op::FunctionEnd, {});
  return Words;
}

/// Most of these modules are invalid, and only one complaint is wrong: that the
/// instruction came through the table and found no lowering.
int checkOpcodes() {
  int Faults = 0, Compiled = 0;
  for (const spv::Token &Each : spv::tokensOf(OperandKind::Op)) {
    // No block holds these.
    if (Each.name().starts_with("Type") ||
        Each.name().find("Decorate") != std::string_view::npos ||
        Op(Each.Value) == Op::FunctionParameter ||
        spv::continuesDeclaration(Op(Each.Value)))
      continue;
    const std::vector<Word> Words = moduleWith(Each);
    spirv_bridge_ptx_options Options{};
    Options.arch = "sm_90";
    const auto *Done = spirv_bridge_ptx_compile(
        Words.data(), Words.size() * sizeof(Word), &Options);
    const std::string Error = Done->error ? Done->error : "";
    spirv_bridge_ptx_free(Done);
    Compiled += Error.empty();
    const Feature *Row = ptx::featureOf(Op(Each.Value));
    if (Row && Row->Is == Fate::Refused
            ? Error.empty()
            : Error.find("has no lowering") != std::string::npos) {
      std::cout << "Op" << Each.name() << " is not as the table says: " << Error
                << "\n";
      ++Faults;
    }
  }
  std::cout << Compiled << " compiled\n";
  return Faults != 0;
}

void printRows(Fate Which) {
  std::cout << "\n| Feature | Tokens |\n|---|---|\n";
  for (const Feature &Row : ptx::features()) {
    if (Row.Is != Which)
      continue;
    std::string Names;
    for (const auto [Kind, Value] : Row.Tokens) {
      const std::string Name = (Kind == OperandKind::Op ? "`Op" : "`") +
                               spv::nameOf(Kind, Value) + "`";
      if (Names.find(Name) == std::string::npos)
        Names += " " + Name;
    }
    std::cout << "| " << Row.Name << " |" << Names << " |\n";
  }
}

void printManual() {
  std::cout
      << R"(<!-- Generated: build/test/CUDA/bin/ptx-features manual > docs/cuda-features.md -->
# SPIR-V features on NVIDIA GPUs

Every capability, execution mode, decoration and memory operand is carried out, safe to drop, or refused. This page,
the [PTX compiler](cuda.md) and the runtime's check all come from one table, `lib/PTX/Features.def`.

## Carried out
)";
  printRows(Fate::Carried);
  std::cout << "\n## Safe to drop\n\nNo result depends on these. The optimiser "
               "uses some of them.\n";
  printRows(Fate::Dropped);
  std::cout << R"(
## Refused

A kernel that uses one of these, or a token that depends on one, is refused with the feature's name. The module's
other kernels still compile.
)";
  printRows(Fate::Refused);
}

} // namespace

int main(int Count, char **Arguments) {
  const std::string_view Task = Count == 2 ? Arguments[1] : "";
  if (Task == "tokens")
    return checkTokens();
  if (Task == "opcodes")
    return checkOpcodes();
  if (Task != "manual")
    return 2;
  printManual();
}
