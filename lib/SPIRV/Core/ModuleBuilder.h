// Collects the words of a module, a buffer per section, and works out the
// capabilities, extensions and version that they need.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_CORE_MODULEBUILDER_H
#define SPIRV_BRIDGE_CORE_MODULEBUILDER_H

#include "Binary/BinaryModule.h"
#include "spirv-bridge/Options.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Allocator.h"

#include <array>

namespace spirv_bridge {

using spv::Id;
using spv::Op;
using spv::Word;
using Words = llvm::SmallVector<Word, 8>;

/// In the order of the module. Capabilities and extensions come before these.
enum class Section {
  Imports,
  MemoryModel,
  EntryPoints,
  ExecutionModes,
  Strings,
  Sources,
  Names,
  Processes,
  Aliasing,
  Annotations,
  // Integers come first so that types can use them as sizes.
  IntegerTypes,
  IntegerConstants,
  Types,
  /// Other constants, and variables.
  Values,
  InlineAssembly,
  /// Debug info and other non-semantic instructions.
  NonSemantic,
  Declarations,
  Definitions,
  /// Non-semantic instructions that name functions, which must come first.
  Trailer,
  // The rest are parts of the function being written.
  Variables,
  Body,
};

/// Operands may be words, ranges of words, strings and enumerants. An opcode or
/// an enumerant brings its requirements with it; a plain word brings none.
class ModuleBuilder {
public:
  explicit ModuleBuilder(const WriteOptions &Opts) : Opts(Opts) {}

  Id newId() { return NextId++; }

  template <typename... Ts>
  void emit(Section Where, Op Opcode, const Ts &...Operands) {
    // Gathered first: an operand's requirements may emit too.
    Words All;
    (append(All, Operands), ...);
    emitWords(Where, Opcode, All);
  }

  /// Emits an instruction with a result type and a new result, and returns it.
  template <typename... Ts>
  Id define(Section Where, Op Opcode, Id Type, const Ts &...Operands) {
    Id Result = newId();
    emit(Where, Opcode, Type, Result, Operands...);
    return Result;
  }

  /// Like define, but equal instructions share a result. For a type's own
  /// declaration, Operands has no result type.
  template <typename... Ts>
  Id unique(Section Where, Op Opcode, const Ts &...Operands) {
    Words Key = {Word(Opcode)};
    (append(Key, Operands), ...);
    return uniqueWords(Where, Key);
  }

  /// A repeat is dropped, as is a second of a kind that may stand only once.
  template <typename... Ts>
  void decorate(Id Target, spv::Decoration Kind, const Ts &...Operands) {
    Words All = {Target, Word(Kind)};
    (append(All, Operands), ...);
    decorateWords(All);
  }

  /// For the kinds that may stand only once.
  bool isDecorated(Id Target, spv::Decoration Kind) const {
    return Decorations.contains(llvm::ArrayRef<Word>({Target, Word(Kind)}));
  }

  void name(Id Target, llvm::StringRef Name);
  /// The OpString with this text, which must fit one instruction.
  Id string(llvm::StringRef Text);
  /// The OpExtInstImport of this set.
  Id import(llvm::StringRef Set);

  /// Whether the options admit a token, through a version or an extension.
  bool allows(spv::OperandKind Kind, Word Value) const;
  template <spv::Enumerant T> bool allows(T Value) const {
    return allows(kindOf(Value), Word(Value));
  }

  /// These fail, naming the remedy, if the options forbid what is needed.
  void require(spv::OperandKind Kind, Word Value);
  template <spv::Enumerant T> void require(T Value) {
    require(kindOf(Value), Word(Value));
  }
  void require(spv::Extension Ext, const llvm::Twine &What);
  void require(Version Needed, const llvm::Twine &What);

  /// Declares an extension that an allowed one builds on.
  void imply(spv::Extension Ext) { Extensions.insert(Ext); }

  bool has(spv::Capability Cap) const { return Capabilities.contains(Cap); }
  /// The version that the module needs so far.
  Version version() const { return MinVersion; }

  std::vector<Word> &words(Section Where) { return Sections[size_t(Where)]; }
  /// Appends one section to another and empties it.
  void move(Section From, Section To);
  std::vector<Word> finish();

private:
  template <typename T> void append(Words &To, const T &Operand) {
    if constexpr (spv::Enumerant<T>) {
      require(Operand);
      To.push_back(Word(Operand));
    } else if constexpr (std::is_integral_v<T>) {
      To.push_back(Word(Operand));
    } else if constexpr (std::is_convertible_v<T, llvm::StringRef>) {
      appendText(To, Operand);
    } else {
      To.append(std::begin(Operand), std::end(Operand));
    }
  }
  static void appendText(Words &To, llvm::StringRef Text);

  void emitWords(Section Where, Op Opcode, llvm::ArrayRef<Word> Operands);
  Id uniqueWords(Section Where, llvm::ArrayRef<Word> Key);
  void decorateWords(llvm::ArrayRef<Word> Operands);
  bool allowsToken(spv::OperandKind Kind, const spv::Token &Token) const;
  void requireToken(spv::OperandKind Kind, const spv::Token &Token,
                    const llvm::Twine &What);

  const WriteOptions &Opts;
  Id NextId = 1;
  std::array<std::vector<Word>, size_t(Section::Body) + 1> Sections;

  llvm::BumpPtrAllocator Keys;
  llvm::DenseMap<llvm::ArrayRef<Word>, Id> Uniqued;
  llvm::DenseSet<llvm::ArrayRef<Word>> Decorations;
  llvm::StringMap<Id> Imports;

  Version MinVersion = Version::V1_0;
  llvm::SetVector<spv::Capability> Capabilities;
  llvm::SetVector<spv::Extension> Extensions;
  std::bitset<0x10000> RequiredOpcodes;
  llvm::DenseSet<uint64_t> RequiredTokens;
};

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_CORE_MODULEBUILDER_H
