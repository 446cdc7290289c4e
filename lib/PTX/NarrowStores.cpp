// PTX lets a store take the low bits of a wider register, and LLVM uses that.
// But if the register was computed as a float, NVIDIA's assembler (CUDA 13.0)
// converts its value instead: the low byte of 1.5 becomes 1. LLVM makes such
// stores as late as instruction selection, so they are mended in the text.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Passes.h"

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

} // namespace

std::string castNarrowStores(StringRef PTX) {
  std::string Result;
  raw_string_ostream OS(Result);
  for (StringRef Line : split(PTX.rtrim(), '\n')) {
    if (Line.starts_with("\tst."))
      printStore(Line, OS);
    else
      OS << Line;
    OS << '\n';
  }
  return Result;
}

} // namespace spirv_bridge::ptx
