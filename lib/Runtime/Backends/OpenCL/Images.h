// A driver's images cannot share memory with its pointers. So each launch gets
// images of its own, which are filled before it and read back after it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_BACKENDS_OPENCL_IMAGES_H
#define SPIRV_BRIDGE_RUNTIME_BACKENDS_OPENCL_IMAGES_H

#include "Backends/Images.h"
#include "Backends/OpenCL/OpenCL.h"

namespace spirv_bridge::core::opencl {

cl_image_format toOpenCL(images::Format Format);
cl_mem_object_type toOpenCL(const ImageShape &Shape);
/// OpenCL gives the layer of a 1-D array second, and the core gives it third.
Size3 swapLayer(const ImageShape &Shape, Size3 Values);

/// The driver keeps them for as long as its commands use them.
class LaunchImages {
public:
  LaunchImages(const Api &CL, cl_context Context, cl_command_queue Queue)
      : CL(CL), Context(Context), Queue(Queue) {}
  LaunchImages(const LaunchImages &) = delete;
  ~LaunchImages();

  cl_int setArgument(cl_kernel Kernel, cl_uint Index,
                     const OpaqueArgument &Given);
  /// Takes the launch's event, and returns that of the last command.
  cl_event readBack(cl_event Launched);

private:
  cl_mem upload(const OpaqueArgument &Given);

  const Api &CL;
  cl_context Context;
  cl_command_queue Queue;
  std::vector<cl_mem> Made;
  std::vector<cl_sampler> Samplers;
  std::vector<std::pair<cl_mem, const ImageMemory *>> Written;
};

} // namespace spirv_bridge::core::opencl

#endif // SPIRV_BRIDGE_RUNTIME_BACKENDS_OPENCL_IMAGES_H
