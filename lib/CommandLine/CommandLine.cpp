// Parses the command line. llvm::cl is not used because it would also offer,
// and could clash with, the options of every LLVM library that is linked in.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CommandLine.h"
#include "Flags.h"
#include "Support/Failure.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"

using namespace llvm;

namespace spirv_bridge::command_line {
namespace {

std::string spelling(const Flag &F) {
  return (F.Name.size() == 1 ? "-" : "--") + F.Name.str();
}

std::string helpText() {
  constexpr StringLiteral Headings[] = {
      "Actions (the default translates LLVM IR to SPIR-V)",
      "Options",
      "From LLVM IR to SPIR-V",
      "From SPIR-V to LLVM IR",
      "Function variants, with -r",
      "Accepted for compatibility, without effect"};
  std::string Text =
      "usage: llvm-spirv [options] [input]\n\n"
      "Translates between LLVM IR (bitcode or text) and SPIR-V (binary, "
      "assembly or the\ntext format). Without an input, or with -, it reads "
      "standard input. Options take\none dash or two, a switch takes =false, "
      "and @FILE reads options from a file.\n";
  raw_string_ostream OS(Text);
  std::optional<Group> Current;
  for (const Flag &F : allFlags()) {
    if (std::exchange(Current, F.Section) != F.Section)
      OS << '\n' << Headings[unsigned(F.Section)] << ":\n";
    OS << "  " << spelling(F);
    if (F.needsValue())
      OS << (F.Name.size() == 1 ? ' ' : '=');
    OS << F.Syntax << '\n';
    if (!F.Help.empty())
      OS << "      " << F.Help << '\n';
  }
  OS << "\n  --help\n  --version\n";
  return Text;
}

/// Empty unless the flag asks about the tool itself.
std::string answerTo(StringRef Name) {
  if (is_contained({"h", "help", "help-hidden", "help-list"}, Name))
    return helpText();
  // Build scripts look for the LLVM version in this form.
  if (Name == "version")
    return "llvm-spirv (spirv-bridge " SPIRV_BRIDGE_VERSION ")\n"
           "  LLVM version " LLVM_VERSION_STRING "\n";
  return "";
}

const Flag &findFlag(StringRef Name, StringRef Spelling) {
  for (const Flag &F : allFlags())
    if (F.Name == Name)
      return F;
  std::vector<std::string> Known = {"--help", "--version"};
  for (const Flag &F : allFlags())
    Known.push_back(spelling(F));
  std::string Hint = suggest(("--" + Name).str(), Known);
  fail("unknown option '" + Spelling + "'" +
       (Hint.empty() ? "; --help lists the options" : Hint));
}

void checkCombination(const Request &R, ArrayRef<const Flag *> Used) {
  bool Reverse = R.What == Action::Reverse;
  if (R.TextualIR && !Reverse && R.What != Action::Regularize)
    fail("-S writes LLVM IR, so it needs -r or -s; for SPIR-V assembly use "
         "--spirv-tools-dis");
  if (R.Disassemble && (R.What != Action::Forward || R.TextFormat))
    fail("--spirv-tools-dis cannot be combined with --spirv-text or another "
         "action");
  if (R.Validate && R.What == Action::Regularize)
    fail("--spirv-validate cannot be combined with -s, which makes no SPIR-V");
  for (const Flag *F : Used) {
    if (F->Section == Group::Variants && !(Reverse && R.SelectVariants))
      fail(spelling(*F) + " needs -r and --fnvar-spec-enable");
    if (F->Section == (Reverse ? Group::Forward : Group::Reverse))
      R.Write.warn(spelling(*F) + " has no effect " +
                   (Reverse ? "with" : "without") + " -r");
  }
}

} // namespace

std::string suggest(StringRef Typed, ArrayRef<std::string> Known) {
  StringRef Best;
  size_t BestDistance = Typed.size() / 4 + 1;
  for (StringRef Name : Known) {
    size_t Distance = Name.edit_distance_insensitive(Typed);
    // A name that lacks only its prefix, such as "SPV_" or "--spirv", is close.
    if (Typed.size() > 4 && Name.ends_with_insensitive(Typed.ltrim('-')))
      Distance = std::min<size_t>(Distance, 1);
    if (Distance < BestDistance) {
      Best = Name;
      BestDistance = Distance;
    }
  }
  return Best.empty() ? "" : ("; did you mean '" + Best + "'?").str();
}

bool FlagUse::boolean() const {
  StringRef Text = Value.value_or("true");
  if (Text.equals_insensitive("true") || Text == "1")
    return true;
  if (Text.equals_insensitive("false") || Text == "0")
    return false;
  fail("invalid value '" + Text + "' for " + Spelling +
       ": expected true or false");
}

unsigned FlagUse::choiceIndex() const {
  unsigned Index = 0;
  for (StringRef Alternative : split(Syntax, '|')) {
    if (Alternative.equals_insensitive(*Value))
      return Index;
    ++Index;
  }
  fail("invalid value '" + *Value + "' for " + Spelling + ": expected " +
       Syntax);
}

uint32_t FlagUse::number() const {
  uint32_t Number = 0;
  if (Value->trim().getAsInteger(0, Number))
    fail("invalid value '" + *Value + "' for " + Spelling +
         ": expected a 32-bit unsigned number");
  return Number;
}

std::vector<uint32_t> FlagUse::numbers() const {
  std::vector<uint32_t> Numbers;
  for (StringRef Item : split(*Value, ','))
    Numbers.push_back(FlagUse{Spelling, Syntax, Item}.number());
  return Numbers;
}

Request
parseCommandLine(ArrayRef<const char *> Args,
                 const std::function<void(std::string_view)> &OnWarning) {
  Request R;
  R.Write.OnWarning = R.Read.OnWarning = OnWarning;
  SmallVector<const Flag *> Used;
  bool HasInput = false, OnlyFiles = false;
  for (size_t I = 0; I < Args.size(); ++I) {
    StringRef Arg = Args[I];
    if (OnlyFiles || Arg == "-" || !Arg.starts_with("-")) {
      if (std::exchange(HasInput, true))
        fail("more than one input: '" + R.Input + "' and '" + Arg + "'");
      R.Input = Arg;
      continue;
    }
    if (Arg == "--") {
      OnlyFiles = true;
      continue;
    }
    auto [Spelling, Value] = Arg.split('=');
    R.Answer = answerTo(Spelling.ltrim('-'));
    if (!R.Answer.empty())
      return R;
    const Flag &F = findFlag(Spelling.ltrim('-'), Spelling);
    FlagUse Use{Spelling, F.Syntax};
    if (Spelling.size() < Arg.size())
      Use.Value = Value;
    else if (F.needsValue() && ++I < Args.size())
      Use.Value = Args[I];
    else if (F.needsValue())
      fail(Spelling + " needs a value: " + F.Syntax);
    F.Apply(R, Use);
    if (!is_contained(Used, &F))
      Used.push_back(&F);
  }
  checkCombination(R, Used);
  // Asking for these is asking for the extension that carries them.
  if ((R.Write.PreserveAuxData && !R.ForbidsNonSemantic) ||
      R.Write.DebugInfo >= DebugInfoFormat::Shader100)
    R.Write.Extensions.set("SPV_KHR_non_semantic_info");
  return R;
}

} // namespace spirv_bridge::command_line
