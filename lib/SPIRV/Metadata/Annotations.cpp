// Finds what each annotation is about, and makes annotations on the way back.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Metadata/Annotations.h"
#include "Metadata/Topics.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// This text makes an annotation an OpFPGARegINTEL.
constexpr StringLiteral RegisterText = "__builtin_intel_fpga_reg";
constexpr StringLiteral GlobalListName = "llvm.global.annotations";

/// The operands of the intrinsics, and the fields of an entry of the list.
enum Field : unsigned { Subject, Text, File, Line, Arguments };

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

/// It takes no memory on a device, so it is not in the global address space.
GlobalVariable *addMetadataVariable(Module &M,
                                    GlobalValue::LinkageTypes Linkage,
                                    Constant *Contents) {
  auto *Variable =
      new GlobalVariable(M, Contents->getType(), false, Linkage, Contents, "",
                         nullptr, GlobalValue::NotThreadLocal, 0);
  Variable->setSection("llvm.metadata");
  return Variable;
}

Value *skipBitCasts(Value *V) {
  while (auto *Cast = dyn_cast<BitCastInst>(V))
    V = Cast->getOperand(0);
  return V;
}

bool isRegister(const MDNode *Annotation) {
  return Annotation && stringAt(*Annotation, 0) == RegisterText;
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

void decorate(Writer &W, Id Target, const MDNode &Annotation,
              const Value &Where) {
  StringRef Contents = stringAt(Annotation, 0);
  if (fitsInstruction(Contents))
    decorateIfAllowed(W.B, Target, parseAnnotation(Contents, W.B));
  else
    W.Opts.warn(
        locate(Where, "dropping an annotation that no SPIR-V string can hold"));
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

void writeAnnotations(Writer &W, const GlobalObject &Object, Id Target) {
  SmallVector<MDNode *, 2> Annotations;
  Object.getMetadata(AnnotationKind, Annotations);
  for (const MDNode *Each : Annotations)
    decorate(W, Target, *Each, Object);
}

void writeAnnotationCall(Writer &W, const CallInst &Call) {
  const Value *Annotated = Call.getArgOperand(Subject);
  const MDNode *Annotation = Call.getMetadata(AnnotationKind);
  if (isRegister(Annotation)) {
    Type *Ty = W.typeOf(&Call);
    Id Input = W.operand(Annotated, Ty);
    return W.B.emit(Section::Body, Op::FPGARegINTEL, W.type(Ty), W.id(&Call),
                    Input);
  }
  // Other constants are shared, so they would pass the decorations on.
  if (Annotation && isa<Instruction, Argument, GlobalVariable>(Annotated))
    decorate(W, W.id(Annotated), *Annotation, Call);
}

GlobalVariable *AnnotationReader::makeString(StringRef Text) {
  GlobalVariable *String =
      addMetadataVariable(R.M, GlobalValue::PrivateLinkage,
                          ConstantDataArray::getString(R.M.getContext(), Text));
  String->setConstant(true);
  String->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);

  return String;
}

Constant *AnnotationReader::sharedString(StringRef Text) {
  Constant *&String = Strings[Text];
  return String ? String : String = makeString(Text);
}

CallInst *AnnotationReader::call(Intrinsic::ID Intrinsic, Value *V,
                                 Constant *Text) {
  Value *Unknown = PoisonValue::get(Text->getType());
  SmallVector<Value *, 5> Args = {V, Text, Unknown,
                                  PoisonValue::get(R.B.getInt32Ty())};
  if (Intrinsic != Intrinsic::annotation)
    Args.push_back(Unknown);
  return R.B.CreateIntrinsic(Intrinsic, {V->getType(), Text->getType()}, Args);
}

void AnnotationReader::annotateGlobal(GlobalObject &Object, Id Target) {
  PointerType *Pointer = R.B.getPtrTy();
  for (const std::string &Text : printAnnotations(R.decorations(Target)))
    GlobalEntries.push_back(ConstantStruct::getAnon(
        {ConstantExpr::getPointerBitCastOrAddrSpaceCast(&Object, Pointer),
         makeString(Text), PoisonValue::get(Pointer),
         PoisonValue::get(R.B.getInt32Ty()), PoisonValue::get(Pointer)}));
}

/// Those of the structure member that an access chain leads to.
ArrayRef<Decoration>
AnnotationReader::memberDecorations(spv::Instruction Chain) const {
  bool IsUntyped = is_contained(
      {Op::UntypedAccessChainKHR, Op::UntypedInBoundsAccessChainKHR,
       Op::UntypedPtrAccessChainKHR, Op::UntypedInBoundsPtrAccessChainKHR},
      Chain.opcode());
  bool HasElement = is_contained(
      {Op::PtrAccessChain, Op::InBoundsPtrAccessChain,
       Op::UntypedPtrAccessChainKHR, Op::UntypedInBoundsPtrAccessChainKHR},
      Chain.opcode());
  if (!IsUntyped && !HasElement && Chain.opcode() != Op::AccessChain &&
      Chain.opcode() != Op::InBoundsAccessChain)
    return {};
  Id Reached = Chain[3];
  if (!IsUntyped) {
    spv::Instruction Pointer =
        R.definition(R.definition(Chain[3]).resultType());
    if (Pointer.opcode() != Op::TypePointer)
      return {};
    Reached = Pointer[3];
  }

  ArrayRef<Decoration> Found;
  for (Id Index : Chain.from(4 + IsUntyped + HasElement)) {
    spv::Instruction Outer = R.definition(Reached);
    Word Member = 0;
    Found = {};
    if (Outer.opcode() == Op::TypeStruct) {
      Member = R.integer(Index);
      Found =
          R.memberDecorations(Reached)
              .drop_while([&](auto &Each) { return Each.Member != Member; })
              .take_while([&](auto &Each) { return Each.Member == Member; });
    }
    if (Member >= Outer.from(2).size())
      return {};
    Reached = Outer[2 + Member];
  }
  return Found;
}

Value *AnnotationReader::annotateValue(spv::Instruction Inst, Value *V) {
  if (!V->getType()->isPointerTy())
    return V;
  SmallVector<std::string, 1> Texts = printAnnotations(R.decorations(Inst[2]));
  Texts.append(printAnnotations(memberDecorations(Inst)));
  if (Texts.empty())
    return V;

  Value *Base = V;
  if (isa<BitCastInst, AddrSpaceCastInst>(Base))
    Base = cast<Instruction>(Base)->getOperand(0);
  bool IsVariable = isa<AllocaInst>(Base), IsPhi = isa<PHINode>(V);
  for (const std::string &Text : Texts) {
    CallInst *Annotation =
        call(IsVariable ? Intrinsic::var_annotation : Intrinsic::ptr_annotation,
             V, sharedString(Text));
    if (!IsVariable)
      V = Annotation;
    if (IsPhi)
      AmongPhis.push_back(Annotation);
  }
  return V;
}

Value *AnnotationReader::readRegister(spv::Instruction Inst) {
  Value *Input = R.value(Inst[3]);
  Type *Ty = Input->getType();
  if (Ty != R.type(Inst[1]))
    fail("the input must have the type of the result");
  if (Ty->isPointerTy())
    return call(Intrinsic::ptr_annotation, Input, makeString(RegisterText));
  // The intrinsic takes integers; a register changes no value, so an aggregate
  // can do without.
  unsigned Bits = Ty->getPrimitiveSizeInBits();
  if (!Bits || Bits > IntegerType::MAX_INT_BITS)
    return Input;
  Value *Integer = R.B.CreateBitCast(Input, R.B.getIntNTy(Bits));
  return R.B.CreateBitCast(
      call(Intrinsic::annotation, Integer, makeString(RegisterText)), Ty);
}

void AnnotationReader::finishFunction() {
  for (Instruction *Annotation : reverse(AmongPhis)) {
    BasicBlock &BB = *Annotation->getParent();
    auto LastPhi = find_if(reverse(BB), IsaPred<PHINode>);
    if (LastPhi != BB.rend())
      Annotation->moveAfter(&*LastPhi);
  }
  AmongPhis.clear();
}

void AnnotationReader::finish() {
  if (GlobalEntries.empty())
    return;
  auto *Ty = ArrayType::get(GlobalEntries[0]->getType(), GlobalEntries.size());
  addMetadataVariable(R.M, GlobalValue::AppendingLinkage,
                      ConstantArray::get(Ty, GlobalEntries))
      ->setName(GlobalListName);
}

} // namespace spirv_bridge
