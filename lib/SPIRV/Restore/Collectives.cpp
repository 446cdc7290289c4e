// Restores reductions, scans, broadcasts and shuffles. The instructions take
// any scalar or vector; most of OpenCL C's functions take only some scalars.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Restore/Families.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Op;
using spv::Scope;

/// A function whose result has the type of its first argument.
struct GroupFunction {
  std::string Name;
  bool IsUnsigned = false;
  /// The arguments after the first.
  Operands Rest = {};
  bool TakesVectors = false;
  /// Work-groups have no functions for char and short.
  bool TakesNarrowIntegers = true;
  /// An exclusive scan starts from the limit of the type that it is done in.
  bool MayExceedType = false;

  Value *call(Restoration &R, Operand Data) const {
    Operands Args = {Data};
    Args.append(Rest);
    return R.call(Name, Data.V->getType(), Args);
  }
  Value *applyTo(Restoration &R, Value *Data) const;
};

Value *GroupFunction::applyTo(Restoration &R, Value *Data) const {
  Type *Ty = Data->getType();
  if (Ty->isVectorTy() && (!TakesVectors || Ty->isIntOrIntVectorTy(1))) {
    Value *Result = PoisonValue::get(Ty);
    for (unsigned Lane = 0; Lane < lanesOf(Ty); ++Lane)
      Result = R.B.CreateInsertElement(
          Result, applyTo(R, R.B.CreateExtractElement(Data, R.word(Lane))),
          R.word(Lane));
    return Result;
  }
  Type *Int = R.B.getInt32Ty();
  if (Ty->isIntegerTy(1))
    return R.B.CreateIsNotNull(call(R, R.B.CreateZExt(Data, Int)));
  if (TakesNarrowIntegers || !Ty->isIntegerTy() ||
      Ty->getIntegerBitWidth() >= 32)
    return call(R, Operand(Data).asUnsigned(IsUnsigned));
  Value *Wide = call(R, Operand(R.B.CreateIntCast(Data, Int, !IsUnsigned))
                            .asUnsigned(IsUnsigned));
  return MayExceedType
             ? R.call("convert_" + openCLTypeName(Ty) + "_sat", Ty, {Wide})
             : R.B.CreateTrunc(Wide, Ty);
}

bool isNumber(const Value *V) {
  return V->getType()->isIntOrIntVectorTy() || V->getType()->isFPOrFPVectorTy();
}

bool hasScope(const Restoration &R, Scope Wanted) {
  return R.constant(0) == spv::Word(Wanted);
}

Value *restoreAllEqual(Restoration &R, Value *Data) {
  R.require(R.resultType()->isIntegerTy(1));
  Value *All = nullptr;
  for (unsigned Index = 0; Index < lanesOf(Data->getType()); ++Index) {
    Value *Lane = Data->getType()->isVectorTy()
                      ? R.B.CreateExtractElement(Data, R.word(Index))
                      : Data;
    Value *Equal = R.callWithInts(R.Rows[0]->Name, {Lane});
    All = All ? R.B.CreateAnd(All, Equal) : Equal;
  }
  return All;
}

} // namespace

Value *restoreBroadcast(Restoration &R) {
  const BuiltinRow *Row = R.rowForScope();
  if (!Row || !isNumber(R.arg(1)))
    return nullptr;
  Value *Id = R.arg(2);
  R.require(Id->getType()->isIntOrIntVectorTy());
  bool IsWorkGroup = Row->Scope == Scope::Workgroup;
  if (lanesOf(Id->getType()) > (IsWorkGroup ? 3 : 1))
    return nullptr;
  GroupFunction Broadcast{.Name = Row->Name.str(),
                          .IsUnsigned = true,
                          .TakesVectors = !IsWorkGroup,
                          .TakesNarrowIntegers = !IsWorkGroup};
  Type *Index = IsWorkGroup ? R.sizeType() : R.B.getInt32Ty();
  for (unsigned Lane = 0; Lane < lanesOf(Id->getType()); ++Lane) {
    Value *Part = Id->getType()->isVectorTy()
                      ? R.B.CreateExtractElement(Id, R.word(Lane))
                      : Id;
    Broadcast.Rest.push_back(
        Operand(R.B.CreateZExtOrTrunc(Part, Index)).asUnsigned());
  }
  return Broadcast.applyTo(R, R.arg(1));
}

Value *restoreCollective(Restoration &R, const OperationRow &Operation) {
  bool IsUniform = Operation.Uniform.contains(R.Opcode);
  bool IsWorkGroup = hasScope(R, Scope::Workgroup);
  uint64_t Kind = R.constant(1).value_or(-1);
  bool IsClustered = Kind == spv::Word(spv::GroupOperation::ClusteredReduce);
  if ((IsWorkGroup ? !IsUniform || IsClustered
                   : !hasScope(R, Scope::Subgroup)) ||
      Kind >= std::size(GroupOperationNames) || !isNumber(R.arg(2)))
    return nullptr;

  bool IsExtremum = Operation.Name == "min" || Operation.Name == "max";
  // For the other operations a sub-group has only the non-uniform functions.
  bool IsBasic = IsUniform && (IsExtremum || Operation.Name == "add");
  StringRef Prefix = IsWorkGroup              ? "work_group_"
                     : IsBasic || IsClustered ? "sub_group_"
                                              : "sub_group_non_uniform_";
  GroupFunction Collective{
      .Name = (Prefix + GroupOperationNames[Kind] + Operation.Name).str(),
      .IsUnsigned = (IsUniform ? Operation.Uniform : Operation.NonUniform)
                        .needsUnsigned(R.Opcode),
      .TakesNarrowIntegers = !IsWorkGroup};
  Collective.MayExceedType =
      IsExtremum && !Collective.IsUnsigned &&
      Kind == spv::Word(spv::GroupOperation::ExclusiveScan);
  if (IsClustered)
    Collective.Rest.push_back(R.asUInt(3));
  return Collective.applyTo(R, R.arg(2));
}

Value *restoreShuffle(Restoration &R) {
  if (!hasScope(R, Scope::Subgroup) || !isNumber(R.arg(1)))
    return nullptr;
  GroupFunction Shuffle;
  switch (R.Opcode) {
  case Op::GroupNonUniformAllEqual:
    return restoreAllEqual(R, R.arg(1));
  case Op::GroupNonUniformQuadBroadcast: {
    constexpr spv::Word QuadMask = 3;
    Value *Own = R.call("get_sub_group_local_id", R.B.getInt32Ty(), {});
    Value *First = R.B.CreateAnd(Own, R.word(~QuadMask));
    Shuffle.Name = "sub_group_shuffle";
    Shuffle.Rest = {Operand(R.B.CreateAdd(First, R.asUInt(2).V)).asUnsigned()};
    break;
  }
  case Op::GroupNonUniformQuadSwap:
    // Horizontal, vertical and diagonal are 0, 1 and 2.
    Shuffle.Name = "sub_group_shuffle_xor";
    Shuffle.Rest = {
        Operand(R.B.CreateAdd(R.asUInt(2).V, R.word(1))).asUnsigned()};
    break;
  default:
    // Of the rotations, the second has clusters.
    const BuiltinRow &Row = *(R.size() > 3 ? R.Rows.back() : R.Rows.front());
    Shuffle.Name = Row.Name;
    Shuffle.IsUnsigned = Row.paramLetter(0) == 'U';
    Shuffle.TakesVectors = R.Opcode == Op::GroupNonUniformBroadcast;
    for (unsigned Index = 2; Index < R.size(); ++Index)
      Shuffle.Rest.push_back(
          R.asUInt(Index).asUnsigned(Row.paramLetter(Index - 1) == 'u'));
  }
  return Shuffle.applyTo(R, R.arg(1));
}

} // namespace spirv_bridge
