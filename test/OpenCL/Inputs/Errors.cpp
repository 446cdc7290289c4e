// The cases of bad input.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Test.h"

#include <atomic>
#include <cstdio>
#include <thread>

CASE(staleHandles) {
  cl_mem Buffer = makeBuffer({1});
  cl_event Event = add(Queue, Buffer, 1);
  cl_kernel Kernel = makeKernel("add");
  OK(clSetKernelArg(Kernel, 0, sizeof(cl_mem), &Buffer));
  OK(clSetKernelArg(Kernel, 1, sizeof(int), "four"));
  OK(clFinish(Queue));
  OK(clReleaseMemObject(Buffer));
  OK(clReleaseEvent(Event));
  // New objects do not take the places of those.
  for (int Round = 0; Round < 1000; ++Round)
    OK(clReleaseEvent(clCreateUserEvent(Context, WORKS)));
  makeBuffer({2});
  clCreateUserEvent(Context, WORKS);

  EXPECT_IS(clReleaseMemObject(Buffer), CL_INVALID_MEM_OBJECT);
  EXPECT_IS(clRetainEvent(Event), CL_INVALID_EVENT);
  EXPECT_IS(clEnqueueMarkerWithWaitList(Queue, 1, &Event, nullptr),
            CL_INVALID_EVENT_WAIT_LIST);
  EXPECT_IS(clEnqueueTask(Queue, Kernel, NO_EVENTS), CL_INVALID_KERNEL_ARGS);
  EXPECT_IS(clFinish(reinterpret_cast<cl_command_queue>(Kernel)),
            CL_INVALID_COMMAND_QUEUE);
  for (const uintptr_t Wild :
       {uintptr_t(Buffer), uintptr_t(8), uintptr_t(Queue),
        uintptr_t(makeBuffer({3})) + 8})
    EXPECT_IS(clSetKernelArg(Kernel, 0, sizeof Wild, &Wild),
              CL_INVALID_MEM_OBJECT);
}

/// Threads use buffers while another releases them.
CASE(races) {
  std::atomic<cl_mem> Newest = makeBuffer({0});
  std::atomic<int> Rounds = 0;
  std::vector<std::jthread> Users;
  for (int Count = 0; Count < 3; ++Count)
    Users.emplace_back([&](const std::stop_token &Stop) {
      cl_command_queue Own = makeQueue({});
      for (; !Stop.stop_requested(); ++Rounds) {
        int Value = -1;
        const cl_int Status = clEnqueueReadBuffer(
            Own, Newest, CL_TRUE, 0, sizeof Value, &Value, NO_EVENTS);
        EXPECT(Status == CL_INVALID_MEM_OBJECT ||
               (Status == CL_SUCCESS && Value == 0));
        std::this_thread::yield();
      }
    });
  for (int Round = 0; Round < 100 || Rounds < 100; ++Round) {
    OK(clReleaseMemObject(Newest));
    Newest = makeBuffer({0});
  }
}

CASE(wrongValues) {
  int Host[64] = {};
  clCreateBuffer(Context, 0, 0, nullptr, Gives(CL_INVALID_BUFFER_SIZE));
  clCreateBuffer(Context, 0, SIZE_MAX, nullptr, Gives(CL_INVALID_BUFFER_SIZE));
  clCreateBuffer(Context, 0, 4, Host, Gives(CL_INVALID_HOST_PTR));
  clCreateBuffer(Context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, nullptr,
                 Gives(CL_INVALID_VALUE));
  cl_mem Buffer = clCreateBuffer(
      Context, CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY, 256, nullptr, WORKS);
  const auto Divide = [&](cl_mem_flags Flags, cl_buffer_region Region,
                          cl_int Wanted) {
    clCreateSubBuffer(Buffer, Flags, CL_BUFFER_CREATE_TYPE_REGION, &Region,
                      Gives(Wanted));
  };
  Divide(CL_MEM_HOST_NO_ACCESS, {128, 128}, CL_SUCCESS);
  Divide(CL_MEM_READ_WRITE, {0, 4}, CL_INVALID_VALUE);
  Divide(0, {128, SIZE_MAX}, CL_INVALID_VALUE);
  Divide(0, {4, 4}, CL_MISALIGNED_SUB_BUFFER_OFFSET);
  EXPECT_IS(clEnqueueWriteBuffer(Queue, Buffer, CL_TRUE, 0, 4, Host, NO_EVENTS),
            CL_INVALID_OPERATION);
  EXPECT_IS(
      clEnqueueReadBuffer(Queue, Buffer, CL_TRUE, SIZE_MAX, 2, Host, NO_EVENTS),
      CL_INVALID_VALUE);
  const size_t Zero[3] = {}, Ones[] = {1, 1, 1},
               Far[] = {0, 0, SIZE_MAX / 2 + 1};
  EXPECT_IS(clEnqueueReadBufferRect(Queue, Buffer, CL_TRUE, Far, Zero, Ones, 2,
                                    2, 0, 0, Host, NO_EVENTS),
            CL_INVALID_VALUE);
  EXPECT_IS(clEnqueueFillBuffer(Queue, Buffer, Host, 3, 0, 6, NO_EVENTS),
            CL_INVALID_VALUE);
  EXPECT_IS(clEnqueueUnmapMemObject(Queue, Buffer, Host, NO_EVENTS),
            CL_INVALID_VALUE);
  EXPECT_IS(clGetMemObjectInfo(Buffer, CL_MEM_SIZE, 1, Host, nullptr),
            CL_INVALID_VALUE);

  cl_kernel Kernel = makeKernel("reverse");
  const auto Launch = [&](cl_uint Dimensions, size_t Offset, size_t Global,
                          size_t Local) {
    return clEnqueueNDRangeKernel(Queue, Kernel, Dimensions, &Offset, &Global,
                                  &Local, NO_EVENTS);
  };
  EXPECT_IS(clSetKernelArg(Kernel, 2, 4, Host), CL_INVALID_ARG_INDEX);
  EXPECT_IS(clSetKernelArg(Kernel, 0, 4, Host), CL_INVALID_ARG_SIZE);
  EXPECT_IS(clSetKernelArg(Kernel, 1, 0, nullptr), CL_INVALID_ARG_SIZE);
  EXPECT_IS(clSetKernelArg(Kernel, 1, 4, Host), CL_INVALID_ARG_VALUE);
  OK(clSetKernelArg(Kernel, 0, sizeof(cl_mem), &Buffer));
  EXPECT_IS(Launch(1, 0, 4, 4), CL_INVALID_KERNEL_ARGS);
  OK(clSetKernelArg(Kernel, 1, size_t(1) << 40, nullptr));
  EXPECT_IS(Launch(1, 0, 4, 4), CL_OUT_OF_RESOURCES);
  OK(clSetKernelArg(Kernel, 1, 16, nullptr));
  EXPECT_IS(Launch(4, 0, 4, 4), CL_INVALID_WORK_DIMENSION);
  EXPECT_IS(Launch(1, 0, 4, 2), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_IS(Launch(1, SIZE_MAX, 4, 4), CL_INVALID_GLOBAL_OFFSET);
  OK(Launch(1, 0, 0, 4));

  static std::string Heard;
  cl_context Other = clCreateContext(
      nullptr, 1, Devices.data(),
      [](const char *Message, const void *, size_t, void *) {
        Heard = Message;
      },
      nullptr, WORKS);
  cl_command_queue Foreign = clCreateCommandQueue(Other, Devices[0], 0, WORKS);
  EXPECT_IS(clEnqueueTask(Foreign, Kernel, NO_EVENTS), CL_INVALID_CONTEXT);
  EXPECT(
      Heard ==
      "clEnqueueTask: CL_INVALID_CONTEXT: the cl_kernel is of another context");
  clCreatePipe(Context, 0, 4, 4, nullptr, Gives(CL_INVALID_OPERATION));
}

/// With CUDA_TEST_FAULT.
CASE(fault) {
  cl_event Event = add(Queue, makeBuffer({0}), 1);
  EXPECT_IS(clWaitForEvents(1, &Event),
            CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT(ask<cl_int>(clGetEventInfo, Event, CL_EVENT_COMMAND_EXECUTION_STATUS) <
         0);
  EXPECT_IS(clFinish(Queue), CL_OUT_OF_RESOURCES);
  std::exit(0);
}
