// Routes the reader's hooks to the topics of this folder.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Metadata/MetadataReader.h"
#include "Metadata/Annotations.h"
#include "Metadata/Loops.h"
#include "Metadata/Topics.h"
#include "Metadata/Volatile.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// IR has no other words for how the host reaches a variable.
bool isForHost(const Decoration &Each) {
  using enum spv::Decoration;
  return is_contained({HostAccessINTEL, ImplementInCSRINTEL,
                       ImplementInRegisterMapINTEL, InitModeINTEL,
                       LegacyHostAccessINTEL, LegacyInitModeINTEL},
                      Each.Kind);
}

class Router final : public MetadataReader {
public:
  explicit Router(Reader &R) : R(R) {}

  void decorateGlobal(GlobalVariable &GV, Id Variable) override {
    readProperties(R, GV, Variable);
    Volatile.note(GV, Variable);
    // The list would keep a builtin variable from becoming calls.
    if (!R.decoration(Variable, spv::Decoration::BuiltIn))
      Annotations.annotateGlobal(GV, Variable);
    if (MDNode *List = decorationList(Variable))
      GV.setMetadata(DecorationsKind, List);
    else if (any_of(R.decorations(Variable), isForHost))
      GV.setMetadata(DecorationsKind, readDecorationList(R, Variable));
  }

  void decorateFunction(Function &F, Id Function,
                        ArrayRef<Id> Params) override {
    readParameters(R, F, Params);
    for (auto [Arg, Param] : zip(F.args(), Params))
      Volatile.note(Arg, Param);
    readProperties(R, F, Function, Params);
    Annotations.annotateGlobal(F, Function);
  }

  Value *decorateValue(spv::Instruction Inst, Value *V) override {
    if (auto *I = dyn_cast<Instruction>(V))
      decorateInstruction(Inst, *I);
    Volatile.note(*V, Inst[2]);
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
    Volatile.finish();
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
  VolatileReader Volatile{R};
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
