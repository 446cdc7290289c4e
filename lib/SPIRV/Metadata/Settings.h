// Decorations and execution modes as values, and their two spellings in IR: a
// node that lists the number and the operands, read by the grammar, and a name
// of their own, read by a table.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_METADATA_SETTINGS_H
#define SPIRV_BRIDGE_METADATA_SETTINGS_H

#include "Core/Reader.h"
#include "Core/Writer.h"
#include "Support/Failure.h"

#include "llvm/IR/Module.h"

namespace spirv_bridge {

/// A decoration or an execution mode.
struct Setting {
  Setting(Word Number, Words Operands)
      : Number(Number), Operands(std::move(Operands)) {}
  template <spv::Enumerant T>
  Setting(T Number, Words Operands = {})
      : Setting(Word(Number), std::move(Operands)) {}

  template <spv::Enumerant T> bool is(T Other) const {
    return Number == Word(Other);
  }

  Word Number;
  Words Operands;
};
using Settings = llvm::SmallVector<Setting, 4>;

/// Applies the decorations that the options allow and drops the others.
void decorateIfAllowed(ModuleBuilder &B, Id Target,
                       llvm::ArrayRef<Setting> Decorations);

/// Whether Text can be an operand: it has no NUL and leaves room for others.
bool fitsInstruction(llvm::StringRef Text);

bool takesIds(const spv::Token &Info);

// Each of these gives nothing if operand Index is missing or of another kind.
std::optional<uint64_t> integerAt(const llvm::MDNode &Node, unsigned Index);
llvm::StringRef stringAt(const llvm::MDNode &Node, unsigned Index);
const llvm::MDNode *nodeAt(const llvm::MDNode &Node, unsigned Index);

llvm::Metadata *wordMetadata(llvm::LLVMContext &Context, Word Value);
llvm::MDNode *wordsMetadata(llvm::LLVMContext &Context,
                            llvm::ArrayRef<Word> Values);

/// Reads a token's number at operand First of Node, and its operands after it.
/// Gives nothing if the options forbid it; blames Where if it is malformed.
std::optional<Setting> encodeSetting(Writer &W, spv::OperandKind Kind,
                                     const llvm::MDNode &Node, unsigned First,
                                     const llvm::Value &Where);

/// The reverse: appends the number and the operands. Ids must name integers.
void decodeSetting(Reader &R, const spv::Token &Info,
                   std::span<const Word> Operands,
                   llvm::SmallVectorImpl<llvm::Metadata *> &To);

/// How the operands of a named setting look in IR.
enum class Form : uint8_t {
  /// None: `!{}`, or an attribute without a value.
  Marker,
  /// None: `!{i32 1}`, while `!{i32 0}` says nothing.
  Switch,
  /// As many integers as the token takes.
  Integers,
  /// One integer, of which 0 says nothing.
  NonZero,
  /// One integer that SPIR-V leaves out if it is 0.
  OptionalInteger,
  /// One to three integers; those left out are 1.
  Sizes,
};

/// A setting that IR spells as metadata or as an attribute of this name.
struct NamedSetting {
  template <spv::Enumerant T>
  constexpr NamedSetting(T Number, const char *Name, Form Shape)
      : Kind(kindOf(Number)), Number(Word(Number)), Name(Name), Shape(Shape) {}

  spv::OperandKind Kind;
  Word Number;
  llvm::StringRef Name;
  Form Shape;
};

/// These append the rows of Table that Object's metadata, or Attributes, name.
void collectMetadata(const llvm::GlobalObject &Object,
                     llvm::ArrayRef<NamedSetting> Table, Settings &To);
void collectAttributes(llvm::AttributeSet Attributes,
                       llvm::ArrayRef<NamedSetting> Table,
                       const llvm::Value &Where, Settings &To);

/// The value of a string attribute that must be a number.
Word attributeNumber(llvm::Attribute Attr, const llvm::Value &Where);

llvm::MDNode *toMetadata(llvm::LLVMContext &Context, const NamedSetting &Row,
                         std::span<const Word> Operands);
llvm::Attribute toAttribute(llvm::LLVMContext &Context, const NamedSetting &Row,
                            std::span<const Word> Operands);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_METADATA_SETTINGS_H
