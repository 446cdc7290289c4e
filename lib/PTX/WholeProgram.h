// What concerns a module as a whole, and comes right after it has been read.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_PTX_WHOLEPROGRAM_H
#define SPIRV_BRIDGE_PTX_WHOLEPROGRAM_H

namespace llvm {
class Module;
} // namespace llvm

namespace spirv_bridge::ptx {

/// Traps.cpp: makes llvm.trap of each form of a trap.
void restoreTraps(llvm::Module &M);

/// Constructors.cpp: has each kernel run them first. If the variables are
/// another PTX module's, that is left to the loader, which launches them.
void runConstructors(llvm::Module &M, bool SharesVariables);

} // namespace spirv_bridge::ptx

#endif // SPIRV_BRIDGE_PTX_WHOLEPROGRAM_H
