// Numbers as a command line writes them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_COMMANDLINE_NUMBERS_H
#define SPIRV_BRIDGE_COMMANDLINE_NUMBERS_H

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace llvm {
struct fltSemantics;
} // namespace llvm

namespace spirv_bridge::command_line {

/// Decimal, or hexadecimal after 0x. Nothing unless the number is from Lowest
/// to Highest. A negative one comes as its two's complement in 64 bits.
std::optional<uint64_t> parseInteger(llvm::StringRef Text, int64_t Lowest,
                                     uint64_t Highest);

/// IEEE's type of 16, 32 or 64 bits.
const llvm::fltSemantics &floatOfWidth(unsigned Width);

/// The bits of the nearest value. Nothing if a finite number would become
/// infinite, or one that is not zero would become zero.
std::optional<uint64_t> parseFloat(llvm::StringRef Text,
                                   const llvm::fltSemantics &Type);

} // namespace spirv_bridge::command_line

#endif // SPIRV_BRIDGE_COMMANDLINE_NUMBERS_H
