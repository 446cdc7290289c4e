// Hands printf's arguments to a routine, and builds the routine's parts.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PrintRoutine.h"
#include "Support/AddressSpaces.h"
#include "spirv-bridge/ptx.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge::ptx {

PrintRoutine::PrintRoutine(Function &F)
    : B(ReturnInst::Create(F.getContext(), PoisonValue::get(F.getReturnType()),
                           BasicBlock::Create(F.getContext(), "", &F))),
      Word(B.getInt64Ty()), Items(F.getArg(0)), NumItems(F.getArg(1)) {}

uint64_t PrintRoutine::itemBits(uint32_t Argument, uint16_t Kind,
                                uint16_t Bits) {
  return bit_cast<uint64_t>(spirv_bridge_ptx_print_item{Argument, Kind, Bits});
}

AllocaInst *PrintRoutine::variable(Value *Start) {
  AllocaInst *Variable = B.temporary(Start->getType());
  B.CreateStore(Start, Variable);
  return Variable;
}

void PrintRoutine::until(function_ref<Value *()> Step) {
  Instruction *After = &*B.GetInsertPoint();
  BasicBlock *Header = B.GetInsertBlock()->splitBasicBlock(After);
  B.SetInsertPoint(After);
  B.when(B.CreateNot(Step()),
         [&] { B.GetInsertPoint()->setSuccessor(0, Header); });
}

Value *PrintRoutine::item(Value *Index, unsigned Half) {
  return B.CreateGEP(ArrayType::get(Word, 2), Items, {Index, B.getInt32(Half)});
}

Value *PrintRoutine::letterAt(Value *String, Value *Index) {
  return B.CreateLoad(B.getInt8Ty(),
                      B.CreateIntToPtr(B.CreateAdd(String, Index),
                                       B.getPtrTy(addrspace::Generic)));
}

Value *PrintRoutine::lengthOf(Value *String) {
  AllocaInst *Length = variable(B.getInt64(-1));
  until([&] {
    add(Length, B.getInt64(1));
    return B.CreateIsNull(letterAt(String, get(Length)));
  });
  return get(Length);
}

Value *PrintRoutine::isOneOf(Value *Letter, StringRef Letters) {
  Value *Found = B.getFalse();
  for (char Each : Letters)
    Found = B.CreateOr(Found, B.CreateICmpEQ(Letter, B.getInt8(Each)));
  return Found;
}

void PrintRoutine::finish(Value *HasFailed) {
  Value *Status = B.CreateSExt(HasFailed, B.getInt32Ty());
  B.GetInsertPoint()->setOperand(0, Status);
}

Value *copyOfText(IRBuilderBase &B, Value *String) {
  StringRef Text;
  if (!getConstantStringInfo(String, Text))
    return String;
  return B.CreateAddrSpaceCast(
      B.CreateGlobalString(Text, "text", addrspace::Global), String->getType());
}

Value *PrintRoutine::call(Lowering &L, StringRef Name,
                          function_ref<void(Function &)> Build) {
  Builder &B = L.B;
  Type *Word = B.getInt64Ty();
  L.Args[0] = copyOfText(B, L.pointer(0));
  L.require(L.Result->isIntegerTy());
  // Like libdevice's rare paths, a function that is named so stays a call.
  std::string Symbol = ("__internal_spirv.print." + Name).str();
  Function *Routine = B.module().getFunction(Symbol);
  if (!Routine) {
    Routine = Function::Create(
        FunctionType::get(B.getInt32Ty(), {B.getPtrTy(), Word}, false),
        Function::InternalLinkage, Symbol, B.module());
    for (Attribute::AttrKind Kind :
         {Attribute::Convergent, Attribute::MinSize, Attribute::OptimizeForSize,
          Attribute::NoInline})
      Routine->addFnAttr(Kind);
    Build(*Routine);
  }

  SmallVector<Value *> Words;
  for (auto [Place, Arg] : enumerate(L.Args))
    B.eachLane(Arg, [&](ArrayRef<Value *> Lane) {
      Value *V = Lane[0];
      Type *Ty = V->getType();
      uint16_t Kind = SPIRV_BRIDGE_PTX_PRINT_INTEGER;
      if (Ty->isPointerTy()) {
        Kind = SPIRV_BRIDGE_PTX_PRINT_ADDRESS;
        V = B.CreatePtrToInt(
            B.CreateAddrSpaceCast(V, B.getPtrTy(addrspace::Generic)), Word);
      } else if (Ty->isFloatingPointTy()) {
        Kind = SPIRV_BRIDGE_PTX_PRINT_FLOAT;
        V = B.CreateBitCast(B.CreateFPExt(V, B.getDoubleTy()), Word);
      }
      L.require(V->getType()->isIntegerTy());
      Words.push_back(B.getInt64(itemBits(
          Place, Kind, std::min(V->getType()->getIntegerBitWidth(), 64U))));
      Words.push_back(B.CreateZExtOrTrunc(V, Word));
      return Lane[0];
    });
  AllocaInst *Items = B.temporary(ArrayType::get(Word, Words.size()));
  B.CreateLifetimeStart(Items);
  for (auto [Index, Each] : enumerate(Words))
    B.CreateStore(Each, B.CreateConstGEP1_64(Word, Items, Index));
  Value *Status = B.CreateCall(Routine, {Items, B.getInt64(Words.size() / 2)});
  B.CreateLifetimeEnd(Items);
  return B.CreateSExtOrTrunc(Status, L.Result);
}

} // namespace spirv_bridge::ptx
