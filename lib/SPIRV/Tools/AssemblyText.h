// Splits SPIR-V assembly into words.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_TOOLS_ASSEMBLYTEXT_H
#define SPIRV_BRIDGE_TOOLS_ASSEMBLYTEXT_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"

namespace spirv_bridge {

/// An instruction in assembly. Its parts point into the text.
struct Statement {
  /// Empty if it has none.
  llvm::StringRef Result;
  llvm::StringRef Opcode;
  llvm::SmallVector<llvm::StringRef> Operands;

  const char *begin() const {
    return (Result.empty() ? Opcode : Result).begin();
  }
  const char *end() const {
    return (Operands.empty() ? Opcode : Operands.back()).end();
  }
};

/// Removes blanks, comments and one word from Text. A string is one word.
inline llvm::StringRef takeWord(llvm::StringRef &Text) {
  while ((Text = Text.ltrim()).starts_with(";"))
    Text = Text.substr(Text.find_first_of("\r\n"));
  size_t Size = 0;
  for (bool Quoted = false; Size < Text.size(); ++Size) {
    char Next = Text[Size];
    if (!Quoted && (llvm::isSpace(Next) || Next == ';'))
      break;
    Quoted ^= Next == '"';
    Size += Next == '\\';
  }
  llvm::StringRef Word = Text.take_front(Size);
  Text = Text.substr(Size);
  return Word;
}

/// Removes the next statement from Text; at the end, one without an opcode.
inline Statement takeStatement(llvm::StringRef &Text) {
  auto StartsWithResult = [](llvm::StringRef Rest) {
    return takeWord(Rest).starts_with("%") && takeWord(Rest) == "=";
  };
  Statement Found;
  if (StartsWithResult(Text)) {
    Found.Result = takeWord(Text);
    takeWord(Text);
  }
  Found.Opcode = takeWord(Text);
  while (!StartsWithResult(Text)) {
    llvm::StringRef Rest = Text, Word = takeWord(Rest);
    // As spirv-as does, so that OpenCL and Optnone are operands.
    if (Word.empty() ||
        (Word.size() > 2 && Word.starts_with("Op") && llvm::isUpper(Word[2])))
      break;
    Found.Operands.push_back(Word);
    Text = Rest;
  }
  return Found;
}

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_TOOLS_ASSEMBLYTEXT_H
