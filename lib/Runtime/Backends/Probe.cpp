// Finds out whether a driver has the hardware-thread queries, by having it
// build a kernel that stores one.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/Backend.h"
#include "Module/Encoder.h"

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
  spv::Encoder Code;
  Code.Words = {spv::MagicNumber, 0x10000, 0, Bound, 0};
  for (const auto Needed :
       {spv::Capability::Addresses, spv::Capability::Linkage,
        spv::Capability::Kernel, spv::Capability::HWThreadQueryINTEL})
    Code.write(Op::Capability, Needed);
  Code.write(Op::Extension, ExtensionName);
  Code.write(Op::MemoryModel,
             AddressBits == 32 ? spv::AddressingModel::Physical32
                               : spv::AddressingModel::Physical64,
             spv::MemoryModel::OpenCL);
  Code.write(Op::EntryPoint, spv::ExecutionModel::Kernel, Kernel, KernelName,
             Variable);
  Code.write(Op::Decorate, Variable, spv::Decoration::BuiltIn, Query);
  Code.write(Op::Decorate, Variable, spv::Decoration::Constant);
  Code.write(Op::Decorate, Variable, spv::Decoration::LinkageAttributes,
             "__spirv_BuiltIn" + spv::nameOf(Query), spv::LinkageType::Import);
  Code.write(Op::TypeVoid, Void);
  Code.write(Op::TypeInt, Int, 32, 0);
  Code.write(Op::TypePointer, InputPointer, StorageClass::Input, Int);
  Code.write(Op::TypePointer, GlobalPointer, StorageClass::CrossWorkgroup, Int);
  Code.write(Op::TypeFunction, Signature, Void, GlobalPointer);
  Code.write(Op::Variable, InputPointer, Variable, StorageClass::Input);
  Code.write(Op::Function, Void, Kernel, 0, Signature);
  Code.write(Op::FunctionParameter, GlobalPointer, Out);
  Code.write(Op::Label, Block);
  Code.write(Op::Load, Int, Value, Variable);
  Code.write(Op::Store, Out, Value);
  Code.write(Op::Return);
  Code.write(Op::FunctionEnd);
  return Code.Words;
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
