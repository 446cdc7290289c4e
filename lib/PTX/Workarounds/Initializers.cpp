// LLVM's NVPTX printer writes a vector's lanes without the padding behind them,
// which moves all that follows a vector of three. So it is shown no vector.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Passes.h"
#include "Support/Failure.h"
#include "Workarounds/Workarounds.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

bool holdsVector(Type *Ty) {
  return Ty->isVectorTy() || any_of(Ty->subtypes(), holdsVector);
}

/// Lists a constant's parts, with the bytes between them spelt out.
struct Flattener {
  void padTo(uint64_t Offset) {
    if (Offset > End)
      Parts.push_back(Constant::getNullValue(
          ArrayType::get(Type::getInt8Ty(M.getContext()), Offset - End)));
    End = Offset;
  }

  void add(Constant *C, uint64_t Offset) {
    const DataLayout &Layout = M.getDataLayout();
    Type *Ty = C->getType();
    if (C->isNullValue() || isa<UndefValue>(C))
      return;
    if (!holdsVector(Ty)) {
      padTo(Offset);
      Parts.push_back(C);
      End += Layout.getTypeAllocSize(Ty);
      return;
    }
    if (isa<ConstantExpr>(C))
      fail("a vector that is computed from an address cannot initialise a "
           "variable on NVIDIA GPUs");
    auto *Struct = dyn_cast<StructType>(Ty);
    for (unsigned Index = 0; Constant *Part = C->getAggregateElement(Index);
         ++Index)
      add(Part,
          Offset +
              (Struct ? Layout.getStructLayout(Struct)->getElementOffset(Index)
                      : Index * Layout.getTypeAllocSize(Part->getType())));
  }

  Module &M;
  SmallVector<Constant *> Parts;
  uint64_t End = 0;
};

} // namespace

void flattenInitializers(Module &M) {
  const DataLayout &Layout = M.getDataLayout();
  for (GlobalVariable &Variable : M.globals()) {
    Type *Ty = Variable.getValueType();
    if (!Variable.hasInitializer() || !holdsVector(Ty))
      continue;
    Flattener Flat{M};
    Flat.add(Variable.getInitializer(), 0);
    if (Flat.Parts.empty())
      continue;
    Flat.padTo(Layout.getTypeAllocSize(Ty));
    Variable.setAlignment(Layout.getPreferredAlign(&Variable));
    Variable.replaceInitializer(
        ConstantStruct::getAnon(Flat.Parts, /*Packed=*/true));
  }
}

} // namespace spirv_bridge::ptx
