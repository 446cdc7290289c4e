// Converts the operands of decorations and execution modes to and from IR.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Metadata/Settings.h"
#include "Binary/Limits.h"
#include "Support/Treatments.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Category;
using spv::OperandKind;
using spv::Quantifier;

/// Negative 32-bit numbers count as their bits.
std::optional<Word> wordAt(const MDNode &Node, unsigned Index) {
  std::optional<uint64_t> Value = integerAt(Node, Index);
  return Value && isUInt<32>(*Value) ? std::optional<Word>(*Value)
                                     : std::nullopt;
}

Constant *constantAt(const MDNode &Node, unsigned Index) {
  return mdconst::dyn_extract_or_null<Constant>(Node.getOperand(Index));
}

bool isEnumerant(OperandKind Kind) {
  Category Sort = spv::categoryOf(Kind);
  return Sort == Category::ValueEnum || Sort == Category::BitEnum;
}

bool isKnown(OperandKind Kind, Word Value) {
  if (spv::categoryOf(Kind) == Category::ValueEnum)
    return spv::lookup(Kind, Value);
  for (; Value; Value &= Value - 1)
    if (!spv::lookup(Kind, Value & -Value))
      return false;
  return true;
}

/// An id is that of an integer, which may stand in a node of its own, or that
/// of the floating-point type of a placeholder.
std::optional<Word> encodeId(Writer &W, const MDNode &Node, unsigned Index) {
  if (const MDNode *Inner = nodeAt(Node, Index)) {
    std::optional<Word> Value = wordAt(*Inner, 0);
    return Value ? std::optional(W.uint32(*Value)) : std::nullopt;
  }
  if (std::optional<Word> Value = wordAt(Node, Index))
    return W.uint32(*Value);
  Constant *Placeholder = constantAt(Node, Index);
  if (Placeholder && Placeholder->getType()->isFloatingPointTy())
    return W.type(Placeholder->getType());
  return std::nullopt;
}

std::optional<Word> encodeWord(Writer &W, OperandKind Kind, const MDNode &Node,
                               unsigned Index) {
  if (spv::categoryOf(Kind) == Category::Id)
    return encodeId(W, Node, Index);
  if (Kind == OperandKind::LiteralFloat)
    if (auto *Real = dyn_cast_or_null<ConstantFP>(constantAt(Node, Index)))
      return bit_cast<Word>(float(Real->getValueAPF().convertToDouble()));
  std::optional<Word> Value = wordAt(Node, Index);
  if (!isEnumerant(Kind))
    return Value;
  if (const spv::Token *Named = spv::lookup(Kind, stringAt(Node, Index)))
    return Named->Value;
  return Value && isKnown(Kind, *Value) ? Value : std::nullopt;
}

unsigned operandCount(const NamedSetting &Row) {
  return spv::lookup(Row.Kind, Row.Number)->operands().size();
}

std::span<const Word> checkedOperands(const NamedSetting &Row,
                                      std::span<const Word> Operands) {
  if (Operands.size() < operandCount(Row))
    fail(spv::nameOf(Row.Kind, Row.Number) + " lacks an operand");
  return Operands.first(operandCount(Row));
}

} // namespace

void decorateIfAllowed(ModuleBuilder &B, Id Target,
                       ArrayRef<Setting> Decorations) {
  for (const Setting &Each : Decorations)
    if (auto Kind = spv::Decoration(Each.Number);
        B.allows(Kind) || isEssential(Kind))
      B.decorate(Target, Kind, Each.Operands);
}

bool fitsInstruction(StringRef Text) {
  return Text.size() <= spv::limit::StringLength && !Text.contains('\0');
}

bool takesIds(const spv::Token &Info) {
  return any_of(Info.operands(), [](spv::OperandInfo Operand) {
    return spv::categoryOf(Operand.Kind) == Category::Id;
  });
}

std::optional<uint64_t> integerAt(const MDNode &Node, unsigned Index) {
  if (Index >= Node.getNumOperands())
    return std::nullopt;
  auto *Integer = dyn_cast_or_null<ConstantInt>(constantAt(Node, Index));
  return Integer ? Integer->getValue().tryZExtValue() : std::nullopt;
}

StringRef stringAt(const MDNode &Node, unsigned Index) {
  if (Index >= Node.getNumOperands())
    return {};
  auto *Text = dyn_cast_or_null<MDString>(Node.getOperand(Index));
  return Text ? Text->getString() : StringRef();
}

const MDNode *nodeAt(const MDNode &Node, unsigned Index) {
  return Index < Node.getNumOperands()
             ? dyn_cast_or_null<MDNode>(Node.getOperand(Index))
             : nullptr;
}

Metadata *wordMetadata(LLVMContext &Context, Word Value) {
  return ConstantAsMetadata::get(
      ConstantInt::get(Type::getInt32Ty(Context), Value));
}

MDNode *wordsMetadata(LLVMContext &Context, ArrayRef<Word> Values) {
  SmallVector<Metadata *, 4> Operands;
  for (Word Value : Values)
    Operands.push_back(wordMetadata(Context, Value));
  return MDNode::get(Context, Operands);
}

std::optional<Setting> encodeSetting(Writer &W, OperandKind Kind,
                                     const MDNode &Node, unsigned First,
                                     const Value &Where) {
  StringRef What =
      Kind == OperandKind::Decoration ? "decoration" : "execution mode";
  std::optional<Word> Number = wordAt(Node, First);
  if (!Number)
    fail(Where, "the metadata of a " + What + " must give its number");
  const spv::Token *Info = spv::lookup(Kind, *Number);
  if (!Info)
    fail(Where, "metadata names the unknown " + What + " " + Twine(*Number));
  // The builder avoids the decorations of shaders, but these were asked for.
  bool IsCore = Kind == OperandKind::Decoration &&
                Info->MinVersion == Word(Version::V1_0);
  checkTreatment(Kind, *Number);
  bool MayDrop = treatmentOf(Kind, *Number) == Treatment::Hint;
  if (MayDrop && !IsCore && !W.B.allows(Kind, *Number))
    return std::nullopt;

  unsigned Next = First + 1, End = Node.getNumOperands();
  // SYCL gives properties that take no operand a truth value.
  if (Info->operands().empty())
    return integerAt(Node, Next) == 0 ? std::nullopt
                                      : std::optional(Setting(*Number, {}));

  auto Refuse = [&](const Twine &Fault) {
    fail(Where,
         "the metadata of " + What + " " + Info->legacyName() + " " + Fault);
  };
  Setting Result(*Number, {});
  SmallVector<std::pair<OperandKind, Word>, 2> Enumerants;
  for (spv::OperandInfo Operand : Info->operands()) {
    if (Next == End && Operand.Count == Quantifier::One)
      Refuse("has too few operands");
    unsigned Last = Operand.Count == Quantifier::Repeated ? End : Next + 1;
    for (; Next < std::min(Last, End); ++Next) {
      if (Operand.Kind == OperandKind::LiteralString) {
        if (!isa_and_nonnull<MDString>(Node.getOperand(Next)) ||
            !fitsInstruction(stringAt(Node, Next)))
          Refuse("needs a string as operand " + Twine(Next - First));
        spv::appendString(Result.Operands, stringAt(Node, Next));
        continue;
      }
      std::optional<Word> Value = encodeWord(W, Operand.Kind, Node, Next);
      if (!Value)
        Refuse("needs a valid " + StringRef(spv::nameOf(Operand.Kind)) +
               " as operand " + Twine(Next - First));
      Result.Operands.push_back(*Value);
      if (isEnumerant(Operand.Kind))
        Enumerants.push_back({Operand.Kind, *Value});
    }
  }
  if (Next != End)
    Refuse("has too many operands");
  for (auto [OfKind, Value] : Enumerants)
    // RuntimeAlignedINTEL, a hint, is the only attribute that can be forbidden.
    if (!W.B.allows(OfKind, Value) &&
        (MayDrop || OfKind == OperandKind::FunctionParameterAttribute))
      return std::nullopt;
  for (auto [OfKind, Value] : Enumerants)
    W.B.require(OfKind, Value);
  return Result;
}

void decodeSetting(Reader &R, const spv::Token &Info,
                   std::span<const Word> Operands,
                   SmallVectorImpl<Metadata *> &To) {
  LLVMContext &Context = R.M.getContext();
  To.push_back(wordMetadata(Context, Info.Value));
  for (spv::OperandInfo Operand : Info.operands()) {
    if (Operands.empty() && Operand.Count == Quantifier::One)
      fail(StringRef(Info.name()) + " lacks an operand");
    while (!Operands.empty()) {
      unsigned Taken = 1;
      if (Operand.Kind == OperandKind::LiteralString) {
        std::string_view Text = spv::readString(Operands);
        To.push_back(MDString::get(Context, Text));
        Taken = spv::wordsOf(Text);
      } else if (spv::categoryOf(Operand.Kind) == Category::Id) {
        To.push_back(wordMetadata(Context, R.integer(Operands[0])));
      } else {
        To.push_back(wordMetadata(Context, Operands[0]));
      }
      Operands = Operands.subspan(Taken);
      if (Operand.Count != Quantifier::Repeated)
        break;
    }
  }
}

void collectMetadata(const GlobalObject &Object, ArrayRef<NamedSetting> Table,
                     Settings &To) {
  if (!Object.hasMetadata())
    return;
  for (const NamedSetting &Row : Table) {
    const MDNode *Node = Object.getMetadata(Row.Name);
    if (!Node)
      continue;
    bool ZeroIsOff = Row.Shape != Form::Integers && Row.Shape != Form::Sizes;
    if (ZeroIsOff && integerAt(*Node, 0) == 0)
      continue;
    Words Operands;
    for (unsigned I = 0, Count = operandCount(Row); I != Count; ++I) {
      bool Implied =
          Row.Shape == Form::Sizes && I && I >= Node->getNumOperands();
      std::optional<Word> Value = Implied ? 1 : wordAt(*Node, I);
      if (!Value)
        fail(Object, "operand " + Twine(I + 1) + " of !" + Row.Name +
                         " must be a 32-bit integer");
      Operands.push_back(*Value);
    }
    To.emplace_back(Row.Number, Operands);
  }
}

Word attributeNumber(Attribute Attr, const Value &Where) {
  Word Number;
  if (Attr.getValueAsString().getAsInteger(0, Number))
    fail(Where, "the attribute " + Attr.getKindAsString() +
                    " must have a 32-bit number as its value");
  return Number;
}

void collectAttributes(AttributeSet Attributes, ArrayRef<NamedSetting> Table,
                       const Value &Where, Settings &To) {
  if (!Attributes.hasAttributes())
    return;
  for (const NamedSetting &Row : Table) {
    Attribute Attr = Attributes.getAttribute(Row.Name);
    if (!Attr.isValid())
      continue;
    Words Operands;
    if (Row.Shape == Form::Integers ||
        (Row.Shape == Form::OptionalInteger &&
         !is_contained({"", "0"}, Attr.getValueAsString())))
      Operands.push_back(attributeNumber(Attr, Where));
    To.emplace_back(Row.Number, Operands);
  }
}

MDNode *toMetadata(LLVMContext &Context, const NamedSetting &Row,
                   std::span<const Word> Operands) {
  if (Row.Shape == Form::Switch)
    return wordsMetadata(Context, {1});
  Operands = checkedOperands(Row, Operands);
  return wordsMetadata(Context, ArrayRef(Operands.data(), Operands.size()));
}

Attribute toAttribute(LLVMContext &Context, const NamedSetting &Row,
                      std::span<const Word> Operands) {
  if (Row.Shape == Form::Marker)
    return Attribute::get(Context, Row.Name);
  if (Row.Shape != Form::OptionalInteger)
    checkedOperands(Row, Operands);
  return Attribute::get(Context, Row.Name,
                        utostr(Operands.empty() ? 0 : Operands[0]));
}

} // namespace spirv_bridge
