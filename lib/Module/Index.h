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

#include <algorithm>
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
  /// Of an OpExtInstImport.
  InstructionSet Set = InstructionSet::Unknown;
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
  /// Without those that are only implied.
  const Declarations &declarations() const { return Declared; }
  bool declares(Capability Wanted) const {
    return std::ranges::count(Declared.Capabilities, Wanted) != 0;
  }

  /// In the module's order.
  std::span<const Unit> units() const { return Units; }
  /// The instructions outside all units: modes, names, decorations and so on.
  std::span<const Instruction> statements() const { return Statements; }
  /// The types, constants and global variables that lie inside functions.
  std::span<const Instruction> strays() const { return Strays; }
  /// Whether there is an OpLine anywhere.
  bool hasLines() const { return HasLines; }
  std::span<const Instruction> entryPoints() const { return EntryPoints; }
  /// The entry points that run when the module is loaded or unloaded.
  std::vector<Instruction> startAndEndKernels() const;
  /// The ids that have a known kind of linkage, by name.
  std::span<const Symbol> symbols() const { return Symbols; }
  std::span<const Symbol> symbols(std::string_view Name) const;

  /// The instruction that defines an id; a null one if there is none.
  Instruction find(Id Name) const { return at(Slots.lookup(Name).Definition); }
  /// The same, but the id must be defined.
  Instruction definition(Id Name) const {
    const uint32_t Offset = Slots.lookup(Name).Definition;
    if (!Offset)
      failId(Name, " is not defined");
    return Instruction(Binary.words().data() + Offset);
  }
  bool is(Id Name, Op Opcode) const {
    const Instruction Found = find(Name);
    return Found && Found.opcode() == Opcode;
  }
  /// The unit that defines an id or holds its definition; null for none.
  const Unit *unitOf(Id Name) const {
    const uint32_t Place = Slots.lookup(Name).Unit;
    return Place ? &Units[Place - 1] : nullptr;
  }
  /// Calls Visit with each id, the word offset of its definition and its unit.
  void forEachDefinition(const auto &Visit) const {
    Slots.forEach([&](Id Name, const Slot &Entry) {
      if (Entry.Definition)
        Visit(Name, Entry.Definition, Units[Entry.Unit - 1]);
    });
  }
  size_t numberOf(const Unit &Part) const { return &Part - Units.data(); }

  /// From OpName; empty without one.
  std::string_view name(Id Name) const;
  /// Those of the id itself, and then those of its members.
  std::span<const AppliedDecoration> allDecorations(Id Name) const {
    const Slot &Entry = Slots.lookup(Name);
    return {Decorations.data() + Entry.FirstDecoration, Entry.NumDecorations};
  }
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

  InstructionSet instructionSet(Id Import) const {
    const Unit *Found = unitOf(Import);
    return Found ? Found->Set : InstructionSet::Unknown;
  }
  /// Debug info and non-semantic instructions, and the imports of their sets.
  bool isNote(Instruction Inst) const;
  /// A null one unless Inst belongs to a debug set that can be read.
  DebugInst decode(Instruction Inst) const {
    if (!Inst || !isExtended(Inst.opcode()) ||
        Inst.size() < DebugInst::FirstOperand)
      return {};
    const InstructionSet Set = instructionSet(Inst[3]);
    if (Set < InstructionSet::LegacyDebug ||
        Set > InstructionSet::ShaderDebug200)
      return {};
    return {Inst, Set};
  }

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
  struct Slot {
    /// Two word offsets, and a place that counts from 1; 0 for none.
    uint32_t Definition = 0, Name = 0, Unit = 0;
    uint32_t FirstDecoration = 0, NumDecorations = 0;
  };

  Instruction at(uint32_t Offset) const {
    return Instruction(Offset ? Binary.words().data() + Offset : nullptr);
  }
  uint32_t offsetOf(Instruction Inst) const {
    return Inst.data() - Binary.words().data();
  }
  [[noreturn]] static void failId(Id Name, const char *Cause);
  Slot &addSlot(Id Name) {
    if (Name - 1 >= IdLimit - 1)
      raiseLimit(Name);
    return Slots[Name];
  }
  void raiseLimit(Id Name);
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
  std::vector<Instruction> Statements, Strays, EntryPoints;
  std::vector<AppliedDecoration> Decorations;
  std::vector<Symbol> Symbols;
  Declarations Declared;
  Id IdLimit;
  unsigned AddressBits = 64;
  bool HasLines = false;
};

} // namespace spirv_bridge::spv

#endif // SPIRV_BRIDGE_MODULE_INDEX_H
