// The cases of programs and kernels.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Test.h"

#include <algorithm>
#include <cstdio>

using Ints = std::vector<int>;

static void printLog(const char *Step, cl_int Status, cl_program Program) {
  std::printf(
      "%s: %d\n%s", Step, Status,
      askText(clGetProgramBuildInfo, Program, Devices[0], CL_PROGRAM_BUILD_LOG)
          .c_str());
}

/// For the first device.
static std::string binaryOf(cl_program Program) {
  std::vector<size_t> Sizes(Devices.size());
  OK(clGetProgramInfo(Program, CL_PROGRAM_BINARY_SIZES,
                      Sizes.size() * sizeof(size_t), Sizes.data(), nullptr));
  std::string Binary(Sizes[0], '\0');
  std::vector<char *> Places(Devices.size());
  Places[0] = Binary.data();
  OK(clGetProgramInfo(Program, CL_PROGRAM_BINARIES,
                      Places.size() * sizeof(char *), Places.data(), nullptr));
  return Binary;
}

static cl_program fromBinary(const std::string &Binary,
                             cl_int Wanted = CL_SUCCESS) {
  const size_t Size = Binary.size();
  const auto *Start = reinterpret_cast<const unsigned char *>(Binary.data());
  return clCreateProgramWithBinary(Context, 1, Devices.data(), &Size, &Start,
                                   Gives(Wanted), Gives(Wanted));
}

/// Runs a kernel whose only parameter is a buffer, and returns that.
static Ints run(cl_kernel Kernel, size_t Global, size_t Local,
                cl_int Wanted = CL_SUCCESS) {
  cl_mem Buffer = makeBuffer(Ints(Global));
  OK(clSetKernelArg(Kernel, 0, sizeof(cl_mem), &Buffer));
  EXPECT_IS(clEnqueueNDRangeKernel(Queue, Kernel, 1, nullptr, &Global, &Local,
                                   NO_EVENTS),
            Wanted);
  return contentsOf(Buffer);
}

static void printResult(cl_program Program) {
  cl_kernel Kernel = clCreateKernel(Program, "compute", WORKS);
  std::printf("result: %d\n", run(Kernel, 1, 1).front());
  OK(clReleaseKernel(Kernel));
}

CASE(binaries) {
  cl_program Built = loadProgram(Arguments.at(0));
  OK(clBuildProgram(Built, 0, nullptr, nullptr, nullptr, nullptr));
  const std::string Binary = binaryOf(Built);
  for (size_t Place = 0; Place < Binary.size(); Place += 1 + Place / 64) {
    std::string Damaged = Binary;
    Damaged[Place] ^= 4;
    fromBinary(Damaged, CL_INVALID_BINARY);
    fromBinary(Binary.substr(0, Place),
               Place == 0 ? CL_INVALID_VALUE : CL_INVALID_BINARY);
  }
  clCreateProgramWithIL(Context, Binary.data(), Binary.size(),
                        Gives(CL_INVALID_VALUE));

  cl_program Loaded = fromBinary(Binary);
  clCreateKernel(Loaded, "reverse", Gives(CL_INVALID_PROGRAM_EXECUTABLE));
  OK(clBuildProgram(Loaded, 0, nullptr, nullptr, nullptr, nullptr));
  EXPECT(binaryOf(Loaded) == Binary);
  clCreateKernel(Loaded, "absent", Gives(CL_INVALID_KERNEL_NAME));
  cl_kernel Kernel = clCreateKernel(Loaded, "reverse", WORKS);
  EXPECT_IS(clBuildProgram(Loaded, 0, nullptr, nullptr, nullptr, nullptr),
            CL_INVALID_OPERATION);
  cl_mem Buffer = makeBuffer({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
  OK(clSetKernelArg(Kernel, 0, sizeof(cl_mem), &Buffer));
  OK(clSetKernelArg(Kernel, 1, 16, nullptr));
  const size_t Offset = 4, Global = 8;
  OK(clEnqueueNDRangeKernel(Queue, Kernel, 1, &Offset, &Global, nullptr,
                            NO_EVENTS));
  EXPECT((contentsOf(Buffer) == Ints{0, 1, 2, 3, 7, 6, 5, 4, 11, 10, 9, 8}));
}

/// FILE [OPTIONS]: prints the log.
CASE(build) {
  cl_program Program = loadProgram(Arguments.at(0));
  const char *Options = Arguments.size() > 1 ? Arguments[1].c_str() : nullptr;
  printLog("build",
           clBuildProgram(Program, 0, nullptr, Options, nullptr, nullptr),
           Program);
}

static cl_program builtWithOptions() {
  cl_program Program = loadProgram(Arguments.at(0));
  if (const cl_int Status = clBuildProgram(
          Program, 0, nullptr, Arguments.at(1).c_str(), nullptr, nullptr)) {
    printLog("build", Status, Program);
    OK(Status);
  }
  return Program;
}

static std::vector<cl_kernel> kernelsOf(cl_program Program) {
  std::vector<cl_kernel> Kernels(
      ask<size_t>(clGetProgramInfo, Program, CL_PROGRAM_NUM_KERNELS));
  OK(clCreateKernelsInProgram(Program, Kernels.size(), Kernels.data(),
                              nullptr));
  return Kernels;
}

/// FILE OPTIONS: prints what the kernel `compute` writes.
CASE(compute) { printResult(builtWithOptions()); }

/// FILE OPTIONS: prints how many of 128 work-items write 1, for each kernel.
CASE(count) {
  for (cl_kernel Each : kernelsOf(builtWithOptions()))
    std::printf("%s: %td\n",
                askText(clGetKernelInfo, Each, CL_KERNEL_FUNCTION_NAME).c_str(),
                std::ranges::count(run(Each, 128, 64), 1));
}

/// FILE: has `compute`, which writes its work-group's size.
CASE(unevenGroups) {
  const auto Run = [&](const char *Options, cl_int Wanted) {
    cl_program Program = loadProgram(Arguments.at(0));
    OK(clBuildProgram(Program, 0, nullptr, Options, nullptr, nullptr));
    return run(clCreateKernel(Program, "compute", WORKS), 5, 3, Wanted);
  };
  Run("", CL_INVALID_WORK_GROUP_SIZE);
  Run("-cl-std=CL3.0 -cl-uniform-work-group-size", CL_INVALID_WORK_GROUP_SIZE);
  EXPECT((Run("-cl-std=CL3.0", CL_SUCCESS) == Ints{3, 3, 3, 2, 2}));
}

/// FILE: has `compute`, which writes 1000 times the largest sub-group's size
/// plus their number.
CASE(subGroups) {
  cl_kernel Kernel = clCreateKernel(builtWithOptions(), "compute", WORKS);
  const auto Ask = [&](cl_kernel_sub_group_info What, size_t Input) {
    return ask<size_t>(clGetKernelSubGroupInfo, Kernel, Devices[0], What,
                       sizeof Input, &Input);
  };
  for (const size_t Local : {5, 64, 100})
    EXPECT_IS(run(Kernel, Local, Local).back(),
              1000 * Ask(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, Local) +
                  Ask(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, Local));
  const size_t ForThree = Ask(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 3);
  EXPECT_IS(run(Kernel, ForThree, ForThree).back() % 1000, 3);
  EXPECT_IS(Ask(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT,
                Ask(CL_KERNEL_MAX_NUM_SUB_GROUPS, 0) + 1),
            0);
}

/// FILE OPTIONS: prints each kernel's signature, from its program's binary.
CASE(signatures) {
  cl_program Loaded = fromBinary(binaryOf(builtWithOptions()));
  OK(clBuildProgram(Loaded, 0, nullptr, nullptr, nullptr, nullptr));
  for (cl_kernel Each : kernelsOf(Loaded)) {
    std::printf("%s [%s]\n",
                askText(clGetKernelInfo, Each, CL_KERNEL_FUNCTION_NAME).c_str(),
                askText(clGetKernelInfo, Each, CL_KERNEL_ATTRIBUTES).c_str());
    for (cl_uint Index = 0;
         Index < ask<cl_uint>(clGetKernelInfo, Each, CL_KERNEL_NUM_ARGS);
         ++Index) {
      const auto Qualifiers = ask<cl_bitfield>(clGetKernelArgInfo, Each, Index,
                                               CL_KERNEL_ARG_TYPE_QUALIFIER);
      const char *Spaces[] = {"global", "local", "constant", "private"};
      std::printf(
          "%s%s%s%s %s %s\n",
          Spaces[ask<cl_uint>(clGetKernelArgInfo, Each, Index,
                              CL_KERNEL_ARG_ADDRESS_QUALIFIER) -
                 CL_KERNEL_ARG_ADDRESS_GLOBAL],
          Qualifiers & CL_KERNEL_ARG_TYPE_CONST ? " const" : "",
          Qualifiers & CL_KERNEL_ARG_TYPE_VOLATILE ? " volatile" : "",
          Qualifiers & CL_KERNEL_ARG_TYPE_RESTRICT ? " restrict" : "",
          askText(clGetKernelArgInfo, Each, Index, CL_KERNEL_ARG_TYPE_NAME)
              .c_str(),
          askText(clGetKernelArgInfo, Each, Index, CL_KERNEL_ARG_NAME).c_str());
    }
  }
}

/// FILE...: each is compiled, and a name that ends with .h is a header for the
/// later ones. All but the last go into a library, by way of its binary.
CASE(linking) {
  std::vector<cl_program> Headers, Objects;
  std::vector<const char *> Names;
  for (const std::string &Path : Arguments) {
    if (Path.ends_with(".h")) {
      Headers.push_back(loadProgram("embedded/" + Path));
      Names.push_back(Path.c_str());
      continue;
    }
    OK(clCompileProgram(Objects.emplace_back(loadProgram(Path)), 1,
                        Devices.data(), "-I .", Headers.size(), Headers.data(),
                        Names.data(), nullptr, nullptr));
  }
  cl_program Last[] = {
      fromBinary(binaryOf(clLinkProgram(Context, 0, nullptr, "-create-library",
                                        Objects.size() - 1, Objects.data(),
                                        nullptr, nullptr, WORKS))),
      Objects.back()};
  cl_int Status = 0;
  cl_program Linked = clLinkProgram(Context, 0, nullptr, nullptr, 2, Last,
                                    nullptr, nullptr, &Status);
  printLog("link", Status, Linked);
  if (Status == CL_SUCCESS)
    printResult(Linked);
}

/// FILE.spv: has `compute`, and a 32-bit constant with the id 7.
CASE(constants) {
  cl_program Program = loadProgram(Arguments.at(0));
  const auto Set = [&](cl_uint Id, size_t Size, long Value) {
    return clSetProgramSpecializationConstant(Program, Id, Size, &Value);
  };
  EXPECT_IS(Set(8, 4, 1), CL_INVALID_SPEC_ID);
  EXPECT_IS(Set(7, 8, 1), CL_INVALID_VALUE);
  OK(clBuildProgram(Program, 0, nullptr, nullptr, nullptr, nullptr));
  // A value counts from the next build on, and is part of the binary.
  OK(Set(7, 4, -20));
  printResult(Program);
  OK(clBuildProgram(Program, 0, nullptr, nullptr, nullptr, nullptr));
  cl_program Loaded = fromBinary(binaryOf(Program));
  OK(clBuildProgram(Loaded, 0, nullptr, nullptr, nullptr, nullptr));
  printResult(Loaded);
}
