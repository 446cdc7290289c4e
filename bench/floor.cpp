// What any translator from bitcode has to do: start, and parse its input.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../tools/llvm-spirv/Heap.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"

#include <unistd.h>

int main(int, char **Arguments) {
  llvm::ExitOnError Check;
  auto Bytes =
      Check(llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(Arguments[1])));
  llvm_spirv::prepareHeapFor(Bytes->getBufferSize());
  llvm::LLVMContext Context;
  auto M = Check(llvm::parseBitcodeFile(*Bytes, Context));
  // Like the translators, it leaves the module to the system.
  _exit(0);
}
