// Lowers ND-ranges, and the functions that enqueue a block or ask about one.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Lower.h"
#include "Support/AddressSpaces.h"
#include "Support/Failure.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// Clang's functions for blocks are internal, and take the literal first.
bool isBlock(const Function &F) {
  return F.hasLocalLinkage() &&
         F.getName().rtrim("_.0123456789").ends_with("_block_invoke") &&
         F.arg_size() > unsigned(F.hasStructRetAttr()) &&
         F.getArg(F.hasStructRetAttr())->getType() ==
             PointerType::get(F.getContext(), addrspace::Generic);
}

bool callsIndirectly(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    return isa<CallBase>(I) && cast<CallBase>(I).isIndirectCall();
  });
}

/// Appends Invoke, Param, Param Size and Param Align, from the kernel at Index
/// and the block literal after it.
void addBlock(OpenCLCall &L, unsigned Index, Operands &Args) {
  auto *Invoke =
      dyn_cast<Function>(L.arg(Index)->stripPointerCastsAndAliases());
  if (!Invoke)
    fail(*L.Call, "the block to enqueue must be known at compile time");
  Value *Block = L.arg(Index + 1);
  Args.append({Invoke, Block});

  const DataLayout &Layout = L.module().getDataLayout();
  Value *Literal = Block->stripPointerCasts();
  Type *Ty = nullptr;
  if (auto *Local = dyn_cast<AllocaInst>(Literal))
    Ty = Local->getAllocatedType();
  else if (auto *Global = dyn_cast<GlobalVariable>(Literal))
    Ty = Global->getValueType();
  if (Ty && Ty->isSized()) {
    Args.append({L.word(Layout.getTypeAllocSize(Ty).getFixedValue()),
                 L.word(Literal->getPointerAlignment(Layout).value())});
    return;
  }
  // Every literal starts with its size and alignment.
  Type *Word = L.B.getInt32Ty();
  for (unsigned Field : {0, 1})
    Args.push_back(
        L.B.CreateLoad(Word, L.B.CreateConstGEP1_32(Word, Block, Field)));
}

} // namespace

Value *lowerNDRange(OpenCLCall &L) {
  Type *Range = L.Call->getParamStructRetType(0);
  if (!Range || !is_contained<StringRef>({"1D", "2D", "3D"}, L.Ending))
    return nullptr;
  unsigned Dimensions = L.Ending[0] - '0';
  Operands Sizes;
  for (unsigned Index = 1; Index < L.size(); ++Index)
    Sizes.push_back(
        Dimensions == 1
            ? L.integer(Index)
            : L.B.CreateLoad(ArrayType::get(L.sizeType(), Dimensions),
                             L.pointer(Index).V));
  // OpenCL C has the offset first, if at all; SPIR-V has it last.
  if (Sizes.size() == 3)
    std::rotate(Sizes.begin(), Sizes.begin() + 1, Sizes.end());
  Sizes.resize(3, Constant::getNullValue(Sizes[0].V->getType()));
  Sizes.insert(Sizes.begin(), L.operand(0).pointingTo(Range));
  return L.spirv(L.Row.Opcode, L.resultType(), Sizes);
}

Value *lowerEnqueue(OpenCLCall &L) {
  bool HasEvents = L.Name.contains("events");
  Operands Args = {L.arg(0), L.arg(1), L.arg(2)};
  Args.push_back(HasEvents ? L.arg(3) : L.word(0));
  for (unsigned Index : {4, 5})
    Args.push_back(
        HasEvents ? L.arg(Index)
                  : Constant::getNullValue(L.B.getPtrTy(addrspace::Generic)));
  unsigned Block = HasEvents ? 6 : 3;
  addBlock(L, Block, Args);
  if (L.size() > Block + 2) {
    constexpr uint64_t MaxParameters = 255;
    std::optional<uint64_t> Count = L.constant(Block + 2);
    L.require(Count && *Count <= MaxParameters);
    // Drivers expect the address of each local size, in one array.
    Type *Sizes = ArrayType::get(L.sizeType(), *Count);
    for (unsigned Index = 0; Index < *Count; ++Index)
      Args.push_back(
          Operand(L.B.CreateConstGEP2_32(Sizes, L.arg(Block + 3), 0, Index))
              .pointingTo(L.sizeType()));
  }
  return L.spirv(L.Row.Opcode, L.resultType(), Args);
}

void clearBlockAddresses(Module &M) {
  SmallVector<Function *, 4> Blocks;
  for (Function &F : M)
    if (isBlock(F))
      Blocks.push_back(&F);
  if (Blocks.empty() || any_of(M, callsIndirectly))
    return;
  for (Function *F : Blocks)
    F->replaceUsesWithIf(Constant::getNullValue(F->getType()), [](Use &U) {
      auto *Call = dyn_cast<CallBase>(U.getUser());
      return !Call || !Call->isCallee(&U);
    });
}

Value *lowerKernelQuery(OpenCLCall &L) {
  Operands Args;
  if (L.size() == 3)
    Args.push_back(L.arg(0));
  addBlock(L, L.size() - 2, Args);
  return L.spirv(L.Row.Opcode, L.resultType(), Args);
}

} // namespace spirv_bridge
