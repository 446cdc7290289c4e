// Routes the reader's hooks to the topics of this folder.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Metadata/MetadataReader.h"
#include "Support/Failure.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

class Router final : public MetadataReader {
public:
  void decorateGlobal(GlobalVariable &, spv::Id) override {}
  void decorateFunction(Function &, spv::Id, ArrayRef<spv::Id>) override {}
  Value *decorateValue(spv::Instruction, Value *V) override { return V; }
  void readMemoryOperands(Instruction &, std::span<const spv::Word>) override {}
  Value *readCall(spv::Instruction) override {
    fail("inline assembly and FPGA registers are not supported");
  }
  void readLoopControl(spv::Instruction, Instruction &) override {}
  void finishFunction(Function &) override {}
  void finish() override {}
};

} // namespace

std::unique_ptr<MetadataReader> MetadataReader::create(Reader &) {
  return std::make_unique<Router>();
}

} // namespace spirv_bridge
