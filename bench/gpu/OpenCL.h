// The first device of an OpenCL platform, for a benchmark that ends with its
// process and so releases nothing.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BENCH_GPU_OPENCL_H
#define SPIRV_BRIDGE_BENCH_GPU_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <array>
#include <fstream>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>

namespace bench {

inline void check(cl_int Status, const std::string &What) {
  if (Status != CL_SUCCESS)
    throw std::runtime_error(What + " gave error " + std::to_string(Status));
}

inline std::string readFile(const std::string &Path) {
  std::ostringstream Text;
  if (!(Text << std::ifstream(Path, std::ios::binary).rdbuf()))
    throw std::runtime_error("cannot read " + Path);
  return Text.str();
}

struct OpenCL {
  /// Takes the platform whose name starts with Wanted.
  explicit OpenCL(const std::string &Wanted) {
    std::array<cl_platform_id, 16> Platforms{};
    cl_uint Count = 0;
    check(clGetPlatformIDs(Platforms.size(), Platforms.data(), &Count),
          "clGetPlatformIDs");
    for (cl_platform_id Each : std::span(Platforms).first(Count)) {
      std::array<char, 256> Name{};
      clGetPlatformInfo(Each, CL_PLATFORM_NAME, Name.size(), Name.data(),
                        nullptr);
      if (std::string_view(Name.data()).starts_with(Wanted))
        clGetDeviceIDs(Each, CL_DEVICE_TYPE_ALL, 1, &Device, nullptr);
    }
    if (!Device)
      throw std::runtime_error("no device of the platform " + Wanted);
    Context = clCreateContext(nullptr, 1, &Device, nullptr, nullptr, nullptr);
    cl_int Status = 0;
    Queue =
        clCreateCommandQueueWithProperties(Context, Device, nullptr, &Status);
    check(Status, "making a queue");
  }

  cl_mem buffer(size_t Size, const void *Data = nullptr) const {
    cl_int Status = 0;
    cl_mem Made = clCreateBuffer(Context, Data ? CL_MEM_COPY_HOST_PTR : 0, Size,
                                 const_cast<void *>(Data), &Status);
    check(Status, "clCreateBuffer");
    return Made;
  }

  /// Code is OpenCL C or SPIR-V.
  cl_program build(const std::string &Code, const std::string &Options) const {
    const char *Text = Code.c_str();
    cl_program Program =
        Code.starts_with("\x03\x02\x23\x07")
            ? clCreateProgramWithIL(Context, Text, Code.size(), nullptr)
            : clCreateProgramWithSource(Context, 1, &Text, nullptr, nullptr);
    if (clBuildProgram(Program, 1, &Device, Options.c_str(), nullptr,
                       nullptr) == CL_SUCCESS)
      return Program;
    std::string Log(1 << 16, 0);
    clGetProgramBuildInfo(Program, Device, CL_PROGRAM_BUILD_LOG, Log.size(),
                          Log.data(), nullptr);
    throw std::runtime_error(std::string("a build failed: ") + Log.c_str());
  }

  cl_device_id Device = nullptr;
  cl_context Context = nullptr;
  cl_command_queue Queue = nullptr;
};

} // namespace bench

#endif // SPIRV_BRIDGE_BENCH_GPU_OPENCL_H
