// Cuts kernels, with all that they reach, out of a module.
//
// The slicer notes once what goes with each id: its name, its decorations, its
// debug info. A slice is the closure of these links and of the operands, so it
// costs what it holds. It is a valid module, and its ids keep their numbers.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_MODULE_SLICER_H
#define SPIRV_BRIDGE_MODULE_SLICER_H

#include "Module/Index.h"

#include <unordered_set>

namespace spirv_bridge::spv {

/// Whether a slice has the debug info and the non-semantic instructions of its
/// code. OpLine stays either way.
enum class Notes : bool { Drop, Keep };

/// A part of a module, whose index must outlive it.
class ModuleSlice {
public:
  /// In the module's order.
  std::span<const Unit *const> units() const { return Units; }
  bool has(Id Name) const;

  /// With Declared, those capabilities and extensions replace the module's.
  std::vector<Word> words(const Declarations *Declared = nullptr) const;
  /// The same with OpNop for each word that is left out, so that an error gives
  /// its place in the whole module. Debug info may name ids that are left out.
  std::vector<Word> wordsInPlace() const;

private:
  friend class Slicer;
  class Writer;
  ModuleSlice(const Index &Module, Notes WithNotes)
      : Module(&Module), WithNotes(WithNotes) {}

  const Index *Module;
  Notes WithNotes;
  std::vector<const Unit *> Units;
  /// The units and the statements, and the first word of each.
  std::vector<Run> Runs;
  std::unordered_set<const Word *> Kept;
};

/// It never changes, so threads can share one.
class Slicer {
public:
  /// Throws Failure for a module that it cannot make sense of.
  explicit Slicer(std::string_view Bytes);

  const Index &index() const { return Module; }
  bool hasKernel(std::string_view Name) const;

  /// The kernels of these names, and the variables and functions in Roots.
  /// Every slice also has what runs when the module is loaded or unloaded.
  ModuleSlice cut(std::span<const std::string_view> Kernels, Notes WithNotes,
                  std::span<const Id> Roots = {}) const;
  /// What one function reaches, and nothing else. This is no whole module.
  ModuleSlice reachedFrom(Id Function) const;

private:
  class Closure;

  struct Link {
    /// A statement, or the start of a unit.
    Instruction Inst;
    /// A place in Links that counts from 1; 0 for none.
    uint32_t Previous;
  };

  void keepWith(Id Owner, Instruction Inst);
  void linkStatement(Instruction Inst);
  void linkUnit(const Unit &Each);
  void linkString(Instruction Inst);
  void linkDebugInfo();
  std::span<const Instruction> mentionsOf(std::string_view Name) const;

  const Index Module;
  IdMap<uint32_t> LastLinks;
  std::vector<Link> Links;
  /// What every slice has.
  std::vector<Instruction> Common;
  /// The variables that list constructors and destructors.
  std::vector<Id> StartAndEndLists;
  bool HasOwnString = false;
  /// The entry points of a name, and the strings that say something about it.
  std::unordered_map<std::string_view, std::vector<Instruction>> Mentions;
};

} // namespace spirv_bridge::spv

#endif // SPIRV_BRIDGE_MODULE_SLICER_H
