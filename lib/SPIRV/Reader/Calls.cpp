// Calls, and the instructions that become calls: whatever has no form of its
// own in IR is a `__spirv_` builtin with the operands that the grammar gives
// it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Builtins.h"
#include "Builtins/Mangling.h"
#include "Builtins/Pointees.h"
#include "Reader/ModuleReader.h"
#include "Support/AddressSpaces.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

bool isOnlyForShaders(const spv::Token &Info) {
  return !Info.capabilities().empty() &&
         all_of(Info.capabilities(), [](spv::Capability Cap) {
           return Cap == spv::Capability::Shader ||
                  Cap == spv::Capability::Geometry;
         });
}

/// The Khronos translator gives those of a predicated access as constants,
/// where the specification has literals.
bool hasMemoryOperandsById(const Reader &R, spv::Instruction Inst) {
  unsigned MaskIndex = Inst.opcode() == Op::PredicatedLoadINTEL    ? 6
                       : Inst.opcode() == Op::PredicatedStoreINTEL ? 4
                                                                   : 0;
  if (!MaskIndex || MaskIndex >= Inst.size() || !R.Binary.isFromKhronos())
    return false;
  spv::Instruction Mask = R.find(Inst[MaskIndex]);
  return Mask && Mask.opcode() == Op::Constant;
}

/// Makes the stride of a matrix count components, though the pointer is
/// untyped.
void typeMatrixPointer(Type *Result, MutableArrayRef<Type *> Params) {
  if (Params.size() < 2 || !Params[0]->isPointerTy())
    return;
  TargetExtType *Matrix = asMatrix(Result ? Result : Params[1]);
  if (Matrix && Matrix->getTypeParameter(0)->getScalarSizeInBits() >= 8)
    Params[0] = TypedPointerType::get(Matrix->getTypeParameter(0),
                                      Params[0]->getPointerAddressSpace());
}

} // namespace

SmallVector<CallInst *> directCalls(Function &F) {
  SmallVector<CallInst *> Calls;
  for (Use &U : F.uses())
    if (auto *Call = dyn_cast<CallInst>(U.getUser());
        Call && Call->isCallee(&U) && Call->getCalledFunction())
      Calls.push_back(Call);
  return Calls;
}

Value *ModuleReader::readCall(spv::Instruction Inst) {
  auto *Callee = dyn_cast<Function>(value(Inst[3]));
  if (!Callee)
    fail("id " + Twine(Inst[3]) + " is not a function");
  if (Inst.from(4).size() != Callee->arg_size())
    fail("'" + Callee->getName() + "' takes " + Twine(Callee->arg_size()) +
         " arguments");
  SmallVector<Value *> Args;
  for (auto [Arg, Ty] : zip(Inst.from(4), Callee->getFunctionType()->params()))
    Args.push_back(operand(Arg, Ty));
  return intrinsicResult(B, callFunction(B, Callee, Args), type(Inst[1]));
}

Value *ModuleReader::readIndirectCall(spv::Instruction Inst) {
  Value *Callee = pointerOperand(Inst[3]);
  SmallVector<Value *> Args;
  SmallVector<Type *> Params;
  for (Id Arg : Inst.from(4))
    Params.push_back(Args.emplace_back(value(Arg))->getType());
  Type *Result = type(Inst[1]);
  if (!FunctionType::isValidReturnType(Result))
    fail("a function cannot return a function");

  CallInst *Call =
      B.CreateCall(FunctionType::get(Result, Params, false), Callee, Args);
  Call->setCallingConv(CallingConv::SPIR_FUNC);
  // Any function may reach a barrier.
  Call->setConvergent();
  return Call;
}

CallInst *ModuleReader::callExternal(StringRef Symbol, Type *Result,
                                     ArrayRef<Value *> Args) {
  spendOnName(Symbol);
  auto Params = map_to_vector(Args, [](Value *V) { return V->getType(); });
  FunctionType *Ty = FunctionType::get(Result, Params, /*isVarArg=*/false);
  return callFunction(B, spirv_bridge::declareFunction(M, Symbol, Ty), Args);
}

/// The type of a value with its pointee, for a mangled name. An untyped pointer
/// has none, whatever it was made from: the instruction says what it accesses.
Type *ModuleReader::typedTypeOf(Id Value) {
  spv::Instruction Inst = definition(Value);
  if (Inst.opcode() != Op::Function)
    return typedType(typeIdOf(Value));
  return TypedPointerType::get(
      type(Inst[4]), value(Value)->getType()->getPointerAddressSpace());
}

Value *ModuleReader::callBuiltin(const SPIRVBuiltin &Builtin, Id ResultType,
                                 ArrayRef<Value *> Args,
                                 ArrayRef<Type *> Params) {
  Type *Result = ResultType ? type(ResultType) : B.getVoidTy();
  if (!FunctionType::isValidReturnType(Result))
    fail("the result cannot be a function");
  Type *TypedResult = Result->isPointerTy() ? typedType(ResultType) : Result;

  SmallVector<uintptr_t, 16> Key = {
      Word(Builtin.Opcode), Word(Builtin.ExtOpcode),
      (Builtin.Rounding ? Word(*Builtin.Rounding) + 1 : 0) << 2 |
          Builtin.Saturates << 1 | Builtin.HasUnsignedResult,
      uintptr_t(TypedResult)};
  for (Type *Param : Params)
    Key.push_back(uintptr_t(Param));
  Function *&Callee = Builtins[StringRef(reinterpret_cast<char *>(Key.data()),
                                         Key.size_in_bytes())];
  if (!Callee) {
    // The name spells out those of the structures among the types.
    for (Type *Param : Params) {
      while (auto *Pointer = dyn_cast<TypedPointerType>(Param))
        Param = Pointer->getElementType();
      if (Param->isStructTy())
        spendOnName(Param->getStructName());
    }
    Callee = declareBuiltin(M, Builtin, TypedResult, Params);
  }
  return callFunction(B, Callee, Args);
}

std::optional<spv::FPRoundingMode> ModuleReader::roundingOf(Id Name) const {
  const Decoration *Mode = decoration(Name, spv::Decoration::FPRoundingMode);
  if (!Mode)
    return std::nullopt;
  auto Rounding = spv::FPRoundingMode((*Mode)[0]);
  if (!spv::lookup(Rounding))
    fail("unknown rounding mode " + Twine((*Mode)[0]));
  return Rounding;
}

/// SPIR-V friendly IR states the rounding of a division or a root in metadata.
/// A consumer of OpenCL C would ignore that, so there it is in a builtin's
/// name.
bool ModuleReader::roundsInName(Id Name) const {
  return Opts.Env != TargetEnv::SPIRVFriendly && roundingOf(Name);
}

Value *ModuleReader::readOpenCLStd(spv::Instruction Inst) {
  auto Opcode = spv::OpenCLStd(Inst[4]);
  const spv::Token *Info = spv::lookup(Opcode);
  if (!Info)
    fail("OpenCL.std has no instruction " + Twine(Inst[4]));
  SmallVector<Value *, 4> Args;
  SmallVector<Type *, 4> Params;
  unsigned Index = 5;
  for (auto [Kind, Count] : Info->operands()) {
    unsigned End = Count == spv::Quantifier::One ? Index + 1 : Inst.size();
    for (; Index < End; ++Index) {
      bool IsId = Kind == spv::OperandKind::IdRef;
      Args.push_back(IsId ? value(Inst[Index]) : B.getInt32(Inst[Index]));
      Params.push_back(IsId ? typedTypeOf(Inst[Index]) : B.getInt32Ty());
    }
  }
  if (Index != Inst.size())
    fail("the instruction has too many operands");
  SPIRVBuiltin Builtin{Op::ExtInst, Opcode};
  if (Opcode == spv::OpenCLStd::Sqrt && roundsInName(Inst[2]))
    Builtin.Rounding = roundingOf(Inst[2]);
  return callBuiltin(Builtin, Inst[1], Args, Params);
}

Value *ModuleReader::readAbort(spv::Instruction Inst) {
  auto *Call = cast<CallInst>(
      callBuiltin({Op::AbortKHR}, 0, value(Inst[2]), typedTypeOf(Inst[2])));
  Call->getCalledFunction()->setDoesNotReturn();
  Call->setDoesNotReturn();
  return B.CreateUnreachable();
}

Value *ModuleReader::readAsBuiltin(spv::Instruction Inst) {
  const spv::Token &Info = Inst.token();
  if (isOnlyForShaders(Info))
    fail("the instruction is only for shaders");
  if (Info.HasResult != Info.HasResultType || Inst.opcode() <= Op::Capability ||
      (Inst.opcode() >= Op::Decorate &&
       Inst.opcode() <= Op::GroupMemberDecorate))
    fail("the instruction is not supported inside a function");
  if (Info.name().starts_with("ArbitraryFloat") ||
      Info.name().starts_with("Fixed"))
    return readArbitraryPrecision(Inst);

  SPIRVBuiltin Builtin{Inst.opcode()};
  Builtin.HasUnsignedResult = is_contained(
      {Op::ConvertFToU, Op::UConvert, Op::SatConvertSToU}, Inst.opcode());
  if (Info.HasResult && Info.name().find("Convert") != std::string_view::npos) {
    Builtin.Saturates =
        decoration(Inst[2], spv::Decoration::SaturatedConversion);
    Builtin.Rounding = roundingOf(Inst[2]);
  } else if (Inst.opcode() == Op::FDiv && roundsInName(Inst[2])) {
    Builtin.Rounding = roundingOf(Inst[2]);
  }

  SmallVector<Value *, 8> Args;
  SmallVector<Type *, 8> Params;
  auto Add = [&](spv::OperandKind Kind, std::span<const Word> Words) {
    using enum spv::OperandKind;
    if (Kind == IdResultType || Kind == IdResult)
      return;
    if (Kind == LiteralString || Words.size() != 1)
      fail("the instruction is not supported inside a function");
    Word Operand = Words[0];
    if (spv::categoryOf(Kind) != spv::Category::Id) {
      if (Kind == ImageOperands)
        Builtin.HasUnsignedResult =
            Operand & Word(spv::ImageOperands::ZeroExtend);
      Params.push_back(Args.emplace_back(B.getInt32(Operand))->getType());
    } else if (slot(Operand).State != Holds::Type) {
      Args.push_back(value(Operand));
      Params.push_back(typedTypeOf(Operand));
    } else if (Inst.opcode() == Op::CooperativeMatrixLengthKHR) {
      Args.push_back(nullValue(Params.emplace_back(valueType(Operand))));
    } else {
      fail("id " + Twine(Operand) + " is not a value");
    }
  };
  if (hasMemoryOperandsById(*this, Inst))
    for (const Word &Operand : Inst.from(Info.HasResult ? 3 : 1))
      Add(spv::OperandKind::IdRef, {&Operand, 1});
  else
    spv::forEachOperand(Inst, std::ref(Add));
  if (Inst.opcode() == Op::GroupAsyncCopy &&
      any_of(Params, [](Type *Ty) { return Ty->isPointerTy(); }))
    fail("the pointers must be typed, to give the size of an element");
  // A stride through an untyped pointer counts bytes. The Khronos translator
  // and our release 0.1 pass on the source's count of components instead.
  if (pointeeRule(Builtin, 0).Kind == PointsTo::MatrixUnit &&
      (Binary.isFromKhronos() ||
       (Binary.generator() == 0 && HasRecord && !HasProducerMark)))
    typeMatrixPointer(Info.HasResult ? type(Inst[1]) : nullptr, Params);
  return callBuiltin(Builtin, Inst.resultType(), Args, Params);
}

/// FPGA compilers know these by names that spell out the widths, such as
/// intel_arbitrary_float_add.i14.i13.i15.
Value *ModuleReader::readArbitraryPrecision(spv::Instruction Inst) {
  StringRef Operation = Inst.token().legacyName();
  bool IsFixed = Operation.consume_front("Fixed");
  Operation.consume_front("ArbitraryFloat");
  Operation.consume_back("INTEL");
  bool IsCast = Operation.starts_with("Cast");
  std::string Symbol =
      (IsFixed ? "intel_arbitrary_fixed_" : "intel_arbitrary_float_") +
      (IsCast ? convertToSnakeFromCamelCase(Operation) : Operation.lower());
  // The operand that says whether a number is signed is a bool.
  unsigned SignIndex = IsFixed                      ? 4
                       : Operation.ends_with("Int") ? 5
                       : Operation == "PowN"        ? 6
                                                    : 0;

  Type *Result = type(Inst[1]);
  if (!Result->isIntegerTy())
    fail("the result must be an integer");
  Symbol += "." + toString(*Result);
  SmallVector<Value *> Args;
  for (auto [Index, Operand] : enumerate(Inst.token().operands().subspan(2))) {
    Word W = Inst[Index + 3];
    if (Operand.Kind == spv::OperandKind::IdRef)
      Symbol +=
          "." + toString(*Args.emplace_back(integerOperand(W))->getType());
    else
      Args.push_back(Index + 3 == SignIndex ? B.getInt1(W) : B.getInt32(W));
  }
  if (Result->getIntegerBitWidth() <= 64)
    return callExternal(Symbol, Result, Args);

  AllocaInst *Wide = temporary(Result);
  Args.insert(Args.begin(),
              B.CreateAddrSpaceCast(Wide, B.getPtrTy(addrspace::Generic)));
  CallInst *Call = callExternal(Symbol, B.getVoidTy(), Args);
  Attribute Returned = Attribute::getWithStructRetType(Context, Result);
  Call->addParamAttr(0, Returned);
  Call->getCalledFunction()->addParamAttr(0, Returned);
  return B.CreateLoad(Result, Wide);
}

} // namespace spirv_bridge
