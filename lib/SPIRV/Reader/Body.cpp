// The walk over the body of a function, and the values of its ids.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reader/ModuleReader.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

bool isPlaceholder(const Value *V) {
  auto *Arg = dyn_cast<Argument>(V);
  return Arg && !Arg->getParent();
}

} // namespace

bool ModuleReader::isInBody(spv::Instruction Inst) const {
  return Body.Info && Inst.data() >= Body.Info->Body.data() &&
         Inst.data() < Body.Info->End.data();
}

Value *ModuleReader::findValue(Id Name) {
  const Slot *S = findSlot(Name);
  if (S && S->State == Holds::Number)
    readModuleValue(Name);
  return S && S->State == Holds::Value ? S->V : nullptr;
}

Value *ModuleReader::value(Id Name) {
  Slot &S = slot(Name);
  if (S.State == Holds::Value || S.State == Holds::Placeholder)
    return S.V;
  spv::Instruction Inst = instructionAt(S.Definition);
  if (S.State == Holds::Deferred && Body.Info)
    return materialize(Inst);
  if (S.State == Holds::Number || !isInBody(Inst))
    return constant(Name);
  // Valid modules get here only in unreachable blocks and debug info.
  S.V = new Argument(valueType(typeIdOf(Name)));
  S.State = Holds::Placeholder;
  Body.Locals.push_back(Name);
  return S.V;
}

void ModuleReader::expectType(const Value *V, Type *Expected) {
  if (V->getType() != Expected)
    fail("expected a value of type " + toString(*Expected) + ", not " +
         toString(*V->getType()));
}

Value *ModuleReader::operand(Id Name, Type *Expected) {
  Value *V = value(Name);
  expectType(V, Expected);
  return V;
}

Value *ModuleReader::integerOperand(Id Name) {
  Value *V = value(Name);
  if (!V->getType()->isIntegerTy())
    fail("id " + Twine(Name) + " is not an integer");
  return V;
}

Value *ModuleReader::pointerOperand(Id Name) {
  Value *V = value(Name);
  if (!V->getType()->isPointerTy())
    fail("id " + Twine(Name) + " is not a pointer");
  return V;
}

BasicBlock *ModuleReader::block(Id Name) {
  Slot &S = slot(Name);
  if (S.State == Holds::Block)
    return cast<BasicBlock>(S.V);
  spv::Instruction Inst = instructionAt(S.Definition);
  if (Inst.opcode() != Op::Label || !isInBody(Inst))
    fail("id " + Twine(Name) + " is not a block of this function");
  BasicBlock *Block = BasicBlock::Create(Context, name(Name), Body.Info->F);
  S.V = Block;
  S.State = Holds::Block;
  Body.Locals.push_back(Name);
  return Block;
}

void ModuleReader::setLocal(Id Name, Value *V) {
  Slot &S = slot(Name);
  if (S.State == Holds::Placeholder) {
    assert(S.V != V && S.V->getType() == V->getType() &&
           "an id's value has the id's type");
    S.V->replaceAllUsesWith(V);
    S.V->deleteValue();
  } else {
    Body.Locals.push_back(Name);
  }
  S.V = V;
  S.State = Holds::Value;
}

void ModuleReader::define(spv::Instruction Inst, Value *V) {
  Id Name = Inst[2];
  expectType(V, type(Inst[1]));
  // A copy must outlive the placeholder of what it copies.
  if (isPlaceholder(V))
    V = B.CreateSelect(B.getTrue(), V, V);

  const Slot &S = slot(Name);
  bool IsDecorated = !Input.allDecorations(Name).empty();
  bool HasValue = !V->getType()->isVoidTy();
  // What is said of a copy must not change the original.
  auto *Made = dyn_cast<Instruction>(V);
  if ((S.Name || IsDecorated || S.HasFastMathMark) && Inst.size() > 3 &&
      findValue(Inst[3]) == V)
    Made = nullptr;
  if (S.Name && HasValue && Made)
    Made->setName(name(Name));
  if (S.HasFastMathMark && Made && isa<FPMathOperator>(Made))
    Made->setFastMathFlags(FastMathMarks.lookup(Name));
  if (IsDecorated ||
      (HasMemberDecorations && isa<AllocaInst, GetElementPtrInst>(V))) {
    if (Made)
      addFlags(*Made, Name);
    V = Metadata->decorateValue(Inst, V);
  }
  if (HasValue)
    setLocal(Name, V);
}

/// The instructions without side effects, which can also make constants.
Value *ModuleReader::readOperation(spv::Instruction Inst) {
  for (auto Topic :
       {&ModuleReader::readArithmetic, &ModuleReader::readAccessChain,
        &ModuleReader::readConversion, &ModuleReader::readComposite,
        &ModuleReader::readMatrix})
    if (Value *Result = (this->*Topic)(Inst))
      return Result;
  return nullptr;
}

/// Returns true for an instruction that makes no code, and so may also stand
/// between blocks.
bool ModuleReader::readRemark(spv::Instruction Inst) {
  switch (Inst.opcode()) {
  case Op::ExtInst:
  case Op::ExtInstWithForwardRefsKHR:
    switch (extInstSet(Inst[3])) {
    case InstructionSet::OpenCLStd:
      return false;
    case InstructionSet::AuxData:
    case InstructionSet::OtherNonSemantic:
      return true;
    default:
      break;
    }
    [[fallthrough]];
  case Op::Line:
  case Op::NoLine:
    if (Debug)
      Debug->readInstruction(Inst);
    return true;
  case Op::Variable:
  case Op::UntypedVariableKHR:
    return !slot(Inst[2]).IsInFunction;
  case Op::Nop:
  case Op::Undef:
  case Op::SelectionMerge:
  case Op::CompositeConstructContinuedINTEL:
  case Op::AliasDomainDeclINTEL:
  case Op::AliasScopeDeclINTEL:
  case Op::AliasScopeListDeclINTEL:
    return true;
  default:
    return false;
  }
}

void ModuleReader::readInstruction(spv::Instruction Inst) {
  Value *Result;
  switch (Inst.opcode()) {
  case Op::LoopMerge:
  case Op::LoopControlINTEL:
    Body.LoopControls.emplace_back(Inst, B.GetInsertBlock());
    return;
  case Op::LifetimeStart:
  case Op::LifetimeStop:
    return readLifetime(Inst);
  case Op::AssumeTrueKHR:
    Result = B.CreateAssumption(operand(Inst[1], B.getInt1Ty()));
    break;
  case Op::FunctionCall:
    Result = readCall(Inst);
    break;
  case Op::FunctionPointerCallINTEL:
    Result = readIndirectCall(Inst);
    break;
  case Op::ExtInst:
    Result = readOpenCLStd(Inst);
    break;
  case Op::GroupAsyncCopy:
    Result = readAsyncCopy(Inst);
    break;
  case Op::AsmCallINTEL:
  case Op::FPGARegINTEL:
    Result = Metadata->readCall(Inst);
    break;
  default:
    if ((Result = readMemory(Inst)) || (Result = readOperation(Inst)) ||
        (Result = readControlFlow(Inst)))
      break;
    // These have been read with the module's other declarations.
    if (isConstant(Inst.opcode()) || isType(Inst))
      return;
    Result = readAsBuiltin(Inst);
  }
  if (Inst.token().HasResultType)
    define(Inst, Result);
}

void ModuleReader::readBody(const FunctionInfo &Info) {
  Function &F = *Info.F;
  blame(Info.Begin);

  assert(!Body.Info && "bodies are read one at a time");
  Body.Info = &Info;
  Function &LastKnown = M.getFunctionList().back();
  for (auto [Param, Arg] : zip(Info.Params, F.args()))
    setLocal(Param, &Arg);
  if (Debug)
    Debug->beginFunction(F, Info.Begin[2], Info.Line);

  BasicBlock *Block = nullptr;
  for (spv::Instruction Inst = Info.Body;; Inst = Inst.next()) {
    blame(Inst);
    bool IsOpen = Block && !Block->getTerminator();
    if (Inst.opcode() != Op::Label && Inst != Info.End) {
      if (readRemark(Inst))
        continue;
      if (!IsOpen)
        fail("the instruction follows the end of its block");
      readInstruction(Inst);
      continue;
    }
    if (IsOpen)
      fail("the block before this instruction has no terminator");
    if (Inst == Info.End)
      break;
    // Blocks are made on first mention and put in order at their labels.
    BasicBlock *Previous = std::exchange(Block, block(Inst[1]));
    if (Previous)
      Block->moveAfter(Previous);
    B.SetInsertPoint(Block);
    if (Debug)
      Debug->beginBlock();
  }

  completePhis();
  for (Id Local : Body.Locals)
    if (slot(Local).State == Holds::Placeholder)
      fail("id " + Twine(Local) + " is used as a value but has none");
  // Without all of its markers, an object could seem dead while it is in use.
  if (Body.HasPartialLifetime)
    for (Instruction *Marker : Body.Lifetimes)
      Marker->eraseFromParent();
  for (auto [Inst, Header] : Body.LoopControls) {
    blame(Inst);
    Metadata->readLoopControl(Inst, *Header->getTerminator());
  }
  blame(Info.Begin);
  Metadata->finishFunction(F);
  if (Debug)
    Debug->finishFunction();

  // New declarations follow the function that first needed them.
  if (&F != &LastKnown)
    M.getFunctionList().splice(std::next(F.getIterator()), M.getFunctionList(),
                               std::next(LastKnown.getIterator()), M.end());

  for (Id Local : Body.Locals)
    slot(Local).State = Holds::Nothing;
  Body = {};
  B.ClearInsertionPoint();
  B.SetCurrentDebugLocation({});
}

} // namespace spirv_bridge
