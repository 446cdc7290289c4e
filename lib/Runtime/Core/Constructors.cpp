// Runs the constructors and destructors of a module. To the back ends they are
// kernels like any other, since readModule has taken away their modes.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Constructors.h"

#include "Core/Process.h"

namespace spirv_bridge::core {
namespace {

using NativeKernels = std::vector<std::shared_ptr<NativeKernel>>;

NativeKernels createAll(NativeProgram &Built, const auto &Kernels) {
  NativeKernels Created;
  for (const KernelInfo &Each : Kernels) {
    Created.push_back(Built.createKernel(Each.Name));
    // A back end may compile only now, and fail.
    Created.back()->facts();
  }
  return Created;
}

void launchEach(const NativeKernels &Kernels, Device &Target) {
  const auto Service = Target.native().createQueue({});
  for (const std::shared_ptr<NativeKernel> &Each : Kernels)
    Service->launch(Each, {}, {});
  Service->wait();
}

/// Each of its kernels keeps it alive.
class ProgramWithDestructors final
    : public NativeProgram,
      public std::enable_shared_from_this<ProgramWithDestructors> {
public:
  ProgramWithDestructors(std::shared_ptr<NativeProgram> Built,
                         NativeKernels Destructors, ContextPtr Home,
                         DevicePtr Target)
      : Built(std::move(Built)), Destructors(std::move(Destructors)),
        Home(std::move(Home)), Target(std::move(Target)) {}

  ~ProgramWithDestructors() override {
    // As elsewhere on release, there is nobody to tell of a failure.
    try {
      Home->afterSubmitted([Kernels = std::move(Destructors), Device = Target,
                            Owner = std::move(Built)]() mutable {
        keepIfDriversAreGone(Kernels);
        keepIfDriversAreGone(Owner);
        try {
          if (Owner)
            launchEach(Kernels, *Device);
        } catch (const Error &) {
          return;
        }
      });
    } catch (const std::exception &) {
      return;
    }
  }

  std::shared_ptr<NativeKernel> createKernel(const std::string &Name) override {
    const auto Both =
        std::make_shared<std::pair<std::shared_ptr<NativeProgram>,
                                   std::shared_ptr<NativeKernel>>>(
            shared_from_this(), Built->createKernel(Name));
    return {Both, Both->second.get()};
  }

private:
  std::shared_ptr<NativeProgram> Built;
  NativeKernels Destructors;
  const ContextPtr Home;
  const DevicePtr Target;
};

} // namespace

std::shared_ptr<NativeProgram> construct(std::shared_ptr<NativeProgram> Built,
                                         const ModuleInfo &Module,
                                         const ContextPtr &Home,
                                         const DevicePtr &Target) {
  NativeKernels Destructors = createAll(*Built, Module.destructors());
  if (!Module.constructors().empty())
    launchEach(createAll(*Built, Module.constructors()), *Target);
  if (Destructors.empty())
    return Built;
  return std::make_shared<ProgramWithDestructors>(
      std::move(Built), std::move(Destructors), Home, Target);
}

} // namespace spirv_bridge::core
