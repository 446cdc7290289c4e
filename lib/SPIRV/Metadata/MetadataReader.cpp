// Routes the reader's hooks to the topics of this folder.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Metadata/MetadataReader.h"
#include "Metadata/Annotations.h"
#include "Metadata/Loops.h"
#include "Metadata/Topics.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

class Router final : public MetadataReader {
public:
  explicit Router(Reader &R) : R(R) {}

  void decorateGlobal(GlobalVariable &GV, Id Variable) override {
    readProperties(R, GV, Variable);
    // The list would keep a builtin variable from becoming calls.
    if (!R.decoration(Variable, spv::Decoration::BuiltIn))
      Annotations.annotateGlobal(GV, Variable);
    if (MDNode *List = decorationList(Variable))
      GV.setMetadata(DecorationsKind, List);
  }

  void decorateFunction(Function &F, Id Function,
                        ArrayRef<Id> Params) override {
    readParameters(R, F, Params);
    readProperties(R, F, Function, Params);
    Annotations.annotateGlobal(F, Function);
  }

  Value *decorateValue(spv::Instruction Inst, Value *V) override {
    if (auto *I = dyn_cast<Instruction>(V))
      decorateInstruction(Inst, *I);
    return Annotations.annotateValue(Inst, V);
  }

  void readMemoryOperands(Instruction &I,
                          std::span<const Word> Operands) override {
    Aliasing.readMemoryOperands(I, Operands);
  }

  Value *readCall(spv::Instruction Inst) override {
    return Inst.opcode() == Op::AsmCallINTEL ? readAssemblyCall(R, Inst)
                                             : Annotations.readRegister(Inst);
  }

  void readLoopControl(spv::Instruction Inst, Instruction &Branch) override {
    Loops.readControl(Inst, Branch);
  }

  void finishFunction(Function &) override {
    Loops.finishFunction();
    Annotations.finishFunction();
  }

  void finish() override {
    Annotations.finish();
    readExecutionModes(R);
    if (R.Opts.PreserveAuxData)
      readAuxData(R);
  }

private:
  /// Only SPIR-V friendly IR has these lists.
  MDNode *decorationList(Id Target) {
    if (R.Opts.Env != TargetEnv::SPIRVFriendly)
      return nullptr;
    MDNode *List = readDecorationList(R, Target);
    return List->getNumOperands() ? List : nullptr;
  }

  void decorateInstruction(spv::Instruction Inst, Instruction &I);

  Reader &R;
  AliasScopeReader Aliasing{R};
  AnnotationReader Annotations{R};
  LoopReader Loops{R};
};

void Router::decorateInstruction(spv::Instruction Inst, Instruction &I) {
  Id Result = Inst[2];
  for (const Decoration &Each : R.decorations(Result)) {
    switch (Each.Kind) {
    case spv::Decoration::AliasScopeINTEL:
    case spv::Decoration::NoAliasINTEL:
      Aliasing.readDecoration(I, Each);
      break;
    case spv::Decoration::FPMaxErrorDecorationINTEL:
      readMaxError(I, Each[0]);
      break;
    case spv::Decoration::ArgumentAttributeINTEL:
      if (Inst.opcode() == Op::FunctionPointerCallINTEL && isa<CallInst>(I))
        readArgumentAttribute(R, Inst, cast<CallInst>(I), Each);
      break;
    default:
      break;
    }
  }
  if (MDNode *List = decorationList(Result))
    I.setMetadata(DecorationsKind, List);
}

} // namespace

std::unique_ptr<MetadataReader> MetadataReader::create(Reader &R) {
  return std::make_unique<Router>(R);
}

} // namespace spirv_bridge
