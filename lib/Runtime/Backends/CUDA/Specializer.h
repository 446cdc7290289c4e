// Watches a kernel's launches, and makes forms that know what stays the same.
// No launch waits for one: it is compiled in the background, and loaded when a
// wait finds the device idle.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_SPECIALIZER_H
#define SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_SPECIALIZER_H

#include "Backends/CUDA/Contest.h"

namespace spirv_bridge::core::cuda {

class Specializer : public std::enable_shared_from_this<Specializer> {
public:
  /// Null if the kernel is to keep its general form.
  static std::shared_ptr<Specializer>
  create(std::shared_ptr<Program> Owner, std::string Name, const Form &General);

  /// False if no form fits the grid yet, and nothing was launched.
  bool launch(const Grid &Blocks, CUstream_st *Stream);

private:
  using Knowledge = std::vector<spirv_bridge_ptx_known_input>;
  struct Special {
    Knowledge Known;
    /// A block of the second does the work of several, which may be slower.
    std::optional<Form> Plain, Merged;
    std::optional<Contest> Both;
  };
  struct Compiled {
    std::shared_ptr<const Code> Plain, Merged;
  };

  Specializer() = default;
  bool holds(const Knowledge &All, const spirv_bridge_ptx_known_input &One,
             const Grid &Blocks) const;
  void learnFrom(const Grid &Blocks);
  void watch(const Grid &Blocks);
  void specializeNow(const Grid &Blocks);
  uint32_t mostToMerge(const Grid &Blocks) const;
  Compiled compile(const Knowledge &Known, uint32_t MostMerged) const;
  void compileAndLoadLater(const Knowledge &Known, uint32_t MostMerged);
  void load(const Knowledge &Known, const Compiled &Made);

  std::shared_ptr<Program> Owner;
  std::string Name;
  uint32_t MaxGroupSize = 0;
  /// For tests: even a first or small launch gets the most special form.
  bool IsEager = false;

  /// Those below NumForms never change again.
  std::array<Special, 4> Forms;
  std::atomic<size_t> NumForms = 0;
  /// False while a form is on its way, and once there are to be no more.
  std::atomic<bool> IsWatching = true;

  std::mutex WatchLock;
  /// The inputs that have not been seen to change, with their values.
  Knowledge Stable;
  size_t NumWatched = 0;
};

} // namespace spirv_bridge::core::cuda

#endif // SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_SPECIALIZER_H
