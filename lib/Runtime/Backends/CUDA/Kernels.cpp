// Kernels and their launches. Loading code waits for the device, so a kernel
// starts with a general form that takes any launch. Only a work-group that is
// too large for its registers, or that leaves no byte of its memory over, needs
// another.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/CUDA/Output.h"
#include "Backends/CUDA/Specializer.h"
#include "Core/Scratch.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace spirv_bridge::core::cuda {
namespace {

constexpr size_t LocalAlignment = SPIRV_BRIDGE_PTX_LOCAL_ALIGNMENT;

size_t productOf(const Size3 &Sizes) { return Sizes[0] * Sizes[1] * Sizes[2]; }

std::span<const spirv_bridge_ptx_parameter> parametersOf(const Form &Code) {
  return {Code.Description.parameters, Code.Description.num_parameters};
}

bool takes(const Form &Code, spirv_bridge_ptx_parameter_kind Kind) {
  return std::ranges::count(parametersOf(Code), Kind,
                            &spirv_bridge_ptx_parameter::kind) != 0;
}

/// The arguments as a launch takes them.
class Parameters {
public:
  Parameters(Device &Target, const Form &Code,
             std::span<const Argument> Arguments);

  bool hasLocalMemory() const { return !Locals.empty(); }
  /// Puts the arguments' work-group memory behind the kernel's own. Returns
  /// whether that leaves gaps to align them, which the general form needs.
  [[gnu::noinline]] bool placeLocalMemory(const Form &Code);
  void **pointers() { return Pointers.data(); }

  spirv_bridge_ptx_range Range;
  spirv_bridge_ptx_stack Stack{};
  uint32_t SharedBytes;

private:
  struct Local {
    size_t Place, Size;
    uint32_t Offset = 0;
  };

  Device &Target;
  Scratch<void *> Pointers;
  std::vector<Local> Locals;
};

Parameters::Parameters(Device &Target, const Form &Code,
                       std::span<const Argument> Arguments)
    : SharedBytes(Code.Description.dynamic_local_memory), Target(Target),
      Pointers(Code.Description.num_parameters) {
  size_t Place = 0;
  for (const spirv_bridge_ptx_parameter &Each : parametersOf(Code)) {
    const void *Bytes = nullptr;
    switch (Each.kind) {
    case SPIRV_BRIDGE_PTX_PARAMETER_VALUE:
    case SPIRV_BRIDGE_PTX_PARAMETER_ADDRESS:
      // An empty structure takes a byte in PTX, and any will do.
      Bytes = Arguments[Each.argument].Size != 0 ? Arguments[Each.argument].Data
                                                 : &Stack;
      break;
    case SPIRV_BRIDGE_PTX_PARAMETER_LOCAL_OFFSET:
      Locals.push_back({Place, Arguments[Each.argument].Size});
      break;
    case SPIRV_BRIDGE_PTX_PARAMETER_RANGE:
      Bytes = &Range;
      break;
    case SPIRV_BRIDGE_PTX_PARAMETER_OUTPUT_RING:
      Bytes = &Target.output().ring();
      break;
    case SPIRV_BRIDGE_PTX_PARAMETER_STACK:
      Bytes = &Stack;
      break;
    }
    Pointers[Place++] = const_cast<void *>(Bytes);
  }
}

bool Parameters::placeLocalMemory(const Form &Code) {
  const size_t Own = Code.Description.dynamic_local_memory;
  const auto Place = [&](size_t Start, size_t Step) {
    size_t End = roundUp(Start, LocalAlignment);
    for (Local &Each : Locals) {
      Each.Offset = roundUp(End, Step);
      End = Each.Offset + Each.Size;
      Pointers[Each.Place] = &Each.Offset;
    }
    SharedBytes = End;
    return End <= Code.DynamicShared;
  };
  // An argument at address 0 would be a null pointer.
  const size_t Lowest =
      std::max<size_t>(Own, Code.StaticShared == 0 && Target.hasSharedZero());
  if (Place(std::max<size_t>(Own, 1), LocalAlignment) ||
      Place(Lowest, LocalAlignment))
    return true;
  // A size is a multiple of its elements' alignment, so this order keeps it.
  std::ranges::sort(Locals, std::greater(), [](const Local &Each) {
    return std::countr_zero(Each.Size);
  });
  Place(Lowest, 1);
  return false;
}

/// The stacks of one grid's work-items, which the stream frees behind it.
class Stacks {
public:
  /// Lowers MaxGrid until the stacks of a grid take a bearable amount.
  Stacks(Device &Target, size_t Least, size_t GroupSize, const Size3 &Groups,
         Size3 &MaxGrid, CUstream_st *Stream)
      : Current(Target.context()), Stream(Stream) {
    // A small launch gets deeper stacks, since they cost little.
    constexpr size_t Budget = 512 << 20, Cheap = 64 << 20, Deep = 4 << 20;
    constexpr size_t Most = size_t(1) << 31, Step = 16;
    if (const char *Chosen = std::getenv("SPIRV_BRIDGE_STACK_SIZE"))
      Least =
          std::clamp<size_t>(std::strtoull(Chosen, nullptr, 10), Least, Most);
    size_t Left = std::max<size_t>(1, Budget / Least / GroupSize);
    size_t Items = GroupSize;
    for (size_t Axis = 0; Axis < Groups.size(); ++Axis) {
      MaxGrid[Axis] = std::min({MaxGrid[Axis], Groups[Axis], Left});
      Left /= MaxGrid[Axis];
      Items *= MaxGrid[Axis];
    }
    Memory.size = roundUp(std::max(Least, std::min(Deep, Cheap / Items)), Step);
    Address Start = 0;
    check(driver().MemAllocAsync(&Start, Items * Memory.size, Stream),
          "cuMemAllocAsync of the work-items' stacks");
    Memory.address = Start;
  }
  Stacks(const Stacks &) = delete;
  ~Stacks() { driver().MemFreeAsync(Memory.address, Stream); }

  spirv_bridge_ptx_stack Memory{};

private:
  const InContext Current;
  CUstream_st *Stream;
};

/// Calls Visit with each run of work-groups along an axis that have one size,
/// and are no more than a grid holds.
void forEachRun(size_t Global, size_t Local, size_t MaxCount,
                const auto &Visit) {
  const size_t Full = Global / Local;
  for (size_t First = 0; First < Full; First += MaxCount)
    Visit(First, uint32_t(std::min(MaxCount, Full - First)), uint32_t(Local));
  if (Global % Local != 0)
    Visit(Full, 1, uint32_t(Global % Local));
}

class Kernel final : public NativeKernel {
public:
  Kernel(std::shared_ptr<Program> From, std::string Called,
         std::shared_ptr<Draft> Started)
      : Owner(std::move(From)), Target(Owner->Target), Name(std::move(Called)),
        Started(std::move(Started)) {}

  const KernelFacts &facts() override;
  std::string log() override { return Started->finish()->Log; }
  size_t countSubGroups(const Size3 &Local) override {
    facts();
    return divideRoundingUp(productOf(Local),
                            General->Description.sub_group_size);
  }

  void launch(CUstream_st *Stream, std::span<const Argument> Arguments,
              const LaunchShape &Shape);

private:
  [[gnu::noinline]] const Form &roomierForm(bool IsPacked, bool IsBounded);
  Size3 chooseBlock(const Size3 &Global) const;
  void launchGrid(const Form &Code, const Grid &Blocks, CUstream_st *Stream);
  [[gnu::noinline]] void launchInGrids(const Form &Code, Parameters &Passed,
                                       Grid Blocks, CUstream_st *Stream);

  const std::shared_ptr<Program> Owner;
  Device &Target;
  const std::string Name;
  const std::shared_ptr<Draft> Started;

  std::mutex Lock;
  /// Then the two members below it, and the facts, never change again.
  std::atomic<bool> IsLoaded = false;
  std::optional<Form> General;
  std::shared_ptr<Specializer> Special;
  std::map<std::pair<bool, bool>, Form> Roomier;
};

const KernelFacts &Kernel::facts() {
  if (IsLoaded)
    return Facts;
  const std::scoped_lock Guard(Lock);
  if (IsLoaded)
    return Facts;
  std::shared_ptr<const Code> Compiled = Started->finish();
  const InContext Current(Target.context());
  General.emplace(*Owner, std::move(Compiled));
  if (takes(*General, SPIRV_BRIDGE_PTX_PARAMETER_OUTPUT_RING))
    Target.output();
  Special = Specializer::create(Owner, Name, *General);

  const size_t Step = takes(*General, SPIRV_BRIDGE_PTX_PARAMETER_LOCAL_OFFSET)
                          ? LocalAlignment
                          : 1;
  Facts.LocalMemory = roundUp(General->StaticShared, Step) +
                      roundUp(General->Description.dynamic_local_memory, Step);
  Facts.PrivateMemory =
      General->PrivateMemory + General->Description.stack_size;
  Facts.MaxWorkGroupSize = General->MaxGroupSize;
  Facts.TakesLargerGroups = true;
  Facts.IsDirect = General->Description.is_direct;
  IsLoaded = true;
  return Facts;
}

/// With IsBounded, the form has few enough registers for any work-group.
const Form &Kernel::roomierForm(bool IsPacked, bool IsBounded) {
  const std::scoped_lock Guard(Lock);
  const std::pair Key(IsPacked, IsBounded);
  if (!Roomier.contains(Key)) {
    const InContext Current(Target.context());
    const size_t Bound =
        IsBounded ? Target.facts().MaxWorkGroupSize : General->MaxGroupSize;
    Roomier.try_emplace(
        Key, *Owner,
        std::make_shared<const Code>(Owner->Input->compileKernel(
            Name, IsPacked ? SPIRV_BRIDGE_PTX_PACKED_LOCAL_MEMORY : 0,
            {.max_work_group_size = uint32_t(Bound)})));
  }
  return Roomier.at(Key);
}

/// The compiler's shape, as far as its sides divide the launch's, since
/// programs written for uniform work-groups expect that. A kernel that never
/// reads its work-group size may get a side that does not, instead of a tiny
/// one.
Size3 Kernel::chooseBlock(const Size3 &Global) const {
  const spirv_bridge_ptx_kernel &Described = General->Description;
  const Size3 &Longest = Target.facts().MaxWorkItemSizes;
  Size3 Block{1, 1, 1};
  const size_t Threads = std::min<size_t>(256, General->MaxGroupSize);
  // In the second round, any side may take what the others have left over.
  for (const bool IsFirstRound : {true, false})
    for (size_t Axis = 0; Axis < Block.size(); ++Axis) {
      if (Global[Axis] == Block[Axis] || 2 * productOf(Block) > Threads)
        continue;
      const size_t Left = Threads * Block[Axis] / productOf(Block);
      const size_t Most =
          std::min({Left, Global[Axis], Longest[Axis],
                    IsFirstRound ? Described.work_group_shape[Axis] : Left});
      size_t Size = Most;
      while (Global[Axis] % Size != 0)
        --Size;
      Block[Axis] = 4 * Size < Most && !Described.sees_groups
                        ? Most
                        : std::max(Size, Block[Axis]);
    }
  return Block;
}

void Kernel::launch(CUstream_st *Stream, std::span<const Argument> Arguments,
                    const LaunchShape &Shape) {
  if (!IsLoaded)
    facts();
  const Size3 Block = Shape.Local ? *Shape.Local : chooseBlock(Shape.Global);
  Parameters Passed(Target, *General, Arguments);
  const bool IsPacked =
      Passed.hasLocalMemory() && !Passed.placeLocalMemory(*General);
  const bool IsBounded = productOf(Block) > General->MaxGroupSize;
  const Form &Code =
      IsPacked || IsBounded ? roomierForm(IsPacked, IsBounded) : *General;

  spirv_bridge_ptx_range &Range = Passed.Range;
  Grid Blocks{{}, Passed.SharedBytes, Passed.pointers()};
  bool IsOneGrid = Code.Description.stack_size == 0;
  for (size_t Axis = 0; Axis < Block.size(); ++Axis) {
    const size_t Count = divideRoundingUp(Shape.Global[Axis], Block[Axis]);
    IsOneGrid &= Count * Block[Axis] == Shape.Global[Axis] &&
                 Count <= Target.MaxGrid[Axis];
    Range.global_size[Axis] = Shape.Global[Axis];
    Range.global_offset[Axis] = Shape.Offset[Axis];
    Blocks.Sizes[Axis + 3] = Range.num_groups[Axis] = Count;
    Range.first_group[Axis] = 0;
    Range.enqueued_local_size[Axis] = Blocks.Sizes[Axis] = Block[Axis];
  }
  Range.dimensions = Shape.Dimensions;
  if (IsOneGrid)
    launchGrid(Code, Blocks, Stream);
  else
    launchInGrids(Code, Passed, Blocks, Stream);
}

void Kernel::launchGrid(const Form &Code, const Grid &Blocks,
                        CUstream_st *Stream) {
  if (!Special || &Code != &*General || !Special->launch(Blocks, Stream))
    Code.launch(Blocks, Stream);
}

/// For uneven work-groups, or more than a grid or the stacks' memory holds.
void Kernel::launchInGrids(const Form &Code, Parameters &Passed, Grid Blocks,
                           CUstream_st *Stream) {
  spirv_bridge_ptx_range &Range = Passed.Range;
  const Size3 Block{Blocks.Sizes[0], Blocks.Sizes[1], Blocks.Sizes[2]};
  Size3 MaxGrid = Target.MaxGrid;
  std::optional<Stacks> Held;
  if (const size_t Least = Code.Description.stack_size)
    Passed.Stack =
        Held.emplace(Target, Least, productOf(Block),
                     std::to_array(Range.num_groups), MaxGrid, Stream)
            .Memory;

  const auto Along = [&](size_t Axis, const auto &Inner) {
    forEachRun(Range.global_size[Axis], Block[Axis], MaxGrid[Axis],
               [&](size_t First, uint32_t Count, uint32_t Size) {
                 Range.first_group[Axis] = First;
                 Blocks.Sizes[Axis] = Size;
                 Blocks.Sizes[Axis + 3] = Count;
                 Inner();
               });
  };
  // The first grid is the large one, and alone is worth a specialised form.
  bool IsFirst = true;
  const auto LaunchOne = [&] {
    if (std::exchange(IsFirst, false))
      launchGrid(Code, Blocks, Stream);
    else
      Code.launch(Blocks, Stream);
  };
  Along(2, [&] { Along(1, [&] { Along(0, LaunchOne); }); });
}

} // namespace

std::shared_ptr<NativeKernel> makeKernel(std::shared_ptr<Program> Owner,
                                         std::string Name,
                                         std::shared_ptr<Draft> General) {
  return std::make_shared<Kernel>(std::move(Owner), std::move(Name),
                                  std::move(General));
}

void enqueueKernel(NativeKernel &Which, CUstream_st *Stream,
                   std::span<const Argument> Arguments,
                   const LaunchShape &Shape) {
  static_cast<Kernel &>(Which).launch(Stream, Arguments, Shape);
}

} // namespace spirv_bridge::core::cuda
