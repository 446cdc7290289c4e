// The lists. Other masks, such as image operands, need none: they are arguments
// of `__spirv_` calls, and so stay whole.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/Treatments.h"
#include "Support/Failure.h"

#include "llvm/ADT/ArrayRef.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

template <typename T> using List = std::type_identity_t<ArrayRef<T>>;

template <typename T>
Treatment classify(T Value, List<T> Essential, List<T> Hints, List<T> Refused) {
  if (is_contained(Essential, Value))
    return Treatment::Essential;
  if (is_contained(Hints, Value))
    return Treatment::Hint;
  return is_contained(Refused, Value) ? Treatment::Refused
                                      : Treatment::Unlisted;
}

Treatment treatmentOf(spv::Decoration Value) {
  using enum spv::Decoration;
  static constexpr spv::Decoration Essential[] = {
      // Values, layout and symbols.
      BuiltIn, ConditionalINTEL, CPacked, FPRoundingMode, FuncParamAttr,
      LinkageAttributes, SaturatedConversion,
      SaturatedToLargestFloat8NormalConversionEXT, SpecId, Volatile,
      // Calls through pointers, and assembly.
      ArgumentAttributeINTEL, ClobberINTEL, SideEffectsINTEL,
      // The floating-point environment of a function.
      FunctionDenormModeINTEL, FunctionFloatingPointModeINTEL,
      FunctionRoundingModeINTEL,
      // How the host or a peripheral reaches a variable.
      HostAccessINTEL, ImplementInCSRINTEL, ImplementInRegisterMapINTEL,
      InitModeINTEL, IOPipeStorageINTEL, LegacyHostAccessINTEL,
      LegacyInitModeINTEL};
  static constexpr spv::Decoration Hints[] = {
      // Promises and permissions.
      AliasScopeINTEL, Alignment, AlignmentId, Constant, FPFastMathMode,
      FPMaxErrorDecorationINTEL, MaxByteOffset, MaxByteOffsetId, NoAliasINTEL,
      NonReadable, NonWritable, NoSignedWrap, NoUnsignedWrap, RelaxedPrecision,
      Restrict, RuntimeAlignedINTEL, Uniform, UniformId,
      // What holds in IR, or in OpenCL's memory model, without being said.
      Aliased, Coherent, NoContraction, NonUniform, ReferencedIndirectlyINTEL,
      // Notes for tools.
      CounterBuffer, UserSemantic,
      // What only a graphics API reads.
      Binding, Block, BufferBlock, Centroid, Component, DescriptorSet, Flat,
      Index, InputAttachmentIndex, Invariant, Location, NoPerspective, Patch,
      Sample, Stream, XfbBuffer, XfbStride,
      // The conventions of vector compute. Without them a function is an
      // ordinary one, and means what its IR says.
      FuncParamIOKindINTEL, GlobalVariableOffsetINTEL, MediaBlockIOINTEL,
      SIMTCallINTEL, SingleElementVectorINTEL, StackCallINTEL,
      VectorComputeCallableFunctionINTEL, VectorComputeFunctionINTEL,
      VectorComputeVariableINTEL,
      // Caches.
      CacheControlLoadINTEL, CacheControlStoreINTEL,
      // The hardware that an FPGA compiler builds.
      BankBitsINTEL, BankwidthINTEL, BufferLocationINTEL, BurstCoalesceINTEL,
      CacheSizeINTEL, ConduitKernelArgumentINTEL, DontStaticallyCoalesceINTEL,
      DoublepumpINTEL, ForcePow2DepthINTEL, FuseLoopsInFunctionINTEL,
      InitiationIntervalINTEL, LatencyControlConstraintINTEL,
      LatencyControlLabelINTEL, MathOpDSPModeINTEL, MaxConcurrencyINTEL,
      MaxPrivateCopiesINTEL, MaxReplicatesINTEL, MemoryINTEL, MergeINTEL,
      MMHostInterfaceAddressWidthINTEL, MMHostInterfaceDataWidthINTEL,
      MMHostInterfaceLatencyINTEL, MMHostInterfaceMaxBurstINTEL,
      MMHostInterfaceReadWriteModeINTEL, MMHostInterfaceWaitRequestINTEL,
      NumbanksINTEL, PipelineEnableINTEL, PrefetchINTEL, RegisterINTEL,
      RegisterMapKernelArgumentINTEL, SimpleDualPortINTEL, SinglepumpINTEL,
      StableKernelArgumentINTEL, StallEnableINTEL, StallFreeINTEL,
      StridesizeINTEL, TrueDualPortINTEL, WordsizeINTEL};
  static constexpr spv::Decoration Refused[] = {
      // IR lays out a type by its data layout alone.
      ArrayStride, ColMajor, MatrixStride, Offset, RowMajor};
  return classify(Value, Essential, Hints, Refused);
}

Treatment treatmentOf(spv::ExecutionMode Value) {
  using enum spv::ExecutionMode;
  static constexpr spv::ExecutionMode Essential[] = {
      // How the kernel is launched.
      FastCompositeKernelINTEL, Finalizer, Initializer, LocalSize, LocalSizeId,
      NamedBarrierCountINTEL, NamedSubgroupSizeINTEL,
      SharedLocalMemorySizeINTEL, SubgroupSize, SubgroupsPerWorkgroup,
      SubgroupsPerWorkgroupId,
      // Its floating-point environment.
      ContractionOff, DenormFlushToZero, DenormPreserve,
      FloatingPointModeALTINTEL, RoundingModeRTNINTEL, RoundingModeRTPINTEL,
      RoundingModeRTZ};
  static constexpr spv::ExecutionMode Hints[] = {
      // Promises, permissions and wishes.
      ArithmeticPoisonKHR, FPFastMathDefault, LocalSizeHint, LocalSizeHintId,
      MaximumRegistersIdINTEL, MaximumRegistersINTEL, MaxWorkDimINTEL,
      MaxWorkgroupSizeINTEL, NamedMaximumRegistersINTEL, NoGlobalOffsetINTEL,
      VecTypeHint,
      // What holds for a kernel without being said.
      FloatingPointModeIEEEINTEL, RoundingModeRTE, SignedZeroInfNanPreserve,
      // The hardware that an FPGA compiler builds.
      NumSIMDWorkitemsINTEL, RegisterMapInterfaceINTEL,
      SchedulerTargetFmaxMhzINTEL, StreamingInterfaceINTEL};
  return classify(Value, Essential, Hints, {});
}

Treatment treatmentOf(spv::FunctionParameterAttribute Value) {
  using enum spv::FunctionParameterAttribute;
  static constexpr spv::FunctionParameterAttribute Essential[] = {ByVal, Sext,
                                                                  Sret, Zext};
  static constexpr spv::FunctionParameterAttribute Hints[] = {
      NoAlias, NoCapture, NoReadWrite, NoWrite, RuntimeAlignedINTEL};
  return classify(Value, Essential, Hints, {});
}

Treatment treatmentOf(spv::FunctionControl Value) {
  using enum spv::FunctionControl;
  static constexpr spv::FunctionControl Hints[] = {Const, DontInline, Inline,
                                                   OptNoneEXT, Pure};
  return classify(Value, {}, Hints, {});
}

Treatment treatmentOf(spv::SelectionControl Value) {
  using enum spv::SelectionControl;
  static constexpr spv::SelectionControl Hints[] = {DontFlatten, Flatten};
  return classify(Value, {}, Hints, {});
}

Treatment treatmentOf(spv::LoopControl Value) {
  using enum spv::LoopControl;
  static constexpr spv::LoopControl Hints[] = {DependencyArrayINTEL,
                                               DependencyInfinite,
                                               DependencyLength,
                                               DontUnroll,
                                               InitiationIntervalINTEL,
                                               IterationMultiple,
                                               LoopCoalesceINTEL,
                                               LoopCountINTEL,
                                               MaxConcurrencyINTEL,
                                               MaxInterleavingINTEL,
                                               MaxIterations,
                                               MaxReinvocationDelayINTEL,
                                               MinIterations,
                                               NoFusionINTEL,
                                               PartialCount,
                                               PeelCount,
                                               PipelineEnableINTEL,
                                               SpeculatedIterationsINTEL,
                                               Unroll};
  return classify(Value, {}, Hints, {});
}

Treatment treatmentOf(spv::FPFastMathMode Value) {
  using enum spv::FPFastMathMode;
  static constexpr spv::FPFastMathMode Hints[] = {
      AllowContract, AllowReassoc, AllowRecip, AllowTransform,
      Fast,          NotInf,       NotNaN,     NSZ};
  return classify(Value, {}, Hints, {});
}

Treatment treatmentOf(spv::MemoryAccess Value) {
  using enum spv::MemoryAccess;
  static constexpr spv::MemoryAccess Essential[] = {Volatile};
  static constexpr spv::MemoryAccess Hints[] = {AliasScopeINTELMask, Aligned,
                                                NoAliasINTELMask, Nontemporal};
  static constexpr spv::MemoryAccess Refused[] = {
      // These belong to Vulkan's memory model.
      MakePointerAvailable, MakePointerVisible, NonPrivatePointer};
  return classify(Value, Essential, Hints, Refused);
}

void checkToken(spv::OperandKind Kind, spv::Word Value) {
  Treatment Found = spirv_bridge::treatmentOf(Kind, Value);
  if (Found == Treatment::Refused || Found == Treatment::Unlisted)
    fail(StringRef(nameOf(Kind)) + " " + nameOf(Kind, Value) +
         (Found == Treatment::Refused ? " has no meaning that IR can keep"
                                      : " is not known for kernels"));
}

} // namespace

Treatment treatmentOf(spv::OperandKind Kind, spv::Word Value) {
  switch (Kind) {
  case spv::OperandKind::Decoration:
    return treatmentOf(spv::Decoration(Value));
  case spv::OperandKind::ExecutionMode:
    return treatmentOf(spv::ExecutionMode(Value));
  case spv::OperandKind::FPFastMathMode:
    return treatmentOf(spv::FPFastMathMode(Value));
  case spv::OperandKind::FunctionControl:
    return treatmentOf(spv::FunctionControl(Value));
  case spv::OperandKind::FunctionParameterAttribute:
    return treatmentOf(spv::FunctionParameterAttribute(Value));
  case spv::OperandKind::LoopControl:
    return treatmentOf(spv::LoopControl(Value));
  case spv::OperandKind::MemoryAccess:
    return treatmentOf(spv::MemoryAccess(Value));
  case spv::OperandKind::SelectionControl:
    return treatmentOf(spv::SelectionControl(Value));
  default:
    llvm_unreachable("this kind has no lists");
  }
}

void checkTreatment(spv::OperandKind Kind, spv::Word Value) {
  if (categoryOf(Kind) != spv::Category::BitEnum)
    return checkToken(Kind, Value);
  for (; Value; Value &= Value - 1)
    checkToken(Kind, Value & -Value);
}

} // namespace spirv_bridge
