// The decoration Volatile. SPIR-V puts it on a variable, a parameter or a
// member of a structure, and IR on each access.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_METADATA_VOLATILE_H
#define SPIRV_BRIDGE_METADATA_VOLATILE_H

#include "Core/Reader.h"

#include "llvm/IR/ValueHandle.h"

namespace spirv_bridge {

class VolatileReader {
public:
  explicit VolatileReader(Reader &R) : R(R) {}

  /// Notes V if Target, its id, has the decoration.
  void note(llvm::Value &V, spv::Id Target);
  /// Marks the accesses, once all bodies are read.
  void finish();

private:
  Reader &R;
  std::vector<llvm::WeakTrackingVH> Decorated;
};

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_METADATA_VOLATILE_H
