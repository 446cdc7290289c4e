// Lowers the functions that a work-group or a sub-group performs together.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Lower.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Op;

std::optional<spv::GroupOperation> consumeGroupOperation(StringRef &Name) {
  for (auto [Index, Prefix] : enumerate(GroupOperationNames))
    if (Name.consume_front(Prefix))
      return spv::GroupOperation(Index);
  return std::nullopt;
}

Value *lowerBlockPrefetch(OpenCLCall &L) {
  Type *Element = L.operand(0).pointee();
  if (!Element || !Element->isIntegerTy())
    return nullptr;
  unsigned Lanes = 1;
  to_integer(L.Ending.drop_until(isDigit), Lanes, 10);
  return L.spirv(
      L.Row.Opcode, L.resultType(),
      {L.operand(0), L.word(Lanes * Element->getIntegerBitWidth() / 8)});
}

/// Converts between the general form of a payload or result and a stage's.
Value *convertStage(OpenCLCall &L, Value *V, StringRef From, StringRef To) {
  StringRef Kind = V->getType()->getTargetExtName().contains("Payload")
                       ? "Payload"
                       : "Result";
  auto Opcode = spv::parse<Op>(
      ("SubgroupAvc" + From + "ConvertTo" + To + Kind + "INTEL").str());
  L.require(Opcode.has_value());
  return L.spirv(*Opcode,
                 TargetExtType::get(V->getContext(),
                                    ("spirv.Avc" + To + Kind + "INTEL").str()),
                 {V});
}

/// Each image is paired with the sampler, which then is no operand itself.
Operands motionOperands(OpenCLCall &L) {
  Operands Args = L.operands();
  auto *Found = find_if(Args, [](const Operand &Arg) {
    return isOpaque(Arg.V->getType(), "Sampler");
  });
  if (Found == Args.end())
    return Args;
  Value *Sampler = Found->V;
  Args.erase(Found);
  for (Operand &Arg : Args)
    if (isOpaque(Arg.V->getType(), "Image"))
      Arg =
          L.spirv(Op::VmeImageINTEL,
                  withKind(Arg.V->getType(), "VmeImageINTEL"), {Arg, Sampler});
  return Args;
}

} // namespace

Value *lowerAsyncCopy(OpenCLCall &L) {
  // Only the name gives the size of an element.
  if (!L.operand(0).pointee())
    return nullptr;
  Operands Args = L.operands();
  if (Args.size() == 4)
    Args.insert(Args.end() - 1, ConstantInt::get(L.arg(2)->getType(), 1));
  Args.insert(Args.begin(), L.word(*L.Row.Scope));
  return L.spirv(L.Row.Opcode, L.resultType(), Args);
}

Value *lowerBroadcast(OpenCLCall &L) {
  Value *Id = L.arg(1);
  if (unsigned Dimensions = L.size() - 1; Dimensions > 1) {
    Type *Ty = Id->getType();
    Id = PoisonValue::get(vectorOf(Ty, Dimensions));
    for (unsigned Index = 0; Index < Dimensions; ++Index)
      Id = L.B.CreateInsertElement(
          Id, L.B.CreateZExtOrTrunc(L.arg(1 + Index), Ty), L.word(Index));
  }
  return L.spirv(L.Row.Opcode, L.resultType(),
                 {L.word(*L.Row.Scope), L.arg(0), Id});
}

Value *lowerCollective(OpenCLCall &L) {
  StringRef Name = L.Ending;
  bool IsNonUniform = Name.consume_front("non_uniform_");
  std::optional<spv::GroupOperation> Operation = consumeGroupOperation(Name);
  bool IsClustered = Operation == spv::GroupOperation::ClusteredReduce;
  const OperationRow *Row =
      find_if(operationRows(),
              [&](const OperationRow &Row) { return Row.Name == Name; });
  if (!Operation || Row == operationRows().end() ||
      L.size() != 1U + IsClustered)
    return nullptr;
  Op Opcode =
      (IsNonUniform || IsClustered ? Row->NonUniform : Row->Uniform)
          .choose(L.resultType()->isFPOrFPVectorTy(), L.Params[0].IsUnsigned);
  if (Opcode == Op::Nop)
    return nullptr;
  Operands Args = {L.word(*L.Row.Scope), L.word(*Operation)};
  Args.append(L.operands());
  if (!Row->isLogical())
    return L.spirv(Opcode, L.resultType(), Args);
  Args[2] = L.B.CreateIsNotNull(L.arg(0));
  return L.fromBool(L.spirv(Opcode, Args[2].V->getType(), Args));
}

Value *lowerBlockIO(OpenCLCall &L) {
  Op Opcode = L.Row.Opcode;
  if (Opcode == Op::SubgroupBlockPrefetchINTEL)
    return lowerBlockPrefetch(L);
  Operands Args = L.operands();
  bool Reads = !L.resultType()->isVoidTy();
  if (Opcode != Op::SubgroupBlockReadINTEL &&
      Opcode != Op::SubgroupBlockWriteINTEL) {
    // Media block functions take the image last.
    std::rotate(Args.begin(), Args.end() - 1, Args.end());
  } else if (isOpaque(L.arg(0)->getType(), "Image")) {
    Opcode = Reads ? Op::SubgroupImageBlockReadINTEL
                   : Op::SubgroupImageBlockWriteINTEL;
  } else {
    Args[0] = L.pointer(0);
  }
  return L.spirv(Opcode, L.resultType(), Args);
}

void lowerMotionEstimation(OpenCLCall &L) {
  unsigned NumOperands = count_if(L.Params, [](const ParamType &Param) {
    return !isOpaque(Param.Ty, "Sampler");
  });
  if (auto Opcode = findMotionEstimation(L.Ending, NumOperands))
    return L.run(
        [&] { return L.spirv(*Opcode, L.resultType(), motionOperands(L)); });

  // A stage also has the general functions, on its own payload or result.
  auto [Prefix, Operation] = L.Ending.split('_');
  std::string Stage = convertToCamelFromSnakeCase(Prefix, true);
  auto General = findMotionEstimation(("mce_" + Operation).str(), NumOperands);
  if (!General || L.Params.empty() || !isa<TargetExtType>(L.Params.back().Ty))
    return;
  L.run([&]() -> Value * {
    Operands Args = L.operands();
    Args.back() = convertStage(L, Args.back().V, Stage, "Mce");
    if (!isa<TargetExtType>(L.resultType()))
      return L.spirv(*General, L.resultType(), Args);
    return convertStage(L, L.spirv(*General, Args.back().V->getType(), Args),
                        "Mce", Stage);
  });
}

} // namespace spirv_bridge
