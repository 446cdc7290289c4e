// spirv-to-ptx: compiles a module of SPIR-V kernels for NVIDIA GPUs.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "WriteFile.h"
#include "spirv-bridge/ptx.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

#include <unistd.h>

using namespace llvm;
using namespace spirv_bridge;

namespace {

constexpr char Tool[] = "spirv-to-ptx";

cl::OptionCategory Ours("Options");
cl::opt<std::string> Input(cl::Positional, cl::Required, cl::desc("IN.spv"),
                           cl::cat(Ours));
cl::opt<std::string> Output("o", cl::value_desc("file"), cl::cat(Ours),
                            cl::desc("Where to write; by default IN.ptx"));
cl::opt<std::string> Arch("arch", cl::init("sm_75"), cl::value_desc("sm_NN"),
                          cl::desc("The oldest GPU to run on (default sm_75)"),
                          cl::cat(Ours));
cl::list<std::string> Kernels("kernel", cl::value_desc("name"), cl::cat(Ours),
                              cl::desc("Compile this kernel only; may repeat"));
cl::list<std::string>
    Constants("spec-const", cl::value_desc("id=bits"), cl::cat(Ours),
              cl::desc("Set a specialization constant to an integer, or to the "
                       "bits of a floating-point number; may repeat"));
cl::opt<bool> Range("nd-range", cl::cat(Ours),
                    cl::desc("Give each kernel a last parameter for offsets, "
                             "uneven work-groups and large grids"));

[[noreturn]] void die(const Twine &Cause) {
  WithColor::error(errs(), Tool) << Cause << '\n';
  std::exit(1);
}

spirv_bridge_ptx_constant parseConstant(StringRef Text) {
  auto [Id, Value] = Text.split('=');
  bool IsNegative = Value.consume_front("-");
  spirv_bridge_ptx_constant Result;
  if (Id.getAsInteger(10, Result.id) ||
      Value.getAsInteger(Value.consume_front("0x") ? 16 : 10, Result.bits))
    die("invalid --spec-const '" + Text + "': expected ID=INTEGER");
  if (IsNegative)
    Result.bits = -Result.bits;
  return Result;
}

} // namespace

int main(int Count, char **Arguments) {
  cl::HideUnrelatedOptions(Ours);
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << Tool << " (spirv-bridge) " SPIRV_BRIDGE_VERSION "\n";
  });
  cl::ParseCommandLineOptions(Count, Arguments, "Compiles SPIR-V to PTX\n");

  auto Bytes = MemoryBuffer::getFileOrSTDIN(Input);
  if (!Bytes)
    die("cannot read '" + Input + "': " + Bytes.getError().message());
  std::vector<const char *> Names;
  for (const std::string &Name : Kernels)
    Names.push_back(Name.c_str());
  std::vector<spirv_bridge_ptx_constant> Values;
  transform(Constants, std::back_inserter(Values), parseConstant);
  spirv_bridge_ptx_options Opts = {
      Arch.c_str(),  Names.data(),  Names.size(),
      Values.data(), Values.size(), Range ? SPIRV_BRIDGE_PTX_RANGE : 0U};
  std::unique_ptr<const spirv_bridge_ptx_result,
                  decltype(&spirv_bridge_ptx_free)>
      Result(spirv_bridge_ptx_compile((*Bytes)->getBufferStart(),
                                      (*Bytes)->getBufferSize(), &Opts),
             spirv_bridge_ptx_free);
  if (!Result || Result->error)
    die(Input + ": " + (Result ? Result->error : "out of memory"));

  for (StringRef Line : split(Result->warnings, '\n'))
    if (!Line.empty())
      WithColor::warning(errs(), Tool) << Line << '\n';
  if (!Range && Result->facts & SPIRV_BRIDGE_PTX_TAKES_RANGE)
    WithColor::warning(errs(), Tool)
        << "the code asks for the number of dimensions, so each kernel takes a "
           "range, as with --nd-range\n";

  SmallString<128> Path(Output.empty() ? Input : Output);
  if (Output.empty() && Path != "-")
    sys::path::replace_extension(Path, "ptx");
  if (Output.empty() && Path != "-" && Path == Input)
    die("the output would replace '" + Input + "'; name it with -o");
  if (std::error_code Error =
          Path == "-" ? tools::writeAll(STDOUT_FILENO, Result->ptx)
                      : tools::writeFile(std::string(Path), Result->ptx))
    die("cannot write '" + Path + "': " + Error.message());
}
