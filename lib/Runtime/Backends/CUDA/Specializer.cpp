// An input that has changed once is never trusted again, so each form knows
// less than the one before it, and a few of them cover all launches.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/CUDA/Specializer.h"

#include "Backends/Background.h"

#include <algorithm>
#include <utility>

namespace spirv_bridge::core::cuda {
namespace {

/// The launches that no form fits, after which another is made.
constexpr size_t OftenLaunched = 4;
/// A smaller launch takes the time of the call, whatever its code.
constexpr uint64_t LeastWorkItems = 2048;
constexpr uint64_t MostToMerge = 4;

bool isSetTo(std::string_view Wanted) {
  const char *Setting = std::getenv("SPIRV_BRIDGE_SPECIALIZE");
  return Setting && Setting == Wanted;
}

uint64_t countOf(const Grid &Blocks) {
  return uint64_t(Blocks.Sizes[3]) * Blocks.Sizes[4] * Blocks.Sizes[5];
}

uint64_t bitsOf(const spirv_bridge_ptx_input &Input, const Grid &Blocks) {
  const void *Holder = Input.parameter == SPIRV_BRIDGE_PTX_LAUNCH_SIZES
                           ? Blocks.Sizes.data()
                           : Blocks.Parameters[Input.parameter];
  uint64_t Bits = 0;
  std::memcpy(&Bits, static_cast<const std::byte *>(Holder) + Input.offset,
              Input.size);
  return Bits;
}

} // namespace

std::shared_ptr<Specializer> Specializer::create(std::shared_ptr<Program> Owner,
                                                 std::string Name,
                                                 const Form &General) {
  // Another form could lay out these two memories otherwise.
  const spirv_bridge_ptx_kernel &Kernel = General.Description;
  if (isSetTo("0") || Kernel.stack_size || Kernel.dynamic_local_memory)
    return nullptr;
  std::shared_ptr<Specializer> Made(new Specializer);
  Made->Owner = std::move(Owner);
  Made->Name = std::move(Name);
  Made->IsEager = isSetTo("eager");
  Made->MaxGroupSize = General.MaxGroupSize;
  for (const spirv_bridge_ptx_input &Input :
       std::span(Kernel.inputs, Kernel.num_inputs))
    Made->Stable.push_back({Input, 0});
  return Made;
}

bool Specializer::holds(const Knowledge &All,
                        const spirv_bridge_ptx_known_input &One,
                        const Grid &Blocks) const {
  const uint64_t Bits = bitsOf(One.input, Blocks);
  if (One.input.kind == SPIRV_BRIDGE_PTX_INPUT_INTEGER)
    return Bits == One.value;
  if (One.input.kind == SPIRV_BRIDGE_PTX_INPUT_ALIGNED)
    return Bits % SPIRV_BRIDGE_PTX_KNOWN_ALIGNMENT == 0;
  return Owner->Target.startsAllocation(Bits) &&
         std::ranges::count_if(All, [&](const auto &Other) {
           return Other.input.kind == One.input.kind &&
                  bitsOf(Other.input, Blocks) == Bits;
         }) == 1;
}

bool Specializer::launch(const Grid &Blocks, CUstream_st *Stream) {
  if (IsEager && NumForms == 0)
    specializeNow(Blocks);
  const uint64_t GroupSize =
      uint64_t(Blocks.Sizes[0]) * Blocks.Sizes[1] * Blocks.Sizes[2];
  if (!IsEager &&
      std::min(countOf(Blocks), LeastWorkItems) * GroupSize < LeastWorkItems)
    return false;
  const auto HasRoom = [&](const std::optional<Form> &Code) {
    return Code && Code->sharedBytes(Blocks) <= Code->DynamicShared;
  };
  for (Special &Each : std::span(Forms).first(NumForms)) {
    if (!HasRoom(Each.Plain) ||
        !std::ranges::all_of(Each.Known, [&](const auto &One) {
          return holds(Each.Known, One, Blocks);
        }))
      continue;
    if (!HasRoom(Each.Merged))
      Each.Plain->launch(Blocks, Stream);
    else if (IsEager)
      Each.Merged->launch(Blocks, Stream);
    else
      Each.Both->launch(Blocks, Stream);
    return true;
  }
  if (IsWatching)
    watch(Blocks);
  return false;
}

void Specializer::learnFrom(const Grid &Blocks) {
  if (NumWatched++ == 0)
    for (spirv_bridge_ptx_known_input &Each : Stable)
      if (Each.input.kind == SPIRV_BRIDGE_PTX_INPUT_INTEGER)
        Each.value = bitsOf(Each.input, Blocks);
  std::erase_if(Stable, [&, Before = Stable](const auto &Each) {
    return !holds(Before, Each, Blocks);
  });
}

void Specializer::specializeNow(const Grid &Blocks) {
  const std::scoped_lock Guard(WatchLock);
  if (NumWatched != 0)
    return;
  learnFrom(Blocks);
  const InContext Current(Owner->Target.context());
  load(Stable, compile(Stable, MostToMerge));
}

void Specializer::watch(const Grid &Blocks) {
  const std::unique_lock Guard(WatchLock, std::try_to_lock);
  if (!Guard || !IsWatching)
    return;
  learnFrom(Blocks);
  if (NumWatched % OftenLaunched != 0)
    return;
  IsWatching = false;
  if (!Stable.empty())
    runInBackground(
        [Self = weak_from_this(), Known = Stable, Most = mostToMerge(Blocks)] {
          if (const std::shared_ptr<Specializer> Still = Self.lock())
            Still->compileAndLoadLater(Known, Most);
        });
}

/// Enough blocks must be left to keep the device busy.
uint32_t Specializer::mostToMerge(const Grid &Blocks) const {
  constexpr uint64_t LeastForEachUnit = 4, MostShared = 64 << 10;
  return std::min({MostToMerge,
                   countOf(Blocks) /
                       (LeastForEachUnit * Owner->Target.facts().ComputeUnits),
                   MostShared / std::max<uint32_t>(Blocks.SharedBytes, 1)});
}

Specializer::Compiled Specializer::compile(const Knowledge &Known,
                                           uint32_t MostMerged) const {
  const auto Make = [&](uint32_t Most) {
    return std::make_shared<const Code>(Owner->Input->compileKernel(
        Name, 0, {MaxGroupSize, Known.data(), Known.size(), Most}));
  };
  std::shared_ptr<const Code> Plain = Make(MostMerged), Merged;
  if (mergedBlocks(Plain->kernel()) > 1)
    Merged = std::exchange(Plain, Make(0));
  // Its variables have outgrown the static memory, which no launch provides
  // for.
  if (Merged && Merged->kernel().dynamic_local_memory)
    Merged.reset();
  return {Plain, Merged};
}

/// After a failure the kernel keeps the forms that it has.
void Specializer::compileAndLoadLater(const Knowledge &Known,
                                      uint32_t MostMerged) {
  Owner->Target.afterIdleWait(
      [Self = weak_from_this(), Known, Made = compile(Known, MostMerged)] {
        try {
          if (const std::shared_ptr<Specializer> Still = Self.lock())
            Still->load(Known, Made);
        } catch (const std::exception &) {
          return;
        }
      });
}

void Specializer::load(const Knowledge &Known, const Compiled &Made) {
  Special &Next = Forms[NumForms];
  Next.Known = Known;
  const Form &Holder = Next.Plain.emplace(*Owner, Made.Plain);
  if (Made.Merged)
    Next.Both.emplace(Owner->Target, Holder,
                      Next.Merged.emplace(*Owner, Made.Merged));
  IsWatching = ++NumForms < Forms.size();
}

} // namespace spirv_bridge::core::cuda
