// A module may name a constructor by the mode Initializer, in the variable
// llvm.global_ctors, or both. Some drivers heed one, some both, and none a
// priority across modules.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/Constructors.h"

#include "Binary/Constructors.h"

namespace spirv_bridge::spv {
namespace {

constexpr std::string_view ConstructorList = "llvm.global_ctors",
                           DestructorList = "llvm.global_dtors";

bool isStartOrEndMode(Instruction Inst) {
  return isExecutionMode(Inst.opcode()) &&
         (ExecutionMode(Inst[2]) == ExecutionMode::Initializer ||
          ExecutionMode(Inst[2]) == ExecutionMode::Finalizer);
}

class Rewriter {
public:
  explicit Rewriter(const Slicer &Parts)
      : Parts(Parts), Module(Parts.index()), Out(Module.binary()),
        NextId(Module.idLimit()) {}

  std::vector<Word> run() {
    for (const Unit &Each : Module.units())
      if (isVariable(Each.opcode()))
        if (const std::string_view Name = Module.symbolName(Each.Result);
            Name == ConstructorList || Name == DestructorList)
          addList(Each.Result, Name == ConstructorList);
    for (const Instruction Inst : Module.statements())
      if (isStartOrEndMode(Inst))
        addByMode(Inst);
    if (Lists.empty() && !HasMode)
      return {};

    for (const Instruction Inst : Module.binary()) {
      if (!isDropped(Inst))
        Out.copy(Inst);
      if (Inst.opcode() == Op::MemoryModel)
        Out.append(EntryPoints.Words);
    }
    Out.append(Wrappers.Words);
    constexpr unsigned BoundWord = 3;
    Out.Words[BoundWord] = NextId;
    return std::move(Out.Words);
  }

private:
  /// The function behind any casts of its address; 0 for a null pointer.
  Id functionAt(Id Pointer) const {
    Instruction Inst = Module.definition(Pointer);
    while (Inst.opcode() == Op::SpecConstantOp) {
      const Instruction Operand = Module.definition(Inst[4]);
      if (Operand.data() >= Inst.data())
        break;
      Inst = Operand;
    }
    if (Inst.opcode() == Op::ConstantFunctionPointerINTEL)
      return Inst[3];
    if (Inst.opcode() != Op::ConstantNull)
      throw Failure("a listed constructor or destructor is no function");
    return 0;
  }

  /// The Khronos translator lists the function that a kernel's wrapper calls.
  Instruction entryPointOf(Id Function) const {
    const std::optional<Symbol> Linkage = Module.linkage(Function);
    for (const Instruction Entry : Module.entryPoints())
      if (Entry[2] == Function || (Linkage && Entry.string(3) == Linkage->Name))
        return Entry;
    return {};
  }

  void addList(Id List, bool IsStart) {
    Lists.insert(List);
    const Id Entries = initializerOf(Module.definition(List));
    if (!Entries || Module.is(Entries, Op::ConstantNull))
      return;
    for (const Id Entry : Module.constituents(Entries)) {
      if (Module.is(Entry, Op::ConstantNull))
        continue;
      const std::vector<Id> Fields = Module.constituents(Entry);
      if (Fields.size() < 2)
        throw Failure("a listed constructor or destructor is no function");
      if (const Id Function = functionAt(Fields[1]))
        add(Function, IsStart, Module.constant(Fields[0]).value_or(0));
    }
  }

  void addByMode(Instruction Mode) {
    HasMode = true;
    const Instruction Entry = entryPointOf(Mode[1]);
    if (!Entry || Replaced.contains(Entry.data()))
      return;
    const bool IsStart = ExecutionMode(Mode[2]) == ExecutionMode::Initializer;
    add(Mode[1], IsStart, priorityOf(Entry.string(3)));
  }

  void add(Id Function, bool IsStart, uint32_t Priority) {
    if (!Module.is(Function, Op::Function) ||
        !Module.parameters(Function).empty())
      throw Failure("a constructor or destructor must be a function without "
                    "parameters");
    const std::string Name =
        std::string(IsStart ? InitializerPrefix : FinalizerPrefix) +
        std::to_string(Priority) + "_" + std::to_string(Count++);
    const Instruction Entry = entryPointOf(Function);
    if (Entry && Replaced.insert(Entry.data()).second) {
      Renamed.insert(Entry[2]);
      return EntryPoints.write(Op::EntryPoint, Entry[1], Entry[2], Name,
                               Entry.from(3 + wordsOf(Entry.string(3))));
    }
    EntryPoints.write(Op::EntryPoint, ExecutionModel::Kernel, wrap(Function),
                      Name, interfaceOf(Function));
  }

  /// A function that others may call cannot be an entry point itself.
  Id wrap(Id Function) {
    const Instruction Header = Module.definition(Function);
    if (!Module.is(Header[1], Op::TypeVoid))
      throw Failure("a constructor or destructor cannot return a value");
    const Id Wrapper = NextId++, Label = NextId++, Call = NextId++;
    Wrappers.write(Op::Function, Header[1], Wrapper, FunctionControl::None,
                   Header[4]);
    Wrappers.write(Op::Label, Label);
    Wrappers.write(Op::FunctionCall, Header[1], Call, Function);
    Wrappers.write(Op::Return);
    Wrappers.write(Op::FunctionEnd);
    return Wrapper;
  }

  std::vector<Id> interfaceOf(Id Function) const {
    const bool ListsAll = Module.binary().version() >= 0x10400;
    std::vector<Id> Variables;
    const ModuleSlice Reached = Parts.reachedFrom(Function);
    for (const Unit *Each : Reached.units())
      if (isVariable(Each->opcode()) &&
          (ListsAll || StorageClass(Each->First[3]) == StorageClass::Input))
        Variables.push_back(Each->Result);
    return Variables;
  }

  /// Without its names a list is a variable like any other. A kernel loses them
  /// because drivers prefer them to that of its entry point.
  bool isDropped(Instruction Inst) const {
    if (Inst.opcode() == Op::Name ||
        (Inst.opcode() == Op::Decorate &&
         Decoration(Inst[2]) == Decoration::LinkageAttributes))
      return Lists.contains(Inst[1]) || Renamed.contains(Inst[1]);
    return isStartOrEndMode(Inst) || Replaced.contains(Inst.data());
  }

  const Slicer &Parts;
  const Index &Module;
  Encoder Out, EntryPoints, Wrappers;
  Id NextId;
  unsigned Count = 0;
  bool HasMode = false;
  std::set<Id> Lists, Renamed;
  /// The entry points that get another name.
  std::set<const Word *> Replaced;
};

} // namespace

std::vector<Word> withPlainConstructors(const Slicer &Module) {
  return Rewriter(Module).run();
}

} // namespace spirv_bridge::spv
