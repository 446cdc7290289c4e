// The way between the public handles and the core's objects, and from the
// core's errors to SYCL's.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_SYCL_ACCESS_H
#define SPIRV_BRIDGE_RUNTIME_SYCL_ACCESS_H

#include "Core/Context.h"
#include "Core/Event.h"
#include "Core/Kernel.h"
#include "spirv-bridge/runtime/queue.hpp"

namespace spirv_bridge::runtime::detail {

struct Access {
  template <class Handle> static const auto &state(const Handle &Object) {
    return Object.State;
  }
  template <class Handle, class State> static Handle wrap(State Object) {
    return Handle(std::move(Object));
  }
};

/// What the copies of a kernel share.
struct KernelState {
  explicit KernelState(core::KernelPtr Built)
      : Built(std::move(Built)), Given(this->Built->info()) {}

  const core::KernelPtr Built;
  std::mutex Lock;
  core::Arguments Given;
};

/// The context of all the selected devices. The first call reads the selector
/// and starts the drivers.
const core::ContextPtr &processContext();

[[noreturn]] void throwTranslated(const core::Error &Cause);

/// Runs a call of the core for a public function.
template <class Call> decltype(auto) translated(const Call &Run) try {
  return Run();
} catch (const core::Error &Cause) {
  throwTranslated(Cause);
}

inline core::LaunchShape toCore(const launch_shape &Shape) {
  return {Shape.dimensions, Shape.global, Shape.local, Shape.offset};
}

inline core::Argument toCore(const kernel_arg &Given) {
  // This interface has no images or samplers, so no bytes can stand for one.
  if (Given.kind >= parameter_kind::opaque)
    return {core::ParameterKind::Opaque, nullptr, 0};
  return {core::ParameterKind(Given.kind), Given.data, Given.size};
}

// The public enumerations have the core's numbers, so a cast converts them.
template <auto Public, auto Core>
constexpr bool Agree = int(Public) == int(Core);
static_assert(
    Agree<backend::ext_oneapi_cuda, core::BackendId::CUDA> &&
    Agree<info::device_type::custom, core::DeviceType::Custom> &&
    Agree<info::partition_property::partition_by_affinity_domain,
          core::PartitionKind::ByAffinityDomain> &&
    Agree<info::partition_affinity_domain::numa, core::AffinityDomain::NUMA> &&
    Agree<parameter_kind::local_memory, core::ParameterKind::LocalMemory> &&
    Agree<queue_priority::high, core::QueuePriority::High> &&
    Agree<usm::alloc::shared, core::MemoryKind::Shared>);

} // namespace spirv_bridge::runtime::detail

#endif // SPIRV_BRIDGE_RUNTIME_SYCL_ACCESS_H
