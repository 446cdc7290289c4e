// Finds the `__spirv_` functions of a module and hands each to its family.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Restore/Restore.h"
#include "Restore/Families.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Op;
using Declarations = ArrayRef<std::pair<Function *, SPIRVBuiltin>>;

/// For a function that returns an int where the instruction has any width.
Value *callForInt(Restoration &R, StringRef Name, ArrayRef<Operand> Args) {
  R.require(R.resultType()->isIntegerTy());
  return R.B.CreateZExtOrTrunc(R.call(Name, R.B.getInt32Ty(), Args),
                               R.resultType());
}

/// Null if the call does not fit the row.
Value *restoreDirect(Restoration &R, const BuiltinRow &Row) {
  unsigned First = 0;
  if (Row.Scope && R.constant(First++) != spv::Word(*Row.Scope))
    return nullptr;
  if (Row.Detail && R.constant(First++) != *Row.Detail)
    return nullptr;
  Operands Args = R.operands(First);
  SmallVector<Type *, 8> Types;
  for (const Operand &Arg : Args)
    Types.push_back(Arg.V->getType());
  if (!Row.accepts(*FunctionType::get(R.resultType(), Types, false)))
    return nullptr;

  for (auto [Index, Arg] : enumerate(Args)) {
    char Letter = Row.paramLetter(Index);
    // Counts and positions may have any width in SPIR-V.
    if (Letter == 'u' && Index > 0 && Arg.V->getType()->isIntegerTy())
      Arg = R.asUInt(First + Index);
    Arg = Letter == 'v'   ? Arg.pointingTo(nullptr)
          : Letter == 'k' ? Arg.asConst()
                          : Arg.asUnsigned(toLower(Letter) == 'u');
  }
  if (R.Opcode == Op::GroupWaitEvents)
    Args[1] = Operand(R.toGeneric(Args[1].V))
                  .pointingTo(opaqueTypeFor(R.B.getContext(), 'E'));
  if (Row.resultLetter() == 'B')
    return R.call(Row.Name, R.resultType(), Args);
  if (Row.resultLetter() == 'l' && R.Opcode != Op::ReadClockKHR)
    return callForInt(R, Row.Name, Args);
  return R.callWithInts(Row.Name, Args);
}

Value *restoreDirect(Restoration &R) {
  for (const BuiltinRow *Row : R.Rows)
    if (Value *Result = restoreDirect(R, *Row))
      return Result;
  return nullptr;
}

Value *restoreAddressCast(Restoration &R) {
  for (const BuiltinRow *Row : R.Rows)
    if (R.constant(1) == *Row->Detail)
      return R.call(Row->Name, R.resultType(), R.pointer(0));
  return nullptr;
}

Value *restoreFamily(Restoration &R) {
  const BuiltinRow &Row = *R.Rows.front();
  auto Integer = [&](Operand Arg) { return callForInt(R, Row.Name, Arg); };
  switch (Row.Kind) {
  case Family::Direct:
    return restoreDirect(R);
  case Family::Dot:
    return restoreDot(R);
  case Family::Relation:
    return restoreRelation(R);
  case Family::AnyOrAll:
    return restoreAnyOrAll(R);
  case Family::BFloat16:
    return restoreBFloat16(R);
  case Family::AddressCast:
    return restoreAddressCast(R);
  case Family::PointerFence:
    return R.B.CreateShl(Integer(R.pointer(0).pointingTo(nullptr).asConst()),
                         FenceFlagsShift);
  case Family::Atomic:
    return restoreAtomic(R, nullptr);
  case Family::Barrier:
    return restoreBarrier(R);
  case Family::Fence:
    return restoreFence(R);
  case Family::AsyncCopy:
    return restoreAsyncCopy(R);
  case Family::Broadcast:
    return restoreBroadcast(R);
  case Family::BlockIO:
    return restoreBlockIO(R);
  case Family::ImageRead:
    return restoreImageRead(R);
  case Family::ImageWrite:
    return restoreImageWrite(R);
  case Family::ImageChannel: {
    Value *Channel = Integer(R.operand(0));
    return R.B.CreateSub(Channel,
                         ConstantInt::get(R.resultType(), *Row.Detail));
  }
  case Family::NDRange:
    return restoreNDRange(R);
  case Family::Enqueue:
    return restoreEnqueue(R);
  case Family::KernelQuery:
    return restoreKernelQuery(R);
  default:
    return nullptr;
  }
}

using FamilyFunction = Value *(*)(Restoration &);

/// For the instructions that a family chooses, which no row names.
FamilyFunction familyOf(Op Opcode) {
  using enum Op;
  switch (Opcode) {
  case ExtInst:
  case UntypedPrefetchKHR:
    return restoreExtended;
  case ConvertFToU:
  case ConvertFToS:
  case ConvertSToF:
  case ConvertUToF:
  case UConvert:
  case SConvert:
  case FConvert:
  case SatConvertSToU:
  case SatConvertUToS:
    return restoreConversion;
  case SDot:
  case UDot:
  case SUDot:
  case SDotAccSat:
  case UDotAccSat:
  case SUDotAccSat:
    return restoreIntegerDot;
  case BitCount:
    return restoreBitCount;
  case IAddCarry:
  case ISubBorrow:
    return restoreCarry;
  case UMulExtended:
  case SMulExtended:
    return restoreWideProduct;
  case GroupNonUniformAllEqual:
  case GroupNonUniformBroadcast:
  case GroupNonUniformBroadcastFirst:
  case GroupNonUniformShuffle:
  case GroupNonUniformShuffleXor:
  case GroupNonUniformShuffleUp:
  case GroupNonUniformShuffleDown:
  case GroupNonUniformRotateKHR:
  case GroupNonUniformQuadBroadcast:
  case GroupNonUniformQuadSwap:
    return restoreShuffle;
  case TaskSequenceGetINTEL:
    return restoreStructResult;
  case UntypedGroupAsyncCopyKHR:
    return restoreAsyncCopy;
  case SubgroupImageBlockReadINTEL:
  case SubgroupImageBlockWriteINTEL:
    return restoreBlockIO;
  case Image:
    return restoreImage;
  case ImageFetch:
  case ImageSampleExplicitLod:
    return restoreImageRead;
  case ImageQuerySize:
  case ImageQuerySizeLod:
    return restoreImageSize;
  default:
    return nullptr;
  }
}

Value *typePrefetch(Restoration &R) {
  if (R.size() != 2)
    return nullptr;
  return R.spirv({Op::ExtInst, spv::OpenCLStd::Prefetch}, R.resultType(),
                 {R.pointer(0).V, R.arg(1)});
}

/// The few ways in which SPIR-V friendly IR differs from the instructions.
FamilyFunction friendlyFormOf(Op Opcode) {
  if (Opcode >= Op::Any && Opcode <= Op::Unordered)
    return widenBooleans;
  if ((Opcode >= Op::IAddCarry && Opcode <= Op::SMulExtended) ||
      Opcode == Op::BuildNDRange || Opcode == Op::TaskSequenceGetINTEL)
    return restoreStructResult;
  return Opcode == Op::UntypedPrefetchKHR ? typePrefetch : nullptr;
}

/// False if the call has a number, such as a bfloat, that no builtin takes.
bool hasOpenCLTypes(const Restoration &R) {
  // These become plain IR or take any type.
  if (is_contained({Op::IAddCarry, Op::ISubBorrow, Op::TaskSequenceGetINTEL},
                   R.Opcode) ||
      (R.Opcode == Op::ExtInst &&
       R.Builtin.ExtOpcode == spv::OpenCLStd::Printf))
    return true;
  return all_of(R.Callee.getFunctionType()->subtypes(), [](Type *Ty) {
    if (Ty->isIntOrIntVectorTy(1))
      Ty = Ty->getWithNewBitWidth(8);
    return isOpenCLNumber(Ty) || !(Ty->isVectorTy() || Ty->isIntegerTy() ||
                                   Ty->isFloatingPointTy() || Ty->isTokenTy());
  });
}

void restoreOpenCL(Restoration &R) {
  if (!hasOpenCLTypes(R))
    return;
  specializeScopes(R);
  if (FamilyFunction Restore = familyOf(R.Opcode))
    return R.run([&] { return Restore(R); });
  if (std::string Name = motionEstimationName(R.Opcode); !Name.empty())
    return R.run([&] { return restoreMotionEstimation(R, Name); });
  if (!R.Rows.empty())
    return R.run([&] { return restoreFamily(R); });
  for (const OperationRow &Row : operationRows()) {
    if (Row.Atomic.contains(R.Opcode))
      return R.run([&] { return restoreAtomic(R, &Row); });
    if (Row.Uniform.contains(R.Opcode) || Row.NonUniform.contains(R.Opcode))
      return R.run([&] { return restoreCollective(R, Row); });
  }
}

/// Puts each declaration after the function that first calls it, as a
/// compiler does.
void placeDeclarations(Module &M, Declarations Builtins) {
  for (Function *F : make_first_range(reverse(Builtins))) {
    Function *First = nullptr;
    // The oldest use comes last.
    for (User *U : F->users())
      if (auto *Call = dyn_cast<CallInst>(U))
        First = Call->getFunction();
    if (First)
      M.getFunctionList().splice(std::next(First->getIterator()),
                                 M.getFunctionList(), F->getIterator());
  }
}

/// An image and its sampler have become arguments of the functions that used
/// the pair.
void eraseUnusedPairings(Function &F) {
  for (User *U : make_early_inc_range(F.users()))
    if (CallInst *Pairing = asPairing(U); Pairing && Pairing->use_empty())
      Pairing->eraseFromParent();
  if (F.use_empty())
    F.eraseFromParent();
}

void restoreFriendlyIR(Declarations Builtins, const ReadOptions &Opts) {
  for (auto &[F, Builtin] : Builtins)
    if (FamilyFunction Restore = friendlyFormOf(Builtin.Opcode)) {
      Restoration R(*F, Builtin, Opts);
      R.run([&] { return Restore(R); });
    }
}

void restoreOpenCL(Declarations Builtins, const ReadOptions &Opts,
                   bool HasDeviceBarriers) {
  SmallVector<Function *, 4> Pairings;
  for (auto &[F, Builtin] : Builtins) {
    if (Builtin.Opcode == Op::SampledImage ||
        Builtin.Opcode == Op::VmeImageINTEL) {
      Pairings.push_back(F);
      continue;
    }
    Restoration R(*F, Builtin, Opts);
    R.HasDeviceBarriers = HasDeviceBarriers;
    restoreOpenCL(R);
  }
  for (Function *F : Pairings)
    eraseUnusedPairings(*F);
}

} // namespace

bool isOpenCLNumber(const Type *Ty) {
  const Type *Scalar = Ty->getScalarType();
  return (Scalar->isIntegerTy() || Scalar->isFloatingPointTy()) &&
         !Scalar->isBFloatTy() &&
         is_contained({8U, 16U, 32U, 64U}, Ty->getScalarSizeInBits()) &&
         (Ty == Scalar || is_contained({2U, 3U, 4U, 8U, 16U}, lanesOf(Ty)));
}

Restoration::Restoration(Function &Callee, const SPIRVBuiltin &Builtin,
                         const ReadOptions &Opts)
    : Rewriter(Callee), Builtin(Builtin), Opcode(Builtin.Opcode), Opts(Opts) {
  for (const BuiltinRow &Row : builtinRows())
    if (Row.Opcode == Opcode)
      Rows.push_back(&Row);
}

const BuiltinRow *Restoration::rowForScope() const {
  for (const BuiltinRow *Row : Rows)
    if (Row->Scope && constant(0) == spv::Word(*Row->Scope))
      return Row;
  return nullptr;
}

Operand Restoration::asMangled(unsigned Index) const {
  Operand Result = operand(Index);
  if (Index < Params.size())
    Result.Param = Params[Index];
  return Result;
}

Operand Restoration::asUInt(unsigned Index) {
  return Operand(B.CreateZExtOrTrunc(integer(Index), B.getInt32Ty()))
      .asUnsigned();
}

Operand Restoration::asSize(unsigned Index) {
  return Operand(B.CreateZExtOrTrunc(integer(Index), sizeType())).asUnsigned();
}

Value *Restoration::callWithInts(const Twine &Name, Operands Args) {
  for (Operand &Arg : Args)
    if (Arg.V->getType()->isIntegerTy(1))
      Arg = B.CreateZExt(Arg.V, B.getInt32Ty());
  if (!resultType()->isIntegerTy(1))
    return call(Name, resultType(), Args);
  return B.CreateIsNotNull(call(Name, B.getInt32Ty(), Args));
}

void restoreBuiltins(Module &M, const ReadOptions &Opts,
                     bool HasDeviceBarriers) {
  SmallVector<std::pair<Function *, SPIRVBuiltin>, 32> Builtins;
  for (Function &F : M)
    if (F.isDeclaration())
      if (auto Builtin = classifyBuiltin(F.getName());
          Builtin && Builtin->Opcode != Op::Nop)
        Builtins.emplace_back(&F, *Builtin);

  StringSet<> Imports = importsWithSuffix(M);
  placeDeclarations(M, Builtins);
  restoreVariables(M, Opts);
  if (Opts.Env == TargetEnv::SPIRVFriendly) {
    restoreFriendlyIR(Builtins, Opts);
  } else {
    restoreVectorCasts(M);
    restoreOpenCL(Builtins, Opts, HasDeviceBarriers);
    warnOfSPIRVCalls(M, Opts);
  }
  claimBuiltinNames(M, Imports, Opts);
}

} // namespace spirv_bridge
