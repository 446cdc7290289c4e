// llvm-spirv: the files and messages around an action.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CommandLine/Action.h"
#include "Diagnostics.h"
#include "Heap.h"
#include "ReadInput.h"
#include "WriteFile.h"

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

/// "-" is standard output.
void writeFile(const std::string &Path, StringRef Bytes) {
  bool IsStdout = Path == "-" || Path == "/dev/stdout";
  if (std::error_code Failed = IsStdout ? tools::writeAll(STDOUT_FILENO, Bytes)
                                        : tools::writeFile(Path, Bytes))
    die("cannot write " + (IsStdout ? "standard output" : "'" + Path + "'") +
        ": " + Failed.message());
}

/// That of -o, or else the input's with Suffix, or standard output.
std::string outputPath(const Request &R, const Input &In, StringRef Suffix) {
  if (!R.Output.empty())
    return R.Output;
  if (R.Input == "-" || Suffix.empty())
    return "-";
  StringRef Given = R.Input;
  std::string Path =
      (Given.drop_back(sys::path::extension(Given).size()) + Suffix).str();
  if (Path == Given)
    In.fail("the output would replace the input; name one with -o");
  return Path;
}

[[noreturn]] void run(Request R) {
  using Clock = std::chrono::steady_clock;
  Clock::time_point StepStart = Clock::now();
  auto Trace = [&](StringRef Step) {
    if (!R.Trace)
      return;
    std::chrono::duration<double, std::milli> Time = Clock::now() - StepStart;
    errs() << "llvm-spirv: " << Step << format(": %.1f ms\n", Time.count());
    StepStart = Clock::now();
  };

  Input In = orDie([&] { return tools::readInput(R.Input); });
  prepareHeapFor(In.bytes().size());
  R.Write.OnWarning = R.Read.OnWarning = [&](std::string_view Message) {
    warn(In.name() + ": " + Message);
  };
  auto Guard = [&](function_ref<void()> Read) {
    CrashMeansBadInput Meanwhile(
        In.name() + (In.kind() == Input::Kind::Bitcode
                         ? ": invalid bitcode: the file is damaged"
                         : ": invalid LLVM IR: LLVM cannot parse it"));
    Read();
  };
  LLVMContext Context;
  Outcome Out;
  orDie([&] {
    carryOut(R, In, Context,
             {tools::runProgram, nullptr, nullptr, Trace, Guard}, Out);
    if (!R.VariantOutput.empty())
      writeFile(R.VariantOutput, asBytes(Out.Words));
    if (Out.HasOutput) {
      writeFile(outputPath(R, In, Out.Suffix), Out.Bytes);
      Trace("write");
    }
  });
  succeed();
}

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
  run(std::move(R));
}
