// Writes instructions as words.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_MODULE_ENCODER_H
#define SPIRV_BRIDGE_MODULE_ENCODER_H

#include "Binary/BinaryModule.h"
#include "Binary/Failure.h"

namespace spirv_bridge::spv {

/// The word that starts an instruction of Size words.
constexpr Word firstWord(Op Opcode, size_t Size) {
  return Word(Size) << 16 | Word(Opcode);
}

inline std::string_view bytesOf(std::span<const Word> Words) {
  return {reinterpret_cast<const char *>(Words.data()), Words.size_bytes()};
}

struct Encoder {
  Encoder() = default;
  /// Starts a module with Source's header, and so with its ids.
  explicit Encoder(const BinaryModule &Source) {
    append(Source.words().first(HeaderWords));
  }

  /// Operands may be numbers, enumerants, strings and ranges of words.
  void write(Op Opcode, const auto &...Operands) {
    const size_t Start = Words.size();
    append(Opcode);
    (append(Operands), ...);
    if (Words.size() - Start > MaxInstructionWords)
      throw Failure("an Op" + nameOf(Opcode) +
                    " of over 65535 words cannot be encoded");
    Words[Start] = firstWord(Opcode, Words.size() - Start);
  }
  void copy(Instruction Inst) { append(Inst.from(0)); }

  void append(std::string_view Text) { appendString(Words, Text); }
  void append(std::span<const Word> Several) {
    Words.insert(Words.end(), Several.begin(), Several.end());
  }
  template <typename T>
    requires std::is_enum_v<T> || std::is_integral_v<T>
  void append(T Value) {
    Words.push_back(Word(Value));
  }

  std::vector<Word> Words;
};

} // namespace spirv_bridge::spv

#endif // SPIRV_BRIDGE_MODULE_ENCODER_H
