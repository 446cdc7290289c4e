// The declarations of functions, with their linkage and attributes.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reader/ModuleReader.h"
#include "Support/AddressSpaces.h"
#include "Support/Attributes.h"
#include "Support/LLVMVersions.h"

#include "llvm/IR/AttributeMask.h"

using namespace llvm;

namespace spirv_bridge {

void ModuleReader::addParameterAttribute(AttrBuilder &Attrs, Word Kind,
                                         Id Type) {
  spirv_bridge::addParameterAttribute(
      Attrs, spv::FunctionParameterAttribute(Kind), [&] {
        Id Known = pointeeOf(Type);
        return Known ? type(Known) : nullptr;
      });
}

/// Name is a parameter, or a function for the attributes of its result.
AttributeSet ModuleReader::parameterAttributes(Id Name, Id Type) {
  ArrayRef<Decoration> All = decorations(Name);
  if (All.empty())
    return {};
  AttrBuilder Attrs(Context);
  for (const Decoration &D : All) {
    if (D.Kind == spv::Decoration::FuncParamAttr)
      addParameterAttribute(Attrs, D[0], Type);
    // It only bounds the accesses, but this producer means that much memory.
    else if (D.Kind == spv::Decoration::MaxByteOffset && Binary.isFromKhronos())
      Attrs.addDereferenceableAttr(D[0]);
  }
  if (!Attrs.hasAttributes() && definition(Name).opcode() == Op::Function)
    return {};
  Attrs.addAlignmentAttr(alignmentOf(Name));
  // SPIR-V allows more, such as NoAlias on an image.
  Attrs.remove(unfitAttributes(type(Type), {}));
  return AttributeSet::get(Context, Attrs);
}

void ModuleReader::addFunctionControl(Function &F, spv::Instruction Inst) {
  using enum spv::FunctionControl;
  auto Control = spv::FunctionControl(Inst[3]);
  AttrBuilder Attrs(Context);
  Attrs.addAttribute(Attribute::NoUnwind);
  // Any function may reach a barrier. The optimiser finds those that do not,
  // and also those that are Const or Pure, which producers get wrong.
  Attrs.addAttribute(Attribute::Convergent);
  if (hasAny(Control, OptNoneEXT))
    Attrs.addAttribute(Attribute::OptimizeNone);
  if (hasAny(Control, OptNoneEXT | DontInline))
    Attrs.addAttribute(Attribute::NoInline);
  else if (hasAny(Control, Inline))
    Attrs.addAttribute(Attribute::AlwaysInline);
  if (decoration(Inst[2], spv::Decoration::ReferencedIndirectlyINTEL))
    Attrs.addAttribute("referenced-indirectly");
  F.addFnAttrs(Attrs);
}

Function *ModuleReader::declareFunction(FunctionInfo &Info) {
  spv::Instruction Inst = Info.Begin;
  if (Info.Wraps)
    return Info.F = cast<Function>(constant(Info.Wraps));

  auto *Ty = dyn_cast<FunctionType>(type(Inst[4]));
  if (!Ty || Ty->getReturnType() != type(Inst[1]) ||
      Ty->getNumParams() != Info.Params.size())
    fail("the function does not match its type");
  SmallVector<AttributeSet> ParamAttrs;
  for (auto [Param, Expected] : zip(Info.Params, Ty->params())) {
    if (type(typeIdOf(Param)) != Expected)
      fail("parameter " + Twine(Param) + " does not match the function's type");
    ParamAttrs.push_back(parameterAttributes(Param, typeIdOf(Param)));
  }

  auto [Symbol, Kind] = linkageOf(Inst[2]);
  if (Info.KernelName)
    Symbol = *Info.KernelName;
  bool IsExternal =
      Info.KernelName || !Info.Body || (Kind && !KernelNames.contains(Symbol));
  if (IsExternal && Info.Body && Symbol.starts_with("llvm."))
    fail("a function that is defined cannot be exported as '" + Symbol + "'");
  if (IsExternal && Info.Body && !Info.KernelName && !Symbol.empty() &&
      !DefinedNames.insert(Symbol).second) {
    // Calls of the weak one would have to reach the other.
    if (const Function *First = M.getFunction(Symbol);
        Kind == spv::LinkageType::WeakAMD ||
        (First && First->hasWeakAnyLinkage()))
      fail("the weak symbol '" + Symbol + "' is defined twice");
    Opts.warn(("'" + Symbol + "' is defined twice; only the first is exported")
                  .str());
    IsExternal = false;
  }
  unsigned Space =
      Opts.FunctionPointerAddressSpace && slot(Inst[2]).HasAddressTaken
          ? addrspace::CodeSection
          : addrspace::Private;
  if (!Info.Body)
    if (Function *Known = declareIntrinsic(M, Symbol, Ty))
      return Info.F = Known;
  Function *F = nullptr;
  if (IsExternal && !Symbol.empty())
    F = cast_or_null<Function>(earlierSymbol(Symbol, Ty, Space));
  if (F && !Info.Body)
    return Info.F = F;
  if (!F) {
    F = Function::Create(Ty,
                         IsExternal ? GlobalValue::ExternalLinkage
                                    : GlobalValue::InternalLinkage,
                         Space, "", &M);
    nameSymbol(*F, Symbol);
  }
  if (IsExternal && Info.Body && !Info.KernelName) {
    if (Kind == spv::LinkageType::LinkOnceODR)
      F->setLinkage(GlobalValue::LinkOnceODRLinkage);
    else if (Kind == spv::LinkageType::WeakAMD)
      F->setLinkage(GlobalValue::WeakAnyLinkage);
    else if (Kind == spv::LinkageType::Import)
      F->setLinkage(GlobalValue::AvailableExternallyLinkage);
  }

  F->setAttributes(AttributeList::get(
      Context, {}, parameterAttributes(Inst[2], Inst[1]), ParamAttrs));
  if (!F->isIntrinsic()) {
    F->setCallingConv(Info.KernelName ? CallingConv::SPIR_KERNEL
                                      : CallingConv::SPIR_FUNC);
    addFunctionControl(*F, Inst);
  }
  // HIP's kernels read their arguments in place, from constant memory.
  if (Info.KernelName)
    for (Argument &Arg : F->args())
      if (Arg.hasByValAttr() &&
          Arg.getType()->getPointerAddressSpace() == addrspace::Constant) {
        Type *Held = Arg.getParamByValType();
        Arg.removeAttr(Attribute::ByVal);
        Arg.addAttr(Attribute::getWithByRefType(Context, Held));
      }
  if (Info.Body)
    for (auto [Param, Arg] : zip(Info.Params, F->args()))
      Arg.setName(name(Param));
  return Info.F = F;
}

} // namespace spirv_bridge
