// Writes the few instructions that the runtime makes itself.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_MODULE_ASSEMBLER_H
#define SPIRV_BRIDGE_RUNTIME_MODULE_ASSEMBLER_H

#include "Binary/BinaryModule.h"

namespace spirv_bridge::core {

struct Assembler {
  std::vector<spv::Word> Words;

  void append(std::string_view Text) { spv::appendString(Words, Text); }
  void append(std::span<const spv::Word> Several) {
    Words.insert(Words.end(), Several.begin(), Several.end());
  }
  template <class T>
    requires std::is_enum_v<T> || std::is_integral_v<T>
  void append(T Value) {
    Words.push_back(spv::Word(Value));
  }
  void operator()(spv::Op Opcode, const auto &...Operands) {
    const size_t Start = Words.size();
    append(Opcode);
    (append(Operands), ...);
    Words[Start] |= spv::Word(Words.size() - Start) << 16;
  }
};

} // namespace spirv_bridge::core

#endif
