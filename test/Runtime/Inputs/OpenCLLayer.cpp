// An OpenCL layer that makes a real driver look like those we do not have.
//   TEST_LAYER_HIDE=a,b   removes extensions from the device and its platform
//   TEST_LAYER_GPU=1      makes each device a GPU with a PCI address
//   TEST_LAYER_BREAK=text fails clGetDeviceIDs on platforms with that in their
//                         name
//   TEST_LAYER_DUMP=file  saves the last module that the driver was given
//   TEST_LAYER_OPTIONS=1  prints the options of each build
//   TEST_LAYER_NEWER=1    gives the driver a version that is yet to come
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace {

const cl_icd_dispatch *Next;
cl_icd_dispatch Own;

cl_int answer(const void *Data, size_t Size, size_t Room, void *Out,
              size_t *OutSize) {
  if (Out && Room < Size)
    return CL_INVALID_VALUE;
  if (Out)
    std::memcpy(Out, Data, Size);
  if (OutSize)
    *OutSize = Size;
  return CL_SUCCESS;
}

template <class Getter, class Handle>
std::string text(Getter Get, Handle Object, cl_uint What) {
  std::vector<char> Text(1 << 14);
  Get(Object, What, Text.size(), Text.data(), nullptr);
  return Text.data();
}

cl_int answerExtensions(const std::string &Real, size_t Room, void *Out,
                        size_t *OutSize) {
  const char *Hidden = std::getenv("TEST_LAYER_HIDE");
  std::string Shown =
      std::getenv("TEST_LAYER_GPU") ? "cl_khr_pci_bus_info" : "";
  std::istringstream Names(Real);
  for (std::string Name; Names >> Name;)
    if (!Hidden || !std::strstr(Hidden, Name.c_str()))
      Shown += " " + Name;
  return answer(Shown.c_str(), Shown.size() + 1, Room, Out, OutSize);
}

cl_int getPlatformInfo(cl_platform_id Id, cl_uint What, size_t Room, void *Out,
                       size_t *OutSize) {
  if (What == CL_PLATFORM_EXTENSIONS)
    return answerExtensions(text(Next->clGetPlatformInfo, Id, What), Room, Out,
                            OutSize);
  return Next->clGetPlatformInfo(Id, What, Room, Out, OutSize);
}

cl_int getDeviceInfo(cl_device_id Id, cl_uint What, size_t Room, void *Out,
                     size_t *OutSize) {
  constexpr cl_device_type GPU = CL_DEVICE_TYPE_GPU;
  constexpr cl_device_pci_bus_info_khr Address{1, 0xAF, 0x1C, 7};
  if (What == CL_DEVICE_EXTENSIONS)
    return answerExtensions(text(Next->clGetDeviceInfo, Id, What), Room, Out,
                            OutSize);
  if (What == CL_DEVICE_TYPE && std::getenv("TEST_LAYER_GPU"))
    return answer(&GPU, sizeof GPU, Room, Out, OutSize);
  if (What == CL_DRIVER_VERSION && std::getenv("TEST_LAYER_NEWER"))
    return answer("9999.0", sizeof "9999.0", Room, Out, OutSize);
  if (What == CL_DEVICE_PCI_BUS_INFO_KHR)
    return answer(&Address, sizeof Address, Room, Out, OutSize);
  return Next->clGetDeviceInfo(Id, What, Room, Out, OutSize);
}

cl_int getDeviceIDs(cl_platform_id Id, cl_device_type Type, cl_uint Room,
                    cl_device_id *Out, cl_uint *Count) {
  const char *Broken = std::getenv("TEST_LAYER_BREAK");
  if (Broken &&
      text(Next->clGetPlatformInfo, Id, CL_PLATFORM_NAME).find(Broken) !=
          std::string::npos)
    return CL_OUT_OF_RESOURCES;
  return Next->clGetDeviceIDs(Id, Type, Room, Out, Count);
}

cl_program createProgramWithIL(cl_context Context, const void *IL, size_t Size,
                               cl_int *Status) {
  if (const char *Path = std::getenv("TEST_LAYER_DUMP"))
    std::ofstream(Path, std::ios::binary)
        .write(static_cast<const char *>(IL), Size);
  return Next->clCreateProgramWithIL(Context, IL, Size, Status);
}

cl_int buildProgram(cl_program Program, cl_uint Count,
                    const cl_device_id *Devices, const char *Options,
                    void (*Notify)(cl_program, void *), void *Data) {
  if (std::getenv("TEST_LAYER_OPTIONS"))
    std::printf("options: %s\n", Options);
  return Next->clBuildProgram(Program, Count, Devices, Options, Notify, Data);
}

} // namespace

cl_int clGetLayerInfo(cl_layer_info What, size_t Room, void *Out,
                      size_t *OutSize) {
  constexpr cl_layer_api_version Version = CL_LAYER_API_VERSION_100;
  return What == CL_LAYER_API_VERSION
             ? answer(&Version, sizeof Version, Room, Out, OutSize)
             : CL_INVALID_VALUE;
}

cl_int clInitLayer(cl_uint /*Entries*/, const cl_icd_dispatch *Target,
                   cl_uint *OwnEntries, const cl_icd_dispatch **OwnTable) {
  Next = Target;
  Own.clGetPlatformInfo = getPlatformInfo;
  Own.clGetDeviceInfo = getDeviceInfo;
  Own.clGetDeviceIDs = getDeviceIDs;
  Own.clCreateProgramWithIL = createProgramWithIL;
  Own.clBuildProgram = buildProgram;
  *OwnEntries = sizeof Own / sizeof(void *);
  *OwnTable = &Own;
  return CL_SUCCESS;
}
