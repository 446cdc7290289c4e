// Checks what Legalize.h promises, and names the rewrite that is at fault. It
// asks only what the IR is, and not what the passes would choose to do with it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Legalize.h"
#include "Legalize/Passes.h"
#include "Support/AddressSpaces.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using enum spv::Extension;

bool isBoolean(const Value *V) { return V->getType()->isIntOrIntVectorTy(1); }

class Contract {
public:
  Contract(Module &M, const WriteOptions &Opts)
      : M(M), Opts(Opts), Types(M.getDataLayout(), Opts) {}

  void check() {
    for (GlobalAlias &Alias : M.aliases())
      forbid(true, Alias, "resolveAliases", "an alias");
    for (GlobalVariable &GV : M.globals())
      if (!isCompilerData(GV))
        checkVariable(GV);
    for (GlobalVariable *GV : findUnorderedVariables(M))
      forbid(true, *GV, "breakInitializerCycles", "a cycle of initialisers");
    for (Function &F : M) {
      forbid(!isBuiltinOrIntrinsic(F) &&
                 !Types.isLegalSignature(F.getFunctionType()),
             F, "lowerSignatures", "a parameter or result of an illegal type");
      if (!F.isDeclaration())
        checkBlocks(F);
      for (Instruction &I : instructions(F)) {
        checkOperation(I);
        checkMemory(I);
        checkValues(I);
      }
    }
  }

private:
  static void forbid(bool IsFound, const Value &Where, StringRef Rewrite,
                     const Twine &What) {
    if (IsFound)
      fail(Where, "internal error: " + Rewrite + " left behind " + What);
  }

  void checkVariable(GlobalVariable &GV) {
    forbid(GV.isThreadLocal(), GV, "lowerThreadLocals",
           "a thread-local variable");
    forbid(GV.getAddressSpace() == addrspace::Private &&
               !staysInRegisters(GV, Opts),
           GV, "movePrivateVariables", "a variable in address space 0");
    forbid(GV.getAddressSpace() != addrspace::Input && !GV.use_empty() &&
               !Types.hasPortableLayout(GV.getValueType()),
           GV, "layOutVariables", "a type without a portable layout");
    if (!GV.hasInitializer() || Opts.allows(SPV_INTEL_long_composites))
      return;
    SmallSetVector<Constant *, 8> Parts;
    Parts.insert(GV.getInitializer());
    for (size_t Next = 0; Next < Parts.size(); ++Next) {
      forbid(isTooLong(*Parts[Next]), GV, "shortenInitializers",
             "more members than an instruction can list");
      if (isa<ConstantAggregate>(Parts[Next]))
        for (Value *Member : Parts[Next]->operands())
          Parts.insert(cast<Constant>(Member));
    }
  }

  static void checkBlocks(Function &F) {
    DominatorTree Dominators(F);
    SmallPtrSet<BasicBlock *, 16> Seen;
    for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
      Seen.insert(BB);
      for (BasicBlock *Next : successors(BB))
        forbid(Seen.contains(Next) && !Dominators.dominates(Next, BB), F,
               "makeReducible", "a loop with several entries");
    }
    forbid(Seen.size() != F.size(), F, "normalizeBlocks",
           "an unreachable block");
  }

  bool isNative(const IntrinsicInst &Call) const {
    switch (Call.getIntrinsicID()) {
    case Intrinsic::memcpy: {
      auto *Length = dyn_cast<Constant>(Call.getArgOperand(2));
      return !Length || !Length->isNullValue();
    }
    case Intrinsic::lifetime_start:
    case Intrinsic::lifetime_end:
      return true;
    case Intrinsic::assume:
    case Intrinsic::expect:
      return Opts.allows(SPV_KHR_expect_assume);
    case Intrinsic::arithmetic_fence:
      return Opts.allows(SPV_EXT_arithmetic_fence) ||
             Opts.allows(SPV_INTEL_arithmetic_fence);
    case Intrinsic::stacksave:
    case Intrinsic::stackrestore:
      return Opts.allows(SPV_INTEL_variable_length_array);
    case Intrinsic::masked_gather:
    case Intrinsic::masked_scatter:
      return Opts.allows(SPV_INTEL_masked_gather_scatter);
    default:
      return isAnnotation(Call) || isPassedOn(*Call.getCalledFunction(), Opts);
    }
  }

  void checkOperation(Instruction &I) {
    forbid(isa<FreezeInst>(I) && !isNativeFreeze(I, Types, Opts), I,
           "lowerFreezes", "a freeze");
    forbid(isa<VAArgInst>(I), I, "lowerVariadics", "a va_arg");
    forbid(isa<IndirectBrInst>(I), I, "normalizeBlocks", "an indirectbr");
    if (auto *Call = dyn_cast<IntrinsicInst>(&I))
      forbid(!isNative(*Call), I, "lowerIntrinsic",
             Call->getCalledFunction()->getName());
    if (auto *Switch = dyn_cast<SwitchInst>(&I))
      forbid(Switch->getNumCases() > spv::limit::SwitchCases ||
                 !isStandardWidth(
                     Switch->getCondition()->getType()->getIntegerBitWidth()),
             I, "lowerSwitch", "too many cases or an unusual selector");
    if (auto *Phi = dyn_cast<PHINode>(&I))
      forbid(hasTooManySources(*Phi), I, "lowerPhi", "too many predecessors");
    if (isa<SelectInst>(I) && !Opts.allows(Version::V1_4))
      forbid(I.getType()->isAggregateType() ||
                 I.getType()->isVectorTy() !=
                     I.getOperand(0)->getType()->isVectorTy(),
             I, "lowerSelect", "one condition for a composite");
    if (!isa<BinaryOperator, UnaryOperator, CmpInst, CastInst>(I))
      return;
    auto *Compare = dyn_cast<ICmpInst>(&I);
    forbid(isa<CastInst>(I)
               ? isBoolean(&I) || isBoolean(I.getOperand(0))
               : isBoolean(I.getOperand(0)) && !I.isBitwiseLogicOp() &&
                     !(Compare && Compare->isEquality()),
           I, "lowerBoolean", "a boolean that is used as a number");
    forbid(!isa<CastInst>(I) &&
               Types.computesInFloat(I.getOperand(0)->getType()),
           I, "lowerBFloat", "arithmetic on bfloat");
  }

  void checkMemory(Instruction &I) {
    if (auto *Alloca = dyn_cast<AllocaInst>(&I))
      forbid(Alloca->getAddressSpace() ||
                 !Types.hasPortableLayout(Alloca->getAllocatedType()),
             I, "lowerAllocas", "an alloca that is not private or portable");
    if (I.isAtomic() && !isa<FenceInst>(I))
      forbid(!isNativeAtomic(I, Opts), I, "lowerAtomic",
             "an atomic operation that has no instruction");
    else if (isa<LoadInst, StoreInst>(I))
      forbid(getLoadStoreAddressSpace(&I) != addrspace::Input &&
                 !Types.hasPortableLayout(getLoadStoreType(&I)),
             I, "lowerAccess", "a type without a portable layout");
    if (auto *GEP = dyn_cast<GetElementPtrInst>(&I))
      forbid(!Types.hasPortableLayout(GEP->getSourceElementType()), I,
             "lowerAddress", "a type without a portable layout");
    if (auto *Cast = dyn_cast<AddrSpaceCastInst>(&I))
      forbid(!hasCast(Cast->getSrcAddressSpace(), Cast->getDestAddressSpace()),
             I, "lowerAddressSpaceCast", "a cast that has no instruction");
  }

  void checkValues(Instruction &I) {
    for (Use &Operand : I.operands())
      forbid(isa<Constant>(Operand) &&
                 holdsExpression(*cast<Constant>(Operand)) &&
                 !(isAnnotation(I) && Operand.getOperandNo()),
             I, "lowerConstantExpressions", "a constant expression");
    checkType(I.getType(), I);
    for (Value *Operand : I.operands())
      checkType(Operand->getType(), I);
  }

  void checkType(Type *Ty, Instruction &I) {
    constexpr StringLiteral Splitters[] = {"", "splitIntegers", "splitBFloats",
                                           "splitVectors", "splitAggregates"};
    if (Split Kind = Types.splitOf(Ty); Kind != Split::None)
      forbid(true, I, Splitters[size_t(Kind)], "the type " + toString(*Ty));
  }

  Module &M;
  const WriteOptions &Opts;
  TypeRules Types;
};

} // namespace

void checkLegal(Module &M, const WriteOptions &Opts) {
  Contract(M, Opts).check();
}

} // namespace spirv_bridge
