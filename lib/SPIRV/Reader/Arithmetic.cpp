// Arithmetic, bit, logical and relational instructions, and their flags.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reader/ModuleReader.h"
#include "Support/FastMathMarks.h"
#include "Support/FastMathModes.h"

#include "llvm/IR/Operator.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

std::optional<Instruction::BinaryOps> binaryOpcode(Op Opcode) {
  switch (Opcode) {
    // clang-format off
  case Op::IAdd:                 return Instruction::Add;
  case Op::ISub:                 return Instruction::Sub;
  case Op::IMul:                 return Instruction::Mul;
  case Op::UDiv:                 return Instruction::UDiv;
  case Op::SDiv:                 return Instruction::SDiv;
  case Op::UMod:                 return Instruction::URem;
  case Op::SRem: case Op::SMod:  return Instruction::SRem;
  case Op::FAdd:                 return Instruction::FAdd;
  case Op::FSub:                 return Instruction::FSub;
  case Op::FMul:                 return Instruction::FMul;
  case Op::FDiv:                 return Instruction::FDiv;
  case Op::FRem: case Op::FMod:  return Instruction::FRem;
  case Op::ShiftLeftLogical:     return Instruction::Shl;
  case Op::ShiftRightLogical:    return Instruction::LShr;
  case Op::ShiftRightArithmetic: return Instruction::AShr;
  case Op::BitwiseAnd: case Op::LogicalAnd: return Instruction::And;
  case Op::BitwiseOr:  case Op::LogicalOr:  return Instruction::Or;
  case Op::BitwiseXor:           return Instruction::Xor;
  default:                       return std::nullopt;
    // clang-format on
  }
}

std::optional<CmpInst::Predicate> predicateOf(Op Opcode) {
  switch (Opcode) {
    // clang-format off
  case Op::IEqual: case Op::LogicalEqual: case Op::PtrEqual:
    return CmpInst::ICMP_EQ;
  case Op::INotEqual: case Op::LogicalNotEqual: case Op::PtrNotEqual:
    return CmpInst::ICMP_NE;
  case Op::FOrdNotEqual: case Op::LessOrGreater:
    return CmpInst::FCMP_ONE;
  case Op::UGreaterThan:           return CmpInst::ICMP_UGT;
  case Op::SGreaterThan:           return CmpInst::ICMP_SGT;
  case Op::UGreaterThanEqual:      return CmpInst::ICMP_UGE;
  case Op::SGreaterThanEqual:      return CmpInst::ICMP_SGE;
  case Op::ULessThan:              return CmpInst::ICMP_ULT;
  case Op::SLessThan:              return CmpInst::ICMP_SLT;
  case Op::ULessThanEqual:         return CmpInst::ICMP_ULE;
  case Op::SLessThanEqual:         return CmpInst::ICMP_SLE;
  case Op::FOrdEqual:              return CmpInst::FCMP_OEQ;
  case Op::FUnordEqual:            return CmpInst::FCMP_UEQ;
  case Op::FUnordNotEqual:         return CmpInst::FCMP_UNE;
  case Op::FOrdLessThan:           return CmpInst::FCMP_OLT;
  case Op::FUnordLessThan:         return CmpInst::FCMP_ULT;
  case Op::FOrdGreaterThan:        return CmpInst::FCMP_OGT;
  case Op::FUnordGreaterThan:      return CmpInst::FCMP_UGT;
  case Op::FOrdLessThanEqual:      return CmpInst::FCMP_OLE;
  case Op::FUnordLessThanEqual:    return CmpInst::FCMP_ULE;
  case Op::FOrdGreaterThanEqual:   return CmpInst::FCMP_OGE;
  case Op::FUnordGreaterThanEqual: return CmpInst::FCMP_UGE;
  case Op::Ordered:                return CmpInst::FCMP_ORD;
  case Op::Unordered:              return CmpInst::FCMP_UNO;
  default:                         return std::nullopt;
    // clang-format on
  }
}

Type *checkNumeric(Type *Ty, bool IsFloat) {
  if (IsFloat ? !Ty->isFPOrFPVectorTy() : !Ty->isIntOrIntVectorTy())
    fail(Twine("expected ") + (IsFloat ? "a floating-point" : "an integer") +
         " type, not " + toString(*Ty));
  return Ty;
}

/// From a remainder with the dividend's sign to one with the divisor's.
Value *signedModulo(IRBuilderBase &B, Value *Dividend, Value *Divisor) {
  Constant *Zero = Constant::getNullValue(Dividend->getType());
  Value *Remainder = B.CreateSRem(Dividend, Divisor, "srem.res");
  Value *Signs = B.CreateXor(Dividend, Divisor, "xor.res");
  Value *Differ = B.CreateICmpSLT(Signs, Zero, "cmpsign.res");
  Value *IsInexact = B.CreateICmpNE(Remainder, Zero, "cmpsrem.res");
  Value *Adjusted = B.CreateNSWAdd(Remainder, Divisor, "add.res");
  return B.CreateSelect(B.CreateAnd(Differ, IsInexact, "cmp.res"), Adjusted,
                        Remainder);
}

Value *floatModulo(IRBuilderBase &B, Value *Dividend, Value *Divisor) {
  Value *Remainder = B.CreateFRem(Dividend, Divisor, "frem.res");
  Value *Signed = B.CreateCopySign(Remainder, Divisor, {}, "copysign.res");
  Value *Adjusted = B.CreateFAdd(Remainder, Divisor, "fadd.res");
  return B.CreateSelect(B.CreateFCmpONE(Remainder, Signed, "cmp.res"), Adjusted,
                        Signed);
}

FastMathFlags flagsOfDecoration(spv::FPFastMathMode Mode) {
  return hasAny(Mode, spv::FPFastMathMode::Fast) ? FastMathFlags::getFast()
                                                 : fastMathFlagsOf(Mode);
}

} // namespace

bool ModuleReader::noteFastMathMark(spv::Instruction Inst) {
  std::optional<FastMathFlags> Flags = parseFastMathMark(Inst.string(2));
  if (!Flags)
    return false;
  addSlot(Inst[1]).HasFastMathMark = true;
  FastMathMarks[Inst[1]] = *Flags;
  return true;
}

void ModuleReader::addFlags(Instruction &I, Id Name) {
  bool CanWrap = isa<BinaryOperator>(I) && isa<OverflowingBinaryOperator>(I);
  for (const Decoration &D : decorations(Name)) {
    if (D.Kind == spv::Decoration::NoSignedWrap && CanWrap)
      I.setHasNoSignedWrap();
    else if (D.Kind == spv::Decoration::NoUnsignedWrap && CanWrap)
      I.setHasNoUnsignedWrap();
    else if (D.Kind == spv::Decoration::FPFastMathMode &&
             isa<FPMathOperator>(I))
      I.setFastMathFlags(flagsOfDecoration(spv::FPFastMathMode(D[0])));
  }
}

Value *ModuleReader::readComparison(spv::Instruction Inst,
                                    CmpInst::Predicate Predicate) {
  Value *Left = value(Inst[3]);
  Type *Ty = Left->getType();
  Value *Right = operand(Inst[4], Ty);
  if (Ty->isPtrOrPtrVectorTy()) {
    Ty = M.getDataLayout().getIntPtrType(Ty);
    Left = B.CreatePtrToInt(Left, Ty);
    Right = B.CreatePtrToInt(Right, Ty);
  }
  checkNumeric(Ty, CmpInst::isFPPredicate(Predicate));
  return B.CreateCmp(Predicate, Left, Right);
}

/// For an instruction whose operands all have the type of its result.
Value *ModuleReader::readIntrinsic(spv::Instruction Inst, Intrinsic::ID ID,
                                   unsigned NumOperands, bool IsFloat) {
  Type *Ty = checkNumeric(type(Inst[1]), IsFloat);
  SmallVector<Value *, 3> Args;
  for (unsigned Index = 0; Index < NumOperands; ++Index)
    Args.push_back(operand(Inst[3 + Index], Ty));
  return B.CreateIntrinsic(ID, {Ty}, Args);
}

Value *ModuleReader::readBinary(spv::Instruction Inst,
                                Instruction::BinaryOps Opcode) {
  Type *Ty = type(Inst[1]);
  if (Ty->isTargetExtTy() ||
      (Opcode == Instruction::FDiv && roundsInName(Inst[2])))
    return readAsBuiltin(Inst);
  checkNumeric(
      Ty, is_contained({Instruction::FAdd, Instruction::FSub, Instruction::FMul,
                        Instruction::FDiv, Instruction::FRem},
                       Opcode));
  Value *Left = operand(Inst[3], Ty), *Right = value(Inst[4]);
  // The amount of a shift may have any width.
  if (Instruction::isShift(Opcode))
    Right = resize(Right, Ty, Instruction::ZExt, Instruction::Trunc);
  expectType(Right, Ty);
  if (Inst.opcode() == Op::SMod)
    return signedModulo(B, Left, Right);
  if (Inst.opcode() == Op::FMod)
    return floatModulo(B, Left, Right);
  return B.CreateBinOp(Opcode, Left, Right);
}

Value *ModuleReader::readArithmetic(spv::Instruction Inst) {
  Op Opcode = Inst.opcode();
  if (std::optional<Instruction::BinaryOps> Binary = binaryOpcode(Opcode))
    return readBinary(Inst, *Binary);
  if (std::optional<CmpInst::Predicate> Predicate = predicateOf(Opcode))
    return readComparison(Inst, *Predicate);

  switch (Opcode) {
  case Op::SNegate:
  case Op::FNegate:
  case Op::Not:
  case Op::LogicalNot: {
    Type *Ty = type(Inst[1]);
    if (Ty->isTargetExtTy())
      return readAsBuiltin(Inst);
    Value *V = operand(Inst[3], checkNumeric(Ty, Opcode == Op::FNegate));
    return Opcode == Op::FNegate   ? B.CreateFNeg(V)
           : Opcode == Op::SNegate ? B.CreateNeg(V)
                                   : B.CreateNot(V);
  }
  case Op::Select: {
    Value *Condition = value(Inst[3]);
    Value *IfTrue = value(Inst[4]), *IfFalse = value(Inst[5]);
    if (const char *Cause =
            SelectInst::areInvalidOperands(Condition, IfTrue, IfFalse))
      fail(Cause);
    // Such as a specialization constant of type bool, widened for memory.
    if (auto *Known = dyn_cast<ConstantInt>(Condition);
        Known && isa<ConstantData>(IfTrue) && isa<ConstantData>(IfFalse))
      return Known->isOne() ? IfTrue : IfFalse;
    return B.CreateSelect(Condition, IfTrue, IfFalse);
  }
  case Op::FreezeKHR:
    return B.CreateFreeze(value(Inst[3]));
  case Op::BitReverse:
    return readIntrinsic(Inst, Intrinsic::bitreverse, 1, /*IsFloat=*/false);
  case Op::ExpectKHR:
    return readIntrinsic(Inst, Intrinsic::expect, 2, /*IsFloat=*/false);
  case Op::FmaKHR:
    return readIntrinsic(Inst, Intrinsic::fma, 3, /*IsFloat=*/true);
  case Op::ArithmeticFenceEXT:
    return readIntrinsic(Inst, Intrinsic::arithmetic_fence, 1,
                         /*IsFloat=*/true);
  default:
    return nullptr;
  }
}

} // namespace spirv_bridge
