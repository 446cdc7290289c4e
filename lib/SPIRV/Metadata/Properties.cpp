// Decorations of functions, parameters and variables that IR spells with a name
// of their own: those of FPGAs, of vector compute and of function pointers.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Metadata/Topics.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using Kind = spv::Decoration;

constexpr NamedSetting FunctionMetadata[] = {
    {Kind::StallEnableINTEL, "stall_enable", Form::Switch},
    {Kind::StallFreeINTEL, "stall_free", Form::Switch},
    {Kind::FuseLoopsInFunctionINTEL, "loop_fuse", Form::Integers},
    {Kind::InitiationIntervalINTEL, "initiation_interval", Form::NonZero},
    {Kind::MaxConcurrencyINTEL, "max_concurrency", Form::Integers},
    {Kind::PipelineEnableINTEL, "pipeline_kernel", Form::Integers},
};

constexpr NamedSetting FunctionAttributes[] = {
    {Kind::ReferencedIndirectlyINTEL, "referenced-indirectly", Form::Marker},
    {Kind::StackCallINTEL, "VCStackCall", Form::Marker},
    {Kind::VectorComputeFunctionINTEL, "VCFunction", Form::Marker},
    {Kind::SIMTCallINTEL, "VCSIMTCall", Form::Integers},
    {Kind::VectorComputeCallableFunctionINTEL, "VCCallable", Form::Marker},
};

/// The value is the number of pointers above the vector.
constexpr NamedSetting SingleElementVector = {Kind::SingleElementVectorINTEL,
                                              "VCSingleElementVector",
                                              Form::OptionalInteger};

constexpr NamedSetting ParameterAttributes[] = {
    {Kind::FuncParamIOKindINTEL, "VCArgumentIOKind", Form::Integers},
    {Kind::MediaBlockIOINTEL, "VCMediaBlockIO", Form::Marker},
    SingleElementVector,
};

constexpr NamedSetting VariableMetadata[] = {
    {Kind::IOPipeStorageINTEL, "io_pipe_id", Form::Integers},
};

constexpr NamedSetting VectorComputeVariableAttributes[] = {
    {Kind::VectorComputeVariableINTEL, "VCGlobalVariable", Form::Marker},
    {Kind::GlobalVariableOffsetINTEL, "VCByteOffset", Form::Integers},
    {Kind::Volatile, "VCVolatile", Form::Marker},
    SingleElementVector,
};

// The two operands of MathOpDSPModeINTEL.
constexpr StringLiteral PreferDSP = "prefer_dsp";
constexpr StringLiteral PropagateDSP = "propagate_dsp_preference";

void collectDSPMode(const Function &F, Settings &To) {
  const MDNode *Mode = F.hasMetadata() ? F.getMetadata(PreferDSP) : nullptr;
  if (!Mode || !integerAt(*Mode, 0))
    return;
  const MDNode *Propagate = F.getMetadata(PropagateDSP);
  bool Propagates = Propagate && integerAt(*Propagate, 0).value_or(0);
  To.push_back(
      {Kind::MathOpDSPModeINTEL, {Word(*integerAt(*Mode, 0)), Propagates}});
}

void readDSPMode(Function &F, const Decoration &Mode) {
  F.setMetadata(PreferDSP, wordsMetadata(F.getContext(), {Mode[0]}));
  if (Mode[1])
    F.setMetadata(PropagateDSP, wordsMetadata(F.getContext(), {Mode[1]}));
}

void readMetadata(Reader &R, Id Target, ArrayRef<NamedSetting> Table,
                  GlobalObject &Object) {
  for (const NamedSetting &Row : Table)
    if (const Decoration *Found = R.decoration(Target, Kind(Row.Number)))
      Object.setMetadata(Row.Name,
                         toMetadata(Object.getContext(), Row, Found->Operands));
}

void readAttributes(Reader &R, Id Target, ArrayRef<NamedSetting> Table,
                    function_ref<void(Attribute)> Add) {
  for (const NamedSetting &Row : Table)
    if (const Decoration *Found = R.decoration(Target, Kind(Row.Number)))
      Add(toAttribute(R.M.getContext(), Row, Found->Operands));
}

} // namespace

void writeProperties(Writer &W, const GlobalVariable &GV, Id Variable) {
  Settings Found;
  collectMetadata(GV, VariableMetadata, Found);
  if (W.Opts.allows(spv::Extension::SPV_INTEL_vector_compute))
    collectAttributes(GV.getAttributes(), VectorComputeVariableAttributes, GV,
                      Found);
  decorateIfAllowed(W.B, Variable, Found);
}

void writeProperties(Writer &W, const Function &F, Id Function,
                     ArrayRef<Id> Params) {
  AttributeList Attributes = F.getAttributes();
  Settings Found;
  collectAttributes(Attributes.getFnAttrs(), FunctionAttributes, F, Found);
  collectMetadata(F, FunctionMetadata, Found);
  collectDSPMode(F, Found);
  collectFloatDecorations(F, Found);
  collectAttributes(Attributes.getRetAttrs(), SingleElementVector, F, Found);
  decorateIfAllowed(W.B, Function, Found);
  if (!W.Opts.allows(spv::Extension::SPV_INTEL_vector_compute))
    return;

  if (F.hasFnAttribute("VCCallable") &&
      W.B.allows(spv::Capability::FastCompositeINTEL))
    W.B.require(spv::Capability::FastCompositeINTEL);
  for (auto [Index, Param] : enumerate(Params)) {
    Found.clear();
    collectAttributes(Attributes.getParamAttrs(Index), ParameterAttributes, F,
                      Found);
    decorateIfAllowed(W.B, Param, Found);
  }
}

void readProperties(Reader &R, GlobalVariable &GV, Id Variable) {
  readMetadata(R, Variable, VariableMetadata, GV);
  if (R.decoration(Variable, Kind::VectorComputeVariableINTEL))
    readAttributes(
        R, Variable, VectorComputeVariableAttributes, [&](Attribute Attr) {
          GV.addAttribute(Attr.getKindAsString(), Attr.getValueAsString());
        });
}

void readProperties(Reader &R, Function &F, Id Function, ArrayRef<Id> Params) {
  if (R.declares(spv::Capability::VectorComputeINTEL))
    for (auto [Arg, Param] : zip(F.args(), Params))
      readAttributes(R, Param, ParameterAttributes,
                     [&](Attribute Attr) { Arg.addAttr(Attr); });

  ArrayRef<Decoration> All = R.decorations(Function);
  if (all_of(All, [](const Decoration &Each) {
        return Each.Kind == Kind::LinkageAttributes;
      }))
    return;
  readMetadata(R, Function, FunctionMetadata, F);
  if (const Decoration *Mode = R.decoration(Function, Kind::MathOpDSPModeINTEL))
    readDSPMode(F, *Mode);
  readAttributes(R, Function, FunctionAttributes,
                 [&](Attribute Attr) { F.addFnAttr(Attr); });
  readAttributes(R, Function, SingleElementVector,
                 [&](Attribute Attr) { F.addRetAttr(Attr); });
  readFloatDecorations(F, All);
}

} // namespace spirv_bridge
