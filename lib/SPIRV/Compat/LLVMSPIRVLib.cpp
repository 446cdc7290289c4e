// The Khronos-compatible functions, over our own API.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "LLVMSPIRVLib.h"
#include "Binary/Grammar.h"
#include "spirv-bridge/Binary.h"
#include "spirv-bridge/Translator.h"

#include <sstream>

using SPIRV::TranslatorOpts;
namespace spv = spirv_bridge::spv;

namespace {

constexpr std::string_view ExtensionNames[] = {
#define EXT(Name) #Name,
#include "LLVMSPIRVExtensions.inc"
#undef EXT
};

TranslatorOpts withAllExtensions() {
  TranslatorOpts Opts;
  Opts.enableAllExtensions();
  return Opts;
}

std::string readAll(std::istream &IS) {
  std::ostringstream Bytes;
  Bytes << IS.rdbuf();
  return std::move(Bytes).str();
}

bool succeeded(llvm::Error Failed, std::string &Cause) {
  if (!Failed)
    return true;
  Cause = toString(std::move(Failed));
  return false;
}

/// A summary gives a token that the grammar lacks as its number.
template <spv::Enumerant Kind> uint32_t numberOf(const std::string &Name) {
  std::optional<Kind> Known = spv::parse<Kind>(Name);
  return Known ? uint32_t(*Known) : std::stoul(Name);
}

} // namespace

TranslatorOpts::TranslatorOpts(VersionNumber Max,
                               const ExtensionsStatusMap &Extensions)
    : TranslatorOpts() {
  Read.MaxVersion = Write.MaxVersion = spirv_bridge::Version(Max);
  for (auto [Extension, Allowed] : Extensions)
    setAllowedToUseExtension(Extension, Allowed.value_or(false));
}

bool TranslatorOpts::isAllowedToUseExtension(ExtensionID Extension) const {
  return Write.Extensions.contains(ExtensionNames[unsigned(Extension)]);
}

void TranslatorOpts::setAllowedToUseExtension(ExtensionID Extension,
                                              bool Allowed) {
  Write.Extensions.set(ExtensionNames[unsigned(Extension)], Allowed);
  Read.Extensions.set(ExtensionNames[unsigned(Extension)], Allowed);
}

bool llvm::writeSpirv(Module *M, const TranslatorOpts &Opts, std::ostream &OS,
                      std::string &Error) {
  std::vector<uint32_t> Words;
  if (!succeeded(spirv_bridge::writeSPIRV(*M, Opts.Write).moveInto(Words),
                 Error))
    return false;
  StringRef Bytes = spirv_bridge::asBytes(Words);
  if (OS.write(Bytes.data(), Bytes.size()))
    return true;
  Error = "cannot write to the output stream";
  return false;
}

bool llvm::writeSpirv(Module *M, std::ostream &OS, std::string &Error) {
  return writeSpirv(M, withAllExtensions(), OS, Error);
}

bool llvm::readSpirv(LLVMContext &Context, const TranslatorOpts &Opts,
                     std::istream &IS, Module *&M, std::string &Error) {
  std::unique_ptr<Module> Read;
  bool Succeeded = succeeded(
      spirv_bridge::readSPIRV(readAll(IS), Context, Opts.Read).moveInto(Read),
      Error);
  M = Read.release();
  return Succeeded;
}

bool llvm::readSpirv(LLVMContext &Context, std::istream &IS, Module *&M,
                     std::string &Error) {
  return readSpirv(Context, withAllExtensions(), IS, M, Error);
}

bool llvm::regularizeLlvmForSpirv(Module *M, std::string &Error,
                                  const TranslatorOpts &Opts) {
  return succeeded(spirv_bridge::regularize(*M, Opts.Write), Error);
}

bool llvm::regularizeLlvmForSpirv(Module *M, std::string &Error) {
  return regularizeLlvmForSpirv(M, Error, withAllExtensions());
}

bool llvm::getSpecConstInfo(std::istream &IS,
                            std::vector<SpecConstInfoTy> &Found) {
  auto Constants =
      expectedToOptional(spirv_bridge::listSpecConstants(readAll(IS)));
  if (!Constants)
    return false;
  for (const spirv_bridge::SpecConstant &C : *Constants)
    Found.push_back({C.SpecId, C.Size, C.Type});
  return true;
}

bool llvm::getSpecConstInfo(std::istream &IS, const TranslatorOpts &,
                            std::vector<SpecConstInfoTy> &Found) {
  return getSpecConstInfo(IS, Found);
}

std::optional<SPIRV::SPIRVModuleReport>
SPIRV::getSpirvReport(std::istream &IS) {
  auto Summary = llvm::expectedToOptional(spirv_bridge::summarize(readAll(IS)));
  if (!Summary)
    return std::nullopt;
  SPIRVModuleReport Report{
      .Version = VersionNumber(Summary->ModuleVersion),
      .MemoryModel = numberOf<spv::MemoryModel>(Summary->MemoryModel),
      .AddrModel = numberOf<spv::AddressingModel>(Summary->AddressingModel),
      .Extensions = Summary->Extensions,
      .ExtendedInstructionSets = Summary->InstructionSets};
  for (const std::string &Name : Summary->Capabilities)
    Report.Capabilities.push_back(numberOf<spv::Capability>(Name));
  return Report;
}

std::optional<SPIRV::SPIRVModuleReport> SPIRV::getSpirvReport(std::istream &IS,
                                                              int &ErrorCode) {
  std::optional<SPIRVModuleReport> Report = getSpirvReport(IS);
  ErrorCode = !Report;
  return Report;
}

SPIRV::SPIRVModuleTextReport
SPIRV::formatSpirvReport(const SPIRVModuleReport &Report) {
  SPIRVModuleTextReport Text{
      .Version = spv::versionName(spv::Word(Report.Version)),
      .MemoryModel = spv::nameOf(spv::MemoryModel(Report.MemoryModel)),
      .AddrModel = spv::nameOf(spv::AddressingModel(Report.AddrModel)),
      .Extensions = Report.Extensions,
      .ExtendedInstructionSets = Report.ExtendedInstructionSets};
  for (uint32_t Number : Report.Capabilities) {
    const spv::Token *Known = spv::lookup(spv::Capability(Number));
    Text.Capabilities.push_back(Known ? std::string(Known->legacyName())
                                      : std::to_string(Number));
  }
  return Text;
}
