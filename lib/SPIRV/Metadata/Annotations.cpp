// Writes annotations as decorations, and makes annotations on the way back.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Metadata/Annotations.h"
#include "Metadata/Topics.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace spirv_bridge {
using namespace annotation;

namespace {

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
