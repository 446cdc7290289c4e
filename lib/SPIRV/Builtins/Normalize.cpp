// Rewrites the `__spirv_` calls that have no instruction as they stand.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Lower.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Op;

uint64_t pointeeSize(Rewriter &R, unsigned Index) {
  Type *Pointee = R.pointer(Index).pointee();
  if (!Pointee || !Pointee->isSized())
    return 1;
  return R.module()
      .getDataLayout()
      .getTypeAllocSize(Pointee)
      .getKnownMinValue();
}

/// Without a pointee type, the instruction counts in bytes.
Value *untypedPrefetch(Rewriter &R) {
  Value *Count = R.integer(1);
  Value *Bytes = R.B.CreateMul(
      Count, ConstantInt::get(Count->getType(), pointeeSize(R, 0)));
  return R.spirv(Op::UntypedPrefetchKHR, R.resultType(), {R.operand(0), Bytes});
}

Value *untypedAsyncCopy(Rewriter &R) {
  Operands Args = R.operands();
  R.require(Args.size() == 6);
  Args.insert(Args.begin() + 3, R.word(pointeeSize(R, 1)));
  return R.spirv(Op::UntypedGroupAsyncCopyKHR, R.resultType(), Args);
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

} // namespace

void normalizeBuiltin(Function &F, const WriteOptions &Opts) {
  bool IsUntyped = Opts.allows(spv::Extension::SPV_KHR_untyped_pointers);
  if (!IsUntyped && !F.hasStructRetAttr())
    return;
  std::optional<SPIRVBuiltin> Builtin = classifyBuiltin(F.getName());
  if (!Builtin)
    return;
  auto Rewrite = [&](auto With) {
    Rewriter R(F);
    R.run([&] { return With(R); });
  };
  if (IsUntyped && Builtin->Opcode == Op::GroupAsyncCopy)
    Rewrite(untypedAsyncCopy);
  else if (IsUntyped && Builtin->Opcode == Op::ExtInst &&
           Builtin->ExtOpcode == spv::OpenCLStd::Prefetch)
    Rewrite(untypedPrefetch);
  else if (StructType *Class = wrapperOf(F, Builtin->Opcode))
    Rewrite([&](Rewriter &R) { return unwrapNumbers(R, *Builtin, Class); });
}

} // namespace spirv_bridge
