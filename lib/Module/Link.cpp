// Copies the inputs of a link into one module, with new ids.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/DeviceGlobals.h"
#include "Binary/Limits.h"
#include "Binary/Producer.h"
#include "Module/Linker.h"
#include "Support/AMD.h"

#include <algorithm>

namespace spirv_bridge::spv {
namespace {

bool isPlainConstant(Op Opcode) {
  using enum Op;
  constexpr std::array Plain{ConstantTrue, ConstantFalse,     Constant,
                             ConstantNull, ConstantComposite, Undef};
  return std::ranges::count(Plain, Opcode) != 0;
}

/// These only add kinds of linkage, which a program no longer has.
bool isForLinking(std::string_view Extension) {
  return Extension == "SPV_KHR_linkonce_odr" ||
         Extension == "SPV_AMD_weak_linkage";
}

bool isRecord(std::string_view Text) {
  return requirementsVersion(Text) == RequirementsVersion ||
         Text == ProducerMark || DeviceGlobal::parse(Text);
}

/// Whether the module has code that readers take in one way or another,
/// depending on the producer that its header names.
bool dependsOnProducer(const Index &Module) {
  return Module.declares(Capability::PredicatedIOINTEL) ||
         amd::isMarked(Module.binary().generator()) ||
         (Module.declares(Capability::UntypedPointersKHR) &&
          std::ranges::any_of(
              Module.declarations().Capabilities, [](Capability Each) {
                return nameOf(Each).find("Matrix") != std::string::npos;
              }));
}

bool hasString(const Index &Module, std::string_view Start) {
  return std::ranges::any_of(Module.units(), [&](const Unit &Each) {
    return Each.opcode() == Op::String &&
           Each.First.string(2).starts_with(Start);
  });
}

bool isFromFirstRelease(const Index &Module) {
  return Module.binary().generator() == 0 && hasString(Module, RecordPrefix) &&
         !hasString(Module, ProducerMark);
}

/// Readers tell no releases of the Khronos translator apart.
std::pair<Word, bool> dialectOf(const Index &Module) {
  const Word Generator = Module.binary().generator();
  return {Module.binary().isFromKhronos() ? Generator >> 16 << 16 : Generator,
          isFromFirstRelease(Module)};
}

Instruction memoryModelOf(const Index &Module) {
  for (const Instruction Inst : Module.statements())
    if (Inst.opcode() == Op::MemoryModel)
      return Inst;
  throw Failure("invalid SPIR-V: the module has no OpMemoryModel");
}

void inModule(const std::string &Name, const auto &Work) {
  try {
    Work();
  } catch (const Failure &Cause) {
    throw Failure(Name + ": " + Cause.what());
  }
}

} // namespace

LinkedModule link(std::span<const LinkInput> Inputs, LinkAs Kind) {
  return Linker(Inputs, Kind).run();
}

Linker::Part::Part(const LinkInput &Input, std::string Name)
    : Input(Input), Name(std::move(Name)), Module(Input.Bytes), Types(Module),
      NewIds(Module.binary()), Fates(Module.units().size()) {
  for (const Unit &Each : Module.units()) {
    // There is no telling which words of an unknown instruction are ids.
    Module.locate(Each.First, [&] { Each.First.token(); });
    if (Each.opcode() == Op::Function || isVariable(Each.opcode()))
      GlobalNames.try_emplace(Module.symbolName(Each.Result), Each.Result);
  }
  for (const Symbol &Each : Module.symbols())
    if (Module.isDefinition(Each.Target))
      GlobalNames[Each.Name] = Each.Target;
}

Linker::Linker(std::span<const LinkInput> Inputs, LinkAs Kind) : Kind(Kind) {
  if (Inputs.empty())
    throw Failure("there is no module to link");
  for (const LinkInput &Input : Inputs) {
    const std::string Name = Input.Name.empty()
                                 ? "module " + std::to_string(Parts.size() + 1)
                                 : Input.Name;
    inModule(Name, [&] { Parts.emplace_back(Input, Name); });
    Allowance += Input.Bytes.size();
  }
}

void Linker::forEachPart(void (Linker::*Step)(Part &)) {
  for (Part &Each : Parts)
    inModule(Each.Name, [&] { (this->*Step)(Each); });
}

LinkedModule Linker::run() {
  chooseHeader();
  forEachPart(&Linker::collectSymbols);
  forEachPart(&Linker::renameInternals);
  forEachPart(&Linker::copyDeclarations);
  resolveSymbols();
  forEachPart(&Linker::copyKernels);
  forEachPart(&Linker::copyRest);
  forEachPart(&Linker::copyRecords);
  sortValues();
  finishKernels();

  LinkedModule Result{assemble(), {}};
  if (Kind == LinkAs::Program)
    Result.Words = withoutUnreached(Result.Words);
  const Index Linked(bytesOf(Result.Words));
  for (const Symbol &Each : Linked.symbols())
    if (!Linked.isDefinition(Each.Target) &&
        !Linked.decoration(Each.Target, Decoration::BuiltIn))
      Result.Imports.emplace_back(Each.Name);
  return Result;
}

void Linker::chooseHeader() {
  const Part *Dependent = nullptr;
  Instruction Model;
  for (const Part &Each : Parts)
    inModule(Each.Name, [&] {
      const BinaryModule &Binary = Each.Module.binary();
      const Instruction Own = memoryModelOf(Each.Module);
      auto Describe = [](Instruction Inst) {
        return nameOf(AddressingModel(Inst[1])) + " " +
               nameOf(spv::MemoryModel(Inst[2]));
      };
      if (Describe(Own) != Describe(Model = Model ? Model : Own))
        throw Failure("its memory model is " + Describe(Own) +
                      ", but that of " + Parts.front().Name + " is " +
                      Describe(Model));
      Version = std::max(Version, Binary.version());
      if (!dependsOnProducer(Each.Module))
        return;
      if (Dependent && dialectOf(Dependent->Module) != dialectOf(Each.Module))
        throw Failure("it and " + Dependent->Name +
                      " come from different producers, which do not encode "
                      "their matrices, predicated accesses or AMD's forms "
                      "alike; translate both with one");
      Dependent = &Each;
    });
  Generator =
      (Dependent ? *Dependent : Parts.front()).Module.binary().generator();
  Sections[MemoryModel].copy(Model);
  // The mark says that no import is a builtin, which another producer's may be.
  // But without it, records make a module pass for one of our first release.
  const auto All = [&](std::string_view Start, bool Has) {
    return std::ranges::all_of(Parts, [&](const Part &Each) {
      return hasString(Each.Module, Start) == Has;
    });
  };
  if (All(ProducerMark, true) ||
      (Dependent && Generator == 0 && !isFromFirstRelease(Dependent->Module) &&
       !All(RecordPrefix, false)))
    Sections[Strings].write(Op::String, newId(), ProducerMark);
}

Id Linker::newId() {
  if (Bound == limit::IdBound)
    throw Failure("the linked module would have over " +
                  std::to_string(limit::IdBound) + " ids");
  return Bound++;
}

/// An id is given on first mention, so forward references need no care.
Id Linker::map(Ref Old) {
  if (const Id Known = Old.In->NewIds.lookup(Old.Name))
    return Known;
  if (Old.In->fate(Old.Name) == Fate::Replaced)
    throw Failure("id " + std::to_string(Old.Name) +
                  " is used outside the definition that it is part of");
  return Old.In->NewIds[Old.Name] = newId();
}

/// The description of a function or a variable that was replaced must not claim
/// the replacement, which has its own.
Id Linker::mapInDebugInfo(Part &In, Instruction Inst, Id Name,
                          bool InFunction) {
  if (const Instruction Named = In.Module.find(Name)) {
    const bool IsSymbol =
        Named.opcode() == Op::Function || isVariable(Named.opcode());
    if (In.fate(Name) != Fate::Replaced ||
        (In.NewIds.lookup(Name) && (InFunction || !IsSymbol)))
      return map({&In, Name});
  }
  const Id Set = map({&In, Inst[3]});
  Id &None = Shared[{Word(Op::ExtInst), Set}];
  if (!None)
    Sections[NoDebugInfo].write(Op::ExtInst, map({&In, Inst[1]}),
                                None = newId(), Set,
                                ShaderDebug::DebugInfoNone);
  return None;
}

std::vector<Word> Linker::renumber(Part &In, Instruction Inst,
                                   bool InFunction) {
  Inst.token();
  if (isExtended(Inst.opcode()) &&
      In.Module.instructionSet(Inst[3]) == InstructionSet::Unknown)
    throw Failure("its extended instruction set is unknown");
  const bool IsDebugInfo = bool(In.Module.decode(Inst));
  std::vector<Word> Words(Inst.data(), Inst.next().data());
  In.Module.forEachId(Inst, [&](const Word &Name) {
    const size_t Place = &Name - Inst.data();
    if (IsDebugInfo && Place >= DebugInst::FirstOperand) {
      Words[Place] = mapInDebugInfo(In, Inst, Name, InFunction);
      return;
    }
    if (In.Bridged.contains(Name) && !In.Module.isNote(Inst))
      throw Failure("'" + std::string(In.Module.symbolName(Name)) +
                    "' is defined with other parameter types, which only a "
                    "call or a pointer can be adapted to");
    Words[Place] = map({&In, Name});
  });
  return Words;
}

void Linker::copyDeclarations(Part &In) {
  std::vector<Instruction> Forward;
  for (const Instruction Inst : In.Module.statements())
    if (Inst.opcode() == Op::TypeForwardPointer)
      Forward.push_back(Inst);
  auto Next = Forward.begin();
  for (const Unit &Each : In.Module.units()) {
    for (; Next != Forward.end() && Next->data() < Each.First.data(); ++Next)
      In.Module.locate(*Next,
                       [&] { Sections[Types].append(renumber(In, *Next)); });
    In.Module.locate(Each.First, [&] { copyDeclaration(In, Each); });
  }
}

/// Leaves alone what may depend on a symbol.
void Linker::copyDeclaration(Part &In, const Unit &Each) {
  const Instruction Inst = Each.First;
  const Token &Info = Inst.token();
  Fate &Own = In.fate(Each.Result);
  if (Own == Fate::Replaced || Each.opcode() == Op::Function ||
      isExtended(Each.opcode()))
    return;

  Section To = Types;
  switch (Each.opcode()) {
  case Op::DecorationGroup:
    Own = Fate::Replaced;
    return;
  case Op::ExtInstImport:
    To = Imports;
    if (In.Module.instructionSet(Each.Result) == InstructionSet::OldDebug)
      Own = Fate::Replaced;
    break;
  case Op::String:
    To = Strings;
    if (isRecord(Inst.string(2)))
      Own = Fate::Replaced;
    break;
  case Op::AliasDomainDeclINTEL:
  case Op::AliasScopeDeclINTEL:
  case Op::AliasScopeListDeclINTEL:
    To = Aliasing;
    break;
  default:
    for (const Instruction Piece : Each)
      In.Module.forEachId(Piece, [&](Id Name) {
        const Op Named = In.Module.definition(Name).opcode();
        if (Named == Op::Function || isVariable(Named) ||
            In.fate(Name) == Fate::Deferred)
          Own = Fate::Deferred;
      });
  }
  if (Own != Fate::Copied)
    return;
  if ((To == Imports || To == Strings || isType(Info) ||
       isPlainConstant(Each.opcode())) &&
      share(In, Each)) {
    Own = Fate::Replaced;
  } else if (In.Module.decoration(Each.Result, Decoration::SpecId)) {
    copySpecConstant(In, Inst);
  } else {
    for (const Instruction Piece : Each)
      Sections[To].append(renumber(In, Piece));
  }
}

/// Whether an equal one came before, whose id it then takes.
bool Linker::share(Part &In, const Unit &Each) {
  // A pointer that was declared ahead has been used by its own id.
  if (In.NewIds.lookup(Each.Result))
    return false;
  std::vector<Word> Key;
  for (const Instruction Piece : Each) {
    const size_t Start = Key.size();
    Key.insert(Key.end(), Piece.data(), Piece.next().data());
    In.Module.forEachId(Piece, [&](const Word &Name) {
      Key[Start + (&Name - Piece.data())] =
          Name == Each.Result ? 0 : map({&In, Name});
    });
  }
  // A module may have most types only once, whatever is said of them.
  const Op Opcode = Each.opcode();
  if (Opcode == Op::TypeStruct)
    appendString(Key, In.Module.name(Each.Result));
  if (Opcode == Op::TypeStruct || Opcode == Op::TypeArray ||
      isPointerType(Opcode) || isPlainConstant(Opcode))
    for (const AppliedDecoration &D : In.Module.allDecorations(Each.Result)) {
      if (D.Form == Op::DecorateId || D.Form == Op::MemberDecorateIdEXT)
        return false;
      Key.insert(Key.end(), {D.Member, Word(D.Kind), Word(D.Operands.size())});
      Key.insert(Key.end(), D.Operands.begin(), D.Operands.end());
    }
  const auto [Place, IsNew] = Shared.try_emplace(std::move(Key));
  if (IsNew)
    Place->second = newId();
  In.NewIds[Each.Result] = Place->second;
  return !IsNew;
}

void Linker::copySpecConstant(Part &In, Instruction Inst) {
  const uint32_t SpecId =
      (*In.Module.decoration(Inst.result(), Decoration::SpecId))[0];
  const uint64_t Size = In.Types[Inst.resultType()].Size;
  std::vector<Word> Words = renumber(In, Inst);
  if (!In.Input.Specialization) {
    const auto [Earlier, Owner] =
        SpecSizes.try_emplace(SpecId, Size, &In).first->second;
    if (Earlier != Size && Owner != &In)
      throw LocatedFailure("specialization constant " + std::to_string(SpecId) +
                           " has " + std::to_string(Size) + " bytes, but " +
                           std::to_string(Earlier) + " in " + Owner->Name);
  } else if (const auto Given = In.Input.Specialization->find(SpecId);
             Given != In.Input.Specialization->end()) {
    uint64_t Bits = Given->second;
    if (Size < sizeof(Bits) && Bits >> 8 * Size)
      throw LocatedFailure("the value does not fit specialization constant " +
                           std::to_string(SpecId));
    if (Inst.opcode() == Op::SpecConstant)
      for (size_t Place = 3; Place < Words.size(); ++Place, Bits >>= 32)
        Words[Place] = Word(Bits);
    else if (Inst.opcode() == Op::SpecConstantTrue ||
             Inst.opcode() == Op::SpecConstantFalse)
      Words[0] = firstWord(Bits ? Op::SpecConstantTrue : Op::SpecConstantFalse,
                           Words.size());
  }
  Sections[Types].append(Words);
}

void Linker::copyRest(Part &In) {
  const Index &Module = In.Module;
  bool IsPastFunction = false;
  for (const Unit &Each : Module.units()) {
    const Instruction Inst = Each.First;
    IsPastFunction |= Each.opcode() == Op::Function;
    Fate &Own = In.fate(Each.Result);
    Module.locate(Inst, [&] {
      if (isExtended(Each.opcode())) {
        const InstructionSet Set = Module.instructionSet(Inst[3]);
        if (Set == InstructionSet::OldDebug ||
            (Set == InstructionSet::AuxData &&
             In.fate(Inst[5]) == Fate::Replaced))
          Own = Fate::Replaced;
      }
      if (Own == Fate::Replaced)
        return;
      if (Each.opcode() == Op::Function)
        return copyFunction(In, Each);
      if (Own == Fate::Deferred)
        copyValue(In, Each);
      else if (isExtended(Each.opcode()))
        Sections[IsPastFunction ? Trailer : DebugInfo].append(
            renumber(In, Inst));
      copyDecorations({&In, Each.Result}, map({&In, Each.Result}));
    });
  }
  for (const Instruction Inst : Module.statements())
    Module.locate(Inst, [&] { copyStatement(In, Inst); });
}

void Linker::copyValue(Part &In, const Unit &Each) {
  const Id Result = map({&In, Each.Result});
  // A list that was joined has been written.
  if (Unsorted.contains(Result))
    return;
  if (Each.opcode() == Op::ConstantFunctionPointerINTEL)
    if (const auto Found = In.Bridged.find(Each.First[3]);
        Found != In.Bridged.end())
      return copyBridgedPointer(In, Each.First, Found->second);
  for (const Instruction Piece : Each)
    Unsorted[Result].append(renumber(In, Piece));
}

void Linker::copyFunction(Part &In, const Unit &Function) {
  const Index &Module = In.Module;
  Encoder &Out =
      Sections[Module.isDefinition(Function.Result) ? Bodies : Prototypes];
  if (Function.Line)
    Out.append(renumber(In, Function.Line));
  for (const Instruction Inst : Function)
    Module.locate(Inst, [&] {
      if (isExtended(Inst.opcode()) &&
          Module.instructionSet(Inst[3]) == InstructionSet::OldDebug)
        return;
      if (Inst.opcode() == Op::FunctionCall && In.Bridged.contains(Inst[3]))
        return copyDecorations(
            {&In, Inst[2]},
            copyBridgedCall(In, Inst, In.Bridged.at(Inst[3]), Out));
      Out.append(renumber(In, Inst, /*InFunction=*/true));
      if (!isContinuation(Inst.opcode()))
        if (const Id Result = Inst.result())
          copyDecorations({&In, Result}, map({&In, Result}));
    });
}

/// Groups are spelt out, as some of their targets may be gone.
void Linker::copyDecorations(Ref From, Id To) {
  Part &In = *From.In;
  for (const AppliedDecoration &D : In.Module.allDecorations(From.Name)) {
    if (D.Kind == Decoration::LinkageAttributes) {
      std::optional<Symbol> Linkage = In.Module.linkage(From.Name);
      const bool IsDefined = In.Module.isDefinition(From.Name);
      if (!Linkage || (Linkage->Name.empty() && IsDefined))
        continue;
      // Nothing can replace a program's definitions any more.
      if (Kind == LinkAs::Program && IsDefined)
        Linkage->Kind = LinkageType::Export;
      Sections[Annotations].write(Op::Decorate, To, D.Kind, Linkage->Name,
                                  Linkage->Kind);
      continue;
    }
    // The Khronos translator means more by this hint than other producers.
    if ((D.Kind == Decoration::MaxByteOffset &&
         In.Module.binary().generator() >> 16 != Generator >> 16) ||
        (D.Kind == Decoration::SpecId && In.Input.Specialization))
      continue;
    Encoder Old;
    if (D.Member == AppliedDecoration::NoMember)
      Old.write(D.Form, From.Name, D.Kind, D.Operands);
    else
      Old.write(D.Form == Op::Decorate         ? Op::MemberDecorate
                : D.Form == Op::DecorateString ? Op::MemberDecorateString
                : D.Form == Op::DecorateId     ? Op::MemberDecorateIdEXT
                                               : D.Form,
                From.Name, D.Member, D.Kind, D.Operands);
    std::vector<Word> Words = renumber(In, Instruction(Old.Words.data()));
    Words[1] = To;
    Sections[Annotations].append(Words);
  }
}

void Linker::copyOnce(Section To, std::vector<Word> Words) {
  if (const auto [Place, IsNew] = Shared.try_emplace(std::move(Words)); IsNew)
    Sections[To].append(Place->first);
}

void Linker::copyStatement(Part &In, Instruction Inst) {
  const bool IsFinal = Kind == LinkAs::Program;
  switch (Inst.opcode()) {
  case Op::Capability:
    if (const Token *Known = lookup(Capability(Inst[1]));
        !IsFinal || !Known || Known->extensions().empty() ||
        !isForLinking(nameOf(Known->extensions().front())))
      Capabilities.insert(Capability(Inst[1]));
    return;
  case Op::Extension:
    if (!IsFinal || !isForLinking(Inst.string(1)))
      Extensions.insert(Inst.string(1));
    return;
  case Op::MemoryModel:
    return;
  case Op::Source:
    // One with text may be continued, and so stays even beside an equal one.
    if (Inst.size() <= 4)
      return copyOnce(Sources, renumber(In, Inst));
    [[fallthrough]];
  case Op::SourceContinued:
    return Sections[Sources].append(renumber(In, Inst));
  case Op::SourceExtension:
    return copyOnce(Sources, renumber(In, Inst));
  case Op::ModuleProcessed:
    return copyOnce(Processes, renumber(In, Inst));
  case Op::Name:
  case Op::MemberName:
    if (!In.NewIds.lookup(Inst[1]) || In.fate(Inst[1]) == Fate::Replaced)
      return;
    if (const auto New = In.NewNames.find(Inst[1]); New != In.NewNames.end())
      Sections[Names].write(Op::Name, map({&In, Inst[1]}), New->second);
    else
      Sections[Names].append(renumber(In, Inst));
    return;
  default:
    // The others have been copied with their subjects.
    if (!subjectOf(Inst))
      throw Failure("the instruction cannot be linked");
  }
}

/// Writes each value after those that it names.
void Linker::sortValues() {
  struct Visit {
    Id Name;
    bool AreOperandsDone;
  };
  std::unordered_set<Id> Open, Done, Specialized;
  std::vector<Visit> Stack;
  for (auto Each = Unsorted.rbegin(); Each != Unsorted.rend(); ++Each)
    Stack.push_back({Each->first, false});
  while (!Stack.empty()) {
    const auto [Name, AreOperandsDone] = Stack.back();
    Stack.pop_back();
    if (Done.contains(Name))
      continue;
    std::vector<Word> &Words = Unsorted.at(Name).Words;
    const Run Pieces{Instruction(Words.data()),
                     Instruction(Words.data() + Words.size())};
    std::vector<Id> Operands;
    for (const Instruction Piece : Pieces)
      forEachOperand(Piece, [&](OperandKind Is, std::span<const Word> Operand) {
        if (categoryOf(Is) == Category::Id && Is != OperandKind::IdResult &&
            Unsorted.contains(Operand[0]))
          Operands.push_back(Operand[0]);
      });
    if (!AreOperandsDone) {
      if (!Open.insert(Name).second)
        throw Failure("the initial values of some variables hold each other's "
                      "addresses, which one SPIR-V module cannot say; define "
                      "them in one source file");
      Stack.push_back({Name, true});
      for (const Id Operand : Operands)
        Stack.push_back({Operand, false});
      continue;
    }
    // Only the Spec form of a composite may hold a cast.
    if (Pieces.First.opcode() == Op::ConstantComposite &&
        std::ranges::any_of(
            Operands, [&](Id Each) { return Specialized.contains(Each); }))
      for (const Instruction Piece : Pieces)
        Words[Piece.data() - Words.data()] = firstWord(
            Piece == Pieces.First ? Op::SpecConstantComposite
                                  : Op::SpecConstantCompositeContinuedINTEL,
            Piece.size());
    if (Pieces.First.token().name().starts_with("Spec"))
      Specialized.insert(Name);
    Sections[Values].append(Words);
    Done.insert(Name);
  }
}

std::vector<Word> Linker::assemble() const {
  Encoder Out;
  Out.Words = {MagicNumber, Version, Generator, Bound, 0};
  for (const Capability Each : Capabilities)
    Out.write(Op::Capability, Each);
  for (const std::string_view Name : Extensions)
    Out.write(Op::Extension, Name);
  for (const Encoder &Each : Sections)
    Out.append(Each.Words);
  return std::move(Out.Words);
}

} // namespace spirv_bridge::spv
