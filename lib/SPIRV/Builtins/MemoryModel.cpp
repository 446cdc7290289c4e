// Converts memory scopes, orders and fence flags, at compile time or run time.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/MemoryModel.h"
#include "Binary/Grammar.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Word;
using Semantics = spv::MemorySemantics;

enum Side { OpenCL, SPIRV };
using Pair = std::array<Word, 2>;

constexpr Pair Scopes[] = {{0, Word(spv::Scope::Invocation)},
                           {1, Word(spv::Scope::Workgroup)},
                           {2, Word(spv::Scope::Device)},
                           {3, Word(spv::Scope::CrossDevice)},
                           {4, Word(spv::Scope::Subgroup)}};
constexpr Pair Orders[] = {{0, 0},
                           {2, Word(Semantics::Acquire)},
                           {3, Word(Semantics::Release)},
                           {4, Word(Semantics::AcquireRelease)},
                           {5, Word(Semantics::SequentiallyConsistent)}};
constexpr Word Local = Word(Semantics::WorkgroupMemory),
               Global = Word(Semantics::CrossWorkgroupMemory),
               Image = Word(Semantics::ImageMemory);
constexpr Pair Fences[] = {{0, 0},
                           {1, Local},
                           {2, Global},
                           {3, Local | Global},
                           {4, Image},
                           {5, Image | Local},
                           {6, Image | Global},
                           {7, Image | Local | Global}};

struct Mapping {
  ArrayRef<Pair> Pairs;
  /// The bits that count.
  Pair Mask;
  /// Stands in for a value that the other side lacks.
  Pair Strongest;
};
constexpr Mapping Mappings[] = {{Scopes, {~0U, ~0U}, Scopes[3]},
                                {Orders, {~0U, 0x1E}, Orders[4]},
                                {Fences, Fences[7], Fences[7]}};

Value *convert(IRBuilderBase &B, MemoryEnum Kind, Side From, Value *V) {
  const Mapping &Map = Mappings[unsigned(Kind)];
  V = B.CreateZExtOrTrunc(V, B.getInt32Ty());
  // The builder would fold the selects to the same, at many times the cost.
  if (auto *Known = dyn_cast<ConstantInt>(V)) {
    const Pair *Case = find_if(Map.Pairs, [&](const Pair &Each) {
      return Each[From] == (Known->getZExtValue() & Map.Mask[From]);
    });
    return B.getInt32((Case == Map.Pairs.end() ? Map.Strongest : *Case)[!From]);
  }
  if (Map.Mask[From] != ~0U)
    V = B.CreateAnd(V, Map.Mask[From]);
  Value *Result = B.getInt32(Map.Strongest[!From]);
  for (const Pair &Case : Map.Pairs)
    if (Case != Map.Strongest)
      Result = B.CreateSelect(B.CreateICmpEQ(V, B.getInt32(Case[From])),
                              B.getInt32(Case[!From]), Result);
  return Result;
}

} // namespace

Value *toSPIRV(IRBuilderBase &B, MemoryEnum Kind, Value *V) {
  return convert(B, Kind, OpenCL, V);
}

Value *toOpenCL(IRBuilderBase &B, MemoryEnum Kind, Value *V) {
  return convert(B, Kind, SPIRV, V);
}

} // namespace spirv_bridge
