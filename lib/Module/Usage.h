// The optional features that each unit of a module uses, by itself and through
// all that it reaches.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_MODULE_USAGE_H
#define SPIRV_BRIDGE_MODULE_USAGE_H

#include "Binary/Needs.h"
#include "Module/Layouts.h"

#include <bitset>
#include <map>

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
constexpr Features Barrier = 1 << 22, DeviceBarrier = 1 << 23;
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

using spv::Declarations;

/// The name by which the host may access a variable; empty without one.
std::string_view hostNameOf(const spv::Index &Module, spv::Id Variable);

class UsageGraph {
public:
  /// What is known of one of the index's units.
  struct Node {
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
  UsageGraph(const spv::Index &Module, const spv::Layouts &Types);

  const Node &operator[](const spv::Unit &Part) const {
    return Nodes[Module.numberOf(Part)];
  }
  /// The units with one of the features that From leads to, in the module's
  /// order.
  std::vector<const spv::Unit *> findReached(const spv::Unit &From,
                                             Features Wanted) const;

  /// All that the module declares, less the capabilities that others imply.
  Declarations declared() const;
  /// What a module must declare if it holds only code with this usage.
  Declarations declarationsFor(const Usage &Used) const;

private:
  /// What a type's values are made of.
  struct Contents {
    needs::Values Holds = 0;
    /// Of a scalar or a vector.
    bool IsBFloat = false;
  };

  Contents describeType(spv::Instruction Inst) const;
  spv::Id typeOfValue(spv::Id Value) const;
  Features featuresOf(spv::Instruction Inst,
                      std::span<const spv::Id> Operands) const;
  Features featuresOfType(spv::Instruction Inst) const;
  Features featuresOfVariable(spv::Instruction Inst) const;
  void numberDeclarations();
  DeclarationSet namedBy(spv::Instruction Inst) const;
  void addNamedBy(const spv::Token *Known, DeclarationSet &Named) const;
  bool isNeeded(spv::Capability Which, const Usage &Used) const;
  void refer(Node &From, spv::Id To);
  void scan(const spv::Unit &Owner, spv::Instruction Inst);
  void scanStatement(spv::Instruction Inst);
  void propagate();
  void followCalls();

  const spv::Index &Module;
  const spv::Layouts &Types;
  /// One for each unit, and a last one for the targets of calls through
  /// pointers.
  std::vector<Node> Nodes;
  spv::IdMap<Contents> TypeContents;
  Declarations Declared;
  /// With those that the declared ones imply.
  std::map<spv::Capability, size_t> CapabilityPlaces;
  std::map<spv::Extension, size_t> ExtensionPlaces;
  /// By any instruction, and by those that belong to no unit.
  DeclarationSet NamedAnywhere, NamedOutsideUnits;
};

} // namespace spirv_bridge::core

#endif // SPIRV_BRIDGE_MODULE_USAGE_H
