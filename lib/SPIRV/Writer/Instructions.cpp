// Arithmetic, comparisons, conversions and operations on composites.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/LLVMVersions.h"
#include "Writer/ModuleWriter.h"

#include "llvm/IR/Operator.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Decoration;
using spv::StorageClass;

/// Indexed from Instruction::BinaryOpsBegin.
constexpr Op BinaryOpcodes[] = {Op::IAdd,
                                Op::FAdd,
                                Op::ISub,
                                Op::FSub,
                                Op::IMul,
                                Op::FMul,
                                Op::UDiv,
                                Op::SDiv,
                                Op::FDiv,
                                Op::UMod,
                                Op::SRem,
                                Op::FRem,
                                Op::ShiftLeftLogical,
                                Op::ShiftRightLogical,
                                Op::ShiftRightArithmetic,
                                Op::BitwiseAnd,
                                Op::BitwiseOr,
                                Op::BitwiseXor};
static_assert(std::size(BinaryOpcodes) ==
              Instruction::BinaryOpsEnd - Instruction::BinaryOpsBegin);

/// Indexed from CmpInst::FCMP_OEQ.
constexpr Op FloatComparisons[] = {Op::FOrdEqual,
                                   Op::FOrdGreaterThan,
                                   Op::FOrdGreaterThanEqual,
                                   Op::FOrdLessThan,
                                   Op::FOrdLessThanEqual,
                                   Op::FOrdNotEqual,
                                   Op::Ordered,
                                   Op::Unordered,
                                   Op::FUnordEqual,
                                   Op::FUnordGreaterThan,
                                   Op::FUnordGreaterThanEqual,
                                   Op::FUnordLessThan,
                                   Op::FUnordLessThanEqual,
                                   Op::FUnordNotEqual};

/// Indexed from CmpInst::ICMP_EQ.
constexpr Op IntegerComparisons[] = {
    Op::IEqual,    Op::INotEqual,      Op::UGreaterThan, Op::UGreaterThanEqual,
    Op::ULessThan, Op::ULessThanEqual, Op::SGreaterThan, Op::SGreaterThanEqual,
    Op::SLessThan, Op::SLessThanEqual};

bool isBoolean(const Value *V) { return V->getType()->isIntOrIntVectorTy(1); }

Op logicalOpcode(Op Opcode) {
  switch (Opcode) {
  case Op::BitwiseAnd:
    return Op::LogicalAnd;
  case Op::BitwiseOr:
    return Op::LogicalOr;
  case Op::BitwiseXor:
  case Op::INotEqual:
    return Op::LogicalNotEqual;
  case Op::IEqual:
    return Op::LogicalEqual;
  default:
    fail("Op" + nameOf(Opcode) + " cannot take booleans");
  }
}

/// Whether a driver that fused this addition with a product would be wrong.
bool forbidsFusing(const Instruction &Sum) {
  return !Sum.hasAllowContract() ||
         any_of(Sum.operands(), [](const Value *Operand) {
           const auto *Product = dyn_cast<Instruction>(Operand);
           return Product && Product->getOpcode() == Instruction::FMul &&
                  !Product->hasAllowContract();
         });
}

} // namespace

void ModuleWriter::writeInstruction(const Instruction &I) {
  if (I.isBinaryOp() || I.isUnaryOp())
    return writeArithmetic(I);
  if (I.isCast())
    return writeCast(cast<CastInst>(I));
  if (I.isAtomic())
    return writeAtomic(I);
  switch (I.getOpcode()) {
  case Instruction::Alloca:
    return writeAlloca(cast<AllocaInst>(I));
  case Instruction::Load:
    return writeLoad(cast<LoadInst>(I));
  case Instruction::Store:
    return writeStore(cast<StoreInst>(I));
  case Instruction::GetElementPtr:
    return writeAddress(cast<GetElementPtrInst>(I));
  case Instruction::ICmp:
  case Instruction::FCmp:
    return writeComparison(cast<CmpInst>(I));
  case Instruction::Select:
    return writeSelect(cast<SelectInst>(I));
  case Instruction::Freeze:
    return define(I, Op::FreezeKHR, operand(I.getOperand(0), typeOf(&I)));
  case Instruction::PHI:
    return writePhi(cast<PHINode>(I));
  case Instruction::Call:
    return writeCall(cast<CallInst>(I));
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
  case Instruction::ShuffleVector:
  case Instruction::ExtractValue:
  case Instruction::InsertValue:
    return writeComposite(I);
  case Instruction::Ret:
  case Instruction::Br:
  case Instruction::Switch:
  case Instruction::Unreachable:
    return writeTerminator(I);
  default:
    fail(Twine("SPIR-V has no instruction for ") + I.getOpcodeName());
  }
}

void ModuleWriter::writeArithmetic(const Instruction &I) {
  requireForArithmetic(I.getType());
  Id First = id(I.getOperand(0));
  if (I.isUnaryOp()) {
    define(I, Op::FNegate, First);
    return writeFastMath(I, Op::FNegate);
  }
  Op Opcode = BinaryOpcodes[I.getOpcode() - Instruction::BinaryOpsBegin];
  // Intel's CPU driver cannot link OpFRem on such vectors.
  if (Opcode == Op::FRem && I.getType()->isVectorTy() &&
      I.getType()->getScalarSizeInBits() >= 32)
    return define(I, Op::ExtInst, OpenCLStd, Word(spv::OpenCLStd::Fmod), First,
                  id(I.getOperand(1)));
  define(I, isBoolean(&I) ? logicalOpcode(Opcode) : Opcode, First,
         id(I.getOperand(1)));
  if (AllowsNoWrap && isa<OverflowingBinaryOperator>(I)) {
    if (I.hasNoSignedWrap())
      B.decorate(id(&I), Decoration::NoSignedWrap);
    if (I.hasNoUnsignedWrap())
      B.decorate(id(&I), Decoration::NoUnsignedWrap);
  }
  if (I.getType()->isFPOrFPVectorTy())
    writeFastMath(I, Opcode);
  if ((Opcode == Op::FAdd || Opcode == Op::FSub) && forbidsFusing(I))
    Uncontracted.insert(I.getFunction());
}

void ModuleWriter::writeComparison(const CmpInst &Cmp) {
  CmpInst::Predicate Predicate = Cmp.getPredicate();
  if (Predicate == CmpInst::FCMP_FALSE || Predicate == CmpInst::FCMP_TRUE)
    return bind(Cmp, id(ConstantInt::getBool(Cmp.getType(),
                                             Predicate == CmpInst::FCMP_TRUE)));
  const Value *Left = Cmp.getOperand(0), *Right = Cmp.getOperand(1);
  Op Opcode = Cmp.isFPPredicate()
                  ? FloatComparisons[Predicate - CmpInst::FCMP_OEQ]
                  : IntegerComparisons[Predicate - CmpInst::ICMP_EQ];
  if (!Left->getType()->isPtrOrPtrVectorTy()) {
    requireForArithmetic(Left->getType());
    define(Cmp, isBoolean(Left) ? logicalOpcode(Opcode) : Opcode,
           Words{id(Left), id(Right)});
    return writeFastMath(Cmp, Opcode);
  }

  // OpPtrEqual says no more than this, and GPU drivers still in use lack it.
  auto Address = [&](const Value *Pointer) {
    return temporary(Op::ConvertPtrToU,
                     Pointer->getType()->getWithNewType(SizeType),
                     operand(Pointer));
  };
  define(Cmp, Opcode, Words{Address(Left), Address(Right)});
}

Op ModuleWriter::castOpcode(const Operator &Cast) {
  const Value *Source = Cast.getOperand(0);
  if (isBoolean(&Cast) || isBoolean(Source))
    fail("SPIR-V has no conversion of booleans");
  switch (unsigned(Cast.getOpcode())) {
  case Instruction::Trunc:
  case Instruction::ZExt:
    return Op::UConvert;
  case Instruction::SExt:
    return Op::SConvert;
  case Instruction::FPToUI:
    return Op::ConvertFToU;
  case Instruction::FPToSI:
    return Op::ConvertFToS;
  case Instruction::UIToFP:
    return Op::ConvertUToF;
  case Instruction::SIToFP:
    return Op::ConvertSToF;
  case Instruction::FPTrunc:
  case Instruction::FPExt:
    return Op::FConvert;
  case Instruction::PtrToInt:
  case PtrToAddrOpcode:
    return Op::ConvertPtrToU;
  case Instruction::IntToPtr:
    return Op::ConvertUToPtr;
  case Instruction::BitCast:
    return Op::Bitcast;
  default:
    break;
  }

  StorageClass From = storageClass(Source->getType());
  StorageClass To = storageClass(Cast.getType());
  auto IsUSM = [](StorageClass Class) {
    return Class == StorageClass::DeviceOnlyINTEL ||
           Class == StorageClass::HostOnlyINTEL;
  };
  if (From == To || From == StorageClass::CodeSectionINTEL ||
      To == StorageClass::CodeSectionINTEL)
    return To == StorageClass::Generic && From != To ? Op::PtrCastToGeneric
                                                     : Op::Bitcast;
  if (To == StorageClass::Generic && From != StorageClass::UniformConstant)
    return Op::PtrCastToGeneric;
  if (From == StorageClass::Generic && To != StorageClass::UniformConstant)
    return Op::GenericCastToPtr;
  if (IsUSM(From) && To == StorageClass::CrossWorkgroup)
    return Op::PtrCastToCrossWorkgroupINTEL;
  if (From == StorageClass::CrossWorkgroup && IsUSM(To))
    return Op::CrossWorkgroupCastToPtrINTEL;
  fail("a pointer cannot be cast from " + nameOf(From) + " to " + nameOf(To));
}

Id ModuleWriter::convert(Op Opcode, Id Value, Type *From, Type *To, Id Result) {
  auto IsPointer = [](Type *Ty) {
    return isa<PointerType, TypedPointerType>(Ty->getScalarType());
  };
  Words Operands = {Value};
  // The validator takes casts between pointers only one at a time.
  if (auto *Vector = dyn_cast<FixedVectorType>(To);
      Vector && IsPointer(From) && IsPointer(To)) {
    assert(From->getWithNewType(To->getScalarType()) == To &&
           "the lanes differ");
    Operands.clear();
    for (unsigned Lane = 0; Lane < Vector->getNumElements(); ++Lane) {
      Id Pointer =
          temporary(Op::CompositeExtract, From->getScalarType(), Value, Lane);
      Operands.push_back(temporary(Opcode, To->getScalarType(), Pointer));
    }
    Opcode = Op::CompositeConstruct;
  }
  Id Type = type(To);
  if (!Result)
    Result = B.newId();
  B.emit(Section::Body, Opcode, Type, Result, Operands);
  return Result;
}

void ModuleWriter::writeCast(const CastInst &Cast) {
  const Value *Source = Cast.getOperand(0);
  Type *Wanted = typeOf(Source);
  if (isa<AddrSpaceCastInst>(Cast)) {
    // Such a cast keeps the pointee.
    Type *Pointee = pointeeOf(typeOf(&Cast));
    Wanted =
        Pointee ? pointingTo(Source->getType(), Pointee) : Source->getType();
  } else if (Wanted == Cast.getType() && !Wanted->isPtrOrPtrVectorTy()) {
    return define(Cast, Op::CopyObject, id(Source));
  }
  Op Opcode = castOpcode(cast<Operator>(Cast));
  Id Value = operand(Source, Wanted);
  convert(Opcode, Value, Wanted, typeOf(&Cast), id(&Cast));
}

void ModuleWriter::writeSelect(const SelectInst &Select) {
  Type *Ty = typeOf(&Select);
  Id Condition = id(Select.getCondition());
  Type *ConditionTy = Select.getCondition()->getType();
  if (Ty->isAggregateType())
    B.require(Version::V1_4, "a select of aggregates");
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty);
      Vector && !ConditionTy->isVectorTy() && B.version() < Version::V1_4)
    Condition =
        temporary(Op::CompositeConstruct, Vector->getWithNewType(ConditionTy),
                  Words(Vector->getNumElements(), Condition));
  define(Select, Op::Select,
         Words{Condition, operand(Select.getTrueValue(), Ty),
               operand(Select.getFalseValue(), Ty)});
  writeFastMath(Select, Op::Select);
}

void ModuleWriter::writeComposite(const Instruction &I) {
  Type *Ty = typeOf(&I);
  const Value *Composite = I.getOperand(0);
  if (const auto *Extract = dyn_cast<ExtractValueInst>(&I))
    return defineAs(
        I, Pointees.memberType(Composite->getType(), Extract->getIndices()),
        Op::CompositeExtract, id(Composite), Extract->getIndices());
  if (const auto *Insert = dyn_cast<InsertValueInst>(&I)) {
    Id Member = operand(Insert->getInsertedValueOperand(),
                        Pointees.memberType(Ty, Insert->getIndices()));
    return define(I, Op::CompositeInsert, Member, id(Composite),
                  Insert->getIndices());
  }

  Type *VectorTy = Pointees.canonical(
      Composite->getType()->getWithNewType(Ty->getScalarType()));
  Id Vector = operand(Composite, VectorTy);
  // A poison lane is -1 in both languages.
  if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I))
    return define(I, Op::VectorShuffle, Vector,
                  operand(I.getOperand(1), VectorTy),
                  Shuffle->getShuffleMask());

  const Value *Index = I.getOperand(I.getNumOperands() - 1);
  const auto *Lane = dyn_cast<ConstantInt>(Index);
  if (Lane && Lane->uge(cast<FixedVectorType>(VectorTy)->getNumElements()))
    return bind(I, constant(PoisonValue::get(I.getType()), Ty));
  if (isa<ExtractElementInst>(I)) {
    if (Lane)
      return defineAs(I, VectorTy->getScalarType(), Op::CompositeExtract,
                      Vector, Lane->getZExtValue());
    if (!I.getType()->isPointerTy())
      return define(I, Op::VectorExtractDynamic, Vector, id(Index));
    // That instruction gives only numbers.
    Id Addresses = temporary(Op::ConvertPtrToU,
                             VectorTy->getWithNewType(SizeType), Vector);
    return define(
        I, Op::ConvertUToPtr,
        temporary(Op::VectorExtractDynamic, SizeType, Addresses, id(Index)));
  }
  Id Element = operand(I.getOperand(1), Ty->getScalarType());
  if (Lane)
    define(I, Op::CompositeInsert, Element, Vector, Lane->getZExtValue());
  else
    define(I, Op::VectorInsertDynamic, Vector, Element, id(Index));
}

} // namespace spirv_bridge
