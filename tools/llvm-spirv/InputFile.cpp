// Tells what kind of file the input is, and parses LLVM IR.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Diagnostics.h"
#include "Files.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace llvm_spirv {
namespace {

/// All three kinds of text have `;` comments.
StringRef skipComments(StringRef Text) {
  while ((Text = Text.ltrim()).starts_with(";"))
    Text = Text.split('\n').second;
  return Text;
}

InputFile::Kind kindOf(StringRef Bytes) {
  using enum InputFile::Kind;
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

} // namespace

InputFile::InputFile(StringRef Path) : Name(Path == "-" ? "<stdin>" : Path) {
  auto Read = MemoryBuffer::getFileOrSTDIN(Path);
  if (!Read)
    die("cannot read '" + Name + "': " + Read.getError().message());
  Buffer = std::move(*Read);
  // PowerShell's redirection saves text as UTF-16.
  ArrayRef<char> Raw(Buffer->getBufferStart(), Buffer->getBufferSize());
  if (std::string Text;
      hasUTF16ByteOrderMark(Raw) && convertUTF16ToUTF8String(Raw, Text))
    Buffer = MemoryBuffer::getMemBufferCopy(Text);
  Bytes = Buffer->getBuffer();
  Bytes.consume_front("\xEF\xBB\xBF");
  if (Bytes.ltrim().empty())
    fail("the file is empty");
  Contents = kindOf(Bytes);
}

void InputFile::fail(const Twine &Cause) const { die(Name + ": " + Cause); }

void InputFile::check(Error Failed) const {
  if (Failed)
    fail(toString(std::move(Failed)));
}

std::unique_ptr<Module> InputFile::parseBitcode(LLVMContext &Context) {
  MemoryBufferRef Ref(Bytes, Name);
  CrashMeansBadInput Guard(Name + ": invalid bitcode: the file is damaged");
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
    fail("invalid bitcode: " + toString(M.takeError()));
  return std::move(*M);
}

std::unique_ptr<Module> InputFile::parseTextualIR(LLVMContext &Context) {
  CrashMeansBadInput Guard(Name + ": invalid LLVM IR: LLVM cannot parse it");
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseAssembly({Bytes, Name}, Problem, Context);
  if (!M)
    die(Name + ":" + Twine(Problem.getLineNo()) + ":" +
        Twine(Problem.getColumnNo() + 1) +
        ": invalid LLVM IR: " + Problem.getMessage());
  return M;
}

std::unique_ptr<Module> InputFile::takeIR(LLVMContext &Context) {
  if (Contents == Kind::Unknown)
    fail("neither LLVM bitcode nor textual IR");
  if (!isIR())
    fail("this is SPIR-V, not LLVM IR; use -r to translate it to LLVM IR");

  // The upgrade would verify a module with debug info, which the translator
  // does again, and would print a report and abort on a broken one.
  if (cl::Option *Skip =
          cl::getRegisteredOptions().lookup("disable-auto-upgrade-debug-info"))
    Skip->addOccurrence(0, Skip->ArgStr, "true");
  std::unique_ptr<Module> M = Contents == Kind::Bitcode
                                  ? parseBitcode(Context)
                                  : parseTextualIR(Context);
  Bytes = {};
  Buffer.reset();
  // What is left of the upgrade.
  if (M->getNamedMetadata("llvm.dbg.cu") &&
      getDebugMetadataVersionFromModule(*M) != DEBUG_METADATA_VERSION) {
    warn(Name + ": dropping debug info that lacks a current version");
    StripDebugInfo(*M);
  }
  return M;
}

} // namespace llvm_spirv
