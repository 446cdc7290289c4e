// Tells what kind the input is, and makes a binary of any form of SPIR-V.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CommandLine/Input.h"
#include "Support/Failure.h"
#include "spirv-bridge/Binary.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace spirv_bridge::command_line {
namespace {

/// All three kinds of text have `;` comments.
StringRef skipComments(StringRef Text) {
  while ((Text = Text.ltrim()).starts_with(";"))
    Text = Text.substr(Text.find_first_of("\r\n"));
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

StringRef Input::binary(ProgramRunner Run) {
  constexpr StringLiteral Remedy =
      ", not SPIR-V; llvm-spirv without -r translates it";
  if (!Converted.empty())
    return Converted;
  switch (Form) {
  case Kind::Binary:
    return Bytes;
  case Kind::TextFormat:
    return Converted = asBytes(check(fromText(Bytes)));
  case Kind::Assembly:
    if (!Run)
      fail("this is SPIR-V assembly, which needs spirv-as");
    return Converted = check(assemble(Bytes, Run));
  case Kind::Bitcode:
    fail("this is LLVM bitcode" + Remedy);
  default:
    // Any other text has this kind too.
    if (Form == Kind::TextualIR &&
        (Bytes.contains("target triple") || Bytes.contains("define ")))
      fail("this is LLVM IR" + Remedy);
    fail("not a SPIR-V module: invalid magic number");
  }
}

} // namespace spirv_bridge::command_line
