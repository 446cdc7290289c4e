// llvm-spirv: carries out what the command line asks for.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CommandLine.h"
#include "Diagnostics.h"
#include "Files.h"
#include "Heap.h"
#include "SPIRVTools.h"
#include "SpecConstants.h"
#include "spirv-bridge/Translator.h"

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"

#include <chrono>

using namespace llvm;
using namespace spirv_bridge;

namespace llvm_spirv {
namespace {

class Driver {
public:
  explicit Driver(Request Asked) : R(std::move(Asked)), In(R.Input) {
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
      M = In.takeIR(Context);
      In.check(regularize(*M, R.Write));
      return writeIR(".regularized");
    case Action::ToText:
      return write(".spt", In.check(toText(readBinary())));
    case Action::ToBinary:
      return toBinary();
    case Action::ListSpecConstants:
      return listConstants();
    case Action::Report:
      return report();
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
    SmallVector<char, 0> Bytes;
    raw_svector_ostream OS(Bytes);
    if (R.TextualIR) {
      M->print(OS, nullptr);
    } else {
      BitcodeWriter Writer(Bytes);
      Writer.writeModule(*M);
      Writer.writeStrtab();
    }
    write(Infix + (R.TextualIR ? ".ll" : ".bc"), OS.str());
  }

  /// The input as binary SPIR-V, whichever form it is in.
  StringRef readBinary() {
    StringRef Binary = In.bytes();
    switch (In.kind()) {
    case InputFile::Kind::Binary:
      break;
    case InputFile::Kind::TextFormat:
      Binary = Converted = asBytes(In.check(fromText(Binary)));
      break;
    case InputFile::Kind::Assembly:
      Binary = Converted = In.check(assemble(Binary));
      break;
    case InputFile::Kind::Bitcode:
      In.fail("this is LLVM bitcode, not SPIR-V");
    default:
      In.fail("not a SPIR-V module: invalid magic number");
    }
    if (R.Validate)
      In.check(validate(Binary));
    trace("read");
    return Binary;
  }

  void forward() {
    M = In.takeIR(Context);
    trace("read");
    std::vector<uint32_t> Words = In.check(writeSPIRV(*M, R.Write));
    trace("translate");
    StringRef Binary = asBytes(Words);
    if (R.Validate)
      In.check(validate(Binary));
    if (R.Disassemble)
      print(In.check(disassemble(Binary)));
    else if (R.TextFormat)
      write(".spt", In.check(toText(Binary)));
    else
      write(".spv", Binary);
  }

  void inspect() {
    StringRef Binary = readBinary();
    if (R.Disassemble)
      print(In.check(disassemble(Binary)));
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

  // Programs parse the two listings, so their wording is fixed.
  void listConstants() {
    std::vector<SpecConstant> All = In.check(listSpecConstants(readBinary()));
    std::string Text;
    raw_string_ostream OS(Text);
    OS << "Number of scalar specialization constants in the module = "
       << All.size() << '\n';
    for (const SpecConstant &C : All)
      OS << "Spec const id = " << C.SpecId << ", size in bytes = " << C.Size
         << ", type = " << C.Type << '\n';
    print(Text);
  }

  void report() {
    ModuleSummary Summary = In.check(summarize(readBinary()));
    std::string Text;
    raw_string_ostream OS(Text);
    OS << "SPIR-V module report:\n Version: 1."
       << (uint32_t(Summary.ModuleVersion) >> 8 & 0xFF)
       << "\n Memory model: " << Summary.MemoryModel
       << "\n Addressing model: " << Summary.AddressingModel << '\n';
    auto List = [&](StringRef Plural, StringRef Label,
                    ArrayRef<std::string> Names) {
      OS << " Number of " << Plural << ": " << Names.size() << '\n';
      for (const std::string &Name : Names)
        OS << "  " << Label << ": " << Name << '\n';
    };
    List("capabilities", "Capability", Summary.Capabilities);
    List("extensions", "Extension", Summary.Extensions);
    List("extended instruction sets", "Extended Instruction Set",
         Summary.InstructionSets);
    print(Text);
  }

  Clock::time_point StepStart = Clock::now();
  Request R;
  InputFile In;
  std::string Converted;
  LLVMContext Context;
  std::unique_ptr<Module> M;
};

} // namespace
} // namespace llvm_spirv

int main(int Argc, char **Argv) {
  using namespace llvm_spirv;
  installFailureHandlers();
  Driver Tool(parseCommandLine(Argc, Argv));
  Tool.run();
  succeed();
}
