// The address spaces and the triple that -r is asked for, with the names and
// the data layout that go with them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Retarget/Retarget.h"
#include "Builtins/Mangling.h"
#include "Module/Index.h"
#include "Support/AddressSpaces.h"
#include "Support/Failure.h"
#include "Support/LLVMVersions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/TypedPointerType.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

Type *renumbered(Type *Ty, const Renumbering &How) {
  if (auto *Typed = dyn_cast<TypedPointerType>(Ty))
    return TypedPointerType::get(renumbered(Typed->getElementType(), How),
                                 How(Typed->getAddressSpace()));
  return Ty->isPointerTy() ? PointerType::get(Ty->getContext(),
                                              How(Ty->getPointerAddressSpace()))
                           : Ty;
}

/// The name that the target's compiler gives the builtin F.
std::string renumberedName(const Function &F, const Renumbering &How) {
  SmallVector<ParamType, 4> Params = demangleParams(F);
  if (F.hasStructRetAttr())
    Params.erase(Params.begin());
  StringRef Name = unmangledName(F.getName());
  if (mangle(Name, Params) != F.getName())
    return F.getName().str();
  for (ParamType &Param : Params)
    Param.Ty = renumbered(Param.Ty, How);
  return mangle(Name, Params);
}

/// Old and new names. An import of the module's own keeps its name.
using Renames = SmallVector<std::pair<std::string, std::string>>;

void rename(Module &M, const Renames &Names) {
  // All give up their names first, since two may exchange them.
  SmallVector<Function *> Builtins;
  for (const std::string &Old : make_first_range(Names))
    Builtins.emplace_back(M.getFunction(Old))->setName("");
  for (auto [F, New] : zip(Builtins, make_second_range(Names))) {
    GlobalValue *Twin = M.getNamedValue(New);
    if (!Twin) {
      F->setName(New);
      continue;
    }
    if (!Twin->isDeclaration() || Twin->getValueType() != F->getValueType())
      fail("with the new address spaces a builtin is called '" + New +
           "', but the module has another symbol of that name");
    F->replaceAllUsesWith(Twin);
    F->eraseFromParent();
  }
}

void renumberDataLayout(Module &M, const Renumbering &How) {
  const DataLayout &Old = M.getDataLayout();
  std::pair<char, unsigned> Spaces[] = {
      {'P', How.FunctionSpace.value_or(Old.getProgramAddressSpace())},
      {'A', How(addrspace::Private)},
      {'G', How(addrspace::Global)}};
  SmallVector<std::string> Items;
  for (StringRef Item : split(M.getDataLayoutStr(), '-'))
    if (!StringRef("PAG").contains(Item.front()))
      Items.push_back(Item.str());
  for (auto [Letter, Space] : Spaces)
    if (Space)
      Items.push_back(Letter + utostr(Space));
  M.setDataLayout(join(Items, "-"));
}

void checkNumber(unsigned Space) {
  if (!isUInt<24>(Space))
    fail("the address space " + Twine(Space) + " does not fit in 24 bits");
}

} // namespace

void retarget(Module &M, const spv::Index &Input, const ReadOptions &Opts) {
  if (!Opts.TargetTriple.empty())
    setTriple(M, Triple(Opts.TargetTriple));
  if (Opts.AddressSpaceMap.empty() && !Opts.FunctionAddressSpace)
    return;
  Renumbering How{Opts.AddressSpaceMap, Opts.FunctionAddressSpace};
  for_each(make_second_range(How.Spaces), checkNumber);
  checkNumber(How.FunctionSpace.value_or(0));

  Renames Names;
  for (const Function &F : M)
    if (F.isDeclaration() && F.getName().starts_with("_Z") &&
        Input.symbols(F.getName()).empty())
      if (std::string New = renumberedName(F, How); New != F.getName())
        Names.emplace_back(F.getName(), std::move(New));
  renumberAddressSpaces(M, How);
  rename(M, Names);
  renumberDataLayout(M, How);
  renumberFunctionLists(M);
}

} // namespace spirv_bridge
