// Tells what kind the input is, and parses LLVM IR.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CommandLine/Input.h"
#include "Support/DeepStack.h"
#include "Support/Failure.h"
#include "spirv-bridge/Binary.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace spirv_bridge::command_line {
namespace {

/// All three kinds of text have `;` comments.
StringRef skipComments(StringRef Text) {
  while ((Text = Text.ltrim()).starts_with(";"))
    Text = Text.split('\n').second;
  return Text;
}

Input::Kind kindOf(StringRef Bytes) {
  using enum Input::Kind;
  if (Bytes.starts_with("\x03\x02\x23\x07") ||
      Bytes.starts_with("\x07\x23\x02\x03"))
    return Binary;
  if (isBitcode(Bytes.bytes_begin(), Bytes.bytes_end()))
    return Bitcode;
  if (Bytes.take_front(64).contains('\0'))
    return Unknown;
  StringRef Start = skipComments(Bytes);
  if (Start.starts_with("119734787"))
    return TextFormat;
  if (Start.starts_with("%"))
    Start = Start.split('=').second.ltrim();
  return Start.starts_with("Op") ? Assembly : TextualIR;
}

/// The upgrade would verify a module with debug info, which the translator does
/// again, and would print a report and abort on a broken one.
void skipDebugInfoUpgrade() {
  if (cl::Option *Skip =
          cl::getRegisteredOptions().lookup("disable-auto-upgrade-debug-info"))
    Skip->addOccurrence(0, Skip->ArgStr, "true");
}

} // namespace

Input::Input(std::string Name, std::unique_ptr<MemoryBuffer> Contents)
    : Name(std::move(Name)), Buffer(std::move(Contents)) {
  // PowerShell's redirection saves text as UTF-16.
  ArrayRef<char> Raw(Buffer->getBufferStart(), Buffer->getBufferSize());
  if (std::string Text;
      hasUTF16ByteOrderMark(Raw) && convertUTF16ToUTF8String(Raw, Text))
    Buffer = MemoryBuffer::getMemBufferCopy(Text);
  Bytes = Buffer->getBuffer();
  Bytes.consume_front("\xEF\xBB\xBF");
  if (Bytes.ltrim().empty())
    fail(name().empty() ? "the input is empty" : "the file is empty");
  Form = kindOf(Bytes);
}

void Input::fail(const Twine &Cause) const {
  spirv_bridge::fail(Name.empty() ? Cause.str() : Name + ": " + Cause.str());
}

void Input::check(Error Failed) const {
  if (Failed)
    fail(llvm::toString(std::move(Failed)));
}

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
  SMDiagnostic Problem;
  std::unique_ptr<Module> M;
  runOnDeepStack([&] { M = parseAssembly({Bytes, Name}, Problem, Context); });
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

StringRef Input::binary() {
  switch (Form) {
  case Kind::Binary:
    return Bytes;
  case Kind::TextFormat:
    if (Converted.empty())
      Converted = check(fromText(Bytes));
    return asBytes(Converted);
  case Kind::Assembly:
    fail("this is SPIR-V assembly, which needs spirv-as");
  case Kind::Bitcode:
    fail("this is LLVM bitcode, not SPIR-V");
  default:
    fail("not a SPIR-V module: invalid magic number");
  }
}

} // namespace spirv_bridge::command_line
