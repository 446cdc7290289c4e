// Which types SPIR-V has under the options, and what stands in for the others.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/TypeRules.h"
#include "Binary/Limits.h"
#include "Support/Failure.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace spirv_bridge {

using enum spv::Extension;

uint64_t countMembers(const Type *Ty) {
  return Ty->isStructTy() ? Ty->getStructNumElements()
                          : Ty->getArrayNumElements();
}

Type *memberType(const Type *Ty, uint64_t Index) {
  return Ty->getContainedType(Ty->isStructTy() ? Index : 0);
}

uint64_t memberOffset(Type *Ty, uint64_t Index, const DataLayout &DL) {
  if (auto *Struct = dyn_cast<StructType>(Ty))
    return DL.getStructLayout(Struct)->getElementOffset(Index);
  return Index * DL.getTypeAllocSize(Ty->getArrayElementType());
}

TypeRules::TypeRules(const DataLayout &DL, const WriteOptions &Opts)
    : DL(DL), AnyWidth(Opts.allows(SPV_INTEL_arbitrary_precision_integers) ||
                       Opts.allows(SPV_ALTERA_arbitrary_precision_integers)),
      Int4(Opts.allows(SPV_INTEL_int4)),
      LongVectors(Opts.allows(SPV_EXT_long_vector)),
      AnyLength(Opts.allows(SPV_INTEL_vector_compute)),
      PointerVectors(Opts.allows(SPV_INTEL_masked_gather_scatter)),
      HasBFloat(Opts.allows(SPV_KHR_bfloat16)),
      HasBFloatArithmetic(HasBFloat &&
                          Opts.allows(SPV_INTEL_bfloat16_arithmetic)) {}

bool TypeRules::isLegalSignature(FunctionType *Ty) {
  return all_of(Ty->subtypes(), [&](Type *Part) { return isLegal(Part); });
}

Split TypeRules::splitOfComposite(Type *Ty) {
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty)) {
    unsigned Lanes = Vector->getNumElements();
    Type *Element = Vector->getElementType();
    bool Legal =
        (isStandardLength(Lanes) || AnyLength || (LongVectors && Lanes > 1)) &&
        (Element->isPointerTy() ? PointerVectors : isLegal(Element));
    return Legal ? Split::None : Split::Vector;
  }
  if (Ty->isVectorTy())
    fail("the type " + toString(*Ty) + " has no fixed length on a device");
  if (auto Known = Splits.find(Ty); Known != Splits.end())
    return Known->second;
  SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth > spv::limit::StructureNesting)
    fail("structures and arrays nest deeper than SPIR-V's limit of " +
         Twine(spv::limit::StructureNesting));
  bool Legal =
      !(Ty->isArrayTy() && Ty->getArrayNumElements() == 0) &&
      all_of(Ty->subtypes(), [&](Type *Member) { return isLegal(Member); });
  return Splits[Ty] = Legal ? Split::None : Split::Aggregate;
}

MaybeAlign TypeRules::portableAlignment(Type *Ty) {
  if (auto Known = Alignments.find(Ty); Known != Alignments.end())
    return Known->second;
  MaybeAlign Result = computePortableAlignment(Ty);
  return Alignments[Ty] = Result;
}

// Consumers follow OpenCL C: scalars and vectors are aligned to their size.
MaybeAlign TypeRules::computePortableAlignment(Type *Ty) {
  if (!Ty->isSized())
    return Align(1);
  if (!isLegal(Ty) || Ty->isIntOrIntVectorTy(1))
    return std::nullopt;
  if (Ty->isArrayTy())
    return portableAlignment(Ty->getArrayElementType());

  uint64_t Size = 0;
  Align Alignment;
  if (auto *Struct = dyn_cast<StructType>(Ty)) {
    for (auto [Index, Member] : enumerate(Struct->elements())) {
      MaybeAlign Own = portableAlignment(Member);
      if (!Own)
        return std::nullopt;
      if (!Struct->isPacked()) {
        Size = alignTo(Size, *Own);
        Alignment = std::max(Alignment, *Own);
      }
      if (Size != memberOffset(Struct, Index, DL))
        return std::nullopt;
      Size += DL.getTypeAllocSize(Member);
    }
  } else if (Ty->isTargetExtTy() ||
             (Ty->isIntegerTy() && Ty->getIntegerBitWidth() > 64)) {
    return DL.getABITypeAlign(Ty);
  } else {
    Size = DL.getTypeStoreSize(Ty);
    Alignment = Align(PowerOf2Ceil(Size));
  }
  if (alignTo(Size, Alignment) != DL.getTypeAllocSize(Ty))
    return std::nullopt;
  return Alignment;
}

Type *TypeRules::storageOf(Type *Ty) {
  if (hasPortableLayout(Ty))
    return Ty;
  if (Type *Known = Storage.lookup(Ty))
    return Known;
  Type *Result = computeStorage(Ty);
  return Storage[Ty] = Result;
}

Type *TypeRules::computeStorage(Type *Ty) {
  Type *Byte = Type::getInt8Ty(Ty->getContext());
  uint64_t Size = DL.getTypeAllocSize(Ty), End = 0;
  // Each member is followed by its padding, if it has any.
  SmallVector<Type *> Members;
  auto Append = [&](Type *Member, uint64_t Offset) {
    if (Offset > End)
      Members.push_back(ArrayType::get(Byte, Offset - End));
    if (Member) {
      Members.push_back(Member);
      End = Offset + DL.getTypeAllocSize(Member);
    }
  };

  Type *Element = Ty->getScalarType();
  if (Size == 0) {
    // The empty struct.
  } else if (Ty->isBFloatTy()) {
    return Type::getInt16Ty(Ty->getContext());
  } else if (Ty->isArrayTy()) {
    return ArrayType::get(storageOf(Ty->getArrayElementType()),
                          Ty->getArrayNumElements());
  } else if (Ty->isStructTy()) {
    for (auto [Index, Member] : enumerate(Ty->subtypes()))
      if (DL.getTypeAllocSize(Member))
        Append(storageOf(Member), memberOffset(Ty, Index, DL));
  } else if (Ty->isVectorTy() && hasPortableLayout(Element) &&
             DL.getTypeSizeInBits(Element) ==
                 DL.getTypeAllocSizeInBits(Element)) {
    Append(ArrayType::get(Element, lanesOf(Ty)), 0);
  } else {
    return Size == 1 ? Byte : ArrayType::get(Byte, Size);
  }
  Append(nullptr, Size);
  return StructType::get(Ty->getContext(), Members, /*isPacked=*/true);
}

} // namespace spirv_bridge
