// printf for the runtime. CUDA's own buffer overwrites itself in silence and
// knows no vectors, so a call here only copies its format and arguments into a
// ring in host memory (ptx.h has the layout), and the host formats them. When
// the ring is full, the call waits for the host.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Passes.h"
#include "PrintRoutine.h"
#include "Support/AddressSpaces.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

class Writer : PrintRoutine {
public:
  using PrintRoutine::PrintRoutine;
  void build();

private:
  Value *ring(size_t Offset);
  Value *ringAddress(size_t Offset) {
    return B.CreateIntToPtr(ring(Offset), B.getPtrTy(addrspace::Global));
  }
  Value *wordOfRing(Value *Position);
  Value *isString(Value *Index) {
    return B.CreateICmpEQ(kindOf(Index),
                          B.getInt16(SPIRV_BRIDGE_PTX_PRINT_STRING));
  }
  Value *wordsFor(Value *Bytes) {
    return B.CreateLShr(B.CreateAdd(Bytes, B.getInt64(7)), 3);
  }
  Value *isPrintedAsString(Value *Argument);
  Value *measure();
  Value *claim(Value *Size);
  void writeItems(Value *Start);
};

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

/// Whether the format gives this argument to `%s`.
Value *Writer::isPrintedAsString(Value *Argument) {
  Value *Format = valueOf(B.getInt64(0));
  AllocaInst *Inside = variable(B.getFalse()), *Found = variable(B.getFalse());
  AllocaInst *Taken = variable(B.getInt32(0));
  each(lengthOf(Format), [&](Value *Index) {
    Value *Letter = letterAt(Format, Index), *WasInside = get(Inside);
    auto Is = [&](char Wanted) {
      return B.CreateICmpEQ(Letter, B.getInt8(Wanted));
    };
    Value *Ends = isOneOf(Letter, Conversions);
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
      Value *Argument = argumentOf(Index);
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
           {B.CreatePtrToInt(wordOfRing(Start), Word),
            B.CreateOr(Size, uint64_t(SPIRV_BRIDGE_PTX_RECORD_MARK) << 32)});
  finish(B.CreateNot(Fits));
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
      L.Call.replaceAllUsesWith(PrintRoutine::call(
          L, "ring", [](Function &F) { Writer(F).build(); }));
      L.Call.eraseFromParent();
    }
  }
}

} // namespace spirv_bridge::ptx
