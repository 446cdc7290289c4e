// Carries out a command line on bytes in memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Job.h"
#include "CommandLine/Action.h"
#include "Support/Failure.h"

#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"

using namespace llvm;
using namespace spirv_bridge::command_line;

namespace spirv_bridge::capi {
namespace {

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

/// Refuses what needs a file or a program.
Request parseOptions(ArrayRef<const char *> Options,
                     spirv_bridge_result &Result) {
  if (is_contained(Options, nullptr))
    fail("an option is a null pointer");
  Request R = parseCommandLine(Options, [&Result](std::string_view Message) {
    Result.Warnings.emplace_back(Message);
  });
  if (R.Input != "-")
    fail("'" + R.Input + "' is no option, and the library reads no file");
  if (!R.Output.empty() || !R.VariantOutput.empty())
    fail("the library writes no file: leave out -o and --fnvar-spv-out");
  if (R.Validate || R.Disassemble)
    fail("--spirv-validate and --spirv-tools-dis run SPIRV-Tools, which the "
         "library does not");
  return R;
}

/// Index, if there is one, is that of Bytes.
SmallString<0> outputOf(const Request &R, StringRef Bytes,
                        const IndexedModule *Index) {
  if (!R.Answer.empty())
    return StringRef(R.Answer);
  if (Index && R.What != Action::Reverse)
    fail("a module can only be read; spirv_bridge_translate does the rest");
  Input In("", Index ? MemoryBuffer::getMemBuffer(
                           Bytes, "", /*RequiresNullTerminator=*/false)
                     : terminatedCopy(Bytes));
  auto Context = std::make_unique<LLVMContext>();
  Context->setDiagnosticHandler(std::make_unique<Reporter>(R.Write));
  Outcome Out;
  try {
    carryOut(
        R, In, *Context,
        Index ? Services{.Index = &Index->Index, .Constants = &Index->Constants}
              : Services(),
        Out);
  } catch (const Failure &) {
    throw;
  } catch (...) {
    // LLVM was left in mid-step, and its objects may be unfit to destroy.
    std::ignore = Out.IR.release();
    std::ignore = Context.release();
    throw;
  }
  if (Out.Made.empty())
    return Out.Bytes;
  return std::move(Out.Made);
}

void run(StringRef Bytes, const IndexedModule *Index,
         ArrayRef<const char *> Options, spirv_bridge_result &Result) {
  Result.Data = outputOf(parseOptions(Options, Result), Bytes, Index);
  Result.Data.c_str();
}

} // namespace

void translate(StringRef Bytes, ArrayRef<const char *> Options,
               spirv_bridge_result &Result) {
  run(Bytes, nullptr, Options, Result);
}

void read(const IndexedModule &Module, ArrayRef<const char *> Options,
          spirv_bridge_result &Result) {
  SmallVector<const char *> Reverse = {"-r"};
  append_range(Reverse, Options);
  run(Module.Bytes, &Module, Reverse, Result);
}

} // namespace spirv_bridge::capi
