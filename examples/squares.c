/* A plain OpenCL program: nothing in it knows of spirv-bridge.
 *
 * SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 */

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <stdio.h>
#include <stdlib.h>

static const char *source = "kernel void squares(global int *out) {"
                            "  int i = get_global_id(0);"
                            "  out[i] = i * i;"
                            "}";

static void check(cl_int status, const char *call) {
  if (status == CL_SUCCESS)
    return;
  fprintf(stderr, "%s failed with %d\n", call, status);
  exit(1);
}

/* For a call that returns its status, and for one that sets `status`. */
#define CALL(call, ...) check(call(__VA_ARGS__), #call)
#define MAKE(name, call, ...)                                                  \
  name = call(__VA_ARGS__, &status);                                           \
  check(status, #call)

int main(void) {
  cl_platform_id platform;
  cl_device_id device;
  char name[1024];
  CALL(clGetPlatformIDs, 1, &platform, NULL);
  CALL(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  CALL(clGetDeviceInfo, device, CL_DEVICE_NAME, sizeof name, name, NULL);

  cl_int status, squares[8];
  const size_t count = sizeof squares / sizeof *squares;
  MAKE(cl_context context, clCreateContext, NULL, 1, &device, NULL, NULL);
  MAKE(cl_command_queue queue, clCreateCommandQueueWithProperties, context,
       device, NULL);
  MAKE(cl_mem buffer, clCreateBuffer, context, CL_MEM_WRITE_ONLY,
       sizeof squares, NULL);
  MAKE(cl_program program, clCreateProgramWithSource, context, 1, &source,
       NULL);
  CALL(clBuildProgram, program, 1, &device, "", NULL, NULL);
  MAKE(cl_kernel kernel, clCreateKernel, program, "squares");
  CALL(clSetKernelArg, kernel, 0, sizeof buffer, &buffer);
  CALL(clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &count, NULL, 0, NULL,
       NULL);
  CALL(clEnqueueReadBuffer, queue, buffer, CL_TRUE, 0, sizeof squares, squares,
       0, NULL, NULL);

  printf("device: %s\nsquares:", name);
  for (size_t i = 0; i < count; ++i)
    printf(" %d", squares[i]);
  putchar('\n');
  return 0;
}
