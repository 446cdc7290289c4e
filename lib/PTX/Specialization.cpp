// Forms of a kernel that know some of their launch: integers that keep their
// value, the alignment of addresses, and the sizes of the block and the grid.
//
// Every form gives the same bytes. So floating-point numbers are never known,
// all choices that fast math leaves open are made before the forms part ways,
// and no inexact instruction gets a constant that the general form lacks, since
// a compiler would work that result out exactly.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Accesses.h"
#include "Builder.h"
#include "Passes.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

/// The launch compares each input, so it should have few.
constexpr size_t MaxInputs = 96;

/// Replaces a sum that may take in a product of its block, as NVPTX would.
void fuse(Instruction &Sum) {
  bool Subtracts = Sum.getOpcode() == Instruction::FSub;
  if ((!Subtracts && Sum.getOpcode() != Instruction::FAdd) ||
      !Sum.hasAllowContract())
    return;
  auto IsProduct = [&](unsigned Side) {
    auto *Product = dyn_cast<Instruction>(Sum.getOperand(Side));
    return Product && Product->getOpcode() == Instruction::FMul &&
           Product->hasAllowContract() &&
           (Product->getParent() == Sum.getParent() || Product->hasOneUse());
  };
  unsigned Side =
      !IsProduct(0) || (IsProduct(1) && !Sum.getOperand(0)->hasOneUse());
  if (!IsProduct(Side))
    return;
  IRBuilder<> B(&Sum);
  auto *Product = cast<Instruction>(Sum.getOperand(Side));
  Value *Factor = Product->getOperand(0), *Addend = Sum.getOperand(1 - Side);
  if (Subtracts) {
    Value *&Negated = Side == 0 ? Addend : Factor;
    Negated = B.CreateFNeg(Negated);
  }
  Sum.replaceAllUsesWith(B.CreateFMA(Factor, Product->getOperand(1), Addend));
  Sum.eraseFromParent();
  if (Product->use_empty())
    Product->eraseFromParent();
}

void settleArithmetic(Function &F) {
  SmallVector<Instruction *> Sums;
  for (Instruction &I : instructions(F))
    if (I.getOpcode() == Instruction::FAdd ||
        I.getOpcode() == Instruction::FSub)
      Sums.push_back(&I);
  for (Instruction *Sum : Sums)
    fuse(*Sum);
  for (Instruction &I : instructions(F)) {
    if (!isa<FPMathOperator>(I))
      continue;
    I.setHasAllowContract(false);
    I.setHasAllowReassoc(false);
    I.setHasAllowReciprocal(false);
    I.setHasNoSignedZeros(false);
  }
}

/// Tells which floating-point values no knowledge of integers makes constant.
class Variability {
public:
  bool of(Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    if (!I)
      return isa<Argument>(V) && V->getType()->isFPOrFPVectorTy();
    if (auto [Place, IsNew] = Known.try_emplace(I, true); !IsNew)
      return Place->second;
    bool Varies = compute(*I);
    return Known[I] = Varies;
  }

private:
  bool compute(Instruction &I) {
    auto Varies = [&](Value *Operand) { return of(Operand); };
    if (auto *Load = dyn_cast<LoadInst>(&I))
      return I.getType()->isFPOrFPVectorTy() &&
             !isa<AllocaInst, GlobalVariable>(
                 getUnderlyingObject(Load->getPointerOperand()));
    if (isa<PHINode, SelectInst, InsertElementInst, ShuffleVectorInst>(I))
      return all_of(drop_begin(I.operands(), isa<SelectInst>(I)), Varies);
    return any_of(I.operands(), Varies);
  }

  DenseMap<Instruction *, bool> Known;
};

bool mayBeInexact(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!Call)
    return I.getOpcode() == Instruction::FDiv;
  StringRef Name = Call->getCalledOperand()->getName();
  return Call->isInlineAsm() || Name.contains(".approx") ||
         Name.contains(".full") ||
         (isa<FPMathOperator>(I) && I.hasApproxFunc() &&
          !is_contained({Intrinsic::fma, Intrinsic::fmuladd, Intrinsic::fabs,
                         Intrinsic::minnum, Intrinsic::maxnum},
                        Call->getIntrinsicID()));
}

void hideFromInexactInstructions(Function &F) {
  Variability Varies;
  SmallVector<Use *> Operands;
  for (Instruction &I : make_filter_range(instructions(F), mayBeInexact))
    for (Use &Operand : I.operands())
      if (Operand->getType()->isFPOrFPVectorTy() && !isa<Constant>(Operand) &&
          !Varies.of(Operand))
        Operands.push_back(&Operand);
  for (Use *Operand : Operands) {
    Builder B(cast<Instruction>(Operand->getUser()));
    // A zero that NVIDIA's assembler cannot see through either.
    Value *Zero = B.pure("{ .reg .u32 s; mov.u32 s, %dynamic_smem_size; "
                         "shr.u32 $0, s, 30; }",
                         B.getInt32Ty());
    Operand->set(B.eachLane(Operand->get(), [&](ArrayRef<Value *> Lane) {
      Type *Ty = Lane[0]->getType(),
           *Bits = B.getIntNTy(Ty->getScalarSizeInBits());
      Value *Mask = B.CreateZExtOrTrunc(Zero, Bits);
      return B.CreateBitCast(B.CreateXor(B.CreateBitCast(Lane[0], Bits), Mask),
                             Ty);
    }));
  }
}

/// An input, and a value in the kernel that holds it.
using Holder = std::pair<spirv_bridge_ptx_input, Value *>;

bool isSame(const spirv_bridge_ptx_input &Left,
            const spirv_bridge_ptx_input &Right) {
  return std::tie(Left.parameter, Left.offset, Left.size, Left.kind) ==
         std::tie(Right.parameter, Right.offset, Right.size, Right.kind);
}

/// An integer that goes straight to memory or becomes a float is only data.
bool isWorthKnowing(const Value &V) {
  return any_of(V.users(), [&](const User *U) {
    return V.getType()->isPointerTy() ||
           !isa<StoreInst, SIToFPInst, UIToFPInst, BitCastInst>(U);
  });
}

/// A copy of a structure leaves its pointers as integers, whose whole value a
/// form would then know, and lose with the next allocation.
LoadInst &restorePointer(LoadInst &Load) {
  auto Cast = find_if(Load.users(), IsaPred<IntToPtrInst>);
  if (Cast == Load.user_end() || !Load.getType()->isIntegerTy(64))
    return Load;
  IRBuilder<> B(&Load);
  LoadInst *Pointer = B.CreateAlignedLoad(
      Cast->getType(), Load.getPointerOperand(), Load.getAlign());
  for (User *U : Load.users())
    if (isa<IntToPtrInst>(U) && U->getType() == Pointer->getType())
      U->replaceAllUsesWith(Pointer);
  Load.replaceAllUsesWith(B.CreatePtrToInt(Pointer, Load.getType()));
  return *Pointer;
}

SmallVector<Holder> findHolders(Function &Kernel) {
  const DataLayout &Layout = Kernel.getDataLayout();
  SmallVector<Holder> Found;
  auto Add = [&](Value &V, const Argument &Param, int64_t Offset) {
    Type *Ty = V.getType();
    if (!Ty->isIntOrPtrTy() || !isWorthKnowing(V) ||
        !Layout.typeSizeEqualsStoreSize(Ty) || Layout.getTypeStoreSize(Ty) > 8)
      return;
    for (uint32_t Kind :
         {SPIRV_BRIDGE_PTX_INPUT_INTEGER, SPIRV_BRIDGE_PTX_INPUT_ALIGNED,
          SPIRV_BRIDGE_PTX_INPUT_SEPARATE})
      if (Ty->isIntegerTy() == (Kind == SPIRV_BRIDGE_PTX_INPUT_INTEGER))
        Found.push_back({{int32_t(Param.getArgNo()), uint32_t(Offset),
                          uint32_t(Layout.getTypeStoreSize(Ty)), Kind},
                         &V});
  };
  for (Argument &Param : Kernel.args()) {
    if (!Param.hasByValAttr()) {
      Add(Param, Param, 0);
      continue;
    }
    std::optional<std::vector<Access>> All = accessesTo(Param, Layout);
    if (!All || !isUnchangedStructure(Param))
      continue;
    uint64_t Size = Layout.getTypeAllocSize(Param.getParamByValType());
    for (const Access &Each : *All)
      if (auto *Load = dyn_cast<LoadInst>(Each.Address->getUser());
          Load && Each.Offset && *Each.Offset >= 0 &&
          *Each.Offset + Each.Size <= Size)
        Add(restorePointer(*Load), Param, *Each.Offset);
  }
  return Found;
}

void tell(Value &V, uint64_t Bits) {
  if (V.getType()->isIntegerTy())
    return V.replaceAllUsesWith(ConstantInt::get(
        V.getType(), APInt(64, Bits).trunc(V.getType()->getIntegerBitWidth())));
  LLVMContext &Context = V.getContext();
  constexpr Align Known = Align::Constant<SPIRV_BRIDGE_PTX_KNOWN_ALIGNMENT>();
  if (auto *Param = dyn_cast<Argument>(&V))
    Param->addAttr(Attribute::getWithAlignment(
        Context, std::max(Known, Param->getParamAlign().valueOrOne())));
  else
    cast<LoadInst>(V).setMetadata(
        LLVMContext::MD_align,
        MDNode::get(Context,
                    ConstantAsMetadata::get(
                        IRBuilder<>(Context).getInt64(Known.value()))));
}

/// LLVM's own inference stops at a cast to a generic pointer. Open holds the
/// phis on the way here, which add nothing when they are met again.
Align alignmentOf(Value &Address, const DataLayout &Layout,
                  SmallVector<Value *> Open = {}) {
  constexpr size_t MaxOpen = 2;
  Align Least = Align::Constant<SPIRV_BRIDGE_PTX_KNOWN_ALIGNMENT>();
  if (auto *Cast = dyn_cast<AddrSpaceCastInst>(&Address))
    return alignmentOf(*Cast->getPointerOperand(), Layout, Open);
  if (auto *Phi = dyn_cast<PHINode>(&Address)) {
    if (is_contained(Open, Phi))
      return Least;
    if (Open.size() == MaxOpen)
      return Align();
    Open.push_back(Phi);
    for (Value *Incoming : Phi->incoming_values())
      Least = std::min(Least, alignmentOf(*Incoming, Layout, Open));
    return Least;
  }
  auto *Element = dyn_cast<GetElementPtrInst>(&Address);
  unsigned Bits = Layout.getIndexTypeSizeInBits(Address.getType());
  SmallMapVector<Value *, APInt, 4> Scaled;
  APInt Fixed(Bits, 0);
  if (!Element || !Element->collectOffset(Layout, Bits, Scaled, Fixed))
    return std::min(Least, Address.getPointerAlignment(Layout));
  unsigned Zeros = std::min(Log2(Least), Fixed.countr_zero());
  for (const auto &[Index, Scale] : Scaled)
    Zeros = std::min(
        Zeros, Scale.countr_zero() +
                   computeKnownBits(Index, Layout).countMinTrailingZeros());
  return std::min(Align(uint64_t(1) << Zeros),
                  alignmentOf(*Element->getPointerOperand(), Layout, Open));
}

void alignAccesses(Function &Kernel) {
  for (Instruction &I : instructions(Kernel))
    if (Value *Address = getLoadStorePointerOperand(&I);
        Address && !isa<AllocaInst>(getUnderlyingObject(Address)))
      setLoadStoreAlignment(
          &I, std::max(getLoadStoreAlignment(&I),
                       alignmentOf(*Address, Kernel.getDataLayout())));
}

/// Place counts the block's three sizes, and then the grid's.
void tellSize(Module &M, unsigned Place, uint32_t Size) {
  auto CallsOf = [&](const Twine &Register) {
    Function *F = M.getFunction(
        ("llvm.nvvm.read.ptx.sreg." + Register + "." + Twine("xyz"[Place % 3]))
            .str());
    return F ? to_vector_of<User *>(F->users()) : SmallVector<User *>();
  };
  StringRef Index = Place < 3 ? "tid" : "ctaid";
  for (User *Call : CallsOf("n" + Index))
    Call->replaceAllUsesWith(ConstantInt::get(Call->getType(), Size));
  for (User *Call : CallsOf(Index))
    cast<CallInst>(Call)->addRangeRetAttr({APInt(32, 0), APInt(32, Size)});
}

} // namespace

std::array<uint32_t, 6>
knownSizes(ArrayRef<spirv_bridge_ptx_known_input> Known) {
  std::array<uint32_t, 6> Sizes{};
  for (const auto &[Input, Value] : Known)
    if (Input.parameter == SPIRV_BRIDGE_PTX_LAUNCH_SIZES &&
        Input.offset / 4 < Sizes.size())
      Sizes[Input.offset / 4] = Value;
  return Sizes;
}

bool specialize(Function &Kernel, ArrayRef<spirv_bridge_ptx_known_input> Known,
                KernelDescription &Description) {
  std::vector<spirv_bridge_ptx_input> &Inputs = Description.Inputs;
  Module &M = *Kernel.getParent();
  for (Function *F : reachedFrom(Kernel)) {
    settleArithmetic(*F);
    if (!Known.empty())
      hideFromInexactInstructions(*F);
  }

  for (uint32_t Place = 0; Place < 6; ++Place)
    Inputs.push_back({SPIRV_BRIDGE_PTX_LAUNCH_SIZES, 4 * Place, 4,
                      SPIRV_BRIDGE_PTX_INPUT_INTEGER});
  for (auto [Input, V] : findHolders(Kernel)) {
    // The ring's addresses change from run to run, and so would the cache's
    // key.
    if (Inputs.size() < MaxInputs &&
        Description.Parameters[Input.parameter].kind !=
            SPIRV_BRIDGE_PTX_PARAMETER_OUTPUT_RING &&
        none_of(Inputs, [&](const auto &Each) { return isSame(Each, Input); }))
      Inputs.push_back(Input);
    for (const spirv_bridge_ptx_known_input &Each : Known)
      if (isSame(Each.input, Input) &&
          Input.kind != SPIRV_BRIDGE_PTX_INPUT_SEPARATE)
        tell(*V, Each.value);
  }

  std::array<uint32_t, 6> Sizes = knownSizes(Known);
  for (auto [Place, Size] : enumerate(Sizes))
    if (Size != 0)
      tellSize(M, Place, Size);
  if (Sizes[0] && Sizes[1] && Sizes[2]) {
    Kernel.removeFnAttr("nvvm.maxntid");
    Kernel.addFnAttr("nvvm.reqntid", (Twine(Sizes[0]) + "," + Twine(Sizes[1]) +
                                      "," + Twine(Sizes[2]))
                                         .str());
  }
  if (!Known.empty())
    alignAccesses(Kernel);
  return !Known.empty();
}

bool useSeparateInputs(Module &M, const Request &Asked) {
  auto Kernel = find_if(M, isKernel);
  if (!Asked.has(SPIRV_BRIDGE_PTX_SPECIALIZABLE) || Asked.Known.empty() ||
      Kernel == M.end())
    return false;
  DenseMap<Value *, unsigned> Starts;
  for (auto [Input, V] : findHolders(*Kernel))
    for (auto [Number, Each] : enumerate(Asked.Known))
      if (Input.kind == SPIRV_BRIDGE_PTX_INPUT_SEPARATE &&
          isSame(Each.input, Input))
        Starts[V] = Number;
  return separateAllocations(*Kernel, Starts);
}

} // namespace spirv_bridge::ptx
