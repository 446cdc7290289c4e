// Calls the Khronos-compatible API in the ways that Mesa, PoCL, Intel's GPU
// compiler and Triton do.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Kernel.h"

#include <LLVMSPIRVLib.h>
#include <llvm/ADT/StringExtras.h>

#include <sstream>

using llvm::StringRef;

static const std::map<std::string, SPIRV::ExtensionID> Extensions = {
#define EXT(X) {#X, SPIRV::ExtensionID::X},
#include <LLVMSPIRVLib/LLVMSPIRVExtensions.inc>
#undef EXT
};

namespace {
/// Supports write() and nothing else.
struct WriteOnlyBuffer : std::streambuf {
  std::string Bytes;
  std::streamsize xsputn(const char *Data, std::streamsize Size) override {
    Bytes.append(Data, Size);
    return Size;
  }
};
} // namespace

static std::string write(const SPIRV::TranslatorOpts &Opts) {
  llvm::LLVMContext Context;
  WriteOnlyBuffer Buffer;
  std::ostream OS(&Buffer);
  std::string Error;
  expect(llvm::writeSpirv(makeKernel(Context).get(), Opts, OS, Error), Error);
  return Buffer.Bytes;
}

/// Returns the IR, or the error.
static std::string read(const std::string &Binary,
                        const SPIRV::TranslatorOpts &Opts) {
  llvm::LLVMContext Context;
  std::stringstream IS(Binary);
  llvm::Module *M = nullptr;
  std::string Error;
  if (!readSpirv(Context, Opts, IS, M, Error))
    return "error: " + Error;
  return print(*std::unique_ptr<llvm::Module>(M));
}

static void expectIn(StringRef Text, StringRef Part) {
  expect(Text.contains(Part), Part + " is in " + Text);
}

static void checkReport(const std::string &Binary) {
  std::istringstream IS(Binary);
  int Code = -1;
  std::optional<SPIRV::SPIRVModuleReport> Report =
      SPIRV::getSpirvReport(IS, Code);
  expect(Report && Code == 0, "there is a report");
  // The specification's numbers for OpenCL, Physical64 and Int64.
  expect(Report->MemoryModel == 2 && Report->AddrModel == 2 &&
             llvm::is_contained(Report->Capabilities, 11u),
         "the report has the module's numbers");

  Report->Version = SPIRV::VersionNumber::SPIRV_1_3;
  Report->Capabilities = {11, 123456};
  SPIRV::SPIRVModuleTextReport Text = SPIRV::formatSpirvReport(*Report);
  expectIn(llvm::join_items(' ', Text.Version, Text.MemoryModel, Text.AddrModel,
                            llvm::join(Text.Capabilities, ","),
                            llvm::join(Text.Extensions, ","),
                            llvm::join(Text.ExtendedInstructionSets, ",")),
           "1.3 OpenCL Physical64 Int64,123456 SPV_KHR_linkonce_odr OpenCL.");

  std::istringstream Cut(Binary.substr(0, 22));
  expect(!SPIRV::getSpirvReport(Cut, Code) && Code != 0,
         "a cut module has no report");
}

int main() {
  SPIRV::TranslatorOpts::ExtensionsStatusMap Allowed;
  Allowed.insert(std::make_pair(Extensions.at("SPV_KHR_linkonce_odr"), true));
  Allowed[SPIRV::ExtensionID::SPV_INTEL_subgroups] = true;
  SPIRV::TranslatorOpts Some(SPIRV::VersionNumber::SPIRV_1_2, Allowed);
  Some.setPreserveOCLKernelArgTypeMetadataThroughString(true);
  std::string Binary = write(Some);
  expectIn(Binary, "SPV_KHR_linkonce_odr");
  expect(Binary[5] <= 2, "the version limit holds");
  checkReport(Binary);

  SPIRV::TranslatorOpts AllButOne;
  AllButOne.enableAllExtensions();
  AllButOne.setAllowedToUseExtension(SPIRV::ExtensionID::SPV_KHR_linkonce_odr,
                                     false);
  AllButOne.setMemToRegEnabled(true);
  AllButOne.setPreserveAuxData(false);
  AllButOne.setSPIRVAllowUnknownIntrinsics({"llvm.genx.GenISA."});
  expect(!StringRef(write(AllButOne)).contains("SPV_KHR_linkonce_odr"),
         "an extension can be forbidden");
  expectIn(read(Binary, AllButOne), "error: ");
  Some.setErrorHandlingKind(SPIRV::SPIRVDbgErrorHandlingKinds::Exit);
  expectIn(read("nonsense", Some), "error: not a SPIR-V module");

  std::istringstream IS(Binary);
  std::vector<llvm::SpecConstInfoTy> Constants;
  expect(llvm::getSpecConstInfo(IS, Constants) && Constants.size() == 1 &&
             Constants[0].ID == 7 && Constants[0].Size == 4,
         "the constant is listed");
  IS = std::istringstream(Binary);
  expect(llvm::getSpecConstInfo(IS, Some, Constants) && Constants.size() == 2 &&
             Constants[1].ID == 7,
         "the overload with options appends it");

  Some.setDesiredBIsRepresentation(SPIRV::BIsRepresentation::OpenCL20);
  expectIn(read(Binary, Some), "_Z13get_global_idj");
  Some.setDesiredBIsRepresentation(SPIRV::BIsRepresentation::SPIRVFriendlyIR);
  Some.enableGenArgNameMD();
  Some.setSpecConst(7, 1234);
  for (StringRef Part : {"__spirv_BuiltIn", "kernel_arg_name", "ret i32 1234"})
    expectIn(read(Binary, Some), Part);

  Some.setAddrSpaceMap({5, 1, 2, 3, 0, 5, 6, 7, 8, 9});
  Some.setFunctionProgramAddrSpace(4);
  expect(Some.Read.AddressSpaceMap ==
                 std::map<unsigned, unsigned>{{0, 5}, {4, 0}} &&
             Some.Read.FunctionAddressSpace == 4u,
         "the address spaces that change are set");
  llvm::outs() << "the Khronos API works\n";
}
