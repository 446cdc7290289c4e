// Works around valid PTX that NVIDIA's assembler (CUDA 13.0) gets wrong. LLVM
// makes it as late as instruction selection, so it is mended in the text.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Passes.h"
#include "Workarounds/Workarounds.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

/// 0 for an immediate.
unsigned bitsOfRegister(StringRef Operand) {
  StringRef Class = Operand.take_until(isDigit);
  return Class == "%rs" ? 16 : Class == "%r" ? 32 : Class == "%rd" ? 64 : 0;
}

/// A store may take the low bits of a wider register. But if that was computed
/// as a float, its value is converted instead: the low byte of 1.5 becomes 1.
/// Line looks like `st.global.v2.b8 [%rd1], {%rs1, %rs2};`.
void printStore(StringRef Line, raw_ostream &OS) {
  auto [Head, Tail] = Line.split("], ");
  unsigned Stored = 0;
  if (Head.split('[').first.rtrim().rsplit(".b").second.getAsInteger(10,
                                                                     Stored)) {
    OS << Line;
    return;
  }
  std::string Casts, Operands;
  ListSeparator Comma;
  for (auto [Index, Operand] :
       enumerate(to_vector(split(Tail.trim("{};"), ", ")))) {
    Operands += Comma;
    unsigned Held = bitsOfRegister(Operand);
    if (Held <= Stored) {
      Operands += Operand;
      continue;
    }
    // No register has 8 bits; any integer conversion will do.
    Casts +=
        formatv(".reg .b{0} %low{1}; cvt.u{0}.u{2} %low{1}, {3}; ",
                Held == 16 ? 32 : std::max(Stored, 16U), Index, Held, Operand);
    Operands += "%low" + utostr(Index);
  }
  if (Casts.empty())
    OS << Line;
  else
    OS << "\t{ " << Casts << Head.ltrim() << "], "
       << (Tail.starts_with("{") ? "{" + Operands + "}" : Operands) << "; }";
}

/// If only one half of a packed sum is used, a constant in it is taken for 0.
/// Operands look like `%r3, %r1, %r2;`.
void printPackedSum(StringRef Operands, raw_ostream &OS) {
  SmallVector<StringRef, 3> Each(split(Operands.trim(" \t;"), ", "));
  OS << "\t{ .reg .b16 %half<4>; mov.b32 {%half0, %half1}, " << Each[1]
     << "; mov.b32 {%half2, %half3}, " << Each[2]
     << "; add.s16 %half0, %half0, %half2; add.s16 %half1, %half1, %half3; "
     << "mov.b32 " << Each[0] << ", {%half0, %half1}; }";
}

} // namespace

std::string avoidAssemblerFaults(StringRef PTX) {
  std::string Result;
  raw_string_ostream OS(Result);
  for (StringRef Line : split(PTX.rtrim(), '\n')) {
    if (Line.starts_with("\tst."))
      printStore(Line, OS);
    else if (Line.consume_front("\tadd.s16x2"))
      printPackedSum(Line, OS);
    else
      OS << Line;
    OS << '\n';
  }
  return Result;
}

} // namespace spirv_bridge::ptx
