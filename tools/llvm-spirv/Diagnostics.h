// How the tool reports and ends. It never unwinds or runs destructors: output
// is written last, so there is nothing to undo, and freeing a module is slow.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef LLVM_SPIRV_DIAGNOSTICS_H
#define LLVM_SPIRV_DIAGNOSTICS_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace llvm_spirv {

void warn(const llvm::Twine &Message);
[[noreturn]] void die(const llvm::Twine &Cause);
[[noreturn]] void succeed();

/// Makes LLVM's fatal errors, lack of memory and a closed pipe end in die().
void installFailureHandlers();

/// While this lives, a crash ends in an error that gives Cause. LLVM's readers
/// trust their input, and crash on some damaged files.
class CrashMeansBadInput {
public:
  explicit CrashMeansBadInput(const llvm::Twine &Cause);
  ~CrashMeansBadInput();

private:
  std::string Message;
};

} // namespace llvm_spirv

#endif // LLVM_SPIRV_DIAGNOSTICS_H
