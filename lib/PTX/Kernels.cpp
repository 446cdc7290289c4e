// Kernels and functions: their attributes, parameters and names.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"
#include "Passes.h"
#include "Support/AddressSpaces.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

uint64_t numberIn(const MDNode &Node, unsigned Index) {
  return mdconst::extract<ConstantInt>(Node.getOperand(Index))->getZExtValue();
}

void checkSubGroupSize(const Function &Kernel) {
  const MDNode *Size = Kernel.getMetadata("intel_reqd_sub_group_size");
  // A negative size names the device's own choice.
  if (Size && int32_t(numberIn(*Size, 0)) > 0 && numberIn(*Size, 0) != WarpSize)
    fail(Kernel, "it requires sub-group size " + Twine(numberIn(*Size, 0)) +
                     ", but a warp has " + Twine(WarpSize) + " threads");
}

void makeGPUCode(Function &F) {
  if (!isKernel(F))
    F.setCallingConv(CallingConv::C);
  if (F.isDeclaration())
    return;
  if (!isKernel(F))
    F.setLinkage(GlobalValue::InternalLinkage);
  F.setComdat(nullptr);
  // Whether a function may be merged into divergent code is not in SPIR-V. The
  // optimiser takes this back where it can.
  F.setConvergent();
  // It comes with every unoptimised build.
  F.removeFnAttr(Attribute::OptimizeNone);
  for (Instruction &I : instructions(F)) {
    if (auto *Call = dyn_cast<CallInst>(&I)) {
      if (Call->isInlineAsm())
        fail(I, "inline assembly is not supported on NVIDIA GPUs");
      Call->setCallingConv(CallingConv::C);
      Call->removeFnAttr(Attribute::OptimizeNone);
      Call->removeFnAttr(Attribute::NoInline);
    }
  }
}

/// Moves the body of Old into a function of these parameters. The caller
/// replaces the old arguments, and erases Old.
Function *withParameters(Function &Old, ArrayRef<Type *> Params) {
  Function *New = Function::Create(
      FunctionType::get(Old.getReturnType(), Params, /*isVarArg=*/false),
      Old.getLinkage(), Old.getAddressSpace());
  Old.getParent()->getFunctionList().insert(Old.getIterator(), New);
  New->copyAttributesFrom(&Old);
  New->copyMetadata(&Old, /*Offset=*/0);
  New->takeName(&Old);
  New->splice(New->end(), &Old);
  return New;
}

/// Hands the range from each kernel down to the functions that read it.
void passRange(Module &M) {
  SetVector<Function *> Takers;
  for (Function &Kernel : make_filter_range(M, isKernel))
    Takers.insert(&Kernel);
  Function *Getter = M.getFunction(RangeGetter);
  if (Getter)
    for (User *Call : Getter->users())
      Takers.insert(cast<CallInst>(Call)->getFunction());
  for (size_t Next = 0; Next < Takers.size(); ++Next) {
    if (Takers[Next]->hasAddressTaken())
      fail(*Takers[Next], "a function that is called through a pointer cannot "
                          "ask for its place in a launch with a range");
    for (User *Call : Takers[Next]->users())
      Takers.insert(cast<CallInst>(Call)->getFunction());
  }

  SmallVector<Function *> Extended;
  for (Function *Old : Takers) {
    SmallVector<Type *> Params(Old->getFunctionType()->params());
    Params.push_back(PointerType::get(M.getContext(), addrspace::Private));
    Function *New = Extended.emplace_back(withParameters(*Old, Params));
    New->removeFnAttr(Attribute::Memory);
    for (auto [From, To] : zip(Old->args(), New->args()))
      From.replaceAllUsesWith(&To);
    if (isKernel(*New))
      New->addParamAttrs(
          Old->arg_size(),
          AttrBuilder(M.getContext())
              .addByValAttr(rangeType(M.getContext()))
              .addAlignmentAttr(alignof(spirv_bridge_ptx_range)));
  }
  auto RangeAt = [](CallInst *Call) {
    return std::prev(Call->getFunction()->arg_end());
  };
  for (auto [Old, New] : zip(Takers, Extended)) {
    for (User *U : make_early_inc_range(Old->users())) {
      auto *Call = cast<CallInst>(U);
      SmallVector<Value *> Args(Call->args());
      Args.push_back(RangeAt(Call));
      CallInst *Longer = IRBuilder<>(Call).CreateCall(New, Args);
      Longer->setAttributes(
          Call->getAttributes().removeFnAttributes(M.getContext()));
      Call->replaceAllUsesWith(Longer);
      Call->eraseFromParent();
    }
    Old->eraseFromParent();
  }
  if (Getter)
    for (User *U : make_early_inc_range(Getter->users())) {
      U->replaceAllUsesWith(RangeAt(cast<CallInst>(U)));
      cast<CallInst>(U)->eraseFromParent();
    }
}

bool isLocalPointer(Type *Ty) {
  return Ty->isPointerTy() && Ty->getPointerAddressSpace() == addrspace::Local;
}

GlobalVariable *dynamicSharedMemory(Module &M) {
  auto *Memory = new GlobalVariable(
      M, ArrayType::get(Type::getInt8Ty(M.getContext()), 0), false,
      GlobalValue::ExternalLinkage, nullptr, "spirv_local_arguments", nullptr,
      GlobalValue::NotThreadLocal, addrspace::Local);
  Memory->setAlignment(Align(SPIRV_BRIDGE_PTX_LOCAL_ALIGNMENT));
  return Memory;
}

void passLocalMemoryAsOffsets(Function &Kernel, GlobalVariable *Memory) {
  SmallVector<Type *> Params(Kernel.getFunctionType()->params());
  std::replace_if(Params.begin(), Params.end(), isLocalPointer,
                  Type::getInt32Ty(Kernel.getContext()));
  Function *New = withParameters(Kernel, Params);
  IRBuilder<> B(&New->front().front());
  for (auto [From, To] : zip(Kernel.args(), New->args())) {
    Value *Argument = &To;
    if (isLocalPointer(From.getType())) {
      New->setAttributes(New->getAttributes().removeParamAttributes(
          B.getContext(), To.getArgNo()));
      // The mask tells the optimiser of the alignment.
      Value *Offset =
          B.CreateAnd(&To, uint32_t(-SPIRV_BRIDGE_PTX_LOCAL_ALIGNMENT));
      Argument = B.CreateInBoundsGEP(B.getInt8Ty(), Memory,
                                     B.CreateZExt(Offset, B.getInt64Ty()));
    }
    From.replaceAllUsesWith(Argument);
  }
  Kernel.eraseFromParent();
}

/// ptxas then spends no more registers than a block of that size can have.
void boundBlockSize(Function &Kernel, bool MayBeUneven) {
  const MDNode *Sizes = Kernel.getMetadata("reqd_work_group_size");
  if (!Sizes)
    return;
  SmallVector<std::string, 3> Numbers;
  for (unsigned Index = 0; Index < Sizes->getNumOperands(); ++Index)
    Numbers.push_back(utostr(numberIn(*Sizes, Index)));
  Kernel.addFnAttr(MayBeUneven ? "nvvm.maxntid" : "nvvm.reqntid",
                   join(Numbers, ","));
}

} // namespace

bool isKernel(const Function &F) {
  return F.getCallingConv() == CallingConv::SPIR_KERNEL ||
         F.getCallingConv() == CallingConv::PTX_Kernel;
}

void prepareFunctions(Module &M) {
  for (NamedMDNode &Node : make_early_inc_range(M.named_metadata()))
    Node.eraseFromParent();
  for (GlobalVariable &Variable : make_early_inc_range(M.globals())) {
    if (Variable.getSection() == "llvm.metadata" && Variable.use_empty())
      Variable.eraseFromParent();
    else if (Variable.hasAppendingLinkage())
      fail(Variable, "constructors and destructors that are function pointers "
                     "are not supported on NVIDIA GPUs");
  }
  for (Function &F : M)
    if (!F.isDeclaration() && !isKernel(F))
      F.setLinkage(GlobalValue::InternalLinkage);
  ModuleAnalysisManager Unused;
  GlobalDCEPass().run(M, Unused);
  for (Function &F : M) {
    if (isKernel(F))
      checkSubGroupSize(F);
    makeGPUCode(F);
  }
}

void adaptKernels(Module &M, bool TakeRange) {
  if (TakeRange)
    passRange(M);
  GlobalVariable *Memory = nullptr;
  for (Function &Kernel : make_early_inc_range(M)) {
    if (!isKernel(Kernel))
      continue;
    if (Kernel.getAttributes().hasAttrSomewhere(Attribute::ByRef))
      fail(Kernel,
           "AMD's arguments by reference are not supported on NVIDIA GPUs");
    Kernel.setCallingConv(CallingConv::PTX_Kernel);
    boundBlockSize(Kernel, TakeRange);
    if (none_of(Kernel.getFunctionType()->params(), isLocalPointer))
      continue;
    if (!Memory)
      Memory = dynamicSharedMemory(M);
    passLocalMemoryAsOffsets(Kernel, Memory);
  }
}

std::string escapedName(StringRef Name) {
  // A lone underscore is PTX's sink, and WARP_SZ its one predefined word.
  bool IsReserved = Name == "_" || Name == "WARP_SZ";
  std::string Escaped;
  for (char Letter : Name) {
    bool IsFirst = Escaped.empty();
    if ((isAlnum(Letter) || Letter == '_') &&
        !(IsFirst && (IsReserved || isDigit(Letter))))
      Escaped += Letter;
    else
      Escaped += '$' + toHex(StringRef(&Letter, 1));
  }
  return Escaped;
}

void escapeNames(Module &M) {
  // Internal names go first, and get a mark that no escaped name has.
  for (GlobalObject &Symbol : M.global_objects())
    if (Symbol.hasLocalLinkage())
      Symbol.setName("$_" + escapedName(Symbol.getName()));
  for (GlobalObject &Symbol : M.global_objects())
    if (!Symbol.hasLocalLinkage() && !Symbol.isDeclaration())
      Symbol.setName(escapedName(Symbol.getName()));
}

} // namespace spirv_bridge::ptx
