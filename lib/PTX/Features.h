// Looks up a token in the table of lowerings. It needs no LLVM, so the runtime
// can say what the compiler takes without loading it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_PTX_FEATURES_H
#define SPIRV_BRIDGE_PTX_FEATURES_H

#include "Binary/Grammar.h"

#include <algorithm>
#include <initializer_list>

namespace spirv_bridge::ptx {

enum class Fate : uint8_t { Carried, Dropped, Refused };

struct Feature {
  struct Token {
    constexpr Token(spv::OperandKind Kind, spv::Word Value)
        : Kind(Kind), Value(Value) {}
    template <spv::Enumerant T>
    constexpr Token(T Value) : Token(kindOf(Value), spv::Word(Value)) {}
    bool operator==(const Token &) const = default;

    spv::OperandKind Kind;
    spv::Word Value;
  };

  Fate Is;
  std::string_view Name;
  std::initializer_list<Token> Tokens;
};

inline std::span<const Feature> features() {
  using A = spv::MemoryAccess;
  using C = spv::Capability;
  using D = spv::Decoration;
  using M = spv::ExecutionMode;
  using O = spv::Op;
  static const Feature Table[] = {
#define CARRIED(Name, ...) {Fate::Carried, Name, {__VA_ARGS__}},
#define DROPPED(Name, ...) {Fate::Dropped, Name, {__VA_ARGS__}},
#define REFUSED(Name, ...) {Fate::Refused, Name, {__VA_ARGS__}},
#define LOWERED(Family, ...) CARRIED(__VA_ARGS__)
#include "Features.def"
  };
  return Table;
}

/// The row that lists the token, or else the one that refuses what it depends
/// on. Null if there is neither.
inline const Feature *featureOf(Feature::Token Wanted) {
  for (const Feature &Row : features())
    if (std::ranges::count(Row.Tokens, Wanted) != 0)
      return &Row;
  const spv::Token *Known = spv::lookup(Wanted.Kind, Wanted.Value);
  if (!Known)
    return nullptr;
  // A capability needs all that it implies; another token, any one of its own.
  const bool NeedsAll = Wanted.Kind == spv::OperandKind::Capability;
  const Feature *Refusal = nullptr;
  for (const spv::Capability Needed : Known->capabilities()) {
    const Feature *Row = featureOf(Needed);
    if (Row && Row->Is == Fate::Refused)
      Refusal = Refusal ? Refusal : Row;
    else if (!NeedsAll)
      return nullptr;
  }
  return Refusal;
}

/// Why a kernel that needs the capability cannot run; null if it can. Kernels
/// declare Shader to use decorations, such as NoContraction, that the table
/// decides one by one.
inline const Feature *refusalOf(spv::Capability Which) {
  if (Which == spv::Capability::Shader || Which == spv::Capability::Matrix)
    return nullptr;
  const Feature *Row = featureOf(Which);
  return Row && Row->Is == Fate::Refused ? Row : nullptr;
}

} // namespace spirv_bridge::ptx

#endif // SPIRV_BRIDGE_PTX_FEATURES_H
