// The Khronos-compatible functions, over our own API.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "LLVMSPIRVLib.h"
#include "spirv-bridge/Binary.h"
#include "spirv-bridge/Translator.h"

#include <sstream>

using SPIRV::TranslatorOpts;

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
