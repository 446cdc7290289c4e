// Reads the debug info within functions: scopes, lines and debug records.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "DebugInfo/DebugReader.h"
#include "DebugInfo/NodeReader.h"

#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using debug::DebugInst;
using debug::Opcode;
using spv::Id;

struct RecordDeleter {
  void operator()(DbgRecord *Record) const { Record->deleteRecord(); }
};
using OwnedRecord = std::unique_ptr<DbgVariableRecord, RecordDeleter>;

/// Null if the fragment that Expr names lies outside of Variable. A type may
/// come back with another size than it had.
DIExpression *fitFragment(DIExpression *Expr, const DILocalVariable &Variable) {
  std::optional Fragment = Expr->getFragmentInfo();
  std::optional Size = Fragment ? Variable.getSizeInBits() : std::nullopt;
  if (!Size)
    return Expr;
  if (Fragment->endInBits() > *Size)
    return nullptr;
  constexpr unsigned FragmentElements = 3;
  return Fragment->SizeInBits != *Size
             ? Expr
             : DIExpression::get(
                   Expr->getContext(),
                   Expr->getElements().drop_back(FragmentElements));
}

/// The number of values that Expr takes through DW_OP_LLVM_arg.
uint64_t countArguments(const DIExpression &Expr) {
  uint64_t Count = 0;
  for (DIExpression::ExprOperand Operation : Expr.expr_ops())
    if (Operation.getOp() == dwarf::DW_OP_LLVM_arg)
      Count = std::max(Count, Operation.getArg(0) + 1);
  return Count;
}

class BodyReader final : public DebugReader {
public:
  explicit BodyReader(Reader &R)
      : R(R), Nodes(R), HasOnlyLines(!Nodes.hasUnits()) {}

  bool isNeeded() const { return Nodes.hasUnits() || R.Input.hasLines(); }

  void beginFunction(Function &F, Id, spv::Instruction Line) override;
  void beginBlock() override;
  void readInstruction(spv::Instruction Inst) override;
  void finishFunction() override;
  void finish() override;

private:
  DebugInst decode(spv::Instruction Raw) const {
    return HasOnlyLines ? DebugInst() : Nodes.decode(Raw);
  }
  void attach(DISubprogram *Subprogram);
  bool readPosition(spv::Instruction Raw, DebugInst Inst);
  void readLine(Id Source, unsigned NewLine, unsigned NewColumn);
  void readScope(DebugInst Inst);
  void updateLocation();
  void readRecord(DebugInst Inst);
  Value *recordedValue(Id Operand);

  Reader &R;
  debug::NodeReader Nodes;
  /// Then each function with an OpLine gets a subprogram of our making.
  const bool HasOnlyLines;
  DenseSet<const DISubprogram *> Attached;

  Function *Current = nullptr;
  DILocalScope *Scope = nullptr;
  /// The function that Scope is part of, which differs if it was inlined.
  DISubprogram *ScopeFunction = nullptr;
  DILocation *InlinedAt = nullptr;
  DIFile *File = nullptr;
  unsigned Line = 0, Column = 0, Depth = 0;
  /// Records at the head of a block, where a phi may yet come.
  SmallVector<std::pair<BasicBlock *, OwnedRecord>> HeadRecords;
};

void BodyReader::attach(DISubprogram *Subprogram) {
  if (Subprogram && !Current->getSubprogram() &&
      Attached.insert(Subprogram).second)
    Current->setSubprogram(Subprogram);
}

void BodyReader::beginFunction(Function &F, Id, spv::Instruction Line) {
  Current = &F;
  attach(Nodes.subprogramOf(F));
  if (Line)
    readPosition(Line, {});
}

void BodyReader::beginBlock() {
  Scope = nullptr;
  readLine(0, 0, 0);
  updateLocation();
}

void BodyReader::readLine(Id Source, unsigned NewLine, unsigned NewColumn) {
  File = Nodes.file(Source);
  Line = NewLine;
  Column = NewColumn;
  if (HasOnlyLines) {
    if (File && !Current->getSubprogram())
      attach(Nodes.inventSubprogram(*Current, File, Line));
    Scope = File ? Current->getSubprogram() : nullptr;
  }
}

void BodyReader::readScope(DebugInst Inst) {
  debug::NodeReader::Entry Inner = Nodes.read(Inst[0]);
  debug::NodeReader::Entry Call = Nodes.read(Inst.optional(1));
  InlinedAt = dyn_cast_or_null<DILocation>(Call.Node);
  ScopeFunction = Inner.Subprogram;
  Depth = Inner.Depth + Call.Depth;
  DISubprogram *Outermost = InlinedAt ? Call.Subprogram : ScopeFunction;
  const DISubprogram *Own = Current->getSubprogram();
  Scope = ScopeFunction && (!Own || Outermost == Own)
              ? dyn_cast<DILocalScope>(Inner.Node)
              : nullptr;
}

void BodyReader::updateLocation() {
  if (!Scope)
    return R.B.SetCurrentDebugLocation(DebugLoc());
  Nodes.countUse(Depth);
  // In LLVM only a scope has a file.
  DILocalScope *InFile = Scope;
  if (File && File != Scope->getFile() &&
      (File->getFilename() != Scope->getFilename() ||
       File->getDirectory() != Scope->getDirectory()))
    InFile = DILexicalBlockFile::get(Nodes.Context, Scope, File, 0);
  R.B.SetCurrentDebugLocation(
      DILocation::get(Nodes.Context, Line, Column, InFile, InlinedAt));
}

/// False if Raw says nothing of the line or the scope.
bool BodyReader::readPosition(spv::Instruction Raw, DebugInst Inst) {
  if (Raw.opcode() == spv::Op::Line)
    readLine(Raw[1], Raw[2], Raw[3]);
  else if (Raw.opcode() == spv::Op::NoLine || Inst.is(Opcode::DebugNoLine))
    readLine(0, 0, 0);
  else if (Inst.is(Opcode::DebugLine))
    readLine(Inst[0], Nodes.number(Inst, 1), Nodes.number(Inst, 3));
  else if (Inst.is(Opcode::DebugScope))
    readScope(Inst);
  else if (Inst.is(Opcode::DebugNoScope))
    Scope = nullptr;
  else
    return false;
  return true;
}

void BodyReader::readInstruction(spv::Instruction Raw) {
  DebugInst Inst = decode(Raw);
  if (readPosition(Raw, Inst)) {
    // A scope and a line come in pairs, and only the second makes a location.
    spv::Instruction Next = Raw.next();
    DebugInst Following = decode(Next);
    if (Next.opcode() != spv::Op::Line && !Following.is(Opcode::DebugLine) &&
        !Following.is(Opcode::DebugScope))
      updateLocation();
  } else if (Inst.is(Opcode::DebugDeclare) || Inst.is(Opcode::DebugValue)) {
    readRecord(Inst);
  } else if (Inst.is(Opcode::DebugFunctionDefinition)) {
    if (auto Defined = Nodes.read(Inst[0]); Defined.Node == Defined.Subprogram)
      attach(Defined.Subprogram);
  }
}

/// Null if Operand is no value.
Value *BodyReader::recordedValue(Id Operand) {
  spv::Instruction Definition = R.find(Operand);
  if (!Definition || !Definition.resultType() ||
      (Definition.opcode() != spv::Op::Function &&
       R.type(Definition.resultType())->isVoidTy()))
    return nullptr;
  return R.value(Operand);
}

void BodyReader::readRecord(DebugInst Inst) {
  debug::NodeReader::Entry Named = Nodes.read(Inst[0]);
  R.blame(Inst.Inst);
  auto *Variable = dyn_cast_or_null<DILocalVariable>(Named.Node);
  BasicBlock *Block = R.B.GetInsertBlock();
  // Indexes select a member, which a record cannot do.
  if (!Variable || !Block || Block->getTerminator() || Inst.size() > 3)
    return;
  const DILocation *Location = R.B.getCurrentDebugLocation();
  if (!Location || Named.Subprogram != ScopeFunction) {
    if (Named.Subprogram != Current->getSubprogram())
      return;
    Location = DILocation::get(Nodes.Context, Variable->getLine(), 0,
                               Variable->getScope());
  }

  Nodes.countUse(Named.Depth + Depth);
  bool IsDeclare = Inst.is(Opcode::DebugDeclare);
  Value *V = recordedValue(Inst[1]);
  DIExpression *Expr = Nodes.expression(Inst[2]);
  uint64_t NumArguments = Expr ? countArguments(*Expr) : 0;
  if (!Expr || NumArguments > (IsDeclare ? 0 : Expr->getNumElements())) {
    V = nullptr;
    Expr = DIExpression::get(Nodes.Context, {});
    NumArguments = 0;
  }
  Expr = fitFragment(Expr, *Variable);
  if (!Expr)
    return;
  // The validator admits no DebugDeclare of a variable-length array.
  if (const auto *Array = dyn_cast_or_null<AllocaInst>(V);
      !IsDeclare && Array && !Array->isStaticAlloca() &&
      equal(Expr->getElements(), ArrayRef<uint64_t>(dwarf::DW_OP_deref))) {
    IsDeclare = true;
    Expr = DIExpression::get(Nodes.Context, {});
  }
  if (IsDeclare && (!V || !V->getType()->isIntOrPtrTy()))
    V = ConstantPointerNull::get(R.B.getPtrTy());
  else if (!V)
    V = PoisonValue::get(R.B.getInt32Ty());

  Metadata *Values = ValueAsMetadata::get(V);
  if (NumArguments)
    Values = DIArgList::get(
        Nodes.Context,
        SmallVector<ValueAsMetadata *>(NumArguments, ValueAsMetadata::get(V)));
  OwnedRecord Record(new DbgVariableRecord(
      Values, Variable, Expr, Location,
      IsDeclare ? DbgVariableRecord::LocationType::Declare
                : DbgVariableRecord::LocationType::Value));
  if (Block->empty() || isa<PHINode>(Block->back()))
    HeadRecords.emplace_back(Block, std::move(Record));
  else
    Block->insertDbgRecordBefore(Record.release(), Block->end());
}

void BodyReader::finishFunction() {
  for (auto &[Block, Record] : reverse(HeadRecords))
    if (auto First = Block->getFirstNonPHIIt(); First != Block->end())
      Block->createMarker(First)->insertDbgRecord(Record.release(),
                                                  /*InsertAtHead=*/true);
  HeadRecords.clear();
  R.B.SetCurrentDebugLocation(DebugLoc());
}

void BodyReader::finish() {
  Nodes.finish();
  // LLVM wants a location on each call that could be inlined.
  for (Function &Callee : R.M)
    if (Callee.getSubprogram())
      for (User *U : Callee.users())
        if (auto *Call = dyn_cast<CallBase>(U); Call && !Call->getDebugLoc())
          if (DISubprogram *Caller = Call->getFunction()->getSubprogram())
            Call->setDebugLoc(DILocation::get(Nodes.Context, 0, 0, Caller));
}

} // namespace

std::unique_ptr<DebugReader> DebugReader::create(Reader &R) {
  auto Result = std::make_unique<BodyReader>(R);
  return Result->isNeeded() ? std::move(Result) : nullptr;
}

} // namespace spirv_bridge
