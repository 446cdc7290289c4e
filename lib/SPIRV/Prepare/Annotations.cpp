// Finds what each annotation is about.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Metadata/Annotations.h"
#include "Prepare/Passes.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace spirv_bridge {
using namespace annotation;

namespace {

/// Integer arguments follow the text, as in "name: 1, 2".
MDNode *textOf(Value *String, Value *Args) {
  StringRef Name;
  if (!String || !getConstantStringInfo(String, Name))
    return nullptr;
  SmallVector<std::string> Numbers;
  auto *Holder =
      Args ? dyn_cast<GlobalVariable>(Args->stripPointerCasts()) : nullptr;
  if (Holder && Holder->hasInitializer() &&
      Holder->getValueType()->isStructTy())
    for (unsigned I = 0; I != Holder->getValueType()->getStructNumElements();
         ++I)
      if (auto *Number = dyn_cast_or_null<ConstantInt>(
              Holder->getInitializer()->getAggregateElement(I)))
        Numbers.push_back(
            llvm::toString(Number->getValue(), 10, Number->getBitWidth() > 1));
  LLVMContext &Context = String->getContext();
  return MDNode::get(
      Context,
      MDString::get(Context, Numbers.empty()
                                 ? Name.str()
                                 : (Name + ": " + join(Numbers, ", ")).str()));
}

/// Erases the strings and arguments that only annotations used.
class Leftovers {
public:
  void add(Value *Operand) {
    if (auto *GV = dyn_cast<GlobalVariable>(Operand->stripPointerCasts()))
      Variables.insert(GV);
  }

  void erase() {
    while (!Variables.empty()) {
      GlobalVariable *GV = Variables.pop_back_val();
      GV->removeDeadConstantUsers();
      if (!GV->use_empty() || !GV->hasLocalLinkage())
        continue;
      for (Value *Member : GV->getInitializer()->operands())
        add(Member);
      GV->eraseFromParent();
    }
  }

private:
  SetVector<GlobalVariable *> Variables;
};

Value *skipBitCasts(Value *V) {
  while (auto *Cast = dyn_cast<BitCastInst>(V))
    V = Cast->getOperand(0);
  return V;
}

/// Whether Pointer has two uses besides the annotations that are prepared.
bool isShared(const Value &Pointer) {
  return isa<Constant>(Pointer) ||
         hasNItemsOrMore(
             Pointer.user_begin(), Pointer.user_end(), 2, [](const User *Each) {
               return !cast<Instruction>(Each)->hasMetadata(AnnotationKind);
             });
}

/// Leaves a register as it is. Any other annotation loses its users to its
/// subject, and stays only to say what to decorate.
void prepareCall(CallInst &Call, MDNode *Annotation, const WriteOptions &Opts) {
  bool HasResult = !Call.getType()->isVoidTy();
  if (isRegister(Annotation) && HasResult &&
      (Opts.allows(spv::Extension::SPV_INTEL_fpga_reg) ||
       Opts.allows(spv::Extension::SPV_ALTERA_fpga_reg)))
    return Call.setMetadata(AnnotationKind, Annotation);

  Value *Annotated = Call.getArgOperand(Subject);
  bool Decorates = Annotation && !isRegister(Annotation) &&
                   Annotated->getType()->isPointerTy();
  if (Decorates) {
    // Cache controls hold for the accesses through the result alone.
    if (!Call.use_empty() && mentionsCacheControls(stringAt(*Annotation, 0)) &&
        Opts.allows(spv::Extension::SPV_INTEL_cache_controls) &&
        isShared(*Annotated))
      Annotated = isolatePointer(Annotated, Call, *Call.use_begin());
    Call.setArgOperand(Subject, skipBitCasts(Annotated));
    Call.setMetadata(AnnotationKind, Annotation);
    Call.setName("");
  }
  // Unreachable code may annotate itself.
  if (HasResult)
    Call.replaceAllUsesWith(
        Annotated == &Call ? PoisonValue::get(Call.getType()) : Annotated);
  if (!Decorates)
    Call.eraseFromParent();
}

} // namespace

void prepareAnnotationCalls(Function &Intrinsic, const WriteOptions &Opts) {
  Leftovers Unused;
  for (User *Each : make_early_inc_range(Intrinsic.users())) {
    auto *Call = dyn_cast<CallInst>(Each);
    if (!Call || Call->hasMetadata(AnnotationKind))
      continue;
    MDNode *Annotation =
        textOf(Call->getArgOperand(Text), Call->arg_size() > Arguments
                                              ? Call->getArgOperand(Arguments)
                                              : nullptr);
    for (Use &Operand : drop_begin(Call->args())) {
      Unused.add(Operand);
      Operand = Constant::getNullValue(Operand->getType());
    }
    prepareCall(*Call, Annotation, Opts);
  }
  Unused.erase();
}

void prepareGlobalAnnotations(Module &M) {
  GlobalVariable *List = M.getNamedGlobal(GlobalListName);
  if (!List || !List->hasInitializer() || !List->use_empty())
    return;
  Leftovers Unused;
  for (Value *Each : List->getInitializer()->operands()) {
    auto *Entry = dyn_cast<ConstantStruct>(Each);
    if (!Entry)
      continue;
    auto *Object =
        dyn_cast<GlobalObject>(Entry->getOperand(Subject)->stripPointerCasts());
    MDNode *Annotation = textOf(Entry->getAggregateElement(Text),
                                Entry->getAggregateElement(Arguments));
    if (Object && Annotation)
      Object->addMetadata(AnnotationKind, *Annotation);
    for (Value *Operand : drop_begin(Entry->operands()))
      Unused.add(Operand);
  }
  List->eraseFromParent();
  Unused.erase();
}

} // namespace spirv_bridge
