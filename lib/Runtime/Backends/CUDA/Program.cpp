// Making a kernel only starts to compile it, so a client that makes many at
// once has them compiled in parallel. For one that makes and launches each in
// turn, the program compiles ahead, as a file system reads ahead.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/CUDA/Program.h"

#include "Backends/Background.h"
#include "Binary/BinaryModule.h"

#include <algorithm>

namespace spirv_bridge::core::cuda {

std::shared_ptr<const Code> Draft::finish() {
  const std::scoped_lock Guard(Lock);
  if (Failure)
    std::rethrow_exception(Failure);
  try {
    if (!Done)
      Done = std::make_shared<const Code>(From->compileKernel(Name));
  } catch (const Error &Cause) {
    if (Cause.code() == Fault::Build)
      Failure = std::current_exception();
    throw;
  }
  return Done;
}

Program::Program(Device &Target, std::span<const uint32_t> Words,
                 const SpecConstants &Constants, const std::string &Options)
    : Target(Target),
      Input(std::make_shared<Source>(Target, Words, Constants, Options)) {
  const spv::BinaryModule Binary(
      {reinterpret_cast<const char *>(Words.data()), Words.size_bytes()});
  for (const spv::Instruction Inst : Binary) {
    if (Inst.opcode() == spv::Op::EntryPoint)
      Names.emplace_back(Inst.string(3));
    else if (!Names.empty())
      break;
  }
}

std::shared_ptr<Draft> Program::start(const std::string &Name) {
  std::shared_ptr<Draft> &Known = Drafts[Name];
  if (!Known) {
    Known = std::make_shared<Draft>(Input, Name);
    runInBackground([Wanted = std::weak_ptr(Known)] {
      if (const std::shared_ptr<Draft> Still = Wanted.lock())
        Still->finish();
    });
  }
  return Known;
}

/// At most twice as many kernels are compiled in vain as have been made.
void Program::readAhead(const std::string &Name) {
  constexpr size_t Reach = 32;
  Streak = Next < Names.size() && Names[Next] == Name ? Streak + 1 : 1;
  Next = Streak > 1 ? Next + 1
                    : std::ranges::find(Names, Name) - Names.begin() + 1;
  const size_t End =
      std::min(Names.size(), Next + std::min(Reach, 2 * (Streak - 1)));
  for (size_t Place = Next; Place < End; ++Place)
    start(Names[Place]);
}

std::shared_ptr<NativeKernel> Program::createKernel(const std::string &Name) {
  std::shared_ptr<Draft> General = start(Name);
  readAhead(Name);
  return makeKernel(shared_from_this(), Name, std::move(General));
}

Address Program::addressOfVariable(uint32_t Id) {
  const std::scoped_lock Guard(VariablesLock);
  if (!Variables)
    Variables = Input->compileVariables();
  return Variables->Assembled->variable(SPIRV_BRIDGE_PTX_VARIABLE_PREFIX +
                                        std::to_string(Id));
}

std::shared_ptr<NativeProgram> Device::build(std::span<const uint32_t> Words,
                                             const SpecConstants &Constants,
                                             const std::string &Options) {
  return std::make_shared<Program>(*this, Words, Constants, Options);
}

} // namespace spirv_bridge::core::cuda
