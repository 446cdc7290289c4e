// A module as a graph of units, each a function or a module-scope definition,
// with the optional features that each one uses.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_MODULE_MODULEINDEX_H
#define SPIRV_BRIDGE_RUNTIME_MODULE_MODULEINDEX_H

#include "Binary/BinaryModule.h"
#include "Binary/Needs.h"

#include <bitset>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

namespace spirv_bridge::core {

using Features = uint32_t;
namespace feature {
/// One for each of needs::Rules.
constexpr Features ofRule(size_t Index) { return 1 << Index; }
constexpr Features ofAspect(AspectId Which) {
  return ofRule(std::ranges::find(needs::Rules, Which, &needs::Rule::Aspect) -
                needs::Rules.begin());
}
constexpr Features HWThreads = ofRule(needs::Rules.size()),
                   HWThreadMax = HWThreads << 1;
// What only decides whether a capability has to stay declared.
constexpr Features DoubleType = 1 << 8, HalfType = 1 << 9, HalfValue = 1 << 10,
                   ImageType = 1 << 11, OddInteger = 1 << 12,
                   OddVector = 1 << 13, PointerVector = 1 << 14,
                   BFloatType = 1 << 15, BFloatArithmetic = 1 << 16,
                   Atomic16 = 1 << 17;
static_assert(HWThreadMax < DoubleType);
// Definitions that a kernel is asked about.
/// A variable through which kernels can talk to each other.
constexpr Features SharedVariable = 1 << 18;
constexpr Features LocalVariable = 1 << 19, Import = 1 << 20,
                   SpecConstant = 1 << 21;
constexpr Features Barrier = 1 << 22;
} // namespace feature

/// A set of a module's capabilities and extensions, by their place among its
/// declarations. Any beyond these count as used by all code.
using DeclarationSet = std::bitset<192>;

/// What some code uses.
struct Usage {
  Features Bits = 0;
  /// Those that the grammar names for its tokens.
  DeclarationSet Named;

  bool operator==(const Usage &) const = default;
  Usage &operator|=(const Usage &Other) {
    Bits |= Other.Bits;
    Named |= Other.Named;
    return *this;
  }
};

/// Beyond the memory of any device; it keeps the sums from overflowing.
constexpr uint64_t MaxKnownSize = uint64_t(1) << 44;
inline void addSize(uint64_t &Sum, uint64_t Size) {
  Sum = std::min(Sum + Size, MaxKnownSize);
}
inline uint64_t alignUp(uint64_t Offset, uint64_t Alignment) {
  return (Offset + Alignment - 1) / Alignment * Alignment;
}

struct TypeInfo {
  needs::Values Holds = 0;
  /// In bytes, by OpenCL C's rules; 0 when unknown, and at most MaxKnownSize.
  uint64_t Size = 0, Alignment = 1;
  std::optional<spv::StorageClass> Storage;
  spv::Id Pointee = 0;
  /// Of a scalar or a vector.
  bool IsBFloat = false;
};

struct Decorations {
  std::optional<spv::BuiltIn> BuiltIn;
  std::optional<uint32_t> SpecId;
  std::string_view Name, LinkageName, HostName;
  bool Packed = false, Constant = false, Imported = false;
};

struct Declarations {
  /// In the module's order.
  std::vector<spv::Capability> Capabilities;
  std::set<std::string_view> Extensions;
};

constexpr bool isVariable(spv::Op Opcode) {
  return Opcode == spv::Op::Variable || Opcode == spv::Op::UntypedVariableKHR;
}

/// Whether the instruction only says something about its first operand.
constexpr bool hasTarget(spv::Op Opcode) {
  using enum spv::Op;
  constexpr std::array Remarks{Name,
                               MemberName,
                               Decorate,
                               DecorateId,
                               DecorateString,
                               MemberDecorate,
                               MemberDecorateString,
                               TypeForwardPointer,
                               ExecutionMode,
                               ExecutionModeId};
  return std::ranges::count(Remarks, Opcode) != 0;
}

class ModuleIndex {
public:
  struct Unit {
    /// The instructions are [First, End).
    spv::Instruction First, End;
    std::vector<uint32_t> References;
    /// `Reached` includes all that the references lead to.
    Usage Own, Reached;
    /// Of a function: those that it calls directly, once for each call.
    std::vector<uint32_t> Callees;
    /// The bytes of its variables and those of its deepest chain of calls.
    uint64_t PrivateMemory = 0;
    /// Whether its calls lead into a cycle.
    bool Recurses = false;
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

  /// The type that a variable holds.
  spv::Id heldType(spv::Instruction Variable) const;
  /// The first instruction of each unit with one of the features that `From`
  /// leads to, in the module's order.
  std::vector<spv::Instruction> findReached(uint32_t From,
                                            Features Wanted) const;

  /// All that the module declares, less the capabilities that others imply.
  Declarations declared() const;
  /// What a module must declare if it holds only code with this usage.
  Declarations declarationsFor(const Usage &Used) const;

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
  Features featuresOfType(spv::Instruction Inst) const;
  Features featuresOfVariable(spv::Instruction Inst) const;
  void numberDeclarations();
  DeclarationSet namedBy(spv::Instruction Inst) const;
  void addNamedBy(const spv::Token *Known, DeclarationSet &Named) const;
  bool isNeeded(spv::Capability Which, const Usage &Used) const;
  void link();
  void propagate();
  void followCalls();

  spv::BinaryModule Binary;
  std::vector<spv::Instruction> Preamble;
  std::vector<Unit> Units;
  std::vector<uint32_t> Pinned;
  std::unordered_map<spv::Id, Definition> Definitions;
  std::unordered_map<spv::Id, TypeInfo> Types;
  std::unordered_map<spv::Id, Decorations> Decorated;
  Declarations Declared;
  /// With those that the declared ones imply.
  std::map<spv::Capability, size_t> CapabilityPlaces;
  std::map<spv::Extension, size_t> ExtensionPlaces;
  /// By any instruction, and by those that belong to no unit.
  DeclarationSet NamedAnywhere, NamedOutsideUnits;
  unsigned AddressBits = 64;
};

} // namespace spirv_bridge::core

#endif
