// Times programs from their code to the end of their kernels' first launches.
// A tiny program goes first, which has the compiler loaded. Turn the caches
// off.
//
// Usage: builds WAY FILE...
//
// WAY is an OpenCL platform, or `NVRTC`. A file of programs.py, or its SPIR-V,
// gets a line with the milliseconds and a sum of what its kernels wrote.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "OpenCL.h"
#include "Timing.h"

#include <cstdio>
#include <dlfcn.h>
#include <numeric>

using namespace bench;

namespace {

constexpr size_t WorkItems = 64, Floats = 8192, Bytes = Floats * sizeof(float);

/// Builds the code, launches each kernel on the data, and returns the time.
using Way = std::function<double(const std::string &, std::vector<float> &)>;

std::string nameOf(size_t Kernel) { return "k" + std::to_string(Kernel); }

Way throughOpenCL(const std::string &Platform) {
  return [CL = OpenCL(Platform)](const std::string &Code,
                                 std::vector<float> &Data) {
    cl_mem Buffer = CL.buffer(Bytes, Data.data());
    return millisecondsOf([&] {
      cl_program Program = CL.build(Code, "");
      for (size_t Number = 0; cl_kernel Kernel = clCreateKernel(
                                  Program, nameOf(Number).c_str(), nullptr);
           ++Number) {
        clSetKernelArg(Kernel, 0, sizeof(cl_mem), static_cast<void *>(&Buffer));
        check(clEnqueueNDRangeKernel(CL.Queue, Kernel, 1, nullptr, &WorkItems,
                                     &WorkItems, 0, nullptr, nullptr),
              "a launch");
      }
      check(clEnqueueReadBuffer(CL.Queue, Buffer, CL_TRUE, 0, Bytes,
                                Data.data(), 0, nullptr, nullptr),
            "a read");
    });
  };
}

/// Calls NVIDIA's functions by name, so that building this needs no toolkit.
struct Library {
  explicit Library(const char *Name) : Handle(dlopen(Name, RTLD_NOW)) {
    if (!Handle)
      throw std::runtime_error(dlerror());
  }
  template <class... Ts> int status(const char *Name, Ts... Arguments) const {
    return reinterpret_cast<int (*)(Ts...)>(dlsym(Handle, Name))(Arguments...);
  }
  void operator()(const char *Name, auto... Arguments) const {
    check(status(Name, Arguments...), Name);
  }
  void *Handle;
};

Way throughNVRTC() {
  const Library CUDA("libcuda.so.1"), NVRTC("libnvrtc.so");
  constexpr int ArchMajor = 75, ArchMinor = 76;
  void *Context = nullptr, *Buffer = nullptr;
  int Major = 0, Minor = 0;
  CUDA("cuInit", 0);
  CUDA("cuDevicePrimaryCtxRetain", &Context, 0);
  CUDA("cuCtxSetCurrent", Context);
  CUDA("cuDeviceGetAttribute", &Major, ArchMajor, 0);
  CUDA("cuDeviceGetAttribute", &Minor, ArchMinor, 0);
  CUDA("cuMemAlloc_v2", &Buffer, Bytes);
  const std::string Arch = "-arch=sm_" + std::to_string((10 * Major) + Minor);
  return [=](const std::string &Code, std::vector<float> &Data) {
    CUDA("cuMemcpyHtoD_v2", Buffer, Data.data(), Bytes);
    return millisecondsOf([&] {
      void *Program = nullptr, *Module = nullptr, *Kernel = nullptr;
      const char *Option = Arch.c_str();
      size_t Size = 0;
      NVRTC("nvrtcCreateProgram", &Program, Code.c_str(), nullptr, 0, nullptr,
            nullptr);
      NVRTC("nvrtcCompileProgram", Program, 1, &Option);
      NVRTC("nvrtcGetCUBINSize", Program, &Size);
      std::string Binary(Size, 0);
      NVRTC("nvrtcGetCUBIN", Program, Binary.data());
      CUDA("cuModuleLoadData", &Module, Binary.data());
      const std::array Parameters{&Buffer};
      for (size_t Number = 0; CUDA.status("cuModuleGetFunction", &Kernel,
                                          Module, nameOf(Number).c_str()) == 0;
           ++Number)
        CUDA("cuLaunchKernel", Kernel, 1, 1, 1, int(WorkItems), 1, 1, 0,
             nullptr, Parameters.data(), nullptr);
      CUDA("cuMemcpyDtoH_v2", Data.data(), Buffer, Bytes);
    });
  };
}

} // namespace

int main(int Argc, char **Argv) try {
  if (Argc < 3)
    throw std::runtime_error("usage: builds WAY FILE...");
  const bool IsNVRTC = std::string_view(Argv[1]) == "NVRTC";
  const Way Build = IsNVRTC ? throughNVRTC() : throughOpenCL(Argv[1]);
  std::vector<float> Data(Floats);
  Build(IsNVRTC ? "extern \"C\" __global__ void k0(float *P) { *P = 1; }"
                : "kernel void k0(global float *P) { *P = 1; }",
        Data);
  for (const char *Path : std::span(Argv + 2, Argc - 2)) {
    for (size_t I = 0; I < Floats; ++I)
      Data[I] = float(I % 97) * (I < Floats / 2 ? 0x1p-7F : 0x1p-20F);
    const double Time = Build(readFile(Path), Data);
    std::printf("%s %.1f %.9g\n", Path, Time,
                std::accumulate(Data.begin(), Data.begin() + WorkItems, 0.0));
  }
} catch (const std::exception &Error) {
  std::fprintf(stderr, "error: %s\n", Error.what());
  return 1;
}
