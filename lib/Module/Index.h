// A module by its ids: where each is defined, and what is said about it. One
// pass makes it, it copies nothing out of the words, and it never changes.
//
// This is no validator. It checks only what it needs to stay within the words,
// and accessors throw Failure where an instruction is too short for them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_MODULE_INDEX_H
#define SPIRV_BRIDGE_MODULE_INDEX_H

#include "Module/IdMap.h"
#include "Module/Instructions.h"

#include <set>

namespace spirv_bridge::spv {

/// One decoration of an id, however it was applied: directly, by a group, with
/// ids or with strings.
struct AppliedDecoration {
  static constexpr Word NoMember = ~0u;

  Id Target;
  /// The index of a structure's member, or NoMember.
  Word Member;
  Decoration Kind;
  /// The instruction that gave the operands: OpDecorate, OpDecorateId, ...
  Op Form;
  /// The words after the kind; they point into the module.
  std::span<const Word> Operands;

  /// Throws Failure past the end.
  Word operator[](unsigned Index) const;
  std::string_view string(unsigned Index = 0) const;
};

/// Sorts by target, with a target's own decorations before those of its
/// members, and otherwise in the order of the module.
void sortDecorations(std::vector<AppliedDecoration> &All);

/// Instructions that follow each other.
struct Run {
  Instruction First, End;

  BinaryModule::Iterator begin() const { return {First}; }
  BinaryModule::Iterator end() const { return {End}; }
};

/// A function, or a definition outside functions with its continuations.
struct Unit : Run {
  /// 0 if the opcode is unknown, so that there is no telling what it defines.
  Id Result = 0;
  /// Of a function: the OpLine in effect before it.
  Instruction Line;

  Op opcode() const { return First.opcode(); }
};

struct Symbol {
  std::string_view Name;
  Id Target;
  LinkageType Kind;
};

struct Declarations {
  /// In the module's order.
  std::vector<Capability> Capabilities;
  std::set<std::string_view> Extensions;
};

class Index {
public:
  /// Takes either byte order. Throws Failure for a module that it cannot make
  /// sense of.
  explicit Index(std::string_view Bytes);
  Index(const Index &) = delete;
  Index &operator=(const Index &) = delete;

  const BinaryModule &binary() const { return Binary; }
  /// Above every id. Modules that were edited often overstep their own bound.
  Id idLimit() const { return IdLimit; }
  unsigned addressBits() const { return AddressBits; }

  /// In the module's order.
  std::span<const Unit> units() const { return Units; }
  /// The instructions outside all units: modes, names, decorations and so on.
  std::span<const Instruction> statements() const { return Statements; }
  std::span<const Instruction> entryPoints() const { return EntryPoints; }
  /// The entry points that run when the module is loaded or unloaded.
  std::vector<Instruction> startAndEndKernels() const;
  /// The ids that have a known kind of linkage, by name.
  std::span<const Symbol> symbols() const { return Symbols; }
  std::span<const Symbol> symbols(std::string_view Name) const;

  /// The instruction that defines an id; a null one if there is none.
  Instruction find(Id Name) const { return at(Slots.lookup(Name).Definition); }
  /// The same, but the id must be defined.
  Instruction definition(Id Name) const;
  bool is(Id Name, Op Opcode) const {
    const Instruction Found = find(Name);
    return Found && Found.opcode() == Opcode;
  }
  /// The unit that defines an id or holds its definition; null for none.
  const Unit *unitOf(Id Name) const {
    const uint32_t Place = Slots.lookup(Name).Unit;
    return Place ? &Units[Place - 1] : nullptr;
  }
  size_t numberOf(const Unit &Part) const { return &Part - Units.data(); }

  /// From OpName; empty without one.
  std::string_view name(Id Name) const;
  /// Those of the id itself, and then those of its members.
  std::span<const AppliedDecoration> allDecorations(Id Name) const;
  /// The first of that kind on the id itself, or null.
  const AppliedDecoration *decoration(Id Name, Decoration Kind) const;
  bool hasAttribute(Id Parameter, FunctionParameterAttribute Wanted) const;
  /// Nothing for an id that is internal.
  std::optional<Symbol> linkage(Id Name) const;
  /// The name of its linkage, or else its OpName.
  std::string_view symbolName(Id Name) const;
  /// Whether it is a function with a body, or a variable that is no import or
  /// has an initial value all the same.
  bool isDefinition(Id Name) const;
  /// The id that defines what Name imports, if this module has one; else 0.
  Id definitionOfImport(Id Name) const;

  /// The value of an OpConstant of up to 64 bits.
  std::optional<uint64_t> constant(Id Name) const;
  /// The members of a structure or a composite constant.
  std::vector<Id> constituents(Id Name) const;
  /// The OpFunctionParameters of a function.
  std::vector<Instruction> parameters(Id Function) const;
  /// 0 unless it is a typed pointer.
  Id pointee(Id Type) const;
  /// The type that a variable holds; 0 if it does not say.
  Id heldType(Instruction Variable) const;

  InstructionSet instructionSet(Id Import) const;
  /// Debug info and non-semantic instructions, and the imports of their sets.
  bool isNote(Instruction Inst) const;
  /// A null one unless Inst belongs to a debug set that can be read.
  DebugInst decode(Instruction Inst) const;

  /// Calls Visit with each word of Inst that is an id, the result included. Of
  /// an unknown instruction, that is every word which might be one.
  void forEachId(Instruction Inst,
                 const std::function<void(const Word &)> &Visit) const;

  /// Runs Work, and gives a Failure in it the place of Inst.
  void locate(Instruction Inst, const auto &Work) const {
    try {
      Work();
    } catch (const LocatedFailure &) {
      throw;
    } catch (const Failure &Cause) {
      Binary.fail(Inst, Cause.what());
    }
  }

private:
  /// Word offsets, and places that count from 1; 0 for none.
  struct Slot {
    uint32_t Definition = 0, Name = 0, Unit = 0, FirstDecoration = 0;
  };

  Instruction at(uint32_t Offset) const {
    return Instruction(Offset ? Binary.words().data() + Offset : nullptr);
  }
  uint32_t offsetOf(Instruction Inst) const {
    return Inst.data() - Binary.words().data();
  }
  Slot &addSlot(Id Name);
  void define(Id Name, Instruction Inst);
  void readUnits(Instruction &Inst);
  void readFunction(Instruction &Inst);
  void readStatement(Instruction Inst);
  void placeDecorations();
  void applyGroups();
  void listSymbols();

  BinaryModule Binary;
  IdMap<Slot> Slots;
  std::vector<Unit> Units;
  std::vector<Instruction> Statements, EntryPoints;
  std::vector<AppliedDecoration> Decorations;
  std::vector<Symbol> Symbols;
  std::unordered_map<Id, InstructionSet> Sets;
  Id IdLimit;
  unsigned AddressBits = 64;
};

} // namespace spirv_bridge::spv

#endif // SPIRV_BRIDGE_MODULE_INDEX_H
