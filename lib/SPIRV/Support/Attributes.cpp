// The lists go by name, so that they serve every version of LLVM. An attribute
// that none of them names is refused. String attributes are an open set: those
// that have a meaning in SPIR-V are in the tables of Metadata/.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/Attributes.h"
#include "Support/Failure.h"
#include "Support/LLVMVersions.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using Parameter = spv::FunctionParameterAttribute;

constexpr std::pair<Attribute::AttrKind, Parameter> ParameterAttributes[] = {
    {Attribute::ByVal, Parameter::ByVal},
    {Attribute::NoAlias, Parameter::NoAlias},
    {NotCaptured, Parameter::NoCapture},
    {Attribute::StructRet, Parameter::Sret},
    {Attribute::ReadOnly, Parameter::NoWrite},
    {Attribute::ReadNone, Parameter::NoReadWrite},
    {Attribute::ZExt, Parameter::Zext},
    {Attribute::SExt, Parameter::Sext},
};

/// Besides those above.
constexpr StringLiteral Translated[] = {
    "align", "alwaysinline", "byref", "elementtype", "noinline", "optnone",
};

constexpr StringLiteral SafeToDrop[] = {
    // Promises, without which code is only optimised less. MaxByteOffset is no
    // word for dereferenceable: it bounds accesses from the other side.
    "allocalign",
    "allockind",
    "allocptr",
    "allocsize",
    "captures",
    "dead_on_return",
    "dead_on_unwind",
    "dereferenceable",
    "dereferenceable_or_null",
    "immarg",
    "initializes",
    "memory",
    "mustprogress",
    "nocallback",
    "nocreateundeforpoison",
    "nodivergencesource",
    "nofpclass",
    "nofree",
    "nonnull",
    "norecurse",
    "noreturn",
    "nosync",
    "noundef",
    "nounwind",
    "range",
    "returned",
    "speculatable",
    "vscale_range",
    "willreturn",
    "writable",
    "writeonly",
    // Wishes about optimisation.
    "builtin",
    "cold",
    "hot",
    "inlinehint",
    "minsize",
    "nobuiltin",
    "nomerge",
    "optdebug",
    "optforfuzzing",
    "optsize",
    // What holds in SPIR-V for all functions, or for none: any function may be
    // convergent, no object lies at null, and no code can change the rounding.
    "convergent",
    "noduplicate",
    "null_pointer_is_valid",
    "strictfp",
    // Registers, stacks and tables, which are the driver's to choose.
    "alignstack",
    "fn_ret_thunk_extern",
    "hybrid_patchable",
    "inreg",
    "jumptable",
    "nest",
    "nocf_check",
    "noext",
    "noimplicitfloat",
    "nonlazybind",
    "noredzone",
    "swiftasync",
    "swifterror",
    "swiftself",
    "uwtable",
    // Requests for checks and counters, which change no correct program's
    // result.
    "disable_sanitizer_instrumentation",
    "noprofile",
    "nosanitize_bounds",
    "nosanitize_coverage",
    "safestack",
    "sanitize_address",
    "sanitize_alloc_token",
    "sanitize_hwaddress",
    "sanitize_memory",
    "sanitize_memtag",
    "sanitize_numerical_stability",
    "sanitize_realtime",
    "sanitize_realtime_blocking",
    "sanitize_thread",
    "sanitize_type",
    "shadowcallstack",
    "skipprofile",
    "speculative_load_hardening",
    "ssp",
    "sspreq",
    "sspstrong",
    // These only qualify presplitcoroutine.
    "coro_elide_safe",
    "coro_only_destroy_when_complete",
};

// Refused, because they need a say over the machine's stack: inalloca, naked,
// preallocated, presplitcoroutine and returns_twice.

} // namespace

bool isAdmitted(Attribute::AttrKind Kind) {
  StringRef Name = Attribute::getNameFromAttrKind(Kind);
  return is_contained(make_first_range(ParameterAttributes), Kind) ||
         is_contained(Translated, Name) || is_contained(SafeToDrop, Name);
}

SmallVector<Parameter, 4> parameterAttributesOf(AttributeSet Attrs) {
  SmallVector<Parameter, 4> Found;
  for (auto [Kind, Number] : ParameterAttributes)
    if (hasAttribute(Attrs, Kind))
      // Older drivers abort on NoReadWrite.
      Found.push_back(Number == Parameter::NoReadWrite ? Parameter::NoWrite
                                                       : Number);
  return Found;
}

void addParameterAttribute(AttrBuilder &Attrs, Parameter Wanted,
                           function_ref<Type *()> Pointee) {
  for (auto [Kind, Number] : ParameterAttributes) {
    if (Number != Wanted)
      continue;
    if (!Attribute::isTypeAttrKind(Kind))
      addPlainAttribute(Attrs, Kind);
    else if (Type *Known = Pointee(); Known && Known->isSized())
      Attrs.addTypeAttr(Kind, Known);
    // A result can be written through a plain pointer, but a copy needs a size.
    else if (Kind == Attribute::ByVal)
      fail("the module does not give the size of an argument that is passed by "
           "value; its producer must give it a typed pointer");
  }
  // SPIR-V allows both at once.
  if (Attrs.contains(Attribute::ReadNone))
    Attrs.removeAttribute(Attribute::ReadOnly);
}

} // namespace spirv_bridge
