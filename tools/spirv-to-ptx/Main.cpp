// spirv-to-ptx: compiles modules of SPIR-V kernels for NVIDIA GPUs.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/Failure.h"
#include "CommandLine/SpecConstants.h"
#include "ReadInput.h"
#include "WriteFile.h"
#include "spirv-bridge/ptx.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

#include <deque>
#include <unistd.h>

using namespace llvm;
using namespace spirv_bridge;

namespace {

constexpr char Tool[] = "spirv-to-ptx";

cl::OptionCategory Ours("Options");
cl::list<std::string> Inputs(cl::Positional, cl::OneOrMore,
                             cl::desc("IN.spv [LINKED.spv...]"), cl::cat(Ours));
cl::opt<std::string> Output("o", cl::value_desc("file"), cl::cat(Ours),
                            cl::desc("Where to write; by default IN.ptx"));
cl::opt<std::string> Arch("arch", cl::init("sm_75"), cl::value_desc("sm_NN"),
                          cl::desc("The oldest GPU to run on (default sm_75)"),
                          cl::cat(Ours));
cl::list<std::string> Kernels("kernel", cl::value_desc("name"), cl::cat(Ours),
                              cl::desc("Compile this kernel only; may repeat"));
cl::list<std::string>
    Constants("spec-const", cl::value_desc("id=[type:]value"), cl::cat(Ours),
              cl::desc("Set a specialization constant; may repeat"));
cl::opt<bool> Range("nd-range", cl::cat(Ours),
                    cl::desc("Give each kernel a last parameter for offsets, "
                             "uneven work-groups and large grids"));
cl::opt<std::string> BuildOptions(
    "options", cl::value_desc("text"), cl::cat(Ours),
    cl::desc("OpenCL's build options, such as -cl-fast-relaxed-math"));

[[noreturn]] void die(const Twine &Cause) {
  WithColor::error(errs(), Tool) << Cause << '\n';
  std::exit(1);
}

void warn(const Twine &Text) {
  WithColor::warning(errs(), Tool) << Text << '\n';
}

/// Tells what a launch must do that the kernel's source does not show.
void warnOfLaunches(const spirv_bridge_ptx_result &Result) {
  if (!Range && Result.facts & SPIRV_BRIDGE_PTX_TAKES_RANGE)
    warn("the code asks for the number of dimensions, so each kernel takes a "
         "range, as with --nd-range");
  for (const spirv_bridge_ptx_kernel &Kernel :
       ArrayRef(Result.kernels, Result.num_entries)) {
    if (Kernel.dynamic_local_memory)
      warn("kernel '" + Twine(Kernel.name) +
           "' has more than 48 KiB of "
           "work-group memory, so launch it with " +
           Twine(Kernel.dynamic_local_memory) +
           " bytes of dynamic shared memory");
    if (Kernel.stack_size)
      warn("kernel '" + Twine(Kernel.name) +
           "' recurses or has arrays of "
           "variable length, so set CUDA's stack to at least " +
           Twine(Kernel.stack_size) + " bytes");
  }
}

} // namespace

int main(int Count, char **Arguments) try {
  cl::HideUnrelatedOptions(Ours);
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << Tool << " (spirv-bridge) " SPIRV_BRIDGE_VERSION "\n";
  });
  cl::ParseCommandLineOptions(Count, Arguments, "Compiles SPIR-V to PTX\n");

  std::deque<command_line::Input> Files;
  std::vector<spirv_bridge_ptx_module> Modules;
  std::vector<SpecConstant> Known;
  for (const std::string &Path : Inputs) {
    command_line::Input &In = Files.emplace_back(tools::readInput(Path));
    StringRef Binary = In.binary(tools::runProgram);
    Modules.push_back({Binary.data(), Binary.size(), Path.c_str()});
    if (!Constants.empty())
      append_range(Known, In.check(listSpecConstants(Binary)));
  }
  const std::string &Input = Inputs.front();
  std::vector<const char *> Names;
  for (const std::string &Name : Kernels)
    Names.push_back(Name.c_str());
  std::vector<spirv_bridge_ptx_constant> Values;
  for (const command_line::SpecValue &Each :
       command_line::parseSpecConstants(join(Constants, " "), Known))
    Values.push_back({Each.Id, Each.Bits});
  spirv_bridge_ptx_options Opts = {
      Arch.c_str(),  Names.data(),  Names.size(),
      Values.data(), Values.size(), Range ? SPIRV_BRIDGE_PTX_RANGE : 0U};
  const spirv_bridge_ptx_program *Program = spirv_bridge_ptx_open(
      Modules.data(), Modules.size(), BuildOptions.c_str());
  std::unique_ptr<const spirv_bridge_ptx_result,
                  decltype(&spirv_bridge_ptx_free)>
      Result(spirv_bridge_ptx_build(Program, &Opts, nullptr),
             spirv_bridge_ptx_free);
  spirv_bridge_ptx_close(Program);
  if (!Result || Result->error)
    die(Input + ": " + (Result ? Result->error : "out of memory"));

  for (StringRef Line : split(Result->warnings, '\n'))
    if (!Line.empty())
      warn(Line);
  warnOfLaunches(*Result);

  SmallString<128> Path(Output.empty() ? Input : Output);
  if (Output.empty() && Path != "-")
    sys::path::replace_extension(Path, "ptx");
  if (Output.empty() && Path != "-" && is_contained(Inputs, Path))
    die("the output would replace '" + Path + "'; name it with -o");
  if (std::error_code Error =
          Path == "-" ? tools::writeAll(STDOUT_FILENO, Result->ptx)
                      : tools::writeFile(std::string(Path), Result->ptx))
    die("cannot write '" + Path + "': " + Error.message());
} catch (const Failure &Cause) {
  die(Cause.what());
}
