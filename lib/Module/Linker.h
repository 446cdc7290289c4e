// The state of a link, whose steps are:
//
// 1. Choose, for each name, the definition that stays (LinkSymbols.cpp).
// 2. Copy the types and constants, and share those that are equal (Link.cpp).
// 3. Give each other symbol of a name the id of the chosen one. Pointee types
//    are only inferred by producers, so where the types differ in those, casts
//    bridge them (LinkCasts.cpp).
// 4. Copy the rest. Variables and the constants that hold their addresses are
//    sorted, as an initial value may now name a variable of a later module.
// 5. Work out anew what each kernel reaches, for its interface and its record
//    (LinkKernels.cpp).
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_MODULE_LINKER_H
#define SPIRV_BRIDGE_MODULE_LINKER_H

#include "Binary/Requirements.h"
#include "Module/Layouts.h"
#include "Module/Link.h"

#include <deque>
#include <unordered_set>

namespace spirv_bridge::spv {

class Linker {
public:
  Linker(std::span<const LinkInput> Inputs, LinkAs Kind);
  LinkedModule run();

private:
  struct Part;
  /// An id of one of the inputs.
  struct Ref {
    Part *In = nullptr;
    Id Name = 0;

    bool operator==(const Ref &) const = default;
    const Index &module() const { return In->Module; }
    Instruction definition() const { return module().definition(Name); }
    /// Another id of the same input.
    Ref beside(Id Other) const { return {In, Other}; }
  };

  enum class Fate : uint8_t {
    Copied,
    /// It holds an address, so it waits until the symbols are resolved.
    Deferred,
    /// An equal type or constant, or another symbol, takes its place.
    Replaced
  };

  struct Part {
    Part(const LinkInput &Input, std::string Name);

    /// Of the unit that defines the id, which must be defined.
    Fate &fate(Id Name) {
      Module.definition(Name);
      return Fates[Module.numberOf(*Module.unitOf(Name))];
    }

    const LinkInput &Input;
    const std::string Name;
    const Index Module;
    const Layouts Types;
    IdMap<Id> NewIds;
    std::vector<Fate> Fates;
    /// The functions whose replacement has another type.
    std::unordered_map<Id, Ref> Bridged;
    /// The internal symbols whose names another input has too.
    std::unordered_map<Id, std::string> NewNames;
    /// Its functions and variables, by the names that records use.
    std::map<std::string_view, Id, std::less<>> GlobalNames;
    /// The functions that a declaration was resolved to.
    std::unordered_set<Id> Called;
    /// The name in the output of each kernel that stays.
    std::map<std::string_view, std::string, std::less<>> KernelNames;
  };

  /// All that bear one name.
  struct Namesakes {
    Ref Chosen;
    std::vector<Ref> Others;
  };

  struct Kernel {
    Word Model;
    Id Function;
    std::string Name;
  };

  /// In the order of a module.
  enum Section : uint8_t {
    Imports,
    MemoryModel,
    EntryPoints,
    Modes,
    Strings,
    Records,
    Sources,
    Names,
    Processes,
    Aliasing,
    Annotations,
    Types,
    Values,
    NoDebugInfo,
    DebugInfo,
    Prototypes,
    Bodies,
    Wrappers,
    Trailer,
    NumSections
  };

  // Link.cpp
  void forEachPart(void (Linker::*Step)(Part &));
  void chooseHeader();
  Id newId();
  Id map(Ref Old);
  Id mapInDebugInfo(Part &In, Instruction Inst, Id Name, bool InFunction);
  std::vector<Word> renumber(Part &In, Instruction Inst,
                             bool InFunction = false);
  void copyDeclarations(Part &In);
  void copyDeclaration(Part &In, const Unit &Each);
  bool share(Part &In, const Unit &Each);
  void copySpecConstant(Part &In, Instruction Inst);
  void copyRest(Part &In);
  void copyValue(Part &In, const Unit &Each);
  void copyFunction(Part &In, const Unit &Function);
  void copyStatement(Part &In, Instruction Inst);
  void copyDecorations(Ref From, Id To);
  void copyOnce(Section To, std::vector<Word> Words);
  Id defineValue(Op Opcode, Id Type, const auto &...Operands) {
    const Id Result = newId();
    Unsorted[Result].write(Opcode, Type, Result, Operands...);
    return Result;
  }
  void sortValues();
  std::vector<Word> assemble() const;

  // LinkSymbols.cpp
  void collectSymbols(Part &In);
  void offer(std::string_view Name, Ref Candidate);
  void renameInternals(Part &In);
  void resolveSymbols();
  void resolveVariable(std::string_view Name, Ref From, Ref To);
  void resolveFunction(std::string_view Name, Ref From, Ref To);
  void joinList(std::string_view Name, std::span<const Ref> Pieces);
  [[noreturn]] void failMismatch(std::string_view Name, Ref From, Ref To,
                                 const std::string &What,
                                 const std::string &First,
                                 const std::string &Second) const;

  // LinkCasts.cpp
  static std::string describe(Ref Type);
  static std::vector<Id> partsOf(Ref Type);
  bool canCast(Ref From, Ref To, unsigned Depth = 0);
  Id cast(Id Value, Ref From, Ref To, Encoder &Out);
  Id castConstant(Ref Value, Ref To);
  Id copyBridgedCall(Part &In, Instruction Call, Ref Callee, Encoder &Out);
  void copyBridgedPointer(Part &In, Instruction Pointer, Ref Function);
  void spend(size_t Steps);

  // LinkKernels.cpp
  bool isKernelKept(Part &In, Instruction Entry);
  void copyKernels(Part &In);
  Id writeWrapper(Ref Function, std::string_view Name);
  void copyRecords(Part &In);
  void finishKernels();
  std::vector<Word> withoutUnreached(std::span<const Word> Words) const;

  const LinkAs Kind;
  std::deque<Part> Parts;
  Word Version = 0, Generator = 0;
  Id Bound = 1;
  /// How much more work the casts may ask for.
  size_t Allowance = 1 << 20;

  std::array<Encoder, NumSections> Sections;
  std::set<Capability> Capabilities;
  std::set<std::string_view> Extensions;
  /// By their words, with 0 for the result.
  std::map<std::vector<Word>, Id> Shared;
  /// The variables, and the constants that hold addresses.
  std::map<Id, Encoder> Unsorted;
  /// The size of each specialization constant, and an input that has it.
  std::map<uint32_t, std::pair<uint64_t, const Part *>> SpecSizes;

  std::map<std::string_view, Namesakes> Symbols;
  /// The arrays that linking joins, such as that of the constructors.
  std::map<std::string_view, std::vector<Ref>> Lists;
  /// The first input with an internal function or variable of each name.
  std::unordered_map<std::string_view, const Part *> NameOwners;
  unsigned Renamings = 0;

  std::vector<Kernel> Kernels;
  std::unordered_set<std::string> KernelNames;
  std::map<std::string, std::string> KernelRecords;
  std::set<std::string_view> TypeRecords;
  /// What the record says that each function needs of a device.
  std::unordered_map<Id, std::vector<uint32_t>> MarkedAspects;
};

} // namespace spirv_bridge::spv

#endif // SPIRV_BRIDGE_MODULE_LINKER_H
