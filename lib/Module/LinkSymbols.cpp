// Chooses one definition for each name, and checks the others against it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/Linker.h"

#include <algorithm>
#include <utility>

namespace spirv_bridge::spv {
namespace {

/// Of two symbols with one name the stronger stays, or else the first.
enum class Strength : uint8_t {
  Declared,
  /// An import with a body or an initial value.
  Copy,
  /// LinkOnceODR and weak definitions.
  Replaceable,
  Unique
};

Strength strengthOf(const Index &Module, Id Name) {
  if (!Module.isDefinition(Name))
    return Strength::Declared;
  const std::optional<Symbol> Linkage = Module.linkage(Name);
  // Translators export the function that carries out an intrinsic from each
  // module that needs it.
  if (Linkage && Linkage->Name.starts_with("spirv.llvm_"))
    return Strength::Replaceable;
  if (!Linkage || Linkage->Kind == LinkageType::Export)
    return Strength::Unique;
  return Linkage->Kind == LinkageType::Import ? Strength::Copy
                                              : Strength::Replaceable;
}

/// LLVM's arrays with appending linkage, which SPIR-V lacks.
bool isList(std::string_view Name) {
  constexpr std::array<std::string_view, 5> Lists{
      "llvm.global_ctors", "llvm.global_dtors", "llvm.used",
      "llvm.compiler.used", "llvm.global.annotations"};
  return std::ranges::count(Lists, Name) != 0;
}

std::string quoted(std::string_view Name) {
  return "'" + std::string(Name) + "'";
}

std::string bytes(uint64_t Count) { return std::to_string(Count) + " bytes"; }

} // namespace

void Linker::offer(std::string_view Name, Ref Candidate) {
  Namesakes &Known = Symbols[Name];
  if (!Known.Chosen.In) {
    Known.Chosen = Candidate;
    return;
  }
  const Strength Old = strengthOf(Known.Chosen.module(), Known.Chosen.Name),
                 New = strengthOf(Candidate.module(), Candidate.Name);
  if (Old == Strength::Unique && New == Strength::Unique)
    throw LocatedFailure(quoted(Name) + " is already defined in " +
                         Known.Chosen.In->Name);
  if (New > Old)
    std::swap(Candidate, Known.Chosen);
  Known.Others.push_back(Candidate);
  Candidate.In->fate(Candidate.Name) = Fate::Replaced;
}

void Linker::collectSymbols(Part &In) {
  const Index &Module = In.Module;
  for (const Unit &Each : Module.units())
    if (isVariable(Each.opcode()) && isList(Module.symbolName(Each.Result)))
      Lists[Module.symbolName(Each.Result)].push_back({&In, Each.Result});
  for (const Symbol &Each : Module.symbols())
    if (!Each.Name.empty() && !Lists.contains(Each.Name))
      offer(Each.Name, {&In, Each.Target});

  // Nothing calls these kernels by name, so their names may repeat.
  std::unordered_set<Id> Automatic;
  for (const Instruction Entry : Module.startAndEndKernels())
    Automatic.insert(Entry[2]);
  // A kernel defines its name, unless it only wraps a function that does.
  for (const Instruction Entry : Module.entryPoints())
    Module.locate(Entry, [&] {
      if (!Module.is(Entry[2], Op::Function) || !Module.isDefinition(Entry[2]))
        throw Failure("the entry point is not a function of the module");
      if (!Automatic.contains(Entry[2]) &&
          std::ranges::none_of(Module.symbols(Entry.string(3)),
                               [&](const Symbol &Each) {
                                 return Module.isDefinition(Each.Target);
                               }))
        offer(Entry.string(3), {&In, Entry[2]});
    });
}

/// The records and the host find functions and variables by name.
void Linker::renameInternals(Part &In) {
  for (const Unit &Each : In.Module.units()) {
    if ((Each.opcode() != Op::Function && !isVariable(Each.opcode())) ||
        In.Module.linkage(Each.Result))
      continue;
    const std::string_view Name = In.Module.name(Each.Result);
    if (Name.empty() || Lists.contains(Name))
      continue;
    const auto Known = Symbols.find(Name);
    const Part *Owner = Known != Symbols.end()
                            ? Known->second.Chosen.In
                            : NameOwners.try_emplace(Name, &In).first->second;
    if (Owner == &In)
      continue;
    std::string &New = In.NewNames[Each.Result];
    do
      New = std::string(Name) + ".linked." + std::to_string(++Renamings);
    while (std::ranges::any_of(Parts, [&](const Part &Other) {
      return Other.GlobalNames.contains(New);
    }));
  }
}

void Linker::failMismatch(std::string_view Name, Ref From, Ref To,
                          const std::string &What, const std::string &First,
                          const std::string &Second) const {
  throw LocatedFailure(quoted(Name) + " does not match between modules: " +
                       What + " is " + First + " in " + From.In->Name +
                       ", but " + Second + " in " + To.In->Name);
}

void Linker::resolveSymbols() {
  for (const auto &[Name, Known] : Symbols)
    for (const Ref Other : Known.Others)
      try {
        auto KindOf = [](Ref Symbol) {
          return Symbol.definition().opcode() == Op::Function ? "a function"
                                                              : "a variable";
        };
        if (std::string_view(KindOf(Other)) != KindOf(Known.Chosen))
          failMismatch(Name, Other, Known.Chosen, "it", KindOf(Other),
                       KindOf(Known.Chosen));
        if (Other.definition().opcode() == Op::Function)
          resolveFunction(Name, Other, Known.Chosen);
        else
          resolveVariable(Name, Other, Known.Chosen);
      } catch (const LocatedFailure &) {
        throw;
      } catch (const Failure &Cause) {
        throw Failure("cannot link " + quoted(Name) + " of " + Other.In->Name +
                      " and " + Known.Chosen.In->Name + ": " + Cause.what());
      }
  for (const auto &[Name, Pieces] : Lists)
    if (Pieces.size() > 1)
      joinList(Name, Pieces);
}

void Linker::resolveVariable(std::string_view Name, Ref From, Ref To) {
  const Instruction Own = From.definition(), Chosen = To.definition();
  const Ref OwnType = From.beside(From.module().heldType(Own)),
            ChosenType = To.beside(To.module().heldType(Chosen));
  auto Mismatch = [&](const char *What, const std::string &First,
                      const std::string &Second) {
    failMismatch(Name, From, To, What, First, Second);
  };
  if (Own[3] != Chosen[3])
    Mismatch("its storage class", nameOf(StorageClass(Own[3])),
             nameOf(StorageClass(Chosen[3])));
  auto BuiltinOf = [](Ref Variable) {
    const AppliedDecoration *D =
        Variable.module().decoration(Variable.Name, Decoration::BuiltIn);
    return D ? nameOf(BuiltIn((*D)[0])) : "none";
  };
  if (BuiltinOf(From) != BuiltinOf(To))
    Mismatch("its BuiltIn", BuiltinOf(From), BuiltinOf(To));

  // An aggregate is declared by its type but defined by its initial value, and
  // an array may be declared without its length. So it only has to fit.
  if (OwnType.Name && ChosenType.Name && !canCast(OwnType, ChosenType)) {
    auto IsAggregate = [](Ref Type) {
      return Type.module().is(Type.Name, Op::TypeStruct) ||
             Type.module().is(Type.Name, Op::TypeArray) ||
             Type.module().is(Type.Name, Op::TypeOpaque);
    };
    const uint64_t Wanted = From.In->Types[OwnType.Name].Size,
                   Offered = To.In->Types[ChosenType.Name].Size;
    if ((!IsAggregate(OwnType) && !IsAggregate(ChosenType)) ||
        BuiltinOf(From) != "none")
      Mismatch("its type", describe(OwnType), describe(ChosenType));
    if (Offered && Wanted > Offered && To.module().isDefinition(To.Name))
      Mismatch("its size", bytes(Wanted), bytes(Offered));
  }
  const Id Pointer = map(From.beside(Own[1]));
  const Id Replacement =
      Pointer == map(To.beside(Chosen[1]))
          ? map(To)
          : defineValue(Op::SpecConstantOp, Pointer, Op::Bitcast, map(To));
  From.In->NewIds[From.Name] = Replacement;
}

void Linker::resolveFunction(std::string_view Name, Ref From, Ref To) {
  const std::vector<Instruction> Own = From.module().parameters(From.Name),
                                 Chosen = To.module().parameters(To.Name);
  if (Own.size() != Chosen.size())
    failMismatch(Name, From, To, "the number of parameters",
                 std::to_string(Own.size()), std::to_string(Chosen.size()));
  auto Compare = [&](const std::string &What, Ref First, Ref Second) {
    if (!canCast(First, Second))
      failMismatch(Name, From, To, What, describe(First), describe(Second));
  };
  Compare("the result", From.beside(From.definition()[1]),
          To.beside(To.definition()[1]));
  for (size_t I = 0; I < Own.size(); ++I) {
    using enum FunctionParameterAttribute;
    const std::string What = "parameter " + std::to_string(I + 1);
    Compare(What, From.beside(Own[I][1]), To.beside(Chosen[I][1]));
    // For these a pointee is no guess: it says how much memory is copied.
    const uint64_t Wanted =
                       From.In->Types[From.module().pointee(Own[I][1])].Size,
                   Offered =
                       To.In->Types[To.module().pointee(Chosen[I][1])].Size;
    for (const FunctionParameterAttribute Each : {ByVal, Sret}) {
      if (!From.module().hasAttribute(Own[I][2], Each))
        continue;
      if (!To.module().hasAttribute(Chosen[I][2], Each)) {
        if (Each == ByVal)
          failMismatch(Name, From, To, What, "a structure", "a pointer");
      } else if (Wanted && Offered && Wanted != Offered) {
        failMismatch(Name, From, To, What, "a structure of " + bytes(Wanted),
                     "one of " + bytes(Offered));
      }
    }
  }

  const Id Replacement = map(To);
  From.In->NewIds[From.Name] = Replacement;
  if (map(From.beside(From.definition()[4])) !=
      map(To.beside(To.definition()[4])))
    From.In->Bridged[From.Name] = To;
  if (!From.module().isDefinition(From.Name))
    To.In->Called.insert(To.Name);
}

/// The first piece's variable comes to hold the elements of all.
void Linker::joinList(std::string_view Name, std::span<const Ref> Pieces) try {
  const Ref First = Pieces.front();
  const Instruction Variable = First.definition();
  const Instruction Array =
      First.beside(First.module().heldType(Variable)).definition();
  if (Array.opcode() != Op::TypeArray)
    throw Failure("it is not an array");
  std::vector<Id> Elements;
  for (const Ref Piece : Pieces) {
    if (Piece != First)
      Piece.In->fate(Piece.Name) = Fate::Replaced;
    const Id Initial = initializerOf(Piece.definition());
    if (!Initial || Piece.module().is(Initial, Op::ConstantNull))
      continue;
    if (!Piece.module().is(Initial, Op::ConstantComposite) &&
        !Piece.module().is(Initial, Op::SpecConstantComposite))
      throw Failure("its initial value is not a list");
    for (const Id Each : Piece.module().constituents(Initial))
      Elements.push_back(
          castConstant(Piece.beside(Each), First.beside(Array[2])));
  }
  if (Elements.empty())
    return;

  const Instruction OldLength = First.beside(Array[3]).definition();
  if (OldLength.opcode() != Op::Constant || OldLength.size() < 4)
    throw Failure("its length is not a constant");
  std::vector<Word> Count(OldLength.size() - 3);
  Count.front() = Elements.size();
  const Id Length = newId(), Type = newId(), Pointer = newId();
  Encoder &Out = Sections[Types];
  Out.write(Op::Constant, map(First.beside(OldLength[1])), Length, Count);
  Out.write(Op::TypeArray, Type, map(First.beside(Array[2])), Length);
  const Id Value = defineValue(Op::SpecConstantComposite, Type, Elements);
  if (Variable.opcode() == Op::UntypedVariableKHR)
    return Unsorted[map(First)].write(Variable.opcode(),
                                      map(First.beside(Variable[1])),
                                      map(First), Variable[3], Type, Value);
  Out.write(Op::TypePointer, Pointer, Variable[3], Type);
  Unsorted[map(First)].write(Op::Variable, Pointer, map(First), Variable[3],
                             Value);
} catch (const Failure &Cause) {
  throw Failure("cannot join the lists " + quoted(Name) + ": " + Cause.what());
}

} // namespace spirv_bridge::spv
