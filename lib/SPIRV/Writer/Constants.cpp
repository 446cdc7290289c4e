// Constants, constant expressions and specialization constants.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/AddressSpaces.h"
#include "Writer/ModuleWriter.h"

#include "llvm/IR/Operator.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

Section sectionOfNumber(const Type *Ty) {
  return Ty->isIntegerTy() ? Section::IntegerConstants : Section::Values;
}

std::optional<APInt> bitsOf(const Value *V) {
  if (V->getType()->isVectorTy())
    return std::nullopt;
  if (const auto *Integer = dyn_cast<ConstantInt>(V))
    return Integer->getValue();
  if (const auto *Float = dyn_cast<ConstantFP>(V))
    return Float->getValueAPF().bitcastToAPInt();
  return std::nullopt;
}

} // namespace

/// Low word first; a narrow value has zeros above it.
Words ModuleWriter::literal(const APInt &Bits) {
  Words Result;
  for (unsigned Low = 0; Low < Bits.getBitWidth(); Low += 32)
    Result.push_back(Bits.extractBitsAsZExtValue(
        std::min(32U, Bits.getBitWidth() - Low), Low));
  return Result;
}

Id ModuleWriter::uint32(uint32_t Value) {
  return number(Type::getInt32Ty(M.getContext()), APInt(32, Value));
}

Id ModuleWriter::constant(const Constant *C, Type *Ty) {
  if (isa<ConstantInt>(C) && Ty->isIntegerTy() &&
      Ty->getIntegerBitWidth() <= 64)
    return number(Ty, cast<ConstantInt>(C)->getValue());
  if (Id Declared = Constants.lookup({C, Ty}))
    return Declared;
  Id Result = declareConstant(C, Ty);
  return Constants[{C, Ty}] = Result;
}

Id ModuleWriter::number(Type *Ty, const APInt &Bits) {
  if (Bits.getBitWidth() > 64)
    return declareNumber(Ty, Bits);
  // Declaring a number's type declares no number, so the entry stays put.
  Id &Result = Numbers[{Ty, Bits.getZExtValue()}];
  if (!Result)
    Result = declareNumber(Ty, Bits);
  return Result;
}

Id ModuleWriter::declareNumber(Type *Ty, const APInt &Bits) {
  Id TypeId = type(Ty);
  if (Ty->isIntegerTy(1))
    return B.define(Section::Values,
                    Bits.isZero() ? Op::ConstantFalse : Op::ConstantTrue,
                    TypeId);
  return B.define(sectionOfNumber(Ty), Op::Constant, TypeId, literal(Bits));
}

Id ModuleWriter::declareConstant(const Constant *C, Type *Ty) {
  if (std::optional<APInt> Bits = bitsOf(C))
    return number(Ty, *Bits);
  if (isa<UndefValue>(C))
    return B.unique(Section::Values, Op::Undef, type(Ty));
  if (C->isNullValue())
    return B.unique(Section::Values, Op::ConstantNull, type(Ty));

  if (isa<GlobalValue, ConstantExpr>(C)) {
    Type *Own = typeOf(C);
    if (type(Own) != type(Ty)) {
      requireAddress(Own);
      requireAddress(Ty);
      return B.define(Section::Values, Op::SpecConstantOp, type(Ty),
                      Op::Bitcast, constant(C, Own));
    }
    if (Own != Ty)
      return constant(C, Own);
    if (const auto *F = dyn_cast<Function>(C))
      return B.define(Section::Values, Op::ConstantFunctionPointerINTEL,
                      type(Ty), calleeId(*F));
    if (const auto *E = dyn_cast<ConstantExpr>(C))
      return constantExpression(E);
    if (isa<GlobalVariable>(C)) {
      // Writing a variable may give its address another id.
      Id Variable = id(C);
      Id Address = Constants.lookup({C, Ty});
      return Address ? Address : Variable;
    }
  }
  if (!Ty->isAggregateType() && !Ty->isVectorTy())
    fail("SPIR-V has no such constant of type " + toString(*C->getType()));

  Id TypeId = type(Ty);
  Words Elements;
  // Asking a table for its elements would have LLVM make a constant of each.
  if (const auto *Table = dyn_cast<ConstantDataSequential>(C)) {
    Type *ElementTy = Table->getElementType();
    for (unsigned I = 0, End = Table->getNumElements(); I != End; ++I)
      Elements.push_back(number(
          ElementTy, ElementTy->isIntegerTy()
                         ? Table->getElementAsAPInt(I)
                         : Table->getElementAsAPFloat(I).bitcastToAPInt()));
    return B.define(Section::Values, Op::ConstantComposite, TypeId, Elements);
  }
  bool HoldsAddress = false;
  for (unsigned I = 0; const Constant *Element = C->getAggregateElement(I);
       ++I) {
    Type *ElementTy =
        Ty->isVectorTy() ? Ty->getScalarType() : Pointees.memberType(Ty, I);
    Elements.push_back(constant(Element, ElementTy));
    if (isPipeStorage(ElementTy))
      continue;
    // A variable is no constant instruction, but a cast of it is.
    if (Elements.back() == Globals.lookup(dyn_cast<GlobalVariable>(Element)))
      Elements.back() = B.unique(Section::Values, Op::SpecConstantOp,
                                 type(ElementTy), Op::Bitcast, Elements.back());
    HoldsAddress |= isa<GlobalValue, ConstantExpr>(Element) ||
                    AddressHolders.contains(Element);
  }
  // Only the Spec form may hold what is not known before linking.
  if (!HoldsAddress)
    return B.define(Section::Values, Op::ConstantComposite, TypeId, Elements);
  AddressHolders.insert(C);
  return B.define(Section::Values, Op::SpecConstantComposite, TypeId, Elements);
}

Id ModuleWriter::constantExpression(const ConstantExpr *E) {
  auto Define = [&](Type *Ty, Op Opcode, ArrayRef<Word> Operands) {
    return B.define(Section::Values, Op::SpecConstantOp, type(Ty), Opcode,
                    Operands);
  };
  Type *Ty = typeOf(E);
  if (const auto *GEP = dyn_cast<GEPOperator>(E)) {
    AccessChain Chain = accessChain(*GEP);
    Id Address = Define(Chain.Result, Chain.Opcode, Chain.Operands);
    return Chain.Result == Ty ? Address : Define(Ty, Op::Bitcast, Address);
  }

  // A table of virtual functions holds their addresses as global pointers,
  // and casts are only to and from the generic space.
  if (const auto *F = dyn_cast<Function>(E->getOperand(0));
      F && isa<AddrSpaceCastOperator>(E) &&
      storageClass(F->getType()) == spv::StorageClass::Function &&
      E->getType()->getPointerAddressSpace() == addrspace::Global) {
    Type *Generic = PointerType::get(M.getContext(), addrspace::Generic);
    Type *From = F->getType();
    if (Type *Pointee = pointeeOf(Ty)) {
      Generic = pointingTo(Generic, Pointee);
      From = pointingTo(From, Pointee);
    }
    return Define(Ty, Op::GenericCastToPtr,
                  Define(Generic, Op::PtrCastToGeneric, constant(F, From)));
  }

  Words Operands;
  for (const Use &Operand : E->operands()) {
    Type *Wanted = typeOf(Operand);
    if (pointeeOf(Ty) && pointeeOf(Wanted))
      Wanted = pointingTo(Wanted, pointeeOf(Ty));
    else if (isa<AddrSpaceCastOperator>(E))
      Wanted = Operand->getType();
    Operands.push_back(constant(cast<Constant>(Operand), Wanted));
  }
  if (E->isCast())
    return Define(Ty, castOpcode(*cast<Operator>(E)), Operands);
  switch (E->getOpcode()) {
  case Instruction::Add:
    return Define(Ty, Op::IAdd, Operands);
  case Instruction::Sub:
    return Define(Ty, Op::ISub, Operands);
  case Instruction::Xor:
    return Define(Ty, Op::BitwiseXor, Operands);
  default:
    fail(Twine("SPIR-V has no constant expression for ") + E->getOpcodeName());
  }
}

/// `__spirv_SpecConstant(id, default)` or `__spirv_SpecConstantComposite(...)`.
Id ModuleWriter::specConstant(const CallInst &Call, Op Opcode, Type *Ty) {
  auto Args = drop_begin(Call.args(), Call.hasStructRetAttr());
  if (Opcode == Op::SpecConstantComposite) {
    Words Elements;
    for (const Value *Arg : Args) {
      if (!isa<Constant>(Arg) && !Known.isCallOf(Arg, Op::SpecConstant) &&
          !Known.isCallOf(Arg, Opcode))
        fail("a composite specialization constant must be made of constants");
      Elements.push_back(id(Arg));
    }
    return B.define(Section::Values, Opcode, type(Ty), Elements);
  }

  const auto *SpecId =
      size(Args) == 2 ? dyn_cast<ConstantInt>(*Args.begin()) : nullptr;
  const Value *Default = SpecId ? Args.begin()[1].get() : nullptr;
  std::optional<APInt> Bits = Default ? bitsOf(Default) : std::nullopt;
  // SYCL passes the default of a bool as a byte.
  if (!Bits || (Default->getType() != Ty && !Ty->isIntegerTy(1)))
    fail("__spirv_SpecConstant takes a constant id and a constant default of "
         "its own type");
  Id TypeId = type(Ty);
  Id &Result = SpecConstants[{SpecId->getZExtValue(), Default, Ty}];
  if (Result)
    return Result;
  if (Ty->isIntegerTy(1))
    Result = B.define(
        Section::Values,
        Bits->isZero() ? Op::SpecConstantFalse : Op::SpecConstantTrue, TypeId);
  else
    Result = B.define(sectionOfNumber(Ty), Opcode, TypeId, literal(*Bits));
  B.decorate(Result, spv::Decoration::SpecId, SpecId->getZExtValue());
  return Result;
}

} // namespace spirv_bridge
