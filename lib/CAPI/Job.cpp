// Carries out a command line on bytes in memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Job.h"
#include "CommandLine/CommandLine.h"
#include "CommandLine/Input.h"
#include "CommandLine/Output.h"
#include "CommandLine/SpecConstants.h"
#include "Support/Failure.h"
#include "spirv-bridge/ModuleIndex.h"
#include "spirv-bridge/Translator.h"

#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace spirv_bridge::command_line;

namespace spirv_bridge::capi {
namespace {

template <typename T> T valueOf(Expected<T> Result) {
  if (!Result)
    fail(llvm::toString(Result.takeError()));
  return std::move(*Result);
}

std::unique_ptr<MemoryBuffer> terminatedCopy(StringRef Bytes) {
  std::unique_ptr<MemoryBuffer> Copy = MemoryBuffer::getMemBufferCopy(Bytes);
  if (!Copy)
    throw std::bad_alloc();
  return Copy;
}

/// Without one, a context prints its diagnostics and exits on an error.
struct Reporter : DiagnosticHandler {
  explicit Reporter(const CommonOptions &Opts) : Opts(Opts) {}

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    std::string Message;
    raw_string_ostream OS(Message);
    DiagnosticPrinterRawOStream Printer(OS);
    Info.print(Printer);
    if (Info.getSeverity() == DS_Error)
      throw FatalError{Message};
    if (Info.getSeverity() == DS_Warning)
      Opts.warn(Message);
    return true;
  }

  const CommonOptions &Opts;
};

class Job {
public:
  Job(ArrayRef<const char *> Options, spirv_bridge_result &Result)
      : Result(Result) {
    if (is_contained(Options, nullptr))
      fail("an option is a null pointer");
    R = parseCommandLine(Options, [&Result](std::string_view Message) {
      Result.Warnings.emplace_back(Message);
    });
    if (R.Input != "-")
      fail("'" + R.Input + "' is no option, and the library reads no file");
    if (!R.Output.empty() || !R.VariantOutput.empty())
      fail("the library writes no file: leave out -o and --fnvar-spv-out");
    if (R.Validate || R.Disassemble)
      fail("--spirv-validate and --spirv-tools-dis run SPIRV-Tools, which the "
           "library does not");
  }

  /// Index, if there is one, is that of Bytes.
  void run(StringRef Bytes, const ModuleIndex *Index) {
    try {
      if (!R.Answer.empty())
        Result.Data = R.Answer;
      else if (!Index)
        translate(Input("", terminatedCopy(Bytes)));
      else if (R.What == Action::Reverse)
        reverse(Bytes, Index);
      else
        fail("a module can only be read; spirv_bridge_translate does the rest");
    } catch (const Failure &) {
      throw;
    } catch (...) {
      // LLVM was left in mid-step, and its objects may be unfit to destroy.
      std::ignore = M.release();
      std::ignore = Context.release();
      throw;
    }
    Result.Data.c_str();
  }

private:
  LLVMContext &makeContext() {
    Context = std::make_unique<LLVMContext>();
    Context->setDiagnosticHandler(std::make_unique<Reporter>(R.Write));
    return *Context;
  }

  void translate(Input In) {
    switch (R.What) {
    case Action::Forward: {
      M = In.takeIR(makeContext(), R.Write);
      std::vector<uint32_t> Words = In.check(writeSPIRV(*M, R.Write));
      if (R.TextFormat)
        Result.Data = In.check(toText(asBytes(Words)));
      else
        Result.Data = asBytes(Words);
      return;
    }
    case Action::Reverse:
      return reverse(In.binary(), nullptr);
    case Action::Regularize:
      M = In.takeIR(makeContext(), R.Write);
      In.check(regularize(*M, R.Write));
      Result.Data = serialize(*M, R.TextualIR);
      return;
    case Action::ToText:
      Result.Data = In.check(toText(In.binary()));
      return;
    case Action::ToBinary:
      In.check(checkExtensionRules(In.binary()));
      Result.Data = In.binary();
      return;
    case Action::ListSpecConstants:
      Result.Data = listing(In.check(listSpecConstants(In.binary())));
      return;
    case Action::Report:
      Result.Data = listing(In.check(summarize(In.binary())));
      return;
    }
  }

  void reverse(StringRef Binary, const ModuleIndex *Index) {
    if (!R.SpecConstants.empty())
      R.Read.SpecConstants = parseSpecConstants(
          R.SpecConstants, valueOf(listSpecConstants(Binary)));
    std::vector<uint32_t> Selected;
    if (R.SelectVariants) {
      Selected =
          valueOf(selectVariants(Binary, R.Device, R.Read.SpecConstants));
      Binary = asBytes(Selected);
      Index = nullptr;
    }
    M = valueOf(Index ? Index->read(makeContext(), R.Read)
                      : readSPIRV(Binary, makeContext(), R.Read));
    Result.Data = serialize(*M, R.TextualIR);
  }

  spirv_bridge_result &Result;
  Request R;
  std::unique_ptr<LLVMContext> Context;
  std::unique_ptr<Module> M;
};

} // namespace

void translate(StringRef Bytes, ArrayRef<const char *> Options,
               spirv_bridge_result &Result) {
  Job(Options, Result).run(Bytes, nullptr);
}

void read(StringRef Binary, const ModuleIndex &Index,
          ArrayRef<const char *> Options, spirv_bridge_result &Result) {
  SmallVector<const char *> Reverse = {"-r"};
  append_range(Reverse, Options);
  Job(Reverse, Result).run(Binary, &Index);
}

} // namespace spirv_bridge::capi
