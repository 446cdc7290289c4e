// Restores the functions that read, write and measure images.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Restore/Families.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::ImageOperands;
using spv::Op;

/// Nothing if the mask at Index has bits that OpenCL C cannot say.
std::optional<ImageOperands> maskAt(const Restoration &R, unsigned Index) {
  using enum ImageOperands;
  constexpr ImageOperands Known =
      Lod | Grad | Sample | SignExtend | ZeroExtend | Nontemporal;
  uint64_t Mask = Index < R.size() ? R.constant(Index).value_or(-1) : 0;
  if (Mask & ~uint64_t(Known))
    return std::nullopt;
  return ImageOperands(Mask);
}

bool isUnsigned(const Restoration &R, ImageOperands Mask) {
  return R.Builtin.HasUnsignedResult ||
         spv::hasAny(Mask, ImageOperands::ZeroExtend);
}

StringRef texelSuffix(const Type *Ty, bool IsUnsigned) {
  if (Ty->isIntOrIntVectorTy())
    return IsUnsigned ? "ui" : "i";
  return Ty->getScalarType()->isHalfTy() ? "h" : "f";
}

/// OpenCL C has four components for a position in three dimensions.
Value *padded(Restoration &R, Value *Position) {
  return lanesOf(Position->getType()) == 3 ? resize(R.B, Position, 4)
                                           : Position;
}

/// Level 0 is the default, and the only one without cl_khr_mipmap_image.
Operands levelOperands(const Restoration &R, ImageOperands Mask,
                       unsigned First) {
  if (spv::hasAny(Mask, ImageOperands::Lod) && R.size() == First + 1)
    if (auto *Level = dyn_cast<Constant>(R.arg(First));
        Level && Level->isZeroValue())
      return {};
  return R.operands(First);
}

/// The size at the first level of detail, without the array's.
Value *extentsOf(Restoration &R, const ImageType &Image) {
  Type *Int = R.B.getInt32Ty();
  if (Image.extents() == 1)
    return R.call("get_image_width", Int, {R.arg(0)});
  return R.call("get_image_dim", vectorOf(Int, Image.extents() == 2 ? 2 : 4),
                {R.arg(0)});
}

} // namespace

CallInst *asPairing(Value *V) {
  auto *Call = dyn_cast<CallInst>(V);
  if (!Call || Call->arg_size() != 2)
    return nullptr;
  StringRef Name = unmangledName(Call->getCalledOperand()->getName());
  return Name == "__spirv_SampledImage" || Name == "__spirv_VmeImageINTEL"
             ? Call
             : nullptr;
}

Value *restoreImage(Restoration &R) {
  CallInst *Pairing = asPairing(R.arg(0));
  return Pairing ? Pairing->getArgOperand(0) : nullptr;
}

Value *restoreImageRead(Restoration &R) {
  std::optional<ImageOperands> Mask = maskAt(R, 2);
  CallInst *Pairing = asPairing(R.arg(0));
  if (!Mask || (R.Opcode == Op::ImageSampleExplicitLod && !Pairing))
    return nullptr;
  Operands Args = {R.arg(0)};
  if (Pairing)
    Args = {Pairing->getArgOperand(0), Pairing->getArgOperand(1)};
  Args.push_back(padded(R, R.arg(1)));
  for (const Operand &Level : levelOperands(R, *Mask, 3))
    Args.push_back(padded(R, Level.V));

  // A depth image gives one component and any other four, whatever is asked.
  Type *Ty = R.resultType();
  R.require(Ty->isIntOrIntVectorTy() || Ty->isFPOrFPVectorTy());
  bool IsDepth = R.image(0).IsDepth;
  Value *Texel = R.call("read_image" + texelSuffix(Ty, isUnsigned(R, *Mask)),
                        vectorOf(Ty->getScalarType(), IsDepth ? 1 : 4), Args);
  if (Ty->isVectorTy())
    return IsDepth
               ? R.B.CreateInsertElement(PoisonValue::get(Ty), Texel, R.word(0))
               : resize(R.B, Texel, lanesOf(Ty));
  return IsDepth ? Texel : R.B.CreateExtractElement(Texel, R.word(0));
}

Value *restoreImageWrite(Restoration &R) {
  std::optional<ImageOperands> Mask = maskAt(R, 3);
  if (!Mask)
    return nullptr;
  bool IsUnsigned = isUnsigned(R, *Mask) || R.asMangled(2).Param.IsUnsigned;
  Operands Args = {R.arg(0), padded(R, R.arg(1))};
  Args.append(levelOperands(R, *Mask, 4));
  Args.push_back(R.operand(2).asUnsigned(IsUnsigned));
  return R.call("write_image" + texelSuffix(R.arg(2)->getType(), IsUnsigned),
                R.resultType(), Args);
}

Value *restoreImageSize(Restoration &R) {
  ImageType Image = R.image(0);
  Type *Ty = R.resultType();
  unsigned Lanes = Image.extents() + Image.IsArrayed;
  R.require(Ty->isIntOrIntVectorTy() && lanesOf(Ty) == Lanes);

  Value *Sizes = extentsOf(R, Image);
  Sizes = R.B.CreateZExtOrTrunc(
      Sizes, Sizes->getType()->getWithNewType(Ty->getScalarType()));
  if (R.size() > 1 && R.constant(1) != 0U) {
    // Each level halves the one before, down to one texel.
    Value *Level = R.B.CreateZExtOrTrunc(R.integer(1), Ty->getScalarType());
    if (Sizes->getType()->isVectorTy())
      Level = R.B.CreateVectorSplat(lanesOf(Sizes->getType()), Level);
    Sizes = R.B.CreateLShr(Sizes, Level);
    Sizes = R.B.CreateSelect(R.B.CreateIsNull(Sizes),
                             ConstantInt::get(Sizes->getType(), 1), Sizes);
  }
  if (Sizes->getType()->isVectorTy())
    Sizes = resize(R.B, Sizes, Lanes);
  else if (Image.IsArrayed)
    Sizes = R.B.CreateInsertElement(PoisonValue::get(Ty), Sizes, R.word(0));
  if (!Image.IsArrayed)
    return Sizes;
  Value *Layers = R.call("get_image_array_size", R.sizeType(), {R.arg(0)});
  return R.B.CreateInsertElement(
      Sizes, R.B.CreateZExtOrTrunc(Layers, Ty->getScalarType()),
      R.word(Lanes - 1));
}

} // namespace spirv_bridge
