// What the runtime knows of a module: its kernels, what they require, and how
// to cut it down to those that a device can run.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_MODULE_MODULEINFO_H
#define SPIRV_BRIDGE_MODULE_MODULEINFO_H

#include "Module/Parameters.h"
#include "Module/Slicer.h"
#include "Module/Usage.h"

#include <map>
#include <memory>
#include <set>

namespace spirv_bridge::core {

/// A variable in global or constant memory that the host can name.
struct VariableInfo {
  spv::Id Id = 0;
  std::string Name;
  /// Where the value lies in it: a device_global may start with a pointer to
  /// the value, which has to be set before any kernel runs.
  uint64_t Offset = 0, Size = 0;
  /// With that pointer and any padding.
  uint64_t WholeSize = 0;
  /// For a device_global that is only the pointer, the size of its value.
  uint64_t ApartSize = 0;
  /// Neither kernels nor the host can write it.
  bool IsConstant = false;
  bool IsInConstantMemory = false;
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
  bool Recurses = false, HasBarrier = false, HasDeviceBarrier = false;
  /// Whether it is to run when the module is loaded, or unloaded.
  bool IsInitializer = false, IsFinalizer = false;
  std::optional<Size3> WorkGroupSizeHint;
  /// Such as "float4"; empty without one. SPIR-V does not keep a sign.
  std::string VectorTypeHint;

  bool needs(AspectId Aspect) const;
  /// As OpenCL C spells them, with spaces between them.
  std::string attributes() const;
};

/// The words to give a driver, and the specialization constants in them.
struct DriverModule {
  std::vector<uint32_t> Words;
  std::set<uint32_t> SpecIds;
};

/// The kernels that addAccessors adds. `copy` takes a buffer, and then as sizes
/// a place in the list, an offset, a count and whether to write the variable.
/// `link` sets the pointers of the variables that have one.
constexpr const char *CopyKernel = "__spirv_bridge_copy_variable",
                     *LinkKernel = "__spirv_bridge_link_variables";
void addAccessors(DriverModule &Code,
                  std::span<const VariableInfo *const> Variables,
                  unsigned AddressBits);

class ModuleInfo {
public:
  /// Throws Failure for anything but a module of the Kernel model.
  explicit ModuleInfo(std::string_view Bytes)
      : ModuleInfo(std::make_shared<const spv::Slicer>(Bytes)) {}
  explicit ModuleInfo(std::shared_ptr<const spv::Slicer> Whole);
  ModuleInfo(const ModuleInfo &) = delete;
  ModuleInfo &operator=(const ModuleInfo &) = delete;

  const spv::Index &index() const { return Index; }

  /// Without the constructors and destructors. Every kernel is built with
  /// those, so what they use and require counts as its own.
  const std::vector<KernelInfo> &kernels() const { return Kernels; }
  /// In the order in which they run.
  const std::vector<KernelInfo> &constructors() const { return Constructors; }
  const std::vector<KernelInfo> &destructors() const { return Destructors; }
  /// Null when there is none of that name.
  const KernelInfo *find(const std::string &Name) const;
  /// The size in bytes of each specialization constant.
  const std::map<uint32_t, size_t> &specConstants() const { return SpecSizes; }
  /// Those of a known size that have a name, used by a kernel or not, by id.
  const std::map<spv::Id, VariableInfo> &variables() const { return Variables; }
  /// By its name, its linkage name or its name for the host; null for none.
  const VariableInfo *findVariable(std::string_view Name) const;
  /// Whether it may be a device_global that is only the pointer, to a value
  /// whose size the module does not give.
  bool lacksValue(spv::Id Variable) const {
    return WithoutValue.contains(Variable);
  }
  /// Those that kernels can write, of the variable itself and all that its
  /// initial value leads to.
  std::vector<spv::Id> sharedVariablesBehind(spv::Id Variable) const;
  Declarations declared() const { return Uses.declared(); }
  spv::Word version() const { return Index.binary().version(); }
  /// Whether it has non-semantic instructions other than the usual ones.
  bool hasForeignNotes() const { return ForeignNotes; }
  /// The aspects behind all of its code and capabilities, used by a kernel or
  /// not.
  const std::set<AspectId> &declaredAspects() const { return Declared; }
  unsigned addressBits() const { return Index.addressBits(); }

  DriverModule whole() const;
  /// Only these kernels and variables, the constructors and destructors, what
  /// they all reach, and the capabilities that this needs.
  DriverModule extract(const std::vector<const KernelInfo *> &Wanted,
                       std::span<const VariableInfo *const> Named = {},
                       spv::Notes WithNotes = spv::Notes::Drop) const;

private:
  void read(spv::Instruction Inst);
  void readEntryPoint(spv::Instruction Inst);
  void readExecutionMode(spv::Instruction Inst);
  void readRecord(std::string_view Text);
  void readReached(KernelInfo &Kernel) const;
  void separateConstructors();
  std::optional<uint32_t> specIdOf(spv::Id Constant) const;

  // Parameters.cpp
  void readParameters(KernelInfo &Kernel) const;
  Parameter describeParameter(spv::Instruction Declared) const;
  void readArgumentTypes(std::string_view Text);

  // Variables.cpp
  void readVariable(const spv::Unit &Variable);
  void readDeviceGlobal(std::string_view Text);
  void recognizeDeviceGlobal(VariableInfo &Variable);

  const std::shared_ptr<const spv::Slicer> Parts;
  const spv::Index &Index;
  const spv::Layouts Types;
  const UsageGraph Uses;
  std::vector<KernelInfo> Kernels, Constructors, Destructors;
  std::map<std::string, size_t, std::less<>> ByName;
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
