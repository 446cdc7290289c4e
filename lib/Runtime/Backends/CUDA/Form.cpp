// Loading code makes CUDA wait for the device and holds up all launches, so all
// else that would do the same is done here too.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/CUDA/Form.h"

namespace spirv_bridge::core::cuda {
namespace {

size_t attributeOf(CUfunc_st *Function, int Which) {
  int Value = 0;
  check(driver().FuncGetAttribute(&Value, Which, Function),
        "cuFuncGetAttribute");
  return Value;
}

void bindVariables(Program &Owner, const Code &Loaded) {
  std::vector<Address> Table;
  for (const uint32_t Id :
       std::span(Loaded.Result->variables, Loaded.Result->num_variables))
    Table.push_back(Owner.addressOfVariable(Id));
  if (Table.empty())
    return;
  CUstream_st *Stream = Owner.Target.serviceStream();
  check(driver().MemcpyAsync(
            Loaded.Assembled->variable(SPIRV_BRIDGE_PTX_VARIABLE_TABLE),
            addressOf(Table.data()), std::span(Table).size_bytes(), Stream),
        "cuMemcpyAsync");
  check(driver().StreamSynchronize(Stream), "cuStreamSynchronize");
}

/// The first launch would. A stack that takes gigabytes is left to that launch,
/// which may never come.
void growCUDAStack(size_t Bytes) {
  constexpr size_t Most = 4096;
  if (Bytes > Most)
    return;
  static std::mutex Lock;
  const std::scoped_lock Guard(Lock);
  size_t Now = 0;
  if (driver().CtxGetLimit(&Now, StackLimit) == Success && Now < Bytes)
    driver().CtxSetLimit(StackLimit, Bytes);
}

} // namespace

Form::Form(Program &Owner, std::shared_ptr<const Code> Given)
    : Compiled(std::move(Given)), Description(Compiled->kernel()),
      Kernel(Compiled->Assembled->kernel(Description.entry)),
      MaxGroupSize(attributeOf(Kernel.Function, KernelMaxThreads)),
      StaticShared(attributeOf(Kernel.Function, KernelStaticShared)),
      DynamicShared(Owner.Target.attribute(SharedOnRequest) - StaticShared),
      PrivateMemory(attributeOf(Kernel.Function, KernelPrivate)) {
  bindVariables(Owner, *Compiled);
  check(driver().FuncSetAttribute(Kernel.Function, KernelMaxDynamicShared,
                                  int(DynamicShared)),
        "cuFuncSetAttribute");
  growCUDAStack(PrivateMemory);
}

uint32_t Form::sharedBytes(const Grid &Blocks) const {
  constexpr size_t Step = SPIRV_BRIDGE_PTX_LOCAL_ALIGNMENT;
  const uint32_t Merged = mergedBlocks(Description);
  return Merged == 1 ? Blocks.SharedBytes
                     : Merged * roundUp(Blocks.SharedBytes, Step);
}

void Form::launch(const Grid &Blocks, CUstream_st *Stream) const {
  const auto Side = [&](size_t Axis) {
    const uint32_t All = Blocks.Sizes[3 + Axis],
                   Merged = Description.merged_blocks[Axis];
    return Merged == 1 ? All : (All / Merged) + (All % Merged);
  };
  static constexpr LaunchAttribute Early{MayStartEarly, {1}};
  cuda::launch(Kernel.Handle,
               {{Side(0), Side(1), Side(2)},
                {Blocks.Sizes[0], Blocks.Sizes[1], Blocks.Sizes[2]},
                sharedBytes(Blocks),
                Stream,
                &Early,
                Description.starts_early},
               Blocks.Parameters);
}

} // namespace spirv_bridge::core::cuda
