// spirv-device: lists devices, checks modules against them, and runs kernels
// and whole programs.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Commands.h"

#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace spirv_bridge;
using namespace spirv_bridge::device_tool;

namespace {

constexpr const char *Overview =
    "Lists devices, checks SPIR-V kernels against them and runs kernels.\n"
    "ONEAPI_DEVICE_SELECTOR chooses the devices.\n"
    "'exec -- PROGRAM [ARGUMENT...]' runs a SYCL or OpenCL program on the\n"
    "devices that SPIRV_BRIDGE_DEVICES chooses, by default NVIDIA's GPUs.\n";

constexpr const char *ArgumentHelp =
    "The next kernel argument. T is i8..i64, u8..u64, f16, f32 or f64:\n"
    "T:5 or T:1,2,3,4   a scalar or a vector\n"
    "T[64]  T[64]:7     a buffer of zeros, or of sevens\n"
    "T[]:1,2,3          a buffer with these elements\n"
    "T[]:@FILE          a buffer with the bytes of a file\n"
    "T[slots]           a buffer with an element per hardware thread\n"
    "local:256          bytes of work-group memory\n"
    "'{T[8] T:3}'       a structure of buffers and values";

struct CommandLine {
  cl::OptionCategory Category{"spirv-device options"};
  cl::SubCommand List{"list", "Print the selected devices"};
  cl::SubCommand Check{"check",
                       "Say which devices can run each kernel of a module"};
  cl::SubCommand Run{"run", "Launch a kernel and print or save its buffers"};
  cl::SubCommand Exec{"exec",
                      "Run a SYCL or OpenCL program on our OpenCL driver"};

  cl::opt<bool> Verbose{"verbose", cl::desc("Add aspects, limits and topology"),
                        cl::sub(List), cl::cat(Category)};
  cl::opt<bool> JSON{"json", cl::desc("Print JSON"), cl::sub(List),
                     cl::sub(Check), cl::cat(Category)};
  cl::opt<std::string> File{cl::Positional, cl::Required, cl::desc("FILE.spv"),
                            cl::sub(Check), cl::cat(Category)};
  cl::list<std::string> Files{cl::Positional, cl::OneOrMore,
                              cl::desc("FILE.spv [ANOTHER-BUILD.spv...]"),
                              cl::sub(Run), cl::cat(Category)};
  cl::list<std::string> Libraries{"link",
                                  cl::value_desc("FILE.spv"),
                                  cl::desc("Link with this module; may repeat"),
                                  cl::sub(Check),
                                  cl::sub(Run),
                                  cl::cat(Category)};
  /// Only for --help: the program's arguments are not parsed.
  cl::list<std::string> Program{cl::Positional,
                                cl::desc("-- PROGRAM [ARGUMENT...]"),
                                cl::sub(Exec), cl::cat(Category)};

  template <class Option>
  Option forRun(const char *Name, const char *Value, const char *Help) {
    return Option(StringRef(Name), cl::value_desc(Value), cl::desc(Help),
                  cl::sub(Run), cl::cat(Category));
  }
  using One = cl::opt<std::string>;
  using Many = cl::list<std::string>;
  One Kernel =
      forRun<One>("kernel", "NAME", "The kernel; needed if there are several");
  One Global =
      forRun<One>("global", "X[,Y[,Z]]", "The global size (default 1)");
  One Local = forRun<One>("local", "X[,Y[,Z]]", "The work-group size");
  One Offset = forRun<One>("offset", "X[,Y[,Z]]", "The global offset");
  One BuildOptions =
      forRun<One>("build-options", "TEXT", "Options for the driver's compiler");
  Many Arguments = forRun<Many>("arg", "VALUE", ArgumentHelp);
  Many SpecConstants = forRun<Many>("spec-const", "ID=[T:]VALUE",
                                    "Set a specialization constant");
  Many Saves = forRun<Many>(
      "save", "N=FILE",
      "Write the bytes of buffer argument N instead of printing it");

  int execute(raw_ostream &OS) {
    if (List)
      return list(OS, Verbose, JSON);
    if (Check)
      return check(OS, File, Libraries, JSON);
    if (Run)
      return run(OS, {Files, Libraries, Arguments, SpecConstants, Saves, Kernel,
                      Global, Local, Offset, BuildOptions});
    fail("expected a command: list, check, run or exec; see --help");
  }
};

int report(const char *Cause, int Status) {
  errs() << "spirv-device: error: " << Cause << '\n';
  return Status;
}

} // namespace

int main(int Argc, char **Argv) {
  CommandLine Options;
  for (cl::SubCommand *Command : {&cl::SubCommand::getTopLevel(), &Options.List,
                                  &Options.Check, &Options.Run, &Options.Exec})
    cl::HideUnrelatedOptions(Options.Category, *Command);
  cl::SetVersionPrinter(
      [](raw_ostream &OS) { OS << "spirv-device " SPIRV_BRIDGE_VERSION "\n"; });
  try {
    if (Argc > 1 && StringRef(Argv[1]) == "exec" &&
        (!StringRef(Argv[2]).starts_with("-") || StringRef(Argv[2]) == "--"))
      return exec(Argv + 2);
    if (!cl::ParseCommandLineOptions(Argc, Argv, Overview, &errs()))
      return ExitError;
    int Status = Options.execute(outs());
    outs().flush();
    if (std::error_code Error = outs().error()) {
      outs().clear_error();
      fail("cannot write the output: " + Error.message());
    }
    return Status;
  } catch (const runtime::exception &Error) {
    return report(Error.what(),
                  Error.code() == runtime::errc::kernel_not_supported
                      ? ExitUnsupported
                      : ExitError);
  } catch (const std::exception &Error) {
    return report(Error.what(), ExitError);
  }
}
