// Lowers samplers and the functions that read, write and measure images.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Lower.h"
#include "Support/Failure.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::ImageOperands;
using spv::Op;

/// The fields of a sampler's initializer.
constexpr unsigned SamplerNormalized = 0x1, SamplerAddressing = 0xE,
                   SamplerLinear = 0x20;

bool isTexelSuffix(StringRef Suffix) {
  return is_contained<StringRef>({"f", "h", "i", "ui"}, Suffix);
}

SPIRVBuiltin withTexelSign(Op Opcode, StringRef Suffix) {
  SPIRVBuiltin Builtin{Opcode};
  Builtin.HasUnsignedResult = Suffix == "ui";
  return Builtin;
}

Value *lowerSample(OpenCLCall &L) {
  CallInst *Sampled =
      L.spirv(Op::SampledImage, withKind(L.arg(0)->getType(), "SampledImage"),
              {L.arg(0), L.arg(1)});
  Operands Args = {
      Sampled, L.arg(2),
      L.word(L.size() == 5 ? ImageOperands::Grad : ImageOperands::Lod)};
  // OpenCL C pads the gradients of a 3D image to four components.
  for (const Operand &Level : L.operands(3))
    Args.push_back(lanesOf(Level.V->getType()) == 4 ? resize(L.B, Level.V, 3)
                                                    : Level.V);
  if (L.size() == 3)
    Args.push_back(ConstantFP::getZero(L.B.getFloatTy()));
  // The instruction has four components, also for a depth image.
  Type *Ty = L.resultType();
  Value *Texel = L.spirv(withTexelSign(Op::ImageSampleExplicitLod, L.Ending),
                         vectorOf(Ty->getScalarType(), 4), Args);
  return Ty->isVectorTy() ? Texel : L.B.CreateExtractElement(Texel, L.word(0));
}

} // namespace

Value *lowerSampler(OpenCLCall &L) {
  std::optional<uint64_t> Bits = L.constant(0);
  if (!Bits)
    fail(*L.Call, "a sampler's initializer must be a constant");
  bool IsLinear = *Bits & SamplerLinear;
  return L.spirv(L.Row.Opcode, L.resultType(),
                 {L.word((*Bits & SamplerAddressing) >> 1),
                  L.word(*Bits & SamplerNormalized), L.word(IsLinear)});
}

Value *lowerImageRead(OpenCLCall &L) {
  if (!isTexelSuffix(L.Ending))
    return nullptr;
  if (isOpaque(L.arg(1)->getType(), "Sampler"))
    return lowerSample(L);
  L.require(L.size() <= 3);
  Operands Args = {L.arg(0), L.number(1)};
  if (L.size() == 3)
    Args.append({L.word(L.image(0).IsMultisampled ? ImageOperands::Sample
                                                  : ImageOperands::Lod),
                 L.arg(2)});
  return L.spirv(withTexelSign(Op::ImageRead, L.Ending), L.resultType(), Args);
}

Value *lowerImageWrite(OpenCLCall &L) {
  if (!isTexelSuffix(L.Ending))
    return nullptr;
  Operands Args = {L.arg(0), L.arg(1), L.arg(L.size() - 1)};
  if (L.size() == 4)
    Args.append({L.word(ImageOperands::Lod), L.arg(2)});
  return L.spirv(withTexelSign(Op::ImageWrite, L.Ending), L.resultType(), Args);
}

Value *lowerImageSize(OpenCLCall &L) {
  ImageType Image = L.image(0);
  Type *Ty = L.resultType();
  unsigned Lanes = Image.extents() + Image.IsArrayed;
  Type *SizesTy = vectorOf(Ty->getScalarType(), Lanes);
  Value *Sizes =
      Image.Dim == spv::Dim::Buffer || Image.IsMultisampled
          ? L.spirv(Op::ImageQuerySize, SizesTy, {L.arg(0)})
          : L.spirv(Op::ImageQuerySizeLod, SizesTy, {L.arg(0), L.word(0)});
  if (!Ty->isVectorTy()) {
    unsigned Lane = L.Row.Detail.value_or(Image.extents());
    L.require(Lane < Lanes);
    return Lanes == 1 ? Sizes : L.B.CreateExtractElement(Sizes, L.word(Lane));
  }
  L.require(Image.extents() > 1);
  if (Image.extents() == 2)
    return resize(L.B, Sizes, 2);
  return L.B.CreateShuffleVector(Sizes, Constant::getNullValue(SizesTy),
                                 {0, 1, 2, int(Lanes)});
}

} // namespace spirv_bridge
