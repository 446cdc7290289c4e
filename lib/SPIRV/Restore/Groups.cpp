// Restores the copies and block accesses of groups, and motion estimation.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Restore/Families.h"
#include "Support/AddressSpaces.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Op;

/// "_us4" for four shorts; empty for a width that block functions lack.
std::optional<std::string> blockSuffix(const Type *Ty, StringRef ForInts) {
  if (!Ty->isIntOrIntVectorTy())
    return std::nullopt;
  switch (Ty->getScalarSizeInBits()) {
  case 8:
    return "_uc" + lanesSuffix(Ty);
  case 16:
    return "_us" + lanesSuffix(Ty);
  case 32:
    return ForInts.str() + lanesSuffix(Ty);
  case 64:
    return "_ul" + lanesSuffix(Ty);
  default:
    return std::nullopt;
  }
}

/// The functions count in elements, of which there are at most 8 or 16.
Value *restoreBlockPrefetch(Restoration &R) {
  uint64_t Bytes = R.constant(1).value_or(0);
  if (!isPowerOf2_64(Bytes) || Bytes > 64)
    return nullptr;
  unsigned Width = Bytes <= 16 ? 1 : Bytes / 8;
  Type *Element = R.B.getIntNTy(8 * Width);
  return R.call("intel_sub_group_block_prefetch" +
                    *blockSuffix(vectorOf(Element, Bytes / Width), "_ui"),
                R.resultType(),
                R.pointer(0).pointingTo(Element).asConst().asUnsigned());
}

/// All else is unsigned.
bool isSignedMotionOperand(Op Opcode, unsigned Index) {
  switch (Opcode) {
  case Op::SubgroupAvcImeSetSingleReferenceINTEL:
  case Op::SubgroupAvcImeAdjustRefOffsetINTEL:
    return Index == 0;
  case Op::SubgroupAvcImeSetDualReferenceINTEL:
    return Index <= 1;
  case Op::SubgroupAvcImeRefWindowSizeINTEL:
    return Index == 1;
  default:
    return false;
  }
}

} // namespace

Value *restoreAsyncCopy(Restoration &R) {
  auto Copies = [&](unsigned To, unsigned From) {
    return R.addressSpace(1) == To && R.addressSpace(2) == From;
  };
  if (R.constant(0) != spv::Word(spv::Scope::Workgroup) ||
      !(Copies(addrspace::Local, addrspace::Global) ||
        Copies(addrspace::Global, addrspace::Local)))
    return nullptr;
  bool IsUntyped = R.Opcode == Op::UntypedGroupAsyncCopyKHR;
  Type *Element = R.pointer(1).pointee();
  if (IsUntyped) {
    uint64_t Bytes = R.constant(3).value_or(0);
    if (!isPowerOf2_64(Bytes) || Bytes > 128)
      return nullptr;
    unsigned Width = Bytes <= 16 ? 1 : 8;
    Element = vectorOf(R.B.getIntNTy(8 * Width), Bytes / Width);
  }
  if (!Element || !isOpenCLNumber(Element))
    return nullptr;
  unsigned Count = 3 + IsUntyped;
  return R.call("async_work_group_strided_copy", R.resultType(),
                {R.pointer(1).pointingTo(Element).asUnsigned(),
                 R.pointer(2).pointingTo(Element).asUnsigned().asConst(),
                 R.asSize(Count), R.asSize(Count + 1), R.operand(Count + 2)});
}

Value *restoreBlockIO(Restoration &R) {
  if (R.Opcode == Op::SubgroupBlockPrefetchINTEL)
    return restoreBlockPrefetch(R);
  bool Reads = !R.resultType()->isVoidTy();
  bool IsMedia = R.Opcode == Op::SubgroupImageMediaBlockReadINTEL ||
                 R.Opcode == Op::SubgroupImageMediaBlockWriteINTEL;
  Type *Data = Reads ? R.resultType() : R.arg(R.size() - 1)->getType();
  std::optional<std::string> Suffix = blockSuffix(Data, IsMedia ? "_ui" : "");
  if (!Suffix)
    return nullptr;
  Operands Args = R.operands();
  if (R.arg(0)->getType()->isPointerTy()) {
    Args[0] = Args[0].pointingTo(Data->getScalarType()).asUnsigned();
    Args[0].Param.IsConst = Reads;
  }
  if (!Reads)
    Args.back().Param.IsUnsigned = true;
  if (IsMedia)
    std::rotate(Args.begin(), Args.begin() + 1, Args.end());
  return R.call(Twine("intel_sub_group_") + (IsMedia ? "media_" : "") +
                    (Reads ? "block_read" : "block_write") + *Suffix,
                R.resultType(), Args);
}

Value *restoreMotionEstimation(Restoration &R, StringRef Name) {
  Operands Args;
  Value *Sampler = nullptr;
  for (auto [Index, Arg] : enumerate(R.operands())) {
    if (isOpaque(Arg.V->getType(), "VmeImageINTEL")) {
      CallInst *Pairing = asPairing(Arg.V);
      if (!Pairing)
        return nullptr;
      Args.push_back(Pairing->getArgOperand(0));
      Sampler = Pairing->getArgOperand(1);
      continue;
    }
    // The sampler comes before the payload.
    if (Sampler && Arg.V->getType()->isTargetExtTy())
      Args.push_back(std::exchange(Sampler, nullptr));
    Args.push_back(Arg.asUnsigned(!isSignedMotionOperand(R.Opcode, Index)));
  }
  return R.call("intel_sub_group_avc_" + Name, R.resultType(), Args);
}

} // namespace spirv_bridge
