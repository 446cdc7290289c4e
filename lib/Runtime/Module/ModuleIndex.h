// A module as a graph of units, each a function or a module-scope definition,
// with the optional features that each one uses.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_MODULE_MODULEINDEX_H
#define SPIRV_BRIDGE_RUNTIME_MODULE_MODULEINDEX_H

#include "Binary/BinaryModule.h"

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

namespace spirv_bridge::runtime::detail {

using Features = uint32_t;
namespace feature {
// What a kernel needs of the device.
constexpr Features Double = 1 << 0, HalfArithmetic = 1 << 1, Atomic64 = 1 << 2,
                   Image = 1 << 3, HWThreads = 1 << 4, HWThreadMax = 1 << 5;
// What only decides whether a capability has to stay declared.
constexpr Features DoubleType = 1 << 6, HalfType = 1 << 7, HalfValue = 1 << 8,
                   ImageType = 1 << 9;
/// A variable through which kernels can talk to each other.
constexpr Features SharedVariable = 1 << 10;
} // namespace feature

struct TypeInfo {
  /// Those of any value of the type. Pointers are not looked through.
  Features OfValue = 0;
  /// In bytes, by OpenCL C's rules; 0 when unknown.
  uint64_t Size = 0, Alignment = 1;
  std::optional<spv::StorageClass> Storage;
  spv::Id Pointee = 0;
};

struct Decorations {
  std::optional<spv::BuiltIn> BuiltIn;
  std::optional<uint32_t> SpecId;
  bool Packed = false, Constant = false, NamedLocalThreadId = false;
};

class ModuleIndex {
public:
  struct Unit {
    /// The instructions are [First, End).
    spv::Instruction First, End;
    std::vector<uint32_t> References;
    /// `Reached` includes all that the references lead to.
    Features Own = 0, Reached = 0;
  };

  /// Throws Failure for a module that it cannot make sense of.
  explicit ModuleIndex(std::string_view Bytes);
  ModuleIndex(const ModuleIndex &) = delete;
  ModuleIndex &operator=(const ModuleIndex &) = delete;

  const spv::BinaryModule &binary() const { return Binary; }
  /// The instructions outside all units: modes, names, decorations and so on.
  const std::vector<spv::Instruction> &preamble() const { return Preamble; }
  const std::vector<Unit> &units() const { return Units; }
  /// Units that every part of the module has to keep.
  const std::vector<uint32_t> &pinned() const { return Pinned; }
  /// The unit that defines the id, or that holds its definition.
  std::optional<uint32_t> unitOf(spv::Id Id) const;

  /// An empty instruction for an id that has no definition.
  spv::Instruction definition(spv::Id Id) const;
  const TypeInfo &type(spv::Id Type) const;
  const Decorations &decorations(spv::Id Id) const;
  /// The value of an OpConstant of up to 64 bits.
  std::optional<uint64_t> constant(spv::Id Id) const;
  unsigned addressBits() const { return AddressBits; }

  /// Debug info and non-semantic instructions, and the imports of their sets.
  bool isNonSemantic(spv::Instruction Inst) const;

private:
  struct Definition {
    spv::Instruction Inst;
    std::optional<uint32_t> Unit;
  };

  void place(spv::Instruction Inst, bool InFunction);
  void readPreamble(spv::Instruction Inst);
  void readDecoration(spv::Instruction Inst);
  TypeInfo describeType(spv::Instruction Inst) const;
  TypeInfo describeStruct(const Unit &Definition) const;
  const TypeInfo &typeOfValue(spv::Id Value) const;
  std::vector<spv::Id> idOperands(spv::Instruction Inst) const;
  Features featuresOf(spv::Instruction Inst,
                      std::span<const spv::Id> Operands) const;
  Features featuresOfVariable(spv::Instruction Inst) const;
  void link();
  void propagate();

  spv::BinaryModule Binary;
  std::vector<spv::Instruction> Preamble;
  std::vector<Unit> Units;
  std::vector<uint32_t> Pinned;
  std::unordered_map<spv::Id, Definition> Definitions;
  std::unordered_map<spv::Id, TypeInfo> Types;
  std::unordered_map<spv::Id, Decorations> Decorated;
  unsigned AddressBits = 64;
};

} // namespace spirv_bridge::runtime::detail

#endif
