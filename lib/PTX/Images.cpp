// Images and samplers. An image becomes the address of its description, and a
// sampler its bits. Addressing and filtering are code, by the formulas of
// OpenCL's "Image Addressing and Filtering", since a kernel may pair any image
// with any sampler while a CUDA texture has its own. A constant sampler folds.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "IR/AddressSpaces.h"
#include "IR/Signatures.h"
#include "Lowering.h"
#include "Module/ImageFormats.h"
#include "Passes.h"
#include "Support/AddressSpaces.h"
#include "Texels.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

constexpr StringLiteral SamplerMaker = "__translate_sampler_initializer";
constexpr unsigned LayerAxis = 2;

/// What an image's type says.
struct Shape {
  unsigned Dimensions = 0;
  bool IsArray = false, IsReadOnly = false;
};

Shape shapeOf(const Function &Builtin, const TargetExtType &Ty) {
  enum : uint8_t { Dim, Depth, Arrayed, Multisampled, Access = 6 };
  const auto Kind = spv::Dim(Ty.getIntParameter(Dim));
  const bool IsBuffer = Kind == spv::Dim::Buffer;
  const Shape Found{IsBuffer ? 1 : unsigned(Kind) + 1,
                    Ty.getIntParameter(Arrayed) != 0,
                    spv::AccessQualifier(Ty.getIntParameter(Access)) ==
                        spv::AccessQualifier::ReadOnly};
  if (Ty.getIntParameter(Depth) == 1 || Ty.getIntParameter(Multisampled) != 0 ||
      Found.Dimensions + Found.IsArray > 3)
    fail(*Builtin.user_back(), "not supported on NVIDIA GPUs: depth, "
                               "multisampled and cube images");
  return Found;
}

/// One read through a sampler.
class Sampling {
public:
  Sampling(Builder &B, Shape Is, bool AsFloats, ArrayRef<Value *> Args)
      : B(B), Is(Is), AsFloats(AsFloats), Image(B, Args[0]), Sampler(Args[1]),
        Coordinates(Args.drop_front(2)) {}

  Value *read() {
    // OpenCL filters neither integers nor at integer coordinates.
    if (!AsFloats || Coordinates[0]->getType()->isIntegerTy())
      return nearest();
    return either(
        B, has(images::LinearFilter), [&] { return linear(); },
        [&] { return nearest(); });
  }

private:
  Value *has(unsigned Bit) {
    return B.CreateIsNotNull(B.CreateAnd(Sampler, Bit));
  }
  Value *addresses(unsigned Mode) {
    return B.CreateICmpEQ(B.CreateAnd(Sampler, images::AddressingBits),
                          B.getInt64(Mode));
  }
  Value *number(float Value) { return ConstantFP::get(B.getFloatTy(), Value); }
  Value *floor(Value *V) { return B.CreateUnaryIntrinsic(Intrinsic::floor, V); }
  Value *rint(Value *V) {
    return B.CreateUnaryIntrinsic(Intrinsic::roundeven, V);
  }
  Value *toIndex(Value *Whole) {
    return B.CreateIntrinsic(B.getInt32Ty(), Intrinsic::fptosi_sat, Whole);
  }
  Value *clamp(Value *Index, unsigned Axis) {
    return B.CreateBinaryIntrinsic(
        Intrinsic::smax, B.getInt32(0),
        B.CreateBinaryIntrinsic(Intrinsic::smin, Index,
                                B.CreateSub(Image.size(Axis), B.getInt32(1))));
  }

  /// In texels.
  Value *position(unsigned Axis) {
    Value *Given = Coordinates[Axis];
    Value *Mirrored = B.CreateUnaryIntrinsic(
        Intrinsic::fabs,
        B.CreateFSub(Given, B.CreateFMul(number(2), rint(B.CreateFMul(
                                                        Given, number(0.5))))));
    Value *Within = B.CreateSelect(
        addresses(images::Repeat), B.CreateFSub(Given, floor(Given)),
        B.CreateSelect(addresses(images::MirroredRepeat), Mirrored, Given));
    return B.CreateSelect(
        has(images::NormalisedCoordinates),
        B.pure("mul.rn.f32 $0, $1, $2;", B.getFloatTy(),
               {Within, B.CreateUIToFP(Image.size(Axis), B.getFloatTy())}),
        Within);
  }

  /// Every mode ends by clamping, so no read leaves the image's memory.
  Value *texel(ArrayRef<Value *> Indices) {
    ImageAccess::Place At{B.getInt32(0), B.getInt32(0), B.getInt32(0)};
    Value *IsOutside = B.getFalse();
    for (auto [Axis, Index] : enumerate(Indices)) {
      Value *Size = Image.size(Axis);
      Value *Wrapped =
          B.CreateSelect(B.CreateIsNeg(Index), B.CreateAdd(Index, Size),
                         B.CreateSelect(B.CreateICmpSLT(Index, Size), Index,
                                        B.CreateSub(Index, Size)));
      At[Axis] = clamp(
          B.CreateSelect(addresses(images::Repeat), Wrapped, Index), Axis);
      IsOutside = B.CreateOr(B.CreateICmpUGE(Index, Size), IsOutside);
    }
    if (Is.IsArray) {
      Value *Layer = Coordinates.back();
      At[LayerAxis] =
          clamp(Layer->getType()->isIntegerTy() ? Layer : toIndex(rint(Layer)),
                LayerAxis);
    }
    return B.CreateSelect(
        B.CreateAnd(IsOutside, addresses(images::ClampToBorder)),
        Image.border(AsFloats), Image.read(At, AsFloats, Is.IsReadOnly));
  }

  Value *nearest() {
    SmallVector<Value *, 3> Indices;
    for (unsigned Axis = 0; Axis < Is.Dimensions; ++Axis)
      Indices.push_back(Coordinates[Axis]->getType()->isIntegerTy()
                            ? Coordinates[Axis]
                            : toIndex(floor(position(Axis))));
    return texel(Indices);
  }

  Value *linear() {
    struct Neighbours {
      std::array<Value *, 2> Index, Weight;
    };
    SmallVector<Neighbours, 3> Axes;
    for (unsigned Axis = 0; Axis < Is.Dimensions; ++Axis) {
      Value *Centred = B.CreateFSub(position(Axis), number(0.5));
      Value *First = floor(Centred), *Part = B.CreateFSub(Centred, First);
      Axes.push_back({{toIndex(First), toIndex(B.CreateFAdd(First, number(1)))},
                      {B.CreateFSub(number(1), Part), Part}});
    }
    Value *Sum = nullptr;
    for (unsigned Corner = 0; Corner < 1U << Is.Dimensions; ++Corner) {
      SmallVector<Value *, 3> Indices;
      Value *Weight = number(1);
      for (auto [Axis, Along] : enumerate(Axes)) {
        Indices.push_back(Along.Index[Corner >> Axis & 1]);
        Weight = B.CreateFMul(Weight, Along.Weight[Corner >> Axis & 1]);
      }
      Value *Term =
          B.CreateFMul(texel(Indices), B.CreateVectorSplat(4, Weight));
      Sum = Sum ? B.CreateFAdd(Sum, Term) : Term;
    }
    return Sum;
  }

  Builder &B;
  const Shape Is;
  const bool AsFloats;
  ImageAccess Image;
  Value *Sampler;
  ArrayRef<Value *> Coordinates;
};

/// The second operand's lanes: one for each dimension, and then the layer.
SmallVector<Value *> coordinates(Lowering &L, Shape Is) {
  Value *Given = L.number(1);
  const auto *Vector = dyn_cast<FixedVectorType>(Given->getType());
  const unsigned Count = Is.Dimensions + Is.IsArray;
  L.require((Vector ? Vector->getNumElements() : 1) >= Count);
  SmallVector<Value *> Lanes;
  for (unsigned I = 0; I < Count; ++I) {
    Value *Lane = Vector ? L.B.CreateExtractElement(Given, I) : Given;
    Lanes.push_back(Lane->getType()->isIntegerTy()
                        ? L.B.CreateSExtOrTrunc(Lane, L.B.getInt32Ty())
                        : L.B.CreateFPCast(Lane, L.B.getFloatTy()));
  }
  return Lanes;
}

/// Four floats or four 32-bit integers, for four numbers of any width.
Type *wideTexel(Lowering &L, Type *Ty) {
  const auto *Vector = dyn_cast<FixedVectorType>(Ty);
  L.require(Vector && Vector->getNumElements() == 4 &&
            (Ty->isFPOrFPVectorTy() || Ty->isIntOrIntVectorTy(32)));
  return Ty->isFPOrFPVectorTy() ? Ty->getWithNewType(L.B.getFloatTy()) : Ty;
}

Value *read(Lowering &L, Shape Is, Value *Image, Value *Sampler) {
  const bool AsFloats = L.Result->isFPOrFPVectorTy();
  SmallVector<Value *> Args{Image, Sampler};
  append_range(Args, coordinates(L, Is));
  CallInst *Call = callHelper(
      L.B,
      "read." + Twine(Is.Dimensions) + (Is.IsArray ? ".array" : "") +
          (Is.IsReadOnly ? ".texture" : "") + (AsFloats ? ".f" : ".i") +
          (Args.back()->getType()->isIntegerTy() ? "i" : "f"),
      wideTexel(L, L.Result), Args, [&](Builder &In, ArrayRef<Value *> Given) {
        return Sampling(In, Is, AsFloats, Given).read();
      });
  Call->getCalledFunction()->addFnAttr(Attribute::AlwaysInline);
  return AsFloats ? L.B.CreateFPCast(Call, L.Result) : Call;
}

/// OpenCL leaves a write outside the image undefined; here it does nothing.
Value *write(Lowering &L, Shape Is) {
  Builder &B = L.B;
  ImageAccess Image(B, L.pointer(0));
  Value *Texel = L.number(2);
  if (Type *Wide = wideTexel(L, Texel->getType()); Wide != Texel->getType())
    Texel = B.CreateFPCast(Texel, Wide);
  ImageAccess::Place At{B.getInt32(0), B.getInt32(0), B.getInt32(0)};
  Value *IsInside = B.getTrue();
  for (auto [Place, Index] : enumerate(coordinates(L, Is))) {
    L.require(Index->getType()->isIntegerTy());
    const unsigned Axis = Place < Is.Dimensions ? Place : LayerAxis;
    At[Axis] = Index;
    IsInside = B.CreateAnd(B.CreateICmpULT(Index, Image.size(Axis)), IsInside);
  }
  B.when(IsInside, [&] { Image.write(At, Texel); });
  return L.done();
}

Value *querySize(Lowering &L, Shape Is) {
  ImageAccess Image(L.B, L.pointer(0));
  const auto *Vector = dyn_cast<FixedVectorType>(L.Result);
  const unsigned Count = Is.Dimensions + Is.IsArray;
  L.require(L.Result->isIntOrIntVectorTy() &&
            (Vector ? Vector->getNumElements() : 1) == Count);
  Value *Sizes = PoisonValue::get(L.Result);
  for (unsigned I = 0; I < Count; ++I) {
    Value *Size =
        L.B.CreateZExtOrTrunc(Image.size(I < Is.Dimensions ? I : LayerAxis),
                              L.Result->getScalarType());
    Sizes = Vector ? L.B.CreateInsertElement(Sizes, Size, I) : Size;
  }
  return Sizes;
}

/// No image has mipmaps, so every level of detail is 0.
Value *lowerImageCall(Lowering &L, Shape Is) {
  Builder &B = L.B;
  const auto Part = [&](unsigned Index) {
    L.require(L.arg(0)->getType()->isStructTy());
    return B.CreateExtractValue(L.arg(0), Index);
  };
  const auto AsResult = [&](Value *Number) {
    L.require(L.Result->isIntegerTy());
    return B.CreateZExtOrTrunc(Number, L.Result);
  };
  switch (L.Opcode) {
  case spv::Op::SampledImage:
    L.require(L.Result ==
              StructType::get(L.pointer(0)->getType(), L.arg(1)->getType()));
    return B.CreateInsertValue(
        B.CreateInsertValue(PoisonValue::get(L.Result), L.arg(0), 0), L.arg(1),
        1);
  case spv::Op::Image:
    return Part(0);
  case spv::Op::ImageSampleExplicitLod:
    return read(L, Is, Part(0), Part(1));
  case spv::Op::ImageFetch:
  case spv::Op::ImageRead:
    return read(L, Is, L.pointer(0), B.getInt64(images::ClampToEdge));
  case spv::Op::ImageWrite:
    return write(L, Is);
  case spv::Op::ImageQuerySize:
  case spv::Op::ImageQuerySizeLod:
    return querySize(L, Is);
  case spv::Op::ImageQueryOrder:
    return AsResult(ImageAccess(B, L.pointer(0)).order());
  case spv::Op::ImageQueryFormat:
    return AsResult(ImageAccess(B, L.pointer(0)).channelType());
  case spv::Op::ImageQueryLevels:
    return AsResult(B.getInt32(1));
  default:
    L.refuse("has no lowering for NVIDIA GPUs");
  }
}

/// Each has the eight bytes that the host and the module's layouts give it.
Type *representation(TargetExtType *Ty) {
  Type *Image = PointerType::get(Ty->getContext(), addrspace::Global),
       *Sampler = Type::getInt64Ty(Ty->getContext());
  return StringSwitch<Type *>(Ty->getName())
      .Case("spirv.Image", Image)
      .Case("spirv.Sampler", Sampler)
      .Case("spirv.SampledImage", StructType::get(Image, Sampler))
      .Default(Ty);
}

bool isImageOrSampler(Type *Ty) {
  auto *Opaque = dyn_cast<TargetExtType>(Ty);
  return Opaque && representation(Opaque) != Ty;
}

} // namespace

void lowerImages(Module &M, unsigned Arch) {
  if (none_of(M, [](const Function &F) {
        return any_of(F.getFunctionType()->subtypes(), isImageOrSampler);
      }))
    return;
  // The shapes are in the types that are about to go.
  std::vector<std::pair<std::string, Shape>> Builtins;
  for (const Function &F : M)
    if (F.isDeclaration() && !F.use_empty() && !F.arg_empty() &&
        isImageOrSampler(F.getArg(0)->getType()) &&
        classifyBuiltin(F.getName()))
      if (const auto &Ty = *cast<TargetExtType>(F.getArg(0)->getType());
          Ty.getNumIntParameters() != 0)
        Builtins.emplace_back(F.getName(), shapeOf(F, Ty));
  renumberAddressSpaces(M, {.ReplaceOpaque = representation});

  if (Function *Maker = M.getFunction(SamplerMaker))
    for (CallInst *Call : callsOf(*Maker)) {
      Call->replaceAllUsesWith(
          Builder(Call).CreateZExt(Call->getArgOperand(0), Call->getType()));
      Call->eraseFromParent();
    }
  for (const auto &[Name, Is] : Builtins) {
    const SPIRVBuiltin Builtin = *classifyBuiltin(Name);
    for (CallInst *Call : callsOf(*M.getFunction(Name))) {
      Lowering L(*Call, Builtin, Arch);
      Value *Result = lowerImageCall(L, Is);
      L.require(Result->getType() == Call->getType() &&
                (Result != L.done() || L.Result->isVoidTy()));
      if (Result != L.done())
        Call->replaceAllUsesWith(Result);
      Call->eraseFromParent();
    }
  }
}

} // namespace spirv_bridge::ptx
