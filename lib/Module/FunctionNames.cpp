// Keeps a driver from reading a meaning into the names of functions.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/FunctionNames.h"

#include <unordered_set>

namespace spirv_bridge::spv {

std::vector<Word> withoutMisleadingNames(const Index &Module) {
  // Symbols and kernels keep theirs.
  std::unordered_set<std::string_view> Names;
  std::unordered_set<Id> Kernels, Unnamed;
  for (const Symbol &Each : Module.symbols())
    Names.insert(Each.Name);
  for (const Instruction Entry : Module.entryPoints()) {
    Kernels.insert(Entry[2]);
    Names.insert(Module.name(Entry[2]));
  }
  for (const Unit &Each : Module.units())
    if (Each.opcode() == Op::Function && !Kernels.contains(Each.Result) &&
        !Module.linkage(Each.Result))
      if (const std::string_view Name = Module.name(Each.Result);
          Name.starts_with("spirv.llvm_") ||
          (!Name.empty() && !Names.insert(Name).second))
        Unnamed.insert(Each.Result);
  if (Unnamed.empty())
    return {};

  Encoder Out(Module.binary());
  for (const Instruction Inst : Module.binary())
    if (Inst.opcode() != Op::Name || !Unnamed.contains(Inst[1]))
      Out.copy(Inst);
  return std::move(Out.Words);
}

} // namespace spirv_bridge::spv
