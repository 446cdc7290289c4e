// opencl-test CASE[,CASE...] [ARGUMENT...]: an ordinary OpenCL program, which
// runs cases on the only platform that it sees.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Test.h"

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>

cl_platform_id Platform;
std::vector<cl_device_id> Devices;
cl_context Context;
cl_command_queue Queue;
std::vector<std::string> Arguments;

std::map<std::string, void (*)()> &cases() {
  static std::map<std::string, void (*)()> All;
  return All;
}

void expectEqual(long long Got, long long Wanted, const char *Text,
                 const char *File, int Line) {
  if (Got == Wanted)
    return;
  std::printf("%s:%d: %s is %lld, not %lld\n", File, Line, Text, Got, Wanted);
  std::_Exit(1);
}

std::string readFile(const std::string &Path) {
  std::ifstream File(Path, std::ios::binary);
  EXPECT(File);
  return (std::ostringstream() << File.rdbuf()).str();
}

cl_program loadProgram(const std::string &Path) {
  const std::string Bytes = readFile(Path);
  const char *Start = Bytes.c_str();
  if (Path.ends_with(".spv"))
    return clCreateProgramWithIL(Context, Start, Bytes.size(), WORKS);
  return clCreateProgramWithSource(Context, 1, &Start, nullptr, WORKS);
}

cl_kernel makeKernel(const char *Name) {
  static cl_program Program = [] {
    cl_program Made = loadProgram(Arguments.at(0));
    OK(clBuildProgram(Made, 0, nullptr, "", nullptr, nullptr));
    return Made;
  }();
  return clCreateKernel(Program, Name, WORKS);
}

cl_mem makeBuffer(std::vector<int> Contents) {
  return clCreateBuffer(Context, CL_MEM_COPY_HOST_PTR,
                        Contents.size() * sizeof(int), Contents.data(), WORKS);
}

std::vector<int> contentsOf(cl_mem Buffer, cl_command_queue On) {
  const auto Size = ask<size_t>(clGetMemObjectInfo, Buffer, CL_MEM_SIZE);
  std::vector<int> Contents(Size / sizeof(int));
  OK(clEnqueueReadBuffer(On, Buffer, CL_TRUE, 0, Size, Contents.data(),
                         NO_EVENTS));
  return Contents;
}

cl_command_queue makeQueue(std::vector<cl_queue_properties> Properties,
                           cl_device_id Device) {
  Properties.push_back(0);
  return clCreateCommandQueueWithProperties(Context, Device, Properties.data(),
                                            WORKS);
}

cl_event add(cl_command_queue On, cl_mem Buffer, int Value,
             std::vector<cl_event> After) {
  cl_kernel Kernel = makeKernel("add");
  OK(clSetKernelArg(Kernel, 0, sizeof(cl_mem), &Buffer));
  OK(clSetKernelArg(Kernel, 1, sizeof Value, &Value));
  cl_event Done = nullptr;
  OK(clEnqueueTask(On, Kernel, After.size(),
                   After.empty() ? nullptr : After.data(), &Done));
  OK(clReleaseKernel(Kernel));
  return Done;
}

CASE(describe) {
  for (cl_device_id Each : Devices)
    std::printf("%s: %s\n",
                askText(clGetDeviceInfo, Each, CL_DEVICE_NAME).c_str(),
                askText(clGetDeviceInfo, Each, CL_DEVICE_EXTENSIONS).c_str());
}

int main(int Count, char **Words) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  EXPECT(Count > 1);
  cl_uint Found = 0;
  if (Words[1] == std::string("platforms")) {
    cl_platform_id All[8];
    clGetPlatformIDs(std::size(All), All, &Found);
    for (cl_uint Index = 0; Index < Found; ++Index)
      std::puts(
          askText(clGetPlatformInfo, All[Index], CL_PLATFORM_NAME).c_str());
    return 0;
  }
  OK(clGetPlatformIDs(1, &Platform, &Found));
  EXPECT_IS(Found, 1);
  EXPECT(askText(clGetPlatformInfo, Platform, CL_PLATFORM_NAME) ==
         "spirv-bridge");
  OK(clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &Found));
  Devices.resize(Found);
  OK(clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, Found, Devices.data(),
                    nullptr));
  Context =
      clCreateContext(nullptr, Found, Devices.data(), nullptr, nullptr, WORKS);
  Queue = makeQueue({});
  Arguments.assign(Words + 2, Words + Count);
  std::istringstream Names(Words[1]);
  for (std::string Name; std::getline(Names, Name, ',');)
    cases().at(Name)();
  OK(clFinish(Queue));
}
