// A SPIR-V initialiser can name only variables that come before it, so the
// addresses that close a cycle are stored at run time instead, on entry to each
// function that names one of the variables concerned. Another module may read
// an exported variable itself, so then they are also stored at load time.
//
// Nothing can be stored to the constant address space. Its variables keep their
// initialisers, unless they form a cycle by themselves; then they all move.
//
// In a constant, every work-item stores the same value. In a variable, the
// place starts out with a mark that is no address, and is set only while it
// still has the mark; so what the program stores there later is kept.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "IR/Constructors.h"
#include "Legalize/Linking/Linkage.h"
#include "Legalize/Passes.h"
#include "Support/AddressSpaces.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

VariableSet variablesIn(Constant *Root) {
  VariableSet Found;
  SmallSetVector<Constant *, 16> Seen;
  Seen.insert(Root);
  for (size_t Next = 0; Next < Seen.size(); ++Next) {
    Constant *C = Seen[Next];
    if (auto *GV = dyn_cast<GlobalVariable>(C))
      Found.insert(GV);
    else if (isa<ConstantExpr, ConstantAggregate>(C))
      for (Value *Operand : C->operands())
        if (!isa<ConstantData>(Operand))
          Seen.insert(cast<Constant>(Operand));
  }
  return Found;
}

Align alignmentOf(const GlobalVariable &GV) {
  return GV.getDataLayout().getValueOrABITypeAlignment(GV.getAlign(),
                                                       GV.getValueType());
}

/// Returns C, which lies at Offset in GV, without the addresses of Unordered
/// variables, and builds the code that stores them.
Constant *defer(Constant *C, GlobalVariable &GV, uint64_t Offset,
                const VariableSet &Unordered, Rebuilder &R) {
  Type *Ty = C->getType();
  if (isa<ConstantAggregate>(C)) {
    SmallVector<Constant *> Members;
    for (auto [Index, Member] : enumerate(C->operand_values())) {
      uint64_t Own = Ty->isVectorTy()
                         ? Index * R.DL.getTypeStoreSize(Member->getType())
                         : memberOffset(Ty, Index, R.DL);
      Members.push_back(
          defer(cast<Constant>(Member), GV, Offset + Own, Unordered, R));
    }
    return withMembers(Ty, Members);
  }
  if (none_of(variablesIn(C),
              [&](GlobalVariable *Named) { return Unordered.contains(Named); }))
    return C;

  R.earnCredit();
  Value *Address = R.offsetBy(&GV, Offset);
  Align Alignment = commonAlignment(alignmentOf(GV), Offset);
  if (GV.isConstant()) {
    R.CreateAlignedStore(C, Address, Alignment);
    return Constant::getNullValue(Ty);
  }
  if (!Ty->isIntOrPtrTy())
    fail(GV, "cannot compute an initial value of type " + toString(*Ty));
  constexpr int64_t NoAddress = 0x5A17C3E9FFFFB6D3;
  auto *Mark = cast<Constant>(R.CreateBitOrPointerCast(
      R.constant(R.getIntNTy(R.DL.getTypeSizeInBits(Ty)), NoAddress), Ty));
  if (Alignment < R.DL.getTypeStoreSize(Ty))
    fail(GV, "an address that leads back to its own variable must be aligned, "
             "unless the variable is constant");
  R.CreateAtomicCmpXchg(Address, Mark, C, Alignment,
                        AtomicOrdering::AcquireRelease, AtomicOrdering::Acquire,
                        R.getContext().getOrInsertSyncScopeID("device"));
  return Mark;
}

bool isInConstantSpace(const GlobalVariable &GV) {
  return GV.getAddressSpace() == addrspace::Constant;
}

/// Looks only at the initialisers of the variables that count.
VariableSet findUnordered(Module &M, bool (*Counts)(const GlobalVariable &)) {
  MapVector<GlobalVariable *, size_t> Missing;
  DenseMap<GlobalVariable *, SmallVector<GlobalVariable *, 1>> Waiting;
  SmallVector<GlobalVariable *> Ready;
  for (GlobalVariable &GV : M.globals()) {
    VariableSet Named;
    if (GV.hasInitializer() && !isCompilerData(GV) && Counts(GV))
      Named = variablesIn(GV.getInitializer());
    if (Named.empty())
      Ready.push_back(&GV);
    else
      Missing[&GV] = Named.size();
    for (GlobalVariable *Other : Named)
      Waiting[Other].push_back(&GV);
  }
  while (!Ready.empty())
    for (GlobalVariable *GV : Waiting.lookup(Ready.pop_back_val()))
      if (--Missing[GV] == 0)
        Ready.push_back(GV);
  VariableSet Unordered;
  for (auto [GV, Count] : Missing)
    if (Count)
      Unordered.insert(GV);
  return Unordered;
}

} // namespace

VariableSet findUnorderedVariables(Module &M) {
  return findUnordered(M, [](const GlobalVariable &) { return true; });
}

void breakInitializerCycles(Rebuilder &R) {
  VariableSet Unordered = findUnorderedVariables(R.M);
  if (Unordered.empty())
    return;
  if (!findUnordered(R.M, isInConstantSpace).empty()) {
    moveConstantVariables(R);
    Unordered = findUnorderedVariables(R.M);
  }

  SymbolSet Users(Unordered.begin(), Unordered.end());
  addNaming(Users, /*ThroughFunctions=*/false);
  Function &Setup = defineProcedure("spirv_bridge.close_cycles", R.M, R);
  R.SetCurrentDebugLocation({});
  for (GlobalVariable *GV : Unordered) {
    if (isInConstantSpace(*GV))
      continue;
    // A linker compares the alignments of an import and its export.
    if (alignmentOf(*GV) < R.DL.getPointerABIAlignment(addrspace::Global))
      GV->setAlignment(Align(8));
    GV->setInitializer(defer(GV->getInitializer(), *GV, 0, Unordered, R));
    GV->setConstant(false);
  }

  FunctionSet Writers;
  for (GlobalValue *User : Users)
    if (auto *F = dyn_cast<Function>(User)) {
      callOnEntry(*F, Setup);
      Writers.insert(F);
    }
  addCallers(Writers);
  for (Function *F : Writers) {
    F->removeFnAttr(Attribute::Memory);
    for (CallInst *Call : callsOf(*F))
      Call->removeFnAttr(Attribute::Memory);
  }
  if (!all_of(Unordered, std::mem_fn(&GlobalVariable::hasLocalLinkage)))
    addInitializer(Setup, /*Priority=*/0, R);
}

} // namespace spirv_bridge
