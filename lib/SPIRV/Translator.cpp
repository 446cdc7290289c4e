// The stages of a translation, in each direction.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spirv-bridge/Translator.h"
#include "Aspects/Aspects.h"
#include "Builtins/Builtins.h"
#include "Builtins/Namesakes.h"
#include "Legalize/Globals/Symbols.h"
#include "Legalize/Legalize.h"
#include "Prepare/Prepare.h"
#include "Reader/Read.h"
#include "Restore/Restore.h"
#include "Retarget/Retarget.h"
#include "Support/DeepStack.h"
#include "Support/Failure.h"
#include "Support/LLVMVersions.h"
#include "Support/Verify.h"
#include "Writer/PipeStorage.h"
#include "Writer/Write.h"
#include "spirv-bridge/ModuleIndex.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// For ahead-of-time builds DPC++ names the device too, as in spir64_gen. LLVM
/// does not know these, and the SPIR-V is the same for every device.
void dropDeviceFromTriple(Module &M) {
  Triple Target = tripleOf(M);
  auto [Arch, Device] = Target.getArchName().split('_');
  if (Device.empty() || (Arch != "spir" && Arch != "spir64"))
    return;
  Target.setArch(Arch == "spir" ? Triple::spir : Triple::spir64);
  setTriple(M, Target);
}

void checkInput(Module &M, const WriteOptions &Opts) {
  dropDeviceFromTriple(M);
  const Triple &Target = tripleOf(M);
  if (Target.isVulkanOS())
    fail("the module is a Vulkan shader; only kernels can be translated");
  if (!Target.str().empty() && !Target.isSPIR() && !Target.isSPIRV())
    fail("invalid target triple '" + Target.str() +
         "': expected spir, spir64, spirv32 or spirv64");

  // The device lays memory out for the triple, whatever else the module says.
  bool IsNarrow = Target.isArch32Bit();
  if (M.getDataLayoutStr().empty() ||
      (M.getDataLayout().getPointerSizeInBits() == 32) != IsNarrow)
    M.setDataLayout(spirvDataLayout(IsNarrow));

  checkNesting(M);
  shortenAliasChains(M);
  checkAliasDepth(M);
  Verdict Found = verifyAndRepair(M, Opts);
  if (Found.Where)
    fail(*Found.Where, "invalid LLVM IR: " + Found.Fault.value_or(""));
  if (Found.Fault)
    fail("invalid LLVM IR: " + *Found.Fault);
}

/// Opts, narrowed to what the module can use.
WriteOptions optionsFor(const Module &M, WriteOptions Opts) {
  if (Opts.allows(spv::Extension::SPV_KHR_untyped_pointers) &&
      hasPipeStorage(M))
    Opts.Extensions.set("SPV_KHR_untyped_pointers", false);
  // A triple such as spirv64v1.2 fixes the version.
  const Triple &Target = tripleOf(M);
  if (!Target.isSPIRV() || Target.getSubArch() == Triple::NoSubArch)
    return Opts;
  unsigned Minor = Target.getSubArch() - Triple::SPIRVSubArch_v10;
  auto Wanted = Version(spv::Word(Version::V1_0) | Minor << 8);
  if (!Opts.allows(Wanted))
    fail("the target triple '" + Target.str() +
         "' asks for a version above --spirv-max-version");
  Opts.MaxVersion = Wanted;
  return Opts;
}

/// Returns the requirements record.
std::vector<std::string> prepare(Module &M, const WriteOptions &Opts) {
  checkInput(M, Opts);
  adoptCurrentForm(M);
  prepareSymbols(M, Opts);
  if (Opts.HWThreads == HWThreadQueries::Portable)
    lowerHWThreadQueries(M);
  // Requirements follow from the program as written, not from our lowerings.
  std::vector<std::string> Record;
  if (Opts.RecordRequirements)
    Record = recordRequirements(M, Opts);
  prepareMetadata(M, Opts);
  // Builtins first, because their expansions may need legalizing.
  lowerBuiltins(M, Opts);
  legalize(M, Opts);
  hideNamesakes(M, Opts);
  prepareLoops(M, Opts);
  return Record;
}

} // namespace

Expected<std::vector<uint32_t>> writeSPIRV(Module &M,
                                           const WriteOptions &Opts) {
  return catchFailure([&]() -> Expected<std::vector<uint32_t>> {
    WriteOptions Final = optionsFor(M, Opts);
    dropRepeatedTBAA(M);
    std::vector<std::string> Record = prepare(M, Final);
    return writeModule(M, Final, Record);
  });
}

Error regularize(Module &M, const WriteOptions &Opts) {
  return catchFailure([&]() -> Error {
    prepare(M, optionsFor(M, Opts));
    return Error::success();
  });
}

std::unique_ptr<Module> readWhole(const spv::Index &Input, LLVMContext &Context,
                                  const ReadOptions &Opts) {
  std::unique_ptr<Module> M = readModule(Input, Context, Opts);
  restoreBuiltins(*M, Opts,
                  Input.declares(spv::Capability::DeviceBarrierINTEL));
  restoreRequirements(*M, Input.binary());
  retarget(*M, Input, Opts);
  return M;
}

Expected<std::unique_ptr<Module>>
readSPIRV(StringRef Binary, LLVMContext &Context, const ReadOptions &Opts) {
  if (!Opts.EntryPoints.empty()) {
    Expected<ModuleIndex> Index = ModuleIndex::create(Binary);
    return Index ? Index->read(Context, Opts) : Index.takeError();
  }
  return catchFailure([&]() -> Expected<std::unique_ptr<Module>> {
    return readWhole(spv::Index(Binary), Context, Opts);
  });
}

} // namespace spirv_bridge
