// Writes the leaves of debug info: numbers, strings, files and expressions.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "DebugInfo/Emitter.h"
#include "Binary/Limits.h"
#include "Support/AddressSpaces.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace spirv_bridge::debug {
namespace {

constexpr size_t MaxStringBytes = spv::limit::StringLength;

StringRef nameOfSet(DebugInfoFormat Format) {
  switch (Format) {
  case DebugInfoFormat::Legacy:
    return "SPIRV.debug";
  case DebugInfoFormat::Shader100:
    return "NonSemantic.Shader.DebugInfo.100";
  case DebugInfoFormat::Shader200:
    return "NonSemantic.Shader.DebugInfo.200";
  default:
    return "OpenCL.DebugInfo.100";
  }
}

StringRef untilNull(StringRef Text) { return Text.substr(0, Text.find('\0')); }

/// The longest start of Text that fits an OpString and splits no character.
StringRef firstPiece(StringRef Text) {
  if (Text.size() <= MaxStringBytes)
    return Text;
  constexpr unsigned MaxContinuationBytes = 3;
  size_t Size = MaxStringBytes;
  while (Size > MaxStringBytes - MaxContinuationBytes &&
         (Text[Size] & 0xC0) == 0x80)
    --Size;
  return Text.take_front(Size);
}

std::string fullPath(const DIFile &File) {
  using sys::path::Style;
  StringRef Name = File.getFilename(), Directory = File.getDirectory();
  if (Name.empty() || sys::path::is_absolute(Name, Style::posix) ||
      sys::path::is_absolute(Name, Style::windows))
    return Name.str();
  SmallString<128> Path = Directory;
  sys::path::append(Path, Style::posix, Name);
  return Path.str().str();
}

bool isPlainInteger(const Type &Ty) {
  return Ty.isIntegerTy(8) || Ty.isIntegerTy(16) || Ty.isIntegerTy(32) ||
         Ty.isIntegerTy(64);
}

/// Whether a constant of this type asks nothing new of a device.
bool isPlain(const Type &Ty, const ModuleBuilder &B) {
  if (const auto *Vector = dyn_cast<FixedVectorType>(&Ty)) {
    unsigned Size = Vector->getNumElements();
    bool IsLong = Size == 8 || Size == 16;
    return ((Size >= 2 && Size <= 4) ||
            (IsLong && B.has(spv::Capability::Vector16))) &&
           !Ty.isPtrOrPtrVectorTy() && isPlain(*Vector->getElementType(), B);
  }
  if (Ty.isPointerTy())
    return Ty.getPointerAddressSpace() < addrspace::Generic ||
           (Ty.getPointerAddressSpace() == addrspace::Generic &&
            B.has(spv::Capability::GenericPointer));
  return isPlainInteger(Ty) || Ty.isIntegerTy(1) || Ty.isFloatTy() ||
         (Ty.isDoubleTy() && B.has(spv::Capability::Float64)) ||
         (Ty.isHalfTy() && B.has(spv::Capability::Float16));
}

} // namespace

Emitter::Emitter(Writer &W)
    : W(W), NonSemantic(W.Opts.DebugInfo == DebugInfoFormat::Shader100 ||
                        W.Opts.DebugInfo == DebugInfoFormat::Shader200),
      Extended(W.Opts.DebugInfo == DebugInfoFormat::Shader200),
      Strict(!Extended && W.Opts.DebugInfo != DebugInfoFormat::Legacy),
      HasExtraOperations(Extended || W.Opts.AllowExtraDIExpressions),
      Set(W.B.import(nameOfSet(W.Opts.DebugInfo))),
      Void(W.type(Type::getVoidTy(W.M.getContext()))) {
  if (!NonSemantic)
    return;
  constexpr auto Extension = spv::Extension::SPV_KHR_non_semantic_info;
  if (W.Opts.allows(Extension) || !W.Opts.allows(Version::V1_6))
    W.B.require(Extension, "non-semantic debug info");
  else
    W.B.require(Version::V1_6, "non-semantic debug info");
  FirstArgumentId = W.B.newId();
  for (Word I = 1; I < NumArgumentIds; ++I)
    W.B.newId();
}

Id Emitter::emit(Opcode Code, ArrayRef<Word> Operands, Section Where,
                 Id Result) {
  if (!Result)
    Result = W.B.newId();
  W.B.emit(Where, Op::ExtInst, Void, Result, Set, Word(Code),
           Operands.take_front(MaxOperands));
  return Result;
}

Id Emitter::none() {
  if (!None)
    None = emit(Opcode::DebugInfoNone, {});
  return None;
}

Word Emitter::argumentNumber(Word Position) {
  // Drivers take the constant's id for the position. With small ids that rise
  // with the value they still show parameters in the right order.
  if (!NonSemantic || Position > NumArgumentIds)
    return number(Position);
  LastArgument = std::max(LastArgument, Position);
  return FirstArgumentId + Position - 1;
}

void Emitter::finish() {
  for (Word Position = 1; Position <= LastArgument; ++Position)
    W.B.emit(Section::IntegerConstants, Op::Constant,
             W.type(Type::getInt32Ty(W.M.getContext())),
             argumentNumber(Position), Position);
}

Id Emitter::integer(int64_t Value) {
  if (isUInt<31>(Value))
    return W.uint32(Value);
  return W.id(ConstantInt::get(Type::getInt64Ty(W.M.getContext()), Value));
}

Id Emitter::scalar(const Constant &C) {
  Type &Ty = *C.getType();
  if (isa<ConstantPointerNull>(C))
    return W.uint32(0);
  if (Ty.isVectorTy() || !isa<ConstantInt, ConstantFP>(C))
    return 0;
  if (!Ty.isIntegerTy(1) && isPlain(Ty, W.B))
    return W.id(&C);
  if (const auto *Float = dyn_cast<ConstantFP>(&C)) {
    APInt Bits = Float->getValue().bitcastToAPInt();
    return Bits.isIntN(64) ? integer(Bits.getZExtValue()) : 0;
  }
  const APInt &Value = cast<ConstantInt>(C).getValue();
  if (Ty.isIntegerTy(1))
    return W.uint32(Value.getZExtValue());
  return Value.getBitWidth() <= 64 || Value.isIntN(63)
             ? integer(Value.getSExtValue())
             : 0;
}

Id Emitter::constant(const Constant &C) {
  // Builtins and LLVM's own globals have no counterpart in the module.
  if (const auto *Global = dyn_cast<GlobalVariable>(&C))
    return Global->getName().starts_with("llvm.") ||
                   Global->getName().starts_with("__spirv_")
               ? 0
               : W.id(Global);
  if (isa<ConstantData>(C) && isPlain(*C.getType(), W.B))
    return W.id(&C);
  return scalar(C);
}

Id Emitter::string(StringRef Text) {
  return W.B.string(firstPiece(untilNull(Text)));
}

Id Emitter::sourceWithText(Words Operands, StringRef Text) {
  StringRef Piece = firstPiece(Text);
  Operands.push_back(W.B.string(Piece));
  Id Result = emit(Opcode::DebugSource, Operands);
  while (!(Text = Text.drop_front(Piece.size())).empty()) {
    Piece = firstPiece(Text);
    emit(Opcode::DebugSourceContinued, {W.B.string(Piece)});
  }
  return Result;
}

Id Emitter::bareSource(Id Path) {
  // Release 15 of the Khronos translator needs a text, if only an empty one.
  return NonSemantic ? emit(Opcode::DebugSource, {Path})
                     : sourceWithText({Path}, "");
}

Emitter::FileIds &Emitter::describe(const DIFile *File) {
  FileIds &Ids = Files[File];
  if (Ids.Path)
    return Ids;
  Ids.Path = string(File ? fullPath(*File) : "");
  auto Checksum = File ? File->getChecksum() : std::nullopt;
  StringRef Text = untilNull(File ? File->getSource().value_or("") : "");
  // Only the non-semantic sets can continue a text.
  if (!NonSemantic && Text.size() > MaxStringBytes)
    Text = "";

  if (Text.empty() && !Checksum) {
    Ids.Full = Ids.Bare = bareSource(Ids.Path);
  } else if (Extended) {
    Words Operands = {
        Ids.Path, Checksum ? number(Checksum->Kind - DIFile::CSK_MD5) : none(),
        Checksum ? string(Checksum->Value) : none()};
    Ids.Full = Ids.Bare = Text.empty() ? emit(Opcode::DebugSource, Operands)
                                       : sourceWithText(Operands, Text);
  } else {
    if (!Text.empty())
      Ids.Full = sourceWithText({Ids.Path}, Text);
    if (Checksum)
      Ids.Full = sourceWithText(
          {Ids.Path},
          (ChecksumPrefix + Checksum->getKindAsString() + ":" + Checksum->Value)
              .str());
  }
  return Ids;
}

Id Emitter::source(const DIFile *File) {
  // The validator checks each line against the text of its DebugSource, even if
  // that is a checksum, so lines refer to a second one that has no text.
  FileIds &Ids = describe(File);
  if (!Ids.Bare)
    Ids.Bare = Strict ? bareSource(Ids.Path) : Ids.Full;
  return Ids.Bare;
}

bool Emitter::encode(const DIExpression &Expr,
                     SmallVectorImpl<Words> &Operations) const {
  if (!Expr.isValid() || Expr.getNumElements() > MaxOperands)
    return false;
  for (DIExpression::ExprOperand Operation : Expr.expr_ops()) {
    std::optional<Word> Code = encodeOperation(Operation.getOp());
    if (!Code || (*Code > LastBasicOperation && !HasExtraOperations))
      return false;
    Words &Encoded = Operations.emplace_back(1, *Code);
    for (unsigned I = 0; I != Operation.getNumArgs(); ++I) {
      uint64_t Value = Operation.getArg(I);
      if (hasSignedOperands(Operation.getOp()) ? !isInt<32>(Value)
                                               : !isUInt<32>(Value))
        return false;
      Encoded.push_back(Value);
    }
  }
  return true;
}

Id Emitter::expression(const DIExpression &Expr) {
  auto [Known, IsNew] = Expressions.try_emplace(&Expr);
  SmallVector<Words, 4> Operations;
  if (!IsNew || !encode(Expr, Operations))
    return Known->second;
  Words Ids;
  for (Words &Operation : Operations) {
    for (Word &Operand : Operation)
      Operand = number(Operand);
    Ids.push_back(emit(Opcode::DebugOperation, Operation));
  }
  return Known->second = emit(Opcode::DebugExpression, Ids);
}

} // namespace spirv_bridge::debug
