// Finds the OpenCL C builtins of a module and hands each to its family.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Lower.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

Value *lowerDirect(OpenCLCall &L) {
  Operands Args;
  if (L.Row.Scope)
    Args.push_back(L.word(*L.Row.Scope));
  if (L.Row.Detail)
    Args.push_back(L.word(*L.Row.Detail));
  for (auto [Index, Arg] : enumerate(L.operands())) {
    char Letter = L.Row.paramLetter(Index);
    Args.push_back(Letter == 'b'   ? L.B.CreateIsNotNull(Arg.V)
                   : Letter == 'v' ? Arg.pointingTo(L.B.getInt8Ty())
                                   : Arg);
  }
  if (toLower(L.Row.resultLetter()) == 'b')
    return L.fromBool(L.spirv(L.Row.Opcode, L.B.getInt1Ty(), Args));
  return L.spirv(L.Row.Opcode, L.resultType(), Args);
}

Value *lowerExtended(OpenCLCall &L, spv::OpenCLStd Opcode) {
  return L.spirv({spv::Op::ExtInst, Opcode}, L.resultType(), L.operands());
}

Value *lowerCall(OpenCLCall &L) {
  switch (L.Row.Kind) {
  case Family::Direct:
    return lowerDirect(L);
  case Family::Prefetch:
    return lowerExtended(L, spv::OpenCLStd::Prefetch);
  case Family::Printf:
    return lowerExtended(L, spv::OpenCLStd::Printf);
  case Family::Relation:
    return lowerRelation(L);
  case Family::AnyOrAll:
    return lowerAnyOrAll(L);
  case Family::Dot:
    return lowerDot(L);
  case Family::Conversion:
    return lowerConversion(L);
  case Family::BFloat16:
    return lowerBFloat16(L);
  case Family::VectorLoad:
    return lowerVectorLoad(L);
  case Family::VectorStore:
    return lowerVectorStore(L);
  case Family::AddressCast:
    return L.spirv(L.Row.Opcode, L.resultType(),
                   {L.operand(0), L.word(*L.Row.Detail)});
  case Family::PointerFence:
    return L.B.CreateLShr(L.spirv(L.Row.Opcode, L.resultType(), L.operand(0)),
                          FenceFlagsShift);
  case Family::LegacyAtomic:
    return lowerLegacyAtomic(L);
  case Family::Atomic:
    return lowerAtomic(L);
  case Family::Barrier:
    return lowerBarrier(L);
  case Family::Fence:
    return lowerFence(L);
  case Family::AsyncCopy:
    return lowerAsyncCopy(L);
  case Family::Broadcast:
    return lowerBroadcast(L);
  case Family::Collective:
    return lowerCollective(L);
  case Family::BlockIO:
    return lowerBlockIO(L);
  case Family::Sampler:
    return lowerSampler(L);
  case Family::ImageRead:
    return lowerImageRead(L);
  case Family::ImageWrite:
    return lowerImageWrite(L);
  case Family::ImageSize:
    return lowerImageSize(L);
  case Family::ImageChannel:
    return L.B.CreateAdd(L.spirv(L.Row.Opcode, L.resultType(), L.operand(0)),
                         ConstantInt::get(L.resultType(), *L.Row.Detail));
  case Family::NDRange:
    return lowerNDRange(L);
  case Family::Enqueue:
    return lowerEnqueue(L);
  case Family::KernelQuery:
    return lowerKernelQuery(L);
  case Family::MotionEstimation:
    break;
  }
  return nullptr;
}

SmallVector<Function *, 32> usedDeclarations(Module &M) {
  SmallVector<Function *, 32> Declarations;
  for (Function &F : M)
    if (F.isDeclaration() && !F.use_empty())
      Declarations.push_back(&F);
  return Declarations;
}

bool takesOnlyNumbers(Family Kind) {
  using enum Family;
  return is_contained({Prefetch, Relation, AnyOrAll, Dot, Conversion,
                       VectorLoad, VectorStore, LegacyAtomic, AsyncCopy,
                       Broadcast, Collective},
                      Kind);
}

/// Whether names such as `rotate` and `queue_t` mean in M what they mean in
/// OpenCL C. A reader names its generator, and writes OpenCL C's builtins
/// whatever the source was.
bool hasOpenCLNames(const Module &M) {
  return M.getNamedMetadata("spirv.Generator") || mayBeOpenCLC(M);
}

/// The first operand of each node of a named list, if it is a T.
template <typename T>
SmallVector<const T *, 2> firstOperands(const Module &M, StringRef List) {
  SmallVector<const T *, 2> Found;
  if (const NamedMDNode *Nodes = M.getNamedMetadata(List))
    for (const MDNode *Node : Nodes->operands())
      if (Node->getNumOperands())
        if (const auto *First = dyn_cast_or_null<T>(Node->getOperand(0)))
          Found.push_back(First);
  return Found;
}

SmallVector<uint64_t, 2> firstNumbers(const Module &M, StringRef List) {
  SmallVector<uint64_t, 2> Numbers;
  for (const auto *First : firstOperands<ConstantAsMetadata>(M, List))
    if (const auto *Number = dyn_cast<ConstantInt>(First->getValue()))
      Numbers.push_back(Number->getLimitedValue());
  return Numbers;
}

void lowerFunction(Function &F, bool HasOpenCLNames) {
  StringRef Name = builtinName(F, HasOpenCLNames);
  if (Name.empty() || Name.starts_with("__spirv_"))
    return;
  const BuiltinRow *Row = findBuiltin(Name);
  if (!Row)
    return lowerMath(F, Name);
  if (!Row->accepts(*F.getFunctionType()))
    return;
  OpenCLCall L(F, *Row, Name);
  if (takesOnlyNumbers(Row->Kind) && takesClass(L.Params))
    return;
  if (Row->Kind == Family::MotionEstimation)
    return lowerMotionEstimation(L);
  L.run([&] { return lowerCall(L); });
}

} // namespace

bool declaresOpenCL20(const Module &M) {
  return any_of(firstNumbers(M, "opencl.ocl.version"),
                [](uint64_t Major) { return Major >= 2; });
}

bool mayBeOpenCLC(const Module &M) {
  using enum spv::SourceLanguage;
  // Linked modules list what each part said, and any part may call builtins.
  // Clang gives HIP the version 0.0.
  SmallVector<uint64_t, 2> Versions = firstNumbers(M, "opencl.ocl.version");
  if (any_of(Versions, [](uint64_t Major) { return Major != 0; }))
    return true;
  bool NamesSYCL = false;
  for (uint64_t Number : firstNumbers(M, "spirv.Source")) {
    auto Language = spv::SourceLanguage(Number);
    // DPC++ calls its language OpenCL C++, which has only `__spirv_` builtins.
    if (Language == OpenCL_CPP || Language == SYCL)
      NamesSYCL = true;
    else if (Language != Unknown)
      return true;
  }
  // Clang states the version whenever it compiles OpenCL C.
  auto IsClang = [](const MDString *Ident) {
    return Ident->getString().contains("clang version");
  };
  // SYCL names each kernel after a type.
  auto IsSYCLKernel = [](const Function &F) {
    return F.getCallingConv() == CallingConv::SPIR_KERNEL &&
           F.getName().starts_with("_ZTS");
  };
  return !NamesSYCL && Versions.empty() &&
         none_of(firstOperands<MDString>(M, "llvm.ident"), IsClang) &&
         none_of(M, IsSYCLKernel);
}

bool takesClass(ArrayRef<ParamType> Params) {
  return any_of(Params, [](const ParamType &Param) {
    return !Param.Spelling.empty() && !isa<TargetExtType, VectorType>(Param.Ty);
  });
}

StringRef builtinName(const Function &F, bool HasOpenCLNames) {
  StringRef Name = openCLName(F.getName());
  if (Name.empty() || Name.starts_with("__") || F.getName() == "printf")
    return Name;
  return HasOpenCLNames && !F.hasFnAttribute(Attribute::NoBuiltin) ? Name : "";
}

Value *OpenCLCall::fromBool(Value *Condition) {
  Type *Ty = resultType();
  require(lanesOf(Ty) == lanesOf(Condition->getType()));
  if (Ty == Condition->getType())
    return Condition;
  return B.CreateSelect(Condition,
                        Ty->isVectorTy() ? Constant::getAllOnesValue(Ty)
                                         : ConstantInt::get(Ty, 1),
                        Constant::getNullValue(Ty));
}

void lowerBuiltins(Module &M, const WriteOptions &Opts) {
  bool HasOpenCLNames = hasOpenCLNames(M);
  upgradeOpaqueTypes(M, HasOpenCLNames);
  if (HasOpenCLNames)
    clearBlockAddresses(M);
  lowerVariables(M, Opts, HasOpenCLNames);
  for (Function *F : usedDeclarations(M))
    lowerFunction(*F, HasOpenCLNames);
  ModuleClasses Classes(M);
  for (Function *F : usedDeclarations(M))
    normalizeBuiltin(*F, Opts, Classes);
}

} // namespace spirv_bridge
