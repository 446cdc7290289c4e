// Routes the writer's hooks to the topics of this folder.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Metadata/MetadataWriter.h"
#include "Support/Failure.h"
#include "Writer/Writer.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

class Router final : public MetadataWriter {
public:
  explicit Router(Writer &W) : W(W) {
    W.B.emit(Section::Sources, Op::Source, spv::SourceLanguage::Unknown, 0);
  }
  void decorateGlobal(const GlobalVariable &, Id) override {}
  void decorateFunction(const Function &, Id, ArrayRef<Id>) override {}
  void describeKernel(const Function &, Id EntryPoint,
                      bool ContractionOff) override {
    if (ContractionOff)
      W.B.emit(Section::ExecutionModes, Op::ExecutionMode, EntryPoint,
               spv::ExecutionMode::ContractionOff);
  }
  void beginFunction(Function &) override {}
  void beforeBranch(const BasicBlock &) override {}
  void decorateInstruction(const Instruction &, Id) override {}
  void addMemoryOperands(const Instruction &, spv::MemoryAccess &,
                         Words &) override {}
  void writeCall(const CallInst &Call) override {
    fail(Call, "annotations and inline assembly are not supported");
  }
  void finish() override {}

private:
  Writer &W;
};

} // namespace

void prepareMetadata(Module &, const WriteOptions &) {}
void prepareLoops(Module &, const WriteOptions &) {}

std::unique_ptr<MetadataWriter> MetadataWriter::create(Writer &W) {
  return std::make_unique<Router>(W);
}

} // namespace spirv_bridge
