// Builtin variables: where a work-item is in the launch and in the hardware.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Variables.h"
#include "Lowering.h"
#include "Passes.h"
#include "Warps/Lanes.h"
#include "Warps/Warps.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

using spv::BuiltIn;

/// The members of spirv_bridge_ptx_range.
enum class Member {
  Size,
  Offset,
  NumGroups,
  FirstGroup,
  FullGroup,
  Dimensions
};

class Geometry {
public:
  Geometry(Builder &B, bool HasRange)
      : B(B), SubGroups(B), HasRange(HasRange) {}
  /// Null for a variable of another kind.
  Value *inDimension(BuiltIn Variable, unsigned Dimension);
  Value *whole(BuiltIn Variable);

private:
  Value *wide(Value *V) { return B.CreateZExt(V, B.getInt64Ty()); }
  Value *special(StringRef Register, unsigned Dimension) {
    return wide(B.special(Register, Dimension));
  }
  Value *fromRange(Member Which, std::optional<unsigned> Dimension);
  Value *idWithoutOffset(unsigned Dimension);
  Value *hardwareThread();
  Value *laneMask(BuiltIn Variable);

  Builder &B;
  Layout SubGroups;
  bool HasRange;
};

Value *Geometry::fromRange(Member Which, std::optional<unsigned> Dimension) {
  StructType *Range = rangeType(B.getContext());
  Type *Ty = Range->getElementType(unsigned(Which));
  Value *Address = B.CreateStructGEP(Range, B.call(RangeGetter, B.getPtrTy()),
                                     unsigned(Which));
  if (Dimension) {
    Address = B.CreateConstInBoundsGEP2_32(Ty, Address, 0, *Dimension);
    Ty = Ty->getArrayElementType();
  }
  return wide(B.CreateLoad(Ty, Address));
}

Value *Geometry::idWithoutOffset(unsigned Dimension) {
  Value *Group = inDimension(BuiltIn::WorkgroupId, Dimension);
  Value *First = B.CreateNUWMul(
      Group, inDimension(BuiltIn::EnqueuedWorkgroupSize, Dimension));
  return B.CreateNUWAdd(First, special("tid", Dimension));
}

Value *Geometry::inDimension(BuiltIn Variable, unsigned Dimension) {
  switch (Variable) {
  case BuiltIn::LocalInvocationId:
    return special("tid", Dimension);
  case BuiltIn::WorkgroupSize:
    return special("ntid", Dimension);
  case BuiltIn::EnqueuedWorkgroupSize:
    return HasRange ? fromRange(Member::FullGroup, Dimension)
                    : special("ntid", Dimension);
  case BuiltIn::NumWorkgroups:
    return HasRange ? fromRange(Member::NumGroups, Dimension)
                    : special("nctaid", Dimension);
  case BuiltIn::WorkgroupId: {
    Value *Block = special("ctaid", Dimension);
    return HasRange
               ? B.CreateNUWAdd(Block, fromRange(Member::FirstGroup, Dimension))
               : Block;
  }
  case BuiltIn::GlobalSize: {
    if (HasRange)
      return fromRange(Member::Size, Dimension);
    Value *Blocks = special("nctaid", Dimension);
    return B.CreateNUWMul(Blocks, special("ntid", Dimension));
  }
  case BuiltIn::GlobalOffset:
    return HasRange ? fromRange(Member::Offset, Dimension) : B.getInt64(0);
  case BuiltIn::GlobalInvocationId: {
    Value *Id = idWithoutOffset(Dimension);
    return B.CreateNUWAdd(Id, inDimension(BuiltIn::GlobalOffset, Dimension));
  }
  default:
    return nullptr;
  }
}

/// The sub-groups of a warp have the ids that follow from its slot.
Value *Geometry::hardwareThread() {
  Value *Slot = B.call(SlotGetter, B.getInt32Ty());
  Value *First = B.CreateNUWMul(Slot, B.getInt32(WarpSize / SubGroups.Width));
  return B.CreateNUWAdd(
      First, B.CreateUDiv(SubGroups.firstLane(), B.getInt32(SubGroups.Width)));
}

Value *Geometry::laneMask(BuiltIn Variable) {
  Value *Below = SubGroups.bitsBelow();
  Value *Own = B.CreateAdd(Below, B.getInt32(1));
  Value *UpTo = B.CreateOr(Below, Own);
  switch (Variable) {
  case BuiltIn::SubgroupEqMask:
    return Own;
  case BuiltIn::SubgroupLtMask:
    return Below;
  case BuiltIn::SubgroupLeMask:
    return UpTo;
  default:
    return B.CreateXor(SubGroups.existingBits(),
                       Variable == BuiltIn::SubgroupGeMask ? Below : UpTo);
  }
}

Value *Geometry::whole(BuiltIn Variable) {
  if (isSubgroupMask(Variable))
    return laneMask(Variable);
  switch (Variable) {
  case BuiltIn::WorkDim:
    return fromRange(Member::Dimensions, std::nullopt);
  case BuiltIn::LocalInvocationIndex:
    return B.linearThreadId();
  case BuiltIn::GlobalLinearId: {
    Value *Id = idWithoutOffset(2);
    for (unsigned Dimension : {1, 0}) {
      Id = B.CreateMul(Id, inDimension(BuiltIn::GlobalSize, Dimension));
      Id = B.CreateAdd(Id, idWithoutOffset(Dimension));
    }
    return Id;
  }
  case BuiltIn::SubgroupSize:
    return SubGroups.size();
  case BuiltIn::SubgroupMaxSize:
    return B.getInt32(SubGroups.Width);
  case BuiltIn::NumSubgroups:
    return SubGroups.groupsFor(B.threadsInBlock());
  case BuiltIn::NumEnqueuedSubgroups: {
    Value *Threads = B.getInt64(1);
    for (unsigned Dimension : {0, 1, 2})
      Threads = B.CreateMul(
          Threads, inDimension(BuiltIn::EnqueuedWorkgroupSize, Dimension));
    return SubGroups.groupsFor(B.CreateTrunc(Threads, B.getInt32Ty()));
  }
  case BuiltIn::SubgroupId:
    return SubGroups.groupInBlock();
  case BuiltIn::SubgroupLocalInvocationId:
    return SubGroups.lane();
  // With one sub-device, the local id of revision 1 is the global one.
  case BuiltIn::SubDeviceIDINTEL:
    return B.getInt32(0);
  case BuiltIn::GlobalHWThreadIDINTEL:
    return hardwareThread();
  case BuiltIn::MaxHWThreadIDPerSubDeviceINTEL:
    return B.CreateNUWMul(countSlots(B),
                          B.getInt32(WarpSize / SubGroups.Width));
  default:
    return nullptr;
  }
}

Value *read(Builder &B, GlobalVariable &Input, bool HasRange) {
  BuiltIn Variable = *builtinVariable(Input.getName());
  Type *Ty = Input.getValueType();
  Geometry Launch(B, HasRange);
  Value *Result = Constant::getNullValue(Ty);
  auto *Vector = dyn_cast<FixedVectorType>(Ty);
  // Of a mask's four words, a warp fills the first.
  unsigned Lanes = Vector && !isSubgroupMask(Variable) ? 3 : 1;
  for (unsigned Lane = 0; Lane < Lanes; ++Lane) {
    Value *Part = Lanes == 1 ? Launch.whole(Variable)
                             : Launch.inDimension(Variable, Lane);
    if (!Part || !Ty->isIntOrIntVectorTy())
      fail("the builtin variable " + Input.getName() + " of type " +
           toString(*Ty) + " is not supported on NVIDIA GPUs");
    Part = B.CreateZExtOrTrunc(Part, Ty->getScalarType());
    Result = Vector ? B.CreateInsertElement(Result, Part, Lane) : Part;
  }
  return Result;
}

} // namespace

StructType *rangeType(LLVMContext &Context) {
  Type *Sizes = ArrayType::get(Type::getInt64Ty(Context), 3);
  Type *Word = Type::getInt32Ty(Context);
  return StructType::get(Sizes, Sizes, Sizes, Sizes, ArrayType::get(Word, 3),
                         Word);
}

uint32_t lowerWorkItems(Module &M, bool TakeRange) {
  uint32_t Facts = 0;
  SmallVector<GlobalVariable *> Inputs;
  for (GlobalVariable &Global : M.globals()) {
    std::optional<BuiltIn> Variable = builtinVariable(Global.getName());
    if (!Variable || !Global.isDeclaration())
      continue;
    Inputs.push_back(&Global);
    // A grid does not say how many of its dimensions were meant.
    TakeRange |= Variable == BuiltIn::WorkDim;
    if (!is_contained({BuiltIn::GlobalInvocationId, BuiltIn::GlobalSize,
                       BuiltIn::GlobalOffset, BuiltIn::GlobalLinearId,
                       BuiltIn::WorkDim},
                      *Variable))
      Facts |= SPIRV_BRIDGE_PTX_SEES_GROUPS;
  }
  replaceVariables(Inputs,
                   [&](IRBuilderBase &At, GlobalVariable &Input, Value *Lane) {
                     Builder B(&*At.GetInsertPoint());
                     Value *Whole = read(B, Input, TakeRange);
                     return Lane ? B.CreateExtractElement(Whole, Lane) : Whole;
                   });
  return Facts | (TakeRange ? SPIRV_BRIDGE_PTX_TAKES_RANGE : 0);
}

} // namespace spirv_bridge::ptx
