// Does without the extensions for inline assembly and for printf formats, where
// the assembly is empty and the format is known.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Builtins.h"
#include "Legalize/Passes.h"
#include "Support/AddressSpaces.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using enum spv::Extension;

/// Builds the choice that leads to a format again, among constant strings.
class FormatCopier {
public:
  explicit FormatCopier(Rebuilder &R) : R(R) {}

  /// False unless each string that Format may be is known.
  bool collect(Value *Format) {
    Sources.insert(Format->stripPointerCasts());
    for (size_t Next = 0; Next < Sources.size(); ++Next) {
      Value *Source = Sources[Next];
      StringRef Text;
      if (isa<PHINode, SelectInst>(Source))
        for (Use &Arm : arms(*cast<Instruction>(Source)))
          Sources.insert(Arm->stripPointerCasts());
      else if (!getConstantStringInfo(Source, Text))
        return false;
    }
    return true;
  }

  Value *copy() {
    DenseMap<Value *, Value *> Copies;
    for (Value *Source : Sources)
      Copies[Source] = isa<PHINode, SelectInst>(Source)
                           ? copyChoice(*cast<Instruction>(Source))
                           : copyString(Source);
    for (Value *Source : Sources)
      if (auto *Choice = dyn_cast<Instruction>(Copies[Source]))
        for (Use &Arm : arms(*Choice))
          Arm = Copies[Arm->stripPointerCasts()];
    return Copies[Sources[0]];
  }

private:
  static User::op_range arms(Instruction &Choice) {
    return drop_begin(Choice.operands(), isa<SelectInst>(Choice));
  }

  Value *copyChoice(Instruction &Choice) {
    IRBuilderBase::InsertPointGuard Guard(R);
    R.SetInsertPoint(&Choice);
    Instruction *Copy = R.Insert(Choice.clone());
    Copy->mutateType(R.getPtrTy(addrspace::Constant));
    return Copy;
  }

  Value *copyString(Value *Source) {
    StringRef Text;
    getConstantStringInfo(Source, Text);
    GlobalVariable *&Copy = R.Formats[Text];
    if (!Copy)
      Copy = R.CreateGlobalString(Text, "format", addrspace::Constant, &R.M);
    return Copy;
  }

  Rebuilder &R;
  SmallSetVector<Value *, 4> Sources;
};

} // namespace

bool isEmptyAssembly(const CallInst &Call, const WriteOptions &Opts) {
  const auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand());
  return Assembly && StringRef(Assembly->getAsmString()).trim().empty() &&
         !Opts.allows(SPV_INTEL_inline_assembly);
}

// A result is the input that shares its register, or else any fixed value.
Value *lowerEmptyAssembly(Instruction &I, Rebuilder &R) {
  auto &Call = cast<CallInst>(I);
  InlineAsm::ConstraintInfoVector Constraints =
      cast<InlineAsm>(Call.getCalledOperand())->ParseConstraints();
  Values Operands;
  unsigned NextArg = 0;
  bool ClobbersMemory = false;
  for (const InlineAsm::ConstraintInfo &Each : Constraints) {
    Operands.push_back(Each.hasArg() ? Call.getArgOperand(NextArg++) : nullptr);
    ClobbersMemory |= Each.Type == InlineAsm::isClobber &&
                      is_contained(Each.Codes, "{memory}");
  }
  // The weakest fence that every driver has also stops its optimiser.
  if (ClobbersMemory)
    R.CreateFence(AtomicOrdering::AcquireRelease,
                  R.getContext().getOrInsertSyncScopeID("workgroup"));
  Type *Ty = Call.getType();
  if (Ty->isVoidTy())
    return R.nothing();

  Value *Results = Constant::getNullValue(Ty);
  unsigned Position = 0;
  for (const InlineAsm::ConstraintInfo &Each : Constraints) {
    if (Each.Type != InlineAsm::isOutput || Each.isIndirect)
      continue;
    unsigned Own = Position++;
    if (!Each.hasMatchingInput())
      continue;
    Value *Input = Operands[Each.MatchingInput];
    Type *Wanted = Ty->isStructTy() ? memberType(Ty, Own) : Ty;
    if (Input->getType()->isIntegerTy() && Wanted->isIntegerTy())
      Input = R.CreateZExtOrTrunc(Input, Wanted);
    else if (CastInst::isBitOrNoopPointerCastable(Input->getType(), Wanted,
                                                  R.DL))
      Input = R.CreateBitOrPointerCast(Input, Wanted);
    else
      fail("assembly cannot take " + toString(*Input->getType()) +
           " and give " + toString(*Wanted) + " in one register");
    Results =
        Ty->isStructTy() ? R.CreateInsertValue(Results, Input, Own) : Input;
  }
  return Results;
}

bool hasMisplacedFormat(const CallInst &Call, const WriteOptions &Opts) {
  if (!Call.getType()->isIntegerTy(32) || Call.arg_empty() ||
      !Call.getOperand(0)->getType()->isPointerTy() ||
      Call.getOperand(0)->getType()->getPointerAddressSpace() ==
          addrspace::Constant ||
      Opts.allows(SPV_EXT_relaxed_printf_string_address_space))
    return false;
  StringRef Name = Call.getCalledOperand()->getName();
  auto Builtin =
      Name.contains("ocl_printf") ? classifyBuiltin(Name) : std::nullopt;
  return Builtin && Builtin->Opcode == spv::Op::ExtInst &&
         Builtin->ExtOpcode == spv::OpenCLStd::Printf;
}

Value *lowerFormat(Instruction &I, Rebuilder &R) {
  FormatCopier Copier(R);
  if (!Copier.collect(I.getOperand(0)))
    fail(needsExtension("a printf format that is neither a known string nor "
                        "in the constant address space",
                        SPV_EXT_relaxed_printf_string_address_space));
  I.setOperand(0, Copier.copy());
  R.revisit(I);
  redeclare(cast<CallInst>(I), R);
  return &I;
}

} // namespace spirv_bridge
