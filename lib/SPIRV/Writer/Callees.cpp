// What each declaration of a builtin says, worked out once.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Writer/Callees.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Op;

Op preferredOpcode(Op Opcode) {
  switch (Opcode) {
  case Op::LessOrGreater: // gone from SPIR-V 1.6
    return Op::FOrdNotEqual;
  case Op::ConstantComposite: // a call's arguments need not be constants
    return Op::CompositeConstruct;
  case Op::UntypedAccessChainKHR: // the options decide which form is written
    return Op::AccessChain;
  default:
    return Opcode;
  }
}

std::optional<bool> texelSign(const Function &F, const BuiltinCallee &Builtin) {
  constexpr unsigned WrittenTexel = 2;
  ParamType Texel;
  if (Builtin.Opcode == Op::ImageWrite && F.arg_size() > WrittenTexel) {
    Texel = Builtin.Params[WrittenTexel];
  } else if (Builtin.Opcode == Op::ImageRead ||
             Builtin.Opcode == Op::ImageSampleExplicitLod) {
    // OpenCL C's reads name their result in a postfix, SYCL's in a template.
    if (unmangledName(F.getName()).contains("_R"))
      return Builtin.HasUnsignedResult;
    Texel = demangleResult(F);
  }
  if (!Texel.IsMangled || !Texel.Spelling.empty())
    return std::nullopt;
  return Texel.IsUnsigned;
}

/// Where the indices of an access chain lead from Base; null if nowhere.
Type *indexedType(Type *Base, const CallInst &Chain, bool HasElement) {
  for (unsigned Arg = 1 + HasElement; Base && Arg < Chain.arg_size(); ++Arg)
    Base =
        asMatrix(Base)
            ? asMatrix(Base)->getTypeParameter(0)
            : GetElementPtrInst::getTypeAtIndex(Base, Chain.getArgOperand(Arg));
  return Base;
}

} // namespace

Type *atomicValueType(const CallInst &Call, Op Opcode) {
  KnownPointee Object =
      KnownPointee::prescribed(pointeeRule({Opcode}, 0), Call.getType(),
                               Call.getFunctionType()->params());
  return Object ? Object.type() : Call.getType();
}

KnownPointee BuiltinCallee::pointeeOf(const CallInst &Call,
                                      unsigned Index) const {
  if (KnownPointee InMemory = KnownPointee::attributed(Call, Index))
    return InMemory;
  if (Index >= Pointees.size())
    return KnownPointee::prescribed(pointeeRule(*this, Index), Call.getType(),
                                    {});
  // The variable has the matrix's very type, which a name only approximates.
  if (Opcode == Op::AccessChain && Index == 0 && Call.arg_size() == 2 &&
      Call.getArgOperand(0)->getType()->isPointerTy())
    if (KnownPointee Matrix =
            KnownPointee::matrixAt(Call.getArgOperand(0), *Call.getModule()))
      return Matrix;
  if (Pointees[Index] || Params[Index].IsMangled)
    return Pointees[Index];
  // The name has no types. Both pointers have the same unit.
  if (is_contained({Op::CopyMemory, Op::PtrDiff, Op::SizeOf}, Opcode))
    for (const Value *Arg : Call.args())
      if (KnownPointee Number = KnownPointee::numberAt(Arg))
        return Number;
  return {};
}

Type *BuiltinCallee::resultPointee(const CallInst &Call) const {
  if (!Call.getType()->isPointerTy() || Call.arg_empty())
    return nullptr;
  switch (Opcode) {
  case Op::GenericCastToPtrExplicit:
    return pointeeOf(Call, 0).type();
  case Op::AccessChain:
  case Op::InBoundsAccessChain:
    return indexedType(pointeeOf(Call, 0).type(), Call, /*HasElement=*/false);
  case Op::PtrAccessChain:
  case Op::InBoundsPtrAccessChain:
    return indexedType(pointeeOf(Call, 0).type(), Call, /*HasElement=*/true);
  default:
    return nullptr;
  }
}

bool BuiltinCallee::pairsPointers() const {
  return is_contained({Op::CopyObject, Op::PtrEqual, Op::PtrNotEqual,
                       Op::PtrCastToGeneric, Op::GenericCastToPtr,
                       Op::FPGARegINTEL},
                      Opcode);
}

bool Callees::isCallOf(const Value *V, Op Opcode) const {
  const auto *Call = dyn_cast<CallInst>(V);
  const BuiltinCallee *Builtin =
      Call ? builtin(Call->getCalledFunction()) : nullptr;
  return Builtin && Builtin->Opcode == Opcode;
}

Callees::Callees(const Module &M, ModuleClasses &Classes) {
  for (const Function &F : M) {
    std::optional<SPIRVBuiltin> Named = F.isDeclaration() && !F.isIntrinsic()
                                            ? classifyBuiltin(F.getName())
                                            : std::nullopt;
    if (!Named)
      continue;
    Named->Opcode = preferredOpcode(Named->Opcode);
    BuiltinCallee &Builtin = Builtins[&F] = {*Named, demangleParams(F)};
    Builtin.HasUnsignedTexels = texelSign(F, Builtin);
    Builtin.Pointees.resize(F.arg_size());
    for (const Argument &A : F.args())
      if (A.getType()->isPtrOrPtrVectorTy() && !A.hasPointeeInMemoryValueAttr())
        Builtin.Pointees[A.getArgNo()] = KnownPointee::ofParameter(
            F, Builtin, Builtin.Params, A.getArgNo(), Classes);
  }
}

} // namespace spirv_bridge
