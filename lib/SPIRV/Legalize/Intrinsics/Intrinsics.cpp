// Hands each intrinsic to its family, and deals with those that are hints.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Intrinsics/Intrinsics.h"
#include "Support/LLVMVersions.h"

#include "llvm/Analysis/MemoryBuiltins.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using enum spv::Extension;

Value *dropConvergenceToken(IntrinsicInst &Call, Rebuilder &R) {
  for (User *U : make_early_inc_range(Call.users()))
    if (auto *Controlled = dyn_cast<CallInst>(U)) {
      CallBase *Plain = CallBase::removeOperandBundle(
          Controlled, LLVMContext::OB_convergencectrl,
          Controlled->getIterator());
      Plain->copyMetadata(*Controlled);
      R.revisit(*Plain);
      R.replace(*Controlled, Plain);
    }
  return ConstantTokenNone::get(R.getContext());
}

Value *objectSize(IntrinsicInst &Call, Rebuilder &R) {
  bool WantsLeast = cast<ConstantInt>(Call.getArgOperand(1))->isOne();
  ObjectSizeOpts Options;
  Options.EvalMode =
      WantsLeast ? ObjectSizeOpts::Mode::Min : ObjectSizeOpts::Mode::Max;
  Options.NullIsUnknownSize = cast<ConstantInt>(Call.getArgOperand(2))->isOne();
  uint64_t Size;
  if (!getObjectSize(Call.getArgOperand(0), Size, R.DL, nullptr, Options))
    Size = WantsLeast ? 0 : -1;
  return R.constant(Call.getType(), Size);
}

Value *lowerHint(IntrinsicInst &Call, Rebuilder &R) {
  Type *Ty = Call.getType();
  auto KeepIf = [&](bool Native, Value *Otherwise) {
    return Native && R.Types.isLegal(Ty) ? &Call : Otherwise;
  };
  switch (Call.getIntrinsicID()) {
  case Intrinsic::annotation:
    return KeepIf(true, Call.getArgOperand(0));
  case Intrinsic::ptr_annotation:
  case Intrinsic::var_annotation:
    return &Call;
  case Intrinsic::assume:
    return KeepIf(R.Opts.allows(SPV_KHR_expect_assume) &&
                      !Call.hasOperandBundles(),
                  R.nothing());
  case Intrinsic::expect:
    return KeepIf(R.Opts.allows(SPV_KHR_expect_assume), Call.getArgOperand(0));
  case Intrinsic::arithmetic_fence:
    return KeepIf(R.Opts.allows(SPV_EXT_arithmetic_fence) ||
                      R.Opts.allows(SPV_INTEL_arithmetic_fence),
                  Call.getArgOperand(0));
  case Intrinsic::stacksave:
  case Intrinsic::stackrestore:
    // Without the extension no alloca is dynamic, so nothing is to be freed.
    return KeepIf(R.Opts.allows(SPV_INTEL_variable_length_array),
                  Ty->isVoidTy() ? R.nothing() : Constant::getNullValue(Ty));

  case Intrinsic::expect_with_probability:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::strip_invariant_group:
  case Intrinsic::preserve_static_offset:
  case Intrinsic::ssa_copy:
    return Call.getArgOperand(0);
  case Intrinsic::is_constant: {
    auto *C = dyn_cast<Constant>(Call.getArgOperand(0));
    return R.getInt1(C && C->isManifestConstant());
  }
  case Intrinsic::objectsize:
    return objectSize(Call, R);
  case Intrinsic::allow_runtime_check:
  case Intrinsic::allow_ubsan_check:
  case Intrinsic::experimental_widenable_condition:
    return R.getTrue();
  case Intrinsic::allow_sanitize_address:
  case Intrinsic::allow_sanitize_hwaddress:
  case Intrinsic::allow_sanitize_memory:
  case Intrinsic::allow_sanitize_thread:
  case Intrinsic::invariant_start:
    return Constant::getNullValue(Ty);
  case Intrinsic::experimental_convergence_anchor:
  case Intrinsic::experimental_convergence_entry:
  case Intrinsic::experimental_convergence_loop:
    return dropConvergenceToken(Call, R);

  case Intrinsic::clear_cache:
  case Intrinsic::codeview_annotation:
  case Intrinsic::debugtrap:
  case Intrinsic::donothing:
  case Intrinsic::experimental_noalias_scope_decl:
  case Intrinsic::fake_use:
  case Intrinsic::instrprof_callsite:
  case Intrinsic::instrprof_cover:
  case Intrinsic::instrprof_increment:
  case Intrinsic::instrprof_increment_step:
  case Intrinsic::instrprof_mcdc_parameters:
  case Intrinsic::instrprof_mcdc_tvbitmap_update:
  case Intrinsic::instrprof_timestamp:
  case Intrinsic::instrprof_value_profile:
  case Intrinsic::invariant_end:
  case Intrinsic::pcmarker:
  case Intrinsic::prefetch:
  case Intrinsic::pseudoprobe:
  case Intrinsic::reloc_none:
  case Intrinsic::sideeffect:
  case Intrinsic::xray_customevent:
  case Intrinsic::xray_typedevent:
  // These two come here only if they mark poison.
  case Intrinsic::lifetime_start:
  case Intrinsic::lifetime_end:
    return R.nothing();
  default:
    return nullptr;
  }
}

Value *redirect(CallInst &Call, Function &StandIn) {
  Call.setCalledFunction(&StandIn);
  Call.setCallingConv(StandIn.getCallingConv());
  Call.setAttributes({});
  return &Call;
}

Function *defineHelper(Function &Intrinsic, const Twine &Name, Expansion Expand,
                       Rebuilder &R) {
  Function *Helper = Function::Create(Intrinsic.getFunctionType(),
                                      Function::InternalLinkage, Name, R.M);
  Helper->setCallingConv(CallingConv::SPIR_FUNC);
  Helper->addFnAttr(Attribute::AlwaysInline);
  Type *Result = Helper->getReturnType();
  auto *Return = ReturnInst::Create(
      R.getContext(), Result->isVoidTy() ? nullptr : PoisonValue::get(Result),
      BasicBlock::Create(R.getContext(), "", Helper));

  // The helper is scanned when its own turn comes.
  size_t Pending = R.Fresh.size();
  IRBuilderBase::InsertPointGuard Guard(R);
  R.SetInsertPoint(Return);
  Value *Computed = Expand(Values(make_pointer_range(Helper->args())));
  if (!Result->isVoidTy())
    Return->setOperand(0, Computed);
  R.Fresh.resize(Pending);
  return Helper;
}

} // namespace

Value *outline(IntrinsicInst &Call, StringRef Prefix, Expansion Expand,
               Rebuilder &R) {
  if (!R.Types.isLegalSignature(Call.getFunctionType()))
    return Expand(Values(Call.args()));
  Function &Intrinsic = *Call.getCalledFunction();
  Function *&Helper = R.StandIns[&Intrinsic];
  if (!Helper) {
    std::string Name = Intrinsic.getName().str();
    std::ranges::replace(Name, '.', '_');
    Name.insert(0, Prefix);
    Helper = R.M.getFunction(Name);
    if (!Helper || Helper->isDeclaration() || Prefix.empty() ||
        Helper->getFunctionType() != Intrinsic.getFunctionType())
      Helper = defineHelper(Intrinsic, Name, Expand, R);
    // A reader keeps the linkage, and an internal intrinsic is never compiled.
    if (!Prefix.empty())
      Helper->setLinkage(Function::ExternalLinkage);
  }
  return redirect(Call, *Helper);
}

Value *inherit(Value *New, IntrinsicInst &Call) {
  auto *I = dyn_cast<Instruction>(New);
  if (!I || isa<InsertElementInst>(I))
    return New;
  if (isa<FPMathOperator>(I) && isa<FPMathOperator>(Call))
    I->copyFastMathFlags(&Call);
  if (Call.hasMetadataOtherThanDebugLoc())
    I->copyMetadata(Call);
  return New;
}

Value *asOpenCL(IntrinsicInst &Call, StringRef Name, unsigned NumArgs,
                Rebuilder &R) {
  Function *Intrinsic = Call.getCalledFunction();
  Value *New =
      R.openCL(Name, Values(Call.arg_begin(), Call.arg_begin() + NumArgs));
  if (auto *Direct = dyn_cast<CallInst>(New);
      Direct && NumArgs == Call.arg_size() &&
      (!New->getType()->isVectorTy() ||
       isStandardLength(lanesOf(New->getType()))))
    R.StandIns[Intrinsic] = Direct->getCalledFunction();
  return inherit(New, Call);
}

bool isPassedOn(const Function &Intrinsic, const WriteOptions &Opts) {
  return any_of(Opts.UnknownIntrinsicPrefixes, [&](StringRef Prefix) {
    return Intrinsic.getName().starts_with(Prefix);
  });
}

Value *lowerIntrinsic(Instruction &I, Rebuilder &R) {
  auto &Call = cast<IntrinsicInst>(I);
  Function *Callee = Call.getCalledFunction();
  if (Function *StandIn = R.StandIns.lookup(Callee);
      StandIn && !Call.isVolatile())
    return redirect(Call, *StandIn);
  for (Type *Ty : Call.getFunctionType()->subtypes())
    if (Ty->isVectorTy() && !R.Types.isLegal(Ty))
      R.checkLanes(Ty);
  for (IntrinsicFamily *Family :
       {lowerBFloatIntrinsic, lowerFloatIntrinsic, lowerIntegerIntrinsic,
        lowerMemoryIntrinsic, lowerHint, lowerVectorIntrinsic,
        lowerPredicatedIntrinsic, lowerRoundingIntrinsic})
    if (Value *New = Family(Call, R))
      return New;
  if (isPassedOn(*Callee, R.Opts))
    return &I;
  fail("the intrinsic " + Callee->getName() +
       " has no meaning on a device; if the driver knows it, pass it on with "
       "--spirv-allow-unknown-intrinsics");
}

} // namespace spirv_bridge
