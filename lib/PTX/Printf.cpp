// OpenCL's printf as CUDA's vprintf, which has no vectors, no `hh` and at most
// 32 arguments. A constant format is rewritten to do without them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Rewriter.h"
#include "PrintRoutine.h"
#include "Support/AddressSpaces.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

constexpr unsigned MaxArguments = 32;

class Printer {
public:
  explicit Printer(Lowering &L) : L(L), B(L.B), Failed(B.getFalse()) {}
  Value *lower(StringRef Format);

private:
  Value *promote(Value *V, bool IsSigned);
  void convert(StringRef &Format);
  void flush();

  Lowering &L;
  Builder &B;
  Value *Failed;
  unsigned NextArg = 1;
  std::string Text;
  SmallVector<Value *> Pending;
};

/// As for a variadic call in C.
Value *Printer::promote(Value *V, bool IsSigned) {
  Type *Ty = V->getType();
  if (Ty->isPointerTy())
    return B.CreateAddrSpaceCast(V, B.getPtrTy(addrspace::Generic));
  if (Ty->isFloatingPointTy())
    return B.CreateFPExt(V, B.getDoubleTy());
  L.require(Ty->isIntegerTy());
  return Ty->getIntegerBitWidth() < 32
             ? B.CreateIntCast(V, B.getInt32Ty(), IsSigned)
             : V;
}

void Printer::flush() {
  Value *Format = B.CreateGlobalString(Text, "format", addrspace::Global);
  Text.clear();
  auto *Ty = StructType::get(
      B.getContext(),
      map_to_vector(Pending, [](Value *V) { return V->getType(); }));
  Value *Buffer = Pending.empty() ? Constant::getNullValue(B.getPtrTy())
                                  : static_cast<Value *>(B.temporary(Ty));
  for (auto [Index, Arg] : enumerate(Pending))
    B.CreateStore(Arg, B.CreateStructGEP(Ty, Buffer, Index));
  Pending.clear();
  Value *Status = B.call("vprintf", B.getInt32Ty(),
                         {promote(Format, false), promote(Buffer, false)});
  Failed = B.CreateOr(Failed, B.CreateIsNeg(Status));
}

/// Takes one conversion, whose '%' is gone, off the front of Format.
void Printer::convert(StringRef &Format) {
  auto Take = [&](StringRef Letters) {
    StringRef Taken = Format.take_front(Format.find_first_not_of(Letters));
    Format = Format.drop_front(Taken.size());
    return Taken;
  };
  StringRef Field = Take("-+ #.0123456789");
  if (Format.consume_front("v"))
    Take("0123456789");
  StringRef Length = Take("hlzjt");
  if (Format.empty() || NextArg >= L.Args.size())
    L.refuse("has a conversion without a letter or without an argument");
  char Letter = Format.front();
  Format = Format.drop_front();

  Value *Arg = L.arg(NextArg++);
  if (Pending.size() + lanesOf(Arg->getType()) > MaxArguments)
    flush();
  ListSeparator Comma(",");
  B.eachLane(Arg, [&](ArrayRef<Value *> Lane) {
    Value *V = Lane[0];
    if (V->getType()->isIntegerTy() && (Length == "h" || Length == "hh"))
      V = B.CreateZExtOrTrunc(V, B.getIntNTy(Length == "h" ? 16 : 8));
    Pending.push_back(promote(V, Letter == 'd' || Letter == 'i'));
    bool IsLong = V->getType()->isIntegerTy(64) && Letter != 'p';
    Text +=
        (StringRef(Comma) + "%" + Field + (IsLong ? "ll" : "") + Twine(Letter))
            .str();
    return V;
  });
}

Value *Printer::lower(StringRef Format) {
  while (!Format.empty()) {
    if (Format.consume_front("%%")) {
      Text += "%%";
    } else if (Format.consume_front("%")) {
      convert(Format);
    } else {
      Text += Format.front();
      Format = Format.drop_front();
    }
  }
  flush();
  return B.CreateSExt(Failed, B.getInt32Ty());
}

/// Whether a width or a precision may be an argument.
bool hasStar(StringRef Format) {
  return any_of(drop_begin(split(Format, '%')), [](StringRef Conversion) {
    return Conversion.ltrim("-+ #.0123456789").starts_with("*");
  });
}

} // namespace

Value *lowerPrintf(Lowering &L) {
  if (L.Opcode != spv::Op::ExtInst ||
      L.Builtin.ExtOpcode != spv::OpenCLStd::Printf)
    return nullptr;
  StringRef Format;
  return getConstantStringInfo(L.pointer(0), Format) && !hasStar(Format)
             ? Printer(L).lower(Format)
             : printChosenFormat(L);
}

} // namespace spirv_bridge::ptx
