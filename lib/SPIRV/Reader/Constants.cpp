// Constants and specialization constants.
//
// An OpSpecConstantOp is read as the instruction that it names, into a scratch
// block, and folded. What IR cannot say as a constant (a sampler, a cooperative
// matrix, a product of addresses, a vast expression) is deferred: each use
// computes it afresh.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Mangling.h"
#include "Builtins/OpaqueTypes.h"
#include "Reader/ModuleReader.h"
#include "Support/AddressSpaces.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Support/SaveAndRestore.h"

#include <bit>

using namespace llvm;

namespace spirv_bridge {

uint64_t ModuleReader::countNodes(const Constant *C) {
  if (!isa<ConstantExpr, ConstantAggregate>(C))
    return 1;
  if (uint64_t Known = NodeCounts.lookup(C))
    return Known;
  uint64_t Count = 1;
  for (const Value *Operand : C->operand_values())
    Count += countNodes(cast<Constant>(Operand));
  return NodeCounts[C] = Count;
}

/// False unless Inst is a number that a table could hold.
bool ModuleReader::postponeNumber(spv::Instruction Inst) {
  if (Inst.opcode() != Op::Constant)
    return false;
  Slot &S = slot(Inst[2]);
  const Slot *Of = findSlot(Inst[1]);
  if (S.State != Holds::Nothing || !Of || Of->State != Holds::Type ||
      !ConstantDataSequential::isElementTypeCompatible(Of->Ty) ||
      Inst.from(3).size_bytes() * 8 < Of->Ty->getScalarSizeInBits())
    return false;
  S.State = Holds::Number;
  S.Ty = Of->Ty;
  return true;
}

/// Null unless Ty is an array, and these are the numbers that fill it.
Constant *ModuleReader::readTable(Type *Ty, ArrayRef<Id> Elements) {
  if (!Ty->isArrayTy() || Ty->getArrayNumElements() != Elements.size() ||
      !ConstantDataSequential::isElementTypeCompatible(
          Ty->getArrayElementType()))
    return nullptr;
  Type *ElementTy = Ty->getArrayElementType();
  unsigned Size = ElementTy->getScalarSizeInBits() / 8;
  std::string Bytes;
  for (Id Element : Elements) {
    const Slot &S = slot(Element);
    spv::Instruction Inst = instructionAt(S.Definition);
    if (S.State == Holds::Number
            ? S.Ty != ElementTy
            : S.State != Holds::Value || Inst.opcode() != Op::Constant ||
                  S.V->getType() != ElementTy)
      return nullptr;
    static_assert(std::endian::native == std::endian::little);
    Bytes.append(reinterpret_cast<const char *>(Inst.from(3).data()), Size);
  }
  return ConstantDataArray::getRaw(Bytes, Elements.size(), ElementTy);
}

/// Reads a constant, or declares a global or a function, unless that is done.
void ModuleReader::readModuleValue(Id Name) {
  Slot &S = slot(Name);
  if (S.State == Holds::Value || S.State == Holds::Deferred)
    return;
  spv::Instruction Inst = instructionAt(S.Definition);
  Op Opcode = Inst.opcode();
  bool IsGlobal =
      (Opcode == Op::Variable || Opcode == Op::UntypedVariableKHR) &&
      !S.IsInFunction;
  if (!IsGlobal && Opcode != Op::Function && !isConstant(Opcode))
    fail("id " + Twine(Name) + " is not a value that can be used here");

  Descent Guard(*this, Inst);
  uint64_t Nodes = 1;
  if (Opcode == Op::Function) {
    S.V = declareFunction(Functions.find(Name)->second);
  } else if (IsGlobal) {
    S.V = declareGlobal(Inst);
  } else if ((S.V = readConstant(Inst))) {
    expectType(S.V, type(Inst[1]));
    if (isa<ConstantData>(S.V))
      S.Depth = 0;
    else
      Nodes = countNodes(cast<Constant>(S.V));
  }
  // Initializers can still have an expression that is deferred in functions.
  bool IsVast = Nodes > limit::ExpressionNodes && isa<ConstantExpr>(S.V);
  if (Nodes > limit::ConstantNodes) {
    if (!IsVast)
      fail("written out, the constant has more than " +
           Twine(limit::ConstantNodes) + " parts");
    S.V = nullptr;
  }
  S.State = S.V && !IsVast ? Holds::Value : Holds::Deferred;
}

Constant *ModuleReader::constant(Id Name) {
  readModuleValue(Name);
  auto *C = dyn_cast_or_null<Constant>(slot(Name).V);
  if (!C)
    fail("the value of id " + Twine(Name) +
         " cannot be computed before the program runs");
  return C;
}

uint64_t ModuleReader::integer(Id Name) {
  auto *C = dyn_cast<ConstantInt>(constant(Name));
  if (!C || C->getValue().getActiveBits() > 64)
    fail("id " + Twine(Name) + " is not an integer constant of up to 64 bits");
  return C->getZExtValue();
}

Constant *ModuleReader::nullValue(Type *Ty) {
  auto *Opaque = dyn_cast<TargetExtType>(Ty);
  if (Opaque && !Opaque->hasProperty(TargetExtType::HasZeroInit))
    return PoisonValue::get(Ty);
  return Constant::getNullValue(Ty);
}

/// The number at the start of Words, low word first.
APInt ModuleReader::literal(std::span<const Word> Words, unsigned Width) {
  unsigned Size = divideCeil(Width, 32);
  if (Words.size() < Size)
    fail("the literal is narrower than its type");
  SmallVector<uint64_t, 1> Bits(divideCeil(Size, 2));
  for (unsigned Index = 0; Index < Size; ++Index)
    Bits[Index / 2] |= uint64_t(Words[Index]) << Index % 2 * 32;
  return APInt(Width, Bits);
}

/// A caller may have extended a narrow value with zeros or with its sign.
static APInt specialized(uint64_t Bits, unsigned Width) {
  if (!isUIntN(Width, Bits) && !isIntN(Width, int64_t(Bits)))
    fail("the value " + Twine(Bits) + " does not fit the " + Twine(Width) +
         " bits of the specialization constant");
  return APInt(64, Bits).zextOrTrunc(Width);
}

Constant *ModuleReader::readScalar(spv::Instruction Inst, Type *Ty) {
  if (!Ty->isIntegerTy() && !Ty->isFloatingPointTy())
    fail("expected a scalar type, not " + toString(*Ty));
  Op Opcode = Inst.opcode();
  bool IsBool = Opcode != Op::Constant && Opcode != Op::SpecConstant;
  if (IsBool && !Ty->isIntegerTy(1))
    fail("expected a boolean type, not " + toString(*Ty));

  unsigned Width = Ty->getScalarSizeInBits();
  bool IsTrue = Opcode == Op::ConstantTrue || Opcode == Op::SpecConstantTrue;
  APInt Value = IsBool ? APInt(1, IsTrue) : literal(Inst.from(3), Width);
  if (!Opts.SpecConstants.empty() && Opcode >= Op::SpecConstantTrue)
    if (const Decoration *SpecId = decoration(Inst[2], spv::Decoration::SpecId))
      if (auto New = Opts.SpecConstants.find((*SpecId)[0]);
          New != Opts.SpecConstants.end())
        Value = specialized(IsBool ? New->second != 0 : New->second, Width);

  if (Ty->isIntegerTy())
    return ConstantInt::get(Context, Value);
  return ConstantFP::get(Context, APFloat(Ty->getFltSemantics(), Value));
}

/// The size, alignment and capacity, in a variable that the constant points to.
Constant *ModuleReader::readPipeStorage(spv::Instruction Inst) {
  StructType *&Ty = ConstantPipeStorage;
  if (!Ty)
    Ty = StructType::create(SmallVector<Type *, 3>(3, B.getInt32Ty()),
                            PipeStorageStruct);
  auto *Storage = new GlobalVariable(
      M, Ty, /*isConstant=*/false, GlobalValue::InternalLinkage,
      ConstantStruct::get(Ty, B.getInt32(Inst[3]), B.getInt32(Inst[4]),
                          B.getInt32(Inst[5])),
      "", nullptr, GlobalValue::NotThreadLocal, addrspace::Global);
  Storage->setAlignment(Align(4));
  nameSymbol(*Storage, name(Inst[2]));
  if (Storage->hasName()) {
    Storage->setLinkage(GlobalValue::LinkOnceODRLinkage);
    Storage->setDSOLocal(false); // left over from internal linkage
  }
  return Storage;
}

/// False if any of them is deferred.
bool ModuleReader::areConstant(spv::Instruction User, ArrayRef<Id> Operands) {
  bool All = true;
  unsigned Depth = 0;
  for (Id Operand : Operands) {
    readModuleValue(Operand);
    const Slot &S = slot(Operand);
    All &= S.V != nullptr;
    Depth = std::max<unsigned>(Depth, S.Depth);
  }
  setDepth(User[2], Depth + 1);
  return All;
}

/// Null for a constant that is deferred.
Constant *ModuleReader::readConstant(spv::Instruction Inst) {
  Type *Ty = valueType(Inst[1]);
  switch (Inst.opcode()) {
  case Op::Undef:
    return UndefValue::get(Ty);
  case Op::PoisonKHR:
    return PoisonValue::get(Ty);
  case Op::ConstantNull:
    return nullValue(Ty);
  case Op::ConstantSampler:
    return nullptr;
  case Op::ConstantPipeStorage:
    return readPipeStorage(Inst);
  case Op::ConstantFunctionPointerINTEL:
    if (definition(Inst[3]).opcode() != Op::Function || !Ty->isPointerTy())
      fail("expected a pointer type and a function");
    return ConstantExpr::getPointerBitCastOrAddrSpaceCast(constant(Inst[3]),
                                                          Ty);
  case Op::ConstantComposite:
  case Op::ConstantCompositeReplicateEXT:
  case Op::SpecConstantComposite:
  case Op::SpecConstantCompositeReplicateEXT: {
    SmallVector<Id> Members = constituents(Inst, 3);
    if (Constant *Table = readTable(Ty, Members))
      return Table;
    if (!areConstant(Inst, Members) || Ty->isTargetExtTy())
      return nullptr;
    return cast<Constant>(construct(Inst));
  }
  case Op::SpecConstantOp:
    return evaluate(Inst);
  default:
    return readScalar(Inst, Ty);
  }
}

Value *ModuleReader::readSpecConstantOp(spv::Instruction Inst) {
  SmallVector<Word> Words = {(Inst.size() - 1) << 16 | (Inst[3] & 0xFFFF),
                             Inst[1], Inst[2]};
  append_range(Words, Inst.from(4));
  spv::Instruction Inner(Words.data());
  // construct() looks for continuations, which only the module can have.
  bool IsConstruct = Inner.opcode() == Op::CompositeConstruct ||
                     Inner.opcode() == Op::CompositeConstructReplicateEXT;
  Value *Result = IsConstruct ? nullptr : readOperation(Inner);
  if (!Result)
    fail("Op" + spv::nameOf(Op(Inst[3])) + " cannot make a constant");
  expectType(Result, type(Inst[1]));
  return Result;
}

/// Null if IR has no constant for the result.
Constant *ModuleReader::fold(Instruction &I) {
  SmallVector<Constant *> Operands;
  for (Value *Operand : I.operands())
    Operands.push_back(cast<Constant>(Operand));
  // LLVM's folder would turn the indices into one offset.
  if (auto *GEP = dyn_cast<GetElementPtrInst>(&I))
    return ConstantExpr::getGetElementPtr(
        GEP->getSourceElementType(), Operands[0],
        ArrayRef(Operands).drop_front(), GEP->getNoWrapFlags());

  // Folding spells out the elements of a null or undefined composite.
  for (Type *Ty : {I.getType(), Operands[0]->getType()})
    if (auto *Vector = dyn_cast<FixedVectorType>(Ty))
      spend(Vector->getNumElements() *
            uint64_t(1 + Ty->getScalarSizeInBits() / 64));
  if (auto *Insert = dyn_cast<InsertValueInst>(&I)) {
    Type *Ty = I.getType();
    for (unsigned Index : Insert->indices()) {
      spend(Ty->isArrayTy() ? Ty->getArrayNumElements()
                            : Ty->getStructNumElements());
      Ty = ExtractValueInst::getIndexedType(Ty, Index);
    }
  }
  return ConstantFoldInstOperands(&I, Operands, M.getDataLayout());
}

Constant *ModuleReader::evaluate(spv::Instruction Inst) {
  // Whatever the operation needs is read first, since it may need the scratch
  // block too.
  SmallVector<Id> Operands;
  spv::forEachOperand(Inst,
                      [&](spv::OperandKind Kind, std::span<const Word> Words) {
                        if (Kind != spv::OperandKind::IdRef)
                          return;
                        if (isType(definition(Words[0]))) {
                          type(Words[0]);
                          return;
                        }
                        Operands.push_back(Words[0]);
                        if (Id Pointee = pointeeOf(typeIdOf(Words[0])))
                          type(Pointee);
                      });
  if (!areConstant(Inst, Operands))
    return nullptr;

  if (!Scratch)
    Scratch = Function::Create(FunctionType::get(B.getVoidTy(), false),
                               GlobalValue::InternalLinkage, "", M);
  IRBuilderBase::InsertPointGuard Guard(B);
  BasicBlock *Block = BasicBlock::Create(Context, "", Scratch);
  B.SetInsertPoint(Block);
  Value *Result = readSpecConstantOp(Inst);
  for (Instruction &I : *Block) {
    Constant *Folded =
        I.mayReadOrWriteMemory() || isa<AllocaInst>(I) ? nullptr : fold(I);
    if (!Folded)
      break;
    I.replaceAllUsesWith(Folded);
    if (Result == &I)
      Result = Folded;
  }
  auto *Folded = dyn_cast<Constant>(Result);
  Block->dropAllReferences();
  Block->eraseFromParent();
  return Folded;
}

/// Computes a deferred constant at the builder's position, each part once.
Value *ModuleReader::materialize(spv::Instruction Inst) {
  SmallDenseMap<Id, Value *> Parts;
  SaveAndRestore Outermost(Computed, Computed ? Computed : &Parts);
  if (Value *Known = Computed->lookup(Inst[2]))
    return Known;
  Value *Result = compute(Inst);
  return (*Computed)[Inst[2]] = Result;
}

Value *ModuleReader::compute(spv::Instruction Inst) {
  Descent Guard(*this, Inst);
  spend(Inst.size());
  Type *Ty = type(Inst[1]);
  if (Inst.opcode() == Op::SpecConstantOp)
    return readSpecConstantOp(Inst);
  if (Inst.opcode() == Op::ConstantSampler) {
    // OpenCL C's bits: normalized coordinates, addressing mode, filter mode.
    Word Bits = Inst[4] | Inst[3] << 1 | (Inst[5] + 1) << 4;
    CallInst *Call =
        callExternal("__translate_sampler_initializer", Ty, B.getInt32(Bits));
    Call->setCallingConv(CallingConv::C);
    Call->getCalledFunction()->setCallingConv(CallingConv::C);
    return Call;
  }
  if (!Ty->isTargetExtTy())
    return construct(Inst);
  StringRef NoName = "_Z1_";
  std::string Result = mangle("_", ParamType{Ty}).substr(NoName.size());
  return callExternal("__spirv_ConstantComposite_R" + Result, Ty,
                      value(Inst[3]));
}

} // namespace spirv_bridge
