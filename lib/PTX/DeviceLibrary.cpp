// The functions that DPC++ leaves for a driver to define: its conversions of
// bfloat16, and C's mathematics and memory functions, which it names with the
// prefix `__devicelib_` or, before its own linking, without. LLVM's intrinsics
// for C's mathematics get the same definitions.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

using spv::Op;
using spv::OpenCLStd;

/// Each gives the value to return, or else null and adds no instruction.
class Definition {
public:
  Definition(Builder &B, Function &F)
      : B(B), Result(F.getReturnType()), Args(make_pointer_range(F.args())) {}

  Value *ofBFloat(StringRef Name);
  Value *ofMemory(StringRef Name);
  Value *ofMathematics(StringRef Name);

private:
  Value *call(const SPIRVBuiltin &Builtin, Type *Ty, ArrayRef<Value *> With);
  Value *compareMemory();
  /// A letter for each parameter: a pointer, an integer or a float.
  bool takes(StringRef Kinds) const {
    return equal(Kinds, Args, [](char Kind, const Value *Arg) {
      Type *Ty = Arg->getType();
      return Kind == 'p'   ? Ty->isPointerTy()
             : Kind == 'i' ? Ty->isIntegerTy()
                           : Ty->isFPOrFPVectorTy();
    });
  }

  Builder &B;
  Type *Result;
  SmallVector<Value *, 3> Args;
};

Value *Definition::call(const SPIRVBuiltin &Builtin, Type *Ty,
                        ArrayRef<Value *> With) {
  auto Types = map_to_vector(With, [](Value *V) { return V->getType(); });
  return B.CreateCall(declareBuiltin(B.module(), Builtin, Ty, Types), With);
}

/// The scalar forms take a reference, and those for vectors two pointers.
Value *Definition::ofBFloat(StringRef Name) {
  bool Narrows = Name.consume_front("ConvertFToBF16INTEL");
  if (!Narrows && !Name.consume_front("ConvertBF16ToFINTEL"))
    return nullptr;
  Type *From = B.getInt16Ty(), *To = B.getFloatTy();
  if (Narrows)
    std::swap(From, To);
  auto Converted = [&](unsigned Lane) {
    return call({Narrows ? Op::ConvertFToBF16INTEL : Op::ConvertBF16ToFINTEL},
                To,
                B.CreateLoad(From, B.CreateConstGEP1_32(From, Args[0], Lane)));
  };
  if (Name.empty())
    return takes("p") && Result == To ? Converted(0) : nullptr;
  uint8_t Lanes = 0;
  if (!Name.consume_front("Vec") || Name.getAsInteger(10, Lanes) ||
      !takes("pp") || !Result->isVoidTy())
    return nullptr;
  Value *Last = nullptr;
  for (unsigned Lane = 0; Lane < Lanes; ++Lane) {
    Value *Part = Converted(Lane);
    Last = B.CreateStore(Part, B.CreateConstGEP1_32(To, Args[1], Lane));
  }
  return Last;
}

Value *Definition::compareMemory() {
  AllocaInst *Order = B.temporary(Result);
  B.CreateStore(Constant::getNullValue(Result), Order);
  Type *Size = Args[2]->getType();
  B.repeat(ConstantInt::get(Size, 0), Args[2], ConstantInt::get(Size, 1),
           [&](Value *Index) {
             B.when(B.CreateIsNull(B.CreateLoad(Result, Order)), [&] {
               auto ByteOf = [&](Value *Start) {
                 return B.CreateZExt(
                     B.CreateLoad(B.getInt8Ty(), B.CreatePtrAdd(Start, Index)),
                     Result);
               };
               Value *Left = ByteOf(Args[0]);
               B.CreateStore(B.CreateSub(Left, ByteOf(Args[1])), Order);
             });
           });
  return B.CreateLoad(Result, Order);
}

Value *Definition::ofMemory(StringRef Name) {
  if (Name == "memcmp" && takes("ppi") && Result->isIntegerTy(32))
    return compareMemory();
  if (Args.empty() || Args[0]->getType() != Result)
    return nullptr;
  if (Name == "memcpy" && takes("ppi"))
    B.CreateMemCpy(Args[0], {}, Args[1], {}, Args[2]);
  else if (Name == "memset" && takes("pii"))
    B.CreateMemSet(Args[0], B.CreateZExtOrTrunc(Args[1], B.getInt8Ty()),
                   Args[2], {});
  else
    return nullptr;
  return Args[0];
}

/// C's functions that OpenCL.std has under the same name and with their
/// meaning.
constexpr StringLiteral InC[] = {
    "acos",  "acosh",  "asin",      "asinh", "atan",      "atan2",  "atanh",
    "cbrt",  "ceil",   "copysign",  "cos",   "cosh",      "cospi",  "erf",
    "erfc",  "exp",    "exp10",     "exp2",  "expm1",     "fabs",   "fdim",
    "floor", "fma",    "fmax",      "fmin",  "fmod",      "frexp",  "hypot",
    "ilogb", "ldexp",  "lgamma",    "log",   "log10",     "log1p",  "log2",
    "logb",  "modf",   "nextafter", "pow",   "remainder", "remquo", "rint",
    "round", "rsqrt",  "sin",       "sinh",  "sinpi",     "sqrt",   "tan",
    "tanh",  "tgamma", "trunc"};

Value *Definition::ofMathematics(StringRef Name) {
  if (is_contained({"abs", "labs", "llabs"}, Name) && takes("i") &&
      Args[0]->getType() == Result)
    return B.CreateBinaryIntrinsic(Intrinsic::abs, Args[0], B.getFalse());
  if (Args.empty() || !Args[0]->getType()->isFPOrFPVectorTy())
    return nullptr;
  if (!is_contained(InC, Name))
    Name.consume_back("f");
  if ((Name == "scalbn" || Name == "scalbln") && takes("fi")) {
    Name = "ldexp";
    // No exponent beyond 16 bits gives another result.
    Value *Power = B.CreateSExt(Args[1], B.getInt64Ty());
    Power =
        B.CreateBinaryIntrinsic(Intrinsic::smin, Power, B.getInt64(INT16_MAX));
    Power =
        B.CreateBinaryIntrinsic(Intrinsic::smax, Power, B.getInt64(INT16_MIN));
    Args[1] = B.CreateTrunc(Power, B.getInt32Ty());
  }
  if (!is_contained(InC, Name))
    return nullptr;
  return call({Op::ExtInst, *spv::parse<OpenCLStd>(Name)}, Result, Args);
}

/// NVPTX has no instruction for these.
constexpr Intrinsic::ID WithoutInstruction[] = {
    Intrinsic::acos, Intrinsic::asin,  Intrinsic::atan, Intrinsic::atan2,
    Intrinsic::cos,  Intrinsic::cosh,  Intrinsic::exp,  Intrinsic::exp10,
    Intrinsic::exp2, Intrinsic::ldexp, Intrinsic::log,  Intrinsic::log10,
    Intrinsic::log2, Intrinsic::pow,   Intrinsic::sin,  Intrinsic::sinh,
    Intrinsic::tan,  Intrinsic::tanh};

void define(Function &Import, StringRef Name) {
  Function *F = Function::Create(
      Import.getFunctionType(), GlobalValue::InternalLinkage,
      Import.getAddressSpace(), Name + ".library", Import.getParent());
  auto *End = new UnreachableInst(F->getContext(),
                                  BasicBlock::Create(F->getContext(), "", F));
  Builder B(End);
  Definition Body(B, *F);
  Value *Result = Body.ofBFloat(Name);
  Result = Result ? Result : Body.ofMemory(Name);
  Result = Result ? Result : Body.ofMathematics(Name);
  if (!Result)
    return F->eraseFromParent();
  if (F->getReturnType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(Result);
  End->eraseFromParent();
  F->addFnAttr(Attribute::AlwaysInline);
  Import.replaceAllUsesWith(F);
  Import.eraseFromParent();
}

} // namespace

void defineDeviceLibrary(Module &M) {
  for (Function &F : make_early_inc_range(M)) {
    StringRef Name = F.getName();
    if (is_contained(WithoutInstruction, F.getIntrinsicID()))
      Name = Intrinsic::getBaseName(F.getIntrinsicID()).rsplit('.').second;
    Name.consume_front("__devicelib_");
    if (F.isDeclaration() && !F.use_empty() && !F.isVarArg() &&
        !Name.starts_with("_") && !Name.contains('.'))
      define(F, Name);
  }
}

} // namespace spirv_bridge::ptx
