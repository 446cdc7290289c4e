// What a program holds for one device, and the steps that make it: compiling
// OpenCL C, linking, and reading a binary.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_ICD_CODE_H
#define SPIRV_BRIDGE_RUNTIME_ICD_CODE_H

#include "ICD/Entry.h"
#include "OpenCLC.h"

namespace spirv_bridge::icd {

struct Code {
  cl_program_binary_type Type = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
  /// Whether all of it was OpenCL C.
  bool IsFromSource = false;
  std::string SPIRV;
  /// Both as in OpenCLC.h.
  std::string Attributes, DeviceOptions;

  bool hasOption(std::string_view Option) const;
};

/// A step has failed. Its cause is the log.
struct BuildFailure {
  std::string Log;
  bool BadOptions = false;
};

/// The words of options that have no quotes.
std::vector<std::string> wordsOf(std::string_view Options);

/// Adds the warnings to the log.
Code compileSource(const Device &Target, std::string_view Source,
                   const std::string &Options,
                   std::span<const spirv_bridge_clc_header> Headers,
                   std::string &Log);

/// By SpecId, the bits of a value.
using Constants = std::map<uint32_t, uint64_t>;
/// Turns each specialization constant into a plain one.
void specialize(Code &Unit, const Constants &Values);

/// Makes a library or an executable.
Code link(std::span<const Code> Inputs, cl_program_binary_type Type);

/// As CL_PROGRAM_BINARIES gives it. Any device of the driver can read it.
std::string writeBinary(const Code &Unit);
/// Also takes plain SPIR-V, as an executable.
Code readBinary(std::string_view Bytes);

} // namespace spirv_bridge::icd

#endif // SPIRV_BRIDGE_RUNTIME_ICD_CODE_H
