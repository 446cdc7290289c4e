// Reading a few kernels of a large SPIR-V module, many times over.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_MODULEINDEX_H
#define SPIRV_BRIDGE_MODULEINDEX_H

#include "spirv-bridge/Translator.h"

namespace spirv_bridge {

namespace spv {
class Slicer;
} // namespace spv

/// A copy of a SPIR-V module that knows where each kernel's parts lie. It never
/// changes, so copies of it are cheap and threads can share one.
class ModuleIndex {
public:
  /// Makes one pass over Binary, which may be in either byte order.
  static llvm::Expected<ModuleIndex> create(llvm::StringRef Binary);

  /// The names of the kernels, in the module's order.
  std::vector<std::string> entryPoints() const;

  /// What readSPIRV gives, at a cost that follows Opts.EntryPoints and what
  /// they reach rather than the module. Faults elsewhere may go unnoticed.
  llvm::Expected<std::unique_ptr<llvm::Module>>
  read(llvm::LLVMContext &Context, const ReadOptions &Opts) const;

  /// For the project's own libraries, which share one index among their parts.
  explicit ModuleIndex(std::shared_ptr<const spv::Slicer> Parts)
      : Parts(std::move(Parts)) {}

private:
  std::shared_ptr<const spv::Slicer> Parts;
};

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_MODULEINDEX_H
