// Works around valid PTX that NVIDIA's assembler (CUDA 13.0) gets wrong. LLVM
// makes it as late as instruction selection, so it is mended in the text.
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

/// If one half of `mov.b32 %r1, {%rs1, %rs2};` was never written, the other may
/// lose its place. The zeros that are overwritten cost nothing.
void zeroPackedHalves(ArrayRef<StringRef> Rest, raw_ostream &OS) {
  for (StringRef Line : Rest.take_until([](StringRef L) { return L == "}"; }))
    if (Line.starts_with("\tmov.b32") && Line.ends_with("};"))
      for (StringRef Half : split(Line.split('{').second.drop_back(2), ", "))
        if (bitsOfRegister(Half) == 16)
          OS << "\n\tmov.b16 \t" << Half << ", 0;";
}

} // namespace

std::string avoidAssemblerFaults(StringRef PTX) {
  std::string Result;
  raw_string_ostream OS(Result);
  SmallVector<StringRef, 0> Lines;
  PTX.rtrim().split(Lines, '\n');
  for (auto [Index, Line] : enumerate(Lines)) {
    if (Line.starts_with("\tst."))
      printStore(Line, OS);
    else
      OS << Line;
    if (Line.starts_with("\t.reg .b16 \t%rs<"))
      zeroPackedHalves(ArrayRef(Lines).drop_front(Index), OS);
    OS << '\n';
  }
  return Result;
}

} // namespace spirv_bridge::ptx
