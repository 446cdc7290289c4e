// Questions about, and conversions of, a SPIR-V module that need no LLVM IR.
// Each `Binary` holds a module in either byte order.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BINARY_H
#define SPIRV_BRIDGE_BINARY_H

#include "spirv-bridge/Options.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <optional>

namespace spirv_bridge {

/// Words as the functions of this library take them, and as a file holds them.
inline llvm::StringRef asBytes(llvm::ArrayRef<uint32_t> Words) {
  return {reinterpret_cast<const char *>(Words.data()),
          Words.size() * sizeof(uint32_t)};
}

/// The text format of `.spt` files, which is not SPIR-V assembly.
llvm::Expected<std::string> toText(llvm::StringRef Binary);
llvm::Expected<std::vector<uint32_t>> fromText(llvm::StringRef Text);

struct SpecConstant {
  uint32_t SpecId;
  /// In bytes; 1 for a boolean.
  uint32_t Size;
  /// As in LLVM IR: "i1", "i32"; "f16", "f32" or "f64".
  std::string Type;
};

/// The scalar constants that have a SpecId, in the module's order.
llvm::Expected<std::vector<SpecConstant>>
listSpecConstants(llvm::StringRef Binary);

/// What a module declares ahead of its code.
struct ModuleSummary {
  Version ModuleVersion;
  std::string MemoryModel, AddressingModel;
  std::vector<std::string> Capabilities, Extensions, InstructionSets;
};

llvm::Expected<ModuleSummary> summarize(llvm::StringRef Binary);

/// Checks what spirv-val cannot: that the translator knows the module's
/// extensions, and that the module keeps the rules of
/// SPV_INTEL_hw_thread_queries and the operand types of some other extensions.
llvm::Error checkExtensionRules(llvm::StringRef Binary);

/// A device, in the numbers of SPV_INTEL_function_variants. What is left unset
/// or empty matches any value in the module.
struct VariantTarget {
  std::optional<uint32_t> Category, Family, Architecture, Target;
  std::vector<uint32_t> Features, Capabilities;
};

/// Returns a module with only the variants for Device, and without the
/// extension. SpecConstants is as in ReadOptions.
llvm::Expected<std::vector<uint32_t>>
selectVariants(llvm::StringRef Binary, const VariantTarget &Device,
               const std::map<uint32_t, uint64_t> &SpecConstants = {});

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_BINARY_H
