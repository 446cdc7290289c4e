// An input that has changed once is never trusted again, so each form knows
// less than the one before it, and a few of them cover all launches.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/CUDA/Specializer.h"

#include "Backends/Background.h"

#include <algorithm>
#include <numeric>

namespace spirv_bridge::core::cuda {
namespace {

/// The launches that no form fits, after which another is made.
constexpr size_t OftenLaunched = 4;
/// A smaller launch takes the time of the call, whatever its code.
constexpr uint64_t LeastWorkItems = 2048;

bool isTurnedOff() {
  const char *Setting = std::getenv("SPIRV_BRIDGE_SPECIALIZE");
  return Setting && std::string_view(Setting) == "0";
}

uint64_t valueOf(const spirv_bridge_ptx_input &Input, const Grid &Blocks) {
  const void *Holder = Input.parameter == SPIRV_BRIDGE_PTX_LAUNCH_SIZES
                           ? Blocks.Sizes.data()
                           : Blocks.Parameters[Input.parameter];
  uint64_t Bits = 0;
  std::memcpy(&Bits, static_cast<const std::byte *>(Holder) + Input.offset,
              Input.size);
  return Input.is_address ? Bits % SPIRV_BRIDGE_PTX_KNOWN_ALIGNMENT : Bits;
}

} // namespace

std::shared_ptr<Specializer> Specializer::create(std::shared_ptr<Program> Owner,
                                                 std::string Name,
                                                 const Form &General) {
  // Another form could lay out these two memories otherwise.
  const spirv_bridge_ptx_kernel &Kernel = General.Description;
  if (isTurnedOff() || Kernel.stack_size || Kernel.dynamic_local_memory)
    return nullptr;
  std::shared_ptr<Specializer> Made(new Specializer);
  Made->Owner = std::move(Owner);
  Made->Name = std::move(Name);
  Made->MaxGroupSize = General.MaxGroupSize;
  for (const spirv_bridge_ptx_input &Input :
       std::span(Kernel.inputs, Kernel.num_inputs))
    Made->Stable.push_back({Input, 0});
  return Made;
}

const Form *Specializer::choose(const Grid &Blocks) {
  if (std::accumulate(Blocks.Sizes.begin(), Blocks.Sizes.end(), 1.0,
                      std::multiplies()) < LeastWorkItems)
    return nullptr;
  for (const Special &Each : std::span(Forms).first(NumForms))
    if (Blocks.SharedBytes <= Each.Loaded->DynamicShared &&
        std::ranges::all_of(Each.Known, [&](const auto &Known) {
          return valueOf(Known.input, Blocks) == Known.value;
        }))
      return &*Each.Loaded;
  if (IsWatching)
    watch(Blocks);
  return nullptr;
}

void Specializer::watch(const Grid &Blocks) {
  const std::unique_lock Guard(WatchLock, std::try_to_lock);
  if (!Guard || !IsWatching)
    return;
  if (NumWatched == 0)
    for (spirv_bridge_ptx_known_input &Each : Stable)
      Each.value = Each.input.is_address ? 0 : valueOf(Each.input, Blocks);
  std::erase_if(Stable, [&](const spirv_bridge_ptx_known_input &Each) {
    return valueOf(Each.input, Blocks) != Each.value;
  });
  if (++NumWatched % OftenLaunched != 0)
    return;
  IsWatching = false;
  if (!Stable.empty())
    runInBackground([Self = weak_from_this(), Known = Stable] {
      if (const std::shared_ptr<Specializer> Still = Self.lock())
        Still->compile(Known);
    });
}

/// After a failure the kernel keeps the forms that it has.
void Specializer::compile(const Knowledge &Known) {
  auto Compiled = std::make_shared<const Code>(Owner->Input->compileKernel(
      Name, 0, {MaxGroupSize, Known.data(), Known.size()}));
  Owner->Target.afterIdleWait([Self = weak_from_this(), Known, Compiled] {
    try {
      if (const std::shared_ptr<Specializer> Still = Self.lock())
        Still->load(Known, Compiled);
    } catch (const std::exception &) {
      return;
    }
  });
}

void Specializer::load(const Knowledge &Known,
                       std::shared_ptr<const Code> Compiled) {
  Special &Next = Forms[NumForms];
  Next.Known = Known;
  Next.Loaded.emplace(*Owner, std::move(Compiled));
  IsWatching = ++NumForms < Forms.size();
}

} // namespace spirv_bridge::core::cuda
