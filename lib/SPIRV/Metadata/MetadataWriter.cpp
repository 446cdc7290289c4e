// Routes the writer's hooks to the topics of this folder.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Metadata/MetadataWriter.h"
#include "Metadata/Annotations.h"
#include "Metadata/Loops.h"
#include "Metadata/Topics.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

class Router final : public MetadataWriter {
public:
  explicit Router(Writer &W);

  void decorateGlobal(const GlobalVariable &GV, Id Variable) override {
    decorateObject(GV, Variable);
    writeProperties(W, GV, Variable);
  }

  void decorateFunction(const Function &F, Id Function,
                        ArrayRef<Id> Params) override {
    decorateObject(F, Function);
    writeProperties(W, F, Function, Params);
    writeParameters(W, F, Params);
    writeRegisterRequest(W, F, Function);
  }

  void describeKernel(const Function &F, Id EntryPoint,
                      bool ContractionOff) override {
    writeExecutionModes(W, F, EntryPoint, ListedModes.lookup(&F),
                        ContractionOff);
    if (W.Opts.PreserveKernelArgTypes)
      writeKernelArgTypes(W, F);
  }

  void beginFunction(Function &F) override { Loops.beginFunction(F); }
  void beforeBranch(const BasicBlock &BB) override { Loops.beforeBranch(BB); }
  void decorateInstruction(const Instruction &I, Id Result) override;

  void addMemoryOperands(const Instruction &I, spv::MemoryAccess &Mask,
                         Words &Params) override {
    if (AllowsAliasing)
      Aliasing.addMemoryOperands(I, Mask, Params);
  }

  void writeCall(const CallInst &Call) override {
    if (Call.isInlineAsm())
      Assembly.writeCall(Call);
    else
      writeAnnotationCall(W, Call);
  }

  void finish() override { writeAuxData(W, Preserved.getArrayRef()); }

private:
  void decorateObject(const GlobalObject &Object, Id Target);

  Writer &W;
  LoopWriter Loops{W};
  AliasScopeWriter Aliasing{W.B};
  AssemblyWriter Assembly{W};

  const bool AllowsAliasing = W.B.allows(spv::Decoration::AliasScopeINTEL);
  const bool AllowsMaxError =
      W.B.allows(spv::Decoration::FPMaxErrorDecorationINTEL);
  const unsigned DecorationsKindId = W.M.getMDKindID(DecorationsKind);
  const unsigned MaxErrorKindId = W.M.getMDKindID(MaxErrorName);

  DenseMap<const Function *, SmallVector<const MDNode *, 2>> ListedModes;
  /// Those that get auxiliary data.
  SetVector<const GlobalObject *> Preserved;
};

Router::Router(Writer &W) : W(W) {
  writeSource(W);
  if (const NamedMDNode *List = W.M.getNamedMetadata(ExecutionModesName))
    for (const MDNode *Node : List->operands())
      if (Node->getNumOperands())
        if (auto *Kernel =
                mdconst::dyn_extract_or_null<Function>(Node->getOperand(0)))
          ListedModes[Kernel].push_back(Node);
}

void Router::decorateObject(const GlobalObject &Object, Id Target) {
  if (W.Opts.PreserveAuxData && !Object.getName().starts_with("llvm."))
    Preserved.insert(&Object);
  if (!Object.hasMetadata())
    return;
  if (const MDNode *List = Object.getMetadata(DecorationsKindId))
    writeDecorationList(W, *List, Object, Target);
  writeAnnotations(W, Object, Target);
}

void Router::decorateInstruction(const Instruction &I, Id Result) {
  if (!Result)
    return;
  if (const MDNode *List = I.getMetadata(DecorationsKindId))
    writeDecorationList(W, *List, I, Result);
  if (AllowsAliasing && I.hasMetadataOtherThanDebugLoc())
    Aliasing.decorate(I, Result);
  if (AllowsMaxError && I.getType()->isFPOrFPVectorTy())
    writeMaxError(W, I, I.getMetadata(MaxErrorKindId), Result);
  if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->isIndirectCall())
    writeArgumentAttributes(W, *Call, Result);
}

} // namespace

std::unique_ptr<MetadataWriter> MetadataWriter::create(Writer &W) {
  return std::make_unique<Router>(W);
}

} // namespace spirv_bridge
