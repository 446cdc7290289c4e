// LLVM's atomic instructions and fences.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Writer/ModuleWriter.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

constexpr std::pair<AtomicRMWInst::BinOp, Op> UpdateOpcodes[] = {
    {AtomicRMWInst::Xchg, Op::AtomicExchange},
    {AtomicRMWInst::Add, Op::AtomicIAdd},
    {AtomicRMWInst::Sub, Op::AtomicISub},
    {AtomicRMWInst::And, Op::AtomicAnd},
    {AtomicRMWInst::Or, Op::AtomicOr},
    {AtomicRMWInst::Xor, Op::AtomicXor},
    {AtomicRMWInst::Max, Op::AtomicSMax},
    {AtomicRMWInst::Min, Op::AtomicSMin},
    {AtomicRMWInst::UMax, Op::AtomicUMax},
    {AtomicRMWInst::UMin, Op::AtomicUMin},
    {AtomicRMWInst::FAdd, Op::AtomicFAddEXT},
    {AtomicRMWInst::FSub, Op::AtomicFAddEXT},
    {AtomicRMWInst::FMax, Op::AtomicFMaxEXT},
    {AtomicRMWInst::FMin, Op::AtomicFMinEXT},
};

Op updateOpcode(AtomicRMWInst::BinOp Operation) {
  for (auto [Known, Opcode] : UpdateOpcodes)
    if (Known == Operation)
      return Opcode;
  fail("SPIR-V has no atomic " + AtomicRMWInst::getOperationName(Operation));
}

} // namespace

Id ModuleWriter::scope(const Instruction &I) {
  using enum spv::Scope;
  StringRef Name =
      I.getContext().getSyncScopeName(*getAtomicSyncScopeID(&I)).value_or("");
  // The widest scope is right for any name that we do not know.
  return uint32(Word(StringSwitch<spv::Scope>(Name)
                         .Cases({"singlethread", "work_item"}, Invocation)
                         .Cases({"subgroup", "sub_group"}, Subgroup)
                         .Case("workgroup", Workgroup)
                         .Case("device", Device)
                         .Default(CrossDevice)));
}

Id ModuleWriter::semantics(AtomicOrdering Ordering) {
  using enum spv::MemorySemantics;
  switch (Ordering) {
  case AtomicOrdering::Acquire:
    return uint32(Word(Acquire));
  case AtomicOrdering::Release:
    return uint32(Word(Release));
  case AtomicOrdering::AcquireRelease:
    return uint32(Word(AcquireRelease));
  case AtomicOrdering::SequentiallyConsistent:
    return uint32(Word(SequentiallyConsistent));
  default:
    return uint32(Word(Relaxed));
  }
}

void ModuleWriter::writeAtomic(const Instruction &I) {
  auto Operands = [&](Op Opcode, const Value *Pointer, Type *Ty,
                      AtomicOrdering Ordering) {
    requireForAtomic(Opcode, Ty);
    return Words{pointerTo(Pointer, Ty), scope(I), semantics(Ordering)};
  };
  if (const auto *Fence = dyn_cast<FenceInst>(&I))
    return B.emit(Section::Body, Op::MemoryBarrier,
                  Words{scope(I), semantics(Fence->getOrdering())});
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return define(I, Op::AtomicLoad,
                  Operands(Op::AtomicLoad, Load->getPointerOperand(),
                           I.getType(), Load->getOrdering()));
  if (const auto *Store = dyn_cast<StoreInst>(&I)) {
    const Value *Stored = Store->getValueOperand();
    Words Common = Operands(Op::AtomicStore, Store->getPointerOperand(),
                            Stored->getType(), Store->getOrdering());
    return B.emit(Section::Body, Op::AtomicStore, Common, id(Stored));
  }
  if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    return writeCompareExchange(*Exchange);

  const auto &Update = cast<AtomicRMWInst>(I);
  Op Opcode = updateOpcode(Update.getOperation());
  Words Common = Operands(Opcode, Update.getPointerOperand(), I.getType(),
                          Update.getOrdering());
  Id Operand = id(Update.getValOperand());
  if (Update.getOperation() == AtomicRMWInst::FSub)
    Operand = temporary(Op::FNegate, I.getType(), Operand);
  define(I, Opcode, Common, Operand);
}

void ModuleWriter::writeCompareExchange(const AtomicCmpXchgInst &I) {
  Type *Ty = I.getCompareOperand()->getType();
  requireForAtomic(Op::AtomicCompareExchange, Ty);
  Id Expected = id(I.getCompareOperand());
  // SPIR-V does not let a failure be ordered more strongly than a success.
  Id Old = temporary(Op::AtomicCompareExchange, Ty,
                     Words{pointerTo(I.getPointerOperand(), Ty), scope(I),
                           semantics(I.getMergedOrdering()),
                           semantics(I.getFailureOrdering()),
                           id(I.getNewValOperand()), Expected});
  Id Succeeded =
      temporary(Op::IEqual, Type::getInt1Ty(I.getContext()), Old, Expected);
  Id Partial = temporary(Op::CompositeInsert, I.getType(), Old,
                         id(PoisonValue::get(I.getType())), 0);
  define(I, Op::CompositeInsert, Succeeded, Partial, 1);
}

} // namespace spirv_bridge
