// The options class that programs written for the Khronos translator's library
// use, over spirv-bridge's own options.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_LLVMSPIRVOPTS_H
#define SPIRV_BRIDGE_LLVMSPIRVOPTS_H

#include "../spirv-bridge/Options.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <map>
#include <optional>

namespace SPIRV {

enum class VersionNumber : uint32_t {
  SPIRV_1_0 = uint32_t(spirv_bridge::Version::V1_0),
  SPIRV_1_1 = uint32_t(spirv_bridge::Version::V1_1),
  SPIRV_1_2 = uint32_t(spirv_bridge::Version::V1_2),
  SPIRV_1_3 = uint32_t(spirv_bridge::Version::V1_3),
  SPIRV_1_4 = uint32_t(spirv_bridge::Version::V1_4),
  SPIRV_1_5 = uint32_t(spirv_bridge::Version::V1_5),
  SPIRV_1_6 = uint32_t(spirv_bridge::Version::V1_6),
  MinimumVersion = SPIRV_1_0,
  MaximumVersion = SPIRV_1_6,
};

enum class ExtensionID : uint32_t {
#define EXT(Name) Name,
#include "LLVMSPIRVExtensions.inc"
#undef EXT
};

// These follow the order of their counterparts in Options.h.
enum class BIsRepresentation { OpenCL12, OpenCL20, SPIRVFriendlyIR };
enum class BuiltinFormat { Function, Global };
enum class FPContractMode { On, Off, Fast };
enum class DebugInfoEIS {
  SPIRV_Debug,
  OpenCL_DebugInfo_100,
  NonSemantic_Shader_DebugInfo_100,
  NonSemantic_Shader_DebugInfo_200,
};

enum class SPIRVDbgErrorHandlingKinds { Abort, Exit, Ignore };

/// The number to write for each of SPIR's address spaces.
using AddrSpaceMap = std::array<uint32_t, 10>;

/// By default no extension is allowed, in either direction.
class TranslatorOpts {
public:
  using ExtensionsStatusMap = std::map<ExtensionID, std::optional<bool>>;
  using ArgList = llvm::SmallVector<llvm::StringRef, 4>;

  TranslatorOpts() { Read.Extensions = Write.Extensions; }
  TranslatorOpts(VersionNumber Max, const ExtensionsStatusMap &Extensions = {});

  VersionNumber getMaxVersion() const {
    return VersionNumber(Write.MaxVersion);
  }
  bool isAllowedToUseVersion(VersionNumber Wanted) const {
    return Wanted <= getMaxVersion();
  }

  bool isAllowedToUseExtension(ExtensionID Extension) const;
  void setAllowedToUseExtension(ExtensionID Extension, bool Allowed = true);
  void enableAllExtensions() {
    Read.Extensions = Write.Extensions = spirv_bridge::ExtensionSet::all();
  }

  /// Whatever is asked for, an error is returned and the process goes on.
  void setErrorHandlingKind(SPIRVDbgErrorHandlingKinds) {}

  void setPreserveAuxData(bool On) {
    Read.PreserveAuxData = Write.PreserveAuxData = On;
  }
  void setPreserveOCLKernelArgTypeMetadataThroughString(bool On) {
    Read.PreserveKernelArgTypes = Write.PreserveKernelArgTypes = On;
  }
  void setEmitFunctionPtrAddrSpace(bool On) {
    Read.FunctionPointerAddressSpace = Write.FunctionPointerAddressSpace = On;
  }

  void setMemToRegEnabled(bool On) { Write.PromoteAllocas = On; }
  void setAllowExtraDIExpressionsEnabled(bool On) {
    Write.AllowExtraDIExpressions = On;
  }
  void setReplaceLLVMFmulAddWithOpenCLMad(bool On) { Write.FMulAddAsMad = On; }
  void setSPIRVAllowUnknownIntrinsics(const ArgList &Prefixes) {
    Write.UnknownIntrinsicPrefixes = {Prefixes.begin(), Prefixes.end()};
  }
  void setFPContractMode(FPContractMode Mode) {
    Write.Contraction = spirv_bridge::FPContraction(Mode);
  }
  void setDebugInfoEIS(DebugInfoEIS Set) {
    Write.DebugInfo = spirv_bridge::DebugInfoFormat(Set);
  }

  void setDesiredBIsRepresentation(BIsRepresentation Spelling) {
    Read.Env = spirv_bridge::TargetEnv(Spelling);
  }
  BIsRepresentation getDesiredBIsRepresentation() const {
    return BIsRepresentation(Read.Env);
  }
  void setBuiltinFormat(BuiltinFormat Format) {
    Read.Builtins = spirv_bridge::BuiltinFormat(Format);
  }
  void setGenKernelArgNameMDEnabled(bool On) { Read.KernelArgNames = On; }
  void enableGenArgNameMD() { Read.KernelArgNames = true; }
  void setSpecConst(uint32_t SpecId, uint64_t Bits) {
    Read.SpecConstants[SpecId] = Bits;
  }
  void setAddrSpaceMap(const AddrSpaceMap &Map) {
    Read.AddressSpaceMap.clear();
    for (unsigned Space = 0; Space < Map.size(); ++Space)
      if (Map[Space] != Space)
        Read.AddressSpaceMap[Space] = Map[Space];
  }
  void setFunctionProgramAddrSpace(uint32_t Space) {
    Read.FunctionAddressSpace = Space;
  }

  /// For what only spirv-bridge has, such as warnings.
  spirv_bridge::WriteOptions Write;
  spirv_bridge::ReadOptions Read;
};

} // namespace SPIRV

#endif // SPIRV_BRIDGE_LLVMSPIRVOPTS_H
