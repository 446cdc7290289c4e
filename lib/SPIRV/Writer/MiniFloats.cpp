// Conversions of 4-bit and 8-bit numbers. IR has no such floats, so a call
// `__builtin_spirv_<Operation><From>To<To><Vendor>` names the formats and
// passes their bits as integers, which may pack several values.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Writer/ModuleWriter.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Capability;
using spv::FPEncoding;

struct Format {
  StringLiteral Name;
  unsigned Width;
  std::optional<FPEncoding> Encoding;

  bool isInteger() const { return Name == "Int4"; }
};

constexpr Format Formats[] = {
    {"FP16", 16, std::nullopt},
    {"BF16", 16, FPEncoding::BFloat16KHR},
    {"E4M3", 8, FPEncoding::Float8E4M3EXT},
    {"E5M2", 8, FPEncoding::Float8E5M2EXT},
    {"E2M1", 4, FPEncoding::Float4E2M1EXT},
    {"Int4", 4, std::nullopt},
};

struct Conversion {
  bool Clamps, IsStochastic;
  Format From, To;

  Op opcode() const {
    if (From.isInteger())
      return Op::ConvertSToF;
    if (!To.isInteger())
      return IsStochastic ? Op::StochasticRoundFToFINTEL : Op::FConvert;
    if (IsStochastic)
      return Op::ClampStochasticRoundFToSINTEL;
    return Clamps ? Op::ClampConvertFToSINTEL : Op::ConvertFToS;
  }
};

std::optional<Conversion> parseConversion(StringRef Symbol) {
  StringRef Name = unmangledName(Symbol);
  if (!Name.consume_front("__builtin_spirv_"))
    return std::nullopt;
  bool Clamps = Name.consume_front("Clamp");
  bool IsStochastic = Name.consume_front("StochasticRound");
  bool IsIntel = Name.consume_back("INTEL");
  if ((!IsStochastic && !Name.consume_front("Convert")) ||
      (!IsIntel && !Name.consume_back("EXT")))
    return std::nullopt;

  auto Find = [&](StringRef Wanted) -> std::optional<Format> {
    for (Format Candidate : Formats) {
      if (Candidate.Name != Wanted)
        continue;
      // On a plain conversion the suffix picks between two tokens for E2M1.
      if (Wanted == "E2M1" && IsIntel && !IsStochastic && !Clamps)
        Candidate.Encoding = FPEncoding::Float4E2M1INTEL;
      return Candidate;
    }
    return std::nullopt;
  };
  auto [FromName, ToName] = Name.split("To");
  std::optional<Format> From = Find(FromName), To = Find(ToName);
  if (!From || !To)
    return std::nullopt;
  return Conversion{Clamps, IsStochastic, *From, *To};
}

} // namespace

bool ModuleWriter::isMiniFloatConversion(const Function &F) {
  return parseConversion(F.getName()).has_value();
}

void ModuleWriter::writeMiniFloatConversion(const CallInst &Call) {
  Conversion Kind = *parseConversion(Call.getCalledFunction()->getName());
  unsigned Seeds = Call.arg_size() - 1;
  if (Call.arg_empty() || (Kind.IsStochastic ? Seeds < 1 || Seeds > 2 : Seeds))
    fail("the conversion has the wrong number of arguments");
  const Value *Source = Call.getArgOperand(0);

  // The SPIR-V type that has the bits of Carrier as values of a format.
  auto View = [&](Type *Carrier, const Format &As) -> std::pair<Id, unsigned> {
    if (As.Width == 16)
      return {type(Carrier), Carrier->getPrimitiveSizeInBits() / 16};
    Id Scalar =
        As.isInteger() ? integerType(4) : floatType(As.Width, As.Encoding);
    if (auto *Matrix = dyn_cast<TargetExtType>(Carrier)) {
      if (As.Width == 8)
        B.require(Capability::Float8CooperativeMatrixEXT);
      else if (!As.isInteger())
        B.require(Capability::Float4E2M1CooperativeMatrixINTEL);
      return {opaqueType(Matrix, Scalar), 0};
    }
    unsigned Count = Carrier->getPrimitiveSizeInBits() / As.Width;
    if (!Carrier->isIntOrIntVectorTy() || Count == 0)
      fail(toString(*Carrier) + " cannot hold " + As.Name + " values");
    return {Count == 1 ? Scalar : vectorType(Scalar, Count), Count};
  };
  auto [FromType, FromCount] = View(Source->getType(), Kind.From);
  auto [ToType, ToCount] = View(Call.getType(), Kind.To);
  if (FromCount != ToCount)
    fail("the conversion must give as many values as it takes");

  Words Operands = {id(Source)};
  if (FromType != type(Source->getType()))
    Operands[0] = B.define(Section::Body, Op::Bitcast, FromType, Operands[0]);
  for (const Value *Seed : drop_begin(Call.args()))
    Operands.push_back(Seed->getType()->isPointerTy()
                           ? pointerTo(Seed, Call.getArgOperand(1)->getType())
                           : id(Seed));
  Id Result = B.define(Section::Body, Kind.opcode(), ToType, Operands);
  if (Kind.Clamps && Kind.To.Width == 8)
    B.decorate(Result,
               spv::Decoration::SaturatedToLargestFloat8NormalConversionEXT);
  if (ToType == type(Call.getType()))
    bind(Call, Result);
  else
    define(Call, Op::Bitcast, Result);
}

} // namespace spirv_bridge
