// What the SPIR-V grammar knows about each token, as constant tables.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BINARY_GRAMMAR_H
#define SPIRV_BRIDGE_BINARY_GRAMMAR_H

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace spirv_bridge::spv {

using Word = uint32_t;
using Id = uint32_t;

inline constexpr Word MagicNumber = 0x07230203;
inline constexpr unsigned HeaderWords = 5;
inline constexpr unsigned MaxInstructionWords = 0xFFFF;

template <typename T> inline constexpr bool IsMask = false;

// One enum per operand kind, plus Op, OpenCLStd, OpenCLDebug, ShaderDebug,
// OperandKind and Extension. Renamed tokens have all their spellings.
#include "Binary/Enums.inc"

template <typename T>
concept Enumerant = requires(T Value) { kindOf(Value); };
template <typename T>
concept Mask = IsMask<T>;

template <Mask T> constexpr T operator|(T A, T B) {
  return T(Word(A) | Word(B));
}
template <Mask T> constexpr T &operator|=(T &A, T B) { return A = A | B; }
template <Mask T> constexpr bool hasAny(T Set, T Bits) {
  return Word(Set) & Word(Bits);
}

enum class Category : uint8_t { BitEnum, ValueEnum, Id, Literal, Composite };
enum class Quantifier : uint8_t { One, Optional, Repeated };

struct OperandInfo {
  OperandKind Kind;
  Quantifier Count;
};

/// A run in one of the flat tables; offsets need no relocation at start-up.
struct Slice {
  uint32_t Start;
  uint32_t Size;
};

/// An opcode, an extended instruction, an enumerant or one bit of a mask.
struct Token {
  Word Value;
  /// The first version that has it in core, as in a module header; 0 if none.
  Word MinVersion;
  Slice Name, LegacyName, Operands, Capabilities, Extensions;
  bool HasResultType, HasResult;
  /// Whether SPIRV-Headers has it, and with these operands.
  bool IsPublished;

  /// The specification's spelling, without "Op".
  std::string_view name() const;
  /// The spelling in `__spirv_` names and in the text format.
  std::string_view legacyName() const;
  /// For an opcode these include the result type and the result.
  std::span<const OperandInfo> operands() const;
  /// Any one of these enables the token. For a capability: those it implies.
  std::span<const Capability> capabilities() const;
  /// Any one of these enables the token before MinVersion.
  std::span<const Extension> extensions() const;
};

/// Null for an unknown token. Lookup by name takes every spelling.
const Token *lookup(OperandKind Kind, Word Value);
const Token *lookup(OperandKind Kind, std::string_view Name);
template <Enumerant T> const Token *lookup(T Value) {
  return lookup(kindOf(Value), Word(Value));
}
template <Enumerant T> std::optional<T> parse(std::string_view Name) {
  const Token *Found = lookup(kindOf(T()), Name);
  return Found ? std::optional(T(Found->Value)) : std::nullopt;
}

std::span<const Token> tokensOf(OperandKind Kind);
Category categoryOf(OperandKind Kind);
std::string_view nameOf(OperandKind Kind);

/// The token's name, or its number if it is unknown.
std::string nameOf(OperandKind Kind, Word Value);
template <Enumerant T> std::string nameOf(T Value) {
  return nameOf(kindOf(Value), Word(Value));
}

std::string_view nameOf(Extension Ext);
std::optional<Extension> parseExtension(std::string_view Name);
/// Whether the translator implements it; the grammar knows many more.
bool isSupported(Extension Ext);

/// Whether it holds further members of the type or constant before it.
constexpr bool continuesDeclaration(Op Opcode) {
  return Opcode == Op::TypeStructContinuedINTEL ||
         Opcode == Op::ConstantCompositeContinuedINTEL ||
         Opcode == Op::SpecConstantCompositeContinuedINTEL;
}

/// "1.4" for the header word 0x00010400.
std::string versionName(Word Version);

} // namespace spirv_bridge::spv

#endif // SPIRV_BRIDGE_BINARY_GRAMMAR_H
