// Does without SPV_EXT_relaxed_printf_string_address_space: a format that is a
// known string, or a choice among such, is copied to the constant space.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Builtins.h"
#include "Legalize/Linking/Linkage.h"
#include "Legalize/Passes.h"
#include "Support/AddressSpaces.h"

#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using enum spv::Extension;

User::op_range arms(Instruction &Choice) {
  return drop_begin(Choice.operands(), isa<SelectInst>(Choice));
}

/// Builds the choice that leads to a format again, among constant strings.
class FormatCopier {
public:
  explicit FormatCopier(Rebuilder &R) : R(R) {}

  /// False unless each string that Format may be is known.
  bool collect(Value *Format) {
    Sources.clear();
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

/// Finds the strings that reach a format through variables and parameters, as
/// in unoptimised code, and tells them apart by their addresses.
class FormatTracer {
public:
  explicit FormatTracer(Rebuilder &R) : R(R) {}

  /// A choice among known strings that equals Format; null if there is none.
  Value *trace(Value *Format) {
    add(Format);
    for (size_t Next = 0; Next < Sources.size(); ++Next)
      if (!follow(*Sources[Next]))
        return nullptr;
    // Another module could otherwise call this copy, with any format.
    for (Value *Source : Sources)
      if (auto *Param = dyn_cast<Argument>(Source))
        makeInternal(*Param->getParent());

    Value *Choice = nullptr;
    for (Constant *String : Strings) {
      Value *Address = ConstantExpr::getPointerCast(String, Format->getType());
      Choice = Choice
                   ? R.choose(R.CreateICmpEQ(Format, Address), Address, Choice)
                   : Address;
    }
    return Choice;
  }

private:
  void add(Value *Source) { Sources.insert(Source->stripPointerCasts()); }

  bool follow(Value &Source) {
    R.spend(1);
    if (auto *C = dyn_cast<Constant>(&Source)) {
      StringRef Text;
      if (!getConstantStringInfo(C, Text))
        return isa<ConstantData>(C);
      Strings.push_back(C);
      return true;
    }
    if (auto *Param = dyn_cast<Argument>(&Source))
      return followCalls(*Param);
    if (auto *Load = dyn_cast<LoadInst>(&Source))
      return followStores(*Load);
    if (!isa<PHINode, SelectInst>(Source))
      return false;
    for (Use &Arm : arms(cast<Instruction>(Source)))
      add(Arm);
    return true;
  }

  bool followCalls(Argument &Param) {
    Function &F = *Param.getParent();
    if (!F.isDiscardableIfUnused() || isKernel(F) || Param.hasByValAttr())
      return false;
    for (Use &U : F.uses()) {
      auto *Call = dyn_cast<CallInst>(U.getUser());
      if (!Call || !Call->isCallee(&U) || !Call->getCalledFunction())
        return false;
      add(Call->getArgOperand(Param.getArgNo()));
    }
    return true;
  }

  bool followStores(LoadInst &Load) {
    SmallVector<Value *> Addresses = {
        Load.getPointerOperand()->stripPointerCasts()};
    if (!isa<AllocaInst>(Addresses[0]))
      return false;
    while (!Addresses.empty())
      for (Use &U : Addresses.pop_back_val()->uses()) {
        auto *I = cast<Instruction>(U.getUser());
        if (isa<AddrSpaceCastInst>(I))
          Addresses.push_back(I);
        else if (isa<StoreInst>(I) && U.getOperandNo() == 1 &&
                 getLoadStoreType(I) == Load.getType())
          add(I->getOperand(0));
        else if (!isa<LoadInst>(I) && !I->isLifetimeStartOrEnd())
          return false;
      }
    return true;
  }

  Rebuilder &R;
  SmallSetVector<Value *, 4> Sources;
  SmallVector<Constant *> Strings;
};

} // namespace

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
  if (!Copier.collect(I.getOperand(0))) {
    Value *Traced = FormatTracer(R).trace(I.getOperand(0));
    if (!Traced || !Copier.collect(Traced))
      fail(needsExtension("a printf format that is neither a known string nor "
                          "in the constant address space",
                          SPV_EXT_relaxed_printf_string_address_space));
  }
  I.setOperand(0, Copier.copy());
  R.revisit(I);
  redeclare(cast<CallInst>(I), R);
  return &I;
}

} // namespace spirv_bridge
