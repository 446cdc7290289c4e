// Which types SPIR-V has under the options, and what stands in for the others.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_LEGALIZE_TYPERULES_H
#define SPIRV_BRIDGE_LEGALIZE_TYPERULES_H

#include "spirv-bridge/Options.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/DerivedTypes.h"

namespace spirv_bridge {

/// How a value of some type must be taken apart first.
enum class Split : uint8_t { None, Integer, BFloat, Vector, Aggregate };

inline bool isStandardWidth(unsigned Bits) {
  return Bits == 8 || Bits == 16 || Bits == 32 || Bits == 64;
}

inline bool isStandardLength(unsigned Lanes) {
  return (Lanes >= 2 && Lanes <= 4) || Lanes == 8 || Lanes == 16;
}

/// The least standard width that holds Bits; above 64, a multiple of 64.
inline unsigned standardWidthFor(unsigned Bits) {
  return Bits > 64 ? llvm::alignTo(Bits, 64)
                   : std::max(8u, llvm::bit_ceil(Bits));
}

/// 1 for a scalar.
inline unsigned lanesOf(const llvm::Type *Ty) {
  const auto *Vector = llvm::dyn_cast<llvm::FixedVectorType>(Ty);
  return Vector ? Vector->getNumElements() : 1;
}

/// Of a struct or an array.
uint64_t countMembers(const llvm::Type *Ty);
llvm::Type *memberType(const llvm::Type *Ty, uint64_t Index);
uint64_t memberOffset(llvm::Type *Ty, uint64_t Index,
                      const llvm::DataLayout &DL);

class TypeRules {
public:
  TypeRules(const llvm::DataLayout &DL, const WriteOptions &Opts);

  Split splitOf(llvm::Type *Ty) {
    if (Ty->isIntegerTy())
      return isLegalWidth(Ty->getIntegerBitWidth()) ? Split::None
                                                    : Split::Integer;
    if (!Ty->isVectorTy() && !Ty->isAggregateType())
      return Ty->isBFloatTy() && !HasBFloat ? Split::BFloat : Split::None;
    return splitOfComposite(Ty);
  }
  bool isLegal(llvm::Type *Ty) { return splitOf(Ty) == Split::None; }
  bool isLegalSignature(llvm::FunctionType *Ty);

  /// Whether it is a legal integer type that is no boolean, or a vector of one.
  bool holdsNumbers(llvm::Type *Ty) const {
    unsigned Bits = Ty->getScalarSizeInBits();
    return Bits != 1 && isLegalWidth(Bits);
  }

  /// Whether Ty holds bfloats, and SPIR-V has no arithmetic for them.
  bool computesInFloat(llvm::Type *Ty) const {
    return !HasBFloatArithmetic && Ty->getScalarType()->isBFloatTy();
  }

  /// Whether every consumer lays Ty out in memory as the module's data layout
  /// does. A boolean has no layout in SPIR-V.
  bool hasPortableLayout(llvm::Type *Ty) {
    return Ty->isPointerTy() || Ty->isIntegerTy(32) || Ty->isIntegerTy(8) ||
           Ty->isFloatTy() || portableAlignment(Ty);
  }

  /// A type with a portable layout that has the size and offsets of Ty.
  llvm::Type *storageOf(llvm::Type *Ty);

private:
  bool isLegalWidth(unsigned Bits) const {
    return isStandardWidth(Bits) || Bits == 1 || AnyWidth ||
           (Bits == 4 && Int4);
  }
  Split splitOfComposite(llvm::Type *Ty);
  llvm::MaybeAlign portableAlignment(llvm::Type *Ty);
  llvm::MaybeAlign computePortableAlignment(llvm::Type *Ty);
  llvm::Type *computeStorage(llvm::Type *Ty);

  const llvm::DataLayout &DL;
  bool AnyWidth, Int4, LongVectors, AnyLength, PointerVectors;
  bool HasBFloat, HasBFloatArithmetic;
  llvm::DenseMap<llvm::Type *, Split> Splits;
  /// Of the aggregates that splitOfComposite is in.
  unsigned Depth = 0;
  llvm::DenseMap<llvm::Type *, llvm::MaybeAlign> Alignments;
  llvm::DenseMap<llvm::Type *, llvm::Type *> Storage;
};

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_LEGALIZE_TYPERULES_H
