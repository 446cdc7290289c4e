// What the lowerings must know because a module may be linked with others after
// its translation. One that changes an address, a signature or an initial value
// keeps the change from other modules, makes the link fail, or refuses.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_LEGALIZE_LINKING_LINKAGE_H
#define SPIRV_BRIDGE_LEGALIZE_LINKING_LINKAGE_H

#include "Legalize/Rebuilder.h"

#include "llvm/ADT/SetVector.h"

namespace spirv_bridge {

/// Whether another module defines the symbol, or may replace our definition.
bool comesFromOutside(const llvm::GlobalValue &Symbol,
                      const WriteOptions &Opts);

/// C++ fills the slot of a virtual function that no program may call with one.
bool isPlaceholder(const llvm::GlobalValue &Symbol);

/// Says that other modules will not find GV, so that linking one which imports
/// it fails. That is an error in a library, which is there for their sake, and
/// a warning in a module with a kernel.
void withdrawExport(const llvm::GlobalValue &GV, const llvm::Twine &Reason,
                    Rebuilder &R);

/// Keeps the definition to this module.
void makeInternal(llvm::GlobalValue &Symbol);

/// Gives the internal functions that the lowerings have made, or have made
/// internal, names that no other module has. Drivers take two functions of one
/// name for the same, and spirv-link leaves them so.
void distinguishHelpers(llvm::Module &M);

using SymbolSet = llvm::SmallSetVector<llvm::GlobalValue *, 8>;

/// Adds what the bodies and initialisers in the set name, and so on.
void addNamed(SymbolSet &Symbols);

/// Adds the symbols whose body or initialiser names one in the set. Then it
/// goes on from them, but from functions only if ThroughFunctions.
void addNaming(SymbolSet &Symbols, bool ThroughFunctions);

/// A number that is unlikely to be the same in a module that M is linked with.
uint64_t fingerprintOf(const llvm::Module &M);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_LEGALIZE_LINKING_LINKAGE_H
