// SPIR-V modules, what their kernels require, and building them for a device.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_PROGRAM_HPP
#define SPIRV_BRIDGE_RUNTIME_PROGRAM_HPP

#include "spirv-bridge/runtime/device.hpp"
#include "spirv-bridge/runtime/range.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace spirv_bridge::core {
class ModuleInfo;
class Program;
class Variable;
} // namespace spirv_bridge::core

#pragma GCC visibility push(default)
namespace spirv_bridge::runtime {

namespace detail {
struct KernelState;
} // namespace detail

class queue;

/// An opaque parameter is an image, a sampler or a pipe, and cannot be set.
enum class parameter_kind : std::uint8_t {
  value,
  pointer,
  local_memory,
  opaque
};

struct kernel_parameter {
  parameter_kind kind = parameter_kind::opaque;
  /// Of a value, in bytes; 0 when the module does not say.
  std::size_t size = 0;
};

struct kernel_requirements {
  /// In ascending order.
  std::vector<aspect> aspects;
  /// x, y, z.
  std::optional<std::array<std::size_t, 3>> work_group_size;
  std::optional<std::size_t> sub_group_size;
  /// Bytes of work-group memory in its variables, as far as the module tells.
  std::size_t local_memory_size = 0;
};

/// Why a device cannot run a kernel, if it cannot.
struct kernel_support {
  std::vector<aspect> missing_aspects;
  /// One phrase for each limit of the device that the kernel goes beyond.
  std::vector<std::string> exceeded_limits;
  /// One phrase for each thing that the driver does not confirm. They refuse
  /// nothing: the driver decides.
  std::vector<std::string> warnings;

  bool ok() const { return missing_aspects.empty() && exceeded_limits.empty(); }
};

/// "ok", or every reason on one line, with the remedy where there is one.
std::string to_string(const kernel_support &Support);

/// A SPIR-V binary from any producer. No driver sees it until a program does.
class spirv_module {
public:
  /// Copies the bytes; errc::invalid unless they are a module of kernels.
  spirv_module(const void *Bytes, std::size_t Size);
  static spirv_module from_file(const std::string &Path);

  std::vector<std::string> get_kernel_names() const;
  kernel_requirements get_requirements(const std::string &Kernel) const;
  std::vector<kernel_parameter> get_parameters(const std::string &Kernel) const;
  /// The size in bytes of each, by id.
  std::map<std::uint32_t, std::size_t> get_specialization_constants() const;
  /// The size in bytes of each variable that kernels can write, by name.
  std::map<std::string, std::size_t> get_variables() const;
  kernel_support check(const std::string &Kernel, const device &Device) const;

private:
  friend detail::Access;
  std::shared_ptr<const core::ModuleInfo> State;
};

/// The argument for a pointer to work-group memory.
struct local_memory {
  std::size_t bytes;
};

/// A view of one argument.
struct kernel_arg {
  parameter_kind kind;
  /// The bytes of the value, or those of the pointer; null for local memory.
  const void *data;
  /// Of those bytes, or of the local memory.
  std::size_t size;
};

namespace detail {
inline constexpr const void *null_pointer = nullptr;

template <class T> kernel_arg view_of(const T &Value) {
  static_assert(std::is_trivially_copyable_v<T>);
  if constexpr (std::is_same_v<T, local_memory>)
    return {parameter_kind::local_memory, nullptr, Value.bytes};
  else if constexpr (std::is_null_pointer_v<T>)
    return {parameter_kind::pointer, &null_pointer, sizeof(void *)};
  else
    return {std::is_pointer_v<T> ? parameter_kind::pointer
                                 : parameter_kind::value,
            static_cast<const void *>(std::addressof(Value)), sizeof(T)};
}
} // namespace detail

/// A built kernel. It also holds arguments, for launches that give none. Copies
/// share those, so threads that share a kernel pass theirs to the launch.
class kernel {
public:
  /// Sets a pointer, a local_memory, or any trivially copyable value.
  /// errc::kernel_argument when the parameter has another kind or size.
  template <class T> void set_arg(std::size_t Index, const T &Value) {
    store(Index, detail::view_of(Value));
  }
  void set_arg_bytes(std::size_t Index, const void *Bytes, std::size_t Size) {
    store(Index, {parameter_kind::value, Bytes, Size});
  }
  template <class... Ts> void set_args(const Ts &...Values) {
    std::size_t Index = 0;
    (set_arg(Index++, Values), ...);
  }

  std::string get_name() const;
  std::size_t get_num_args() const;
  std::vector<kernel_parameter> get_parameters() const;
  /// Of those that it uses, in ascending order.
  std::vector<std::uint32_t> get_specialization_constant_ids() const;
  /// Takes a descriptor of info::kernel_device_specific.
  template <class Param> typename Param::return_type get_info() const;
  /// errc::invalid unless the kernel can be launched on the device.
  template <class Param>
  typename Param::return_type get_info(const device &Device) const {
    require_device(Device);
    return get_info<Param>();
  }
  device get_device() const;
  /// Those of the build that the program chose.
  kernel_requirements get_requirements() const;

  /// How many slots scratch memory needs so that every global hardware-thread
  /// id of this launch indexes it.
  std::size_t get_hw_thread_slots(const launch_shape &Shape) const;

private:
  friend detail::Access;
  explicit kernel(std::shared_ptr<detail::KernelState> State)
      : State(std::move(State)) {}
  void store(std::size_t Index, const kernel_arg &Given);
  void require_device(const device &Device) const;

  std::shared_ptr<detail::KernelState> State;
};

/// A global variable of a program, which all of its kernels share.
class module_variable {
public:
  std::size_t size() const;

  /// Both come after the commands of the queue, and wait. errc::invalid for
  /// bytes outside the variable.
  void read(queue &Queue, void *Destination, std::size_t Bytes,
            std::size_t Offset = 0) const;
  void write(queue &Queue, const void *Source, std::size_t Bytes,
             std::size_t Offset = 0) const;

private:
  friend detail::Access;
  explicit module_variable(std::shared_ptr<const core::Variable> State)
      : State(std::move(State)) {}

  std::shared_ptr<const core::Variable> State;
};

/// One source on one device. It is built when a kernel is first asked for.
class program {
public:
  program(const device &Device, const spirv_module &Module,
          const std::string &BuildOptions = {});
  /// Takes alternative builds of one source. Each kernel comes from one that
  /// the device can run: with native hardware-thread queries if possible.
  program(const device &Device, const std::vector<spirv_module> &Builds,
          const std::string &BuildOptions = {});

  /// Applies to the kernels asked for afterwards, which start with variables of
  /// their own. errc::invalid when no module has the id, or its constant has
  /// another size.
  template <class T>
  void set_specialization_constant(std::uint32_t SpecId, const T &Value) {
    static_assert(std::is_arithmetic_v<T>);
    set_specialization_constant(SpecId, &Value, sizeof(T));
  }
  void set_specialization_constant(std::uint32_t SpecId, const void *Bytes,
                                   std::size_t Size);

  /// errc::kernel_not_supported, before the driver sees the kernel, when the
  /// device cannot run it; errc::build, with the log, when the driver refuses.
  kernel get_kernel(const std::string &Name) const;
  /// Builds the kernels that use it; errc::invalid if none can run. For a SYCL
  /// device_global, this is its value.
  module_variable get_variable(const std::string &Name) const;

private:
  std::shared_ptr<core::Program> State;
};

} // namespace spirv_bridge::runtime
#pragma GCC visibility pop

#endif
