// The plain values that the interfaces, the core and the back ends pass to each
// other.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_CORE_TYPES_H
#define SPIRV_BRIDGE_RUNTIME_CORE_TYPES_H

#include "Core/Error.h"
#include "Module/Parameters.h"

#include <cstddef>
#include <cstring>
#include <map>
#include <string_view>

namespace spirv_bridge::core {

using Bytes = std::vector<std::byte>;
using SpecConstants = std::map<uint32_t, Bytes>;

enum class BackendId : uint8_t { OpenCL = 1, LevelZero = 2, CUDA = 3 };
/// As a selector spells it.
std::string nameOf(BackendId Backend);

enum class DeviceType : uint8_t { CPU, GPU, Accelerator, Custom };
enum class MemoryKind : uint8_t { Host, Device, Shared };
enum class QueuePriority : uint8_t { Normal, Low, High };

/// In the order in which they are reached. A queued command is still with the
/// core, and a submitted one is with the driver.
enum class EventStatus : uint8_t { Queued, Submitted, Running, Complete };

enum class PartitionKind : uint8_t { Equally, ByCounts, ByAffinityDomain };
enum class AffinityDomain : uint8_t { NUMA, NextPartitionable };

struct Partition {
  PartitionKind Property = PartitionKind::ByAffinityDomain;
  std::vector<size_t> Counts;
  AffinityDomain Domain = AffinityDomain::NextPartitionable;

  bool operator==(const Partition &) const = default;
};

struct QueueOptions {
  QueuePriority Priority = QueuePriority::Normal;
  bool Profiling = false;
  /// Lets a command overtake those that wait for an event. A back end's queue
  /// is in order either way.
  bool OutOfOrder = false;
};

/// Nanoseconds on the device's clock.
struct CommandTimes {
  /// Empty where the driver cannot tell.
  std::optional<uint64_t> Queued, Submitted;
  uint64_t Started = 0, Ended = 0;
};

struct LaunchShape {
  unsigned Dimensions = 1;
  Size3 Global{1, 1, 1};
  /// Empty: the size that the kernel requires, or else the back end's choice.
  std::optional<Size3> Local;
  Size3 Offset{0, 0, 0};
};

/// A view of one argument of a launch.
struct Argument {
  ParameterKind Kind;
  /// The bytes of the value, or those of the pointer; null for local memory.
  const void *Data;
  /// Of those bytes, or of the local memory.
  size_t Size;
};

/// How the rows and slices of a box lie in memory, in bytes.
struct Pitches {
  size_t Row = 0, Slice = 0;
};

inline const void *pointerIn(const Argument &Given, size_t Word = 0) {
  const void *Pointer = nullptr;
  std::memcpy(static_cast<void *>(&Pointer),
              static_cast<const std::byte *>(Given.Data) +
                  (Word * sizeof Pointer),
              sizeof Pointer);
  return Pointer;
}

inline size_t divideRoundingUp(size_t Value, size_t Divisor) {
  return (Value / Divisor) + (Value % Divisor != 0 ? 1 : 0);
}

inline size_t roundUp(size_t Value, size_t Step) {
  return divideRoundingUp(Value, Step) * Step;
}

/// Nothing on overflow.
inline std::optional<size_t> multiply(const Size3 &Sizes) {
  size_t Product = 1;
  for (const size_t Size : Sizes)
    if (__builtin_mul_overflow(Product, Size, &Product))
      return std::nullopt;
  return Product;
}

/// "8x4x1".
inline std::string toText(const Size3 &Sizes) {
  return std::to_string(Sizes[0]) + "x" + std::to_string(Sizes[1]) + "x" +
         std::to_string(Sizes[2]);
}

} // namespace spirv_bridge::core

#endif // SPIRV_BRIDGE_RUNTIME_CORE_TYPES_H
