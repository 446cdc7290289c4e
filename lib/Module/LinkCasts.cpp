// Bridges types that differ only in what their pointers point to, or in the
// names of their structures.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/Limits.h"
#include "Module/Linker.h"

namespace spirv_bridge::spv {

void Linker::spend(size_t Steps) {
  if (Steps > Allowance)
    throw Failure("the casts between the modules' types are too many");
  Allowance -= Steps;
}

std::string Linker::describe(Ref Type) {
  const Instruction Inst = Type.definition();
  const std::string Size =
      " of " + std::to_string(Type.In->Types[Type.Name].Size) + " bytes";
  switch (Inst.opcode()) {
  case Op::TypeVoid:
    return "void";
  case Op::TypeInt:
    return "an integer of " + std::to_string(Inst[2]) + " bits";
  case Op::TypeFloat:
    return "a floating-point number of " + std::to_string(Inst[2]) + " bits";
  case Op::TypePointer:
  case Op::TypeUntypedPointerKHR:
    return "a pointer to " + nameOf(StorageClass(Inst[2])) + " memory";
  case Op::TypeVector:
    return "a vector of " + std::to_string(Inst[3]) +
           (Type.module().is(Inst[2], Op::TypeFloat) ? " floating-point numbers"
                                                     : " elements") +
           " and" + Size.substr(3);
  case Op::TypeArray:
    return "an array" + Size;
  case Op::TypeStruct: {
    const std::string Name(Type.module().name(Type.Name));
    return (Name.empty() ? "a structure" : "the structure '" + Name + "'") +
           Size;
  }
  default:
    return "an Op" + nameOf(Inst.opcode());
  }
}

/// The type of each member or element; none for other types.
std::vector<Id> Linker::partsOf(Ref Type) {
  const Instruction Inst = Type.definition();
  if (Inst.opcode() == Op::TypeStruct)
    return Type.module().constituents(Type.Name);
  uint64_t Count = 0;
  if (Inst.opcode() == Op::TypeVector)
    Count = Inst[3];
  else if (Inst.opcode() == Op::TypeArray)
    Count = Type.module().constant(Inst[3]).value_or(0);
  return std::vector<Id>(Count <= limit::Members ? Count : 0,
                         Count ? Inst[2] : 0);
}

bool Linker::canCast(Ref From, Ref To, unsigned Depth) {
  const Instruction First = From.definition(), Second = To.definition();
  if (!isType(First.token()) || !isType(Second.token()))
    throw Failure("a type was expected");
  if (map(From) == map(To))
    return true;
  if (isPointerType(First.opcode()) && isPointerType(Second.opcode()))
    return First[2] == Second[2];
  if (First.opcode() != Second.opcode() || Depth > limit::StructureNesting ||
      From.In->Types[From.Name].Size != To.In->Types[To.Name].Size)
    return false;
  const std::vector<Id> Own = partsOf(From), Other = partsOf(To);
  spend(Own.size());
  if (Own.size() != Other.size() ||
      (Own.empty() && First.opcode() != Op::TypeStruct))
    return false;
  for (size_t I = 0; I < Own.size(); ++I)
    if ((I == 0 || Own[I] != Own[I - 1] || Other[I] != Other[I - 1]) &&
        !canCast(From.beside(Own[I]), To.beside(Other[I]), Depth + 1))
      return false;
  return true;
}

/// canCast holds for the types.
Id Linker::cast(Id Value, Ref From, Ref To, Encoder &Out) {
  if (map(From) == map(To))
    return Value;
  const Id Result = newId();
  if (isPointerType(From.definition().opcode())) {
    Out.write(Op::Bitcast, map(To), Result, Value);
    return Result;
  }
  const std::vector<Id> Own = partsOf(From), Other = partsOf(To);
  spend(Own.size());
  std::vector<Id> Members;
  for (size_t I = 0; I < Own.size(); ++I) {
    const Id Member = newId();
    Out.write(Op::CompositeExtract, map(From.beside(Own[I])), Member, Value, I);
    Members.push_back(
        cast(Member, From.beside(Own[I]), To.beside(Other[I]), Out));
  }
  Out.write(Op::CompositeConstruct, map(To), Result, Members);
  return Result;
}

Id Linker::castConstant(Ref Value, Ref To) {
  const Instruction Inst = Value.definition();
  const Ref From = Value.beside(Inst.resultType());
  if (!canCast(From, To))
    throw Failure("one holds " + describe(From) + " and another " +
                  describe(To));
  if (map(From) == map(To))
    return map(Value);
  if (Inst.opcode() == Op::ConstantNull || Inst.opcode() == Op::Undef)
    return defineValue(Inst.opcode(), map(To));
  if (isPointerType(To.definition().opcode()))
    return defineValue(Op::SpecConstantOp, map(To), Op::Bitcast, map(Value));
  std::vector<Id> Members = Value.module().constituents(Value.Name);
  const std::vector<Id> Own = partsOf(From), Other = partsOf(To);
  if (Members.size() != Other.size())
    throw Failure("a constant does not match its type");
  for (size_t I = 0; I < Members.size(); ++I) {
    if (Value.beside(Members[I]).definition().resultType() != Own[I])
      throw Failure("a constant does not match its type");
    Members[I] = castConstant(Value.beside(Members[I]), To.beside(Other[I]));
  }
  return defineValue(Op::SpecConstantComposite, map(To), Members);
}

/// Returns the id of the new call.
Id Linker::copyBridgedCall(Part &In, Instruction Call, Ref Callee,
                           Encoder &Out) {
  const std::vector<Instruction> Own = In.Module.parameters(Call[3]),
                                 Other =
                                     Callee.module().parameters(Callee.Name);
  const Ref OwnResult{&In, In.Module.definition(Call[3])[1]},
      Result = Callee.beside(Callee.definition()[1]);
  if (Call.from(4).size() != Own.size())
    throw Failure("the call does not match the function's type");
  std::vector<Id> Arguments;
  for (size_t I = 0; I < Own.size(); ++I)
    Arguments.push_back(cast(map({&In, Call[4 + I]}), {&In, Own[I][1]},
                             Callee.beside(Other[I][1]), Out));
  const Id Wanted = map({&In, Call[2]});
  const Id Returned = map(Result) == map(OwnResult) ? Wanted : newId();
  Out.write(Op::FunctionCall, map(Result), Returned, map(Callee), Arguments);
  if (Returned != Wanted)
    Out.write(Op::CopyObject, map(OwnResult), Wanted,
              cast(Returned, Result, OwnResult, Out));
  return Returned;
}

void Linker::copyBridgedPointer(Part &In, Instruction Pointer, Ref Function) {
  const Ref Own{&In, Pointer[1]};
  const Id Type = newId(), Result = map({&In, Pointer[2]});
  Sections[Types].write(Op::TypePointer, Type, Own.definition()[2],
                        map(Function.beside(Function.definition()[4])));
  const Id Address =
      defineValue(Op::ConstantFunctionPointerINTEL, Type, map(Function));
  Unsorted[Result].write(Op::SpecConstantOp, map(Own), Result, Op::Bitcast,
                         Address);
}

} // namespace spirv_bridge::spv
