// The text format of `.spt` files: one line for each instruction, with its word
// count, its name and its words. docs/command-line.md defines it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BINARY_TEXT_H
#define SPIRV_BRIDGE_BINARY_TEXT_H

#include "Binary/BinaryModule.h"

namespace spirv_bridge::spv {

std::string printText(const BinaryModule &Binary);

/// Returns words that BinaryModule accepts. Throws Failure, naming the line.
std::vector<Word> parseText(std::string_view Text);

/// Whether the first thing in Text, after comments, is the magic number.
bool isText(std::string_view Text);

} // namespace spirv_bridge::spv

#endif // SPIRV_BRIDGE_BINARY_TEXT_H
