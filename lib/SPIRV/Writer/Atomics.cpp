// LLVM's atomic instructions and fences.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/LLVMVersions.h"
#include "Writer/ModuleWriter.h"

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

/// Clang's names for SPIR-V, for OpenCL C and for AMD's GPUs.
constexpr std::pair<StringLiteral, spv::Scope> Scopes[] = {
    {"singlethread", spv::Scope::Invocation},
    {"work_item", spv::Scope::Invocation},
    {"subgroup", spv::Scope::Subgroup},
    {"sub_group", spv::Scope::Subgroup},
    {"wavefront", spv::Scope::Subgroup},
    {"workgroup", spv::Scope::Workgroup},
    {"device", spv::Scope::Device},
    {"agent", spv::Scope::Device},
};

Op updateOpcode(AtomicRMWInst::BinOp Operation) {
  for (auto [Known, Opcode] : UpdateOpcodes)
    if (Known == Operation)
      return Opcode;
  fail("SPIR-V has no atomic " + AtomicRMWInst::getOperationName(Operation));
}

} // namespace

Id ModuleWriter::scope(const Instruction &I) {
  SmallVector<StringRef, 8> Names;
  I.getContext().getSyncScopeNames(Names);
  for (auto [Name, Scope] : Scopes)
    if (Name == Names[*getAtomicSyncScopeID(&I)])
      return uint32(Word(Scope));
  // The widest scope is right for any other name.
  return uint32(Word(spv::Scope::CrossDevice));
}

/// LLVM orders accesses to all memory, and SPIR-V only those to the storage
/// classes that the operand names.
Id ModuleWriter::semantics(AtomicOrdering Ordering) {
  using enum spv::MemorySemantics;
  auto Ordered = [&](spv::MemorySemantics Order) {
    return uint32(Word(Order | WorkgroupMemory | CrossWorkgroupMemory));
  };
  switch (Ordering) {
  case AtomicOrdering::NotAtomic:
  case AtomicOrdering::Unordered:
  case AtomicOrdering::Monotonic:
    return uint32(Word(Relaxed));
  case AtomicOrdering::Acquire:
    return Ordered(Acquire);
  case AtomicOrdering::Release:
    return Ordered(Release);
  case AtomicOrdering::AcquireRelease:
    return Ordered(AcquireRelease);
  case AtomicOrdering::SequentiallyConsistent:
    return Ordered(SequentiallyConsistent);
  }
  llvm_unreachable("LLVM has no other ordering");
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
