// Reading the input and writing an output. Failures end the process.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef LLVM_SPIRV_FILES_H
#define LLVM_SPIRV_FILES_H

#include "llvm/Support/MemoryBuffer.h"

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace llvm_spirv {

class InputFile {
public:
  enum class Kind { Bitcode, TextualIR, Binary, TextFormat, Assembly, Unknown };

  /// "-" is standard input. The contents, not the name, decide the kind.
  explicit InputFile(llvm::StringRef Path);

  Kind kind() const { return Contents; }
  bool isIR() const {
    return Contents == Kind::Bitcode || Contents == Kind::TextualIR;
  }
  /// Without a byte order mark; followed by a null character if it is text.
  llvm::StringRef bytes() const { return Bytes; }
  llvm::StringRef name() const { return Name; }

  /// The module is not verified. The file's bytes are released.
  std::unique_ptr<llvm::Module> takeIR(llvm::LLVMContext &Context);

  /// Ends the process with an error that names the file.
  [[noreturn]] void fail(const llvm::Twine &Cause) const;
  void check(llvm::Error Failed) const;
  template <typename T> T check(llvm::Expected<T> Result) const {
    check(Result.takeError());
    return std::move(*Result);
  }

private:
  std::unique_ptr<llvm::Module> parseBitcode(llvm::LLVMContext &Context);
  std::unique_ptr<llvm::Module> parseTextualIR(llvm::LLVMContext &Context);

  std::string Name;
  std::unique_ptr<llvm::MemoryBuffer> Buffer;
  llvm::StringRef Bytes;
  Kind Contents;
};

/// Replaces the file at Path whole or not at all. "-" is standard output.
void writeFile(llvm::StringRef Path, llvm::StringRef Bytes);

} // namespace llvm_spirv

#endif // LLVM_SPIRV_FILES_H
