// What Printf.cpp does to a constant format, done on the device for one that is
// chosen at run time: each lane gets a conversion of its own, and each integer
// becomes a `long long`. A `*` becomes its number, since vprintf misreads one.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PrintRoutine.h"
#include "Support/AddressSpaces.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

/// The room for the new format, and what is kept free for one conversion.
constexpr uint64_t TextSize = 512, FieldSize = 32;
constexpr uint64_t MaxArguments = 32;

class Rewriter : PrintRoutine {
public:
  using PrintRoutine::PrintRoutine;
  void build();

private:
  void put(Value *Letter);
  void putNumber(Value *Number, Value *IsPrecision);
  void pass(Value *Argument);
  void flush();
  void makeRoom();
  Value *extend(Value *Index, Value *End);
  void convert(Value *First, Value *End);

  Value *Format = valueOf(B.getInt64(0));
  AllocaInst *Text = B.temporary(ArrayType::get(B.getInt8Ty(), TextSize)),
             *Arguments = B.temporary(ArrayType::get(Word, MaxArguments));
  AllocaInst *Length = variable(B.getInt64(0)),
             *ArgumentBytes = variable(B.getInt64(0)),
             *NumArguments = variable(B.getInt64(0)),
             *NextItem = variable(B.getInt64(1)),
             *HasFailed = variable(B.getFalse());
};

void Rewriter::put(Value *Letter) {
  B.CreateStore(Letter, B.CreateGEP(B.getInt8Ty(), Text, get(Length)));
  add(Length, B.getInt64(1));
}

void Rewriter::putNumber(Value *Number, Value *IsPrecision) {
  Value *IsNegative = B.CreateIsNeg(Number);
  // A negative precision is none, so its point goes.
  Value *IsNone = B.CreateAnd(IsNegative, IsPrecision);
  add(Length, B.CreateSExt(IsNone, Word));
  B.when(B.CreateNot(IsNone), [&] {
    B.when(IsNegative, [&] { put(B.getInt8('-')); });
    Value *Size = B.CreateSelect(IsNegative, B.CreateNeg(Number), Number);
    AllocaInst *Power = variable(B.getInt32(1'000'000'000));
    until([&] {
      Value *Digits = B.CreateUDiv(Size, get(Power));
      B.when(B.CreateIsNotNull(Digits), [&] {
        Value *Digit =
            B.CreateTrunc(B.CreateURem(Digits, B.getInt32(10)), B.getInt8Ty());
        put(B.CreateAdd(Digit, B.getInt8('0')));
      });
      B.CreateStore(B.CreateUDiv(get(Power), B.getInt32(10)), Power);
      return B.CreateIsNull(get(Power));
    });
  });
}

void Rewriter::pass(Value *Argument) {
  uint64_t Size = Argument->getType()->getIntegerBitWidth() / 8;
  Value *Offset =
      B.CreateAnd(B.CreateAdd(get(ArgumentBytes), B.getInt64(Size - 1)), -Size);
  B.CreateStore(Argument, B.CreateGEP(B.getInt8Ty(), Arguments, Offset));
  B.CreateStore(B.CreateAdd(Offset, B.getInt64(Size)), ArgumentBytes);
  add(NumArguments, B.getInt64(1));
}

void Rewriter::flush() {
  put(B.getInt8(0));
  Type *Generic = B.getPtrTy(addrspace::Generic);
  Value *Status = B.call("vprintf", B.getInt32Ty(),
                         {B.CreateAddrSpaceCast(Text, Generic),
                          B.CreateAddrSpaceCast(Arguments, Generic)});
  B.CreateStore(B.CreateOr(get(HasFailed), B.CreateIsNeg(Status)), HasFailed);
  for (AllocaInst *Each : {Length, ArgumentBytes, NumArguments})
    B.CreateStore(B.getInt64(0), Each);
}

/// For one conversion, which may grow by two numbers.
void Rewriter::makeRoom() {
  Value *IsLong =
      B.CreateICmpUGT(get(Length), B.getInt64(TextSize - FieldSize - 32));
  Value *HasMany =
      B.CreateICmpUGT(get(NumArguments), B.getInt64(MaxArguments - 1));
  B.when(B.CreateOr(IsLong, HasMany), [&] { flush(); });
}

/// An item's integer, as the conversion whose letter is at End takes it.
Value *Rewriter::extend(Value *Index, Value *End) {
  auto IsShort = [&](uint64_t Back) {
    Value *At =
        B.CreateBinaryIntrinsic(Intrinsic::usub_sat, End, B.getInt64(Back));
    return isOneOf(letterAt(Format, At), "h");
  };
  Value *Stated = B.CreateSelect(IsShort(2), B.getInt64(8), B.getInt64(16));
  Stated = B.CreateSelect(IsShort(1), Stated, B.getInt64(64));
  Value *Spare =
      B.CreateSub(B.getInt64(64),
                  B.CreateBinaryIntrinsic(Intrinsic::umin, Stated,
                                          B.CreateZExt(bitsOf(Index), Word)));
  Value *High = B.CreateShl(valueOf(Index), Spare);
  Value *IsSigned = isOneOf(letterAt(Format, End), "di");
  Value *Signed = B.CreateAShr(High, Spare);
  return B.CreateSelect(IsSigned, Signed, B.CreateLShr(High, Spare));
}

/// The field begins at First, and the letter is at End.
void Rewriter::convert(Value *First, Value *End) {
  Value *Letter = letterAt(Format, End), *Widths = get(NextItem);
  AllocaInst *FieldEnd = variable(First), *NumWidths = variable(B.getInt64(0));
  until([&] {
    Value *Next = letterAt(Format, get(FieldEnd));
    Value *Fits = B.CreateICmpULT(B.CreateSub(get(FieldEnd), First),
                                  B.getInt64(FieldSize));
    Value *IsWidth = B.CreateAnd(
        isOneOf(Next, "*"), B.CreateICmpULT(get(NumWidths), B.getInt64(2)));
    Value *GoesOn = B.CreateAnd(
        Fits, B.CreateOr(IsWidth, isOneOf(Next, "-+ #.0123456789")));
    add(NumWidths, B.CreateZExt(B.CreateAnd(GoesOn, IsWidth), Word));
    add(FieldEnd, B.CreateZExt(GoesOn, Word));
    return B.CreateNot(GoesOn);
  });
  add(NextItem, get(NumWidths));

  Value *FirstLane = get(NextItem);
  B.repeat(FirstLane, NumItems, B.getInt64(1), [&](Value *Lane) {
    Value *Own = argumentOf(Lane);
    B.when(B.CreateICmpEQ(Own, argumentOf(FirstLane)), [&] {
      makeRoom();
      B.when(B.CreateICmpNE(Lane, FirstLane), [&] { put(B.getInt8(',')); });
      put(B.getInt8('%'));
      AllocaInst *Width = variable(Widths);
      B.repeat(First, get(FieldEnd), B.getInt64(1), [&](Value *Index) {
        Value *Next = letterAt(Format, Index), *IsStar = isOneOf(Next, "*");
        B.when(B.CreateNot(IsStar), [&] { put(Next); });
        B.when(IsStar, [&] {
          Value *Number = B.CreateTrunc(valueOf(get(Width)), B.getInt32Ty());
          Value *Before = letterAt(Format, B.CreateSub(Index, B.getInt64(1)));
          putNumber(Number, isOneOf(Before, "."));
          add(Width, B.getInt64(1));
        });
      });
      Value *IsInteger = isOneOf(Letter, "diouxX"),
            *IsLetter = isOneOf(Letter, "c");
      B.when(IsInteger, [&] {
        put(B.getInt8('l'));
        put(B.getInt8('l'));
        pass(extend(Lane, End));
      });
      B.when(IsLetter,
             [&] { pass(B.CreateTrunc(valueOf(Lane), B.getInt32Ty())); });
      B.when(B.CreateNot(B.CreateOr(IsInteger, IsLetter)),
             [&] { pass(valueOf(Lane)); });
      put(Letter);
      add(NextItem, B.getInt64(1));
    });
  });
}

void Rewriter::build() {
  // The place after the '%' of the present conversion; 0 outside one.
  AllocaInst *Field = variable(B.getInt64(0));
  each(lengthOf(Format), [&](Value *Index) {
    Value *Letter = letterAt(Format, Index), *First = get(Field);
    Value *IsInside = B.CreateIsNotNull(First),
          *IsPercent = isOneOf(Letter, "%");
    B.when(B.CreateICmpEQ(IsInside, IsPercent), [&] {
      makeRoom();
      put(Letter);
      B.when(IsPercent, [&] { put(Letter); });
      B.CreateStore(B.getInt64(0), Field);
    });
    B.when(B.CreateICmpUGT(IsPercent, IsInside),
           [&] { B.CreateStore(B.CreateAdd(Index, B.getInt64(1)), Field); });
    B.when(B.CreateAnd(IsInside, isOneOf(Letter, Conversions)), [&] {
      convert(First, Index);
      B.CreateStore(B.getInt64(0), Field);
    });
  });
  flush();
  finish(get(HasFailed));
}

} // namespace

Value *printChosenFormat(Lowering &L) {
  return PrintRoutine::call(L, "chosen",
                            [](Function &F) { Rewriter(F).build(); });
}

} // namespace spirv_bridge::ptx
