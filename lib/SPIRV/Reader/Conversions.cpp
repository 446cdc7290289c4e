// Conversions. One that rounds or saturates in its own way, or whose operand
// has an encoding that IR lacks, becomes a call.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Mangling.h"
#include "Reader/ModuleReader.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// One side of a conversion, as the names of `__builtin_spirv_` calls have it.
struct Encoding {
  std::string Name;
  /// A floating-point type that IR holds as an integer.
  bool IsSmallFloat = false;
  /// Named by an INTEL extension rather than an EXT one.
  bool IsIntel = false;
};

Encoding encodingOf(const Reader &R, Id Type, bool IsUnsigned) {
  spv::Instruction Inst = R.definition(Type);
  if (is_contained(
          {Op::TypeVector, Op::TypeVectorIdEXT, Op::TypeCooperativeMatrixKHR},
          Inst.opcode()))
    Inst = R.definition(Inst[2]);
  if (Inst.opcode() == Op::TypeInt)
    return {(IsUnsigned ? "UInt" : "Int") + std::to_string(Inst[2]), false,
            true};
  if (Inst.opcode() != Op::TypeFloat)
    return {};
  if (Inst.size() == 3)
    return {"FP" + std::to_string(Inst[2])};
  switch (spv::FPEncoding(Inst[3])) {
  case spv::FPEncoding::BFloat16KHR:
    return {"BF16"};
  case spv::FPEncoding::Float8E4M3EXT:
    return {"E4M3", true};
  case spv::FPEncoding::Float8E5M2EXT:
    return {"E5M2", true};
  default:
    return {"E2M1", true, Inst[3] == Word(spv::FPEncoding::Float4E2M1INTEL)};
  }
}

} // namespace

Value *ModuleReader::convert(Instruction::CastOps Opcode, Value *V, Type *To) {
  if (!CastInst::castIsValid(Opcode, V, To))
    fail("cannot convert " + toString(*V->getType()) + " to " + toString(*To));
  // Unlike the builder, this keeps a cast between equal types, which is all
  // that is left of a change of pointee.
  return B.Insert(CastInst::Create(Opcode, V, To));
}

Value *ModuleReader::resize(Value *V, Type *To, Instruction::CastOps Widen,
                            Instruction::CastOps Narrow) {
  if (V->getType() == To)
    return V;
  bool Widens = V->getType()->getScalarSizeInBits() < To->getScalarSizeInBits();
  return convert(Widens ? Widen : Narrow, V, To);
}

/// Null unless one side is a small float, or a 4-bit integer with a builtin.
Value *ModuleReader::readEncodedConversion(spv::Instruction Inst) {
  Op Opcode = Inst.opcode();
  bool IsUnsigned =
      is_contained({Op::ConvertFToU, Op::ConvertUToF, Op::UConvert}, Opcode);
  Encoding From = encodingOf(*this, typeIdOf(Inst[3]), IsUnsigned);
  Encoding To = encodingOf(*this, Inst[1], IsUnsigned);
  auto Is16Bit = [](const Encoding &E) {
    return E.Name == "FP16" || E.Name == "BF16";
  };
  bool HasInt4Builtin =
      declares(spv::Capability::Int4TypeINTEL) &&
      ((From.Name == "Int4" && (Is16Bit(To) || To.Name == "Int8")) ||
       (To.Name == "Int4" && Is16Bit(From)));
  bool IsVendorOpcode = Opcode > Op::Bitcast;
  if (!From.IsSmallFloat && !To.IsSmallFloat && !HasInt4Builtin &&
      !(IsVendorOpcode && To.Name == "Int4"))
    return nullptr;
  if (From.Name.empty() || To.Name.empty())
    fail("only numbers can be converted");

  bool Stochastic = is_contained({Op::StochasticRoundFToFINTEL,
                                  Op::ClampStochasticRoundFToFINTEL,
                                  Op::ClampStochasticRoundFToSINTEL},
                                 Opcode);
  bool Clamps = IsVendorOpcode && Opcode != Op::StochasticRoundFToFINTEL;
  if (decoration(
          Inst[2],
          spv::Decoration::SaturatedToLargestFloat8NormalConversionEXT)) {
    if (Clamps)
      fail("a conversion that clamps cannot also be decorated with "
           "SaturatedToLargestFloat8NormalConversionEXT");
    Clamps = true;
  }
  bool IsIntel = Clamps || Stochastic || From.IsIntel || To.IsIntel;
  std::string Name = (Twine("__builtin_spirv_") + (Clamps ? "Clamp" : "") +
                      (Stochastic ? "StochasticRound" : "Convert") + From.Name +
                      "To" + To.Name + (IsIntel ? "INTEL" : "EXT"))
                         .str();
  SmallVector<Value *, 3> Args;
  SmallVector<ParamType, 3> Params;
  for (Id Operand : Inst.from(3)) {
    Args.push_back(value(Operand));
    Params.push_back({typedTypeOf(Operand)});
  }
  return callExternal(mangle(Name, Params), valueType(Inst[1]), Args);
}

Value *ModuleReader::readNumericConversion(spv::Instruction Inst) {
  Type *To = type(Inst[1]), *From = type(typeIdOf(Inst[3]));
  if (To->getScalarSizeInBits() <= 8 || From->getScalarSizeInBits() <= 8)
    if (Value *Call = readEncodedConversion(Inst))
      return Call;
  if (To->isTargetExtTy() || Inst.opcode() > Op::Bitcast ||
      decoration(Inst[2], spv::Decoration::FPRoundingMode) ||
      decoration(Inst[2], spv::Decoration::SaturatedConversion))
    return readAsBuiltin(Inst);

  Value *V = value(Inst[3]);
  switch (Inst.opcode()) {
  case Op::ConvertFToU:
    return convert(Instruction::FPToUI, V, To);
  case Op::ConvertFToS:
    return convert(Instruction::FPToSI, V, To);
  case Op::ConvertUToF:
    return convert(Instruction::UIToFP, V, To);
  case Op::ConvertSToF:
    return convert(Instruction::SIToFP, V, To);
  case Op::UConvert:
    return resize(V, To, Instruction::ZExt, Instruction::Trunc);
  case Op::SConvert:
    return resize(V, To, Instruction::SExt, Instruction::Trunc);
  default:
    // Between half and bfloat the way is through float, which holds both.
    if (From != To && From->getScalarSizeInBits() == 16 &&
        To->getScalarSizeInBits() == 16)
      V = convert(Instruction::FPExt, V, From->getWithNewType(B.getFloatTy()));
    return resize(V, To, Instruction::FPExt, Instruction::FPTrunc);
  }
}

Value *ModuleReader::readBitcast(spv::Instruction Inst) {
  Type *To = type(Inst[1]), *From = type(typeIdOf(Inst[3]));
  bool FromPointer = From->isPtrOrPtrVectorTy();
  bool ToPointer = To->isPtrOrPtrVectorTy();
  if (From != To && (From->isTargetExtTy() || To->isTargetExtTy()))
    return readAsBuiltin(Inst);
  Value *V = value(Inst[3]);
  if (From == To && !FromPointer)
    return V;
  if (FromPointer && ToPointer)
    return convert(
        From == To ? Instruction::BitCast : Instruction::AddrSpaceCast, V, To);
  if (!FromPointer && !ToPointer)
    return convert(Instruction::BitCast, V, To);

  Type *Address = M.getDataLayout().getIntPtrType(FromPointer ? From : To);
  if (FromPointer) {
    if (To->isIntegerTy() && From->isPointerTy())
      Address = To;
    V = convert(Instruction::PtrToInt, V, Address);
    return Address == To ? V : convert(Instruction::BitCast, V, To);
  }
  if (From != Address && !(From->isIntegerTy() && To->isPointerTy()))
    V = convert(Instruction::BitCast, V, Address);
  return convert(Instruction::IntToPtr, V, To);
}

Value *ModuleReader::readConversion(spv::Instruction Inst) {
  switch (Inst.opcode()) {
  case Op::ConvertFToU:
  case Op::ConvertFToS:
  case Op::ConvertUToF:
  case Op::ConvertSToF:
  case Op::UConvert:
  case Op::SConvert:
  case Op::FConvert:
  case Op::ClampConvertFToFINTEL:
  case Op::ClampConvertFToSINTEL:
  case Op::StochasticRoundFToFINTEL:
  case Op::ClampStochasticRoundFToFINTEL:
  case Op::ClampStochasticRoundFToSINTEL:
    return readNumericConversion(Inst);
  case Op::ConvertPtrToU:
    if (type(typeIdOf(Inst[3]))->isTargetExtTy())
      return readAsBuiltin(Inst);
    return convert(Instruction::PtrToInt, value(Inst[3]), type(Inst[1]));
  case Op::ConvertUToPtr:
    if (type(Inst[1])->isTargetExtTy())
      return readAsBuiltin(Inst);
    return convert(Instruction::IntToPtr, value(Inst[3]), type(Inst[1]));
  case Op::PtrCastToGeneric:
  case Op::GenericCastToPtr:
  case Op::PtrCastToCrossWorkgroupINTEL:
  case Op::CrossWorkgroupCastToPtrINTEL: {
    Value *V = value(Inst[3]);
    Type *To = type(Inst[1]);
    return V->getType() == To ? V : convert(Instruction::AddrSpaceCast, V, To);
  }
  case Op::Bitcast:
    return readBitcast(Inst);
  default:
    return nullptr;
  }
}

} // namespace spirv_bridge
