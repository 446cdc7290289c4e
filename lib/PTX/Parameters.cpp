// The calling convention: what each kernel's parameters become in PTX, and
// which hidden ones follow them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "IR/Signatures.h"
#include "Lowering.h"
#include "Passes.h"
#include "Support/AddressSpaces.h"
#include "Warps/Warps.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

/// CUDA's limits.
constexpr uint64_t MaxParameterBytes = 32764, MaxBlockSize = 1024;

/// A structure of 64-bit words, passed by value.
struct HiddenParameter {
  spirv_bridge_ptx_parameter_kind Kind;
  StringLiteral Getter;
  uint32_t Size;
};

/// In the order in which they follow the kernel's own.
constexpr HiddenParameter HiddenParameters[] = {
    {SPIRV_BRIDGE_PTX_PARAMETER_OUTPUT_RING, OutputGetter,
     sizeof(spirv_bridge_ptx_output_ring)},
    {SPIRV_BRIDGE_PTX_PARAMETER_RANGE, RangeGetter,
     sizeof(spirv_bridge_ptx_range)}};

void markHidden(Argument &Param, spirv_bridge_ptx_parameter_kind Kind,
                uint32_t Size, Output &Out) {
  LLVMContext &Context = Param.getContext();
  Param.addAttrs(
      AttrBuilder(Context)
          .addByValAttr(ArrayType::get(Type::getInt64Ty(Context), Size / 8))
          .addAlignmentAttr(8)
          .addAttribute(Attribute::ReadOnly));
  Out.descriptionOf(*Param.getParent()).Parameters.push_back({Kind, -1, Size});
}

/// Hands a hidden parameter from the kernels down to the functions that read
/// it. With ToAll, a kernel takes it even if nothing does.
void passDown(Module &M, const HiddenParameter &Hidden, bool ToAll,
              Output &Out) {
  FunctionSet Takers;
  if (ToAll)
    for (Function &Kernel : make_filter_range(M, isKernel))
      Takers.insert(&Kernel);
  SmallVector<CallInst *> Reads;
  if (Function *Getter = M.getFunction(Hidden.Getter))
    Reads = callsOf(*Getter);
  for (CallInst *Read : Reads)
    Takers.insert(Read->getFunction());
  addCallers(Takers);
  for (Function *F : Takers)
    if (F->hasAddressTaken())
      fail(*F, "it is called with other parameters than it has");

  LLVMContext &Context = M.getContext();
  MapVector<Function *, Value *> Held =
      passHiddenParameter(Takers, PointerType::get(Context, addrspace::Private),
                          [](Function &) { return nullptr; });
  for (CallInst *Read : Reads) {
    Read->replaceAllUsesWith(Held[Read->getFunction()]);
    Read->eraseFromParent();
  }
  for (auto [F, Param] : Held)
    if (isKernel(*F))
      markHidden(*cast<Argument>(Param), Hidden.Kind, Hidden.Size, Out);
}

bool isLocalPointer(Type *Ty) {
  return Ty->isPointerTy() && Ty->getPointerAddressSpace() == addrspace::Local;
}

bool isEmpty(const Function &Kernel, Type *Ty) {
  return Kernel.getDataLayout().getTypeAllocSize(Ty) == 0;
}

/// PTX has no pointers to shared memory among a kernel's parameters, no empty
/// parameters, and only the usual widths.
Type *typeInPTX(const Argument &Param) {
  Type *Ty = Param.getType();
  IRBuilder<> Types(Ty->getContext());
  if (isLocalPointer(Ty))
    return Types.getInt32Ty();
  if (isEmpty(*Param.getParent(),
              Param.hasByValAttr() ? Param.getParamByValType() : Ty))
    return Types.getInt8Ty();
  if (Ty->isIntegerTy() && !Ty->isIntegerTy(1))
    return Types.getIntNTy(
        Param.getParent()->getDataLayout().getTypeAllocSizeInBits(Ty));
  return Ty;
}

void retypeParameters(Function &Kernel, bool IsPacked) {
  SmallVector<Type *> Params = map_to_vector(Kernel.args(), typeInPTX);
  if (equal(Params, Kernel.getFunctionType()->params()))
    return;
  Function *New =
      moveToSignature(Kernel, FunctionType::get(Kernel.getReturnType(), Params,
                                                /*isVarArg=*/false));
  IRBuilder<> B(&New->front().front());
  for (auto [From, To] : zip(Kernel.args(), New->args())) {
    Type *Ty = From.getType();
    Value *Given = &To;
    if (isLocalPointer(Ty)) {
      // The mask tells the optimiser of the alignment.
      if (!IsPacked)
        Given = B.CreateAnd(Given, uint32_t(-SPIRV_BRIDGE_PTX_LOCAL_ALIGNMENT));
      Given = B.CreateInBoundsGEP(B.getInt8Ty(),
                                  &dynamicSharedMemory(*New->getParent()),
                                  B.CreateZExt(Given, B.getInt64Ty()));
    } else if (Ty->isIntegerTy()) {
      Given = B.CreateTrunc(Given, Ty);
    } else if (Ty != To.getType()) {
      Given = Ty->isPointerTy()
                  ? static_cast<Value *>(B.CreateAlloca(B.getInt8Ty()))
                  : Constant::getNullValue(Ty);
    }
    if (Ty != To.getType())
      New->setAttributes(New->getAttributes().removeParamAttributes(
          B.getContext(), To.getArgNo()));
    From.replaceAllUsesWith(Given);
  }
  Kernel.eraseFromParent();
}

/// Parameters lie in a constant bank, from an address that is aligned to only
/// 16 bytes whatever PTX declares. A structure that needs more gets a copy,
/// which readStructuresInPlace takes back unless its address matters.
void limitAlignment(Argument &Param) {
  constexpr Align Most = Align::Constant<16>();
  const DataLayout &Layout = Param.getParent()->getDataLayout();
  Type *Ty = Param.getParamByValType();
  Align Wanted = Ty ? std::max(Layout.getABITypeAlign(Ty),
                               Param.getParamAlign().valueOrOne())
                    : Align();
  if (Wanted <= Most)
    return;
  IRBuilder<> B(&Param.getParent()->front().front());
  uint64_t Size = Layout.getTypeAllocSize(Ty);
  AllocaInst *Copy = B.CreateAlloca(Ty);
  Copy->setAlignment(Wanted);
  Param.replaceAllUsesWith(Copy);
  B.CreateMemCpy(Copy, Wanted, &Param, Most, Size);
  Param.getParent()->setAttributes(
      Param.getParent()->getAttributes().removeParamAttributes(
          B.getContext(), Param.getArgNo()));
  Param.addAttrs(AttrBuilder(B.getContext())
                     .addByValAttr(ArrayType::get(B.getInt8Ty(), Size))
                     .addAlignmentAttr(Most));
}

Type *passedType(const Argument &Param) {
  return Param.hasByValAttr() ? Param.getParamByValType() : Param.getType();
}

spirv_bridge_ptx_parameter describe(const Argument &Param) {
  const Function &Kernel = *Param.getParent();
  if (Param.hasByRefAttr())
    fail(Kernel,
         "AMD's arguments by reference are not supported on NVIDIA GPUs");
  int32_t Place = Param.getArgNo();
  Type *Ty = passedType(Param);
  if (isLocalPointer(Param.getType()))
    return {SPIRV_BRIDGE_PTX_PARAMETER_LOCAL_OFFSET, Place, sizeof(uint32_t)};
  if (Param.getType()->isPointerTy() && !Param.hasByValAttr())
    return {SPIRV_BRIDGE_PTX_PARAMETER_ADDRESS, Place, sizeof(uint64_t)};
  if (!Ty->isSized() || Ty->isTargetExtTy())
    fail(Kernel, "a parameter of type " + toString(*Ty) +
                     " is not supported on NVIDIA GPUs");
  uint64_t Size = Kernel.getDataLayout().getTypeAllocSize(Ty);
  return {SPIRV_BRIDGE_PTX_PARAMETER_VALUE, Place,
          uint32_t(std::clamp<uint64_t>(Size, 1, UINT32_MAX))};
}

void checkParameterBytes(const Function &Kernel) {
  const DataLayout &Layout = Kernel.getDataLayout();
  uint64_t Bytes = 0;
  for (const Argument &Param : Kernel.args()) {
    Type *Ty = passedType(Param);
    Align Alignment = Layout.getABITypeAlign(Ty);
    if (Param.hasByValAttr())
      Alignment = std::max(Alignment, Param.getParamAlign().valueOrOne());
    Bytes = alignTo(Bytes, Alignment) + Layout.getTypeAllocSize(Ty);
  }
  if (Bytes > MaxParameterBytes)
    fail(Kernel, "its parameters take " + Twine(Bytes) +
                     " bytes, and CUDA passes at most " +
                     Twine(MaxParameterBytes));
}

/// ptxas then spends no more registers than a block of that size can have.
void boundBlockSize(Function &Kernel, bool MayBeUneven, uint32_t Promised) {
  const MDNode *Sizes = Kernel.getMetadata("reqd_work_group_size");
  if (!Sizes) {
    if (Promised)
      Kernel.addFnAttr("nvvm.maxntid", utostr(Promised));
    return;
  }
  SmallVector<std::string, 3> Numbers;
  uint64_t Threads = 1;
  for (const MDOperand &Each : Sizes->operands()) {
    uint64_t Size = mdconst::extract<ConstantInt>(Each)->getZExtValue();
    Threads = SaturatingMultiply(Threads, Size);
    Numbers.push_back(utostr(Size));
  }
  if (Threads == 0 || Threads > MaxBlockSize)
    fail(Kernel, "it requires work-groups of " + join(Numbers, " x ") +
                     ", and a block has 1 to " + Twine(MaxBlockSize) +
                     " threads");
  Kernel.addFnAttr(MayBeUneven ? "nvvm.maxntid" : "nvvm.reqntid",
                   join(Numbers, ","));
}

/// Where all kernels require one size of block, no code needs to read it.
void useRequiredSize(Module &M) {
  SmallVector<StringRef> Required;
  for (Function &Kernel : make_filter_range(M, isKernel))
    Required.push_back(
        Kernel.getFnAttribute("nvvm.reqntid").getValueAsString());
  if (Required.empty() || Required.front().empty() || !all_equal(Required))
    return;
  SmallVector<StringRef, 3> Sizes;
  SplitString(Required.front(), Sizes, ",");
  for (auto [Axis, Size] : zip(StringRef("xyz"), Sizes))
    if (Function *Read = M.getFunction(
            ("llvm.nvvm.read.ptx.sreg.ntid." + Twine(Axis)).str()))
      for (CallInst *Call : callsOf(*Read))
        Call->replaceAllUsesWith(
            ConstantInt::get(cast<IntegerType>(Call->getType()), Size, 10));
}

} // namespace

Argument &addHiddenParameter(Function &Kernel,
                             spirv_bridge_ptx_parameter_kind Kind,
                             uint32_t Size, Output &Out) {
  Function &New = appendParameter(
      Kernel, PointerType::get(Kernel.getContext(), GenericSpace));
  Argument &Param = *std::prev(New.arg_end());
  markHidden(Param, Kind, Size, Out);
  checkParameterBytes(New);
  return Param;
}

void adaptKernels(Module &M, const Request &Asked, bool TakeRange,
                  Output &Out) {
  for (Function &Kernel : make_early_inc_range(M)) {
    if (!isKernel(Kernel))
      continue;
    KernelDescription &Description = Out.descriptionOf(Kernel);
    for (Argument &Param : Kernel.args()) {
      Description.Parameters.push_back(describe(Param));
      limitAlignment(Param);
    }
    Description.SubGroupSize = subGroupSize(Kernel);
    Kernel.setCallingConv(CallingConv::PTX_Kernel);
    boundBlockSize(Kernel, TakeRange, Asked.MaxGroupSize);
    retypeParameters(Kernel, Asked.has(SPIRV_BRIDGE_PTX_PACKED_LOCAL_MEMORY));
  }
  useRequiredSize(M);
  bool AlwaysTakesRange =
      TakeRange && !Asked.has(SPIRV_BRIDGE_PTX_SPECIALIZABLE);
  for (const HiddenParameter &Hidden : HiddenParameters)
    passDown(M, Hidden, AlwaysTakesRange && Hidden.Getter == RangeGetter, Out);
  for (const Function &Kernel : make_filter_range(M, isKernel))
    checkParameterBytes(Kernel);
}

} // namespace spirv_bridge::ptx
