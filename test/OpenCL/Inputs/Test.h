// What the cases of opencl-test share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_TEST_OPENCL_TEST_H
#define SPIRV_BRIDGE_TEST_OPENCL_TEST_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_ext.h>

#include <map>
#include <string>
#include <vector>

void expectEqual(long long Got, long long Wanted, const char *Text,
                 const char *File, int Line);
#define EXPECT_IS(Got, Wanted)                                                 \
  expectEqual(Got, Wanted, #Got, __FILE__, __LINE__)
#define EXPECT(...) EXPECT_IS(bool(__VA_ARGS__), true)
#define OK(...) EXPECT_IS((__VA_ARGS__), CL_SUCCESS)

/// Stands for a call's `errcode_ret`, and checks it when the statement ends.
struct Gives {
  explicit Gives(cl_int Wanted, const char *File = __builtin_FILE(),
                 int Line = __builtin_LINE())
      : Wanted(Wanted), File(File), Line(Line) {}
  ~Gives() { expectEqual(Status, Wanted, "the status", File, Line); }
  operator cl_int *() { return &Status; }

  cl_int Status = 1, Wanted;
  const char *File;
  int Line;
};
#define WORKS Gives(CL_SUCCESS)
/// A command's last three parameters.
#define NO_EVENTS 0, nullptr, nullptr
#define EXTENSION(Name)                                                        \
  reinterpret_cast<decltype(&Name)>(                                           \
      clGetExtensionFunctionAddressForPlatform(Platform, #Name))

/// The context has all the devices, and the queue is on the first.
extern cl_platform_id Platform;
extern std::vector<cl_device_id> Devices;
extern cl_context Context;
extern cl_command_queue Queue;
/// What follows the case's name on the command line.
extern std::vector<std::string> Arguments;

template <class T> T ask(auto Query, auto... Subject) {
  T Value{};
  OK(Query(Subject..., sizeof Value, &Value, nullptr));
  return Value;
}
std::string askText(auto Query, auto... Subject) {
  size_t Size = 0;
  OK(Query(Subject..., 0, nullptr, &Size));
  std::string Text(Size, '?');
  OK(Query(Subject..., Size, Text.data(), nullptr));
  return Text.c_str();
}

std::string readFile(const std::string &Path);
/// SPIR-V, or OpenCL C if the name does not end with .spv.
cl_program loadProgram(const std::string &Path);
/// From the first argument's file.
cl_kernel makeKernel(const char *Name);
cl_mem makeBuffer(std::vector<int> Contents);
std::vector<int> contentsOf(cl_mem Buffer, cl_command_queue On = Queue);
cl_command_queue makeQueue(std::vector<cl_queue_properties> Properties,
                           cl_device_id Device = Devices.front());
/// Launches `add`.
cl_event add(cl_command_queue On, cl_mem Buffer, int Value,
             std::vector<cl_event> After = {});

std::map<std::string, void (*)()> &cases();
#define CASE(Name)                                                             \
  static void Name();                                                          \
  static const bool IsListed##Name = (cases()[#Name] = Name);                  \
  static void Name()

#endif // SPIRV_BRIDGE_TEST_OPENCL_TEST_H
