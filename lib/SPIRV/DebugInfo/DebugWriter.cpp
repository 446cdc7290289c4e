// Writes the debug info within functions: scopes, lines and debug records.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "DebugInfo/DebugWriter.h"
#include "DebugInfo/NodeWriter.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using debug::Opcode;

/// What the last scope and line instructions of a block have said.
struct Position {
  const DILocalScope *Scope = nullptr;
  const DILocation *InlinedAt = nullptr;
  const DIFile *File = nullptr;
  unsigned Line = 0, Column = 0;
  bool HasScope = false, HasLine = false;
  /// Where the line instruction lies in its section.
  size_t LineBegin = 0, LineEnd = 0;
};

/// Whether V becomes an OpVariable at the start of its function.
bool isVariable(const Value &V) {
  const auto *Alloca = dyn_cast<AllocaInst>(&V);
  return Alloca && Alloca->isStaticAlloca() && !Alloca->isArrayAllocation();
}

class BodyWriter final : public DebugWriter {
public:
  explicit BodyWriter(Writer &W) : W(W), Nodes(W) { Nodes.writeUnits(); }

  void beginFunction(const Function &F) override;
  void beginBlock(const BasicBlock &BB) override;
  void beforeInstruction(const Instruction &I) override;
  void finish() override { Nodes.finish(); }

private:
  /// The validator lets nothing non-semantic precede a variable or a phi.
  bool canLocateBlockHead() const {
    return !Nodes.Strict || !Nodes.NonSemantic;
  }
  void locate(const DILocation *Location, Position &Last, Section Where);
  void writeRecord(const DbgVariableRecord &Record, const Instruction &Next);
  bool writeDeclare(Id Variable, const DbgVariableRecord &Record,
                    const Instruction &Next);
  void writeValue(Id Variable, const DbgVariableRecord &Record,
                  const Instruction &Next);
  Id valueAt(const Value *V, const Instruction &Next);

  Writer &W;
  debug::NodeWriter Nodes;

  /// Built when a record first names a value of another block.
  std::optional<DominatorTree> Dominators;
  Position InBody, InVariables;
};

void BodyWriter::beginFunction(const Function &) {
  Dominators.reset();
  InVariables = {};
}

void BodyWriter::beginBlock(const BasicBlock &BB) {
  InBody = {};
  if (!BB.isEntryBlock())
    return;
  const DISubprogram *Subprogram = BB.getParent()->getSubprogram();
  if (Subprogram && Nodes.NonSemantic)
    Nodes.emit(Opcode::DebugFunctionDefinition,
               {Nodes.write(*Subprogram), W.id(BB.getParent())}, Section::Body);
  // The scope of the last variable must not reach into the body.
  InBody.HasScope =
      canLocateBlockHead() && any_of(BB, [](const Instruction &I) {
        return isVariable(I) && I.getDebugLoc();
      });
}

void BodyWriter::beforeInstruction(const Instruction &I) {
  for (const DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
    writeRecord(Record, I);
  if (isVariable(I)) {
    if (canLocateBlockHead())
      locate(I.getDebugLoc(), InVariables, Section::Variables);
  } else if (!isa<PHINode>(I) || canLocateBlockHead()) {
    locate(I.getDebugLoc(), InBody, Section::Body);
  }
}

void BodyWriter::locate(const DILocation *Location, Position &Last,
                        Section Where) {
  if (!Location) {
    if (Last.HasScope)
      Nodes.emit(Opcode::DebugNoScope, {}, Where);
    Last.HasScope = false;
    Last.Scope = nullptr;
    return;
  }

  const DIFile *File = Last.File;
  if (Location->getScope() != Last.Scope ||
      Location->getInlinedAt() != Last.InlinedAt) {
    Last.Scope = Location->getScope();
    Last.InlinedAt = Location->getInlinedAt();
    Last.HasScope = true;
    File = Last.Scope->getFile();
    Words Operands = {Nodes.write(*Last.Scope)};
    if (Last.InlinedAt)
      Operands.push_back(Nodes.write(*Last.InlinedAt));
    Nodes.emit(Opcode::DebugScope, Operands, Where);
  }

  unsigned Line = Location->getLine(), Column = Location->getColumn();
  if (Last.HasLine && File == Last.File && Line == Last.Line &&
      Column == Last.Column)
    return;
  // A line that nothing follows was for an instruction that left no trace.
  std::vector<Word> &Written = W.B.words(Where);
  if (Last.HasLine && Written.size() == Last.LineEnd)
    Written.resize(Last.LineBegin);
  Last.LineBegin = Written.size();
  Last.HasLine = true;
  Last.File = File;
  Last.Line = Line;
  Last.Column = Column;
  if (!Nodes.NonSemantic) {
    W.B.emit(Where, Op::Line, Nodes.path(File), Line, Column);
  } else if (Nodes.Strict && !Line) {
    Nodes.emit(Opcode::DebugNoLine, {}, Where);
  } else {
    Id LineId = W.uint32(Line);
    Nodes.emit(Opcode::DebugLine,
               {Nodes.source(File), LineId, LineId, W.uint32(Column),
                W.uint32(Column + 1)},
               Where);
  }
  Last.LineEnd = Written.size();
}

/// 0 if V cannot be an operand just before Next. A debug record, unlike an
/// instruction, may name a value that does not dominate it.
Id BodyWriter::valueAt(const Value *V, const Instruction &Next) {
  if (const auto *C = dyn_cast_or_null<Constant>(V))
    return Nodes.constant(*C);
  const auto *Definition = dyn_cast_or_null<Instruction>(V);
  if (!Definition)
    return isa_and_nonnull<Argument>(V) ? W.id(V) : 0;

  const BasicBlock *From = Definition->getParent(), *To = Next.getParent();
  if (From->isEntryBlock() && (From != To || isVariable(*V)))
    return W.id(V);
  if (From == To)
    return Definition->comesBefore(&Next) ? W.id(V) : 0;
  if (!Dominators)
    Dominators.emplace(const_cast<Function &>(*To->getParent()));
  return Dominators->dominates(From, To) ? W.id(V) : 0;
}

void BodyWriter::writeRecord(const DbgVariableRecord &Record,
                             const Instruction &Next) {
  Id Variable = Nodes.write(*Record.getVariable());
  if (Nodes.isNone(Variable))
    return;
  locate(Record.getDebugLoc(), InBody, Section::Body);
  if (!Record.isAddressOfVariable() || !writeDeclare(Variable, Record, Next))
    writeValue(Variable, Record, Next);
}

/// Returns false if the address has to be given by a DebugValue.
bool BodyWriter::writeDeclare(Id Variable, const DbgVariableRecord &Record,
                              const Instruction &Next) {
  Id Expression = Nodes.expression(*Record.getExpression());
  const Value *Address =
      Record.isKillLocation() ? nullptr : Record.getVariableLocationOp(0);
  if (isa_and_nonnull<ConstantPointerNull>(Address))
    Address = nullptr;
  if (!Expression || (!Address && Nodes.Strict))
    return true;

  // The validator admits only a variable or a parameter.
  if (Nodes.Strict && !isa<Argument, GlobalVariable>(Address) &&
      !isVariable(*Address))
    return false;
  Id Storage = valueAt(Address, Next);
  if (Storage || !Nodes.Strict)
    Nodes.emit(Opcode::DebugDeclare,
               {Variable, Storage ? Storage : Nodes.none(), Expression},
               Section::Body);
  return true;
}

void BodyWriter::writeValue(Id Variable, const DbgVariableRecord &Record,
                            const Instruction &Next) {
  LLVMContext &Context = W.M.getContext();
  const DIExpression *Expr = Record.getExpression();
  if (Record.isAddressOfVariable())
    Expr = DIExpression::append(Expr, {dwarf::DW_OP_deref});
  unsigned NumValues = Record.getNumVariableLocationOps();
  const Value *V = NumValues ? Record.getVariableLocationOp(0) : nullptr;
  if (Record.hasArgList() && NumValues == 1 && !Nodes.HasExtraOperations)
    Expr = DIExpression::convertToNonVariadicExpression(Expr).value_or(Expr);

  // A DebugValue has one value, which drivers use for each DW_OP_LLVM_arg.
  bool HasOneValue =
      NumValues == 1 ||
      (Nodes.Extended && all_equal(to_vector(Record.location_ops())));
  Id Operand = HasOneValue ? valueAt(V, Next) : 0;
  Id Expression = Operand ? Nodes.expression(*Expr) : 0;
  if (!Expression) {
    // Left out, the record would let the variable keep its previous value.
    SmallVector<uint64_t, 3> Part;
    if (std::optional Fragment = Expr->getFragmentInfo())
      Part = {dwarf::DW_OP_LLVM_fragment, Fragment->OffsetInBits,
              Fragment->SizeInBits};
    Expression = Nodes.expression(*DIExpression::get(Context, Part));
    Operand = V && V->getType()->isPointerTy()
                  ? Nodes.constant(*UndefValue::get(V->getType()))
                  : 0;
    if (!Operand)
      Operand = W.id(UndefValue::get(Type::getInt32Ty(Context)));
  }
  if (Expression)
    Nodes.emit(Opcode::DebugValue, {Variable, Operand, Expression},
               Section::Body);
}

} // namespace

std::unique_ptr<DebugWriter> DebugWriter::create(Writer &W) {
  const NamedMDNode *Units = W.M.getNamedMetadata("llvm.dbg.cu");
  if (!Units || !Units->getNumOperands())
    return nullptr;
  return std::make_unique<BodyWriter>(W);
}

} // namespace spirv_bridge
