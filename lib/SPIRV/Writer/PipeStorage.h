// OpenCL C++ has no type for OpTypePipeStorage. It spells one as a pointer to a
// global `%spirv.ConstantPipeStorage { size, alignment, capacity }`, and keeps
// that pointer in a class. So the writer takes a pointer with this pointee for
// the storage itself, and such a global for OpConstantPipeStorage.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_WRITER_PIPESTORAGE_H
#define SPIRV_BRIDGE_WRITER_PIPESTORAGE_H

#include "llvm/ADT/DenseMap.h"

namespace llvm {
class LLVMContext;
class Module;
class Type;
} // namespace llvm

namespace spirv_bridge {

/// Pointer is a type as PointeeTypes gives it.
bool isPipeStorage(llvm::Type *Pointer);
/// Fails if Pointer, which is about to be cast or indexed, is no real pointer.
void requireAddress(llvm::Type *Pointer);

/// Whether M has such pointers. They cannot be untyped.
bool hasPipeStorage(const llvm::Module &M);

/// By struct and index, the members that are initialised with pipe storage.
using MemberTypes =
    llvm::DenseMap<std::pair<llvm::Type *, unsigned>, llvm::Type *>;
MemberTypes pipeStorageMembers(const llvm::Module &M);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_WRITER_PIPESTORAGE_H
