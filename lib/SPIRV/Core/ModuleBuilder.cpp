// Sections, sharing of equal instructions, and requirements by the grammar.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/ModuleBuilder.h"
#include "Core/Limits.h"
#include "Module/Encoder.h"
#include "Support/Failure.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Capability;
using spv::Decoration;
using spv::OperandKind;

/// The id for tools that are not in the SPIR-V registry.
constexpr Word Generator = 0;

void appendInstruction(std::vector<Word> &To, Op Opcode,
                       ArrayRef<Word> Operands) {
  assert(Operands.size() < spv::MaxInstructionWords);
  To.push_back(spv::firstWord(Opcode, Operands.size() + 1));
  // Most have too few operands to be worth a call of memmove.
  for (Word Operand : Operands)
    To.push_back(Operand);
}

std::optional<Op> continuationOf(Op Opcode) {
  switch (Opcode) {
  case Op::TypeStruct:
    return Op::TypeStructContinuedINTEL;
  case Op::ConstantComposite:
    return Op::ConstantCompositeContinuedINTEL;
  case Op::SpecConstantComposite:
    return Op::SpecConstantCompositeContinuedINTEL;
  case Op::CompositeConstruct:
    return Op::CompositeConstructContinuedINTEL;
  default:
    return std::nullopt;
  }
}

bool mayRepeat(Decoration Kind) {
  switch (Kind) {
  case Decoration::Alignment:
  case Decoration::BuiltIn:
  case Decoration::FPFastMathMode:
  case Decoration::FPRoundingMode:
  case Decoration::LinkageAttributes:
  case Decoration::MaxByteOffset:
  case Decoration::SpecId:
    return false;
  default:
    return true;
  }
}

bool isForShaders(Capability Cap) {
  return Cap == Capability::Shader ||
         any_of(spv::lookup(Cap)->capabilities(), isForShaders);
}

std::string describe(OperandKind Kind, const spv::Token &Token) {
  std::string Name(Token.legacyName());
  return Kind == OperandKind::Op ? "Op" + Name
                                 : std::string(nameOf(Kind)) + ' ' + Name;
}

/// Calls Visit with a value, or with each bit of a mask.
template <typename F> void forEachToken(OperandKind Kind, Word Value, F Visit) {
  if (categoryOf(Kind) != spv::Category::BitEnum)
    return Visit(Value);
  for (; Value; Value &= Value - 1)
    Visit(Value & -Value);
}

} // namespace

void ModuleBuilder::appendText(Words &To, StringRef Text) {
  // A SPIR-V string ends at its first zero.
  Text = Text.substr(0, Text.find('\0'));
  checkLimit(Text.size(), spv::limit::StringLength,
             "bytes of a name or string");
  spv::appendString(To, Text);
}

void ModuleBuilder::emitWords(Section Where, Op Opcode,
                              ArrayRef<Word> Operands) {
  if (!RequiredOpcodes[Word(Opcode)]) {
    require(Opcode);
    RequiredOpcodes[Word(Opcode)] = true;
  }
  if (Operands.size() > spv::limit::Parameters) {
    checkOperandCount(Opcode, Operands.size(), Opts);
    // Every producer exceeds this with debug info, which no consumer minds.
    if (Opcode == Op::ExtInst && Operands[2] == Imports.lookup("OpenCL.std"))
      checkLimit(Operands.size() - 4, spv::limit::Parameters, "arguments");
  }
  constexpr size_t Room = spv::MaxInstructionWords - 1;
  appendInstruction(words(Where), Opcode, Operands.take_front(Room));
  if (Operands.size() <= Room)
    return;

  std::optional<Op> Continuation = continuationOf(Opcode);
  std::string What = "an Op" + nameOf(Opcode) + " of over 65535 words";
  if (!Continuation)
    fail(What + " cannot be encoded");
  require(spv::Extension::SPV_INTEL_long_composites, What);
  require(*Continuation);
  for (size_t Done = Room; Done < Operands.size(); Done += Room)
    appendInstruction(words(Where), *Continuation,
                      Operands.drop_front(Done).take_front(Room));
}

Id ModuleBuilder::uniqueWords(Section Where, ArrayRef<Word> Key) {
  if (Id Known = Uniqued.lookup(Key))
    return Known;
  Id Result = newId();
  Uniqued[Key.copy(Keys)] = Result;
  Op Opcode = Op(Key.front());
  Words Operands(Key.drop_front());
  Operands.insert(Operands.begin() + spv::lookup(Opcode)->HasResultType,
                  Result);
  emitWords(Where, Opcode, Operands);
  return Result;
}

void ModuleBuilder::decorateWords(ArrayRef<Word> Operands) {
  assert(Operands[0] && Operands[0] < NextId && "the target must be an id");
  auto Kind = Decoration(Operands[1]);
  ArrayRef<Word> Key = mayRepeat(Kind) ? Operands : Operands.take_front(2);
  if (!Decorations.insert(Key.copy(Keys)).second)
    return;
  require(Kind);
  bool TakesIds = any_of(spv::lookup(Kind)->operands(), [](auto Operand) {
    return categoryOf(Operand.Kind) == spv::Category::Id;
  });
  emitWords(Section::Annotations, TakesIds ? Op::DecorateId : Op::Decorate,
            Operands);
}

void ModuleBuilder::name(Id Target, StringRef Name) {
  assert(Target && Target < NextId && "the target must be an id");
  // A cut must not fall inside a character.
  size_t Length = std::min<size_t>(Name.size(), spv::limit::StringLength);
  while (Length && Length < Name.size() && (Name[Length] & 0xC0) == 0x80)
    --Length;
  if (Length)
    emit(Section::Names, Op::Name, Target, Name.take_front(Length));
}

Id ModuleBuilder::string(StringRef Text) {
  return unique(Section::Strings, Op::String, Text);
}

Id ModuleBuilder::import(StringRef Set) {
  Id &Known = Imports[Set];
  if (!Known) {
    Known = newId();
    emit(Section::Imports, Op::ExtInstImport, Known, Set);
  }
  return Known;
}

bool ModuleBuilder::allowsToken(OperandKind Kind,
                                const spv::Token &Token) const {
  bool Available =
      (Token.MinVersion ? Opts.allows(Version(Token.MinVersion))
                        : Token.extensions().empty()) ||
      any_of(Token.extensions(), [&](auto Ext) { return Opts.allows(Ext); });
  if (Kind == OperandKind::Capability || Token.capabilities().empty())
    return Available;
  return Available && any_of(Token.capabilities(), [&](Capability Cap) {
           return !isForShaders(Cap) && allows(Cap);
         });
}

bool ModuleBuilder::allows(OperandKind Kind, Word Value) const {
  bool All = true;
  forEachToken(Kind, Value, [&](Word Part) {
    const spv::Token *Token = spv::lookup(Kind, Part);
    All &= Token && allowsToken(Kind, *Token);
  });
  return All;
}

void ModuleBuilder::requireToken(OperandKind Kind, const spv::Token &Token,
                                 const Twine &What) {
  if (Kind == OperandKind::Capability &&
      !Capabilities.insert(Capability(Token.Value)))
    return;

  // An extension goes before a later version, which fewer drivers take.
  auto Offered = Token.extensions();
  auto Allowed = find_if(Offered, [&](auto Ext) { return Opts.allows(Ext); });
  bool InCore = Token.MinVersion && Version(Token.MinVersion) <= MinVersion;
  if (!InCore && Allowed != Offered.end())
    Extensions.insert(*Allowed);
  else if (Token.MinVersion &&
           (Offered.empty() || Opts.allows(Version(Token.MinVersion))))
    require(Version(Token.MinVersion), What);
  else if (!Offered.empty())
    require(Offered.front(), What);

  auto Enabling = Token.capabilities();
  auto RequireCapability = [&](Capability Cap) {
    requireToken(OperandKind::Capability, *spv::lookup(Cap), What);
  };
  if (Kind == OperandKind::Capability) {
    // These are implied, but some readers want to see them. Two are features
    // that a driver may lack, so only their use asks for them by name.
    for (Capability Implied : Enabling)
      if (!isForShaders(Implied) && allows(Implied) &&
          Implied != Capability::DeviceEnqueue &&
          Implied != Capability::VectorAnyINTEL)
        RequireCapability(Implied);
  } else if (!Enabling.empty() &&
             none_of(Enabling, [&](Capability Cap) { return has(Cap); })) {
    RequireCapability(*min_element(Enabling, [&](Capability A, Capability B) {
      return std::pair(isForShaders(A), !allows(A)) <
             std::pair(isForShaders(B), !allows(B));
    }));
  }
}

void ModuleBuilder::require(OperandKind Kind, Word Value) {
  if (!RequiredTokens.insert(uint64_t(Kind) << 32 | Value).second)
    return;
  forEachToken(Kind, Value, [&](Word Part) {
    const spv::Token *Token = spv::lookup(Kind, Part);
    if (!Token)
      fail(Twine(Part) + " is not a known " + StringRef(nameOf(Kind)));
    requireToken(Kind, *Token, describe(Kind, *Token));
  });
}

void ModuleBuilder::require(spv::Extension Ext, const Twine &What) {
  if (!Opts.allows(Ext))
    fail(needsExtension(What, Ext));
  Extensions.insert(Ext);
}

void ModuleBuilder::require(Version Needed, const Twine &What) {
  if (!Opts.allows(Needed))
    fail(What + " requires SPIR-V " + spv::versionName(Word(Needed)) +
         ", but the version is limited to " +
         spv::versionName(Word(Opts.MaxVersion)) +
         " (raise it with --spirv-max-version)");
  MinVersion = std::max(MinVersion, Needed);
}

void ModuleBuilder::move(Section From, Section To) {
  append_range(words(To), words(From));
  words(From).clear();
}

std::vector<Word> ModuleBuilder::finish() {
  assert(words(Section::Variables).empty() && words(Section::Body).empty() &&
         "a function is unfinished");
  assert(Opts.allows(MinVersion));
  checkLimit(NextId, spv::limit::IdBound, "ids");
  checkNesting(words(Section::Types));
  checkVariableCount(words(Section::Values), spv::limit::GlobalVariables,
                     "global variables");
  std::vector<Word> Binary = {spv::MagicNumber, Word(MinVersion), Generator,
                              NextId, 0};
  auto SortedCapabilities = Capabilities.takeVector();
  sort(SortedCapabilities);
  for (Capability Cap : SortedCapabilities)
    appendInstruction(Binary, Op::Capability, Word(Cap));
  auto SortedExtensions = Extensions.takeVector();
  sort(SortedExtensions);
  for (spv::Extension Ext : SortedExtensions) {
    Words Name;
    appendText(Name, nameOf(Ext));
    appendInstruction(Binary, Op::Extension, Name);
  }

  size_t Size = Binary.size();
  for (const std::vector<Word> &Part : Sections)
    Size += Part.size();
  Binary.reserve(Size);
  for (std::vector<Word> &Part : Sections)
    append_range(Binary, std::exchange(Part, {}));
  return Binary;
}

} // namespace spirv_bridge
