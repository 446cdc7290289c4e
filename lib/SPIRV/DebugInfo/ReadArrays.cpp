// Reads debug types that have bounds: arrays, vectors and Fortran strings.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "DebugInfo/NodeReader.h"
#include "Support/LLVMVersions.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace spirv_bridge::debug {
namespace {

constexpr int64_t UnknownCount = -1;
/// Arrays of arrays are joined up to this many dimensions.
constexpr unsigned MaxJoinedDimensions = 16;

const ConstantInt *valueOf(const Metadata *Bound) {
  return mdconst::dyn_extract_or_null<ConstantInt>(Bound);
}

/// A count that is not a constant leaves the size as it is.
uint64_t arraySize(uint64_t ElementSize, ArrayRef<Metadata *> Dimensions) {
  for (const Metadata *Dimension : Dimensions)
    if (const ConstantInt *Count =
            valueOf(cast<DISubrange>(Dimension)->getRawCountNode()))
      ElementSize *= Count->isNegative() ? 0 : Count->getZExtValue();
  return ElementSize;
}

} // namespace

/// A constant, a variable, an expression or null.
Metadata *NodeReader::bound(Id Operand) {
  if (const ConstantInt *Value = integer(Operand))
    return ConstantAsMetadata::get(R.B.getInt64(Value->getSExtValue()));
  if (DIExpression *Expr = expression(Operand))
    return Expr;
  return find<DIVariable>(Operand);
}

DISubrange *NodeReader::subrange(Metadata *Count, Metadata *Lower,
                                 Metadata *Upper, Metadata *Stride) {
  if (const ConstantInt *Value = valueOf(Count); Value && Value->isNegative())
    Count = ConstantAsMetadata::get(R.B.getInt64(UnknownCount));
  return DISubrange::get(Context, Count, Lower, Count ? nullptr : Upper,
                         Stride);
}

SmallVector<Metadata *> NodeReader::dimensions(DebugInst Inst, unsigned First) {
  std::span<const Word> Operands = Inst.from(First);
  // The Khronos translator follows the counts with as many lower bounds, and
  // gives a variable or an expression in place of an upper bound.
  bool HasLowerBounds =
      !Inst.isExtended() && Operands.size() % 2 == 0 &&
      (R.Binary.isFromKhronos() || Inst.Set == InstructionSet::LegacyDebug ||
       any_of(Operands, [&](Id Operand) {
         DebugInst Bound = decode(Operand);
         return Bound.is(Opcode::DebugInfoNone) ||
                Bound.is(Opcode::DebugExpression);
       }));
  size_t Rank = Operands.size() / (HasLowerBounds ? 2 : 1);
  SmallVector<Metadata *> Dimensions;
  for (size_t I = 0; I != Rank; ++I) {
    DISubrange *Range = find<DISubrange>(Operands[I]);
    if (!Range) {
      Metadata *Count = bound(Operands[I]), *Upper = nullptr;
      if (HasLowerBounds && !valueOf(Count))
        std::swap(Count, Upper);
      Range =
          subrange(Count, HasLowerBounds ? bound(Operands[Rank + I]) : nullptr,
                   Upper, nullptr);
    }
    Dimensions.push_back(Range);
  }
  return Dimensions;
}

DIType *NodeReader::readArray(DebugInst Inst) {
  DIType *Element = knownType(Inst[0]);
  Metadata *Location = nullptr, *Associated = nullptr, *Allocated = nullptr,
           *Rank = nullptr;
  bool IsDynamic = Inst.is(TypeArrayDynamic);
  if (IsDynamic) {
    Location = bound(Inst[1]);
    Associated = bound(Inst[2]);
    Allocated = bound(Inst[3]);
    Rank = bound(Inst[4]);
  }
  SmallVector<Metadata *> Dimensions = dimensions(Inst, IsDynamic ? 5 : 1);
  if (!Missing.empty())
    return nullptr;
  uint64_t Size = arraySize(sizeOf(Element), Dimensions);

  // The formats without subranges get an instruction for each dimension.
  auto *Inner = dyn_cast<DICompositeType>(Element);
  if (!Inst.isExtended() && Inner && Inner->getTag() == DW_TAG_array_type &&
      !Inner->isVector() && Inner->getElements().size() < MaxJoinedDimensions) {
    append_range(Dimensions, Inner->getElements());
    Element = Inner->getBaseType();
  }
  return compositeType(Context, DW_TAG_array_type, StringRef(), nullptr, 0,
                       nullptr, Element, Size, DINode::FlagZero,
                       MDTuple::get(Context, Dimensions), nullptr, "", nullptr,
                       Location, Associated, Allocated, Rank);
}

/// A matrix is an array of its vectors.
DIType *NodeReader::readVector(DebugInst Inst) {
  DIType *Element = knownType(Inst[0]);
  if (!Missing.empty())
    return nullptr;
  bool IsVector = Inst.is(Opcode::DebugTypeVector);
  uint64_t Count = number(Inst, 1);
  Metadata *Dimension = subrange(ConstantAsMetadata::get(R.B.getInt64(Count)),
                                 nullptr, nullptr, nullptr);
  // A vector of three takes the room of four.
  uint64_t Size = sizeOf(Element) * (IsVector && Count == 3 ? 4 : Count);
  return compositeType(Context, DW_TAG_array_type, StringRef(), nullptr, 0,
                       nullptr, Element, Size,
                       IsVector ? DINode::FlagVector : DINode::FlagZero,
                       MDTuple::get(Context, Dimension));
}

DIType *NodeReader::readString(DebugInst Inst) {
  auto *Character = find<DIBasicType>(Inst[1]);
  auto *Length = find<DIVariable>(Inst[4]);
  if (!Missing.empty())
    return nullptr;
  return DIStringType::get(Context, DW_TAG_string_type, text(Inst[0]), Length,
                           expression(Inst[4]), expression(Inst[2]),
                           size(Inst[3]), 0,
                           Character ? Character->getEncoding() : 0);
}

} // namespace spirv_bridge::debug
