// Puts a file's bytes into the library, from Name##Begin to Name##End.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_SUPPORT_EMBED_H
#define SPIRV_BRIDGE_SUPPORT_EMBED_H

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SPIRV_BRIDGE_EMBED(Name, Path)                                         \
  asm(".pushsection .rodata\n.balign 4\n" #Name "Begin: .incbin \"" Path       \
      "\"\n" #Name "End:\n.popsection");                                       \
  extern "C" [[gnu::visibility("hidden")]] const char Name##Begin[], Name##End[]
// NOLINTEND(bugprone-macro-parentheses)

#endif // SPIRV_BRIDGE_SUPPORT_EMBED_H
