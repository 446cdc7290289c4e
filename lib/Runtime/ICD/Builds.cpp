// Compiles, links and builds programs, before each call returns. A build ends
// with SPIR-V: a kernel becomes machine code when it is first needed.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Support.h"
#include "ICD/Program.h"

#include <algorithm>

using namespace spirv_bridge;
using namespace spirv_bridge::icd;
using Origin = Program::Origin;

namespace {

struct Notice {
  void (*Callback)(cl_program, void *);
  void *Data;
};

/// Returns what the device's compiler says of them. The user is told too, since
/// DPC++ shows no log of a build that succeeds.
std::string compileAll(core::Program &Executable,
                       const std::vector<std::string> &Kernels) {
  for (const std::string &Name : Kernels)
    Executable.prepare(Name);
  std::string Log;
  for (const std::string &Name : Kernels)
    Log += asLines(Executable.kernel(Name)->native()->log());
  if (!Log.empty())
    tell(Log.substr(0, Log.size() - 1));
  return Log;
}

/// A program may hold kernels that the device cannot run, as long as it can run
/// one of them.
void makeRunnable(const Program &Whole, const Device &Target, Build &Built) {
  const Code &Unit = *Built.Binary;
  const core::ModulePtr Module = Whole.Given && Whole.Text == Unit.SPIRV
                                     ? Whole.Given
                                     : core::readModule(Unit.SPIRV);
  std::string Refusals;
  std::vector<std::string> Runnable;
  for (const core::KernelInfo &Each : Module->kernels())
    if (const auto Verdict = core::checkSupport(*Module, Each, *Target.Core);
        Verdict.ok())
      Runnable.push_back(Each.Name);
    else
      Refusals += "kernel '" + Each.Name + "' cannot run on " +
                  Target.Core->describe() + ": " + Verdict.describe() + "\n";
  if (!Refusals.empty() && Runnable.empty())
    throw BuildFailure{Refusals};
  Built.Log += Refusals;
  // Other drivers would refuse NVIDIA's options.
  std::string Options;
  for (const std::string &Each : wordsOf(Unit.DeviceOptions))
    if (!Each.starts_with("-cl-nv-") ||
        Target.Core->platform().Backend == core::BackendId::CUDA)
      Options += Each + " ";
  const auto Executable = std::make_shared<core::Program>(
      Whole.Home->Core, Target.Core, std::span(&Module, 1),
      core::ProgramOptions{.BuildOptions = Options,
                           .SetsUpDeviceGlobals = false});
  if (Unit.hasOption("-cl-nv-verbose"))
    Built.Log += compileAll(*Executable, Runnable);
  Built.Executable = Executable;
  Built.Module = Module;
}

/// The codes of a step's two ways to fail.
struct Errors {
  cl_int OfOptions, OfCode;
};

/// `Make` gives the code for a device, and may add to its log.
template <class Step>
void buildEach(Program &Whole, const DeviceList &Devices, const char *Options,
               Notice Done, Errors Codes, const Step &Make) {
  std::unique_lock Guard(Whole.Lock);
  require(Whole.NumKernels == 0, CL_INVALID_OPERATION,
          "the program still has kernels");
  std::optional<Refusal> First;
  for (const Device *Target : Devices) {
    Build &Built = Whole.Builds.at(Target);
    Built = {CL_BUILD_ERROR, Options ? Options : "", "",
             Whole.From == Origin::Binary ? Built.Binary : std::nullopt};
    const auto Fail = [&](cl_int Code, const std::string &Log) {
      Built.Log += Log;
      First = First.value_or(
          Refusal{Code, Log.substr(0, Log.find_last_not_of('\n') + 1)});
      if (Whole.From != Origin::Binary)
        Built.Binary.reset();
    };
    try {
      Built.Binary = Make(*Target, Built);
      if (Built.Binary->Type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        makeRunnable(Whole, *Target, Built);
      Built.Status = CL_BUILD_SUCCESS;
    } catch (const BuildFailure &Cause) {
      Fail(Cause.BadOptions ? Codes.OfOptions : Codes.OfCode, Cause.Log);
    } catch (const core::Error &Cause) {
      Fail(Codes.OfCode, std::string("error: ") + Cause.what() + "\n");
    } catch (const Refusal &Cause) {
      Fail(Cause.Code, "error: " + Cause.Cause + "\n");
    }
  }
  Guard.unlock();
  if (Done.Callback)
    Done.Callback(handleOf(&Whole), Done.Data);
  if (First)
    throw *First;
}

void checkNotice(Notice Done) {
  require(Done.Callback || !Done.Data, CL_INVALID_VALUE,
          "there is user data, but no callback");
}

/// The options of SPIR-V go to the device unchecked: DPC++ passes those of
/// Intel's drivers to any.
Code compile(const Program &Whole, const Device &Target, Build &Built,
             std::span<const spirv_bridge_clc_header> Headers = {}) {
  if (Whole.From == Origin::Source)
    return compileSource(Target, Whole.Text, Built.Options, Headers, Built.Log);
  Code Unit{.SPIRV = Whole.Text, .DeviceOptions = Built.Options};
  if (!Whole.Given->specConstants().empty())
    specialize(Unit, Whole.Specialization);
  return Unit;
}

/// The linker finds what OpenCL C has left undefined. SPIR-V is spared it.
Code makeExecutable(Code Unit) {
  if (Unit.IsFromSource && Unit.Type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
    return link({&Unit, 1}, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  Unit.Type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  return Unit;
}

/// The options for arithmetic only allow what the linker does not do. With
/// SPIR-V among the inputs, those of other drivers pass too.
cl_program_binary_type readLinkOptions(const char *Options, bool IsStrict) {
  constexpr std::string_view Allowed[] = {
      "-cl-denorms-are-zero",         "-cl-fast-relaxed-math",
      "-cl-finite-math-only",         "-cl-no-signed-zeroes",
      "-cl-no-signed-zeros",          "-cl-no-subgroup-ifp",
      "-cl-unsafe-math-optimizations"};
  const std::vector<std::string> Words = wordsOf(Options ? Options : "");
  const bool IsLibrary = std::ranges::count(Words, "-create-library") != 0;
  for (const std::string &Word : Words)
    if (IsStrict && std::ranges::count(Allowed, Word) == 0 &&
        !(IsLibrary &&
          (Word == "-create-library" || Word == "-enable-link-options")))
      refuse(CL_INVALID_LINKER_OPTIONS,
             "the option '" + Word + "' is not supported here");
  return IsLibrary ? CL_PROGRAM_BINARY_TYPE_LIBRARY
                   : CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
}

/// A device has the code of all the inputs, or of none and is then left out.
std::map<const Device *, std::vector<Code>>
collectInputs(Context &Home, const DeviceList &Devices,
              std::span<const cl_program> Inputs) {
  std::map<const Device *, std::vector<Code>> Units;
  const std::set<const Device *> Wanted(Devices.begin(), Devices.end());
  for (cl_program Handle : Inputs) {
    const Ref<Program> Input = findIn<Program>(Home, Handle);
    const std::scoped_lock Guard(Input->Lock);
    for (const auto &[Target, Built] : Input->Builds)
      if (Wanted.contains(Target) && Built.Binary &&
          Built.Binary->Type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        Units[Target].push_back(*Built.Binary);
  }
  require(!Units.empty() && std::ranges::all_of(Units,
                                                [&](const auto &Entry) {
                                                  return Entry.second.size() ==
                                                         Inputs.size();
                                                }),
          CL_INVALID_OPERATION,
          "an input is neither a compiled object nor a library");
  return Units;
}

} // namespace

cl_int clBuildProgram(cl_program Handle, cl_uint Count,
                      const cl_device_id *Handles, const char *Options,
                      void (*Callback)(cl_program, void *), void *Data) {
  return with<Program>(Handle, [&](Program &Whole) {
    const DeviceList Devices = chooseDevices(Whole.Devices, Count, Handles);
    checkNotice({Callback, Data});
    require(Whole.From != Origin::Link, CL_INVALID_OPERATION,
            "the program was made by linking");
    buildEach(Whole, Devices, Options, {Callback, Data},
              {CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE},
              [&](const Device &Target, Build &Built) {
                return makeExecutable(Whole.From == Origin::Binary
                                          ? *Built.Binary
                                          : compile(Whole, Target, Built));
              });
  });
}

cl_int clCompileProgram(cl_program Handle, cl_uint Count,
                        const cl_device_id *Handles, const char *Options,
                        cl_uint NumHeaders, const cl_program *Headers,
                        const char **Names,
                        void (*Callback)(cl_program, void *), void *Data) {
  return with<Program>(Handle, [&](Program &Whole) {
    const DeviceList Devices = chooseDevices(Whole.Devices, Count, Handles);
    checkNotice({Callback, Data});
    listOf(NumHeaders, Names);
    std::vector<Ref<Program>> Kept;
    std::vector<spirv_bridge_clc_header> Files;
    for (cl_program Each : listOf(NumHeaders, Headers)) {
      const char *Name = Names[Kept.size()];
      const Program &Header =
          *Kept.emplace_back(findIn<Program>(Whole.Home, Each));
      require(Name, CL_INVALID_VALUE, "a header's name is null");
      require(Header.From == Origin::Source, CL_INVALID_OPERATION,
              "a header has no source");
      Files.push_back({Name, Header.Text.data(), Header.Text.size()});
    }
    require(Whole.From == Origin::Source || Whole.From == Origin::IL,
            CL_INVALID_OPERATION, "the program has neither source nor SPIR-V");
    buildEach(Whole, Devices, Options, {Callback, Data},
              {CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE},
              [&](const Device &Target, Build &Built) {
                return compile(Whole, Target, Built, Files);
              });
  });
}

cl_program clLinkProgram(cl_context Handle, cl_uint Count,
                         const cl_device_id *Handles, const char *Options,
                         cl_uint NumInputs, const cl_program *Inputs,
                         void (*Callback)(cl_program, void *), void *Data,
                         cl_int *Status) {
  // A link that fails still gives a program, for the sake of its log.
  cl_program Made = nullptr;
  const cl_int Outcome = with<Context>(Handle, [&](Context &Home) {
    const DeviceList Devices = chooseDevices(Home.Devices, Count, Handles);
    checkNotice({Callback, Data});
    require(NumInputs != 0 && Inputs, CL_INVALID_VALUE, "there is no input");
    const auto Units = collectInputs(Home, Devices, {Inputs, NumInputs});
    const cl_program_binary_type Type =
        readLinkOptions(Options, std::ranges::all_of(Units.begin()->second,
                                                     &Code::IsFromSource));
    DeviceList Linked = Devices;
    std::erase_if(Linked, [&](Device *Each) { return !Units.contains(Each); });

    const Ref<Program> Whole = Ref<Program>::make(Home, Devices, Origin::Link);
    Made = Ref(Whole).publish();
    buildEach(*Whole, Linked, Options, {Callback, Data},
              {CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE},
              [&](const Device &Target, Build &) {
                return link(Units.at(&Target), Type);
              });
  });
  if (Status)
    *Status = Outcome;
  return Made;
}
