// Uses our own API from several threads at once. Each must get what one thread
// alone gets, and an error in one must not reach another.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Kernel.h"
#include "spirv-bridge/Binary.h"
#include "spirv-bridge/Translator.h"

#include <thread>

using namespace spirv_bridge;

/// Odd rounds use other options, which no state may carry into even ones.
static std::string roundTrip(unsigned Round) {
  llvm::LLVMContext Context;
  WriteOptions Write;
  ReadOptions Read;
  if (Round % 2) {
    Write.Extensions.set("SPV_KHR_linkonce_odr");
    Write.DebugInfo = DebugInfoFormat::Shader100;
    Read.Env = TargetEnv::SPIRVFriendly;
  }
  llvm::ExitOnError Check;
  std::vector<uint32_t> Words = Check(writeSPIRV(*makeKernel(Context), Write));
  std::string Text = Check(toText(asBytes(Words)));
  expect(Check(fromText(Text)) == Words, "the text format keeps the words");
  std::string Cause =
      toString(readSPIRV(asBytes(Words).drop_back(2), Context).takeError());
  expect(llvm::StringRef(Cause).contains("ends inside"), "a cut module fails");
  return Text + print(*Check(readSPIRV(asBytes(Words), Context, Read)));
}

int main() {
  // The threads go first, so that they also meet any first-use set-up together.
  constexpr unsigned Threads = 4, Rounds = 10;
  std::string Results[Threads][Rounds];
  std::vector<std::thread> Running;
  for (auto &Mine : Results)
    Running.emplace_back([&Mine] {
      for (unsigned Round = 0; Round < Rounds; ++Round)
        Mine[Round] = roundTrip(Round);
    });
  for (std::thread &Thread : Running)
    Thread.join();

  const std::string Alone[] = {roundTrip(0), roundTrip(1)};
  expect(Alone[0] != Alone[1], "options matter");
  for (auto &Theirs : Results)
    for (unsigned Round = 0; Round < Rounds; ++Round)
      expect(Theirs[Round] == Alone[Round % 2], "threads agree");
  llvm::outs() << "threads agree\n";
}
