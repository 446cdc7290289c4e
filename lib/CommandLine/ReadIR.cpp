// Parses LLVM IR, as bitcode or as text.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CommandLine/Input.h"
#include "Support/DeepStack.h"
#include "Support/Failure.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace spirv_bridge::command_line {
namespace {

/// The upgrade would verify a module with debug info, which the translator does
/// again, and would print a report and abort on a broken one.
void skipDebugInfoUpgrade() {
  if (cl::Option *Skip =
          cl::getRegisteredOptions().lookup("disable-auto-upgrade-debug-info"))
    Skip->addOccurrence(0, Skip->ArgStr, "true");
}

/// What makes LLVM's parser recurse.
struct TextDepth {
  /// Of brackets, and of the two keywords that take a constant without any.
  size_t Nesting = 0;
  /// Of metadata and types. Each may name the next, and all of such a chain are
  /// resolved in one recursion.
  size_t Definitions = 0;
};

TextDepth measure(StringRef Text) {
  TextDepth Found;
  size_t Brackets = 0, Keywords = 0;
  for (size_t I = 0; I < Text.size(); ++I)
    switch (Text[I]) {
    case '"':
      I = std::min(Text.find('"', I + 1), Text.size());
      break;
    case ';':
      I = std::min(Text.find_first_of("\r\n", I), Text.size());
      break;
    case '/':
      if (Text.substr(I).starts_with("/*"))
        I = std::min(Text.find("*/", I + 2), Text.size()) + 1;
      break;
    case '(':
    case '[':
    case '{':
    case '<':
      Found.Nesting = std::max(Found.Nesting, ++Brackets + Keywords);
      break;
    case ')':
    case ']':
    case '}':
    case '>':
      Brackets -= Brackets != 0;
      break;
    case '_':
      // Within no_cfi or dso_local_equivalent.
      if (Text.substr(I).starts_with("_cfi") ||
          Text.substr(I).starts_with("_equivalent"))
        Found.Nesting = std::max(Found.Nesting, Brackets + ++Keywords);
      break;
    case '@':
      Keywords -= Keywords != 0;
      break;
    case '=':
      Found.Definitions += Brackets == 0;
      Keywords = 0;
      break;
    default:
      break;
    }
  return Found;
}

} // namespace

std::unique_ptr<Module> Input::parseBitcode(LLVMContext &Context) {
  MemoryBufferRef Ref(Bytes, Name);
  // Newer bitcode may parse and yet mean something else.
  std::string Producer =
      expectedToOptional(getBitcodeProducerString(Ref)).value_or("");
  unsigned Major = 0;
  if (StringRef Rest = Producer; Rest.consume_front("LLVM") &&
                                 !Rest.consumeInteger(10, Major) &&
                                 Major > LLVM_VERSION_MAJOR)
    fail("the bitcode is from a newer LLVM (" + Producer +
         "); this translator reads that of LLVM " + Twine(LLVM_VERSION_MAJOR) +
         " and older");
  Expected<std::unique_ptr<Module>> M = parseBitcodeFile(Ref, Context);
  if (!M)
    fail("invalid bitcode: " + llvm::toString(M.takeError()));
  return std::move(*M);
}

std::unique_ptr<Module> Input::parseTextualIR(LLVMContext &Context) {
  // At least twice what the parser of an optimised LLVM takes.
  constexpr size_t PerLevel = 4096, PerDefinition = 1024;
  TextDepth Depth = measure(Bytes);
  if (Depth.Nesting > MaxNesting)
    fail("the text nests deeper than the limit of " + Twine(MaxNesting));
  SMDiagnostic Problem;
  std::unique_ptr<Module> M;
  runWithStack(Depth.Nesting * PerLevel + Depth.Definitions * PerDefinition,
               [&] { M = parseAssembly({Bytes, Name}, Problem, Context); });
  if (!M)
    spirv_bridge::fail((Name.empty() ? "" : Name + ":") +
                       Twine(Problem.getLineNo()) + ":" +
                       Twine(Problem.getColumnNo() + 1) +
                       ": invalid LLVM IR: " + Problem.getMessage());
  return M;
}

std::unique_ptr<Module> Input::takeIR(LLVMContext &Context,
                                      const CommonOptions &Opts) {
  if (Form == Kind::Unknown)
    fail("neither LLVM bitcode nor textual IR");
  if (!isIR())
    fail("this is SPIR-V, not LLVM IR; use -r to translate it to LLVM IR");

  [[maybe_unused]] static const bool Once = (skipDebugInfoUpgrade(), true);
  std::unique_ptr<Module> M =
      Form == Kind::Bitcode ? parseBitcode(Context) : parseTextualIR(Context);
  Bytes = {};
  Buffer.reset();
  // What is left of the upgrade.
  if (M->getNamedMetadata("llvm.dbg.cu") &&
      getDebugMetadataVersionFromModule(*M) != DEBUG_METADATA_VERSION) {
    Opts.warn("dropping debug info that lacks a current version");
    StripDebugInfo(*M);
  }
  return M;
}

} // namespace spirv_bridge::command_line
