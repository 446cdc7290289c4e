// Measures each type from those before it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/Layouts.h"

#include <bit>

namespace spirv_bridge::spv {
namespace {

uint64_t sizeOfMany(uint64_t Each, uint64_t Count) {
  return Each != 0 && Count > MaxKnownSize / Each ? MaxKnownSize : Each * Count;
}

} // namespace

Layouts::Layouts(const Index &Module) {
  // Pointers come first, since a structure may hold one ahead of its place.
  const uint64_t PointerSize = Module.addressBits() / 8;
  for (const Unit &Each : Module.units())
    if (isPointerType(Each.opcode()))
      Known[Each.Result] = {PointerSize, PointerSize};
  for (const Unit &Each : Module.units())
    Module.locate(Each.First, [&] {
      if (const Layout Found = measure(Module, Each);
          Found.Size || Found.Alignment > 1)
        Known[Each.Result] = Found;
    });
}

Layout Layouts::measure(const Index &Module, const Unit &Type) const {
  const Instruction Inst = Type.First;
  switch (Inst.opcode()) {
  case Op::TypeBool:
    return {1};
  case Op::TypeInt:
  case Op::TypeFloat: {
    const uint64_t Size = std::bit_ceil((uint64_t(Inst[2]) + 7) / 8);
    return {Size, Size};
  }
  case Op::TypeVector: {
    const uint64_t Size =
        sizeOfMany((*this)[Inst[2]].Size, std::bit_ceil(uint64_t(Inst[3])));
    return {Size, std::max<uint64_t>(Size, 1)};
  }
  case Op::TypeArray: {
    const Layout Element = (*this)[Inst[2]];
    return {sizeOfMany(Element.Size, Module.constant(Inst[3]).value_or(0)),
            Element.Alignment};
  }
  case Op::TypeStruct:
    return measureStructure(Module, Type.Result);
  default:
    return {};
  }
}

Layout Layouts::measureStructure(const Index &Module, Id Type) const {
  const bool IsPacked = Module.decoration(Type, Decoration::CPacked);
  Layout Whole;
  bool IsKnown = true;
  for (const Id Each : Module.constituents(Type)) {
    const Layout Member = (*this)[Each];
    const uint64_t Alignment = IsPacked ? 1 : Member.Alignment;
    Whole.Size = sizeOfMany(1, alignUp(Whole.Size, Alignment) + Member.Size);
    Whole.Alignment = std::max(Whole.Alignment, Alignment);
    IsKnown &= Member.Size != 0;
  }
  Whole.Size =
      IsKnown ? sizeOfMany(1, alignUp(Whole.Size, Whole.Alignment)) : 0;
  return Whole;
}

} // namespace spirv_bridge::spv
