// Writes debug types that have bounds: arrays, vectors and Fortran strings.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "DebugInfo/NodeWriter.h"

#include "llvm/IR/Constants.h"

using namespace llvm;

namespace spirv_bridge::debug {
namespace {

constexpr int64_t UnknownCount = -1;
constexpr int64_t MaxStrictVectorSize = 4;

struct Bounds {
  const Metadata *Count = nullptr, *Lower = nullptr, *Upper = nullptr,
                 *Stride = nullptr;
};

template <typename Range> Bounds boundsOfRange(const Range &R) {
  return {R.getRawCountNode(), R.getRawLowerBound(), R.getRawUpperBound(),
          R.getRawStride()};
}

Bounds boundsOf(const Metadata *Dimension) {
  if (const auto *Plain = dyn_cast_or_null<DISubrange>(Dimension))
    return boundsOfRange(*Plain);
  if (const auto *Generic = dyn_cast_or_null<DIGenericSubrange>(Dimension))
    return boundsOfRange(*Generic);
  return {};
}

std::optional<int64_t> valueOf(const Metadata *Bound) {
  const auto *Number = mdconst::dyn_extract_or_null<ConstantInt>(Bound);
  return Number ? Number->getValue().trySExtValue() : std::nullopt;
}

int64_t countOf(const Bounds &Range) {
  if (Range.Count)
    return valueOf(Range.Count).value_or(UnknownCount);
  std::optional<int64_t> Lower = valueOf(Range.Lower),
                         Upper = valueOf(Range.Upper);
  if (!Lower || !Upper || *Upper < *Lower)
    return UnknownCount;
  return uint64_t(*Upper) - uint64_t(*Lower) + 1;
}

} // namespace

/// A constant, a variable or an expression.
Id NodeWriter::bound(const Metadata *Bound) {
  if (valueOf(Bound))
    return scalar(*mdconst::extract<Constant>(Bound));
  // A function's type may name one of the function's own variables.
  if (const auto *Local = dyn_cast_or_null<DILocalVariable>(Bound);
      Local && isBeingWritten(*Local->getScope()))
    return none();
  return operand(dyn_cast_or_null<MDNode>(Bound));
}

Id NodeWriter::writeArray(const DICompositeType &Array) {
  ArrayRef<MDOperand> Dimensions;
  if (Array.getElements())
    Dimensions = Array.getElements()->operands();
  Id Element = type(Array.getBaseType());

  if (Array.isVector() && Dimensions.size() == 1) {
    int64_t Count = countOf(boundsOf(Dimensions.front()));
    Id Basic = BasicTypes.lookup(Element);
    if (Count > 0 && isUInt<31>(Count) &&
        (!Strict || (Basic && Count <= MaxStrictVectorSize)))
      return emitIfReady(Opcode::DebugTypeVector,
                         {Strict ? Basic : Element, number(Count)});
  }

  if (Extended) {
    Words Operands = {Element};
    bool IsDynamic = Array.getRawDataLocation() || Array.getRawAssociated() ||
                     Array.getRawAllocated() || Array.getRawRank();
    if (IsDynamic)
      Operands.append(
          {bound(Array.getRawDataLocation()), bound(Array.getRawAssociated()),
           bound(Array.getRawAllocated()), bound(Array.getRawRank())});
    for (const MDOperand &Dimension : Dimensions)
      if (isa_and_nonnull<DISubrange, DIGenericSubrange>(Dimension.get()))
        if (Id Subrange = find(cast<MDNode>(Dimension)))
          Operands.push_back(Subrange);
    return emitIfReady(IsDynamic ? TypeArrayDynamic : Opcode::DebugTypeArray,
                       Operands);
  }

  // Drivers take the second half of the operands for lower bounds, and in the
  // first half a variable or an expression for an upper bound.
  if (!Strict) {
    Words Operands = {Element}, LowerBounds;
    for (const MDOperand &Dimension : Dimensions) {
      Bounds Range = boundsOf(Dimension);
      Id Upper = Range.Upper && !valueOf(Range.Upper) ? bound(Range.Upper) : 0;
      Operands.push_back(Upper && !isNone(Upper) ? Upper
                                                 : integer(countOf(Range)));
      LowerBounds.push_back(bound(Range.Lower));
    }
    Operands.append(LowerBounds);
    return emitIfReady(Opcode::DebugTypeArray, Operands);
  }

  // The validator takes them all for counts, so only an array of one dimension
  // means the same to both. It refuses a literal set's count of 0.
  if (!Missing.empty())
    return 0;
  if (Dimensions.empty())
    return emit(Opcode::DebugTypeArray, {Element, integer(UnknownCount)});
  for (const MDOperand &Dimension : reverse(Dimensions)) {
    int64_t Count = countOf(boundsOf(Dimension));
    Element =
        emit(Opcode::DebugTypeArray,
             {Element, integer(Count || NonSemantic ? Count : UnknownCount)});
  }
  return Element;
}

Id NodeWriter::writeSubrange(const DINode &Subrange) {
  if (!Extended)
    return 0;
  Bounds Range = boundsOf(&Subrange);
  Words Operands = {bound(Range.Lower), bound(Range.Upper), bound(Range.Count)};
  // The verifier of older drivers wants a count or an upper bound.
  if (isNone(Operands[1]) && isNone(Operands[2]) &&
      (Range.Upper || Range.Count))
    Operands[2] = integer(UnknownCount);
  if (Range.Stride)
    Operands.push_back(bound(Range.Stride));
  return emitIfReady(TypeSubrange, Operands);
}

Id NodeWriter::writeString(const DIStringType &String) {
  if (!Extended)
    return writeBasic(String.getName(), String.getSizeInBits(), 0);
  const Metadata *Length = String.getRawStringLengthExp();
  return emitIfReady(TypeString,
                     {string(String.getName()), none(),
                      bound(String.getRawStringLocationExp()),
                      integer(String.getSizeInBits()),
                      bound(Length ? Length : String.getRawStringLength())});
}

} // namespace spirv_bridge::debug
