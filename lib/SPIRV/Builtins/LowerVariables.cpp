// Turns work-item functions, and builtin variables in call or global form, into
// loads from one Input variable each.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/HWThreads.h"
#include "Builtins/Lower.h"
#include "Builtins/Variables.h"
#include "Support/AddressSpaces.h"
#include "Support/Failure.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

constexpr unsigned Dimensions = 3;

class Inputs {
public:
  explicit Inputs(Module &M) : M(M) {}

  /// The variable gets the type Ty when it is first read.
  Value *load(IRBuilderBase &B, StringRef Name, Type *Ty) {
    GlobalVariable *&Input = Variables[Name];
    if (!Input)
      Input = new GlobalVariable(M, Ty, true, GlobalValue::ExternalLinkage,
                                 nullptr, "", nullptr,
                                 GlobalValue::NotThreadLocal, addrspace::Input);
    Value *Loaded = B.CreateLoad(Input->getValueType(), Input);
    Type *Actual = Loaded->getType();
    if (Actual == Ty)
      return Loaded;
    if (!Ty->isIntOrIntVectorTy() || !Actual->isIntOrIntVectorTy() ||
        lanesOf(Ty) != lanesOf(Actual))
      fail(*Loaded, Name + " is used both as '" + toString(*Actual) +
                        "' and as '" + toString(*Ty) + "'");
    return B.CreateZExtOrTrunc(Loaded, Ty);
  }

  /// The names are free only once the old declarations are gone.
  void assignNames() {
    for (auto &[Name, Input] : Variables) {
      if (GlobalValue *Namesake = M.getNamedValue(Name))
        Namesake->setName(Name + ".function");
      Input->setName(Name);
    }
  }

private:
  Module &M;
  StringMap<GlobalVariable *> Variables;
};

void lowerCalls(Function &F, StringRef Name, Inputs &Variables) {
  const VariableRow *Row =
      Name.starts_with("get_") ? findVariable(Name) : nullptr;
  std::optional<spv::BuiltIn> Variable =
      Row ? Row->Variable : builtinVariable(Name);
  if (!Variable)
    return;
  Type *Ty = F.getReturnType();
  bool IsIndexed = F.arg_size() == 1 && F.getArg(0)->getType()->isIntegerTy() &&
                   Ty->isIntegerTy();
  bool Fits = Ty->isIntOrIntVectorTy() && (IsIndexed || F.arg_empty());
  if (Row && (!Fits || IsIndexed != Row->BeyondLast.has_value()))
    return;

  std::string Global = variableName(Name, *Variable);
  Rewriter R(F);
  R.run([&]() -> Value * {
    R.require(Fits);
    if (!IsIndexed)
      return Variables.load(R.B, Global, Ty);

    Value *Lane = R.arg(0);
    auto Element = [&] {
      return R.B.CreateExtractElement(
          Variables.load(
              R.B, Global,
              vectorOf(Ty, isSubgroupMask(*Variable) ? 4 : Dimensions)),
          Lane);
    };
    if (!Row)
      return Element();
    // OpenCL C defines these functions for any dimension.
    Value *Beyond = ConstantInt::get(Ty, *Row->BeyondLast);
    if (std::optional<uint64_t> Known = R.constant(0))
      return *Known < Dimensions ? Element() : Beyond;
    Value *Exists =
        R.B.CreateICmpULT(Lane, ConstantInt::get(Lane->getType(), Dimensions));
    Lane =
        R.B.CreateSelect(Exists, Lane, Constant::getNullValue(Lane->getType()));
    return R.B.CreateSelect(Exists, Element(), Beyond);
  });
}

} // namespace

void lowerVariables(Module &M, const WriteOptions &Opts, bool HasOpenCLNames) {
  checkHWThreadQueries(
      M, Opts, Opts.allows(spv::Extension::SPV_INTEL_hw_thread_queries));
  SmallVector<GlobalVariable *, 8> Globals;
  for (GlobalVariable &Global : M.globals())
    if (Global.isDeclaration() && builtinVariable(Global.getName()))
      Globals.push_back(&Global);

  Inputs Variables(M);
  replaceVariables(
      Globals, [&](IRBuilderBase &B, GlobalVariable &Old, Value *Lane) {
        Value *Whole = Variables.load(
            B, variableName(Old.getName(), *builtinVariable(Old.getName())),
            Old.getValueType());
        return Lane ? B.CreateExtractElement(Whole, Lane) : Whole;
      });
  for (Function &F : make_early_inc_range(M)) {
    if (!F.isDeclaration())
      continue;
    if (!F.use_empty())
      lowerCalls(F, builtinName(F, HasOpenCLNames), Variables);
    else if (builtinVariable(unmangledName(F.getName())))
      F.eraseFromParent();
  }
  Variables.assignNames();
}

} // namespace spirv_bridge
