// Reads and writes the names of `__spirv_` functions and variables.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Builtins.h"
#include "Builtins/Mangling.h"
#include "Builtins/OpaqueTypes.h"
#include "Builtins/Pointees.h"
#include "Builtins/Table.h"
#include "Support/AddressSpaces.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Op;
using spv::OpenCLStd;

void readPostfixes(StringRef Postfixes, SPIRVBuiltin &Builtin) {
  Builtin.Rounding = consumeRounding(Postfixes);
  for (StringRef Postfix : split(Postfixes, '_')) {
    Builtin.Saturates |= Postfix == "sat";
    Builtin.HasUnsignedResult |= Postfix.starts_with("Ru");
  }
}

std::optional<SPIRVBuiltin> classifyExtended(StringRef Name) {
  // The instruction's name has underscores too, so postfixes are peeled off
  // until one is found.
  for (size_t End = Name.size(); End != StringRef::npos;
       End = Name.rfind('_', End)) {
    StringRef Postfixes = Name.substr(End);
    if (!Postfixes.empty() && !Postfixes.ltrim('_').starts_with("R") &&
        !is_contained(RoundingPostfixes, Postfixes))
      continue;
    if (auto Opcode = spv::parse<OpenCLStd>(Name.take_front(End))) {
      SPIRVBuiltin Builtin{Op::ExtInst, *Opcode};
      readPostfixes(Postfixes, Builtin);
      return Builtin;
    }
  }
  return std::nullopt;
}

/// Bit I stands for operand I.
struct Signature {
  unsigned Unsigned = 0, Const = 0;
  /// Overloads may differ in their result alone, so the name has it.
  bool NamesResult = false, UnsignedResult = false;
};
constexpr unsigned Every = ~0U;

Signature signatureOf(OpenCLStd Opcode, const Type *Result) {
  using enum OpenCLStd;
  switch (Opcode) {
  case Vloadn:
  case VloadHalf:
  case VloadHalfn:
  case VloadaHalfn:
    return {0b1, 0b10, true};
  case Vstoren:
  case VstoreHalf:
  case VstoreHalfR:
  case VstoreHalfn:
  case VstoreHalfnR:
  case VstoreaHalfn:
  case VstoreaHalfnR:
  case SUpsample:
  case Shuffle:
    return {0b10};
  case Shuffle2:
    return {0b100};
  case Prefetch:
    return {0b10, 0b1};
  case Nan:
    return {Every, 0, Result->getScalarType()->isBFloatTy()};
  default:
    return {spv::lookup(Opcode)->name().starts_with("u_") ? Every : 0};
  }
}

Signature signatureOf(Op Opcode) {
  using enum Op;
  if (Opcode >= GroupNonUniformIAdd && Opcode <= GroupNonUniformLogicalXor)
    return {Opcode == GroupNonUniformUMin || Opcode == GroupNonUniformUMax
                ? 0b1100U
                : 0b1000U};
  switch (Opcode) {
  case ConvertFToU:
  case SatConvertSToU:
    return {0, 0, true, true};
  case ConvertUToF:
  case SatConvertUToS:
    return {Every, 0, true};
  case UConvert:
  case UDot:
  case UDotAccSat:
    return {Every, 0, true, true};
  case SUDot:
  case SUDotAccSat:
    return {0b10, 0, true};
  case ReadClockKHR:
    return {0, 0, true, true};
  case ConvertFToS:
  case ConvertSToF:
  case SConvert:
  case FConvert:
  case ConvertPtrToU:
  case SDot:
  case SDotAccSat:
  case ImageRead:
  case ImageSampleExplicitLod:
  case ImageQuerySize:
  case ImageQuerySizeLod:
  case SubgroupImageBlockReadINTEL:
  case SubgroupImageMediaBlockReadINTEL:
  case CooperativeMatrixLoadKHR:
  case TaskSequenceCreateINTEL:
    return {0, 0, true};
  case ConvertHandleToImageINTEL:
  case ConvertHandleToSampledImageINTEL:
    return {Every, 0, true};
  case UMulExtended:
  case ConvertHandleToSamplerINTEL:
  case SubgroupBlockWriteINTEL:
    return {Every};
  case SubgroupBlockReadINTEL:
    return {0b1, 0b1, true};
  case SubgroupBlockPrefetchINTEL:
    return {0b11, 0b1};
  case AtomicUMin:
  case AtomicUMax:
    return {0b1001};
  case GroupNonUniformInverseBallot:
  case GroupNonUniformBallotFindLSB:
  case GroupNonUniformBallotFindMSB:
  case SubgroupShuffleINTEL:
  case SubgroupShuffleXorINTEL:
    return {0b10};
  case GroupNonUniformBallotBitExtract:
    return {0b110};
  case GroupUMin:
  case GroupUMax:
  case GroupBroadcast:
  case GroupNonUniformBroadcast:
  case GroupNonUniformBallotBitCount:
  case GroupNonUniformShuffle:
  case GroupNonUniformShuffleXor:
  case GroupNonUniformShuffleUp:
  case GroupNonUniformShuffleDown:
  case SubgroupShuffleUpINTEL:
  case SubgroupShuffleDownINTEL:
  case SubgroupImageBlockWriteINTEL:
    return {0b100};
  case GroupNonUniformRotateKHR:
    return {0b1100};

  case GroupAsyncCopy:
    return {0b11000, 0b100};
  case GenericPtrMemSemantics:
    return {0, 0b1};
  default:
    StringRef Name = spv::lookup(Opcode)->name();
    return {0, 0,
            Name.starts_with("CooperativeMatrixLoad") ||
                Name.starts_with("Clamp") || Name.starts_with("Stochastic")};
  }
}

std::string resultPostfix(Type *Result, bool IsUnsigned) {
  std::string Name = openCLTypeName(Result, IsUnsigned);
  if (Name.empty()) {
    constexpr StringLiteral Stem = "__spirv_";
    Name = mangle(Stem, {{Result}}).substr(strlen("_Z8") + Stem.size());
  }
  return "_R" + Name;
}

std::string shapePostfix(Op Opcode, Type *Result, ArrayRef<Type *> Params) {
  if (Opcode == Op::GenericCastToPtrExplicit && Result->isPointerTy()) {
    unsigned Space = Result->getPointerAddressSpace();
    return Space == addrspace::Private ? "_ToPrivate"
           : Space == addrspace::Local ? "_ToLocal"
                                       : "_ToGlobal";
  }
  if (Opcode == Op::CreatePipeFromPipeStorage && isOpaque(Result, "Pipe")) {
    ArrayRef<unsigned> Access = cast<TargetExtType>(Result)->int_params();
    return is_contained(Access, 0U) ? "_read" : "_write";
  }
  if (Opcode == Op::BuildNDRange && !Params.empty()) {
    Type *Sizes = Params.back();
    if (auto *Pointer = dyn_cast<TypedPointerType>(Sizes))
      Sizes = Pointer->getElementType();
    return '_' + utostr(Sizes->isArrayTy() ? Sizes->getArrayNumElements() : 1) +
           'D';
  }
  return {};
}

/// Operand Index as the name shows it. An untyped pointer about which the
/// instruction says nothing counts in bytes, if it counts at all.
ParamType mangledOperand(const SPIRVBuiltin &Builtin, Type *Result,
                         ArrayRef<Type *> Operands, unsigned Index) {
  Type *Ty = Operands[Index];
  if (!isa<PointerType, TypedPointerType>(Ty))
    return {Ty};
  PointeeRule Rule = pointeeRule(Builtin, Index);
  if (Rule.Kind == PointsTo::NDRange)
    return {.Ty = irType(Ty), .Spelling = NDRangeClass};
  KnownPointee Pointee = KnownPointee::prescribed(Rule, Result, Operands);
  if (!Pointee && !Ty->isPointerTy())
    return {Ty};
  return {TypedPointerType::get(Pointee ? Pointee.type()
                                        : Type::getInt8Ty(Ty->getContext()),
                                irType(Ty)->getPointerAddressSpace())};
}

bool isConvergent(Op Opcode) {
  StringRef Name = spv::lookup(Opcode)->name();
  return Name.starts_with("Group") || Name.starts_with("UntypedGroup") ||
         Name.starts_with("Subgroup") || Name.starts_with("ControlBarrier") ||
         Name.starts_with("CooperativeMatrix");
}

} // namespace

std::optional<SPIRVBuiltin> classifyBuiltin(StringRef Symbol) {
  StringRef Name = unmangledName(Symbol);
  if (!Name.consume_front("__spirv_"))
    return std::nullopt;
  Name = Name.split('.').first;
  if (Name.consume_front("ocl_"))
    return classifyExtended(Name);
  StringRef Stem = Name.split('_').first;
  std::optional<Op> Opcode = spv::parse<Op>(Stem);
  if (!Opcode || *Opcode == Op::ExtInst)
    return std::nullopt;
  SPIRVBuiltin Builtin{*Opcode};
  readPostfixes(Name.substr(Stem.size()), Builtin);
  return Builtin;
}

Function *declareBuiltin(Module &M, const SPIRVBuiltin &Builtin, Type *Result,
                         ArrayRef<Type *> Params) {
  Result = irType(Result);
  bool IsExtended = Builtin.Opcode == Op::ExtInst;
  auto *InMemory = !IsExtended && Result->isVoidTy() && !Params.empty() &&
                           spv::lookup(Builtin.Opcode)->HasResultType
                       ? dyn_cast<TypedPointerType>(Params[0])
                       : nullptr;
  Signature Sig = IsExtended ? signatureOf(Builtin.ExtOpcode, Result)
                             : signatureOf(Builtin.Opcode);
  if (Builtin.Opcode == Op::ImageWrite && Builtin.HasUnsignedResult)
    Sig.Unsigned = 0b100;

  std::string Name = IsExtended ? "__spirv_ocl_" : "__spirv_";
  // The weak form is deprecated, and means the same.
  Op Opcode = Builtin.Opcode == Op::AtomicCompareExchangeWeak
                  ? Op::AtomicCompareExchange
                  : Builtin.Opcode;
  Name += IsExtended ? spv::lookup(Builtin.ExtOpcode)->name()
                     : spv::lookup(Opcode)->legacyName();
  Name += shapePostfix(Builtin.Opcode, Result, Params);
  if (Sig.NamesResult)
    Name +=
        resultPostfix(Result, Sig.UnsignedResult || Builtin.HasUnsignedResult);
  if (Builtin.Saturates)
    Name += "_sat";
  Name += roundingPostfix(Builtin.Rounding);

  SmallVector<ParamType, 8> Mangled;
  SmallVector<Type *, 8> Types;
  for (Type *Param : Params)
    Types.push_back(irType(Param));
  ArrayRef<Type *> Operands = Params.drop_front(bool(InMemory));
  for (unsigned Index = 0; Index < Operands.size(); ++Index) {
    ParamType &Param = Mangled.emplace_back(
        mangledOperand(Builtin, InMemory ? InMemory->getElementType() : Result,
                       Operands, Index));
    Param.IsUnsigned = Sig.Unsigned & 1;
    Param.IsConst = Sig.Const & 1;
    Sig.Unsigned >>= 1;
    Sig.Const >>= 1;
  }
  Function *F = declareFunction(M, mangle(Name, Mangled),
                                FunctionType::get(Result, Types, false));
  if (InMemory)
    F->addParamAttr(0, Attribute::getWithStructRetType(
                           M.getContext(), InMemory->getElementType()));
  if (isConvergent(Builtin.Opcode))
    F->setConvergent();
  return F;
}

std::optional<spv::BuiltIn> builtinVariable(StringRef Symbol) {
  if (!Symbol.consume_front("__spirv_BuiltIn"))
    return std::nullopt;
  return spv::parse<spv::BuiltIn>(Symbol.split('.').first);
}

} // namespace spirv_bridge
