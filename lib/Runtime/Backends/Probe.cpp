// Finds out whether a driver has the hardware-thread queries, by having it
// build a kernel that stores one.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/Backend.h"
#include "Module/Assembler.h"

namespace spirv_bridge::core {
namespace {

using spv::Op;
using spv::Word;

constexpr std::string_view ExtensionName = "SPV_INTEL_hw_thread_queries";
constexpr const char *KernelName = "probe";
/// An id is a bit field of a hardware register, so it can exceed the number of
/// threads. Intel's compiler takes at most 15 bits for it.
constexpr size_t ProbedSlots = size_t(1) << 16;

std::vector<Word> probeModule(spv::BuiltIn Query, unsigned AddressBits) {
  enum : Word {
    Void = 1,
    Int,
    InputPointer,
    GlobalPointer,
    Signature,
    Variable,
    Kernel,
    Out,
    Block,
    Value,
    Bound
  };
  using spv::StorageClass;
  Assembler Emit{{spv::MagicNumber, 0x10000, 0, Bound, 0}};
  for (const auto Needed :
       {spv::Capability::Addresses, spv::Capability::Linkage,
        spv::Capability::Kernel, spv::Capability::HWThreadQueryINTEL})
    Emit(Op::Capability, Needed);
  Emit(Op::Extension, ExtensionName);
  Emit(Op::MemoryModel,
       AddressBits == 32 ? spv::AddressingModel::Physical32
                         : spv::AddressingModel::Physical64,
       spv::MemoryModel::OpenCL);
  Emit(Op::EntryPoint, spv::ExecutionModel::Kernel, Kernel, KernelName,
       Variable);
  Emit(Op::Decorate, Variable, spv::Decoration::BuiltIn, Query);
  Emit(Op::Decorate, Variable, spv::Decoration::Constant);
  Emit(Op::Decorate, Variable, spv::Decoration::LinkageAttributes,
       "__spirv_BuiltIn" + spv::nameOf(Query), spv::LinkageType::Import);
  Emit(Op::TypeVoid, Void);
  Emit(Op::TypeInt, Int, 32, 0);
  Emit(Op::TypePointer, InputPointer, StorageClass::Input, Int);
  Emit(Op::TypePointer, GlobalPointer, StorageClass::CrossWorkgroup, Int);
  Emit(Op::TypeFunction, Signature, Void, GlobalPointer);
  Emit(Op::Variable, InputPointer, Variable, StorageClass::Input);
  Emit(Op::Function, Void, Kernel, 0, Signature);
  Emit(Op::FunctionParameter, GlobalPointer, Out);
  Emit(Op::Label, Block);
  Emit(Op::Load, Int, Value, Variable);
  Emit(Op::Store, Out, Value);
  Emit(Op::Return);
  Emit(Op::FunctionEnd);
  return Emit.Words;
}

bool builds(NativeDevice &Device, spv::BuiltIn Query) {
  try {
    Device.build(probeModule(Query, Device.facts().AddressBits), {}, "")
        ->createKernel(KernelName);
    return true;
  } catch (const Error &) {
    return false;
  }
}

} // namespace

HWThreadFacts NativeDevice::findHWThreads() {
  // Some drivers end the process on an extension that they do not know, so only
  // those that may have it are tried.
  const bool Likely =
      Facts.isIntelGPU() || supportsExtension(ExtensionName) == Support::Yes;
  if (!Likely || !Facts.TakesSPIRV ||
      !builds(*this, spv::BuiltIn::GlobalHWThreadIDINTEL))
    return {};
  HWThreadFacts Found{{AspectId::ext_spirv_bridge_hw_thread_queries},
                      ProbedSlots};
  if (builds(*this, spv::BuiltIn::MaxHWThreadIDPerSubDeviceINTEL))
    Found.Aspects.insert(AspectId::ext_spirv_bridge_hw_thread_max_query);
  return Found;
}

} // namespace spirv_bridge::core
