// Refuses a kernel by the name of the feature that it uses and we lack. This
// reads the binary, as much that a module says leaves no trace in IR.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Features.h"
#include "Binary/BinaryModule.h"
#include "Module/Slicer.h"
#include "Passes.h"
#include "Support/Failure.h"
#include "spirv-bridge/Binary.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

using spv::Op;
using spv::OperandKind;

class Refusals {
public:
  /// A capability is a module's, so what counts is the tokens that need it.
  explicit Refusals(const spv::BinaryModule &Binary) {
    for (spv::Instruction Inst : Binary)
      add(Inst);
  }

  SmallSetVector<StringRef, 2> Names;

private:
  void add(Feature::Token Used) {
    if (!Seen.insert(uint64_t(Used.Kind) << 32 | Used.Value).second)
      return;
    if (const Feature *Row = featureOf(Used); Row && Row->Is == Fate::Refused)
      Names.insert(Row->Name);
  }

  void add(spv::Instruction Inst) {
    add(Inst.opcode());
    switch (Inst.opcode()) {
    case Op::ExecutionMode:
    case Op::ExecutionModeId:
      return add({OperandKind::ExecutionMode, Inst[2]});
    case Op::Decorate:
    case Op::DecorateId:
    case Op::DecorateString:
      return add({OperandKind::Decoration, Inst[2]});
    case Op::MemberDecorate:
    case Op::MemberDecorateString:
      return add({OperandKind::Decoration, Inst[3]});
    case Op::TypeFloat:
      if (Inst.size() > 3)
        add({OperandKind::FPEncoding, Inst[3]});
      return;
    default:
      // The reader refuses the memory operands that the table does.
      return;
    }
  }

  DenseSet<uint64_t> Seen;
};

} // namespace

void checkFeatures(const spv::BinaryModule &Binary,
                   ArrayRef<std::string> Kernels) {
  if (Refusals(Binary).Names.empty())
    return;
  // Only what the kernels reach counts.
  spv::Slicer Module(asBytes({Binary.words().data(), Binary.words().size()}));
  SmallVector<std::string_view> Wanted(Kernels.begin(), Kernels.end());
  if (Wanted.empty())
    for (spv::Instruction Entry : Module.index().entryPoints())
      Wanted.push_back(Entry.string(3));
  for (std::string_view Kernel : Wanted) {
    std::vector<spv::Word> Words =
        Module.cut({&Kernel, 1}, spv::Notes::Drop).words();
    Refusals Found{spv::BinaryModule(asBytes(Words))};
    if (!Found.Names.empty())
      fail("kernel '" + Twine(Kernel) +
           "' uses what is not supported on NVIDIA GPUs: " +
           join(Found.Names, "; "));
  }
}

} // namespace spirv_bridge::ptx
