// Which code needs which aspect. The translator applies these rules to LLVM IR,
// and the runtime to SPIR-V; each only says what a value is and what is done to
// it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BINARY_NEEDS_H
#define SPIRV_BRIDGE_BINARY_NEEDS_H

#include "Binary/AspectId.h"
#include "Binary/Grammar.h"

#include <algorithm>
#include <array>

namespace spirv_bridge::needs {

/// A set of the kinds of value that matter. A vector, an array or a structure
/// has the kinds of its parts; a pointer does not have those of its pointee.
using Values = uint8_t;
inline constexpr Values Half = 1 << 0, Double = 1 << 1, ImageOrSampler = 1 << 2;
/// The value of an atomic operation, if it has 64 bits.
inline constexpr Values WideAtomic = 1 << 3;

/// Each includes the one before.
enum class Use : uint8_t { Move, Compute };

struct Rule {
  Values Kind;
  Use AtLeast;
  AspectId Aspect;
  /// What a module declares for such code.
  spv::Capability Capability;

  bool applies(Values Present, Use How) const {
    return (Present & Kind) && How >= AtLeast;
  }
};

inline constexpr std::array<Rule, 4> Rules{{
    {Half, Use::Compute, AspectId::fp16, spv::Capability::Float16},
    {Double, Use::Move, AspectId::fp64, spv::Capability::Float64},
    {ImageOrSampler, Use::Move, AspectId::image, spv::Capability::ImageBasic},
    {WideAtomic, Use::Move, AspectId::atomic64, spv::Capability::Int64Atomics},
}};

inline Use useOf(spv::Op Opcode) {
  using spv::Op;
  static constexpr std::array Moves{Op::Load,
                                    Op::Store,
                                    Op::Phi,
                                    Op::Select,
                                    Op::Bitcast,
                                    Op::CopyObject,
                                    Op::Undef,
                                    Op::Variable,
                                    Op::Function,
                                    Op::FunctionParameter,
                                    Op::FunctionCall,
                                    Op::FunctionPointerCallINTEL,
                                    Op::ReturnValue,
                                    Op::CompositeConstruct,
                                    Op::CompositeExtract,
                                    Op::CompositeInsert,
                                    Op::VectorShuffle,
                                    Op::VectorExtractDynamic,
                                    Op::VectorInsertDynamic,
                                    Op::Constant,
                                    Op::ConstantNull,
                                    Op::ConstantComposite,
                                    Op::SpecConstant,
                                    Op::SpecConstantComposite,
                                    Op::ConstantCompositeContinuedINTEL,
                                    Op::SpecConstantCompositeContinuedINTEL,
                                    Op::CompositeConstructContinuedINTEL};
  return std::ranges::count(Moves, Opcode) != 0 ? Use::Move : Use::Compute;
}

} // namespace spirv_bridge::needs

#endif // SPIRV_BRIDGE_BINARY_NEEDS_H
