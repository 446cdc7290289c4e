// Variables outside functions, and the names and linkage of all symbols.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reader/ModuleReader.h"
#include "Support/AMD.h"
#include "Support/AddressSpaces.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// Two revisions of an extension can give one BuiltIn different names, so the
/// module's own spelling is kept.
std::string builtinName(spv::BuiltIn Builtin, StringRef Given) {
  constexpr StringLiteral Prefix = "__spirv_BuiltIn";
  if (Given.starts_with(Prefix) &&
      spv::parse<spv::BuiltIn>(Given.drop_front(Prefix.size())) == Builtin)
    return Given.str();
  const spv::Token *Known = spv::lookup(Builtin);
  if (!Known)
    fail("unknown BuiltIn " + Twine(Word(Builtin)));
  return (Prefix + Known->legacyName()).str();
}

bool isMetadataList(StringRef Name) {
  return Name == "llvm.used" || Name == "llvm.compiler.used" ||
         Name == "llvm.global.annotations";
}

/// The arrays that linking joins. SPIR-V has no such linkage.
bool isAppending(StringRef Name) {
  return isMetadataList(Name) || Name == "llvm.global_ctors" ||
         Name == "llvm.global_dtors";
}

/// Clang leaves these for ROCm, which finds them by name; empty for others.
StringRef sectionOfMarker(StringRef Name) {
  return Name == "llvm.cmdline"           ? ".llvmcmd"
         : Name == "llvm.embedded.module" ? ".llvmbc"
                                          : "";
}

bool letsHostWrite(const Decoration &D) {
  using enum spv::HostAccessQualifier;
  // The older decoration counts from read-only as 0.
  if (D.Kind == spv::Decoration::LegacyHostAccessINTEL)
    return D[0] == 1 || D[0] == 2;
  return D.Kind == spv::Decoration::HostAccessINTEL &&
         is_contained({WriteINTEL, ReadWriteINTEL},
                      spv::HostAccessQualifier(D[0]));
}

} // namespace

ModuleReader::Linkage ModuleReader::linkageOf(Id Name) const {
  const Decoration *D = decoration(Name, spv::Decoration::LinkageAttributes);
  if (!D)
    return {name(Name), std::nullopt};
  std::string_view Symbol = D->string();
  auto Kind = spv::LinkageType((*D)[spv::wordsOf(Symbol)]);
  // Some producers spell out internal linkage with a number of their own.
  bool IsKnown = Kind == spv::LinkageType::WeakAMD
                     ? declares(spv::Capability::WeakLinkageAMD)
                     : spv::lookup(Kind) != nullptr;
  return {Symbol, IsKnown ? std::optional(Kind) : std::nullopt};
}

MaybeAlign ModuleReader::alignment(uint64_t Bytes) {
  if (Bytes && (!isPowerOf2_64(Bytes) || Bytes > Value::MaximumAlignment))
    fail("the alignment " + Twine(Bytes) + " is not a power of two up to 2^32");
  return MaybeAlign(Bytes);
}

MaybeAlign ModuleReader::alignmentOf(Id Name) {
  for (const Decoration &D : decorations(Name)) {
    if (D.Kind == spv::Decoration::Alignment)
      return alignment(D[0]);
    if (D.Kind == spv::Decoration::AlignmentId)
      return alignment(integer(D[0]));
  }
  return std::nullopt;
}

/// The external symbol of that name which an earlier id has made, if any.
GlobalValue *ModuleReader::earlierSymbol(StringRef Name, Type *Ty,
                                         unsigned AddressSpace) {
  GlobalValue *Earlier = M.getNamedValue(Name);
  if (!Earlier || Earlier->hasLocalLinkage())
    return nullptr;
  if (Earlier->getValueType() != Ty ||
      Earlier->getAddressSpace() != AddressSpace)
    fail("the symbol '" + Name + "' is declared twice, with different types");
  return Earlier;
}

/// An external symbol takes its name from an internal one that has it.
void ModuleReader::nameSymbol(GlobalValue &Symbol, StringRef Name) {
  if (Symbol.hasLocalLinkage()) {
    // A debug name must not give a symbol a meaning.
    if (Name.starts_with("llvm.") &&
        (isa<Function>(Symbol) || sectionOfMarker(Name).empty()))
      Symbol.setName("_" + Name);
    else
      Symbol.setName(Name);
  } else if (GlobalValue *Holder = M.getNamedValue(Name)) {
    Symbol.takeName(Holder);
    Holder->setName(Name);
  } else {
    Symbol.setName(Name);
  }
}

Id ModuleReader::dataTypeOf(spv::Instruction Variable) const {
  if (Variable.opcode() == Op::UntypedVariableKHR)
    return Variable[4];
  spv::Instruction Pointer = definition(Variable[1]);
  if (Pointer.opcode() != Op::TypePointer)
    fail("a variable must have a pointer type");
  return Pointer[3];
}

GlobalVariable *ModuleReader::declareGlobal(spv::Instruction Inst) {
  Id Name = Inst[2];
  Type *Pointer = type(Inst[1]), *Ty = type(dataTypeOf(Inst));
  if (!Pointer->isPointerTy() || !StructType::isValidElementType(Ty))
    fail("a variable must be a pointer to data");
  unsigned Space = Pointer->getPointerAddressSpace();

  auto [Symbol, Kind] = linkageOf(Name);
  std::string BuiltinName;
  if (const Decoration *D = decoration(Name, spv::Decoration::BuiltIn)) {
    Symbol = BuiltinName = builtinName(spv::BuiltIn((*D)[0]), Symbol);
    Kind = spv::LinkageType::Import;
  }
  if (amd::isMarked(Binary.generator()) && Kind == spv::LinkageType::Import &&
      Ty->isArrayTy() && Ty->getArrayNumElements() == amd::UnsizedLength)
    Ty = ArrayType::get(Ty->getArrayElementType(), 0);
  if (Kind && !Symbol.empty())
    if (GlobalValue *Earlier = earlierSymbol(Symbol, Ty, Space))
      return cast<GlobalVariable>(Earlier);

  // initializeGlobal refines the linkage.
  auto *GV = new GlobalVariable(
      M, Ty,
      decoration(Name, spv::Decoration::Constant) || !BuiltinName.empty(),
      Kind || isAppending(Symbol) ? GlobalValue::ExternalLinkage
                                  : GlobalValue::InternalLinkage,
      nullptr, "", nullptr, GlobalValue::NotThreadLocal, Space);
  nameSymbol(*GV, Symbol);
  GV->setAlignment(alignmentOf(Name));
  // Without this, IR would share it among all threads.
  if (spv::StorageClass(Inst[3]) == spv::StorageClass::Private)
    GV->addAttribute("VCGlobalVariable");
  GV->setSection(sectionOfMarker(Symbol));
  GV->setExternallyInitialized(any_of(decorations(Name), letsHostWrite));
  return GV;
}

void ModuleReader::initializeGlobal(spv::Instruction Inst) {
  blame(Inst);
  Id Name = Inst[2], Initializer = initializerOf(Inst);
  std::optional<spv::LinkageType> Kind = linkageOf(Name).Kind;
  bool IsImport = Kind == spv::LinkageType::Import;
  if ((IsImport && !Initializer) || decoration(Name, spv::Decoration::BuiltIn))
    return;
  auto &GV = *cast<GlobalVariable>(constant(Name));
  if (GV.hasInitializer())
    fail("the symbol '" + GV.getName() + "' is defined twice");

  Type *Ty = sizedType(dataTypeOf(Inst));
  bool IsLocal = GV.getAddressSpace() == addrspace::Local;
  // A load from a sampler's variable computes the sampler.
  if (Initializer && definition(Initializer).opcode() != Op::ConstantSampler) {
    Constant *Value = constant(Initializer);
    expectType(Value, Ty);
    GV.setInitializer(Value);
  } else {
    GV.setInitializer(IsLocal ? PoisonValue::get(Ty) : nullValue(Ty));
  }

  if (isAppending(GV.getName())) {
    GV.setLinkage(GlobalValue::AppendingLinkage);
    if (isMetadataList(GV.getName()))
      GV.setSection("llvm.metadata");
  } else if (IsImport) {
    GV.setLinkage(GlobalValue::AvailableExternallyLinkage);
  } else if (Kind == spv::LinkageType::LinkOnceODR) {
    GV.setLinkage(GlobalValue::LinkOnceODRLinkage);
  } else if (Kind == spv::LinkageType::WeakAMD) {
    GV.setLinkage(GlobalValue::WeakAnyLinkage);
  } else if (Kind && !Initializer && !GV.isConstant() &&
             GV.getInitializer()->isNullValue()) {
    GV.setLinkage(GlobalValue::CommonLinkage);
  }
}

} // namespace spirv_bridge
