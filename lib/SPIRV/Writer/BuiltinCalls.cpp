// Calls of `__spirv_` functions: the grammar says what each argument is.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Writer/ModuleWriter.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Category;
using spv::OperandKind;

bool isIn(Op Opcode, Op First, Op Last) {
  return Opcode >= First && Opcode <= Last;
}

bool isGroupLogical(Op Opcode) {
  return isIn(Opcode, Op::GroupNonUniformLogicalAnd,
              Op::GroupNonUniformLogicalXor) ||
         isIn(Opcode, Op::GroupLogicalAndKHR, Op::GroupLogicalXorKHR);
}

// Source languages without vectors of bool pass and get integers instead.
bool givesBoolean(Op Opcode) {
  return isIn(Opcode, Op::Any, Op::LogicalNot) ||
         isIn(Opcode, Op::IEqual, Op::FUnordGreaterThanEqual) ||
         isIn(Opcode, Op::GroupNonUniformElect, Op::GroupNonUniformAllEqual) ||
         isGroupLogical(Opcode) ||
         is_contained({Op::GroupAll, Op::GroupAny, Op::IsValidReserveId,
                       Op::IsValidEvent, Op::AtomicFlagTestAndSet,
                       Op::GroupNonUniformInverseBallot,
                       Op::GroupNonUniformBallotBitExtract},
                      Opcode);
}

bool takesBoolean(Op Opcode, unsigned Index) {
  if (isIn(Opcode, Op::LogicalEqual, Op::LogicalNot))
    return true;
  if (is_contained({Op::Any, Op::All, Op::Select}, Opcode))
    return Index == 0;
  if (is_contained({Op::GroupAll, Op::GroupAny, Op::GroupNonUniformAll,
                    Op::GroupNonUniformAny, Op::GroupNonUniformBallot},
                   Opcode))
    return Index == 1;
  return isGroupLogical(Opcode) && Index == 2;
}

bool takesFunction(Op Opcode) {
  return isIn(Opcode, Op::EnqueueKernel,
              Op::GetKernelPreferredWorkGroupSizeMultiple) ||
         is_contained({Op::GetKernelLocalSizeForSubgroupCount,
                       Op::GetKernelMaxNumSubgroups,
                       Op::TaskSequenceCreateINTEL},
                      Opcode);
}

Type *asBoolean(Type *Ty) {
  return Ty->getWithNewType(Type::getInt1Ty(Ty->getContext()));
}

} // namespace

/// Pointer with this pointee, even where pointers are untyped.
Id ModuleWriter::typedPointer(const Value *Pointer, KnownPointee Pointee) {
  assert(Pointee && "the caller refuses an unknown pointee");
  return operand(Pointer, pointingTo(Pointer->getType(),
                                     Pointees.canonical(Pointee.type())));
}

Id ModuleWriter::builtinArgument(const CallInst &Call,
                                 const BuiltinCallee &Builtin, unsigned Index) {
  const Value *Arg = Call.getArgOperand(Index);
  Type *Ty = Arg->getType();
  if (Ty->isIntOrIntVectorTy() && !Ty->isIntOrIntVectorTy(1) &&
      takesBoolean(Builtin.Opcode, Index))
    return temporary(Op::INotEqual, asBoolean(Ty),
                     Words{id(Arg), id(Constant::getNullValue(Ty))});
  if (Builtin.Opcode == Op::CooperativeMatrixLengthKHR)
    return type(Ty);
  if (!Ty->isPtrOrPtrVectorTy())
    return id(Arg);
  if (const auto *F = dyn_cast<Function>(Arg->stripPointerCasts());
      F && takesFunction(Builtin.Opcode))
    return calleeId(*F);

  KnownPointee Wanted = Builtin.pointeeOf(Call, Index);
  PointeeRule Rule = pointeeRule(Builtin, Index - Call.hasStructRetAttr());
  if (Rule.isUnit() && !Wanted)
    failForUnit(Call, Builtin.Params);
  if (Wanted && Rule.NeedsType)
    return typedPointer(Arg, Wanted);

  // From here on any pointee means the same, so a guess will do.
  Type *Pointee = Wanted.type();
  if (Builtin.pairsPointers()) {
    auto IsPointer = [](const Value *V) { return V->getType()->isPointerTy(); };
    const Value *First =
        IsPointer(&Call) ? &Call : find_if(Call.args(), IsPointer)->get();
    if (UntypedPointers)
      return operand(Arg, Ty);
    Pointee = pointeeOf(typeOf(First));
  }
  if (!Pointee)
    return operand(Arg);
  Pointee = Pointees.canonical(Pointee);
  // Integers too wide for registers arrive in memory.
  if (Call.isByValArgument(Index) && Pointee->isIntegerTy())
    return temporary(Op::Load, Pointee, pointerTo(Arg, Pointee));
  return pointerTo(Arg, Pointee);
}

Words ModuleWriter::builtinOperands(const CallInst &Call,
                                    const BuiltinCallee &Builtin) {
  const spv::Token &Token = Builtin.Opcode == Op::ExtInst
                                ? *spv::lookup(Builtin.ExtOpcode)
                                : *spv::lookup(Builtin.Opcode);
  StringRef Name = Token.legacyName();
  Words Operands;
  unsigned Next = Call.hasStructRetAttr();

  auto AddAll = [&](auto &Self, std::span<const spv::OperandInfo> All) -> void {
    for (auto [Kind, Count] : All) {
      if (Kind == OperandKind::IdResultType || Kind == OperandKind::IdResult)
        continue;
      if (Next == Call.arg_size() && Count == spv::Quantifier::One)
        fail("the call of " + Name + " has too few arguments");
      while (Next < Call.arg_size()) {
        Category Group = categoryOf(Kind);
        if (Group == Category::Id) {
          Operands.push_back(builtinArgument(Call, Builtin, Next++));
        } else {
          const auto *Literal =
              dyn_cast<ConstantInt>(Call.getArgOperand(Next++));
          if (!Literal || Literal->getBitWidth() > 64)
            fail("argument " + Twine(Next) + " of " + Name +
                 " must be a constant integer");
          Word Value = Literal->getZExtValue();
          Operands.push_back(Value);
          if (Group == Category::ValueEnum || Group == Category::BitEnum)
            B.require(Kind, Value);
          if (Group == Category::ValueEnum)
            Self(Self, spv::lookup(Kind, Value)->operands());
          for (; Group == Category::BitEnum && Value; Value &= Value - 1)
            Self(Self, spv::lookup(Kind, Value & -Value)->operands());
        }
        if (Count != spv::Quantifier::Repeated)
          break;
      }
    }
  };
  AddAll(AddAll, Token.operands());
  if (Next < Call.arg_size())
    fail("the call of " + Name + " has too many arguments");
  return Operands;
}

/// Kernel types have no sign, so only this operand tells a reader whether
/// integer texels are signed. Without it, the image's format decides.
void ModuleWriter::addImageExtension(const CallInst &Call,
                                     const BuiltinCallee &Builtin,
                                     Words &Operands) {
  using enum spv::ImageOperands;
  if (!Builtin.HasUnsignedTexels)
    return;
  bool IsWrite = Builtin.Opcode == Op::ImageWrite;
  Type *Texel = IsWrite ? Call.getArgOperand(2)->getType() : Call.getType();
  if (!Texel->isIntOrIntVectorTy() || !Opts.allows(Version::V1_4))
    return;
  unsigned MaskIndex = IsWrite ? 3 : 2;
  Operands.resize(std::max<size_t>(Operands.size(), MaskIndex + 1));
  if (hasAny(spv::ImageOperands(Operands[MaskIndex]), SignExtend | ZeroExtend))
    return;
  auto Extension = *Builtin.HasUnsignedTexels ? ZeroExtend : SignExtend;
  B.require(Extension);
  Operands[MaskIndex] |= Word(Extension);
}

void ModuleWriter::writeBuiltin(const CallInst &Call,
                                const BuiltinCallee &Builtin) {
  Op Opcode = Builtin.Opcode;
  if (Opcode == Op::AbortKHR)
    return writeAbort(Call);
  bool ReturnsInMemory = Call.hasStructRetAttr();
  Type *Ty = ReturnsInMemory ? Call.getParamStructRetType(0) : typeOf(&Call);
  Id Result = 0;
  if (Opcode == Op::SpecConstant || Opcode == Op::SpecConstantComposite) {
    Result = specConstant(Call, Opcode, Ty);
  } else {
    requireForBuiltin(Call, Builtin);
    Words Operands = builtinOperands(Call, Builtin);
    addImageExtension(Call, Builtin, Operands);
    if (Opcode == Op::AccessChain && UntypedPointers) {
      KnownPointee Base = Builtin.pointeeOf(Call, 0);
      if (!Base)
        failForUnit(Call, Builtin.Params);
      Opcode = Op::UntypedAccessChainKHR;
      Operands.insert(Operands.begin(), type(Base.type()));
    } else if (Builtin.ExtOpcode == spv::OpenCLStd::Fma &&
               B.allows(Op::FmaKHR)) {
      Opcode = Op::FmaKHR;
    } else if (Opcode == Op::ExtInst) {
      Operands.insert(Operands.begin(), {OpenCLStd, Word(Builtin.ExtOpcode)});
    }

    const spv::Token &Token = *spv::lookup(Opcode);
    if (!Token.HasResult) {
      B.emit(Section::Body, Opcode, Operands);
      if (!Ty->isVoidTy() && !ReturnsInMemory)
        bind(Call, constant(PoisonValue::get(Call.getType()), Ty));
      return;
    }
    if (!Token.HasResultType)
      fail("Op" + nameOf(Opcode) + " cannot be called");

    if (Opcode == Op::ConstantSampler || Opcode == Op::ConstantPipeStorage) {
      Result = B.unique(Section::Values, Opcode, type(Ty), Operands);
    } else if (ReturnsInMemory) {
      Result = temporary(Opcode, Ty, Operands);
    } else if (givesBoolean(Opcode) && Ty->isIntOrIntVectorTy() &&
               !Ty->isIntOrIntVectorTy(1)) {
      // True is 1 in a scalar and -1 in a vector, as in OpenCL C.
      Constant *True = Ty->isVectorTy() ? Constant::getAllOnesValue(Ty)
                                        : ConstantInt::get(Ty, 1);
      return define(Call, Op::Select,
                    Words{temporary(Opcode, asBoolean(Ty), Operands), id(True),
                          id(Constant::getNullValue(Ty))});
    } else {
      Type *Pointee = Builtin.resultPointee(Call);
      if (Pointee && (!UntypedPointers || pointeeRule(Builtin, 0).NeedsType))
        Ty = pointingTo(Ty, Pointees.canonical(Pointee));
      defineAs(Call, Ty, Opcode, Operands);
      if (Builtin.Rounding)
        B.decorate(id(&Call), spv::Decoration::FPRoundingMode,
                   *Builtin.Rounding);
      if (Builtin.Saturates)
        B.decorate(id(&Call), spv::Decoration::SaturatedConversion);
      return writeFastMath(Call, Opcode);
    }
  }
  if (ReturnsInMemory)
    B.emit(Section::Body, Op::Store, pointerTo(Call.getArgOperand(0), Ty),
           Result);
  else
    bind(Call, Result);
}

} // namespace spirv_bridge
