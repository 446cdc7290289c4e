// Recognises the tokens of SPV_INTEL_hw_thread_queries in a binary.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_TOOLS_HWTHREADTOKENS_H
#define SPIRV_BRIDGE_TOOLS_HWTHREADTOKENS_H

#include "Binary/BinaryModule.h"

#include "llvm/ADT/StringRef.h"

namespace spirv_bridge {

inline bool isHWThreadCapability(spv::Instruction Inst) {
  return Inst.opcode() == spv::Op::Capability &&
         spv::Capability(Inst[1]) == spv::Capability::HWThreadQueryINTEL;
}

inline bool isHWThreadExtension(spv::Instruction Inst) {
  return Inst.opcode() == spv::Op::Extension &&
         Inst.string(1) ==
             spv::nameOf(spv::Extension::SPV_INTEL_hw_thread_queries);
}

inline bool isHWThreadDecoration(spv::Instruction Inst) {
  return Inst.opcode() == spv::Op::Decorate &&
         spv::Decoration(Inst[2]) == spv::Decoration::BuiltIn &&
         spv::BuiltIn(Inst[3]) >= spv::BuiltIn::SubDeviceIDINTEL &&
         spv::BuiltIn(Inst[3]) <= spv::BuiltIn::MaxHWThreadIDPerSubDeviceINTEL;
}

/// Revision 1's local id has the global id's token; only its name differs.
/// Returns the variable that Inst gives that name, or 0.
inline spv::Id namedLocalHWThreadId(spv::Instruction Inst) {
  bool IsLinkage =
      Inst.opcode() == spv::Op::Decorate &&
      spv::Decoration(Inst[2]) == spv::Decoration::LinkageAttributes;
  if (!IsLinkage && Inst.opcode() != spv::Op::Name)
    return 0;
  llvm::StringRef Name = Inst.string(IsLinkage ? 3 : 2);
  return Name.contains("__spirv_BuiltInHWThreadIDINTEL") ? Inst[1] : 0;
}

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_TOOLS_HWTHREADTOKENS_H
