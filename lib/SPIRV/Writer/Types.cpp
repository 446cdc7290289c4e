// Type declarations.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/AddressSpaces.h"
#include "Writer/ModuleWriter.h"

#include "llvm/IR/TypedPointerType.h"

using namespace llvm;

namespace spirv_bridge {

using spv::Capability;
using spv::Extension;
using spv::StorageClass;

Id ModuleWriter::type(Type *Ty) {
  if (Id Declared = Types.lookup(Ty))
    return Declared;
  Id Result = declareType(Ty);
  return Types[Ty] = Result;
}

Id ModuleWriter::declareType(Type *Ty) {
  switch (Ty->getTypeID()) {
  case Type::VoidTyID:
    return B.unique(Section::Types, Op::TypeVoid);
  case Type::TokenTyID:
    return B.unique(Section::Types, Op::TypeTokenINTEL);
  case Type::IntegerTyID:
    if (Ty->isIntegerTy(1))
      return B.unique(Section::Types, Op::TypeBool);
    return integerType(Ty->getIntegerBitWidth());
  case Type::HalfTyID:
    B.require(Capability::Float16Buffer);
    return floatType(16);
  case Type::BFloatTyID:
    return floatType(16, spv::FPEncoding::BFloat16KHR);
  case Type::FloatTyID:
    return floatType(32);
  case Type::DoubleTyID:
    B.require(Capability::Float64);
    return floatType(64);
  case Type::FixedVectorTyID:
    if (Ty->isPtrOrPtrVectorTy())
      return type(Pointees.canonical(Ty));
    if (pointeeOf(Ty))
      B.require(Capability::MaskedGatherScatterINTEL);
    return vectorType(type(Ty->getScalarType()),
                      cast<FixedVectorType>(Ty)->getNumElements());
  case Type::ArrayTyID: {
    if (Ty->getArrayNumElements() == 0)
      break;
    Id Element = type(Ty->getArrayElementType());
    return B.unique(Section::Types, Op::TypeArray, Element,
                    id(ConstantInt::get(SizeType, Ty->getArrayNumElements())));
  }
  case Type::StructTyID:
    return structType(cast<StructType>(Ty));
  case Type::PointerTyID:
    if (!UntypedPointers)
      return type(Pointees.canonical(Ty));
    integerType(8); // what readers take such a pointer to point to
    return B.unique(Section::Types, Op::TypeUntypedPointerKHR,
                    storageClass(Ty));
  case Type::TypedPointerTyID: {
    if (isPipeStorage(Ty))
      return B.unique(Section::Types, Op::TypePipeStorage);
    Id Pointee = type(pointeeOf(Ty));
    return B.unique(Section::Types, Op::TypePointer, storageClass(Ty), Pointee);
  }
  case Type::FunctionTyID: {
    Words Parts;
    for (Type *Part : Ty->subtypes())
      Parts.push_back(type(Part));
    return B.unique(Section::Types, Op::TypeFunction, Parts);
  }
  case Type::TargetExtTyID:
    return opaqueType(cast<TargetExtType>(Ty));
  default:
    break;
  }
  fail("SPIR-V has no type for " + toString(*Ty));
}

Id ModuleWriter::integerType(unsigned Width) {
  if (Width == 8)
    B.require(Capability::Int8);
  else if (Width == 16)
    B.require(Capability::Int16);
  else if (Width == 64)
    B.require(Capability::Int64);
  else if (Width == 4 && B.allows(Capability::Int4TypeINTEL))
    B.require(Capability::Int4TypeINTEL);
  else if (Width != 32)
    B.require(Capability::ArbitraryPrecisionIntegersINTEL);
  // Kernels have no signed types: instructions carry the sign.
  return B.unique(Section::IntegerTypes, Op::TypeInt, Width, 0);
}

Id ModuleWriter::floatType(unsigned Width,
                           std::optional<spv::FPEncoding> Encoding) {
  return Encoding ? B.unique(Section::Types, Op::TypeFloat, Width, *Encoding)
                  : B.unique(Section::Types, Op::TypeFloat, Width);
}

Id ModuleWriter::vectorType(Id Element, unsigned Count) {
  if (Count == 8 || Count == 16) {
    B.require(Capability::Vector16);
  } else if (Count < 2 || Count > 4) {
    // A vector-compute module keeps its own way to say this.
    bool PrefersAny = Opts.allows(Extension::SPV_INTEL_vector_compute) &&
                      (!Opts.allows(Extension::SPV_EXT_long_vector) ||
                       any_of(M, [](const Function &F) {
                         return F.hasFnAttribute("VCFunction");
                       }));
    B.require(PrefersAny ? Capability::VectorAnyINTEL
                         : Capability::LongVectorEXT);
    if (!PrefersAny && Count == 1)
      return B.unique(Section::Types, Op::TypeVectorIdEXT, Element, uint32(1));
  }
  return B.unique(Section::Types, Op::TypeVector, Element, Count);
}

Id ModuleWriter::structType(StructType *Ty) {
  Id Result = B.newId();
  if (Ty->isOpaque()) {
    B.emit(Section::Types, Op::TypeOpaque, Result, baseName(*Ty));
    return Result;
  }
  if (Ty->hasName())
    B.name(Result, baseName(*Ty));
  Words Members;
  for (unsigned I = 0; I != Ty->getNumElements(); ++I)
    Members.push_back(type(Pointees.memberType(Ty, I)));
  B.emit(Section::Types, Op::TypeStruct, Result, Members);
  if (Ty->isPacked())
    B.decorate(Result, spv::Decoration::CPacked);
  return Result;
}

/// `target("spirv.X", types..., integers...)` is OpTypeX with those operands.
/// Component, if given, stands in for the first type.
Id ModuleWriter::opaqueType(TargetExtType *Ty, Id Component) {
  StringRef Name = Ty->getName();
  const spv::Token *Token =
      Name.consume_front("spirv.")
          ? spv::lookup(spv::OperandKind::Op, ("Type" + Name).str())
          : nullptr;
  if (!Token)
    fail("SPIR-V has no type for " + toString(*Ty));
  auto Opcode = Op(Token->Value);
  if (Opcode == Op::TypeSampledImage || Opcode == Op::TypeVmeImageINTEL)
    return B.unique(
        Section::Types, Opcode,
        type(TargetExtType::get(Ty->getContext(), "spirv.Image",
                                Ty->type_params(), Ty->int_params())));

  ArrayRef<Type *> TypeParams = Ty->type_params();
  ArrayRef<unsigned> IntParams = Ty->int_params();
  Words Operands;
  for (auto [Kind, Count] : Token->operands().subspan(1)) {
    spv::Category Group = categoryOf(Kind);
    if (Group == spv::Category::Id && !TypeParams.empty()) {
      Type *Param = TypeParams.front();
      TypeParams = TypeParams.drop_front();
      Operands.push_back(Component ? std::exchange(Component, 0) : type(Param));
    } else if (!IntParams.empty()) {
      Word Param = IntParams.front();
      IntParams = IntParams.drop_front();
      if (Group == spv::Category::ValueEnum)
        B.require(Kind, Param);
      Operands.push_back(Group == spv::Category::Id ? uint32(Param) : Param);
    } else if (Count == spv::Quantifier::One) {
      fail("the type " + toString(*Ty) + " has too few parameters");
    }
  }
  if (!TypeParams.empty() || !IntParams.empty())
    fail("the type " + toString(*Ty) + " has too many parameters");
  requireForOpaqueType(Ty, Opcode);
  return B.unique(Section::Types, Opcode, Operands);
}

StorageClass ModuleWriter::storageClass(Type *Pointer) {
  Pointer = Pointer->getScalarType();
  auto *Typed = dyn_cast<TypedPointerType>(Pointer);
  unsigned Space =
      Typed ? Typed->getAddressSpace() : Pointer->getPointerAddressSpace();
  if (Opts.FunctionPointerAddressSpace && Space == addrspace::Private &&
      Typed && Typed->getElementType()->isFunctionTy())
    return StorageClass::CodeSectionINTEL;
  if (!Opts.FunctionPointerAddressSpace && Space == addrspace::CodeSection)
    return StorageClass::Function;
  if (Space >= std::size(StorageClasses))
    fail("SPIR-V has no storage class for address space " + Twine(Space));
  // Both are parts of the global space.
  if ((Space == addrspace::GlobalDevice || Space == addrspace::GlobalHost) &&
      !Opts.allows(Extension::SPV_INTEL_usm_storage_classes) &&
      !Opts.allows(Extension::SPV_ALTERA_usm_storage_classes))
    return StorageClass::CrossWorkgroup;
  return StorageClasses[Space];
}

} // namespace spirv_bridge
