// The passes that make IR legal, and their order.
//
// After the passes over the module, one scan of each function queues every
// instruction for the first pass that it needs; most need none. The first pass
// with a queue runs, what it emits is queued in turn, and so on until all
// queues are empty. A pass therefore takes one step and leaves the rest to the
// others.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Legalize.h"
#include "IR/IrreducibleLoops.h"
#include "Legalize/Linking/Linkage.h"
#include "Legalize/Passes.h"
#include "Support/LLVMVersions.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// In order of priority.
enum class Pass : uint8_t {
  // First, so that all others see instructions only.
  ConstantExpressions,
  // These two reason about the program as it was written.
  Allocas,
  Freezes,
  // These rewrite one instruction in terms of plain operations on any type.
  Intrinsic,
  EmptyAssembly,
  Format,
  IndirectCall,
  Call,
  Atomic,
  Access,
  Address,
  AddressSpaceCast,
  Switch,
  Phi,
  Select,
  BFloat,
  Conversion,
  BitCast,
  ElementIndex,
  WideDivision,
  Boolean,
  // Last, when only plain operations are left, and from the outside in.
  Aggregates,
  Vectors,
  BFloats,
  Integers,
  None,
};

struct Rewrite {
  StringLiteral Name;
  /// One of these is null.
  FunctionPass *Whole;
  InstructionPass *Each;
  /// Splitting a block moves what follows, so a pass that does starts last.
  bool RunsBackwards = false;
};

// clang-format off
/// Indexed by Pass.
constexpr Rewrite Rewrites[] = {
  {"lowerConstantExpressions", lowerConstantExpressions, nullptr},
  {"lowerAllocas",             lowerAllocas,    nullptr},
  {"lowerFreezes",             lowerFreezes,    nullptr},
  {"lowerIntrinsic",           nullptr,         lowerIntrinsic, true},
  {"lowerEmptyAssembly",       nullptr,         lowerEmptyAssembly},
  {"lowerFormat",              nullptr,         lowerFormat},
  {"lowerIndirectCall",        nullptr,         lowerIndirectCall},
  {"lowerCall",                nullptr,         lowerCall},
  {"lowerAtomic",              nullptr,         lowerAtomic, true},
  {"lowerAccess",              nullptr,         lowerAccess},
  {"lowerAddress",             nullptr,         lowerAddress},
  {"lowerAddressSpaceCast",    nullptr,         lowerAddressSpaceCast},
  {"lowerSwitch",              nullptr,         lowerSwitch},
  {"lowerPhi",                 nullptr,         lowerPhi},
  {"lowerSelect",              nullptr,         lowerSelect},
  {"lowerBFloat",              nullptr,         lowerBFloat},
  {"lowerConversion",          nullptr,         lowerConversion},
  {"lowerBitCast",             nullptr,         lowerBitCast},
  {"lowerElementIndex",        nullptr,         lowerElementIndex},
  {"lowerWideDivision",        nullptr,         lowerWideDivision, true},
  {"lowerBoolean",             nullptr,         lowerBoolean},
  {"splitAggregates",          splitAggregates, nullptr},
  {"splitVectors",             splitVectors,    nullptr},
  {"splitBFloats",             splitBFloats,    nullptr},
  {"splitIntegers",            splitIntegers,   nullptr},
};
// clang-format on
static_assert(std::size(Rewrites) == size_t(Pass::None));

/// Verifies F, or the whole module if it is null.
void verifyAfter(StringRef Name, const Function *F, const Rebuilder &R) {
  if (!R.Opts.VerifyPasses)
    return;
  std::string Report;
  raw_string_ostream OS(Report);
  if (F ? verifyFunction(*F, &OS) : verifyModule(R.M, &OS))
    fail("internal error: " + Name + " left invalid IR: " + Report);
}

class FunctionLegalizer {
public:
  explicit FunctionLegalizer(Rebuilder &R) : R(R) {}
  void run(Function &F);

private:
  void runPass(Pass Next, Function &F);
  void rewrite(Instruction &I, Pass Next);
  void enqueue(Instruction &I);
  Pass classify(Instruction &I);
  Pass classifyOperation(Instruction &I);
  Pass classifyCall(CallInst &Call);
  Pass classifyAddress(GetElementPtrInst &GEP);
  Pass classifyCast(CastInst &Cast);

  Rebuilder &R;
  std::array<std::vector<WeakVH>, size_t(Pass::None)> Queues;
  /// What splitting has made. It computes all parts, used or not.
  std::vector<WeakVH> Parts;
  bool HasIllegalDebugValue = false;
  /// For errors.
  WeakVH Current;
};

bool isBoolean(const Value *V) { return V->getType()->isIntOrIntVectorTy(1); }

Pass passIf(bool Needed, Pass Wanted) { return Needed ? Wanted : Pass::None; }

Pass splitterFor(Split Kind) {
  constexpr Pass Splitters[] = {Pass::None, Pass::Integers, Pass::BFloats,
                                Pass::Vectors, Pass::Aggregates};
  return Splitters[size_t(Kind)];
}

Pass FunctionLegalizer::classifyCall(CallInst &Call) {
  auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  if (Callee && Callee->isIntrinsic())
    return passIf(!Call.isLifetimeStartOrEnd() ||
                      isa<Constant>(markedPointer(Call)),
                  Pass::Intrinsic);
  if (Call.isInlineAsm())
    return passIf(isEmptyAssembly(Call, R.Opts), Pass::EmptyAssembly);
  if (!Callee && !R.Opts.allows(spv::Extension::SPV_INTEL_function_pointers))
    return Pass::IndirectCall;
  if (Callee && Callee->isDeclaration() && hasMisplacedFormat(Call, R.Opts))
    return Pass::Format;
  bool Legal = R.Types.isLegal(Call.getType());
  for (Value *Arg : Call.args())
    Legal &= R.Types.isLegal(Arg->getType());
  if (Legal)
    return passIf(calleeChoseSignature(Call, R), Pass::Call);
  // A splitter will say which extension a builtin needs.
  return passIf(!Callee || !isBuiltinOrIntrinsic(*Callee), Pass::Call);
}

Pass FunctionLegalizer::classifyAddress(GetElementPtrInst &GEP) {
  bool Legal = R.Types.hasPortableLayout(GEP.getSourceElementType());
  for (Value *Index : GEP.indices())
    Legal &= isStandardWidth(Index->getType()->getScalarSizeInBits());
  if (GEP.getType()->isVectorTy())
    Legal &= GEP.getNumIndices() == 1 &&
             GEP.getOperand(0)->getType()->isVectorTy() &&
             GEP.getOperand(1)->getType()->isVectorTy();
  return passIf(!Legal, Pass::Address);
}

Pass FunctionLegalizer::classifyCast(CastInst &Cast) {
  Type *From = Cast.getSrcTy(), *To = Cast.getDestTy();
  if (Type *A = From->getScalarType(), *B = To->getScalarType();
      (A->isBFloatTy() && !R.Types.isLegal(A)) ||
      (B->isBFloatTy() && !R.Types.isLegal(B))) {
    if (!isa<BitCastInst>(Cast))
      return Pass::BFloat;
    if (A == From && B == To && (A->isIntegerTy() || B->isIntegerTy()))
      return Pass::BFloats;
  }
  switch (unsigned(Cast.getOpcode())) {
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::SExt:
    return passIf(isBoolean(&Cast) || From->isIntOrIntVectorTy(1),
                  Pass::Boolean);
  case Instruction::FPToUI:
  case Instruction::FPToSI:
  case Instruction::PtrToInt:
    return passIf(!R.Types.holdsNumbers(To), Pass::Conversion);
  case Instruction::UIToFP:
  case Instruction::SIToFP:
  case Instruction::IntToPtr:
    return passIf(!R.Types.holdsNumbers(From), Pass::Conversion);
  case PtrToAddrOpcode:
    return Pass::Conversion;
  case Instruction::BitCast:
    return passIf(!R.Types.isLegal(From) || !R.Types.isLegal(To) ||
                      isBoolean(&Cast) || From->isIntOrIntVectorTy(1),
                  Pass::BitCast);
  case Instruction::AddrSpaceCast:
    return passIf(
        !hasCast(From->getPointerAddressSpace(), To->getPointerAddressSpace()),
        Pass::AddressSpaceCast);
  default:
    return Pass::None;
  }
}

Pass FunctionLegalizer::classifyOperation(Instruction &I) {
  Type *Ty = I.getType();
  switch (I.getOpcode()) {
  case Instruction::Call:
    return classifyCall(cast<CallInst>(I));
  case Instruction::GetElementPtr:
    return classifyAddress(cast<GetElementPtrInst>(I));
  case Instruction::Alloca: {
    auto &Alloca = cast<AllocaInst>(I);
    return passIf(Alloca.isArrayAllocation() || Alloca.getAddressSpace() ||
                      !I.getParent()->isEntryBlock() ||
                      !R.Types.holdsNumbers(I.getOperand(0)->getType()) ||
                      !R.Types.hasPortableLayout(Alloca.getAllocatedType()),
                  Pass::Allocas);
  }
  case Instruction::Load:
  case Instruction::Store:
    if (!I.isAtomic())
      return passIf(!R.Types.hasPortableLayout(getLoadStoreType(&I)),
                    Pass::Access);
    [[fallthrough]];
  case Instruction::AtomicRMW:
  case Instruction::AtomicCmpXchg:
    return passIf(!isNativeAtomic(I, R.Opts), Pass::Atomic);
  case Instruction::Freeze:
    return passIf(!isNativeFreeze(I, R.Types, R.Opts), Pass::Freezes);
  case Instruction::Switch:
    return passIf(
        !isStandardWidth(I.getOperand(0)->getType()->getIntegerBitWidth()) ||
            cast<SwitchInst>(I).getNumCases() > spv::limit::SwitchCases,
        Pass::Switch);
  case Instruction::PHI:
    return passIf(hasTooManySources(cast<PHINode>(I)), Pass::Phi);
  case Instruction::FNeg:
  case Instruction::FAdd:
  case Instruction::FSub:
  case Instruction::FMul:
  case Instruction::FDiv:
  case Instruction::FRem:
  case Instruction::FCmp:
    return passIf(R.Types.computesInFloat(I.getOperand(0)->getType()),
                  Pass::BFloat);
  case Instruction::Select:
    return passIf((Ty->isAggregateType() || Ty->isVectorTy()) &&
                      !I.getOperand(0)->getType()->isVectorTy() &&
                      !R.Opts.allows(Version::V1_4) && R.Types.isLegal(Ty),
                  Pass::Select);
  case Instruction::ExtractElement:
  case Instruction::InsertElement: {
    Value *Index = I.getOperand(I.getNumOperands() - 1);
    auto *Known = dyn_cast<ConstantInt>(Index);
    return passIf(
        !isStandardWidth(Index->getType()->getIntegerBitWidth()) ||
            (Known && Known->uge(lanesOf(I.getOperand(0)->getType()))),
        Pass::ElementIndex);
  }
  case Instruction::ICmp:
    return passIf(isBoolean(I.getOperand(0)) && !cast<ICmpInst>(I).isEquality(),
                  Pass::Boolean);
  case Instruction::Invoke:
  case Instruction::LandingPad:
  case Instruction::Resume:
  case Instruction::CatchSwitch:
  case Instruction::CatchPad:
  case Instruction::CatchRet:
  case Instruction::CleanupPad:
  case Instruction::CleanupRet:
    fail(I, Twine("cannot translate '") + I.getOpcodeName() +
                "': devices have no exceptions; compile with -fno-exceptions");
  case Instruction::CallBr:
    fail(I, "cannot translate 'callbr': assembly cannot jump on a device");
  case Instruction::VAArg:
    fail(I, "cannot translate 'va_arg' on a list that another module made");
  }
  if (auto *Cast = dyn_cast<CastInst>(&I))
    return classifyCast(*Cast);
  if (I.isIntDivRem() && Ty->getScalarSizeInBits() > 64)
    return passIf(!R.Types.holdsNumbers(Ty), Pass::WideDivision);
  return passIf(I.isBinaryOp() && isBoolean(&I) && !I.isBitwiseLogicOp(),
                Pass::Boolean);
}

Pass FunctionLegalizer::classify(Instruction &I) {
  // An operand that is no constant asks for its splitter where it is defined.
  Pass First = splitterFor(R.Types.splitOf(I.getType()));
  for (Value *Operand : I.operands()) {
    auto *C = dyn_cast<Constant>(Operand);
    if (!C || isa<GlobalValue>(C))
      continue;
    if (!isa<ConstantData>(C) && holdsExpression(*C) &&
        (C == I.getOperand(0) || !isAnnotation(I)))
      return Pass::ConstantExpressions;
    First = std::min(First, splitterFor(R.Types.splitOf(C->getType())));
  }
  return std::min(First, classifyOperation(I));
}

void FunctionLegalizer::enqueue(Instruction &I) {
  try {
    if (Pass First = classify(I); First != Pass::None)
      Queues[size_t(First)].emplace_back(&I);
  } catch (const Failure &) {
    Current = &I;
    throw;
  }
}

void FunctionLegalizer::runPass(Pass Next, Function &F) {
  std::vector<WeakVH> Queue = std::exchange(Queues[size_t(Next)], {});
  const Rewrite &Chosen = Rewrites[size_t(Next)];
  if (Chosen.Whole) {
    SmallSetVector<Instruction *, 16> Found;
    for (Value *V : Queue)
      if (V)
        Found.insert(cast<Instruction>(V));
    Current = Found.empty() ? nullptr : Found.front();
    Chosen.Whole(F, Found.getArrayRef(), R);
    if (Next >= Pass::Aggregates)
      append_range(Parts, R.Fresh);
  } else {
    for (size_t Index = 0; Index < Queue.size(); ++Index)
      if (Value *V =
              Queue[Chosen.RunsBackwards ? Queue.size() - 1 - Index : Index])
        rewrite(*cast<Instruction>(V), Next);
  }
  verifyAfter(Chosen.Name, &F, R);
}

void FunctionLegalizer::rewrite(Instruction &I, Pass Next) {
  // It may have changed since it was queued.
  if (classify(I) != Next)
    return R.revisit(I);
  Current = &I;
  R.spend(1);
  R.SetInsertPoint(&I);
  if (Value *New = Rewrites[size_t(Next)].Each(I, R); New != &I)
    R.replace(I, New);
}

void FunctionLegalizer::run(Function &F) try {
  R.Fresh.clear();
  HasIllegalDebugValue = false;
  for (Instruction &I : instructions(F)) {
    R.earnCredit();
    enqueue(I);
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      for (Value *Location : Record.location_ops())
        HasIllegalDebugValue |=
            Location && !R.Types.isLegal(Location->getType());
  }

  for (size_t Next = 0; Next < Queues.size();) {
    if (Queues[Next].empty()) {
      ++Next;
      continue;
    }
    runPass(Pass(Next), F);
    for (Value *V : std::exchange(R.Fresh, {}))
      if (V)
        enqueue(*cast<Instruction>(V));
    Next = 0;
  }

  for (Value *V : reverse(Parts))
    if (auto *I = cast_or_null<Instruction>(V);
        I && I->use_empty() && !I->getType()->isVoidTy() &&
        !I->isUsedByMetadata() && !I->mayHaveSideEffects())
      I->eraseFromParent();
  Parts.clear();
  if (HasIllegalDebugValue)
    legalizeDebugRecords(F, R);
} catch (const LocatedFailure &) {
  throw;
} catch (const Failure &Caught) {
  fail(Current ? *Current : F, Caught.what());
}

template <auto Run> void inEachFunction(Rebuilder &R) {
  for (Function &F : R.M)
    if (!F.isDeclaration())
      Run(F, R);
}

constexpr std::pair<StringLiteral, ModulePass *> ModulePasses[] = {
    // Dead code goes first, so that nothing is refused or lowered for its sake.
    {"normalizeBlocks", inEachFunction<normalizeBlocks>},
    {"makeReducible", inEachFunction<makeReducible>},
    {"promoteAllocas", inEachFunction<promoteAllocas>},
    // Then all calls become direct, so that functions can gain parameters.
    {"resolveAliases", resolveAliases},
    {"matchCalls", matchCalls},
    {"lowerConstructors", lowerConstructors},
    {"lowerFunctionPointers", lowerFunctionPointers},
    {"lowerVariadics", lowerVariadics},
    {"lowerTraps", lowerTraps},
    {"lowerThreadLocals", lowerThreadLocals},
    // Then variables are settled, so that each initialiser is in its final form
    // before it is laid out and searched for cycles.
    {"movePrivateVariables", movePrivateVariables},
    {"layOutVariables", layOutVariables},
    {"breakInitializerCycles", breakInitializerCycles},
    {"shortenInitializers", shortenInitializers},
    {"lowerSignatures", lowerSignatures},
};

#ifdef NDEBUG
constexpr bool HasAsserts = false;
#else
constexpr bool HasAsserts = true;
#endif

} // namespace

void legalize(Module &M, const WriteOptions &Opts) {
  if (M.getDataLayout().isBigEndian())
    fail("the data layout is big-endian, but SPIR-V devices are not");
  Rebuilder R(M, Opts);
  verifyAfter("a pass before legalize", nullptr, R);
  for (auto [Name, Run] : ModulePasses) {
    Run(R);
    verifyAfter(Name, nullptr, R);
  }

  // Helper functions are appended to the module, so they get their turn.
  FunctionLegalizer Legalizer(R);
  for (Function &F : M)
    if (!F.isDeclaration())
      Legalizer.run(F);

  for (Function &F : make_early_inc_range(M))
    if (F.isDeclaration() && F.use_empty() &&
        (F.isIntrinsic() || !R.Types.isLegalSignature(F.getFunctionType())))
      F.eraseFromParent();
  distinguishHelpers(M);
  if (Opts.VerifyPasses || HasAsserts)
    checkLegal(M, Opts);
}

} // namespace spirv_bridge
