// The attribute "VCFloatControl", which packs rounding, denormal and operation
// modes into one number. They are execution modes of a kernel and decorations
// of any other function.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Metadata/Topics.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using Kind = spv::Decoration;
using Mode = spv::ExecutionMode;

constexpr StringLiteral AttributeName = "VCFloatControl";
constexpr Word Widths[] = {64, 32, 16};

struct FloatControl {
  Mode OfKernel;
  Kind OfFunction;
  /// The decoration's second operand.
  Word Choice;
  /// The control holds when its field of the attribute has these bits.
  Word Bits;
};

template <typename T>
constexpr FloatControl control(Mode OfKernel, Kind OfFunction, T Choice,
                               Word Bits) {
  return {OfKernel, OfFunction, Word(Choice), Bits};
}

constexpr FloatControl Controls[] = {
    control(Mode::DenormPreserve, Kind::FunctionDenormModeINTEL,
            spv::FPDenormMode::Preserve, 0x4C0),
    control(Mode::DenormFlushToZero, Kind::FunctionDenormModeINTEL,
            spv::FPDenormMode::FlushToZero, 0),
    control(Mode::RoundingModeRTE, Kind::FunctionRoundingModeINTEL,
            spv::FPRoundingMode::RTE, 0),
    control(Mode::RoundingModeRTPINTEL, Kind::FunctionRoundingModeINTEL,
            spv::FPRoundingMode::RTP, 0x10),
    control(Mode::RoundingModeRTNINTEL, Kind::FunctionRoundingModeINTEL,
            spv::FPRoundingMode::RTN, 0x20),
    control(Mode::RoundingModeRTZ, Kind::FunctionRoundingModeINTEL,
            spv::FPRoundingMode::RTZ, 0x30),
    control(Mode::FloatingPointModeIEEEINTEL,
            Kind::FunctionFloatingPointModeINTEL, spv::FPOperationMode::IEEE,
            0),
    control(Mode::FloatingPointModeALTINTEL,
            Kind::FunctionFloatingPointModeINTEL, spv::FPOperationMode::ALT, 1),
};

/// Only denormals have a field for each width.
Word fieldOf(const FloatControl &Control, Word Width) {
  if (Control.OfFunction == Kind::FunctionRoundingModeINTEL)
    return 0x30;
  if (Control.OfFunction == Kind::FunctionFloatingPointModeINTEL)
    return 1;
  return Width == 64 ? 0x40 : Width == 32 ? 0x80 : Width == 16 ? 0x400 : 0;
}

void forEachControl(const Function &F,
                    function_ref<void(const FloatControl &, Word)> Visit) {
  Attribute Attr = F.getFnAttribute(AttributeName);
  if (!Attr.isValid())
    return;
  Word Packed = attributeNumber(Attr, F);
  for (Word Width : Widths)
    for (const FloatControl &Control : Controls)
      if (((Packed ^ Control.Bits) & fieldOf(Control, Width)) == 0)
        Visit(Control, Width);
}

void addControl(Function &F, const FloatControl &Control, Word Width) {
  Word Field = fieldOf(Control, Width);
  Word Packed = F.getFnAttributeAsParsedInteger(AttributeName) & ~Field;
  F.addFnAttr(AttributeName, utostr(Packed | (Control.Bits & Field)));
}

} // namespace

void collectFloatModes(const Function &Kernel, Settings &Modes) {
  forEachControl(Kernel, [&](const FloatControl &Control, Word Width) {
    Modes.push_back({Control.OfKernel, {Width}});
  });
}

void collectFloatDecorations(const Function &F, Settings &Decorations) {
  if (F.getCallingConv() != CallingConv::SPIR_KERNEL)
    forEachControl(F, [&](const FloatControl &Control, Word Width) {
      Decorations.push_back({Control.OfFunction, {Width, Control.Choice}});
    });
}

bool readFloatMode(Function &Kernel, spv::Instruction Inst) {
  for (const FloatControl &Control : Controls)
    if (Word(Control.OfKernel) == Inst[2]) {
      addControl(Kernel, Control, Inst[3]);
      return true;
    }
  return false;
}

void readFloatDecorations(Function &F, ArrayRef<Decoration> Decorations) {
  for (const Decoration &Each : Decorations)
    for (const FloatControl &Control : Controls)
      if (Control.OfFunction == Each.Kind && Control.Choice == Each[1])
        addControl(F, Control, Each[0]);
}

} // namespace spirv_bridge
