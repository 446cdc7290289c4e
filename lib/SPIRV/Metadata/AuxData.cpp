// NonSemantic.AuxData, which carries the attributes, metadata and linkage of
// functions and variables that SPIR-V has no words for.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Metadata/Annotations.h"
#include "Metadata/Topics.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

enum class AuxOp : Word {
  FunctionMetadata,
  FunctionAttribute,
  VariableMetadata,
  VariableAttribute,
  FunctionLinkage,
  VariableLinkage,
};
/// The only linkage that the set has a number for.
constexpr Word AvailableExternally = 0;

/// These have instructions of their own.
bool isTranslated(StringRef Kind) {
  return is_contained<StringRef>(
      {"dbg", DecorationsKind, ParameterDecorationsKind, AnnotationKind}, Kind);
}

bool isPlainScalar(const Type *Ty) {
  return Ty->isFloatTy() || Ty->isDoubleTy() ||
         (Ty->isIntegerTy() &&
          is_contained({1u, 8u, 16u, 32u, 64u}, Ty->getIntegerBitWidth()));
}

class AuxDataWriter {
public:
  AuxDataWriter(Writer &W, ArrayRef<const GlobalObject *> Objects)
      : W(W), Written(Objects.begin(), Objects.end()) {
    W.M.getMDKindNames(KindNames);
  }

  void write(const GlobalObject &Object);

private:
  bool canCarry(const Metadata *Operand) const;
  void writeAttribute(const GlobalObject &Object, Attribute Attr);
  void writeMetadata(const GlobalObject &Object, StringRef Kind,
                     const MDNode &Node);
  void emit(const GlobalObject &Object, AuxOp ForFunction, AuxOp ForVariable,
            const Words &Operands);

  Writer &W;
  DenseSet<const GlobalObject *> Written;
  SmallVector<StringRef, 64> KindNames;
};

/// Constants in metadata have not been legalized, so only plain ones will do.
bool AuxDataWriter::canCarry(const Metadata *Operand) const {
  if (auto *Text = dyn_cast_or_null<MDString>(Operand))
    return fitsInstruction(Text->getString());
  auto *Value = mdconst::dyn_extract_or_null<Constant>(Operand);
  if (auto *Variable = dyn_cast_or_null<GlobalVariable>(Value))
    return Written.contains(Variable);
  if (auto *Array = dyn_cast_or_null<ConstantDataArray>(Value))
    return isPlainScalar(Array->getElementType());
  return isa_and_nonnull<ConstantData>(Value) &&
         isPlainScalar(Value->getType());
}

void AuxDataWriter::emit(const GlobalObject &Object, AuxOp ForFunction,
                         AuxOp ForVariable, const Words &Operands) {
  if (W.Opts.allows(Version::V1_6))
    W.B.require(Version::V1_6, "auxiliary data");
  else
    W.B.require(spv::Extension::SPV_KHR_non_semantic_info, "auxiliary data");
  bool IsFunction = isa<Function>(Object);
  W.B.define(IsFunction ? Section::Trailer : Section::NonSemantic, Op::ExtInst,
             W.type(Type::getVoidTy(W.M.getContext())),
             W.B.import("NonSemantic.AuxData"),
             Word(IsFunction ? ForFunction : ForVariable), W.id(&Object),
             Operands);
}

void AuxDataWriter::writeAttribute(const GlobalObject &Object, Attribute Attr) {
  bool IsString = Attr.isStringAttribute();
  std::string Name =
      IsString ? Attr.getKindAsString().str() : Attr.getAsString();
  StringRef Value = IsString ? Attr.getValueAsString() : "";
  if (!fitsInstruction(Name) || !fitsInstruction(Value))
    return W.Opts.warn(
        locate(Object, "dropping an attribute that no SPIR-V string can hold"));
  Words Operands = {W.B.string(Name)};
  if (!Value.empty())
    Operands.push_back(W.B.string(Value));
  emit(Object, AuxOp::FunctionAttribute, AuxOp::VariableAttribute, Operands);
}

void AuxDataWriter::writeMetadata(const GlobalObject &Object, StringRef Kind,
                                  const MDNode &Node) {
  constexpr unsigned FixedWords = 7;
  if (isTranslated(Kind) || !isa<MDTuple>(Node) ||
      Node.getNumOperands() + FixedWords > spv::MaxInstructionWords ||
      !all_of(Node.operands(),
              [&](const MDOperand &Operand) { return canCarry(Operand); }))
    return;
  Words Operands = {W.B.string(Kind)};
  for (const MDOperand &Operand : Node.operands())
    Operands.push_back(isa<MDString>(Operand)
                           ? W.B.string(cast<MDString>(Operand)->getString())
                           : W.id(mdconst::extract<Constant>(Operand)));
  emit(Object, AuxOp::FunctionMetadata, AuxOp::VariableMetadata, Operands);
}

void AuxDataWriter::write(const GlobalObject &Object) {
  auto *F = dyn_cast<Function>(&Object);
  for (Attribute Attr : F ? F->getAttributes().getFnAttrs()
                          : cast<GlobalVariable>(Object).getAttributes())
    writeAttribute(Object, Attr);

  SmallVector<std::pair<unsigned, MDNode *>> Attached;
  Object.getAllMetadata(Attached);
  for (auto [Kind, Node] : Attached)
    writeMetadata(Object, KindNames[Kind], *Node);

  if (Object.hasAvailableExternallyLinkage())
    emit(Object, AuxOp::FunctionLinkage, AuxOp::VariableLinkage,
         {W.uint32(AvailableExternally)});
}

// Word 5 is the target; these are the instruction's own operands.
constexpr unsigned FirstOperand = 6;

void readAttribute(Reader &R, spv::Instruction Inst, GlobalObject &Object) {
  StringRef Name = R.string(Inst[FirstOperand]);
  bool HasValue = Inst.size() > FirstOperand + 1;
  StringRef Value = HasValue ? R.string(Inst[FirstOperand + 1]) : "";
  Attribute::AttrKind Kind = Attribute::getAttrKindFromName(Name);
  auto *F = dyn_cast<Function>(&Object);
  if (F && !HasValue && Attribute::isEnumAttrKind(Kind) &&
      Attribute::canUseAsFnAttr(Kind))
    F->addFnAttr(Kind);
  else if (F && !F->hasFnAttribute(Name))
    F->addFnAttr(Name, Value);
  else if (auto *GV = dyn_cast<GlobalVariable>(&Object);
           GV && !GV->hasAttribute(Name))
    GV->addAttribute(Name, Value);
}

void readMetadata(Reader &R, spv::Instruction Inst, GlobalObject &Object) {
  StringRef Kind = R.string(Inst[FirstOperand]);
  if (Kind.empty() || isTranslated(Kind) || Object.hasMetadata(Kind))
    return;
  LLVMContext &Context = Object.getContext();
  SmallVector<Metadata *> Operands;
  for (Id Operand : Inst.from(FirstOperand + 1)) {
    if (R.definition(Operand).opcode() == Op::String)
      Operands.push_back(MDString::get(Context, R.string(Operand)));
    else if (auto *Value = dyn_cast<Constant>(R.value(Operand)))
      Operands.push_back(ConstantAsMetadata::get(Value));
    else
      fail("the values in auxiliary metadata must be strings or constants");
  }
  Object.setMetadata(Kind, MDNode::get(Context, Operands));
}

} // namespace

void writeAuxData(Writer &W, ArrayRef<const GlobalObject *> Objects) {
  AuxDataWriter Aux(W, Objects);
  for (const GlobalObject *Object : Objects)
    Aux.write(*Object);
}

void readAuxData(Reader &R) {
  for (spv::Instruction Inst : R.Notes) {
    R.blame(Inst);
    if (Inst.opcode() != Op::ExtInst ||
        R.extInstSet(Inst[3]) != InstructionSet::AuxData)
      continue;
    // A target may have gone, as the wrapper of a kernel does.
    auto *Object = dyn_cast_or_null<GlobalObject>(R.findValue(Inst[5]));
    if (!Object)
      continue;
    switch (AuxOp(Inst[4])) {
    case AuxOp::FunctionAttribute:
    case AuxOp::VariableAttribute:
      readAttribute(R, Inst, *Object);
      break;
    case AuxOp::FunctionMetadata:
    case AuxOp::VariableMetadata:
      readMetadata(R, Inst, *Object);
      break;
    case AuxOp::FunctionLinkage:
    case AuxOp::VariableLinkage:
      if (R.integer(Inst[FirstOperand]) == AvailableExternally &&
          !Object->isDeclaration())
        Object->setLinkage(GlobalValue::AvailableExternallyLinkage);
      break;
    }
  }
}

} // namespace spirv_bridge
