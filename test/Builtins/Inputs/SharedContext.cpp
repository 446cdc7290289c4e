// Checks that a translation depends on its input alone: each file is translated
// in a context of its own, and twice in one that all the files share.
//
// usage: shared-context [+EXTENSION | -EXTENSION]... FILE...
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spirv-bridge/Translator.h"

#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace spirv_bridge;

namespace {

const ExitOnError OrExit("shared-context: ");

struct Outcome {
  std::vector<uint32_t> Binary;
  /// Of what the binary reads back as, for each kind of builtin.
  std::vector<std::string> Symbols;
};

Outcome translate(StringRef File, LLVMContext &Context,
                  const WriteOptions &Opts) {
  SMDiagnostic Problem;
  std::unique_ptr<Module> Input = parseIRFile(File, Problem, Context);
  if (!Input)
    OrExit(createStringError(File + ": " + Problem.getMessage()));
  Outcome Result = {OrExit(writeSPIRV(*Input, Opts)), {}};
  StringRef Bytes(reinterpret_cast<const char *>(Result.Binary.data()),
                  Result.Binary.size() * sizeof(uint32_t));
  for (TargetEnv Env : {TargetEnv::SPIRVFriendly, ReadOptions().Env}) {
    ReadOptions Back;
    Back.Env = Env;
    std::unique_ptr<Module> Output = OrExit(readSPIRV(Bytes, Context, Back));
    for (const GlobalValue &Symbol : Output->global_values())
      Result.Symbols.push_back(Symbol.getName().str());
  }
  return Result;
}

} // namespace

int main(int Count, char **Arguments) {
  WriteOptions Opts;
  LLVMContext Shared;
  unsigned Files = 0, Faults = 0;
  for (StringRef Argument : ArrayRef(Arguments, Count).drop_front()) {
    if (Argument == "+all") {
      Opts.Extensions = ExtensionSet::all();
      continue;
    }
    if (Argument.starts_with("+") || Argument.starts_with("-")) {
      if (!Opts.Extensions.set(Argument.drop_front(), Argument[0] == '+'))
        OrExit(createStringError("unknown extension " + Argument));
      continue;
    }
    ++Files;
    LLVMContext Own;
    Outcome Alone = translate(Argument, Own, Opts);
    for (unsigned Round = 0; Round < 2; ++Round) {
      Outcome Beside = translate(Argument, Shared, Opts);
      if (Beside.Binary != Alone.Binary) {
        outs() << Argument << ": the binary differs\n";
        ++Faults;
      }
      for (auto [Expected, Found] : zip_longest(Alone.Symbols, Beside.Symbols))
        if (Expected != Found) {
          outs() << Argument << ": " << Expected.value_or("nothing")
                 << " became " << Found.value_or("nothing") << '\n';
          ++Faults;
        }
    }
  }
  outs() << Files << " files, " << Faults << " faults\n";
  return Faults != 0;
}
