// Without SPV_INTEL_function_pointers, turns the address of a function into a
// number. An indirect call goes to a dispatcher, which switches over the
// functions that it may call.
//
// A number means nothing to another module. If one may cross an import, or an
// export of a library, the module is refused. A module with a kernel need never
// be linked, so it is only kept from linking with another of its kind: both
// export one name. Should a linker overlook that, the numbers of the two
// differ, and a call with an unknown one halts the work-item.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Linking/Linkage.h"
#include "Legalize/Linking/PointsTo.h"
#include "Legalize/Passes.h"
#include "Support/AddressSpaces.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"

#include <set>

using namespace llvm;

namespace spirv_bridge {
namespace {

constexpr auto FunctionPointers = spv::Extension::SPV_INTEL_function_pointers;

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

bool isTested(const Use &U) {
  const User *Holder = U.getUser();
  return isa<ICmpInst, PtrToIntOperator>(Holder) ||
         (isa<AddrSpaceCastOperator, PHINode, SelectInst>(Holder) &&
          any_of(Holder->users(), IsaPred<ICmpInst>));
}

/// A program that looks at the address of a weak import is ready to find none.
/// Whether it does is decided when it is linked.
void refuseOptionalImports(Module &M) {
  for (GlobalValue &Symbol : M.global_values())
    if (Symbol.hasExternalWeakLinkage() && !isPlaceholder(Symbol) &&
        any_of(Symbol.uses(), isa<Function>(Symbol) ? takesAddress : isTested))
      fail(Symbol,
           "SPIR-V has no imports that may be missing; define it, remove it, "
           "or link the IR before it is translated. " +
               needsExtension("Making it one that must be there",
                              FunctionPointers));
}

SmallVector<CallInst *> findIndirectCalls(Module &M) {
  SmallVector<CallInst *> Calls;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I); Call && !Call->isInlineAsm()) {
        Value *Callee = Call->getCalledOperand()->stripPointerCasts();
        if (isa<Function>(Callee))
          Call->setCalledOperand(Callee);
        else
          Calls.push_back(Call);
      }
  return Calls;
}

/// A linker may take another module's copy of an inline function or of a table,
/// which has that module's numbers. So this module keeps to its own.
void keepOwnCopies(const SymbolSet &Taken, Rebuilder &R) {
  SymbolSet Holders = Taken;
  addNaming(Holders, /*ThroughFunctions=*/false);
  auto IsCopy = [&](GlobalValue &Symbol) {
    return Symbol.isDiscardableIfUnused() && !comesFromOutside(Symbol, R.Opts);
  };
  for (GlobalVariable &GV : R.M.globals())
    if (IsCopy(GV) && GV.isConstant() && Holders.contains(&GV))
      makeInternal(GV);
  for (Function &F : R.M)
    if (IsCopy(F) && !isKernel(F))
      makeInternal(F);
}

/// Where the module's function pointers may go, and where they may come from.
class Callees {
public:
  /// Fails if they may cross to a module that this one is meant for. Suspect
  /// takes the blame if the module is too large to tell.
  Callees(ArrayRef<CallInst *> Calls, const Value &Suspect, Rebuilder &R)
      : Suspect(Suspect) {
    const GlobalValue *SomeImport = nullptr;
    Pointers = PointsTo::compute(
        R.M, [&](const GlobalValue &Symbol) -> std::optional<PointsTo::Border> {
          if (comesFromOutside(Symbol, R.Opts) && !Symbol.use_empty()) {
            SomeImport = &Symbol;
            return Imports;
          }
          if (Symbol.isDeclaration() || Symbol.hasLocalLinkage() ||
              (isa<Function>(Symbol) && Symbol.isDiscardableIfUnused()))
            return std::nullopt;
          return Exports;
        });
    if (const Value *Where =
            SomeImport ? findCrossing(Calls, Imports) : nullptr)
      fail(*Where, needsExtension("a function pointer that may pass to or from "
                                  "a module which this one imports from",
                                  FunctionPointers));
    const Value *Where = findCrossing(Calls, Exports);
    if (Where && !R.HasKernel)
      fail(*Where, needsExtension("a function pointer that may pass to or from "
                                  "a module which uses this library",
                                  FunctionPointers));
    MayCross = Where;
    if (MayCross)
      forbidTwin(R);
  }

  /// Nothing if they are not known.
  std::optional<PointsTo::Targets> of(CallInst &Call) const {
    if (!Pointers)
      return std::nullopt;
    return Pointers->targetsOf(*Call.getCalledOperand());
  }

  /// Through the module's exports, or the arguments of its kernels.
  bool MayCross = false;

private:
  static constexpr PointsTo::Border Exports = PointsTo::Host,
                                    Imports = Exports + 1;

  /// A call that may get its callee from there, or a function that may go
  /// there.
  const Value *findCrossing(ArrayRef<CallInst *> Calls,
                            PointsTo::Border Outside) const {
    if (!Pointers)
      return &Suspect;
    for (CallInst *Call : Calls)
      if (of(*Call)->Borders.contains(Outside))
        return Call;
    PointsTo::Targets Reached = Pointers->reachedFrom(Outside);
    const auto *Found = find_if(Reached.Objects, IsaPred<Function>);
    return Found == Reached.Objects.end() ? nullptr : *Found;
  }

  static void forbidTwin(Rebuilder &R) {
    constexpr StringLiteral Name = "__spirv_bridge_function_numbers";
    if (!R.M.getNamedValue(Name))
      new GlobalVariable(R.M, R.getInt32Ty(), /*isConstant=*/true,
                         GlobalValue::ExternalLinkage, R.getInt32(0), Name,
                         nullptr, GlobalValue::NotThreadLocal,
                         addrspace::Constant);
  }

  const Value &Suspect;
  std::unique_ptr<PointsTo> Pointers;
};

/// C programs pass a callback more arguments than it takes, and ignore its
/// result.
bool canServe(const Function &F, const CallInst &Call) {
  return F.arg_size() <= Call.arg_size() &&
         (Call.getType()->isVoidTy() || Call.getType() == F.getReturnType()) &&
         all_of(F.args(), [&](const Argument &Param) {
           return Param.getType() ==
                  Call.getArgOperand(Param.getArgNo())->getType();
         });
}

class Dispatchers {
public:
  Dispatchers(const Callees &Known, Rebuilder &R) : Known(Known), R(R) {}

  void add(Function &F, uint32_t Number) {
    Numbers[&F] = Number;
    ByType[F.getFunctionType()].push_back(&F);
  }

  /// Decides for all calls while the module is still as it was analysed.
  void choose(ArrayRef<CallInst *> Calls, const SymbolSet &Taken) {
    SymbolSet BelowPointers = Taken;
    addNamed(BelowPointers);
    for (CallInst *Call : Calls)
      Choices.emplace_back(
          Call, &targetsOf(*Call, BelowPointers.contains(Call->getFunction())));
  }

  void redirectCalls() {
    for (auto [Call, Targets] : Choices)
      redirect(*Call, *Targets);
  }

private:
  /// In the order of their numbers.
  using TargetList = std::vector<Function *>;

  const TargetList &intern(TargetList Targets) {
    sort(Targets,
         [&](Function *A, Function *B) { return Numbers[A] < Numbers[B]; });
    Targets.erase(unique(Targets), Targets.end());
    return *Lists.insert(std::move(Targets)).first;
  }

  /// Calls of one type share a dispatcher over all functions of that type. But
  /// in a function that a pointer leads to, such a dispatcher would lead back,
  /// and many drivers refuse even a recursion that never happens.
  const TargetList &targetsOf(CallInst &Call, bool MayLeadBack) {
    FunctionType *Stated = Call.getFunctionType(),
                 *Plain = withoutEllipsis(Call);
    TargetList Found;
    bool IsUsual = true;
    std::optional<PointsTo::Targets> Possible = Known.of(Call);
    if (Possible)
      for (Value *Object : Possible->Objects)
        if (auto *F = dyn_cast<Function>(Object);
            F && Numbers.contains(F) && canServe(*F, Call)) {
          Found.push_back(F);
          IsUsual &= is_contained({Stated, Plain}, F->getFunctionType());
        }
    if (Possible && (MayLeadBack || !IsUsual))
      return intern(std::move(Found));

    const TargetList *&All = OfType[{Stated, Plain}];
    if (!All) {
      Found = ByType[Stated];
      append_range(Found, ByType[Plain]);
      All = &intern(std::move(Found));
    }
    return *All;
  }

  void redirect(CallInst &Call, const TargetList &Targets) {
    Values Args(Call.args());
    R.earnCredit();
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
    Function *&Dispatcher = Defined[{&Targets, Ty, Extra}];
    if (!Dispatcher)
      Dispatcher = define(Ty, Targets, Extra);
    CallInst &New = callAsDeclared(*Dispatcher, Args, R);
    Value *Pointer = Call.getCalledOperand();
    R.replace(Call, &New);
    if (auto *Cast = dyn_cast<AddrSpaceCastInst>(Pointer);
        Cast && Cast->use_empty())
      Cast->eraseFromParent();
  }

  /// The last parameter is the number. A callee copies what it takes by value.
  Function *define(FunctionType *Ty, const TargetList &Targets,
                   AttributeList Extra) {
    Function *F = Function::Create(Ty, Function::InternalLinkage,
                                   "spirv_bridge.dispatch", R.M);
    F->setCallingConv(CallingConv::SPIR_FUNC);
    IRBuilderBase::InsertPointGuard Guard(R);
    auto StartBlock = [&] {
      R.SetInsertPoint(BasicBlock::Create(R.getContext(), "", F));
      return R.GetInsertBlock();
    };
    auto Return = [&](Value *Result) {
      Ty->getReturnType()->isVoidTy() ? R.CreateRetVoid() : R.CreateRet(Result);
    };
    Values Args(make_pointer_range(F->args()));
    Value *Number = Args.pop_back_val();
    R.SetCurrentDebugLocation({});
    BasicBlock *Entry = StartBlock(), *Unknown = StartBlock();
    if (Known.MayCross) {
      halt(R);
      Return(Ty->getReturnType()->isVoidTy()
                 ? nullptr
                 : UndefValue::get(Ty->getReturnType()));
    } else {
      R.CreateUnreachable();
    }
    SwitchInst *Switch = IRBuilder<>(Entry).CreateSwitch(Number, Unknown);
    for (Function *Callee : Targets) {
      Switch->addCase(R.getInt32(Numbers[Callee]), StartBlock());
      bool TakesAll = Callee->isVarArg();
      CallInst &Call =
          callAsDeclared(*Callee,
                         ArrayRef(Args).take_front(
                             TakesAll ? Args.size() : Callee->arg_size()),
                         R);
      if (TakesAll && !Extra.isEmpty() && Call.getType() == Ty->getReturnType())
        Call.setAttributes(Extra);
      Return(&Call);
    }
    R.spend(Targets.size());
    return F;
  }

  const Callees &Known;
  Rebuilder &R;
  DenseMap<Function *, uint32_t> Numbers;
  DenseMap<FunctionType *, TargetList> ByType;
  std::set<TargetList> Lists;
  DenseMap<std::pair<FunctionType *, FunctionType *>, const TargetList *>
      OfType;
  SmallVector<std::pair<CallInst *, const TargetList *>> Choices;
  DenseMap<std::tuple<const TargetList *, FunctionType *, AttributeList>,
           Function *>
      Defined;
};

} // namespace

void lowerFunctionPointers(Rebuilder &R) {
  if (R.Opts.allows(FunctionPointers))
    return;
  refuseOptionalImports(R.M);
  SymbolSet Taken;
  for (Function &F : R.M)
    if (!isBuiltinOrIntrinsic(F) && any_of(F.uses(), takesAddress))
      Taken.insert(&F);
  if (Taken.empty())
    return;
  SmallVector<CallInst *> Calls = findIndirectCalls(R.M);
  Taken.remove_if([](GlobalValue *F) {
    F->removeDeadConstantUsers();
    return none_of(F->uses(), takesAddress);
  });
  if (Taken.empty())
    return;
  keepOwnCopies(Taken, R);
  Callees Known(Calls, *Taken.front(), R);
  R.HasCheckedCallees = true;

  Dispatchers Choices(Known, R);
  SmallVector<uint64_t> Numbers;
  uint64_t Last = Known.MayCross ? fingerprintOf(R.M) & 0x3FFF0000 : 0;
  for (GlobalValue *Symbol : Taken) {
    auto &F = *cast<Function>(Symbol);
    // The low bits stay clear: pointers to members keep a flag there.
    Last = alignTo(Last + 1, std::max(Align(16), F.getAlign().valueOrOne()));
    if (!isUInt<32>(Last))
      fail(F,
           needsExtension("an address with its alignment", FunctionPointers));
    Numbers.push_back(Last);
    if (!isPlaceholder(F))
      Choices.add(F, Last);
  }
  Choices.choose(Calls, Taken);

  SmallVector<OpenTable, 0> Tables;
  for (GlobalVariable &GV : R.M.globals())
    if (GV.hasInitializer() && isa<ConstantArray>(GV.getInitializer()) &&
        !isCompilerData(GV))
      Tables.emplace_back(GV);
  for (auto [F, Number] : zip(Taken, Numbers)) {
    R.earnCredit();
    replaceAddress(*F, Number, R);
    if (isPlaceholder(*F) && F->use_empty())
      F->eraseFromParent();
  }
  for (OpenTable &Table : Tables)
    Table.close();
  Choices.redirectCalls();
}

// The calls that lowerFunctionPointers left, having no reason to look for them.
// No function of this module has an address, so they can reach none.
Value *lowerIndirectCall(Instruction &I, Rebuilder &R) {
  auto &Call = cast<CallInst>(I);
  if (auto *F =
          dyn_cast<Function>(Call.getCalledOperand()->stripPointerCasts())) {
    Call.setCalledOperand(F);
    R.revisit(I);
    return &I;
  }
  if (!std::exchange(R.HasCheckedCallees, true))
    Callees(findIndirectCalls(R.M), I, R);
  halt(R);
  return I.getType()->isVoidTy() ? R.nothing() : UndefValue::get(I.getType());
}

} // namespace spirv_bridge
