// Finds the functions that are named like builtins.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Namesakes.h"
#include "Builtins/Builtins.h"
#include "Builtins/Rewriter.h"
#include "Builtins/Variables.h"
#include "Support/Failure.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using Overload = std::pair<StringRef, FunctionType *>;

bool isOpenCLName(StringRef Symbol) {
  StringRef Name = unmangledName(Symbol);
  return !Name.empty() && Name != Symbol &&
         (findBuiltin(Name) || findVariable(Name) ||
          findMath(Name, /*IsFloat=*/true, /*IsUnsigned=*/false) ||
          findMath(Name, /*IsFloat=*/false, /*IsUnsigned=*/false));
}

/// Whether each lane of the result depends on that lane of the arguments alone,
/// in the same way for a scalar.
bool worksByLane(const Function &F, spv::OpenCLStd Opcode) {
  using enum spv::OpenCLStd;
  Type *Result = F.getReturnType();
  return !is_contained({Cross, Distance, FastDistance, FastLength,
                        FastNormalize, Length, Normalize, Select, Shuffle,
                        Shuffle2},
                       Opcode) &&
         all_of(F.getFunctionType()->subtypes(), [&](Type *Ty) {
           return (Ty->isIntOrIntVectorTy() || Ty->isFPOrFPVectorTy()) &&
                  lanesOf(Ty) == lanesOf(Result);
         });
}

/// Has the calls of Builtin use a longer vector, for which a driver calls
/// another overload. Returns false if no length will do.
bool useOtherOverload(Function &F, const SPIRVBuiltin &Builtin,
                      const DenseMap<Overload, Function *> &Exports) {
  if (!worksByLane(F, Builtin.ExtOpcode))
    return false;
  unsigned Lanes = lanesOf(F.getReturnType());
  for (unsigned Longer : {2, 3, 4, 8, 16}) {
    SmallVector<Type *, 4> Types;
    for (Type *Ty : F.getFunctionType()->subtypes())
      Types.push_back(vectorOf(Ty->getScalarType(), Longer));
    FunctionType *Signature =
        FunctionType::get(Types[0], ArrayRef(Types).drop_front(), false);
    if (Longer <= Lanes ||
        Exports.contains({mathName(Builtin.ExtOpcode), Signature}))
      continue;
    // The spare lanes repeat the last one.
    SmallVector<int, 16> Mask;
    for (unsigned Lane = 0; Lane < Longer; ++Lane)
      Mask.push_back(std::min(Lane, Lanes - 1));
    Rewriter R(F);
    R.run([&] {
      Operands Args;
      for (Value *Arg : R.Call->args())
        Args.push_back(Lanes == 1 ? R.B.CreateVectorSplat(Longer, Arg)
                                  : R.B.CreateShuffleVector(Arg, Mask));
      CallInst *Wide = R.spirv(Builtin, Types[0], Args);
      Wide->copyIRFlags(R.Call);
      Wide->copyMetadata(*R.Call);
      return Lanes == 1 ? R.B.CreateExtractElement(Wide, uint64_t(0))
                        : resize(R.B, Wide, Lanes);
    });
    return true;
  }
  return false;
}

} // namespace

bool isNameOfBuiltin(StringRef Symbol) {
  return Symbol == "printf" || unmangledName(Symbol).starts_with("__spirv_") ||
         isOpenCLName(Symbol);
}

void hideNamesakes(Module &M, const WriteOptions &) {
  SmallVector<Function *> Namesakes;
  bool HasKernel = false;
  for (Function &F : M)
    if (F.getCallingConv() == CallingConv::SPIR_KERNEL)
      HasKernel = true;
    else if (!F.isDeclaration() && !F.hasLocalLinkage() &&
             isOpenCLName(F.getName()))
      Namesakes.push_back(&F);
  // A library may be the very one that gives a driver its builtins.
  if (!HasKernel || Namesakes.empty())
    return;

  DenseMap<Overload, Function *> Exports;
  for (Function *F : Namesakes)
    if (F->isDiscardableIfUnused())
      F->setLinkage(GlobalValue::InternalLinkage);
    else
      Exports[{unmangledName(F->getName()), F->getFunctionType()}] = F;
  for (Function *F : to_vector(make_pointer_range(M))) {
    std::optional<SPIRVBuiltin> Builtin = F->isDeclaration() && !F->use_empty()
                                              ? classifyBuiltin(F->getName())
                                              : std::nullopt;
    if (!Builtin || Builtin->Opcode != spv::Op::ExtInst)
      continue;
    const Function *Export =
        Exports.lookup({mathName(Builtin->ExtOpcode), F->getFunctionType()});
    if (Export && !useOtherOverload(*F, *Builtin, Exports))
      fail(*Export, "a driver would take this export for the builtin of its "
                    "name, which the module also uses; rename it, or make it "
                    "static or inline");
  }
}

} // namespace spirv_bridge
