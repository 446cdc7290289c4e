// Fuzzes readSPIRV: any input must give an error or valid IR, which writeSPIRV
// must then survive. So must each kernel that is read alone. Seed it with small
// modules. The generator word of the header chooses the options.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Mutator.h"
#include "spirv-bridge/ModuleIndex.h"
#include "spirv-bridge/Translator.h"

#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/raw_ostream.h"

using namespace spirv_bridge;

namespace {

ReadOptions optionsFrom(uint8_t Bits) {
  ReadOptions Opts;
  Opts.Env = TargetEnv(Bits % 4 % 3);
  Opts.Builtins = Bits & 4 ? BuiltinFormat::Global : BuiltinFormat::Function;
  Opts.FunctionPointerAddressSpace = Bits & 8;
  Opts.PreserveAuxData = Opts.PreserveKernelArgTypes = Bits & 16;
  Opts.KernelArgNames = Bits & 32;
  if (Bits & 64)
    Opts.SpecConstants = {{0, 0}, {1, 7}, {2, ~uint64_t(0)}};
  return Opts;
}

/// Null for an error.
std::unique_ptr<llvm::Module>
checked(llvm::Expected<std::unique_ptr<llvm::Module>> M) {
  if (!M) {
    llvm::consumeError(M.takeError());
    return nullptr;
  }
  if (llvm::verifyModule(**M, &llvm::errs()))
    std::abort();
  return std::move(*M);
}

/// Bits choose the kernel, and whether it is read for another target.
void readOneKernel(llvm::StringRef Binary, ReadOptions Opts, uint8_t Bits) {
  std::optional<ModuleIndex> Index =
      llvm::expectedToOptional(ModuleIndex::create(Binary));
  if (!Index)
    return;
  if (std::vector<std::string> Kernels = Index->entryPoints(); !Kernels.empty())
    Opts.EntryPoints = {Kernels[Bits / 2 % Kernels.size()]};
  if (Bits & 1) {
    Opts.AddressSpaceMap = {{0, 5}, {2, 4}, {4, 0}};
    Opts.TargetTriple = "amdgcn-amd-amdhsa";
  }
  llvm::LLVMContext Context;
  checked(Index->read(Context, Opts));
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
// LLVM's libraries share our allocator's code but would not unpoison for it.
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0";
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  constexpr size_t OptionsByte = GeneratorWord * sizeof(spv::Word);
  llvm::LLVMContext Context;
  uint8_t Bits = Size > OptionsByte ? Data[OptionsByte] : 0;
  llvm::StringRef Binary(reinterpret_cast<const char *>(Data), Size);
  if (Size > OptionsByte + 1)
    readOneKernel(Binary, optionsFrom(Bits), Data[OptionsByte + 1]);
  auto M = checked(readSPIRV(Binary, Context, optionsFrom(Bits)));
  if (!M)
    return 0;
  WriteOptions Opts;
  if (Bits & 128)
    Opts.Extensions = ExtensionSet::all();
  llvm::consumeError(writeSPIRV(*M, Opts).takeError());
  return 0;
}
// NOLINTEND(readability-identifier-naming)
