// The steps of each action.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CommandLine/Action.h"
#include "CommandLine/Output.h"
#include "CommandLine/SpecConstants.h"
#include "spirv-bridge/ModuleIndex.h"
#include "spirv-bridge/Translator.h"

using namespace llvm;

namespace spirv_bridge::command_line {
namespace {

struct Steps {
  Request &R;
  Input &In;
  LLVMContext &Context;
  const Services &With;
  Outcome &Out;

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
      In.check(regularize(*Out.IR, R.Write));
      return giveIR(".regularized");
    case Action::ToText:
      return giveText(".spt", In.check(toText(readBinary())));
    case Action::ToBinary:
      In.check(checkExtensionRules(readBinary()));
      return give(".spv", In.binary());
    case Action::ListSpecConstants:
      return giveText("", listing(In.check(listSpecConstants(readBinary()))));
    case Action::Report:
      return giveText("", listing(In.check(summarize(readBinary()))));
    }
  }

  void ended(StringRef Step) {
    if (With.AfterStep)
      With.AfterStep(Step);
  }

  void give(StringRef Suffix, StringRef Bytes) {
    Out.Suffix = Suffix;
    Out.Bytes = Bytes;
  }

  void giveText(StringRef Suffix, StringRef Text) {
    give(Suffix, Out.Made = Text);
  }

  void giveIR(StringRef Infix) {
    Out.Made = serialize(*Out.IR, R.TextualIR);
    give((Infix + (R.TextualIR ? ".ll" : ".bc")).str(), Out.Made);
  }

  void giveSPIRV(StringRef Binary) {
    if (R.Disassemble)
      giveText("", In.check(disassemble(Binary, With.RunProgram)));
    else if (R.TextFormat)
      giveText(".spt", In.check(toText(Binary)));
    else
      give(".spv", Binary);
  }

  void validateIfAsked(StringRef Binary) {
    if (R.Validate)
      In.check(validate(Binary, With.RunProgram));
  }

  void readIR() {
    auto Read = [&] { Out.IR = In.takeIR(Context, R.Write); };
    if (With.Guard)
      With.Guard(Read);
    else
      Read();
    ended("read");
  }

  StringRef readBinary() {
    StringRef Binary = In.binary(With.RunProgram);
    validateIfAsked(Binary);
    ended("read");
    return Binary;
  }

  void forward() {
    readIR();
    Out.Words = In.check(writeSPIRV(*Out.IR, R.Write));
    ended("translate");
    validateIfAsked(asBytes(Out.Words));
    giveSPIRV(asBytes(Out.Words));
  }

  void inspect() {
    giveSPIRV(readBinary());
    Out.HasOutput = R.Disassemble || !R.Output.empty();
  }

  void reverse() {
    StringRef Binary = readBinary();
    const ModuleIndex *Index = With.Index;
    if (!R.SpecConstants.empty())
      for (const SpecValue &Each : parseSpecConstants(
               R.SpecConstants, With.Constants
                                    ? *With.Constants
                                    : In.check(listSpecConstants(Binary))))
        R.Read.SpecConstants[Each.Id] = Each.Bits;
    if (R.SelectVariants) {
      Out.Words =
          In.check(selectVariants(Binary, R.Device, R.Read.SpecConstants));
      Binary = asBytes(Out.Words);
      Index = nullptr;
    }
    Out.IR = In.check(Index ? Index->read(Context, R.Read)
                            : readSPIRV(Binary, Context, R.Read));
    ended("translate");
    giveIR("");
  }
};

} // namespace

void carryOut(Request R, Input &In, LLVMContext &Context, const Services &With,
              Outcome &Out) {
  Steps{R, In, Context, With, Out}.run();
}

} // namespace spirv_bridge::command_line
