// The entry to the reader.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reader/Read.h"
#include "Reader/Reader.h"
#include "Support/Failure.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {

std::unique_ptr<Module> readModule(const spv::BinaryModule &, LLVMContext &,
                                   const ReadOptions &) {
  fail("reading SPIR-V is not implemented yet");
}

} // namespace spirv_bridge
