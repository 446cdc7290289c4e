// Modules that are linked and indexed once, and compiled many times.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_PTX_PROGRAM_H
#define SPIRV_BRIDGE_PTX_PROGRAM_H

#include "Module/Slicer.h"
#include "Passes.h"

#include <mutex>

namespace spirv_bridge::ptx {

/// Any number of threads may use one at once.
class Program {
public:
  /// Throws Failure if the modules cannot be linked.
  Program(llvm::ArrayRef<spirv_bridge_ptx_module> Modules,
          llvm::StringRef Options);

  /// Adds the build options to Asked. Throws Failure.
  Output build(Request Asked) const;

private:
  const spv::Slicer &slicer() const;
  std::string cacheKey(const Request &Asked) const;
  Output compileSlice(const Request &Asked) const;
  Output compileOrBlame(const Request &Asked) const;

  std::string Bytes;
  std::vector<std::string> BuildOptions;

  // A program whose kernels are all in the cache is never indexed, and one that
  // does not use the cache is never hashed.
  mutable std::mutex Lock;
  mutable std::optional<spv::Slicer> Slicer;
  mutable std::string Hash;
};

} // namespace spirv_bridge::ptx

#endif // SPIRV_BRIDGE_PTX_PROGRAM_H
