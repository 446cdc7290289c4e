// llvm-spirv: carries out what the command line asks for.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CommandLine/CommandLine.h"
#include "CommandLine/Input.h"
#include "CommandLine/Output.h"
#include "CommandLine/SpecConstants.h"
#include "Diagnostics.h"
#include "Heap.h"
#include "Programs.h"
#include "WriteFile.h"
#include "spirv-bridge/SPIRVTools.h"
#include "spirv-bridge/Translator.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"

#include <chrono>
#include <unistd.h>

using namespace llvm;
using namespace spirv_bridge;
using namespace spirv_bridge::command_line;

namespace llvm_spirv {
namespace {

/// Catches close to Work, so that no module is destroyed on the way out.
template <typename Function> auto orDie(Function Work) {
  try {
    return Work();
  } catch (const std::exception &Caught) {
    die(Caught.what());
  }
}

Request readArguments(int Argc, char **Argv) {
  SmallVector<const char *> Args(Argv + 1, Argv + Argc);
  BumpPtrAllocator Storage;
  if (Error Failed = cl::ExpansionContext(Storage, cl::TokenizeGNUCommandLine)
                         .expandResponseFiles(Args))
    die(toString(std::move(Failed)));
  return parseCommandLine(Args,
                          [](std::string_view Message) { warn(Message); });
}

/// "-" is standard input.
Input readInput(StringRef Path) {
  std::string Name(Path == "-" ? "<stdin>" : Path);
  auto Read = MemoryBuffer::getFileOrSTDIN(Path);
  if (!Read)
    die("cannot read '" + Name + "': " + Read.getError().message());
  return {Name, std::move(*Read)};
}

/// "-" is standard output.
void writeFile(const std::string &Path, StringRef Bytes) {
  bool IsStdout = Path == "-" || Path == "/dev/stdout";
  if (std::error_code Failed = IsStdout ? tools::writeAll(STDOUT_FILENO, Bytes)
                                        : tools::writeFile(Path, Bytes))
    die("cannot write " + (IsStdout ? "standard output" : "'" + Path + "'") +
        ": " + Failed.message());
}

class Driver {
public:
  explicit Driver(Request Asked) : R(std::move(Asked)), In(readInput(R.Input)) {
    prepareHeapFor(In.bytes().size());
    R.Write.OnWarning = R.Read.OnWarning = [this](std::string_view Message) {
      warn(In.name() + ": " + Message);
    };
  }

  void run() {
    switch (R.What) {
    case Action::Forward:
      if (!In.isIR() && (R.Disassemble || R.Validate))
        return inspect();
      return forward();
    case Action::Reverse:
      return reverse();
    case Action::Regularize:
      readIR();
      In.check(regularize(*M, R.Write));
      return writeIR(".regularized");
    case Action::ToText:
      return write(".spt", In.check(toText(readBinary())));
    case Action::ToBinary:
      return toBinary();
    case Action::ListSpecConstants:
      return print(listing(In.check(listSpecConstants(readBinary()))));
    case Action::Report:
      return print(listing(In.check(summarize(readBinary()))));
    }
  }

private:
  using Clock = std::chrono::steady_clock;

  void trace(StringRef Step) {
    if (!R.Trace)
      return;
    std::chrono::duration<double, std::milli> Time = Clock::now() - StepStart;
    errs() << "llvm-spirv: " << Step << format(": %.1f ms\n", Time.count());
    StepStart = Clock::now();
  }

  /// Writes to -o, or else beside the input under its name with Suffix.
  void write(const Twine &Suffix, StringRef Bytes) {
    if (R.Output.empty() && R.Input != "-") {
      R.Output =
          (StringRef(R.Input).drop_back(sys::path::extension(R.Input).size()) +
           Suffix)
              .str();
      if (R.Output == R.Input)
        In.fail("the output would replace the input; name one with -o");
    }
    print(Bytes);
  }

  /// Writes to -o, or else to standard output.
  void print(StringRef Bytes) {
    writeFile(R.Output.empty() ? "-" : R.Output, Bytes);
    trace("write");
  }

  void writeIR(StringRef Infix) {
    write(Infix + (R.TextualIR ? ".ll" : ".bc"), serialize(*M, R.TextualIR));
  }

  void readIR() {
    CrashMeansBadInput Guard(In.name() +
                             (In.kind() == Input::Kind::Bitcode
                                  ? ": invalid bitcode: the file is damaged"
                                  : ": invalid LLVM IR: LLVM cannot parse it"));
    M = In.takeIR(Context, R.Write);
  }

  /// The input as binary SPIR-V, whichever form it is in.
  StringRef readBinary() {
    StringRef Binary;
    if (In.kind() == Input::Kind::Assembly)
      Binary = Converted = In.check(assemble(In.bytes(), runProgram));
    else
      Binary = In.binary();
    if (R.Validate)
      In.check(validate(Binary, runProgram));
    trace("read");
    return Binary;
  }

  void forward() {
    readIR();
    trace("read");
    std::vector<uint32_t> Words = In.check(writeSPIRV(*M, R.Write));
    trace("translate");
    StringRef Binary = asBytes(Words);
    if (R.Validate)
      In.check(validate(Binary, runProgram));
    if (R.Disassemble)
      print(In.check(disassemble(Binary, runProgram)));
    else if (R.TextFormat)
      write(".spt", In.check(toText(Binary)));
    else
      write(".spv", Binary);
  }

  void inspect() {
    StringRef Binary = readBinary();
    if (R.Disassemble)
      print(In.check(disassemble(Binary, runProgram)));
    else if (!R.Output.empty())
      print(R.TextFormat ? In.check(toText(Binary)) : Binary);
  }

  void reverse() {
    StringRef Binary = readBinary();
    if (!R.SpecConstants.empty())
      R.Read.SpecConstants = parseSpecConstants(
          R.SpecConstants, In.check(listSpecConstants(Binary)));
    if (R.SelectVariants)
      Binary = Converted = asBytes(
          In.check(selectVariants(Binary, R.Device, R.Read.SpecConstants)));
    M = In.check(readSPIRV(Binary, Context, R.Read));
    trace("translate");
    if (!R.VariantOutput.empty())
      writeFile(R.VariantOutput, Binary);
    writeIR("");
  }

  void toBinary() {
    StringRef Binary = readBinary();
    In.check(checkExtensionRules(Binary));
    write(".spv", Binary);
  }

  Clock::time_point StepStart = Clock::now();
  Request R;
  Input In;
  std::string Converted;
  LLVMContext Context;
  std::unique_ptr<Module> M;
};

} // namespace
} // namespace llvm_spirv

int main(int Argc, char **Argv) {
  using namespace llvm_spirv;
  installFailureHandlers();
  Request R = orDie([&] { return readArguments(Argc, Argv); });
  if (!R.Answer.empty()) {
    writeFile("-", R.Answer);
    succeed();
  }
  Driver Tool = orDie([&] { return Driver(std::move(R)); });
  orDie([&] { Tool.run(); });
  succeed();
}
