// Lookups in the generated grammar tables.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/Grammar.h"

#include <algorithm>
#include <array>

namespace spirv_bridge::spv {
namespace {

struct NameRow {
  Slice Name;
  uint32_t TokenIndex;
};
struct KindRow {
  Slice Name;
  Category Group;
  Slice Tokens; // sorted by value
  Slice Names;  // sorted by name
};
struct ExtensionRow {
  Slice Name;
  bool Supported;
};

namespace table {
#include "Binary/Tables.inc"
} // namespace table

constexpr std::string_view text(Slice S) {
  return {table::Text + S.Start, S.Size};
}
template <typename T> constexpr std::span<const T> rows(const T *All, Slice S) {
  return {All + S.Start, S.Size};
}

/// Core opcodes are looked up once per instruction, so they skip the search.
constexpr auto CoreOpcodes = [] {
  std::array<uint16_t, 512> Index{};
  Slice Opcodes = table::Kinds[unsigned(OperandKind::Op)].Tokens;
  for (uint32_t I = Opcodes.Start; I < Opcodes.Start + Opcodes.Size; ++I)
    if (table::Tokens[I].Value < Index.size())
      Index[table::Tokens[I].Value] = I;
  return Index;
}();

} // namespace

std::string_view Token::name() const { return text(Name); }
std::string_view Token::legacyName() const { return text(LegacyName); }
std::span<const OperandInfo> Token::operands() const {
  return rows(table::Operands, Operands);
}
std::span<const Capability> Token::capabilities() const {
  return rows(table::Capabilities, Capabilities);
}
std::span<const Extension> Token::extensions() const {
  return rows(table::ExtensionLists, Extensions);
}

std::span<const Token> tokensOf(OperandKind Kind) {
  return rows(table::Tokens, table::Kinds[unsigned(Kind)].Tokens);
}

const Token *lookup(OperandKind Kind, Word Value) {
  if (Kind == OperandKind::Op && Value < CoreOpcodes.size())
    return CoreOpcodes[Value] ? &table::Tokens[CoreOpcodes[Value]] : nullptr;
  std::span<const Token> All = tokensOf(Kind);
  auto Found = std::ranges::lower_bound(All, Value, {}, &Token::Value);
  return Found != All.end() && Found->Value == Value ? &*Found : nullptr;
}

const Token *lookup(OperandKind Kind, std::string_view Name) {
  auto All = rows(table::Names, table::Kinds[unsigned(Kind)].Names);
  auto Found = std::ranges::lower_bound(
      All, Name, {}, [](const NameRow &Row) { return text(Row.Name); });
  if (Found == All.end() || text(Found->Name) != Name)
    return nullptr;
  return &table::Tokens[Found->TokenIndex];
}

Category categoryOf(OperandKind Kind) {
  return table::Kinds[unsigned(Kind)].Group;
}

std::string_view nameOf(OperandKind Kind) {
  return text(table::Kinds[unsigned(Kind)].Name);
}

std::string nameOf(OperandKind Kind, Word Value) {
  const Token *Found = lookup(Kind, Value);
  return Found ? std::string(Found->name()) : std::to_string(Value);
}

std::string_view nameOf(Extension Ext) {
  return text(table::Extensions[unsigned(Ext)].Name);
}

std::optional<Extension> parseExtension(std::string_view Name) {
  const ExtensionRow *Found = std::ranges::lower_bound(
      table::Extensions, Name, {},
      [](const ExtensionRow &Row) { return text(Row.Name); });
  if (Found == std::end(table::Extensions) || text(Found->Name) != Name)
    return std::nullopt;
  return Extension(Found - table::Extensions);
}

bool isSupported(Extension Ext) {
  return table::Extensions[unsigned(Ext)].Supported;
}

std::string versionName(Word Version) {
  return std::to_string(Version >> 16) + '.' +
         std::to_string(Version >> 8 & 0xFF);
}

} // namespace spirv_bridge::spv
