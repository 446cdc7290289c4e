// What the runtime knows of a module: its kernels, what they require, and how
// to cut it down to those that a device can run.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_MODULE_MODULEINFO_H
#define SPIRV_BRIDGE_RUNTIME_MODULE_MODULEINFO_H

#include "Module/ModuleIndex.h"
#include "spirv-bridge/runtime/program.hpp"

#include <map>
#include <set>

namespace spirv_bridge::runtime::detail {

struct KernelInfo {
  std::string Name;
  spv::Id Function = 0;
  kernel_requirements Requires;
  std::vector<kernel_parameter> Parameters;
  bool UsesSharedVariables = false;

  bool needs(aspect Aspect) const;
};

/// The words to give a driver, and the specialization constants in them.
struct Image {
  std::vector<uint32_t> Words;
  std::set<uint32_t> SpecIds;
};

class ModuleInfo {
public:
  /// Throws errc::invalid for anything but a module of the Kernel model.
  explicit ModuleInfo(std::string_view Bytes);

  const std::vector<KernelInfo> &kernels() const { return Kernels; }
  /// Null when there is none of that name.
  const KernelInfo *find(const std::string &Name) const;
  /// The size in bytes of each specialization constant.
  const std::map<uint32_t, size_t> &specConstants() const { return SpecSizes; }
  /// The aspects behind all of its code and capabilities, used by a kernel or
  /// not.
  const std::set<aspect> &declaredAspects() const { return Declared; }
  unsigned addressBits() const { return Index.addressBits(); }

  Image whole() const;
  /// Only these kernels, what they reach, and the capabilities that this needs.
  /// Debug info goes, because it refers to everything.
  Image extract(const std::vector<const KernelInfo *> &Wanted) const;

private:
  void read(spv::Instruction Inst);
  void readEntryPoint(spv::Instruction Inst);
  void readExecutionMode(spv::Instruction Inst);
  void readRecord(std::string_view Text);
  void readSpecConstants();
  kernel_parameter describeParameter(spv::Id Type) const;

  ModuleIndex Index;
  std::vector<KernelInfo> Kernels;
  std::map<std::string, size_t> ByName;
  std::multimap<spv::Id, size_t> ByFunction;
  std::map<uint32_t, size_t> SpecSizes;
  std::set<aspect> Declared;
  bool HasMemoryModel = false;
};

} // namespace spirv_bridge::runtime::detail

#endif
