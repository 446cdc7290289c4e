// The properties of functions and variables that the writer does not see.
//
// Safe to drop are those that only an object file's linker and loader read:
// visibility, DLL storage, preemption, comdats, sections, partitions, code
// models, unnamed_addr and llvm.used. So are a function's alignment and its
// personality, since no instruction that would use that can be translated.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Globals/Symbols.h"
#include "Binary/Limits.h"
#include "Legalize/ModuleEdits.h"
#include "Support/AMD.h"
#include "Support/AddressSpaces.h"
#include "Support/Attributes.h"
#include "Support/Failure.h"
#include "Support/LLVMVersions.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// Those that isAdmitted has passed.
using AttributeKinds = std::bitset<Attribute::EndAttrKinds>;

void checkAttributes(const Function &F, AttributeKinds &Admitted) {
  for (AttributeSet Attrs : F.getAttributes())
    for (Attribute Attr : Attrs) {
      // These come last.
      if (Attr.isStringAttribute())
        break;
      Attribute::AttrKind Kind = Attr.getKindAsEnum();
      if (!Admitted[Kind] && !isAdmitted(Kind))
        fail(F, "SPIR-V has nothing like the attribute " +
                    Attribute::getNameFromAttrKind(Kind));
      Admitted.set(Kind);
    }
}

bool isForROCm(const Module &M) {
  return tripleOf(M).getVendor() == Triple::AMD;
}

bool isOutsidePrivateMemory(const Argument &Param) {
  return Param.hasByValAttr() &&
         Param.getType()->getPointerAddressSpace() != addrspace::Private;
}

/// OpenCL drivers know by-value arguments only in private memory. Each becomes
/// a variable in its old space, which legalize moves with the pointers into it.
void receiveInPrivateMemory(Function &Kernel) {
  if (Kernel.isDeclaration() || any_of(Kernel.users(), IsaPred<CallBase>))
    fail(Kernel, "a kernel that is called must take its by-value arguments in "
                 "address space 0");
  LLVMContext &Context = Kernel.getContext();
  SmallVector<Type *> Params;
  for (const Argument &Param : Kernel.args())
    Params.push_back(isOutsidePrivateMemory(Param)
                         ? PointerType::get(Context, addrspace::Private)
                         : Param.getType());
  Function &New = *moveToSignature(
      Kernel, FunctionType::get(Kernel.getReturnType(), Params, false));
  IRBuilder<> B(&New.front(), New.front().begin());
  for (auto [Old, Param] : zip(Kernel.args(), New.args())) {
    Value *Replacement = &Param;
    if (isOutsidePrivateMemory(Old)) {
      Type *Held = Old.getParamByValType();
      AllocaInst *Copy =
          B.CreateAlloca(Held, Old.getType()->getPointerAddressSpace());
      Copy->setAlignment(
          std::max(Copy->getAlign(), Old.getParamAlign().valueOrOne()));
      B.CreateMemCpy(Copy, Copy->getAlign(), &Param, Old.getParamAlign(),
                     New.getDataLayout().getTypeAllocSize(Held));
      Replacement = Copy;
    }
    Old.replaceAllUsesWith(Replacement);
  }
  Kernel.eraseFromParent();
}

/// The host gives a kernel the bytes of a byref argument, not an address. For
/// other functions the attribute is only a promise.
void prepareKernel(Function &Kernel) {
  bool HadReference = false;
  for (Argument &Param : Kernel.args())
    if (Type *Held = Param.getParamByRefType()) {
      Param.removeAttr(Attribute::ByRef);
      Param.addAttr(Attribute::getWithByValType(Kernel.getContext(), Held));
      HadReference = true;
    }
  if (HadReference && !isForROCm(*Kernel.getParent()) &&
      any_of(Kernel.args(), isOutsidePrivateMemory))
    receiveInPrivateMemory(Kernel);
}

/// dso_local_equivalent and no_cfi say how a linker is to reach a function.
void unwrapAddresses(GlobalValue &Symbol) {
  // Each is unique, so making it finds it sooner than a walk over the uses.
  for (Constant *Wrapper : std::array<Constant *, 2>{
           DSOLocalEquivalent::get(&Symbol), NoCFIValue::get(&Symbol)}) {
    Wrapper->replaceAllUsesWith(&Symbol);
    Wrapper->destroyConstant();
  }
}

/// May replace F.
void prepareFunction(Function &F, AttributeKinds &Admitted) {
  if (F.isDeclaration() && F.use_empty())
    return;
  unwrapAddresses(F);
  checkAttributes(F, Admitted);
  if (F.hasPrefixData() || F.hasPrologueData())
    fail(F, "SPIR-V cannot place data before or in a function");
  if (F.hasGC())
    fail(F, "devices have no garbage collector");
  // Other conventions differ in registers only, which the driver chooses.
  if (F.getCallingConv() == CallingConv::AMDGPU_KERNEL ||
      F.getCallingConv() == CallingConv::PTX_Kernel)
    fail(F, "a kernel must have the calling convention spir_kernel");
  if (isKernel(F))
    prepareKernel(F);
  else if (F.arg_size() > spv::limit::Parameters)
    packParameters(F);
}

/// Gives an empty array the form that ROCm knows.
void resizeForROCm(GlobalVariable &GV) {
  auto *Empty = dyn_cast<ArrayType>(GV.getValueType());
  if (!Empty || Empty->getNumElements())
    return;
  Type *Element = Empty->getElementType();
  if (GV.getName() == "llvm.embedded.module") {
    replaceInitializer(GV, Constant::getNullValue(ArrayType::get(Element, 1)));
  } else if (GV.isDeclaration() && GV.getAddressSpace() == addrspace::Local &&
             isForROCm(*GV.getParent())) {
    replaceInitializer(
        GV, PoisonValue::get(ArrayType::get(Element, amd::UnsizedLength)));
    GV.setInitializer(nullptr);
  }
}

bool hasHostAccess(const GlobalVariable &GV) {
  const MDNode *List = GV.getMetadata("spirv.Decorations");
  return List && any_of(List->operands(), [](const MDOperand &Operand) {
           const auto *Each = dyn_cast_or_null<MDNode>(Operand);
           const auto *Kind = Each && Each->getNumOperands()
                                  ? mdconst::dyn_extract_or_null<ConstantInt>(
                                        Each->getOperand(0))
                                  : nullptr;
           return Kind &&
                  is_contained({spv::Decoration::HostAccessINTEL,
                                spv::Decoration::LegacyHostAccessINTEL},
                               spv::Decoration(Kind->getLimitedValue()));
         });
}

void prepareVariable(GlobalVariable &GV, const WriteOptions &Opts) {
  constexpr auto VectorCompute = spv::Extension::SPV_INTEL_vector_compute;
  if (GV.getAddressSpace() == addrspace::Private && !GV.isConstant() &&
      GV.hasAttribute("VCGlobalVariable") && !Opts.allows(VectorCompute))
    fail(GV, needsExtension("a variable of which each thread has its own",
                            VectorCompute));

  // A consumer trusts the initial value of a constant, and of a variable whose
  // every use it sees, unless a decoration tells it of the host.
  if (GV.isExternallyInitialized()) {
    GV.setConstant(false);
    if (GV.hasLocalLinkage() && !hasHostAccess(GV)) {
      if (!GV.hasName())
        GV.setName("__unnamed");
      GV.setLinkage(GlobalValue::ExternalLinkage);
    }
  }
  // Only what never changes can be stood in for by a copy.
  if (GV.hasAvailableExternallyLinkage() && !GV.isConstant()) {
    GV.setInitializer(nullptr);
    GV.setLinkage(GlobalValue::ExternalLinkage);
  }
  resizeForROCm(GV);
}

} // namespace

void prepareSymbols(Module &M, const WriteOptions &Opts) {
  // Hosts' headers bring some along, so it is no reason to refuse.
  if (!StringRef(M.getModuleInlineAsm()).trim().empty())
    Opts.warn("dropping the assembly outside functions");
  for (const GlobalIFunc &Resolved : M.ifuncs())
    fail(Resolved, "SPIR-V has no functions that are chosen at load time");
  for (GlobalAlias &Alias : M.aliases())
    unwrapAddresses(Alias);
  AttributeKinds Admitted;
  for (Function &F : make_early_inc_range(M))
    prepareFunction(F, Admitted);
  for (GlobalVariable &GV : M.globals())
    prepareVariable(GV, Opts);
}

} // namespace spirv_bridge
