// Lowers loads, stores and addresses of types that have no portable layout to
// byte offsets and accesses that touch exactly the bytes of the original.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Passes.h"
#include "Support/AddressSpaces.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// Takes one load or store apart by one level.
class Access {
public:
  Access(Instruction &I, Rebuilder &R)
      : I(I), R(R), Ty(getLoadStoreType(&I)),
        Stored(isa<StoreInst>(I) ? I.getOperand(0) : nullptr) {}

  Value *lower() {
    if (Ty->isAggregateType())
      return byMember();
    if (Ty->isVectorTy() &&
        R.DL.getTypeSizeInBits(Ty->getScalarType()) % 8 == 0)
      return byLane();
    return asBytes();
  }

private:
  /// Stores the value that Part makes, or loads one of its type.
  Value *piece(Type *PieceTy, uint64_t Offset, function_ref<Value *()> Part) {
    R.spend(1);
    Value *Address = R.offsetBy(getLoadStorePointerOperand(&I), Offset);
    Align Alignment = commonAlignment(getLoadStoreAlignment(&I), Offset);
    Instruction *New;
    if (Stored)
      New = R.CreateAlignedStore(Part(), Address, Alignment, I.isVolatile());
    else
      New = R.CreateAlignedLoad(PieceTy, Address, Alignment, I.isVolatile());
    New->copyMetadata(I, {LLVMContext::MD_nontemporal, LLVMContext::MD_noalias,
                          LLVMContext::MD_alias_scope,
                          LLVMContext::MD_access_group});
    return New;
  }

  Value *byMember() {
    R.checkParts(Ty, countMembers(Ty));
    Value *Result = PoisonValue::get(Ty);
    for (unsigned Index = 0; Index < countMembers(Ty); ++Index) {
      Value *Member =
          piece(memberType(Ty, Index), memberOffset(Ty, Index, R.DL),
                [&] { return R.CreateExtractValue(Stored, Index); });
      if (!Stored)
        Result = R.CreateInsertValue(Result, Member, Index);
    }
    return Result;
  }

  Value *byLane() {
    R.checkLanes(Ty);
    Type *Element = Ty->getScalarType();
    auto Lane = [&](unsigned Index) {
      return piece(Element, Index * R.DL.getTypeStoreSize(Element),
                   [&] { return R.lane(Stored, Index); });
    };
    if (!Stored)
      return R.fromLanes(Ty, Lane);
    for (unsigned Index = 0; Index < lanesOf(Ty); ++Index)
      Lane(Index);
    return R.nothing();
  }

  Value *asBytes() {
    if (!Ty->isIntOrIntVectorTy() && !Ty->isBFloatTy())
      fail("the type " + toString(*Ty) + " has no counterpart on a device");
    uint64_t Size = R.DL.getTypeStoreSize(Ty);
    R.checkParts(Ty, Size);
    // Each word is shifted to its place among all the others.
    R.spend(Size / 8 * (Size / 8));
    Type *Exact = R.getIntNTy(R.DL.getTypeSizeInBits(Ty));
    Type *Padded = R.getIntNTy(standardWidthFor(Size * 8));
    Value *Bits = Stored ? R.CreateZExt(R.CreateBitCast(Stored, Exact), Padded)
                         : R.constant(Padded, 0);
    for (int64_t Offset = 0; uint64_t(Offset) < Size;) {
      unsigned Bytes = std::min<uint64_t>(bit_floor(Size - Offset), 8);
      Type *Int = R.getIntNTy(Bytes * 8);
      Value *Piece = piece(Int, Offset, [&] {
        return R.CreateTrunc(R.shiftBy(Bits, -8 * Offset), Int);
      });
      if (!Stored)
        Bits =
            R.bitOr(Bits, R.shiftBy(R.CreateZExt(Piece, Padded), 8 * Offset));
      Offset += Bytes;
    }
    return Stored ? R.nothing()
                  : R.CreateBitCast(R.CreateTrunc(Bits, Exact), Ty);
  }

  Instruction &I;
  Rebuilder &R;
  Type *Ty;
  Value *Stored;
};

} // namespace

Value *lowerAccess(Instruction &I, Rebuilder &R) {
  // A builtin variable is not memory, and may be a boolean.
  if (getLoadStoreAddressSpace(&I) == addrspace::Input &&
      R.Types.isLegal(getLoadStoreType(&I)))
    return &I;
  return Access(I, R).lower();
}

Value *lowerAddress(Instruction &I, Rebuilder &R) {
  if (I.getType()->isVectorTy())
    return R.unroll(I);
  auto &GEP = cast<GetElementPtrInst>(I);
  Type *Int = R.DL.getIndexType(GEP.getType());
  if (R.Types.hasPortableLayout(GEP.getSourceElementType())) {
    for (Use &Index : GEP.indices())
      if (!isStandardWidth(Index->getType()->getIntegerBitWidth()))
        Index = R.CreateSExtOrTrunc(Index, Int);
    return &I;
  }

  Value *Offset = R.constant(Int, 0);
  for (auto Step = gep_type_begin(GEP); Step != gep_type_end(GEP); ++Step) {
    Value *Term;
    if (StructType *Struct = Step.getStructTypeOrNull()) {
      uint64_t Member = cast<ConstantInt>(Step.getOperand())->getZExtValue();
      Term = R.constant(Int, memberOffset(Struct, Member, R.DL));
    } else {
      Term =
          R.CreateMul(R.CreateSExtOrTrunc(Step.getOperand(), Int),
                      R.constant(Int, Step.getSequentialElementStride(R.DL)));
    }
    Offset = Offset == R.constant(Int, 0) ? Term : R.CreateAdd(Offset, Term);
  }
  return R.CreatePtrAdd(GEP.getPointerOperand(), Offset, "",
                        GEP.getNoWrapFlags());
}

} // namespace spirv_bridge
