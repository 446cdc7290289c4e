// The members of spirv_module, program and kernel.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Program.h"
#include "Core/Support.h"
#include "SYCL/Access.h"

#include <cerrno>
#include <fstream>

namespace spirv_bridge::runtime {
using namespace detail;

template <class To, class From>
static std::vector<To> castEach(const std::vector<From> &Values) {
  std::vector<To> Result;
  Result.reserve(Values.size());
  for (const From Each : Values)
    Result.push_back(To(Each));
  return Result;
}

static kernel_requirements requirementsOf(const core::KernelInfo &Kernel) {
  const auto &Of = Kernel.Requires;
  return {castEach<aspect>(Of.Aspects), Of.WorkGroupSize, Of.SubGroupSize,
          Of.LocalMemory};
}

static std::vector<kernel_parameter>
parametersOf(const core::KernelInfo &Kernel) {
  std::vector<kernel_parameter> Result;
  for (const auto &Each : Kernel.Parameters)
    Result.push_back(
        {std::min(parameter_kind(Each.Kind), parameter_kind::opaque),
         Each.Size});
  return Result;
}

static core::KernelInfoPtr named(const core::ModulePtr &Module,
                                 const std::string &Name) {
  return translated([&] { return core::findKernel(Module, Name); });
}

std::string to_string(const kernel_support &Support) {
  return core::Verdict{castEach<AspectId>(Support.missing_aspects),
                       Support.exceeded_limits}
      .describe();
}

spirv_module::spirv_module(const void *Bytes, size_t Size)
    : State(translated([&] {
        return core::readModule({static_cast<const char *>(Bytes), Size});
      })) {}

spirv_module spirv_module::from_file(const std::string &Path) {
  std::ifstream File(Path, std::ios::binary);
  std::string Contents;
  for (std::array<char, 1 << 14> Chunk;
       File.read(Chunk.data(), Chunk.size()).gcount() > 0;)
    Contents.append(Chunk.data(), File.gcount());
  if (!File.eof())
    throw exception(errc::invalid, "cannot read '" + Path + "': " +
                                       std::generic_category().message(errno));
  try {
    return {Contents.data(), Contents.size()};
  } catch (const exception &Cause) {
    throw exception(Cause.code(), Path + ": " + Cause.what());
  }
}

std::vector<std::string> spirv_module::get_kernel_names() const {
  std::vector<std::string> Names;
  for (const core::KernelInfo &Kernel : State->kernels())
    Names.push_back(Kernel.Name);
  return Names;
}

kernel_requirements
spirv_module::get_requirements(const std::string &Kernel) const {
  return requirementsOf(*named(State, Kernel));
}

std::vector<kernel_parameter>
spirv_module::get_parameters(const std::string &Kernel) const {
  return parametersOf(*named(State, Kernel));
}

std::map<uint32_t, size_t> spirv_module::get_specialization_constants() const {
  return State->specConstants();
}

std::map<std::string, size_t> spirv_module::get_variables() const {
  std::map<std::string, size_t> Sizes;
  for (const auto &[Id, Variable] : State->variables())
    if (!Variable.IsConstant)
      Sizes.emplace(Variable.Name, Variable.Size);
  return Sizes;
}

kernel_support spirv_module::check(const std::string &Kernel,
                                   const device &Device) const {
  const core::KernelInfoPtr Checked = named(State, Kernel);
  core::Device &Target = *Access::state(Device);
  core::Verdict Found =
      translated([&] { return core::checkSupport(*State, *Checked, Target); });
  core::warnOfLaunches(*Checked, Target, Found);
  return {castEach<aspect>(Found.MissingAspects), Found.ExceededLimits,
          Found.Warnings};
}

program::program(const device &Device, const spirv_module &Module,
                 const std::string &BuildOptions)
    : program(Device, std::vector{Module}, BuildOptions) {}

program::program(const device &Device, const std::vector<spirv_module> &Builds,
                 const std::string &BuildOptions) {
  std::vector<core::ModulePtr> Modules;
  Modules.reserve(Builds.size());
  for (const spirv_module &Each : Builds)
    Modules.push_back(Access::state(Each));
  State = translated([&] {
    return std::make_shared<core::Program>(processContext(),
                                           Access::state(Device), Modules,
                                           core::ProgramOptions{BuildOptions});
  });
}

void program::set_specialization_constant(uint32_t SpecId, const void *Bytes,
                                          size_t Size) {
  translated([&] {
    State->setConstant(SpecId, {static_cast<const std::byte *>(Bytes), Size});
  });
}

kernel program::get_kernel(const std::string &Name) const {
  return Access::wrap<kernel>(std::make_shared<KernelState>(
      translated([&] { return State->kernel(Name); })));
}

module_variable program::get_variable(const std::string &Name) const {
  return Access::wrap<module_variable>(
      translated([&] { return State->variable(Name); }));
}

void kernel::store(size_t Index, const kernel_arg &Given) {
  const std::scoped_lock Guard(State->Lock);
  translated([&] { State->Given.set(Index, toCore(Given)); });
}

void kernel::require_device(const device &Device) const {
  translated([&] { State->Built->requireRunsOn(*Access::state(Device)); });
}

std::vector<kernel_parameter> kernel::get_parameters() const {
  return parametersOf(*State->Built->info());
}

std::vector<uint32_t> kernel::get_specialization_constant_ids() const {
  const auto &Ids = State->Built->info()->SpecIds;
  return {Ids.begin(), Ids.end()};
}

std::string kernel::get_name() const { return State->Built->info()->Name; }

size_t kernel::get_num_args() const {
  return State->Built->info()->Parameters.size();
}

device kernel::get_device() const {
  return Access::wrap<device>(State->Built->device());
}

kernel_requirements kernel::get_requirements() const {
  return requirementsOf(*State->Built->info());
}

size_t kernel::get_hw_thread_slots(const launch_shape &Shape) const {
  return translated([&] { return State->Built->hwThreadSlots(toCore(Shape)); });
}

} // namespace spirv_bridge::runtime
