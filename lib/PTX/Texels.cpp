// The texture unit fetches and converts a texel where the image has a texture.
// All else goes through two functions that know every format.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Texels.h"

#include "Module/ImageFormats.h"
#include "Support/AddressSpaces.h"
#include "spirv-bridge/ptx.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

using images::ChannelOrder;
using images::ChannelType;
using images::Encoding;
using Description = spirv_bridge_ptx_image;

Type *texelType(Builder &B, bool AsFloats) {
  return FixedVectorType::get(AsFloats ? B.getFloatTy() : B.getInt32Ty(), 4);
}

Value *splat(Builder &B, Value *Scalar) {
  return B.CreateVectorSplat(4, Scalar);
}

/// What `Column` says of the table's row with that id.
template <class Row, size_t Count>
Value *
lookUp(Builder &B, const Row (&Table)[Count], Value *Id,
       function_ref<uint32_t(const std::type_identity_t<Row> &)> Column) {
  Value *Found = B.getInt32(Column(Table[0]));
  for (const Row &Each : ArrayRef(Table).drop_front())
    if (Column(Each) != Column(Table[0]))
      Found = B.CreateSelect(B.CreateICmpEQ(Id, B.getInt32(uint32_t(Each.Id))),
                             B.getInt32(Column(Each)), Found);
  return Found;
}

/// Four numbers below 8, as prmt's selector has them.
uint32_t nibbles(function_ref<unsigned(unsigned)> Of) {
  return Of(0) | Of(1) << 4 | Of(2) << 8 | Of(3) << 12;
}

/// An image's format, and the address of one of its texels.
class Texel {
public:
  Texel(Builder &B, ArrayRef<Value *> Args)
      : B(B), Order(Args[2]), TypeId(Args[3]),
        Channels(ofOrder([](const ChannelOrder &O) { return O.Channels; })),
        Bytes(ofType([](const ChannelType &T) { return T.Bytes; })),
        Largest(ofType([](const ChannelType &T) { return T.largest(); })),
        IsSigned(holds([](const ChannelType &T) { return T.IsSigned; })),
        Address(B.CreatePtrAdd(
            Args[0],
            B.CreateMul(Args[1], B.CreateZExt(B.CreateMul(Channels, Bytes),
                                              B.getInt64Ty())))) {}

  Value *load() {
    Value *Slot = B.temporary(texelType(B, false));
    B.CreateStore(Constant::getNullValue(texelType(B, false)), Slot);
    eachLayout([&](FixedVectorType *Stored, Align Alignment) {
      Value *Raw = B.CreateAlignedLoad(Stored, Address, Alignment);
      SmallVector<int, 4> Widen;
      for (unsigned Lane = 0; Lane < 4; ++Lane)
        Widen.push_back(Lane % Stored->getNumElements());
      Raw = B.CreateShuffleVector(Raw, Widen);
      B.CreateStore(B.CreateSelect(IsSigned,
                                   B.CreateSExt(Raw, texelType(B, false)),
                                   B.CreateZExt(Raw, texelType(B, false))),
                    Slot);
    });
    Value *One = B.CreateSelect(is(Encoding::Integer), B.getInt32(1),
                                B.getInt32(bit_cast<uint32_t>(1.0F)));
    return shuffle(decode(B.CreateLoad(texelType(B, false), Slot)), One,
                   ofOrder([](const ChannelOrder &O) {
                     return nibbles([&](unsigned I) { return O.Sources[I]; });
                   }));
  }

  void store(Value *Components) {
    Value *Encoded = encode(
        shuffle(Components, B.getInt32(0), ofOrder([](const ChannelOrder &O) {
                  return nibbles([&](unsigned I) { return O.componentFor(I); });
                })));
    eachLayout([&](FixedVectorType *Stored, Align Alignment) {
      Value *Used = B.CreateShuffleVector(
          Encoded, to_vector(seq<int>(Stored->getNumElements())));
      B.CreateAlignedStore(B.CreateTrunc(Used, Stored), Address, Alignment);
    });
  }

private:
  Value *ofOrder(function_ref<uint32_t(const ChannelOrder &)> Column) {
    return lookUp(B, images::Orders, Order, Column);
  }
  Value *ofType(function_ref<uint32_t(const ChannelType &)> Column) {
    return lookUp(B, images::Types, TypeId, Column);
  }
  Value *holds(function_ref<uint32_t(const ChannelType &)> Column) {
    return B.CreateIsNotNull(ofType(Column));
  }
  Value *is(Encoding Kind) {
    return holds([&](const ChannelType &T) { return T.Kind == Kind; });
  }
  Value *isHalf() {
    return holds([](const ChannelType &T) {
      return T.Kind == Encoding::Float && T.Bytes == 2;
    });
  }

  void eachLayout(function_ref<void(FixedVectorType *, Align)> Body) {
    for (unsigned Count : {1, 2, 4})
      B.when(B.CreateICmpEQ(Channels, B.getInt32(Count)), [&] {
        for (unsigned Size : {1, 2, 4})
          B.when(B.CreateICmpEQ(Bytes, B.getInt32(Size)), [&] {
            Body(FixedVectorType::get(B.getIntNTy(8 * Size), Count),
                 Align(Count * Size));
          });
      });
  }

  /// Each lane takes the one that its nibble names, or zero, or `One`.
  Value *shuffle(Value *From, Value *One, Value *Nibbles) {
    Value *Result = From;
    for (unsigned Lane = 0; Lane < 4; ++Lane) {
      Value *Which = B.CreateAnd(B.CreateLShr(Nibbles, 4 * Lane), 7);
      const auto Names = [&](unsigned Number) {
        return B.CreateICmpEQ(Which, B.getInt32(Number));
      };
      Value *Taken = B.CreateSelect(Names(images::One), One, B.getInt32(0));
      for (unsigned Source = 0; Source < 4; ++Source)
        Taken = B.CreateSelect(Names(Source),
                               B.CreateExtractElement(From, Source), Taken);
      Result = B.CreateInsertElement(Result, Taken, Lane);
    }
    return Result;
  }

  /// Runs one instruction on each lane, so that the kernel's rounding, denormal
  /// and fast-math modes do not reach it.
  Value *exactly(StringRef Text, ArrayRef<Value *> Args) {
    return B.eachLane(Args, [&](ArrayRef<Value *> Lanes) {
      return B.pure("{ .reg .f32 f, g; .reg .b16 h, l; " + Text + " }",
                    B.getInt32Ty(), Lanes);
    });
  }

  Value *decode(Value *Raw) {
    return either(
        B, is(Encoding::Normalised),
        [&] {
          return exactly("cvt.rn.f32.s32 f, $1; cvt.rn.f32.s32 g, $2; "
                         "div.rn.f32 f, f, g; max.f32 f, f, -1.0; "
                         "mov.b32 $0, f;",
                         {Raw, splat(B, Largest)});
        },
        [&] {
          return B.CreateSelect(
              isHalf(),
              exactly("mov.b32 {l, h}, $1; cvt.f32.f16 f, l; mov.b32 $0, f;",
                      Raw),
              Raw);
        });
  }

  Value *encode(Value *Given) {
    Value *Most = splat(B, Largest);
    Value *IsNormalised = is(Encoding::Normalised);
    Value *Whole = B.CreateSelect(
        IsNormalised,
        exactly("mov.b32 f, $1; cvt.rn.f32.s32 g, $2; mul.rn.f32 f, f, g; "
                "cvt.rni.s32.f32 $0, f;",
                {Given, Most}),
        Given);
    Value *Least =
        B.CreateSelect(IsSigned, B.CreateNot(Most), splat(B, B.getInt32(0)));
    Value *Saturated = B.CreateSelect(
        B.CreateOr(IsSigned, IsNormalised),
        B.CreateBinaryIntrinsic(
            Intrinsic::smax,
            B.CreateBinaryIntrinsic(Intrinsic::smin, Whole, Most), Least),
        B.CreateBinaryIntrinsic(Intrinsic::umin, Whole, Most));
    return B.CreateSelect(
        isHalf(),
        exactly("mov.b32 f, $1; cvt.rn.f16.f32 l, f; cvt.u32.u16 $0, l;",
                Given),
        Saturated);
  }

  Builder &B;
  Value *Order, *TypeId, *Channels, *Bytes, *Largest, *IsSigned, *Address;
};

} // namespace

CallInst *
callHelper(Builder &B, const Twine &Name, Type *Result, ArrayRef<Value *> Args,
           function_ref<Value *(Builder &, ArrayRef<Value *>)> Define) {
  auto *Call = cast<CallInst>(B.call("spirv.image." + Name, Result, Args));
  Function &F = *Call->getCalledFunction();
  if (!F.isDeclaration())
    return Call;
  F.setLinkage(GlobalValue::InternalLinkage);
  auto *Return = ReturnInst::Create(
      B.getContext(), Result->isVoidTy() ? nullptr : PoisonValue::get(Result),
      BasicBlock::Create(B.getContext(), "", &F));
  Builder Inside(Return);
  if (Value *Returned =
          Define(Inside, to_vector_of<Value *>(make_pointer_range(F.args()))))
    Return->setOperand(0, Returned);
  return Call;
}

Value *either(Builder &B, Value *Condition, function_ref<Value *()> Then,
              function_ref<Value *()> Else) {
  Instruction *After = &*B.GetInsertPoint(), *ThenEnd = nullptr,
              *ElseEnd = nullptr;
  SplitBlockAndInsertIfThenElse(Condition, After->getIterator(), &ThenEnd,
                                &ElseEnd);
  B.SetInsertPoint(ThenEnd);
  Value *IfTrue = Then();
  B.SetInsertPoint(ElseEnd);
  Value *IfFalse = Else();
  B.SetInsertPoint(After);
  PHINode *Chosen = B.CreatePHI(IfTrue->getType(), 2);
  Chosen->addIncoming(IfTrue, ThenEnd->getParent());
  Chosen->addIncoming(IfFalse, ElseEnd->getParent());
  return Chosen;
}

Value *ImageAccess::member(size_t Offset, Type *Ty) {
  LoadInst *Load = B.CreateLoad(Ty, B.CreatePtrAdd(Image, B.getInt64(Offset)));
  Load->setMetadata(LLVMContext::MD_invariant_load,
                    MDNode::get(B.getContext(), {}));
  return Load;
}

Value *ImageAccess::size(unsigned Axis) {
  return member(offsetof(Description, size) + (Axis * sizeof(uint32_t)),
                B.getInt32Ty());
}

Value *ImageAccess::order() {
  return member(offsetof(Description, channel_order), B.getInt32Ty());
}

Value *ImageAccess::channelType() {
  return member(offsetof(Description, channel_type), B.getInt32Ty());
}

Value *ImageAccess::indexOf(const Place &At, Type *Ty) {
  const auto Term = [&](Value *Coordinate, size_t Pitch) {
    return B.CreateMul(B.CreateZExt(Coordinate, Ty), member(Pitch, Ty));
  };
  return B.CreateAdd(B.CreateAdd(B.CreateZExt(At[0], Ty),
                                 Term(At[1], offsetof(Description, row_pitch))),
                     Term(At[2], offsetof(Description, slice_pitch)));
}

/// PTX does not say what a texture gives for the channels that it lacks.
Value *ImageAccess::fetch(Value *Texture, const Place &At, bool AsFloats) {
  Type *Lane = texelType(B, AsFloats)->getScalarType();
  CallInst *Fetched = B.CreateCall(
      InlineAsm::get(FunctionType::get(StructType::get(Lane, Lane, Lane, Lane),
                                       {B.getInt64Ty(), B.getInt32Ty()}, false),
                     std::string("tex.1d.v4.") + (AsFloats ? "f32" : "u32") +
                         ".s32 {$0, $1, $2, $3}, [$4, {$5}];",
                     AsFloats ? "=f,=f,=f,=f,l,r" : "=r,=r,=r,=r,l,r", false),
      {Texture, indexOf(At, B.getInt32Ty())});
  Fetched->setDoesNotAccessMemory();
  Fetched->setDoesNotThrow();
  const auto Is = [&](spv::ImageChannelOrder Id) {
    return B.CreateICmpEQ(order(), B.getInt32(uint32_t(Id)));
  };
  Value *HasAll = Is(spv::ImageChannelOrder::RGBA);
  const std::array<Value *, 4> IsPresent{
      B.getTrue(), B.CreateNot(Is(spv::ImageChannelOrder::R)), HasAll, HasAll};
  Value *Result = PoisonValue::get(texelType(B, AsFloats));
  for (unsigned I = 0; I < 4; ++I) {
    Value *Absent = AsFloats ? ConstantFP::get(Lane, I == 3 ? 1.0 : 0.0)
                             : B.getInt32(I == 3);
    Result = B.CreateInsertElement(
        Result,
        B.CreateSelect(IsPresent[I], B.CreateExtractValue(Fetched, I), Absent),
        I);
  }
  return Result;
}

Value *ImageAccess::read(const Place &At, bool AsFloats, bool IsReadOnly) {
  const auto FromMemory = [&] {
    CallInst *Call = callHelper(
        B, "load", texelType(B, false),
        {member(offsetof(Description, texels), B.getPtrTy(addrspace::Global)),
         indexOf(At, B.getInt64Ty()), order(), channelType()},
        [](Builder &In, ArrayRef<Value *> Args) {
          return Texel(In, Args).load();
        });
    // A kernel may read in hundreds of places.
    Call->setIsNoInline();
    return B.CreateBitCast(Call, texelType(B, AsFloats));
  };
  if (!IsReadOnly)
    return FromMemory();
  Value *Texture = member(offsetof(Description, texture), B.getInt64Ty());
  return either(
      B, B.CreateIsNotNull(Texture),
      [&] { return fetch(Texture, At, AsFloats); }, FromMemory);
}

Value *ImageAccess::border(bool AsFloats) {
  Value *Alpha = lookUp(B, images::Orders, order(), [&](const ChannelOrder &O) {
    const uint32_t One = AsFloats ? bit_cast<uint32_t>(1.0F) : 1;
    return O.Sources[3] == images::One ? One : 0;
  });
  return B.CreateBitCast(
      B.CreateInsertElement(splat(B, B.getInt32(0)), Alpha, 3),
      texelType(B, AsFloats));
}

void ImageAccess::write(const Place &At, Value *Components) {
  Value *Start =
      member(offsetof(Description, texels), B.getPtrTy(addrspace::Global));
  Value *Index = indexOf(At, B.getInt64Ty());
  Value *Bits = B.CreateBitCast(Components, texelType(B, false));
  Value *IsAsGiven = B.CreateAnd(
      B.CreateICmpEQ(order(),
                     B.getInt32(uint32_t(spv::ImageChannelOrder::RGBA))),
      B.CreateICmpEQ(lookUp(B, images::Types, channelType(),
                            [](const ChannelType &T) { return T.Bytes == 4; }),
                     B.getInt32(1)));
  B.when(IsAsGiven, [&] {
    B.CreateStore(Bits, B.CreateGEP(Bits->getType(), Start, Index));
  });
  B.when(B.CreateNot(IsAsGiven), [&] {
    callHelper(B, "store", B.getVoidTy(),
               {Start, Index, order(), channelType(), Bits},
               [](Builder &In, ArrayRef<Value *> Args) {
                 Texel(In, Args).store(Args[4]);
                 return nullptr;
               })
        ->setIsNoInline();
  });
}

} // namespace spirv_bridge::ptx
