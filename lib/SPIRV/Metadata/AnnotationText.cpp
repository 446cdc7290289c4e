// The text of an annotation. A decoration is written {name:operands} or, by
// number, {5827:"4"}. Whatever else the text holds is a UserSemantic.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Metadata/Annotations.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using Kind = spv::Decoration;

struct Spelling {
  Kind Number;
  /// For a decoration without operands, all that stands in the braces. Empty
  /// if it is only ever given by number.
  StringLiteral Name;
};

/// In the order in which they are printed.
constexpr Spelling Spellings[] = {
    {Kind::RegisterINTEL, "register:1"},
    {Kind::MemoryINTEL, "memory"},
    {Kind::NumbanksINTEL, "numbanks"},
    {Kind::BankwidthINTEL, "bankwidth"},
    {Kind::MaxPrivateCopiesINTEL, "private_copies"},
    {Kind::SinglepumpINTEL, "pump:1"},
    {Kind::DoublepumpINTEL, "pump:2"},
    {Kind::MaxReplicatesINTEL, "max_replicates"},
    {Kind::SimpleDualPortINTEL, "simple_dual_port:1"},
    {Kind::MergeINTEL, "merge"},
    {Kind::BankBitsINTEL, "bank_bits"},
    {Kind::ForcePow2DepthINTEL, "force_pow2_depth"},
    {Kind::StridesizeINTEL, "stride_size"},
    {Kind::WordsizeINTEL, "word_size"},
    {Kind::TrueDualPortINTEL, "true_dual_port"},
    {Kind::BufferLocationINTEL, "sycl-buffer-location"},
    {Kind::LatencyControlLabelINTEL, "sycl-latency-anchor-id"},
    {Kind::LatencyControlConstraintINTEL, "sycl-latency-constraint"},
    {Kind::BurstCoalesceINTEL, ""},
    {Kind::CacheSizeINTEL, ""},
    {Kind::DontStaticallyCoalesceINTEL, ""},
    {Kind::PrefetchINTEL, ""},
    {Kind::CacheControlLoadINTEL, ""},
    {Kind::CacheControlStoreINTEL, ""},
    {Kind::UserSemantic, ""},
};

/// {params:N} has a bit for each of these, from the lowest.
constexpr Kind AccessBits[] = {Kind::BurstCoalesceINTEL, Kind::CacheSizeINTEL,
                               Kind::DontStaticallyCoalesceINTEL,
                               Kind::PrefetchINTEL};

Setting userSemantic(StringRef Text) {
  Setting Result(Kind::UserSemantic);
  spv::appendString(Result.Operands, Text);
  return Result;
}

std::optional<Word> parseWord(StringRef Text) {
  int64_t Value;
  if (Text.trim(" \"").getAsInteger(10, Value) ||
      !(isUInt<32>(Value) || isInt<32>(Value)))
    return std::nullopt;
  return Word(Value);
}

std::optional<Words> parseOperands(Kind Number, StringRef Text) {
  auto Expected = spv::lookup(Number)->operands();
  Words Result;
  for (const spv::OperandInfo &Operand : Expected) {
    bool Repeats = Operand.Count == spv::Quantifier::Repeated;
    bool IsString = Operand.Kind == spv::OperandKind::LiteralString;
    do {
      size_t End = IsString && &Operand == &Expected.back()
                       ? StringRef::npos
                       : Text.find_first_of(",:");
      StringRef Field = Text.substr(0, End);
      Text = Text.substr(End).substr(1);
      if (IsString) {
        spv::appendString(Result, Field.trim('"'));
        continue;
      }
      std::optional<Word> Value = parseWord(Field);
      if (!Value || (Operand.Kind != spv::OperandKind::LiteralInteger &&
                     !spv::lookup(Operand.Kind, *Value)))
        return std::nullopt;
      Result.push_back(*Value);
    } while (Repeats && !Text.empty());
  }
  return Expected.empty() || Text.empty() ? std::optional(Result)
                                          : std::nullopt;
}

class AnnotationParser {
public:
  explicit AnnotationParser(const ModuleBuilder &B) : B(B) {}
  Settings parse(StringRef Text);

private:
  bool parseGroup(StringRef Group);
  void addAccessControls();

  const ModuleBuilder &B;
  Settings Found;
  /// Whether the text has said anything that a UserSemantic need not repeat.
  bool Understood = false;
  Word Access = 0, CacheSize = 0;
};

/// Returns false if the group remains text.
bool AnnotationParser::parseGroup(StringRef Group) {
  auto [Name, Operands] = Group.split(':');
  if (is_contained({"params", "cache-size"}, Name) && parseWord(Operands) &&
      B.allows(Kind::BurstCoalesceINTEL)) {
    (Name == "params" ? Access : CacheSize) = *parseWord(Operands);
    return true;
  }
  std::optional<Word> Number = parseWord(Name);
  for (const Spelling &Row : Spellings) {
    bool IsFlag = spv::lookup(Row.Number)->operands().empty();
    bool ByName = !Row.Name.empty() && Row.Name == (IsFlag ? Group : Name);
    if (Number != Word(Row.Number) && !(ByName && B.allows(Row.Number)))
      continue;
    std::optional<Words> Parsed = parseOperands(Row.Number, Operands);
    if (!Parsed)
      return false;
    if (!IsFlag || parseWord(Operands) != 0)
      Found.push_back({Row.Number, *Parsed});
    return Understood = true;
  }
  return false;
}

void AnnotationParser::addAccessControls() {
  for (auto [Bit, Number] : enumerate(AccessBits)) {
    if (!(Access >> Bit & 1))
      continue;
    Understood = true;
    Found.push_back(Number);
    // A prefetcher of size 0 is one that the compiler may size.
    if (!spv::lookup(Number)->operands().empty())
      Found.back().Operands = {Number == Kind::CacheSizeINTEL ? CacheSize : 0};
  }
}

Settings AnnotationParser::parse(StringRef Text) {
  for (StringRef Rest = Text; !Rest.empty();) {
    bool IsGroup = Rest.starts_with("{") && Rest.contains('}');
    StringRef Part = IsGroup ? Rest.take_front(Rest.find('}') + 1)
                             : Rest.substr(0, Rest.find('{', 1));
    Rest = Rest.drop_front(Part.size());
    if (!IsGroup || !parseGroup(Part.drop_front().drop_back()))
      Found.push_back(userSemantic(Part));
  }
  addAccessControls();
  return Understood ? Found : Settings{userSemantic(Text)};
}

void printGroup(raw_ostream &OS, const Spelling &Row, const Decoration &Found) {
  OS << '{' << Row.Name;
  char Separator = ':';
  unsigned Next = 0;
  for (spv::OperandInfo Operand : spv::lookup(Row.Number)->operands()) {
    if (Operand.Kind == spv::OperandKind::LiteralString) {
      OS << ':' << Found.string(Next);
      Next += spv::wordsOf(Found.string(Next));
      continue;
    }
    do
      OS << std::exchange(Separator, ',') << int32_t(Found[Next++]);
    while (Operand.Count == spv::Quantifier::Repeated &&
           Next < Found.Operands.size());
  }
  OS << '}';
}

} // namespace

Settings parseAnnotation(StringRef Text, const ModuleBuilder &B) {
  assert(fitsInstruction(Text));
  Settings Found = AnnotationParser(B).parse(Text);
  erase_if(Found,
           [&](const Setting &Each) { return !B.allows(Kind(Each.Number)); });
  return Found;
}

bool mentionsCacheControls(StringRef Text) {
  return any_of(
      std::array{Kind::CacheControlLoadINTEL, Kind::CacheControlStoreINTEL},
      [&](Kind Number) { return Text.contains("{" + utostr(Word(Number))); });
}

SmallVector<std::string, 1> printAnnotations(ArrayRef<Decoration> Decorations) {
  // All of those with a spelling come after this one.
  if (all_of(Decorations, [](const Decoration &Each) {
        return Each.Kind < Kind::UserSemantic;
      }))
    return {};
  auto Find = [&](Kind Number) {
    const Decoration *Found = find_if(Decorations, [&](const Decoration &Each) {
      return Each.Kind == Number;
    });
    return Found == Decorations.end() ? nullptr : Found;
  };

  std::string Groups;
  raw_string_ostream OS(Groups);
  for (const Spelling &Row : Spellings)
    if (const Decoration *Found = Row.Name.empty() ? nullptr : Find(Row.Number))
      printGroup(OS, Row, *Found);
  Word Access = 0;
  for (auto [Bit, Number] : enumerate(AccessBits))
    Access |= Word(Find(Number) != nullptr) << Bit;
  if (Access)
    OS << "{params:" << Access << '}';
  if (const Decoration *Cache = Find(Kind::CacheSizeINTEL))
    OS << "{cache-size:" << (*Cache)[0] << '}';

  SmallVector<std::string, 1> Texts;
  if (!Groups.empty())
    Texts.push_back(Groups);
  for (const Decoration &Each : Decorations)
    if (Each.Kind == Kind::UserSemantic)
      Texts.emplace_back(Each.string());
  return Texts;
}

} // namespace spirv_bridge
