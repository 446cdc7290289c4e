// Rewrites the `__spirv_` calls that have no instruction as they stand.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Lower.h"
#include "Builtins/Pointees.h"
#include "Support/Failure.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Op;

uint64_t sizeOf(Rewriter &R, KnownPointee Element) {
  if (!Element)
    failForUnit(*R.Call, R.Params);
  Type *Ty = irType(Element.type());
  R.require(Ty->isSized());
  return R.module().getDataLayout().getTypeAllocSize(Ty).getKnownMinValue();
}

Value *times(Rewriter &R, Value *Count, uint64_t Factor) {
  return R.B.CreateMul(Count, ConstantInt::get(Count->getType(), Factor));
}

/// Without a pointee type, the instruction counts in bytes.
Value *untypedPrefetch(Rewriter &R, KnownPointee Element) {
  return R.spirv(Op::UntypedPrefetchKHR, R.resultType(),
                 {R.operand(0), times(R, R.integer(1), sizeOf(R, Element))});
}

enum CopyOperand { Scope, To, From, Count, Stride, Event, NumCopyOperands };

Value *untypedAsyncCopy(Rewriter &R, KnownPointee Element) {
  Operands Args = R.operands();
  R.require(Args.size() == NumCopyOperands);
  Args.insert(Args.begin() + Count, R.word(sizeOf(R, Element)));
  return R.spirv(Op::UntypedGroupAsyncCopyKHR, R.resultType(), Args);
}

/// The instruction copies only numbers and vectors, so anything else is copied
/// as the widest integers that its alignment allows.
Value *asyncCopyOfIntegers(Rewriter &R, KnownPointee Element) {
  constexpr uint64_t MaxWidth = 8;
  Operands Args = R.operands();
  R.require(Args.size() == NumCopyOperands);
  uint64_t Size = sizeOf(R, Element);
  uint64_t Width =
      std::min(MaxWidth, R.module()
                             .getDataLayout()
                             .getABITypeAlign(irType(Element.type()))
                             .value());
  if (Size != Width && R.constant(Stride) != 1U)
    fail(*R.Call, "a strided copy of elements of type '" +
                      toString(*irType(Element.type())) +
                      "' needs --spirv-ext=+SPV_KHR_untyped_pointers");
  for (CopyOperand Side : {To, From})
    Args[Side] = R.pointer(Side).pointingTo(R.B.getIntNTy(8 * Width));
  if (Size != Width)
    Args[Count] = times(R, R.integer(Count), Size / Width);
  return R.spirv(Op::GroupAsyncCopy, R.resultType(), Args);
}

/// SYCL shuffles its half and bfloat16 classes, which are passed in memory.
/// The instructions take only the number inside.
Value *unwrapNumbers(Rewriter &R, const SPIRVBuiltin &Builtin,
                     StructType *Class) {
  Value *Wrapper = PoisonValue::get(Class);
  Operands Args = R.operands(1);
  for (auto [Index, Arg] : enumerate(Args))
    if (R.Callee.getParamByValType(Index + 1) == Class) {
      Wrapper = R.B.CreateLoad(Class, Arg.V);
      Arg = R.B.CreateExtractValue(Wrapper, 0);
    }
  Value *Number = R.spirv(Builtin, Class->getElementType(0), Args);
  return R.B.CreateStore(R.B.CreateInsertValue(Wrapper, Number, 0), R.arg(0));
}

/// The class around one number that a group function returns, if it does.
StructType *wrapperOf(const Function &F, Op Opcode) {
  StringRef Name = spv::lookup(Opcode)->name();
  auto *Class = dyn_cast_or_null<StructType>(F.getParamStructRetType(0));
  if (!Class || Class->getNumElements() != 1 ||
      Class->getElementType(0)->isAggregateType())
    return nullptr;
  return Name.starts_with("Group") || Name.starts_with("SubgroupShuffle")
             ? Class
             : nullptr;
}

/// For an instruction that ends its block.
void endBlocksAtCalls(Function &F) {
  // Cutting a block may erase later calls.
  SmallVector<WeakVH> Calls(F.users());
  for (Value *User : Calls)
    if (auto *Call = dyn_cast_or_null<CallInst>(User);
        Call && Call->getCalledFunction() == &F &&
        !isa<UnreachableInst>(Call->getNextNode()))
      changeToUnreachable(Call->getNextNode());
}

} // namespace

void normalizeBuiltin(Function &F, const WriteOptions &Opts,
                      ModuleClasses &Classes) {
  std::optional<SPIRVBuiltin> Builtin = classifyBuiltin(F.getName());
  if (!Builtin)
    return;
  if (Builtin->Opcode == Op::AbortKHR)
    return endBlocksAtCalls(F);
  if (StructType *Class = wrapperOf(F, Builtin->Opcode)) {
    Rewriter R(F);
    return R.run([&] { return unwrapNumbers(R, *Builtin, Class); });
  }

  bool IsUntyped = Opts.allows(spv::Extension::SPV_KHR_untyped_pointers);
  bool IsCopy = Builtin->Opcode == Op::GroupAsyncCopy;
  bool IsPrefetch = Builtin->Opcode == Op::ExtInst &&
                    Builtin->ExtOpcode == spv::OpenCLStd::Prefetch;
  if ((!IsCopy && !(IsPrefetch && IsUntyped)) || F.arg_size() < 2 ||
      F.hasStructRetAttr())
    return;
  Rewriter R(F);
  KnownPointee Element = KnownPointee::ofParameter(F, *Builtin, R.Params,
                                                   IsCopy ? To : 0, Classes);
  if (IsUntyped)
    R.run([&] {
      return IsCopy ? untypedAsyncCopy(R, Element)
                    : untypedPrefetch(R, Element);
    });
  else if (!Element || !isNumeric(Element.type()))
    R.run([&] { return asyncCopyOfIntegers(R, Element); });
}

} // namespace spirv_bridge
