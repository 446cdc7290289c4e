// printf for the runtime. CUDA's own buffer overwrites itself in silence and
// knows no vectors, so a call here only copies its format and arguments into a
// ring in host memory (ptx.h has the layout), and the host formats them. When
// the ring is full, the call waits for the host.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Rewriter.h"
#include "Lowering.h"
#include "Passes.h"
#include "Support/AddressSpaces.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

constexpr StringLiteral WriterName = "spirv.ptx.print";

uint64_t itemBits(uint32_t Argument, uint16_t Kind, uint16_t Bits) {
  return bit_cast<uint64_t>(spirv_bridge_ptx_print_item{Argument, Kind, Bits});
}

/// Builds the function that writes one record. It takes the items as a record
/// has them, but with every pointer as an address, and their number.
class Writer {
public:
  explicit Writer(Function &F)
      : B(ReturnInst::Create(F.getContext(),
                             PoisonValue::get(F.getReturnType()),
                             BasicBlock::Create(F.getContext(), "", &F))),
        Word(B.getInt64Ty()), Items(F.getArg(0)), NumItems(F.getArg(1)) {}
  void build();

private:
  AllocaInst *variable(Value *Start);
  Value *get(AllocaInst *Variable) {
    return B.CreateLoad(Variable->getAllocatedType(), Variable);
  }
  void add(AllocaInst *Variable, Value *More) {
    B.CreateStore(B.CreateAdd(get(Variable), More), Variable);
  }
  void each(Value *End, function_ref<void(Value *Index)> Body) {
    B.repeat(B.getInt64(0), End, B.getInt64(1), Body);
  }
  void until(function_ref<Value *()> Step);
  Value *ring(size_t Offset);
  Value *ringAddress(size_t Offset) {
    return B.CreateIntToPtr(ring(Offset), B.getPtrTy(addrspace::Global));
  }
  Value *wordOfRing(Value *Position);
  Value *item(Value *Index, unsigned Half);
  Value *kindOf(Value *Index) {
    return B.CreateTrunc(B.CreateLShr(B.CreateLoad(Word, item(Index, 0)), 32),
                         B.getInt16Ty());
  }
  Value *isString(Value *Index) {
    return B.CreateICmpEQ(kindOf(Index),
                          B.getInt16(SPIRV_BRIDGE_PTX_PRINT_STRING));
  }
  Value *valueOf(Value *Index) { return B.CreateLoad(Word, item(Index, 1)); }
  Value *letterAt(Value *String, Value *Index);
  Value *lengthOf(Value *String);
  Value *wordsFor(Value *Bytes) {
    return B.CreateLShr(B.CreateAdd(Bytes, B.getInt64(7)), 3);
  }
  Value *isPrintedAsString(Value *Argument);
  Value *measure();
  Value *claim(Value *Size);
  void writeItems(Value *Start);

  Builder B;
  Type *Word;
  Value *Items, *NumItems;
};

AllocaInst *Writer::variable(Value *Start) {
  AllocaInst *Variable = B.temporary(Start->getType());
  B.CreateStore(Start, Variable);
  return Variable;
}

/// Runs Step until it gives true.
void Writer::until(function_ref<Value *()> Step) {
  Instruction *After = &*B.GetInsertPoint();
  BasicBlock *Header = B.GetInsertBlock()->splitBasicBlock(After);
  B.SetInsertPoint(After);
  B.when(B.CreateNot(Step()),
         [&] { B.GetInsertPoint()->setSuccessor(0, Header); });
}

/// A member of spirv_bridge_ptx_output_ring.
Value *Writer::ring(size_t Offset) {
  return B.CreateLoad(
      Word, B.CreateConstGEP1_64(B.getInt8Ty(),
                                 B.call(OutputGetter, B.getPtrTy()), Offset));
}

Value *Writer::wordOfRing(Value *Position) {
  Value *Mask = B.CreateSub(
      ring(offsetof(spirv_bridge_ptx_output_ring, num_words)), B.getInt64(1));
  return B.CreateGEP(Word,
                     ringAddress(offsetof(spirv_bridge_ptx_output_ring, words)),
                     B.CreateAnd(Position, Mask));
}

Value *Writer::item(Value *Index, unsigned Half) {
  return B.CreateGEP(ArrayType::get(Word, 2), Items, {Index, B.getInt32(Half)});
}

Value *Writer::letterAt(Value *String, Value *Index) {
  return B.CreateLoad(B.getInt8Ty(),
                      B.CreateIntToPtr(B.CreateAdd(String, Index),
                                       B.getPtrTy(addrspace::Generic)));
}

Value *Writer::lengthOf(Value *String) {
  AllocaInst *Length = variable(B.getInt64(-1));
  until([&] {
    add(Length, B.getInt64(1));
    return B.CreateIsNull(letterAt(String, get(Length)));
  });
  return get(Length);
}

/// Whether the format gives this argument to `%s`.
Value *Writer::isPrintedAsString(Value *Argument) {
  // The letters that end a conversion, as bits that count from '@'.
  uint64_t Endings = 0;
  for (char Letter : StringRef("aAcdeEfFgGinopsuxX"))
    Endings |= uint64_t(1) << (Letter - '@');

  Value *Format = valueOf(B.getInt64(0));
  AllocaInst *Inside = variable(B.getFalse()), *Found = variable(B.getFalse());
  AllocaInst *Taken = variable(B.getInt32(0));
  each(lengthOf(Format), [&](Value *Index) {
    Value *Letter = letterAt(Format, Index), *WasInside = get(Inside);
    auto Is = [&](char Wanted) {
      return B.CreateICmpEQ(Letter, B.getInt8(Wanted));
    };
    Value *Bit = B.CreateZExt(B.CreateSub(Letter, B.getInt8('@')), Word);
    Value *Ends = B.CreateLogicalAnd(
        B.CreateICmpULT(Bit, B.getInt64(64)),
        B.CreateTrunc(B.CreateLShr(B.getInt64(Endings), Bit), B.getInt1Ty()));
    add(Taken, B.CreateZExt(B.CreateAnd(WasInside, B.CreateOr(Ends, Is('*'))),
                            B.getInt32Ty()));
    Value *Matches =
        B.CreateAnd({WasInside, Is('s'), B.CreateICmpEQ(get(Taken), Argument)});
    B.CreateStore(B.CreateOr(get(Found), Matches), Found);
    B.CreateStore(B.CreateSelect(WasInside,
                                 B.CreateNot(B.CreateOr(Ends, Is('%'))),
                                 Is('%')),
                  Inside);
  });
  return get(Found);
}

/// Marks the addresses that are strings, and gives the record's size.
Value *Writer::measure() {
  AllocaInst *Size =
      variable(B.CreateAdd(B.CreateShl(NumItems, 1), B.getInt64(1)));
  each(NumItems, [&](Value *Index) {
    Value *IsAddress = B.CreateICmpEQ(
        kindOf(Index), B.getInt16(SPIRV_BRIDGE_PTX_PRINT_ADDRESS));
    B.when(B.CreateAnd(IsAddress, B.CreateIsNotNull(valueOf(Index))), [&] {
      Value *Argument = B.CreateLoad(B.getInt32Ty(), item(Index, 0));
      Value *IsString = isPrintedAsString(Argument);
      B.when(B.CreateOr(IsString, B.CreateIsNull(Index)), [&] {
        B.CreateStore(B.CreateOr(B.CreateZExt(Argument, Word),
                                 itemBits(0, SPIRV_BRIDGE_PTX_PRINT_STRING, 0)),
                      item(Index, 0));
        add(Size, wordsFor(lengthOf(valueOf(Index))));
      });
    });
  });
  return get(Size);
}

/// Gives the position of Size words that the host has done with.
Value *Writer::claim(Value *Size) {
  // A host that takes nothing for about an hour is gone.
  constexpr uint64_t NapNanoseconds = 200'000, MaxNaps = 18'000'000;
  Value *Start =
      B.effect("atom.relaxed.gpu.global.add.u64 $0, [$1], $2;", Word,
               {ring(offsetof(spirv_bridge_ptx_output_ring, claimed)), Size});
  AllocaInst *Naps = variable(B.getInt64(0)), *Last = variable(B.getInt64(0));
  until([&] {
    Value *Read = B.effect("ld.acquire.sys.global.u64 $0, [$1];", Word,
                           ring(offsetof(spirv_bridge_ptx_output_ring, read)));
    Value *HasRoom = B.CreateICmpULE(
        B.CreateSub(B.CreateAdd(Start, Size), Read),
        ring(offsetof(spirv_bridge_ptx_output_ring, num_words)));
    B.when(B.CreateNot(HasRoom), [&] {
      B.CreateStore(B.CreateSelect(B.CreateICmpEQ(Read, get(Last)),
                                   B.CreateAdd(get(Naps), B.getInt64(1)),
                                   B.getInt64(0)),
                    Naps);
      B.CreateStore(Read, Last);
      B.when(B.CreateICmpUGT(get(Naps), B.getInt64(MaxNaps)),
             [&] { B.CreateIntrinsic(Intrinsic::trap, {}); });
      B.effect("nanosleep.u32 $0;", B.getVoidTy(), B.getInt32(NapNanoseconds));
    });
    return HasRoom;
  });
  return Start;
}

void Writer::writeItems(Value *Start) {
  AllocaInst *Position = variable(Start);
  auto Put = [&](Value *Bits) {
    add(Position, B.getInt64(1));
    B.CreateStore(Bits, wordOfRing(get(Position)));
  };
  each(NumItems, [&](Value *Index) {
    Put(B.CreateLoad(Word, item(Index, 0)));
    B.when(B.CreateNot(isString(Index)), [&] { Put(valueOf(Index)); });
    B.when(isString(Index), [&] {
      Value *String = valueOf(Index), *Length = lengthOf(String);
      Put(Length);
      B.repeat(B.getInt64(0), Length, B.getInt64(8), [&](Value *First) {
        AllocaInst *Packed = variable(B.getInt64(0));
        each(B.CreateBinaryIntrinsic(Intrinsic::umin,
                                     B.CreateSub(Length, First), B.getInt64(8)),
             [&](Value *Place) {
               Value *Letter = letterAt(String, B.CreateAdd(First, Place));
               add(Packed, B.CreateShl(B.CreateZExt(Letter, Word),
                                       B.CreateShl(Place, 3)));
             });
        Put(get(Packed));
      });
    });
  });
}

void Writer::build() {
  Value *Wanted = measure();
  Value *Fits = B.CreateICmpULE(
      Wanted, ring(offsetof(spirv_bridge_ptx_output_ring, num_words)));
  Value *Size = B.CreateSelect(Fits, Wanted, B.getInt64(1));
  Value *Start = claim(Size);
  B.when(Fits, [&] { writeItems(Start); });
  B.effect("st.release.sys.global.u64 [$0], $1;", B.getVoidTy(),
           {B.CreatePtrToInt(wordOfRing(Start), Word), Size});
  Value *Status = B.CreateSExt(B.CreateNot(Fits), B.getInt32Ty());
  B.GetInsertPoint()->setOperand(0, Status);
}

Function &writerIn(Module &M) {
  if (Function *Known = M.getFunction(WriterName))
    return *Known;
  IRBuilder<> Types(M.getContext());
  Function *F = Function::Create(
      FunctionType::get(Types.getInt32Ty(),
                        {Types.getPtrTy(), Types.getInt64Ty()}, false),
      Function::InternalLinkage, WriterName, M);
  F->setConvergent();
  F->addFnAttr(Attribute::MinSize);
  F->addFnAttr(Attribute::OptimizeForSize);
  F->addFnAttr(Attribute::NoInline);
  Writer(*F).build();
  return *F;
}

Value *lowerToRing(Lowering &L) {
  Builder &B = L.B;
  Type *Word = B.getInt64Ty();
  L.pointer(0);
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
  Value *Status = B.CreateCall(&writerIn(B.module()),
                               {Items, B.getInt64(Words.size() / 2)});
  B.CreateLifetimeEnd(Items);
  return B.CreateSExtOrTrunc(Status, L.Result);
}

} // namespace

void printToRing(Module &M) {
  for (Function &F : M) {
    std::optional<SPIRVBuiltin> Builtin =
        F.isDeclaration() ? classifyBuiltin(F.getName()) : std::nullopt;
    if (!Builtin || Builtin->Opcode != spv::Op::ExtInst ||
        Builtin->ExtOpcode != spv::OpenCLStd::Printf)
      continue;
    while (!F.use_empty()) {
      Lowering L(*cast<CallInst>(F.user_back()), *Builtin, /*Arch=*/0);
      L.require(L.Result->isIntegerTy());
      L.Call.replaceAllUsesWith(lowerToRing(L));
      L.Call.eraseFromParent();
    }
  }
}

} // namespace spirv_bridge::ptx
