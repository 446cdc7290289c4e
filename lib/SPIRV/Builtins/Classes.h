// Relates the classes in mangled names to the structures of a module.
//
// The LLVMContext is never asked for a structure by name: it also holds those
// of other modules.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BUILTINS_CLASSES_H
#define SPIRV_BRIDGE_BUILTINS_CLASSES_H

#include "llvm/ADT/StringMap.h"

namespace llvm {
class LLVMContext;
class Module;
class StructType;
class Type;
} // namespace llvm

namespace spirv_bridge {

/// Ty's name without the numbers that LLVM appends to keep it unique, which
/// depend on what else the context has seen. Empty for a literal structure.
llvm::StringRef baseName(const llvm::StructType &Ty);

/// The number that a class of SYCL or C++, such as sycl::half, is known to be
/// whether or not the module still has the class. Null for any other name.
llvm::Type *numberClass(llvm::LLVMContext &Context, llvm::StringRef Name);

/// The module is searched once, at the first question.
class ModuleClasses {
public:
  explicit ModuleClasses(const llvm::Module &M) : M(M) {}

  /// The structure of a class with this qualified name. Null if the module has
  /// none, or several whose sizes or alignments differ.
  llvm::StructType *find(llvm::StringRef Name);
  /// The same, but an opaque structure is made instead of null.
  llvm::StructType *findOrDeclare(llvm::StringRef Name);

private:
  void search();

  const llvm::Module &M;
  bool HasSearched = false;
  llvm::StringMap<llvm::StructType *> Classes;
};

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_BUILTINS_CLASSES_H
