// Runs the global constructors and destructors without their lists, which would
// need SPV_INTEL_function_pointers.
//
// Constructors are evaluated here for as long as that can be done. The others
// get an entry point for each priority, which our runtime knows by its name and
// launches first. For other loaders, kernels and exported functions begin by
// running the constructors, unless that has been done.
//
// PoCL and Intel's CPU runtime crash or lose variables when a module has the
// mode Initializer. So only a library gets it, and only if code could reach
// what it constructs without passing such a beginning. Destructors get entry
// points with the mode Finalizer.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/Constructors.h"
#include "IR/Constructors.h"
#include "Legalize/Linking/Linkage.h"
#include "Legalize/Passes.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::ExecutionMode;
using Functions = SmallVector<Function *>;

void setMode(Function &Kernel, ExecutionMode Mode, Rebuilder &R) {
  R.M.getOrInsertNamedMetadata("spirv.ExecutionMode")
      ->addOperand(MDNode::get(
          R.getContext(), {ValueAsMetadata::get(&Kernel),
                           ValueAsMetadata::get(R.getInt32(uint32_t(Mode)))}));
}

Function &addEntryPoint(ArrayRef<Function *> Callees, StringRef Prefix,
                        uint32_t Priority, Rebuilder &R) {
  // Entry points of different modules must differ in name.
  Function &Kernel = defineProcedure(
      Prefix + Twine(Priority) + "_" + utohexstr(fingerprintOf(R.M)), R.M, R);
  Kernel.setLinkage(Function::ExternalLinkage);
  Kernel.setCallingConv(CallingConv::SPIR_KERNEL);
  for (Function *F : Callees)
    callListed(*F, R);
  return Kernel;
}

void requireModes(Function &Listed, Rebuilder &R) {
  if (!R.Opts.allows(Version::V1_1))
    fail(Listed, "to run it when the module is loaded or unloaded takes "
                 "SPIR-V 1.1 (raise --spirv-max-version)");
}

/// C++ for OpenCL lists kernels, and so does our reader. They need only their
/// mode, if their names and places in the module then say their order.
bool markIfKernels(ArrayRef<ListedFunction> List, ExecutionMode Mode,
                   Rebuilder &R) {
  FunctionSet Kernels;
  for (auto [Priority, F] : List)
    if (!isKernel(*F) || F->isDeclaration() ||
        spv::priorityOf(F->getName()) != Priority || !Kernels.insert(F))
      return false;
  for (Function *Kernel : Kernels) {
    setMode(*Kernel, Mode, R);
    if (Kernels.size() > 1)
      R.M.getFunctionList().splice(R.M.end(), R.M.getFunctionList(), Kernel);
  }
  return true;
}

/// An entry point of ours is going to call them, and nobody else should.
void demoteKernels(ArrayRef<ListedFunction> List) {
  for (Function *F : map_range(List, std::mem_fn(&ListedFunction::F)))
    if (isKernel(*F) && !F->isDeclaration() &&
        !spv::isInitializerName(F->getName())) {
      F->setCallingConv(CallingConv::SPIR_FUNC);
      makeInternal(*F);
    }
}

std::map<uint32_t, Functions> byPriority(ArrayRef<ListedFunction> List) {
  std::map<uint32_t, Functions> Groups;
  for (auto [Priority, F] : List)
    Groups[Priority].push_back(F);
  return Groups;
}

SymbolSet namedBy(ArrayRef<ListedFunction> List) {
  SymbolSet Named;
  for (const ListedFunction &Each : List)
    Named.insert(Each.F);
  addNamed(Named);
  return Named;
}

/// One through which the state of another module can be seen or changed.
GlobalValue *findImport(const SymbolSet &Named, Rebuilder &R) {
  const auto *Found = find_if(Named, [&](GlobalValue *Symbol) {
    auto *F = dyn_cast<Function>(Symbol);
    return comesFromOutside(*Symbol, R.Opts) &&
           !(F ? F->doesNotAccessMemory()
               : cast<GlobalVariable>(Symbol)->isConstant());
  });
  return Found == Named.end() ? nullptr : *Found;
}

/// Each module's constructors may be evaluated in its own translation, and so
/// before all of another module's. For those of the default priority, which
/// come last, that is one of the permitted orders.
void checkPriorities(ArrayRef<ListedFunction> List, Rebuilder &R) {
  ArrayRef<ListedFunction> Early = List.take_while(
      [](ListedFunction Each) { return Each.Priority < spv::DefaultPriority; });
  if (GlobalValue *Import = findImport(namedBy(Early), R))
    fail(*Import, needsExtension("using this import in a constructor that has "
                                 "a priority, and so may come before those of "
                                 "the other module,",
                                 spv::Extension::SPV_INTEL_function_pointers));
}

struct WaysIn {
  /// The functions by which other code gets to what is constructed.
  Functions Entries;
  bool AreAll = true;
};

WaysIn findWaysIn(ArrayRef<ListedFunction> List, Rebuilder &R) {
  SymbolSet Named = namedBy(List), Users;
  // Through an import a constructor could come back here, and wait for itself.
  WaysIn Found{.AreAll = !findImport(Named, R)};
  for (GlobalValue *Symbol : Named)
    if (auto *GV = dyn_cast<GlobalVariable>(Symbol); GV && !GV->isConstant())
      Users.insert(GV);
  addNaming(Users, /*ThroughFunctions=*/true);

  for (Function &F : R.M)
    if (isKernel(F) ? !F.isDeclaration() && !Named.contains(&F) &&
                          !spv::isInitializerName(F.getName())
                    : Found.AreAll && F.hasExternalLinkage() && !F.isVarArg() &&
                          Users.contains(&F))
      Found.Entries.push_back(&F);
  Found.AreAll &=
      !Found.Entries.empty() && size_t(count_if(Users, [](GlobalValue *Symbol) {
                                  return !Symbol->hasLocalLinkage();
                                })) == Found.Entries.size();
  return Found;
}

void runOnDevice(ArrayRef<ListedFunction> List, Rebuilder &R) {
  auto [Entries, AreAll] = findWaysIn(List, R);
  Functions Procedures;
  for (auto &[Priority, Group] : byPriority(List)) {
    Function &Once = *Procedures.emplace_back(&defineOnce(Group));
    R.MustReturn.insert(&Once);
    Function &Kernel =
        addEntryPoint(&Once, spv::InitializerPrefix, Priority, R);
    if (!R.HasKernel && !AreAll) {
      requireModes(*Group[0], R);
      setMode(Kernel, ExecutionMode::Initializer, R);
    }
  }
  for (Function *F : Entries) {
    // The constructors themselves may call it.
    if (!isKernel(*F))
      F->replaceAllUsesWith(&separateBody(*F));
    for (Function *Once : reverse(Procedures))
      callOnEntry(*F, *Once);
  }
}

void construct(ArrayRef<ListedFunction> List, Rebuilder &R) {
  checkPriorities(List, R);
  if (markIfKernels(List, ExecutionMode::Initializer, R))
    return;
  demoteKernels(List);
  if (List = List.drop_front(evaluateConstructors(List)); !List.empty())
    runOnDevice(List, R);
}

void destroy(ArrayRef<ListedFunction> List, Rebuilder &R) {
  if (markIfKernels(List, ExecutionMode::Finalizer, R))
    return;
  demoteKernels(List);
  requireModes(*List[0].F, R);
  for (auto &[Priority, Group] : byPriority(List))
    setMode(addEntryPoint(Functions(reverse(Group)), spv::FinalizerPrefix,
                          Priority, R),
            ExecutionMode::Finalizer, R);
}

} // namespace

void addInitializer(Function &Procedure, uint32_t Priority, Rebuilder &R) {
  addEntryPoint(&Procedure, spv::InitializerPrefix, Priority, R);
}

void lowerConstructors(Rebuilder &R) {
  ListedFunctions Constructors = readList(R.M, ConstructorList);
  ListedFunctions Destructors = readList(R.M, DestructorList);
  if (R.Opts.allows(spv::Extension::SPV_INTEL_function_pointers)) {
    for (auto [List, Mode] :
         {std::pair(&Constructors, ExecutionMode::Initializer),
          std::pair(&Destructors, ExecutionMode::Finalizer)})
      for (const ListedFunction &Each : *List)
        if (isKernel(*Each.F))
          setMode(*Each.F, Mode, R);
    return;
  }
  eraseList(R.M, ConstructorList);
  eraseList(R.M, DestructorList);
  // At exit the handlers run before the list, which is gone through backwards.
  if (Function *Handlers = lowerExitHandlers(R))
    Destructors.push_back({spv::DefaultPriority, Handlers});
  construct(Constructors, R);
  destroy(Destructors, R);
}

} // namespace spirv_bridge
