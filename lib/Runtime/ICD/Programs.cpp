// Makes programs, and answers queries about them. Builds.cpp builds them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ICD/Program.h"

#include <algorithm>

using namespace spirv_bridge;
using namespace spirv_bridge::icd;
using Origin = Program::Origin;

namespace {

/// The devices that a program is explicitly made for.
DeviceList namedDevices(const Context &Home, cl_uint Count,
                        const cl_device_id *Handles) {
  require(Count != 0 && Handles, CL_INVALID_VALUE, "there is no device");
  return chooseDevices(Home.Devices, Count, Handles);
}

Code checkedBinary(const unsigned char *Bytes, size_t Size) try {
  require(Bytes && Size != 0, CL_INVALID_VALUE, "a binary is null or empty");
  Code Unit = readBinary({reinterpret_cast<const char *>(Bytes), Size});
  core::readModule(Unit.SPIRV);
  return Unit;
} catch (const core::Error &Cause) {
  refuse(CL_INVALID_BINARY, Cause.what());
}

std::vector<std::string> binariesOf(const Program &Asked) {
  std::vector<std::string> All;
  for (const Device *Each : Asked.Devices) {
    const std::optional<Code> &Binary = Asked.Builds.at(Each).Binary;
    All.push_back(Binary ? writeBinary(*Binary) : "");
  }
  return All;
}

/// The answer's memory holds the addresses to write the binaries to.
void giveBinaries(const Program &Asked, const Answer &Reply) {
  std::vector<char *> Addresses(Asked.Devices.size());
  if (Reply.Value && Reply.Room >= std::span(Addresses).size_bytes())
    std::copy_n(static_cast<char **>(Reply.Value), Addresses.size(),
                Addresses.begin());
  Reply.list(Addresses);
  auto Address = Addresses.begin();
  for (const std::string &Binary : binariesOf(Asked))
    if (char *Start = *Address++)
      std::ranges::copy(Binary, Start);
}

std::string kernelNames(const core::ModuleInfo &Module) {
  std::string Names;
  for (const core::KernelInfo &Each : Module.kernels())
    Names += (Names.empty() ? "" : ";") + Each.Name;
  return Names;
}

size_t bytesOfVariables(const Build &Built) {
  size_t Sum = 0;
  if (Built.Module)
    for (const auto &[Id, Variable] : Built.Module->variables())
      Sum += Variable.IsInConstantMemory ? 0 : Variable.WholeSize;
  return Sum;
}

} // namespace

DeviceList icd::chooseDevices(const DeviceList &All, cl_uint Count,
                              const cl_device_id *Handles) {
  DeviceList Chosen;
  for (cl_device_id Each : listOf(Count, Handles))
    Chosen.push_back(&findAmong(All, Each));
  return Chosen.empty() ? All : Chosen;
}

std::map<const Device *, Build> Program::unbuilt(const DeviceList &Devices) {
  std::map<const Device *, Build> All;
  for (const Device *Each : Devices)
    All.try_emplace(Each);
  return All;
}

const Build &Program::anyExecutable() const {
  for (const Device *Each : Devices)
    if (const Build &Built = Builds.at(Each); Built.Executable)
      return Built;
  refuse(CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built");
}

core::ProgramPtr Program::executableFor(const Device &Target) {
  const std::scoped_lock Guard(Lock);
  const auto Found = Builds.find(&Target);
  if (Found == Builds.end() || !Found->second.Executable)
    refuse(CL_INVALID_PROGRAM_EXECUTABLE,
           "the program has not been built for " + Target.Core->describe());
  return Found->second.Executable;
}

cl_program clCreateProgramWithSource(cl_context Handle, cl_uint Count,
                                     const char **Strings,
                                     const size_t *Lengths, cl_int *Status) {
  return with<Context>(Handle, Status, [&](Context &Home) {
    require(Count != 0 && Strings, CL_INVALID_VALUE, "there is no source");
    std::string Source;
    for (cl_uint Index = 0; Index < Count; ++Index) {
      require(Strings[Index], CL_INVALID_VALUE, "a string is null");
      // Some programs count the terminator, or a whole buffer, in the length.
      Source.append(Strings[Index],
                    Lengths && Lengths[Index] != 0
                        ? strnlen(Strings[Index], Lengths[Index])
                        : std::strlen(Strings[Index]));
    }
    return Ref<Program>::make(Home, Home.Devices, Origin::Source,
                              std::move(Source))
        .publish();
  });
}

cl_program clCreateProgramWithIL(cl_context Handle, const void *IL, size_t Size,
                                 cl_int *Status) {
  return with<Context>(Handle, Status, [&](Context &Home) {
    require(IL && Size != 0, CL_INVALID_VALUE, "the module is null or empty");
    const std::string_view Bytes(static_cast<const char *>(IL), Size);
    return Ref<Program>::make(Home, Home.Devices, Origin::IL,
                              std::string(Bytes), core::readModule(Bytes))
        .publish();
  });
}

cl_program clCreateProgramWithBinary(cl_context Handle, cl_uint Count,
                                     const cl_device_id *Handles,
                                     const size_t *Sizes,
                                     const unsigned char **Binaries,
                                     cl_int *Verdicts, cl_int *Status) {
  return with<Context>(Handle, Status, [&](Context &Home) {
    Ref<Program> Made = Ref<Program>::make(
        Home, namedDevices(Home, Count, Handles), Origin::Binary);
    require(Sizes && Binaries, CL_INVALID_VALUE, "there is no binary");
    std::optional<Refusal> First;
    for (cl_uint Index = 0; Index < Count; ++Index) {
      cl_int Verdict = CL_SUCCESS;
      try {
        Made->Builds[Made->Devices[Index]].Binary =
            checkedBinary(Binaries[Index], Sizes[Index]);
      } catch (const Refusal &Cause) {
        Verdict = Cause.Code;
        First = First.value_or(Cause);
      }
      if (Verdicts)
        Verdicts[Index] = Verdict;
    }
    if (First)
      throw *First;
    return std::move(Made).publish();
  });
}

cl_program clCreateProgramWithBuiltInKernels(cl_context Handle, cl_uint Count,
                                             const cl_device_id *Handles,
                                             const char *, cl_int *Status) {
  return with<Context>(Handle, Status, [&](Context &Home) -> cl_program {
    namedDevices(Home, Count, Handles);
    refuse(CL_INVALID_VALUE, "the devices have no built-in kernels");
  });
}

cl_int clRetainProgram(cl_program Handle) { return retain<Program>(Handle); }

cl_int clReleaseProgram(cl_program Handle) { return release<Program>(Handle); }

cl_int clSetProgramSpecializationConstant(cl_program Handle, cl_uint SpecId,
                                          size_t Size, const void *Value) {
  return with<Program>(Handle, [&](Program &Changed) {
    require(Changed.From == Origin::IL, CL_INVALID_PROGRAM,
            "the program was not made from SPIR-V");
    const auto &Sizes = Changed.Given->specConstants();
    if (!Sizes.contains(SpecId))
      refuse(CL_INVALID_SPEC_ID, "the module has no specialization constant " +
                                     std::to_string(SpecId));
    uint64_t Bits = 0;
    require(Value && Size == Sizes.at(SpecId) && Size <= sizeof Bits,
            CL_INVALID_VALUE, "the value is null, or not the constant's size");
    std::memcpy(&Bits, Value, Size);
    const std::scoped_lock Guard(Changed.Lock);
    Changed.Specialization[SpecId] = Bits;
  });
}

cl_int clGetProgramInfo(cl_program Handle, cl_program_info What, size_t Room,
                        void *Value, size_t *Size) {
  return with<Program>(Handle, [&](Program &Asked) {
    const Answer Reply{Room, Value, Size};
    const std::scoped_lock Guard(Asked.Lock);
    switch (What) {
    case CL_PROGRAM_REFERENCE_COUNT:
      return Reply.referenceCount(Asked);
    case CL_PROGRAM_CONTEXT:
      return Reply.handle(Asked.Home.get());
    case CL_PROGRAM_NUM_DEVICES:
      return Reply.as<cl_uint>(Asked.Devices.size());
    case CL_PROGRAM_DEVICES:
      return Reply.handles(Asked.Devices);
    case CL_PROGRAM_SOURCE:
      return Reply.text(Asked.From == Origin::Source ? Asked.Text : "");
    case CL_PROGRAM_IL:
      return Reply.bytes(Asked.Text.data(),
                         Asked.From == Origin::IL ? Asked.Text.size() : 0);
    case CL_PROGRAM_BINARY_SIZES: {
      std::vector<size_t> Sizes;
      for (const std::string &Binary : binariesOf(Asked))
        Sizes.push_back(Binary.size());
      return Reply.list(Sizes);
    }
    case CL_PROGRAM_BINARIES:
      return giveBinaries(Asked, Reply);
    case CL_PROGRAM_NUM_KERNELS:
      return Reply.as<size_t>(Asked.anyExecutable().Module->kernels().size());
    case CL_PROGRAM_KERNEL_NAMES:
      return Reply.text(kernelNames(*Asked.anyExecutable().Module));
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
      Asked.anyExecutable();
      return Reply.as<cl_bool>(CL_FALSE);
    default:
      Answer::unknown();
    }
  });
}

cl_int clGetProgramBuildInfo(cl_program Handle, cl_device_id Target,
                             cl_program_build_info What, size_t Room,
                             void *Value, size_t *Size) {
  return with<Program>(Handle, [&](Program &Asked) {
    const Answer Reply{Room, Value, Size};
    const std::scoped_lock Guard(Asked.Lock);
    const Build &Built = Asked.Builds.at(&findAmong(Asked.Devices, Target));
    switch (What) {
    case CL_PROGRAM_BUILD_STATUS:
      return Reply.as<cl_build_status>(Built.Status);
    case CL_PROGRAM_BUILD_OPTIONS:
      return Reply.text(Built.Options);
    case CL_PROGRAM_BUILD_LOG:
      return Reply.text(Built.Log);
    case CL_PROGRAM_BINARY_TYPE:
      return Reply.as<cl_program_binary_type>(
          Built.Binary ? Built.Binary->Type : CL_PROGRAM_BINARY_TYPE_NONE);
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
      return Reply.as<size_t>(bytesOfVariables(Built));
    default:
      Answer::unknown();
    }
  });
}
