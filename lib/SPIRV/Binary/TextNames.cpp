// The text format's spellings: the grammar's, and the exceptions to them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/TextNames.h"

namespace spirv_bridge::spv {
namespace {

struct Spelling {
  Vocabulary Names;
  Word Value;
  char Name[44];
};

/// Existing files fix these. The first row for a value is the one written.
constexpr Spelling Exceptions[] = {
    {Vocabulary::Decoration, 5625, "FuncParamIOKind"},
    {Vocabulary::Decoration, 6247, "DecorationConditionalINTEL"},
    {Vocabulary::Debug, 13, "DebugTypePtrToMember"},
    {Vocabulary::Debug, 13, "DebugTypePtrToMember,"},
    {Vocabulary::Debug, 16, "DebugTypeTemplateParameterPack"},
    {Vocabulary::Debug, 17, "DebugTypeTemplateTemplateParameter"},
    {Vocabulary::Debug, 200, "DebugModule"},
    {Vocabulary::Debug, 201, "DebugTypeSubrange"},
    {Vocabulary::Debug, 202, "DebugTypeArrayDynamic"},
    {Vocabulary::Debug, 203, "DebugTypeString"},
    {Vocabulary::AuxData, 0, "NonSemanticAuxDataFunctionMetadata"},
    {Vocabulary::AuxData, 1, "NonSemanticAuxDataFunctionAttribute"},
    {Vocabulary::AuxData, 2, "NonSemanticAuxDataGlobalVariableMetadata"},
    {Vocabulary::AuxData, 3, "NonSemanticAuxDataGlobalVariableAttribute"},
    {Vocabulary::AuxData, 4, "NonSemanticAuxDataLinkage"},
};

template <typename Key> const Token *inGrammar(Vocabulary Names, Key Wanted) {
  switch (Names) {
  case Vocabulary::Opcode:
    return lookup(OperandKind::Op, Wanted);
  case Vocabulary::Capability:
    return lookup(OperandKind::Capability, Wanted);
  case Vocabulary::Decoration:
    return lookup(OperandKind::Decoration, Wanted);
  case Vocabulary::Linkage:
    return lookup(OperandKind::LinkageType, Wanted);
  case Vocabulary::HostAccess:
    return lookup(OperandKind::HostAccessQualifier, Wanted);
  case Vocabulary::InitMode:
    return lookup(OperandKind::InitializationModeQualifier, Wanted);
  case Vocabulary::OpenCLStd:
    return lookup(OperandKind::OpenCLStd, Wanted);
  case Vocabulary::Debug:
    if (const Token *Found = lookup(OperandKind::OpenCLDebug, Wanted))
      return Found;
    return lookup(OperandKind::ShaderDebug, Wanted);
  case Vocabulary::AuxData:
  case Vocabulary::None:
    break;
  }
  return nullptr;
}

/// Words starts at a decoration's number.
Vocabulary inDecoration(std::span<const Word> Words) {
  if (Words.empty())
    return Vocabulary::Decoration;
  switch (Decoration(Words[0])) {
  case Decoration::LinkageAttributes:
    // The last byte of a string's last word is zero, and no other word's is.
    return Words.size() > 1 && Words.back() >> 24 == 0 ? Vocabulary::Linkage
                                                       : Vocabulary::None;
  case Decoration::HostAccessINTEL:
    return Words.size() == 1 ? Vocabulary::HostAccess : Vocabulary::None;
  case Decoration::InitModeINTEL:
    return Words.size() == 1 ? Vocabulary::InitMode : Vocabulary::None;
  default:
    return Vocabulary::None;
  }
}

} // namespace

Vocabulary vocabularyOfImport(std::string_view SetName) {
  if (SetName == "OpenCL.std")
    return Vocabulary::OpenCLStd;
  if (SetName == "NonSemantic.AuxData")
    return Vocabulary::AuxData;
  if (SetName == "SPIRV.debug" || SetName == "OpenCL.DebugInfo.100" ||
      SetName.starts_with("NonSemantic.Shader.DebugInfo."))
    return Vocabulary::Debug;
  return Vocabulary::None;
}

Vocabulary vocabularyAfter(std::span<const Word> Before) {
  auto At = [&](size_t Index, Vocabulary Names) {
    return Before.size() == Index ? Names : Vocabulary::None;
  };
  switch (Op(Before[0] & 0xFFFF)) {
  case Op::Capability:
    return At(1, Vocabulary::Capability);
  case Op::ConditionalCapabilityINTEL:
    return At(2, Vocabulary::Capability);
  case Op::SpecConstantArchitectureINTEL:
    return At(5, Vocabulary::Opcode);
  case Op::Decorate:
  case Op::DecorateId:
  case Op::DecorateString:
    return Before.size() < 2 ? Vocabulary::None
                             : inDecoration(Before.subspan(2));
  case Op::MemberDecorate:
  case Op::MemberDecorateString:
    return Before.size() < 3 ? Vocabulary::None
                             : inDecoration(Before.subspan(3));
  default:
    return Vocabulary::None;
  }
}

std::string_view textName(Vocabulary Names, Word Value) {
  for (const Spelling &Row : Exceptions)
    if (Row.Names == Names && Row.Value == Value)
      return Row.Name;
  const Token *Found = inGrammar(Names, Value);
  return Found ? Found->legacyName() : std::string_view();
}

std::optional<Word> textValue(Vocabulary Names, std::string_view Name) {
  for (const Spelling &Row : Exceptions)
    if (Row.Names == Names && Row.Name == Name)
      return Row.Value;
  const Token *Found = inGrammar(Names, Name);
  return Found ? std::optional(Found->Value) : std::nullopt;
}

} // namespace spirv_bridge::spv
