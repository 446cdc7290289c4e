// What the lowerings must know because a module may be linked with others.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Linking/Linkage.h"
#include "Legalize/ModuleEdits.h"
#include "Support/AddressSpaces.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace spirv_bridge {

bool isPlaceholder(const GlobalValue &Symbol) {
  return isa<Function>(Symbol) && Symbol.isDeclaration() &&
         is_contained({"__cxa_pure_virtual", "__cxa_deleted_virtual"},
                      Symbol.getName());
}

bool comesFromOutside(const GlobalValue &Symbol, const WriteOptions &Opts) {
  // Without the extension a weak definition is written as any other.
  if (!Symbol.isDeclaration())
    return Symbol.isInterposable() &&
           Opts.allows(spv::Extension::SPV_AMD_weak_linkage);
  if (const auto *F = dyn_cast<Function>(&Symbol))
    return !isBuiltinOrIntrinsic(*F) && !isPlaceholder(*F);
  // The driver provides builtin variables and work-group memory of open size.
  return Symbol.getAddressSpace() != addrspace::Input &&
         Symbol.getAddressSpace() != addrspace::Local;
}

void withdrawExport(const GlobalValue &GV, const Twine &Reason, Rebuilder &R) {
  if (!R.HasKernel)
    fail(GV, "it cannot be exported: " + Reason);
  R.Opts.warn(locate(GV, "it is not exported: " + Reason));
}

void makeInternal(GlobalValue &Symbol) {
  if (isa<Function>(Symbol) && !Symbol.hasLocalLinkage())
    Symbol.setName(Symbol.getName() + BodySuffix);
  Symbol.setLinkage(GlobalValue::InternalLinkage);
}

void distinguishHelpers(Module &M) {
  std::string Own;
  for (Function &F : M) {
    StringRef Name = F.getName();
    if (!F.hasLocalLinkage() ||
        !(Name.starts_with("spirv_bridge.") || Name.contains(BodySuffix)))
      continue;
    if (Own.empty())
      Own = "." + utohexstr(uint32_t(fingerprintOf(M)));
    F.setName(Name + Own);
  }
}

void addNamed(SymbolSet &Symbols) {
  SmallSetVector<Constant *, 16> Seen(Symbols.begin(), Symbols.end());
  auto AddOperands = [&](User &U) {
    for (Value *Operand : U.operands())
      if (isa<Constant>(Operand) && !isa<ConstantData>(Operand))
        Seen.insert(cast<Constant>(Operand));
  };
  for (size_t Next = 0; Next < Seen.size(); ++Next) {
    Constant *C = Seen[Next];
    if (auto *Symbol = dyn_cast<GlobalValue>(C))
      Symbols.insert(Symbol);
    if (auto *F = dyn_cast<Function>(C))
      for_each(instructions(*F), AddOperands);
    else
      AddOperands(*C);
  }
}

void addNaming(SymbolSet &Symbols, bool ThroughFunctions) {
  SmallSetVector<Value *, 16> Seen(Symbols.begin(), Symbols.end());
  for (size_t Next = 0; Next < Seen.size(); ++Next)
    for (Value *Holder : Seen[Next]->users()) {
      if (auto *I = dyn_cast<Instruction>(Holder))
        Holder = I->getFunction();
      if (auto *GV = dyn_cast<GlobalVariable>(Holder);
          GV && isCompilerData(*GV))
        continue;
      if (auto *Symbol = dyn_cast<GlobalValue>(Holder))
        Symbols.insert(Symbol);
      if (ThroughFunctions || !isa<Function>(Holder))
        Seen.insert(Holder);
    }
}

uint64_t fingerprintOf(const Module &M) {
  std::string Names;
  for (const GlobalValue &Symbol : M.global_values())
    (Names += Symbol.getName()) += Symbol.isDeclaration() ? '?' : '=';
  return xxh3_64bits(Names);
}

} // namespace spirv_bridge
