// Programs, kernels and launches. A kernel is compiled when it is asked for,
// in the form that is launched as one plain grid. A second form, which takes a
// range, is compiled for the first launch that is anything else.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/CUDA/Compiler.h"
#include "spirv-bridge/ptx.h"

#include <algorithm>
#include <memory_resource>

namespace spirv_bridge::core::cuda {
namespace {

/// For each thread, where the driver cannot know; its own choice is 1 KiB.
constexpr size_t OpenStackSize = 8192;

class Program final : public NativeProgram,
                      public std::enable_shared_from_this<Program> {
public:
  Program(Device &Target, Source Input)
      : Target(Target), Input(std::move(Input)) {}

  std::shared_ptr<NativeKernel> createKernel(const std::string &Name) override;

  Address addressOfVariable(uint32_t Id) {
    std::call_once(HasVariables, [&] {
      Variables.emplace(
          Target, compile(Target, Input, "", SPIRV_BRIDGE_PTX_ONLY_VARIABLES)
                      .MachineCode.data());
    });
    return Variables->variable(SPIRV_BRIDGE_PTX_VARIABLE_PREFIX +
                               std::to_string(Id));
  }

  Device &Target;
  const Source Input;

private:
  std::once_flag HasVariables;
  std::optional<Module> Variables;
  std::map<std::string, std::weak_ptr<NativeKernel>> Kernels;
};

/// One form of a kernel, ready to be launched.
struct Form {
  Form(Program &Owner, const Compiled &Code)
      : Loaded(Owner.Target, Code.MachineCode.data()),
        Function(Loaded.function(Code.Entry)), Facts(Code.Facts) {
    bindVariables(Owner, Code.Variables);
    // The gaps between arguments may take a launch past the usual limit.
    check(driver().FuncSetAttribute(Function, KernelMaxDynamicShared,
                                    Owner.Target.attribute(SharedOnRequest) -
                                        attribute(KernelStaticShared)),
          "cuFuncSetAttribute");
    size_t Stack = 0;
    check(driver().CtxGetLimit(&Stack, StackLimit), "cuCtxGetLimit");
    const size_t Wanted = OpenStackSize + attribute(KernelPrivate);
    if (has(SPIRV_BRIDGE_PTX_OPEN_STACK) && Stack < Wanted)
      check(driver().CtxSetLimit(StackLimit, Wanted), "cuCtxSetLimit");
  }

  void bindVariables(Program &Owner, std::span<const uint32_t> Ids) const {
    if (Ids.empty())
      return;
    std::vector<Address> Table;
    for (const uint32_t Id : Ids)
      Table.push_back(Owner.addressOfVariable(Id));
    CUstream_st *Stream = Owner.Target.serviceStream();
    check(driver().MemcpyAsync(Loaded.variable(SPIRV_BRIDGE_PTX_VARIABLE_TABLE),
                               addressOf(Table.data()),
                               std::span(Table).size_bytes(), Stream),
          "cuMemcpyAsync");
    check(driver().StreamSynchronize(Stream), "cuStreamSynchronize");
  }

  bool has(uint32_t Fact) const { return Facts & Fact; }
  int attribute(int Which) const {
    int Value = 0;
    check(driver().FuncGetAttribute(&Value, Which, Function),
          "cuFuncGetAttribute");
    return Value;
  }

  Module Loaded;
  CUfunc_st *Function;
  uint32_t Facts;
};

/// The arguments as cuLaunchKernel takes them, with a place for the range.
class Parameters {
public:
  explicit Parameters(std::span<const Argument> Arguments)
      : Pointers(&Arena), Offsets(&Arena) {
    constexpr uint32_t Step = SPIRV_BRIDGE_PTX_LOCAL_ALIGNMENT;
    Pointers.reserve(Arguments.size() + 1);
    for (const Argument &Each : Arguments) {
      if (Each.Kind != ParameterKind::LocalMemory) {
        Pointers.push_back(const_cast<void *>(Each.Data));
        continue;
      }
      Offsets.reserve(Arguments.size());
      const uint32_t Offset =
          divideRoundingUp(std::max(SharedBytes, 1U), Step) * Step;
      Pointers.push_back(&Offsets.emplace_back(Offset));
      SharedBytes = Offset + Each.Size;
    }
    Pointers.push_back(&Range);
  }

  void launch(const Form &Code, const Size3 &Grid, const Size3 &Block,
              CUstream_st *Stream) {
    check(driver().LaunchKernel(Code.Function, Grid[0], Grid[1], Grid[2],
                                Block[0], Block[1], Block[2], SharedBytes,
                                Stream, Pointers.data(), nullptr),
          "cuLaunchKernel");
  }

  spirv_bridge_ptx_range Range;

private:
  std::array<std::byte, 512> Space;
  std::pmr::monotonic_buffer_resource Arena{Space.data(), Space.size()};
  std::pmr::vector<void *> Pointers;
  std::pmr::vector<uint32_t> Offsets;
  uint32_t SharedBytes = 0;
};

/// Work-groups of one size along one axis, no more than a grid holds.
struct Run {
  size_t First, Count, Size;
};

std::vector<Run> runsAlong(size_t Global, size_t Local, size_t MaxCount) {
  std::vector<Run> Runs;
  const size_t Full = Global / Local;
  for (size_t First = 0; First < Full; First += MaxCount)
    Runs.push_back({First, std::min(MaxCount, Full - First), Local});
  if (Global % Local != 0)
    Runs.push_back({Full, 1, Global % Local});
  return Runs;
}

class Kernel final : public NativeKernel {
public:
  Kernel(std::shared_ptr<Program> From, std::string Called)
      : Owner(std::move(From)), Name(std::move(Called)),
        Plain(*Owner, compileForm(0)) {
    Facts.MaxWorkGroupSize = Plain.attribute(KernelMaxThreads);
    Facts.LocalMemory = Plain.attribute(KernelStaticShared);
    Facts.PrivateMemory = Plain.attribute(KernelPrivate);
  }

  size_t countSubGroups(const Size3 &Local) override {
    return divideRoundingUp(Local[0] * Local[1] * Local[2],
                            Owner->Target.facts().SubGroupSizes.front());
  }

  void launch(CUstream_st *Stream, std::span<const Argument> Arguments,
              const LaunchShape &Shape);

private:
  Compiled compileForm(uint32_t Flags) const {
    return compile(Owner->Target, Owner->Input, Name,
                   Flags | SPIRV_BRIDGE_PTX_IMPORT_VARIABLES);
  }
  const Form &withRange();
  Size3 chooseBlock(const Size3 &Global) const;

  std::shared_ptr<Program> Owner;
  std::string Name;
  Form Plain;
  std::once_flag HasRanged;
  std::optional<Form> Ranged;
};

const Form &Kernel::withRange() {
  if (Plain.has(SPIRV_BRIDGE_PTX_TAKES_RANGE))
    return Plain;
  std::call_once(HasRanged, [&] {
    Ranged.emplace(*Owner, compileForm(SPIRV_BRIDGE_PTX_RANGE));
  });
  return *Ranged;
}

/// Sizes that divide the launch, as programs written for uniform work-groups
/// expect. One that cannot tell is spared blocks of a few threads.
Size3 Kernel::chooseBlock(const Size3 &Global) const {
  constexpr size_t Preferred = 256, Least = 64;
  size_t Left = std::min(Preferred, Facts.MaxWorkGroupSize);
  Size3 Block{};
  for (size_t Axis = 0; Axis < Block.size(); ++Axis) {
    const size_t Most = std::min(
        {Left, Global[Axis], Owner->Target.facts().MaxWorkItemSizes[Axis]});
    size_t Size = Most;
    while (Global[Axis] % Size != 0)
      --Size;
    if (Size < Least && Most >= Least &&
        !Plain.has(SPIRV_BRIDGE_PTX_SEES_GROUPS))
      Size = Most;
    Block[Axis] = Size;
    Left /= Size;
  }
  return Block;
}

void Kernel::launch(CUstream_st *Stream, std::span<const Argument> Arguments,
                    const LaunchShape &Shape) {
  const Size3 Block = Shape.Local ? *Shape.Local : chooseBlock(Shape.Global);
  const Size3 &MaxGrid = Owner->Target.MaxGrid;
  Parameters Passed(Arguments);
  Size3 Grid{};
  bool IsPlain = !Plain.has(SPIRV_BRIDGE_PTX_TAKES_RANGE);
  for (size_t Axis = 0; Axis < Grid.size(); ++Axis) {
    Grid[Axis] = divideRoundingUp(Shape.Global[Axis], Block[Axis]);
    IsPlain &= Shape.Offset[Axis] == 0 && Grid[Axis] <= MaxGrid[Axis] &&
               Grid[Axis] * Block[Axis] == Shape.Global[Axis];
  }
  if (IsPlain)
    return Passed.launch(Plain, Grid, Block, Stream);

  const Form &Code = withRange();
  spirv_bridge_ptx_range &Range = Passed.Range;
  std::ranges::copy(Shape.Global, Range.global_size);
  std::ranges::copy(Shape.Offset, Range.global_offset);
  std::ranges::copy(Grid, Range.num_groups);
  std::ranges::copy(Block, Range.enqueued_local_size);
  Range.dimensions = Shape.Dimensions;
  const auto Runs = [&](size_t Axis) {
    return runsAlong(Shape.Global[Axis], Block[Axis], MaxGrid[Axis]);
  };
  for (const Run &Z : Runs(2))
    for (const Run &Y : Runs(1))
      for (const Run &X : Runs(0)) {
        std::ranges::copy(Size3{X.First, Y.First, Z.First}, Range.first_group);
        Passed.launch(Code, {X.Count, Y.Count, Z.Count},
                      {X.Size, Y.Size, Z.Size}, Stream);
      }
}

std::shared_ptr<NativeKernel> Program::createKernel(const std::string &Name) {
  std::shared_ptr<NativeKernel> Known = Kernels[Name].lock();
  if (!Known) {
    const InContext Current(Target.context());
    Kernels[Name] = Known = std::make_shared<Kernel>(shared_from_this(), Name);
  }
  return Known;
}

} // namespace

Module::Module(Device &Target, const void *Image) : Target(Target) {
  check(driver().ModuleLoadData(&Handle, Image), "cuModuleLoadData");
}

Module::~Module() {
  Target.whenIdle([Handle = Handle] { driver().ModuleUnload(Handle); });
}

CUfunc_st *Module::function(const std::string &Name) const {
  CUfunc_st *Function = nullptr;
  check(driver().ModuleGetFunction(&Function, Handle, Name.c_str()),
        "cuModuleGetFunction");
  return Function;
}

Address Module::variable(const std::string &Name) const {
  Address Variable = 0;
  check(driver().ModuleGetGlobal(&Variable, nullptr, Handle, Name.c_str()),
        "cuModuleGetGlobal");
  return Variable;
}

/// OpenCL's build options only permit what the compiler does not do, or ask for
/// what it always does.
std::shared_ptr<NativeProgram> Device::build(std::span<const uint32_t> Words,
                                             const SpecConstants &Constants,
                                             const std::string & /*Options*/) {
  return std::make_shared<Program>(*this, Source(Words, Constants));
}

void enqueueKernel(NativeKernel &Which, CUstream_st *Stream,
                   std::span<const Argument> Arguments,
                   const LaunchShape &Shape) {
  static_cast<Kernel &>(Which).launch(Stream, Arguments, Shape);
}

} // namespace spirv_bridge::core::cuda
