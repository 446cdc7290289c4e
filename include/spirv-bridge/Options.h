// The options of a translation, in each direction.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_OPTIONS_H
#define SPIRV_BRIDGE_OPTIONS_H

#include <bitset>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spirv_bridge {

namespace spv {
enum class Extension : uint16_t;
} // namespace spv

/// The values are those of a module's header.
enum class Version : uint32_t {
  V1_0 = 0x10000,
  V1_1 = 0x10100,
  V1_2 = 0x10200,
  V1_3 = 0x10300,
  V1_4 = 0x10400,
  V1_5 = 0x10500,
  V1_6 = 0x10600,
};

class ExtensionSet {
public:
  /// Every extension that the translator supports.
  static ExtensionSet all();

  /// Returns false, and changes nothing, if Name is not supported.
  bool set(std::string_view Name, bool Allowed = true);
  bool contains(std::string_view Name) const;
  bool contains(spv::Extension Ext) const { return Members[unsigned(Ext)]; }
  std::vector<std::string_view> names() const;

private:
  static constexpr unsigned Capacity = 512;
  std::bitset<Capacity> Members;
};

enum class DebugInfoFormat { Legacy, OpenCL100, Shader100, Shader200 };

enum class FPContraction {
  /// Off for a kernel that has a multiply-add which may not be fused.
  AsInSource,
  Off,
  Fast,
};

enum class HWThreadQueries { Native, Portable };

/// How builtins are spelled in the IR that is read from SPIR-V.
enum class TargetEnv { OpenCL12, OpenCL20, SPIRVFriendly };

/// How builtin variables appear in SPIR-V friendly IR.
enum class BuiltinFormat { Function, Global };

struct CommonOptions {
  Version MaxVersion = Version::V1_6;
  /// Keeps attributes and metadata that SPIR-V has no words for.
  bool PreserveAuxData = false;
  /// Keeps kernel_arg_type and kernel_arg_type_qual, as strings.
  bool PreserveKernelArgTypes = false;
  /// Function pointers live in address space 9, CodeSectionINTEL.
  bool FunctionPointerAddressSpace = false;
  /// Receives each warning; without it they are dropped.
  std::function<void(std::string_view)> OnWarning;

  void warn(std::string_view Message) const {
    if (OnWarning)
      OnWarning(Message);
  }
};

/// LLVM IR to SPIR-V.
struct WriteOptions : CommonOptions {
  ExtensionSet Extensions;
  /// A hint raises the module's version no further than this, or MaxVersion.
  /// GPU drivers that are still in use refuse what is above the default.
  Version MaxVersionForHints = Version::V1_4;
  DebugInfoFormat DebugInfo = DebugInfoFormat::OpenCL100;
  FPContraction Contraction = FPContraction::AsInSource;
  HWThreadQueries HWThreads = HWThreadQueries::Native;
  /// An intrinsic that has no translation becomes an imported function if its
  /// name starts with one of these. The empty prefix admits all.
  std::vector<std::string> UnknownIntrinsicPrefixes;
  /// Writes each kernel's device requirements into the module.
  bool RecordRequirements = true;
  bool PromoteAllocas = false;
  /// Admits DWARF operations that OpenCL.DebugInfo.100 does not list.
  bool AllowExtraDIExpressions = false;
  /// llvm.fmuladd becomes OpenCL's mad rather than a multiply and an add.
  bool FMulAddAsMad = true;
  /// If false, intrinsics that core instructions can do avoid OpenCL.std.
  bool IntrinsicsUseOpenCLStd = true;
  /// Checks that the rewrites leave valid IR, and only what SPIR-V can say.
  bool VerifyPasses = false;

  bool allows(spv::Extension Ext) const { return Extensions.contains(Ext); }
  bool allows(Version Wanted) const { return Wanted <= MaxVersion; }
};

/// SPIR-V to LLVM IR.
struct ReadOptions : CommonOptions {
  ExtensionSet Extensions = ExtensionSet::all();
  TargetEnv Env = TargetEnv::OpenCL12;
  BuiltinFormat Builtins = BuiltinFormat::Function;
  /// A fence keeps its order and scope, as in OpenCL 2.0, also for OpenCL 1.2.
  bool OpenCL20Fences = false;
  /// Adds kernel_arg_name metadata.
  bool KernelArgNames = false;
  /// The bits of a new value for each SpecId.
  std::map<uint32_t, uint64_t> SpecConstants;
  /// Reads only these kernels and what they reach; empty reads everything.
  std::vector<std::string> EntryPoints;
  /// The number to write for each of SPIR's address spaces that is to change.
  std::map<unsigned, unsigned> AddressSpaceMap;
  /// The address space of functions, if not the usual one.
  std::optional<unsigned> FunctionAddressSpace;
  /// The target triple to write, if not SPIR's.
  std::string TargetTriple;
};

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_OPTIONS_H
