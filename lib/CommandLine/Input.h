// The bytes to translate, in any of the forms that are read.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_COMMANDLINE_INPUT_H
#define SPIRV_BRIDGE_COMMANDLINE_INPUT_H

#include "spirv-bridge/Options.h"
#include "spirv-bridge/SPIRVTools.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace spirv_bridge::command_line {

/// Throws Failure with a message that starts with the input's name, if any.
class Input {
public:
  enum class Kind { Bitcode, TextualIR, Binary, TextFormat, Assembly, Unknown };

  /// The contents, not the name, decide the kind. A null character must follow
  /// them, unless they are a binary.
  Input(std::string Name, std::unique_ptr<llvm::MemoryBuffer> Contents);

  Kind kind() const { return Form; }
  bool isIR() const { return Form == Kind::Bitcode || Form == Kind::TextualIR; }
  /// Without a byte order mark.
  llvm::StringRef bytes() const { return Bytes; }
  llvm::StringRef name() const { return Name; }

  /// The module is not verified. The bytes are released.
  std::unique_ptr<llvm::Module> takeIR(llvm::LLVMContext &Context,
                                       const CommonOptions &Opts);
  /// Binary SPIR-V, from itself, the text format or, given Run, assembly.
  llvm::StringRef binary(ProgramRunner Run = nullptr);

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
  std::string Converted;
  llvm::StringRef Bytes;
  Kind Form;
};

} // namespace spirv_bridge::command_line

#endif // SPIRV_BRIDGE_COMMANDLINE_INPUT_H
