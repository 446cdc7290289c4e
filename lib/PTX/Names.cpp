// The names of kernels and variables in PTX.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Passes.h"
#include "Support/AddressSpaces.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

/// Holds the place of a kernel's description.
constexpr StringLiteral PlaceAttribute = "spirv.kernel";

constexpr StringLiteral DynamicSharedName = "spirv_local_arguments";

/// The words of NVIDIA's assembler, the functions of its driver, and ours.
constexpr StringLiteral ReservedNames[] = {"_",
                                           "A7",
                                           "WARP_SZ",
                                           "function_name",
                                           "inlined_at",
                                           "vprintf",
                                           "__assertfail",
                                           DynamicSharedName,
                                           SPIRV_BRIDGE_PTX_VARIABLE_TABLE};
constexpr StringLiteral ReservedStarts[] = {"__cuda", "__nv_", "__ocg_",
                                            "__UDT", "__UFT"};

bool startsWithAny(StringRef Name, ArrayRef<StringLiteral> Starts) {
  return any_of(Starts,
                [&](StringRef Start) { return Name.starts_with(Start); });
}

/// Whether a name that LLVM gives inside a function could hide this variable.
bool mayBeHidden(StringRef Variable) {
  StringRef Stem = Variable.rtrim("0123456789");
  return Stem != Variable &&
         (Stem.ends_with("_param_") ||
          is_contained({"__local_depot", "func_retval", "param", "retval"},
                       Stem));
}

/// A kernel that is named like another's parameter crashes the assembler.
bool namesParameter(const Function &Kernel) {
  StringRef Stem = Kernel.getName().rtrim("0123456789");
  return Stem.consume_back("_param_") && Kernel.getParent()->getFunction(Stem);
}

std::string escapedName(StringRef Name, bool Clashes = false) {
  if (Name.empty())
    return "$00";
  bool EscapesFirst = Clashes || isDigit(Name.front()) ||
                      is_contained(ReservedNames, Name) ||
                      startsWithAny(Name, ReservedStarts);
  std::string Escaped;
  for (char Letter : Name)
    if ((isAlnum(Letter) || Letter == '_') &&
        !(EscapesFirst && Escaped.empty()))
      Escaped += Letter;
    else
      Escaped += '$' + toHex(StringRef(&Letter, 1));
  return Escaped;
}

} // namespace

KernelDescription &Output::descriptionOf(const Function &Kernel) {
  return Kernels[Kernel.getFnAttributeAsParsedInteger(PlaceAttribute)];
}

void listKernels(Module &M, Output &Out) {
  for (Function &Kernel : make_filter_range(M, isKernel)) {
    Kernel.addFnAttr(PlaceAttribute, utostr(Out.Kernels.size()));
    KernelDescription &Description = Out.Kernels.emplace_back();
    const std::string &Name = Description.Name = Kernel.getName();
    Description.Entry = escapedName(Name, namesParameter(Kernel));
    // Messages use the name in IR, so it changes only where it could clash.
    if (Description.Entry != Name ||
        (startsWithAny(Name, {"_Z", "__"}) && !Name.starts_with("_ZTS")))
      Kernel.setName("kernel " + Name);
  }
}

GlobalVariable &dynamicSharedMemory(Module &M) {
  GlobalValue *Namesake = M.getNamedValue(DynamicSharedName);
  if (Namesake && Namesake->isDeclaration() &&
      Namesake->getAddressSpace() == addrspace::Local)
    return *cast<GlobalVariable>(Namesake);
  auto *Memory = new GlobalVariable(
      M, ArrayType::get(Type::getInt8Ty(M.getContext()), 0), false,
      GlobalValue::ExternalLinkage, nullptr, "", nullptr,
      GlobalValue::NotThreadLocal, addrspace::Local);
  if (Namesake)
    Namesake->setName(DynamicSharedName + ".own");
  Memory->setName(DynamicSharedName);
  Memory->setAlignment(Align(SPIRV_BRIDGE_PTX_LOCAL_ALIGNMENT));
  return *Memory;
}

void escapeNames(Module &M, Output &Out) {
  // All names go first, as an escaped one may be another's present name.
  SmallVector<std::pair<GlobalObject *, std::string>> Names;
  for (GlobalObject &Symbol : M.global_objects()) {
    const auto *F = dyn_cast<Function>(&Symbol);
    if (F && isKernel(*F))
      Names.emplace_back(&Symbol, Out.descriptionOf(*F).Entry);
    else if (Symbol.hasLocalLinkage())
      // No escaped name has this mark.
      Names.emplace_back(&Symbol, "$_" + escapedName(Symbol.getName()));
    else if (!F && Symbol.getAddressSpace() != ConstantBank &&
             Symbol.getName() != DynamicSharedName)
      Names.emplace_back(&Symbol, escapedName(Symbol.getName(),
                                              mayBeHidden(Symbol.getName())));
    else
      continue;
    Symbol.setName("");
  }
  for (auto &[Symbol, Name] : Names)
    Symbol->setName(Name);
}

} // namespace spirv_bridge::ptx
