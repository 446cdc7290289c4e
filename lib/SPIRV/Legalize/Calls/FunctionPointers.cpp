// Without SPV_INTEL_function_pointers, turns the address of a function into a
// number. An indirect call goes to a dispatcher for its type, which switches
// over the functions of that type. That takes a whole program: one with a
// kernel and without imports.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Passes.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using Target = std::pair<Function *, ConstantInt *>;

/// Whether U makes the function's address a value of the program. A builtin
/// takes the function itself.
bool takesAddress(const Use &U) {
  const User *Holder = U.getUser();
  if (const auto *Call = dyn_cast<CallBase>(Holder))
    return !Call->isCallee(&U) &&
           !(Call->getCalledFunction() &&
             isBuiltinOrIntrinsic(*Call->getCalledFunction()));
  if (const auto *GV = dyn_cast<GlobalVariable>(Holder))
    return !isCompilerData(*GV);
  if (isa<Constant, AddrSpaceCastInst, BitCastInst>(Holder))
    return !isa<Function>(Holder) && any_of(Holder->uses(), takesAddress);
  return true;
}

/// C++ fills the slot of a virtual function that no program may call with one.
bool isPlaceholder(const Function &F) {
  return F.isDeclaration() &&
         is_contained({"__cxa_pure_virtual", "__cxa_deleted_virtual"},
                      F.getName());
}

/// A cast between address spaces might change the bits, so none is left.
void replaceAddress(Constant &Address, uint64_t Number, Rebuilder &R) {
  for (User *U : to_vector(Address.users()))
    if (isa<ConstantExpr>(U) && isa<AddrSpaceCastOperator>(U))
      replaceAddress(*cast<Constant>(U), Number, R);
  Address.removeDeadConstantUsers();
  Type *Ty = Address.getType();
  Address.replaceUsesWithIf(
      ConstantExpr::getIntToPtr(R.constant(R.DL.getIntPtrType(Ty), Number), Ty),
      takesAddress);
}

/// LLVM builds an array anew for each element that is replaced. So until it is
/// put together again, each element of a table has a variable of its own.
class OpenTable {
public:
  explicit OpenTable(GlobalVariable &Table) : Table(Table) {
    for (Value *Element : Table.getInitializer()->operands())
      Holders.push_back(std::make_unique<GlobalVariable>(
          Element->getType(), /*isConstant=*/true, GlobalValue::PrivateLinkage,
          cast<Constant>(Element)));
    Table.setInitializer(Constant::getNullValue(Table.getValueType()));
  }

  void close() {
    SmallVector<Constant *> Elements;
    for (const auto &Holder : Holders)
      Elements.push_back(Holder->getInitializer());
    Table.setInitializer(withMembers(Table.getValueType(), Elements));
    Holders.clear();
  }

private:
  GlobalVariable &Table;
  SmallVector<std::unique_ptr<GlobalVariable>, 0> Holders;
};

/// A program that looks at the address of a weak import is ready to find none.
bool isOptional(const Function &F) {
  return F.hasExternalWeakLinkage() && any_of(F.uses(), takesAddress);
}

bool isWholeProgram(const Module &M) {
  bool HasKernel = false;
  for (const Function &F : M) {
    if (F.isDeclaration() && !F.use_empty() && !isBuiltinOrIntrinsic(F) &&
        !isPlaceholder(F) && !isOptional(F))
      return false;
    HasKernel |= isKernel(F);
  }
  return HasKernel;
}

class Dispatchers {
public:
  explicit Dispatchers(Rebuilder &R) : R(R) {}

  void add(Function &F, uint64_t Number) {
    Targets[F.getFunctionType()].emplace_back(&F, R.getInt32(Number));
  }

  void redirect(CallInst &Call) {
    Values Args(Call.args());
    R.SetInsertPoint(&Call);
    Args.push_back(R.CreatePtrToInt(
        Call.getCalledOperand()->stripPointerCasts(), R.getInt32Ty()));
    auto *Ty = FunctionType::get(
        Call.getType(), map_to_vector(Args, std::mem_fn(&Value::getType)),
        /*isVarArg=*/false);
    // Only the call can say how variable arguments are passed.
    AttributeList Extra = Call.getFunctionType()->isVarArg()
                              ? Call.getAttributes()
                              : AttributeList();
    Function *&Dispatcher = Defined[{Call.getFunctionType(), Ty, Extra}];
    if (!Dispatcher)
      Dispatcher = define(Ty, Targets[Call.getFunctionType()], Extra);
    CallInst *New = R.CreateCall(Dispatcher, Args);
    New->setCallingConv(CallingConv::SPIR_FUNC);
    Value *Pointer = Call.getCalledOperand();
    R.replace(Call, New);
    if (auto *Cast = dyn_cast<AddrSpaceCastInst>(Pointer);
        Cast && Cast->use_empty())
      Cast->eraseFromParent();
  }

private:
  /// The last parameter is the number. A callee copies what it takes by value.
  Function *define(FunctionType *Ty, ArrayRef<Target> Callees,
                   AttributeList Extra) {
    Function *F = Function::Create(Ty, Function::InternalLinkage,
                                   "spirv_bridge.dispatch", R.M);
    F->setCallingConv(CallingConv::SPIR_FUNC);
    auto NewBlock = [&] { return BasicBlock::Create(R.getContext(), "", F); };
    Values Args(make_pointer_range(F->args()));
    Value *Number = Args.pop_back_val();
    IRBuilder<> B(NewBlock());
    SwitchInst *Switch = B.CreateSwitch(Number, NewBlock());
    new UnreachableInst(R.getContext(), Switch->getDefaultDest());
    for (auto [Callee, Case] : Callees) {
      B.SetInsertPoint(NewBlock());
      Switch->addCase(Case, B.GetInsertBlock());
      CallInst &Call = returnCallOf(*Callee, Args, B);
      if (Callee->isVarArg())
        Call.setAttributes(Extra);
    }
    return F;
  }

  Rebuilder &R;
  DenseMap<FunctionType *, SmallVector<Target>> Targets;
  DenseMap<std::tuple<FunctionType *, FunctionType *, AttributeList>,
           Function *>
      Defined;
};

} // namespace

void lowerFunctionPointers(Rebuilder &R) {
  R.KnowsAllCallees =
      !R.Opts.allows(spv::Extension::SPV_INTEL_function_pointers) &&
      isWholeProgram(R.M);
  if (!R.KnowsAllCallees)
    return;
  SmallVector<Function *> Taken;
  for (Function &F : make_early_inc_range(R.M))
    if (isOptional(F)) {
      R.Opts.warn(locate(F, "it is taken to be absent: SPIR-V has no imports "
                            "that may be missing"));
      F.replaceAllUsesWith(Constant::getNullValue(F.getType()));
      F.eraseFromParent();
    } else if ((!F.isDeclaration() || isPlaceholder(F)) &&
               any_of(F.uses(), takesAddress)) {
      Taken.push_back(&F);
    }
  if (Taken.empty())
    return;

  SmallVector<OpenTable, 0> Tables;
  for (GlobalVariable &GV : R.M.globals())
    if (GV.hasInitializer() && isa<ConstantArray>(GV.getInitializer()) &&
        !isCompilerData(GV))
      Tables.emplace_back(GV);
  Dispatchers Calls(R);
  for (auto [Index, F] : enumerate(Taken)) {
    // The low bits stay clear: pointers to members keep a flag there.
    uint64_t Number = (Index + 1) * std::max<uint64_t>(
                                        16, F->getAlign().valueOrOne().value());
    replaceAddress(*F, Number, R);
    if (!isPlaceholder(*F))
      Calls.add(*F, Number);
    else if (F->use_empty())
      F->eraseFromParent();
  }
  for (OpenTable &Table : Tables)
    Table.close();

  for (Function &F : R.M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (auto *Call = dyn_cast<CallInst>(&I);
          Call && !Call->isInlineAsm() &&
          !isa<Function>(Call->getCalledOperand()->stripPointerCasts()))
        Calls.redirect(*Call);
}

// The calls that lowerFunctionPointers left, having no reason to look for them.
Value *lowerIndirectCall(Instruction &I, Rebuilder &R) {
  auto &Call = cast<CallInst>(I);
  if (auto *F =
          dyn_cast<Function>(Call.getCalledOperand()->stripPointerCasts())) {
    Call.setCalledOperand(F);
    R.revisit(I);
    return &I;
  }
  R.Opts.warn(locate(I,
                     "a call through a pointer is left out: the program "
                     "takes no function's address, so it can never be made"));
  return I.getType()->isVoidTy() ? R.nothing() : PoisonValue::get(I.getType());
}

} // namespace spirv_bridge
