// Vector loads and stores, copies by a work-group, and questions to generic
// pointers.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Mangling.h"
#include "Builtins/Rewriter.h"
#include "Lowering.h"
#include "Passes.h"
#include "Support/AddressSpaces.h"

#include "llvm/IR/Module.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

using spv::Op;

/// Where vloadn, vstoren or one of their kin finds its vector.
struct VectorPlace {
  Type *Stored;
  Value *Address;
  Align Alignment;

  VectorPlace(Lowering &L, StringRef Name, Type *Ty, unsigned First) {
    L.require(Ty->isIntOrIntVectorTy() || Ty->isFPOrFPVectorTy());
    Stored = Name.contains("half") ? Ty->getWithNewType(L.B.getHalfTy()) : Ty;
    const DataLayout &Layout = L.B.module().getDataLayout();
    bool IsAligned = Name.contains("a_half");
    Type *Unit = IsAligned ? Stored
                           : ArrayType::get(Ty == Stored ? Ty->getScalarType()
                                                         : L.B.getHalfTy(),
                                            lanesOf(Ty));
    Address = L.B.CreateGEP(Unit, L.pointer(First + 1), L.integer(First));
    Alignment = Layout.getABITypeAlign(Unit);
  }
};

Value *loadVector(Lowering &L, StringRef Name) {
  VectorPlace Place(L, Name, L.Result, 0);
  return L.B.CreateFPExt(
      L.B.CreateAlignedLoad(Place.Stored, Place.Address, Place.Alignment),
      L.Result);
}

Value *storeVector(Lowering &L, StringRef Name) {
  Value *Data = L.arg(0);
  VectorPlace Place(L, Name, Data->getType(), 1);
  std::optional<spv::FPRoundingMode> Mode;
  if (Name.ends_with("_r")) {
    Mode = spv::FPRoundingMode(L.constant(3).value_or(~0U));
    L.require(spv::lookup(*Mode));
  }
  if (Place.Stored != Data->getType())
    Data = roundTo(L.B, Data, false, Place.Stored, Mode);
  return L.B.CreateAlignedStore(Data, Place.Address, Place.Alignment);
}

/// Each work-item copies its share at once; waiting is then a barrier.
Value *copyInGroup(Lowering &L) {
  Builder &B = L.B;
  if (L.constant(0) != spv::Word(spv::Scope::Workgroup))
    L.refuse("needs the work-group as its scope");
  Value *To = L.pointer(1), *From = L.pointer(2);
  bool IsTyped = L.Opcode == Op::GroupAsyncCopy;
  auto Size = [&](unsigned Index) {
    return B.CreateZExtOrTrunc(L.integer(Index), B.getInt64Ty());
  };
  Value *Bytes = nullptr;
  Align Alignment;
  if (IsTyped) {
    auto *Pointer = dyn_cast<TypedPointerType>(
        demangleParams(*L.Call.getCalledFunction())[1].Ty);
    if (!Pointer || !Pointer->getElementType()->isSized())
      L.refuse("copies elements of an unknown size");
    const DataLayout &Layout = B.module().getDataLayout();
    Bytes = B.getInt64(Layout.getTypeAllocSize(Pointer->getElementType()));
    Alignment = Layout.getABITypeAlign(Pointer->getElementType());
  } else {
    Bytes = Size(3);
  }
  unsigned Next = IsTyped ? 3 : 4;
  Value *Count = Size(Next), *Stride = B.CreateMul(Size(Next + 1), Bytes);
  bool Gathers = To->getType()->getPointerAddressSpace() == addrspace::Local;
  Value *First = B.CreateZExt(B.linearThreadId(), B.getInt64Ty());
  B.repeat(First, Count, B.CreateZExt(B.threadsInBlock(), B.getInt64Ty()),
           [&](Value *Index) {
             auto At = [&](Value *Base, bool IsStrided) {
               return B.CreateGEP(
                   B.getInt8Ty(), Base,
                   B.CreateMul(Index, IsStrided ? Stride : Bytes));
             };
             Value *Destination = At(To, !Gathers);
             B.CreateMemCpy(Destination, Alignment, At(From, Gathers),
                            Alignment, Bytes);
           });
  return L.arg(Next + 2);
}

Value *pointsInto(Lowering &L, unsigned Space) {
  Builder &B = L.B;
  StringRef Window = Space == addrspace::Private ? "local"
                     : Space == addrspace::Local ? "shared"
                                                 : "global";
  return B.call("llvm.nvvm.isspacep." + Window, B.getInt1Ty(),
                B.CreateAddrSpaceCast(L.pointer(0), B.getPtrTy(GenericSpace)));
}

Value *castIfInside(Lowering &L) {
  L.require(L.Result->isPointerTy());
  Value *Inside = pointsInto(L, L.Result->getPointerAddressSpace());
  return L.B.CreateSelect(Inside, L.B.CreateAddrSpaceCast(L.arg(0), L.Result),
                          Constant::getNullValue(L.Result));
}

Value *semanticsOfPointer(Lowering &L) {
  using enum spv::MemorySemantics;
  return L.B.CreateSelect(pointsInto(L, addrspace::Local),
                          L.B.getInt32(spv::Word(WorkgroupMemory)),
                          L.B.getInt32(spv::Word(CrossWorkgroupMemory)));
}

} // namespace

Value *lowerMemory(Lowering &L) {
  switch (L.Opcode) {
  case Op::ExtInst: {
    StringRef Name = spv::lookup(L.Builtin.ExtOpcode)->name();
    if (Name.starts_with("vload"))
      return loadVector(L, Name);
    if (Name.starts_with("vstore"))
      return storeVector(L, Name);
    // A prefetch is a hint, which a GPU's many threads make needless.
    return Name == "prefetch" ? L.done() : nullptr;
  }
  case Op::UntypedPrefetchKHR:
    return L.done();
  case Op::GroupAsyncCopy:
  case Op::UntypedGroupAsyncCopyKHR:
    return copyInGroup(L);
  case Op::GroupWaitEvents:
    L.B.blockBarrier();
    return L.done();
  case Op::GenericCastToPtrExplicit:
    return castIfInside(L);
  case Op::GenericPtrMemSemantics:
    return semanticsOfPointer(L);
  default:
    return nullptr;
  }
}

} // namespace spirv_bridge::ptx
