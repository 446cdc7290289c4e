// The walk over debug instructions.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "DebugInfo/NodeReader.h"
#include "Support/Failure.h"

#include "llvm/IR/Module.h"

#include <map>

using namespace llvm;

namespace spirv_bridge::debug {
namespace {

/// Those that are read even if nothing names them.
bool isRoot(Opcode Code) {
  switch (Code) {
  case Opcode::DebugTypeEnum:
  case Opcode::DebugGlobalVariable:
  case Opcode::DebugFunction:
  case Opcode::DebugLocalVariable:
  case Opcode::DebugImportedEntity:
  case Opcode::DebugMacroDef:
  case Opcode::DebugMacroUndef:
    return true;
  default:
    return false;
  }
}

MDTuple *listOrNull(LLVMContext &Context, ArrayRef<Metadata *> Items) {
  return Items.empty() ? nullptr : MDTuple::get(Context, Items);
}

} // namespace

NodeReader::NodeReader(Reader &R) : Decoder(R) {
  index();
  for (spv::Instruction Note : R.Notes)
    if (DebugInst Inst = decode(Note); Inst.is(Opcode::DebugCompilationUnit))
      read(Inst.id());
  for (spv::Instruction Note : R.Notes)
    if (DebugInst Inst = decode(Note); Inst && isRoot(Inst.opcode()))
      read(Inst.id());
}

void NodeReader::index() {
  // Without forward references a composite names itself through a declaration.
  std::map<std::array<Word, 7>, Id> Declarations;
  DebugInst Previous;
  for (spv::Instruction Note : R.Notes) {
    R.blame(Note);
    if (Note.opcode() == spv::Op::ModuleProcessed ||
        Note.opcode() == spv::Op::String) {
      StringRef Text = Note.string(Note.opcode() == spv::Op::String ? 2 : 1);
      if (Text.consume_front(ProducerPrefix))
        DefaultProducer = Text;
    }
    DebugInst Inst = decode(Note);
    if (!Inst)
      continue;
    indexInstruction(Inst, Previous);
    Previous = Inst;
    if (Inst.Set != InstructionSet::ShaderDebug100 ||
        !Inst.is(Opcode::DebugTypeComposite))
      continue;
    std::array Key = {Inst[0], Inst[1], Inst[2], Inst[3],
                      Inst[4], Inst[5], Inst[6]};
    if (number(Inst, 8) & flag::ForwardDeclaration) {
      Declarations[Key] = Inst.id();
    } else if (auto Declaration = Declarations.extract(Key)) {
      Definitions[Declaration.mapped()] = Inst.id();
    }
  }
}

void NodeReader::indexInstruction(DebugInst Inst, DebugInst Previous) {
  // Only ids that are defined may become keys.
  switch (Inst.opcode()) {
  case Opcode::DebugSource:
  case Opcode::DebugSourceContinued:
    return noteSource(Inst);
  case Opcode::DebugTypeComposite:
    for (Id Member : Inst.from(9))
      if (R.find(Member))
        Owners.try_emplace(Member, Inst.id());
    return;
  case Opcode::DebugFunctionDeclaration:
    if (decode(Inst[5]).is(Opcode::DebugTypeComposite))
      Methods[Inst[5]].push_back(Inst.id());
    return;
  case Opcode::DebugTypeTemplate:
    if (R.find(Inst[0]))
      Templates[Inst[0]] = Inst.id();
    return;
  case Opcode::DebugLexicalBlockDiscriminator:
    // A block without a column may stand in for the discriminator after it.
    if (!R.Binary.isFromKhronos() && Previous.is(Opcode::DebugLexicalBlock) &&
        Inst[2] == Previous.id() && !number(Previous, 2) &&
        (Inst.Set == InstructionSet::OpenCLDebug100 ||
         Inst.Set == InstructionSet::ShaderDebug100))
      Discriminators[Previous.id()] = Inst.id();
    return;
  case Opcode::DebugLocalVariable:
    if (Inst.isNonSemantic() && Inst.size() > 7 && !integer(Inst[7]))
      HasLiteralArguments = true;
    return;
  case Opcode::DebugEntryPoint:
    for (Id Named : {Inst[0], Inst[1]})
      if (R.find(Named))
        EntryPoints.try_emplace(Named, Inst);
    return;
  case Opcode::DebugBuildIdentifier:
    text(Inst[0]).getAsInteger(10, SplitId);
    return;
  case Opcode::DebugStoragePath:
    SplitFile = text(Inst[0]);
    return;
  default:
    return;
  }
}

void NodeReader::countUse(unsigned Depth) {
  constexpr unsigned FreeDepth = 1024;
  constexpr uint64_t MaxSteps = 1 << 26;
  if (Depth > FreeDepth && (ScopeSteps += Depth) > MaxSteps)
    fail("too much debug info lies in scopes that are nested more than " +
         Twine(FreeDepth) + " deep");
}

NodeReader::Entry NodeReader::read(Id Result) {
  Entry Found = walk(Result);
  for (; !Incomplete.empty(); Incomplete.pop_front())
    complete(Incomplete.front());
  return Found;
}

NodeReader::Entry NodeReader::walk(Id Root) {
  if (!decode(Root))
    return {};
  assert(Stack.empty() && Missing.empty() && "walks do not nest");
  Stack.push_back(Root);
  while (!Stack.empty()) {
    Id Top = Stack.back();
    if (std::exchange(Entries[Top].State, Entry::Started) == Entry::Done) {
      Entries[Top].State = Entry::Done;
      Stack.pop_back();
      continue;
    }
    DebugInst Inst = decode(Top);
    R.blame(Inst.Inst);
    Entry Result = tryToRead(Inst);
    if (Missing.empty()) {
      Result.State = Entry::Done;
      Entries[Top] = Result;
      Stack.pop_back();
    }
    Stack.insert(Stack.end(), Missing.rbegin(), Missing.rend());
    Missing.clear();
  }
  return Entries[Root];
}

NodeReader::Entry NodeReader::find(Id Operand) {
  if (!decode(Operand))
    return {};
  Entry Known = Entries.lookup(Operand);
  if (Known.State == Entry::Unseen)
    Missing.push_back(Operand);
  return Known;
}

NodeReader::Entry NodeReader::tryToRead(DebugInst Inst) {
  if (Inst.is(Opcode::DebugCompilationUnit))
    return readUnit(Inst);
  if (Units.empty())
    return {};
  if (Inst.is(ModuleINTEL) || Inst.is(Module200))
    return readModule(Inst);
  if (Inst.is(TypeSubrange))
    return {subrange(bound(Inst[2]), bound(Inst[0]), bound(Inst[1]),
                     bound(Inst.optional(3)))};
  if (Inst.is(TypeArrayDynamic))
    return {readArray(Inst)};
  if (Inst.is(TypeString))
    return {readString(Inst)};

  switch (Inst.opcode()) {
  case Opcode::DebugTypeBasic:
    return {readBasic(Inst)};
  case Opcode::DebugTypePointer:
    return {readPointer(Inst)};
  case Opcode::DebugTypeQualifier:
    return {readQualifier(Inst)};
  case Opcode::DebugTypeArray:
    return {readArray(Inst)};
  case Opcode::DebugTypeVector:
  case Opcode::DebugTypeMatrix:
    return {readVector(Inst)};
  case Opcode::DebugTypedef:
    return {readTypedef(Inst)};
  case Opcode::DebugTypeFunction:
    return {readFunctionType(Inst)};
  case Opcode::DebugTypeEnum:
    return readEnum(Inst);
  case Opcode::DebugTypeComposite:
    return readComposite(Inst);
  case Opcode::DebugTypeMember:
    return {readMember(Inst)};
  case Opcode::DebugTypeInheritance:
    return {readInheritance(Inst)};
  case Opcode::DebugTypePtrToMember:
    return {derive(dwarf::DW_TAG_ptr_to_member_type, knownType(Inst[0]), 0,
                   knownType(Inst[1]))};
  case Opcode::DebugTypeTemplate:
  case Opcode::DebugInlinedVariable:
    return find(Inst[0]);
  case Opcode::DebugTypeTemplateParameter:
    return {readTemplateParameter(Inst)};
  case Opcode::DebugTypeTemplateTemplateParameter:
  case Opcode::DebugTypeTemplateParameterPack:
    return {readPackOrTemplate(Inst)};
  case Opcode::DebugGlobalVariable:
    return readGlobal(Inst);
  case Opcode::DebugFunctionDeclaration:
  case Opcode::DebugFunction:
    return readFunction(Inst);
  case Opcode::DebugLexicalBlock:
    return readBlock(Inst);
  case Opcode::DebugLexicalBlockDiscriminator:
    return readDiscriminator(Inst);
  case Opcode::DebugInlinedAt:
    return readInlinedAt(Inst);
  case Opcode::DebugLocalVariable:
    return readLocal(Inst);
  case Opcode::DebugImportedEntity:
    return readImport(Inst);
  case Opcode::DebugMacroDef:
  case Opcode::DebugMacroUndef:
    return readMacro(Inst);
  default:
    return {};
  }
}

DIScope *NodeReader::innerScope(const Entry &Parent) {
  return isa_and_nonnull<DICompileUnit>(Parent.Node)
             ? nullptr
             : dyn_cast_or_null<DIScope>(Parent.Node);
}

void NodeReader::complete(Id Result) {
  MDNode *Node = Entries[Result].Node;
  if (auto *Composite = dyn_cast<DICompositeType>(Node))
    completeComposite(decode(Result), *Composite);
  else
    completeFunction(decode(Result), cast<DISubprogram>(*Node));
}

void NodeReader::finish() {
  if (Units.empty())
    return;
  for (auto &[Subprogram, Nodes] : Retained)
    Subprogram->replaceRetainedNodes(MDTuple::get(Context, Nodes));
  for (const UnitLists &Lists : Units) {
    DICompileUnit &Unit = *Lists.Unit;
    Unit.replaceEnumTypes(listOrNull(Context, Lists.Enums.getArrayRef()));
    Unit.replaceGlobalVariables(
        listOrNull(Context, Lists.Globals.getArrayRef()));
    Unit.replaceImportedEntities(
        listOrNull(Context, Lists.Imports.getArrayRef()));
    Unit.replaceMacros(listOrNull(Context, Lists.Macros.getArrayRef()));
  }
  if (!LanguageNumbers.empty())
    R.M.addModuleFlag(Module::Warning, LanguageFlag,
                      MDTuple::get(Context, LanguageNumbers));
}

} // namespace spirv_bridge::debug
