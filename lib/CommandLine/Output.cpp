// Writes LLVM IR and the listings.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CommandLine/Output.h"
#include "Binary/Grammar.h"
#include "Support/DeepStack.h"

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge::command_line {

SmallString<0> serialize(const Module &M, bool AsText) {
  SmallString<0> Bytes;
  if (AsText) {
    raw_svector_ostream OS(Bytes);
    runWithStack(stackToWalk(M), [&] { M.print(OS, nullptr); });
  } else {
    BitcodeWriter Writer(Bytes);
    Writer.writeModule(M);
    Writer.writeStrtab();
  }
  return Bytes;
}

std::string listing(ArrayRef<SpecConstant> Constants) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "Number of scalar specialization constants in the module = "
     << Constants.size() << '\n';
  for (const SpecConstant &C : Constants)
    OS << "Spec const id = " << C.SpecId << ", size in bytes = " << C.Size
       << ", type = " << C.Type << '\n';
  return Text;
}

std::string listing(const ModuleSummary &Summary) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "SPIR-V module report:\n Version: "
     << spv::versionName(spv::Word(Summary.ModuleVersion))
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
  return Text;
}

} // namespace spirv_bridge::command_line
