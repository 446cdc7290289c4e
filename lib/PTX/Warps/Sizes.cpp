// A sub-group is a warp, or a half or a quarter of one if its kernel asks for
// 16 or 8 work-items.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builder.h"
#include "Passes.h"
#include "Support/Failure.h"
#include "Warps/Warps.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

constexpr StringLiteral SizeAttribute = "spirv.sub-group-size";

unsigned requiredSize(const Function &Kernel) {
  const MDNode *Node = Kernel.getMetadata("intel_reqd_sub_group_size");
  // A size that is not positive names the device's own choice.
  int64_t Size =
      Node ? mdconst::extract<ConstantInt>(Node->getOperand(0))->getSExtValue()
           : 0;
  if (Size > 0 && !is_contained({8, 16, 32}, Size))
    fail(Kernel, "it requires sub-group size " + Twine(Size) +
                     ", but NVIDIA GPUs have 8, 16 and 32");
  return Size > 0 ? Size : WarpSize;
}

void setSize(Function &F, unsigned Size) {
  F.addFnAttr(SizeAttribute, utostr(Size));
}

/// Work starts as kernels of this size, which then call only copies.
void copyCallees(SmallVector<Function *> Work, unsigned Size) {
  DenseMap<Function *, Function *> Copies;
  while (!Work.empty()) {
    Function &Caller = *Work.pop_back_val();
    setSize(Caller, Size);
    for (Instruction &I : instructions(Caller)) {
      auto *Call = dyn_cast<CallInst>(&I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (!Callee || Callee->isDeclaration())
        continue;
      Function *&Copy = Copies[Callee];
      if (!Copy) {
        ValueToValueMapTy Unused;
        Copy = Work.emplace_back(CloneFunction(Callee, Unused));
      }
      Call->setCalledFunction(Copy);
    }
  }
}

} // namespace

void assignSubGroupSizes(Module &M) {
  MapVector<unsigned, SmallVector<Function *>> Kernels;
  for (Function &Kernel : make_filter_range(M, isKernel))
    Kernels[requiredSize(Kernel)].push_back(&Kernel);
  if (Kernels.empty())
    return;

  // The originals serve the kernels of the first size.
  for (Function &F : M)
    if (!F.isDeclaration())
      setSize(F, Kernels.front().first);
  for (auto &[Size, OfSize] : drop_begin(Kernels))
    copyCallees(OfSize, Size);
}

unsigned subGroupSize(const Function &F) {
  return F.getFnAttributeAsParsedInteger(SizeAttribute, WarpSize);
}

} // namespace spirv_bridge::ptx
