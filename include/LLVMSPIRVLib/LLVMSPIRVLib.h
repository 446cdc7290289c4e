// The functions that programs written for the Khronos translator's library
// call. One that returns false leaves the cause in Error. The overloads without
// options allow every extension.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_LLVMSPIRVLIB_H
#define SPIRV_BRIDGE_LLVMSPIRVLIB_H

#include "LLVMSPIRVOpts.h"

#include "llvm/IR/Module.h"

#include <istream>
#include <ostream>
#include <string>
#include <vector>

namespace SPIRV {

/// What a module declares ahead of its code, in the specification's numbers.
struct SPIRVModuleReport {
  VersionNumber Version;
  uint32_t MemoryModel;
  uint32_t AddrModel;
  std::vector<std::string> Extensions;
  std::vector<std::string> ExtendedInstructionSets;
  std::vector<uint32_t> Capabilities;
};

/// The same in the words of --spirv-print-report.
struct SPIRVModuleTextReport {
  std::string Version;
  std::string MemoryModel;
  std::string AddrModel;
  std::vector<std::string> Extensions;
  std::vector<std::string> ExtendedInstructionSets;
  std::vector<std::string> Capabilities;
};

/// ErrorCode becomes 0 if there is a report, and 1 if IS holds no module.
std::optional<SPIRVModuleReport> getSpirvReport(std::istream &IS,
                                                int &ErrorCode);
std::optional<SPIRVModuleReport> getSpirvReport(std::istream &IS);

SPIRVModuleTextReport formatSpirvReport(const SPIRVModuleReport &Report);

} // namespace SPIRV

namespace llvm {

/// Rewrites M on the way. OS sees one write(), and only on success.
bool writeSpirv(Module *M, const SPIRV::TranslatorOpts &Opts, std::ostream &OS,
                std::string &Error);
bool writeSpirv(Module *M, std::ostream &OS, std::string &Error);

/// The caller owns M, which is null after a failure.
bool readSpirv(LLVMContext &Context, const SPIRV::TranslatorOpts &Opts,
               std::istream &IS, Module *&M, std::string &Error);
bool readSpirv(LLVMContext &Context, std::istream &IS, Module *&M,
               std::string &Error);

bool regularizeLlvmForSpirv(Module *M, std::string &Error,
                            const SPIRV::TranslatorOpts &Opts);
bool regularizeLlvmForSpirv(Module *M, std::string &Error);

struct SpecConstInfoTy {
  uint32_t ID;
  /// In bytes.
  uint32_t Size;
  std::string Type;
};

/// Appends the module's scalar specialization constants to Found.
bool getSpecConstInfo(std::istream &IS, std::vector<SpecConstInfoTy> &Found);
/// The list is the same under any options.
bool getSpecConstInfo(std::istream &IS, const SPIRV::TranslatorOpts &Opts,
                      std::vector<SpecConstInfoTy> &Found);

} // namespace llvm

#endif // SPIRV_BRIDGE_LLVMSPIRVLIB_H
