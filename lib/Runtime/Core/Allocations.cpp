// Finds the allocation that an address is in.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Allocations.h"

namespace spirv_bridge::core {

void Allocations::add(Allocation New) {
  const std::scoped_lock Guard(Lock);
  ByStart.insert_or_assign(New.Start, New);
}

std::optional<Allocation> Allocations::remove(const void *Start,
                                              const Context &Home) {
  const std::scoped_lock Guard(Lock);
  const auto Found = ByStart.find(Start);
  if (Found == ByStart.end() || Found->second.Home != &Home)
    return std::nullopt;
  return std::move(ByStart.extract(Found).mapped());
}

std::vector<Allocation> Allocations::removeAll(const Context &Home) {
  std::vector<Allocation> Removed;
  const std::scoped_lock Guard(Lock);
  for (auto Each = ByStart.begin(); Each != ByStart.end();)
    if (const auto Entry = Each++; Entry->second.Home == &Home)
      Removed.push_back(std::move(ByStart.extract(Entry).mapped()));
  return Removed;
}

const Allocation *Allocations::touching(const void *Pointer) const {
  auto Next = ByStart.upper_bound(Pointer);
  if (Next == ByStart.begin())
    return nullptr;
  const Allocation &Before = std::prev(Next)->second;
  return std::less<const void *>()(Before.Start + Before.Size, Pointer)
             ? nullptr
             : &Before;
}

std::optional<Allocation> Allocations::find(const void *Pointer) const {
  const std::scoped_lock Guard(Lock);
  const Allocation *Found = touching(Pointer);
  if (!Found || Found->bytesFrom(Pointer) == 0)
    return std::nullopt;
  return *Found;
}

bool Allocations::isReachable(const void *Pointer, const Device &From) const {
  const Allocation *Found = touching(Pointer);
  if (Found && From.reaches(*Found->Owner, Found->Kind))
    return true;
  const bool IsInside = Found && Found->bytesFrom(Pointer) != 0;
  return !IsInside &&
         From.facts().Aspects.contains(AspectId::usm_system_allocations);
}

std::optional<size_t>
Allocations::findUnreachable(std::span<const Argument> Given,
                             const Device &From) const {
  const std::scoped_lock Guard(Lock);
  for (size_t I = 0; I < Given.size(); ++I)
    if (Given[I].Kind == ParameterKind::Pointer && pointerIn(Given[I]) &&
        !isReachable(pointerIn(Given[I]), From))
      return I;
  return std::nullopt;
}

} // namespace spirv_bridge::core
