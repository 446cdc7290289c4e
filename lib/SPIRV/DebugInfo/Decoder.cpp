// Reads the leaves of debug info: numbers, strings, files and expressions.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "DebugInfo/Decoder.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace spirv_bridge::debug {
namespace {

using spv::Op;
using Checksum = DIFile::ChecksumInfo<StringRef>;

/// Source text may come to this many times the size of the module.
constexpr size_t MaxTextGrowth = 16;

std::optional<Checksum> checksumOf(std::optional<DIFile::ChecksumKind> Kind,
                                   StringRef Value) {
  constexpr size_t Digits[] = {32, 40, 64};
  if (!Kind || Value.size() != Digits[*Kind - DIFile::CSK_MD5] ||
      !all_of(Value, isHexDigit))
    return std::nullopt;
  return Checksum(*Kind, Value);
}

} // namespace

StringRef Decoder::text(Id String) const {
  spv::Instruction Inst = R.find(String);
  return Inst && Inst.opcode() == Op::String ? Inst.string(2) : "";
}

Constant *Decoder::constant(Id Value) {
  spv::Instruction Inst = R.find(Value);
  if (!Inst)
    return nullptr;
  switch (Inst.opcode()) {
  case Op::Constant:
  case Op::ConstantTrue:
  case Op::ConstantFalse:
  case Op::ConstantNull:
    return dyn_cast<Constant>(R.value(Value));
  default:
    return dyn_cast_or_null<Constant>(R.findValue(Value));
  }
}

ConstantInt *Decoder::integer(Id Value) {
  auto *Number = dyn_cast_or_null<ConstantInt>(constant(Value));
  return Number && Number->getBitWidth() <= 64 ? Number : nullptr;
}

uint64_t Decoder::size(Id Value) {
  const ConstantInt *Number = integer(Value);
  return Number ? Number->getZExtValue() : 0;
}

Word Decoder::number(DebugInst Inst, unsigned Index) {
  if (!Inst.isNonSemantic())
    return Inst[Index];
  spv::Instruction Definition = R.find(Inst[Index]);
  return Definition && Definition.opcode() == Op::Constant ? Definition[3]
                                                           : size(Inst[Index]);
}

void Decoder::noteText(FileInfo &Info, StringRef Text) {
  // A checksum is a comment at the end.
  auto [Before, Comment] = Text.rsplit(ChecksumPrefix);
  auto [Kind, Value] = Comment.split(':');
  if (auto Found = checksumOf(DIFile::getChecksumKind(Kind), Value.rtrim())) {
    Info.Checksum = Found;
    Text = Before;
  }
  TextSize += Text.size();
  if (!Text.empty() &&
      TextSize <= MaxTextGrowth * R.Binary.words().size_bytes())
    Info.Text.push_back(Text);
}

void Decoder::noteSource(DebugInst Inst) {
  if (Inst.is(Opcode::DebugSourceContinued)) {
    if (ContinuedFile)
      noteText(Files[ContinuedFile], text(Inst[0]));
    return;
  }
  ContinuedFile = 0;
  if (text(Inst[0]).empty())
    return;
  FileInfo &Info = Files[Inst[0]];
  unsigned TextIndex = 1;
  if (Inst.isExtended() && Inst.size() > 2) {
    TextIndex = 3;
    if (Word Kind = number(Inst, 1); Kind < DIFile::CSK_Last)
      if (auto Found = checksumOf(DIFile::ChecksumKind(DIFile::CSK_MD5 + Kind),
                                  text(Inst[2])))
        Info.Checksum = Found;
  }
  bool HadText = !Info.Text.empty();
  noteText(Info, text(Inst.optional(TextIndex)));
  if (!HadText)
    ContinuedFile = Inst[0];
}

DIFile *Decoder::file(Id Source) {
  if (DebugInst Inst = decode(Source); Inst.is(Opcode::DebugSource))
    Source = Inst[0];
  if (!R.find(Source))
    return nullptr;
  FileInfo &Info = Files[Source];
  if (Info.File)
    return Info.File;
  StringRef Path = text(Source);
  if (Path.empty())
    return nullptr;

  size_t Slash = Path.find_last_of("/\\");
  StringRef Name = Path, Directory;
  if (Slash != StringRef::npos && Slash + 1 != Path.size()) {
    Name = Path.substr(Slash + 1);
    Directory = Path.take_front(std::max<size_t>(Slash, 1));
  }
  std::string Text = join(Info.Text, "");
  return Info.File = DIFile::get(Context, Name, Directory, Info.Checksum,
                                 Text.empty() ? std::optional<StringRef>()
                                              : StringRef(Text));
}

DIExpression *Decoder::readExpression(DebugInst Expression) {
  SmallVector<uint64_t> Elements;
  for (Id Operand : Expression.from(0)) {
    DebugInst Operation = decode(Operand);
    if (!Operation.is(Opcode::DebugOperation))
      return nullptr;
    std::optional<uint64_t> Code = decodeOperation(number(Operation, 0));
    if (!Code)
      return nullptr;
    Elements.push_back(*Code);
    unsigned Size = DIExpression::ExprOperand(&Elements.back()).getSize();
    if (Operation.size() < Size)
      return nullptr;
    for (unsigned I = 1; I != Size; ++I) {
      Word Value = number(Operation, I);
      Elements.push_back(hasSignedOperands(*Code) ? SignExtend64<32>(Value)
                                                  : Value);
    }
  }
  DIExpression *Result = DIExpression::get(Context, Elements);
  return Result->isValid() ? Result : nullptr;
}

DIExpression *Decoder::expression(Id Expression) {
  DebugInst Inst = decode(Expression);
  if (!Inst.is(Opcode::DebugExpression))
    return nullptr;
  auto [Known, IsNew] = Expressions.try_emplace(Expression);
  if (IsNew)
    Known->second = readExpression(Inst);
  return Known->second;
}

} // namespace spirv_bridge::debug
