// Each flag's name, help and effect.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Flags.h"
#include "Support/Failure.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace spirv_bridge::command_line {
namespace {

using Use = const FlagUse &;

template <Action What> void setAction(Request &R, Use U) {
  if (!U.boolean())
    return;
  // The two listings read SPIR-V, so -r beside them is no contradiction.
  auto IsListing = [](Action A) { return A >= Action::ListSpecConstants; };
  if (What == Action::Reverse && IsListing(R.What))
    return;
  if (R.What != Action::Forward && R.What != What &&
      !(R.What == Action::Reverse && IsListing(What)))
    fail(U.Spelling +
         " cannot be combined with another of -r, -s, --to-text, "
         "--to-binary, --spec-const-info and --spirv-print-report");
  R.What = What;
}

template <bool Request::*Member> void setSwitch(Request &R, Use U) {
  R.*Member = U.boolean();
}

template <bool CommonOptions::*Member> void setCommon(Request &R, Use U) {
  R.Write.*Member = R.Read.*Member = U.boolean();
}

template <bool WriteOptions::*Member> void setForward(Request &R, Use U) {
  R.Write.*Member = U.boolean();
}

void ignore(Request &, Use U) { U.boolean(); }

[[noreturn]] void failOfExtension(StringRef Name) {
  std::vector<std::string> Known = {"all"};
  for (std::string_view Supported : ExtensionSet::all().names())
    Known.emplace_back(Supported);
  fail("unknown extension '" + Name + "' in --spirv-ext" +
       suggest(Name, Known));
}

void setExtensions(Request &R, Use U) {
  for (StringRef Item : split(*U.Value, ',')) {
    Item = Item.trim();
    if (Item.empty())
      continue;
    bool Allowed = Item.consume_front("+");
    if (!Allowed && !Item.consume_front("-"))
      fail("'" + Item + "' in --spirv-ext lacks a sign: write +" + Item +
           " to allow it or -" + Item + " to forbid it");
    if (Item == "SPV_KHR_non_semantic_info")
      R.ForbidsNonSemantic = !Allowed;
    for (ExtensionSet *Set : {&R.Write.Extensions, &R.Read.Extensions}) {
      if (Item == "all")
        *Set = Allowed ? ExtensionSet::all() : ExtensionSet();
      else if (!Set->set(Item, Allowed))
        failOfExtension(Item);
    }
  }
}

void setIntrinsicPrefixes(Request &R, Use U) {
  StringRef List = U.Value.value_or("");
  if (List.empty())
    R.Write.UnknownIntrinsicPrefixes.emplace_back();
  else
    for (StringRef Prefix : split(List, ','))
      R.Write.UnknownIntrinsicPrefixes.emplace_back(Prefix);
}

void setEntryPoints(Request &R, Use U) {
  for (StringRef Name : split(*U.Value, ',')) {
    if (Name.empty())
      fail("an empty name in " + U.Spelling);
    R.Read.EntryPoints.emplace_back(Name);
  }
}

constexpr unsigned LastSPIRAddressSpace = 9;
constexpr unsigned LastLLVMAddressSpace = (1 << 24) - 1;

unsigned addressSpace(Use U, StringRef Text, unsigned Last) {
  unsigned Number = 0;
  if (Text.trim().getAsInteger(10, Number) || Number > Last)
    fail("invalid address space '" + Text + "' in " + U.Spelling +
         ": expected 0 to " + Twine(Last));
  return Number;
}

void setAddressSpaceMap(Request &R, Use U) {
  for (StringRef Pair : split(*U.Value, ',')) {
    if (!Pair.contains(':'))
      fail("invalid value '" + Pair + "' for " + U.Spelling + ": expected " +
           U.Syntax);
    auto [From, To] = Pair.split(':');
    unsigned Source = addressSpace(U, From, LastSPIRAddressSpace);
    R.Read.AddressSpaceMap[Source] = addressSpace(U, To, LastLLVMAddressSpace);
  }
}

void setFunctionAddressSpace(Request &R, Use U) {
  R.Read.FunctionAddressSpace = addressSpace(U, *U.Value, LastLLVMAddressSpace);
}

void setTargetTriple(Request &R, Use U) {
  if (U.Value->empty())
    fail(U.Spelling + " needs a value: " + U.Syntax);
  R.Read.TargetTriple = *U.Value;
}

// Alternatives stand in the order of their enum.
// clang-format off
constexpr Flag Flags[] = {
  {Group::Action, "r", "", "translate SPIR-V to LLVM IR",
   setAction<Action::Reverse>},
  {Group::Action, "s", "", "only rewrite LLVM IR into what SPIR-V can express",
   setAction<Action::Regularize>},
  {Group::Action, "to-text", "", "convert SPIR-V to the text format",
   setAction<Action::ToText>},
  {Group::Action, "to-binary", "",
   "convert the text format or assembly to binary SPIR-V",
   setAction<Action::ToBinary>},
  {Group::Action, "spec-const-info", "",
   "list a module's specialization constants",
   setAction<Action::ListSpecConstants>},
  {Group::Action, "spirv-print-report", "",
   "list a module's version, capabilities and extensions",
   setAction<Action::Report>},
  {Group::Action, "spirv-tools-dis", "",
   "print SPIR-V assembly instead of writing a binary",
   setSwitch<&Request::Disassemble>},
  {Group::Action, "spirv-validate", "",
   "validate the SPIR-V that is read or written",
   setSwitch<&Request::Validate>},

  {Group::Both, "o", "FILE", "the output file, or - for standard output",
   [](Request &R, Use U) {
     if (U.Value->empty())
       fail("-o needs the name of a file");
     R.Output = *U.Value;
   }},
  {Group::Both, "S", "", "with -r or -s, write textual IR instead of bitcode",
   setSwitch<&Request::TextualIR>},
  {Group::Both, "spirv-text", "", "write SPIR-V in the text format",
   setSwitch<&Request::TextFormat>},
  {Group::Both, "spirv-ext", "+NAME,-NAME,...",
   "allow or forbid extensions, or 'all' (default: none; with -r, all)",
   setExtensions},
  {Group::Both, "spirv-max-version", "1.0|1.1|1.2|1.3|1.4|1.5|1.6",
   "the highest SPIR-V version to write or read (default: 1.6)",
   [](Request &R, Use U) {
     R.Write.MaxVersion = R.Write.MaxVersionForHints = R.Read.MaxVersion =
         Version(uint32_t(Version::V1_0) | U.choice<uint32_t>() << 8);
   }},
  {Group::Both, "spirv-preserve-auxdata", "",
   "keep attributes and metadata that SPIR-V has no words for",
   setCommon<&CommonOptions::PreserveAuxData>},
  {Group::Both, "preserve-ocl-kernel-arg-type-metadata-through-string", "",
   "keep kernel_arg_type and kernel_arg_type_qual",
   setCommon<&CommonOptions::PreserveKernelArgTypes>},
  {Group::Both, "spirv-emit-function-ptr-addr-space", "",
   "put function pointers in address space 9, CodeSectionINTEL",
   setCommon<&CommonOptions::FunctionPointerAddressSpace>},
  {Group::Both, "spirv-debug", "",
   "report each step and its time on standard error",
   setSwitch<&Request::Trace>},

  {Group::Forward, "spirv-hw-threads", "native|portable",
   "hardware-thread queries as the extension (default) or as core SPIR-V",
   [](Request &R, Use U) { R.Write.HWThreads = U.choice<HWThreadQueries>(); }},
  {Group::Forward, "spirv-record-requirements", "",
   "record what each kernel needs of a device (default: true)",
   setForward<&WriteOptions::RecordRequirements>},
  {Group::Forward, "spirv-debug-info-version",
   "legacy|ocl-100|nonsemantic-shader-100|nonsemantic-shader-200",
   "the instruction set for debug info (default: ocl-100)",
   [](Request &R, Use U) { R.Write.DebugInfo = U.choice<DebugInfoFormat>(); }},
  {Group::Forward, "spirv-allow-extra-diexpressions", "",
   "keep DWARF operations that OpenCL.DebugInfo.100 does not list",
   setForward<&WriteOptions::AllowExtraDIExpressions>},
  {Group::Forward, "spirv-allow-unknown-intrinsics", "[=PREFIX,...]",
   "import unknown intrinsics, or those with a prefix, as functions",
   setIntrinsicPrefixes},
  {Group::Forward, "spirv-fp-contract", "on|off|fast",
   "let multiply-adds fuse as the IR says (default), never, or always",
   [](Request &R, Use U) { R.Write.Contraction = U.choice<FPContraction>(); }},
  {Group::Forward, "spirv-replace-fmuladd-with-ocl-mad", "",
   "translate llvm.fmuladd to OpenCL's mad (default: true)",
   setForward<&WriteOptions::FMulAddAsMad>},
  {Group::Forward, "spirv-ext-inst", "none|OpenCL.std",
   "the instruction set that intrinsics may use (default: OpenCL.std)",
   [](Request &R, Use U) { R.Write.IntrinsicsUseOpenCLStd = U.choice<bool>(); }},
  {Group::Forward, "spirv-mem2reg", "", "promote local variables to values",
   setForward<&WriteOptions::PromoteAllocas>},
  {Group::Forward, "spirv-verify-regularize-passes", "",
   "check that the rewrites leave valid IR, and only what SPIR-V can say",
   setForward<&WriteOptions::VerifyPasses>},

  {Group::Reverse, "spirv-target-env", "CL1.2|CL2.0|SPV-IR",
   "how builtins are spelled (default: CL1.2)",
   [](Request &R, Use U) { R.Read.Env = U.choice<TargetEnv>(); }},
  {Group::Reverse, "spirv-builtin-format", "function|global",
   "builtin variables in SPV-IR, as calls (default) or as variables",
   [](Request &R, Use U) { R.Read.Builtins = U.choice<BuiltinFormat>(); }},
  {Group::Reverse, "spirv-gen-kernel-arg-name-md", "",
   "add kernel_arg_name metadata",
   [](Request &R, Use U) { R.Read.KernelArgNames = U.boolean(); }},
  {Group::Reverse, "spec-const", "\"ID=[TYPE:]VALUE ...\"",
   "set specialization constants; TYPE is i1 to i64, u8 to u64 or f16 to f64",
   [](Request &R, Use U) { R.SpecConstants += " " + U.Value->str(); }},
  {Group::Reverse, "spirv-entry-points", "NAME,...",
   "read only these kernels and what they reach", setEntryPoints},
  {Group::Reverse, "spirv-addrspace-map", "FROM:TO,...",
   "write address space TO in place of SPIR's FROM, 0 to 9",
   setAddressSpaceMap},
  {Group::Reverse, "spirv-function-program-addrspace", "N",
   "the address space of functions", setFunctionAddressSpace},
  {Group::Reverse, "spirv-target-triple", "TRIPLE",
   "the target triple to write (default: SPIR's)", setTargetTriple},

  {Group::Variants, "fnvar-spec-enable", "",
   "keep only the variants for the device below; what is unset matches all",
   setSwitch<&Request::SelectVariants>},
  {Group::Variants, "fnvar-category", "N", "the device's category",
   [](Request &R, Use U) { R.Device.Category = U.number(); }},
  {Group::Variants, "fnvar-family", "N", "the device's family",
   [](Request &R, Use U) { R.Device.Family = U.number(); }},
  {Group::Variants, "fnvar-arch", "N", "the device's architecture",
   [](Request &R, Use U) { R.Device.Architecture = U.number(); }},
  {Group::Variants, "fnvar-target", "N", "the device's instruction set",
   [](Request &R, Use U) { R.Device.Target = U.number(); }},
  {Group::Variants, "fnvar-features", "N,...",
   "the features of that instruction set",
   [](Request &R, Use U) { append_range(R.Device.Features, U.numbers()); }},
  {Group::Variants, "fnvar-capabilities", "N,...", "the device's capabilities",
   [](Request &R, Use U) { append_range(R.Device.Capabilities, U.numbers()); }},
  {Group::Variants, "fnvar-spv-out", "FILE", "also write the selected SPIR-V",
   [](Request &R, Use U) { R.VariantOutput = *U.Value; }},

  {Group::NoEffect, "allow-ocl20-atomic-fence", "", "", ignore},
  {Group::NoEffect, "spirv-erase-cl-md", "", "", ignore},
  {Group::NoEffect, "spirv-error-handling", "abort|exit|ignore", "",
   [](Request &, Use U) { U.choice<unsigned>(); }},
  {Group::NoEffect, "spirv-expand-step", "", "", ignore},
  {Group::NoEffect, "spirv-force-cooperative-matrix", "", "", ignore},
  {Group::NoEffect, "spirv-force-joint-matrix", "", "", ignore},
  {Group::NoEffect, "spirv-lower-const-expr", "", "", ignore},
  {Group::NoEffect, "spirv-use-llvm-backend-target", "", "", ignore},
};
// clang-format on

} // namespace

ArrayRef<Flag> allFlags() { return Flags; }

} // namespace spirv_bridge::command_line
