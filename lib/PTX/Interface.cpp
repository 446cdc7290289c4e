// The C interface, where exceptions end.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Guard.h"
#include "Program.h"

using namespace llvm;
using namespace spirv_bridge;

// NOLINTNEXTLINE(readability-identifier-naming)
struct spirv_bridge_ptx_program {
  /// Without it, Error says why.
  std::optional<ptx::Program> Opened;
  std::string Error;
};

namespace {

ptx::Request requestFor(const spirv_bridge_ptx_options &Opts,
                        const spirv_bridge_ptx_promises &Promises) {
  ptx::Request Asked;
  Asked.Arch = Opts.arch ? Opts.arch : "";
  Asked.Kernels.assign(Opts.kernels, Opts.kernels + Opts.num_kernels);
  for (auto [Id, Bits] : ArrayRef(Opts.constants, Opts.num_constants))
    Asked.Constants[Id] = Bits;
  Asked.Flags = Opts.flags;
  Asked.MaxGroupSize = Promises.max_work_group_size;
  Asked.Known.assign(Promises.inputs, Promises.inputs + Promises.num_inputs);
  Asked.MaxMerged = Promises.max_merged_blocks;
  return Asked;
}

class Result : public spirv_bridge_ptx_result {
public:
  Result(const spirv_bridge_ptx_program &Program, const ptx::Request &Asked)
      : spirv_bridge_ptx_result(), Error(Program.Error) {
    try {
      if (Program.Opened) {
        Out = Program.Opened->build(Asked);
        ptx = Out.PTX.c_str();
      }
    } catch (const std::exception &Caught) {
      Error = Caught.what();
    }
    error = ptx ? nullptr : Error.c_str();

    for (const std::string &Name : Asked.Kernels)
      for (const ptx::KernelDescription &Kernel : Out.Kernels)
        if (Kernel.Name == Name)
          list(Kernel);
    for (const ptx::KernelDescription &Kernel : Out.Kernels)
      if (!is_contained(Asked.Kernels, Kernel.Name))
        list(Kernel);
    warnings = Out.Warnings.c_str();
    entries = Entries.data();
    num_entries = Entries.size();
    kernels = Kernels.data();
    is_from_cache = Out.IsFromCache;
    variables = Out.Variables.data();
    num_variables = Out.Variables.size();
  }

private:
  void list(const ptx::KernelDescription &Kernel) {
    Entries.push_back(Kernel.Entry.c_str());
    Kernels.push_back(
        {.name = Kernel.Name.c_str(),
         .entry = Kernel.Entry.c_str(),
         .parameters = Kernel.Parameters.data(),
         .num_parameters = Kernel.Parameters.size(),
         .dynamic_local_memory = Kernel.DynamicLocalMemory,
         .stack_size = Kernel.StackSize,
         .sub_group_size = Kernel.SubGroupSize,
         .sees_groups = Kernel.SeesGroups,
         .work_group_shape = {Kernel.GroupShape[0], Kernel.GroupShape[1],
                              Kernel.GroupShape[2]},
         .inputs = Kernel.Inputs.data(),
         .num_inputs = Kernel.Inputs.size(),
         .merged_blocks = {Kernel.Merged[0], Kernel.Merged[1],
                           Kernel.Merged[2]},
         .starts_early = Kernel.StartsEarly,
         .is_direct = Kernel.IsDirect});
    for (const spirv_bridge_ptx_parameter &Each : Kernel.Parameters)
      if (Each.kind == SPIRV_BRIDGE_PTX_PARAMETER_RANGE)
        facts |= SPIRV_BRIDGE_PTX_TAKES_RANGE;
    if (Kernel.SeesGroups)
      facts |= SPIRV_BRIDGE_PTX_SEES_GROUPS;
    if (Kernel.StackSize)
      facts |= SPIRV_BRIDGE_PTX_OPEN_STACK;
  }

  ptx::Output Out;
  std::string Error;
  std::vector<const char *> Entries;
  std::vector<spirv_bridge_ptx_kernel> Kernels;
};

} // namespace

const spirv_bridge_ptx_program *
spirv_bridge_ptx_open(const spirv_bridge_ptx_module *Modules, size_t NumModules,
                      const char *BuildOptions) try {
  auto Program = std::make_unique<spirv_bridge_ptx_program>();
  try {
    ptx::runGuarded([&] {
      Program->Opened.emplace(ArrayRef(Modules, NumModules), BuildOptions);
    });
  } catch (const std::exception &Caught) {
    Program->Error = Caught.what();
  }
  return Program.release();
} catch (const std::bad_alloc &) {
  return nullptr;
}

const spirv_bridge_ptx_result *
spirv_bridge_ptx_build(const spirv_bridge_ptx_program *Program,
                       const spirv_bridge_ptx_options *Opts,
                       const spirv_bridge_ptx_promises *Promises) try {
  if (!Program)
    return nullptr;
  return new Result(
      *Program, requestFor(Opts ? *Opts : spirv_bridge_ptx_options(),
                           Promises ? *Promises : spirv_bridge_ptx_promises()));
} catch (const std::bad_alloc &) {
  return nullptr;
}

void spirv_bridge_ptx_close(const spirv_bridge_ptx_program *Program) {
  delete Program;
}

const spirv_bridge_ptx_result *
spirv_bridge_ptx_compile(const void *Bytes, size_t Size,
                         const spirv_bridge_ptx_options *Opts) {
  spirv_bridge_ptx_module Module = {Bytes, Size, nullptr};
  const spirv_bridge_ptx_program *Program =
      spirv_bridge_ptx_open(&Module, 1, nullptr);
  const spirv_bridge_ptx_result *Done =
      spirv_bridge_ptx_build(Program, Opts, nullptr);
  spirv_bridge_ptx_close(Program);
  return Done;
}

void spirv_bridge_ptx_free(const spirv_bridge_ptx_result *Done) {
  delete static_cast<const Result *>(Done);
}
