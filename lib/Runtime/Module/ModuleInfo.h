// What the runtime knows of a module: its kernels, what they require, and how
// to cut it down to those that a device can run.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_MODULE_MODULEINFO_H
#define SPIRV_BRIDGE_RUNTIME_MODULE_MODULEINFO_H

#include "Module/ModuleIndex.h"
#include "Module/Parameters.h"

#include <map>
#include <set>

namespace spirv_bridge::core {

/// A variable that kernels can write and the host can name.
struct VariableInfo {
  spv::Id Id = 0;
  std::string Name;
  /// Where the value lies in it: a device_global may start with a pointer to
  /// the value, which has to be set before any kernel runs.
  uint64_t Offset = 0, Size = 0;
};

struct KernelInfo {
  std::string Name;
  spv::Id Function = 0;
  Requirements Requires;
  std::vector<Parameter> Parameters;
  Declarations Uses;
  std::vector<std::string_view> Imports;
  std::set<uint32_t> SpecIds;
  std::vector<spv::Id> SharedVariables;
  /// Of one work-item, before any optimisation.
  uint64_t PrivateMemory = 0;
  bool Recurses = false, HasBarrier = false;

  bool needs(AspectId Aspect) const;
};

/// The words to give a driver, and the specialization constants in them.
struct Image {
  std::vector<uint32_t> Words;
  std::set<uint32_t> SpecIds;
};

/// The kernels that addAccessors adds. `copy` takes a buffer, and then as sizes
/// a place in the list, an offset, a count and whether to write the variable.
/// `link` sets the pointers of the variables that have one.
constexpr const char *CopyKernel = "__spirv_bridge_copy_variable",
                     *LinkKernel = "__spirv_bridge_link_variables";
void addAccessors(Image &Code, std::span<const VariableInfo *const> Variables,
                  unsigned AddressBits);

class ModuleInfo {
public:
  /// Throws Failure for anything but a module of the Kernel model.
  explicit ModuleInfo(std::string_view Bytes);

  const std::vector<KernelInfo> &kernels() const { return Kernels; }
  /// Null when there is none of that name.
  const KernelInfo *find(const std::string &Name) const;
  /// The size in bytes of each specialization constant.
  const std::map<uint32_t, size_t> &specConstants() const { return SpecSizes; }
  /// Those of a known size that have a name, by id.
  const std::map<spv::Id, VariableInfo> &variables() const { return Variables; }
  /// By its name, its linkage name or its name for the host; null for none.
  const VariableInfo *findVariable(std::string_view Name) const;
  /// Whether it is a device_global with no value for its pointer to point to.
  bool lacksValue(spv::Id Variable) const {
    return WithoutValue.contains(Variable);
  }
  Declarations declared() const { return Index.declared(); }
  spv::Word version() const { return Index.binary().version(); }
  /// Whether it has non-semantic instructions other than the usual ones.
  bool hasForeignNotes() const { return ForeignNotes; }
  /// The aspects behind all of its code and capabilities, used by a kernel or
  /// not.
  const std::set<AspectId> &declaredAspects() const { return Declared; }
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
  void readDeviceGlobal(std::string_view Text);
  void recognizeDeviceGlobal(VariableInfo &Variable);
  void readDefinitions();
  void readReached(KernelInfo &Kernel, uint32_t Unit) const;
  Parameter describeParameter(spv::Id Type) const;

  ModuleIndex Index;
  std::vector<KernelInfo> Kernels;
  std::map<std::string, size_t> ByName;
  std::multimap<spv::Id, size_t> ByFunction;
  std::map<uint32_t, size_t> SpecSizes;
  std::set<AspectId> Declared;
  std::map<spv::Id, VariableInfo> Variables;
  std::map<std::string_view, spv::Id> VariableNames;
  std::set<spv::Id> WithoutValue;
  bool HasMemoryModel = false, ForeignNotes = false, MayBeSYCL = false;
};

} // namespace spirv_bridge::core

#endif
