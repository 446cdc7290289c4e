// The cases of memory, queues and events. Their only kernel is `add`, so the
// CUDA test driver gives right results too.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Test.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <numeric>
#include <random>
#include <set>

using Ints = std::vector<int>;

static cl_int statusOf(cl_event Event) {
  return ask<cl_int>(clGetEventInfo, Event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

CASE(buffers) {
  Ints Model(256);
  std::iota(Model.begin(), Model.end(), 0);
  cl_mem Whole = makeBuffer(Model);
  const cl_buffer_region Region{512, 256};
  cl_mem Part =
      clCreateSubBuffer(Whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &Region, WORKS);
  add(Queue, Part, 1000);
  Model[128] += 1000;

  const int Pattern[] = {7, 8, 9, 10};
  OK(clEnqueueFillBuffer(Queue, Part, Pattern, sizeof Pattern, 16, 48,
                         NO_EVENTS));
  for (int Index = 0; Index < 12; ++Index)
    Model[132 + Index] = Pattern[Index % 4];
  OK(clEnqueueCopyBuffer(Queue, Part, Whole, 0, 4, 32, NO_EVENTS));
  std::copy_n(&Model[128], 8, &Model[1]);
  EXPECT_IS(clEnqueueCopyBuffer(Queue, Part, Whole, 0, 516, 8, NO_EVENTS),
            CL_MEM_COPY_OVERLAP);

  auto *Mapped = static_cast<int *>(
      clEnqueueMapBuffer(Queue, Part, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 16,
                         8, NO_EVENTS, WORKS));
  EXPECT_IS(Mapped[1], 8);
  Model[133] = Mapped[1] = -1;
  OK(clEnqueueUnmapMemObject(Queue, Part, Mapped, NO_EVENTS));
  EXPECT(contentsOf(Whole) == Model);

  int Own = 5;
  cl_mem Using =
      clCreateBuffer(Context, CL_MEM_USE_HOST_PTR, sizeof Own, &Own, WORKS);
  add(Queue, Using, 1);
  EXPECT(clEnqueueMapBuffer(Queue, Using, CL_TRUE, CL_MAP_READ, 0, sizeof Own,
                            NO_EVENTS, WORKS) == &Own);
  EXPECT_IS(Own, 6);
}

/// Random boxes within one buffer, against a model that lists their bytes.
CASE(boxes) {
  constexpr size_t Row = 8, Slice = 48, Size = 4 * Slice;
  std::mt19937 Random(1);
  std::vector<char> Model(Size), Got(Size);
  cl_mem Buffer = clCreateBuffer(Context, 0, Size, nullptr, WORKS);
  std::set<cl_int> Outcomes;
  for (int Round = 0; Round < 200; ++Round) {
    std::ranges::generate(Model, std::ref(Random));
    const size_t Zero[3] = {}, All[] = {Row, Slice / Row, 4};
    OK(clEnqueueWriteBufferRect(Queue, Buffer, CL_TRUE, Zero, Zero, All, 0, 0,
                                0, 0, Model.data(), NO_EVENTS));
    size_t Region[3], From[3], To[3];
    for (int Axis = 0; Axis < 3; ++Axis) {
      Region[Axis] = 1 + Random() % 3;
      From[Axis] = Random() % (Axis == 2 ? 3 : 7);
      To[Axis] = Random() % (Axis == 2 ? 3 : 7);
    }
    const auto BytesAt = [&](const size_t *Origin) {
      std::vector<size_t> Places;
      for (size_t Z = 0; Z < Region[2]; ++Z)
        for (size_t Y = 0; Y < Region[1]; ++Y)
          for (size_t X = 0; X < Region[0]; ++X)
            Places.push_back((Origin[2] + Z) * Slice + (Origin[1] + Y) * Row +
                             Origin[0] + X);
      return Places;
    };
    const std::vector Read = BytesAt(From), Written = BytesAt(To);
    const cl_int Wanted =
        std::max(Read.back(), Written.back()) >= Size ? CL_INVALID_VALUE
        : std::ranges::find_first_of(Read, Written) != Read.end()
            ? CL_MEM_COPY_OVERLAP
            : CL_SUCCESS;
    Outcomes.insert(Wanted);
    EXPECT_IS(clEnqueueCopyBufferRect(Queue, Buffer, Buffer, From, To, Region,
                                      Row, Slice, Row, Slice, NO_EVENTS),
              Wanted);
    if (Wanted != CL_SUCCESS)
      continue;
    OK(clEnqueueReadBufferRect(Queue, Buffer, CL_TRUE, To, Zero, Region, Row,
                               Slice, 0, 0, Got.data(), NO_EVENTS));
    for (size_t Index = 0; Index < Read.size(); ++Index)
      EXPECT_IS(Got[Index], Model[Written[Index]] = Model[Read[Index]]);
    OK(clEnqueueReadBuffer(Queue, Buffer, CL_TRUE, 0, Size, Got.data(),
                           NO_EVENTS));
    EXPECT(Got == Model);
  }
  EXPECT_IS(Outcomes.size(), 3);
}

CASE(pointers) {
  auto *OnDevice = static_cast<int *>(EXTENSION(clDeviceMemAllocINTEL)(
      Context, Devices[0], nullptr, 64, 4096, WORKS));
  EXPECT_IS(reinterpret_cast<uintptr_t>(OnDevice) % 4096, 0);
  auto *Shared =
      static_cast<int *>(clSVMAlloc(Context, CL_MEM_READ_WRITE, 64, 0));
  const int Five = 5;
  OK(EXTENSION(clEnqueueMemFillINTEL)(Queue, OnDevice, &Five, sizeof Five, 64,
                                      NO_EVENTS));
  cl_kernel Kernel = makeKernel("add");
  OK(EXTENSION(clSetKernelArgMemPointerINTEL)(Kernel, 0, OnDevice + 3));
  OK(clSetKernelArg(Kernel, 1, sizeof Five, &Five));
  OK(clEnqueueTask(Queue, Kernel, NO_EVENTS));
  OK(EXTENSION(clEnqueueMemcpyINTEL)(Queue, CL_FALSE, Shared, OnDevice, 64,
                                     NO_EVENTS));
  cl_kernel Clone = clCloneKernel(Kernel, WORKS);
  OK(clSetKernelArgSVMPointer(Clone, 0, Shared + 3));
  OK(clEnqueueTask(Queue, Clone, NO_EVENTS));
  OK(clEnqueueSVMMap(Queue, CL_TRUE, CL_MAP_READ, Shared, 64, NO_EVENTS));
  EXPECT(Shared[2] == 5 && Shared[3] == 15);
  OK(clEnqueueSVMUnmap(Queue, Shared, NO_EVENTS));

  const auto Query = EXTENSION(clGetMemAllocInfoINTEL);
  const auto TypeOf = [&](const void *Pointer) {
    return ask<cl_uint>(Query, Context, Pointer, CL_MEM_ALLOC_TYPE_INTEL);
  };
  EXPECT_IS(TypeOf(OnDevice + 15), CL_MEM_TYPE_DEVICE_INTEL);
  EXPECT_IS(TypeOf(&Five), CL_MEM_TYPE_UNKNOWN_INTEL);
  EXPECT(ask<void *>(Query, Context, OnDevice + 15,
                     CL_MEM_ALLOC_BASE_PTR_INTEL) == OnDevice);
  EXPECT(ask<cl_device_id>(Query, Context, OnDevice,
                           CL_MEM_ALLOC_DEVICE_INTEL) == Devices[0]);
  EXPECT_IS(EXTENSION(clEnqueueMemcpyINTEL)(Queue, CL_FALSE, Shared,
                                            OnDevice + 1, 64, NO_EVENTS),
            CL_INVALID_VALUE);
  EXPECT_IS(EXTENSION(clMemFreeINTEL)(Context, OnDevice + 1), CL_INVALID_VALUE);
  OK(EXTENSION(clMemBlockingFreeINTEL)(Context, OnDevice));
  EXPECT_IS(EXTENSION(clMemFreeINTEL)(Context, OnDevice), CL_INVALID_VALUE);
  void *Freed = Shared;
  OK(clEnqueueSVMFree(Queue, 1, &Freed, nullptr, nullptr, NO_EVENTS));
  OK(clFinish(Queue));
  EXPECT_IS(TypeOf(Freed), CL_MEM_TYPE_UNKNOWN_INTEL);
}

/// On a GPU, with frees.cl.
CASE(blockingFree) {
  using namespace std::chrono_literals;
  cl_kernel Add = makeKernel("add"), Spin = makeKernel("spin"),
            Follow = makeKernel("follow");
  auto *Flag = static_cast<int *>(
      EXTENSION(clHostMemAllocINTEL)(Context, nullptr, 8, 0, WORKS));
  const auto Launch = [](cl_kernel Kernel, void *Pointer) {
    OK(EXTENSION(clSetKernelArgMemPointerINTEL)(Kernel, 0, Pointer));
    OK(clEnqueueTask(Queue, Kernel, NO_EVENTS));
  };
  const int One = 1;
  OK(clSetKernelArg(Add, 1, sizeof One, &One));
  // The first launch of each loads it, which waits for the device.
  *Flag = 1;
  Launch(Add, Flag);
  Launch(Follow, nullptr);
  Launch(Spin, Flag);
  OK(clFinish(Queue));

  const auto Waits = [&](size_t Size, std::chrono::milliseconds Patience,
                         const auto &Use) {
    auto *Memory = static_cast<int *>(EXTENSION(clDeviceMemAllocINTEL)(
        Context, Devices[0], nullptr, Size, 0, WORKS));
    *Flag = 0;
    Launch(Spin, Flag);
    Use(Memory);
    std::future Freeing = std::async(
        std::launch::async, EXTENSION(clMemBlockingFreeINTEL), Context, Memory);
    const bool IsLate =
        Freeing.wait_for(Patience) == std::future_status::timeout;
    std::atomic_ref(*Flag).store(1);
    OK(Freeing.get());
    OK(clFinish(Queue));
    return IsLate;
  };
  EXPECT(!Waits(64, 1s, [&](int *) { Launch(Add, Flag + 1); }));
  EXPECT(Waits(2 << 20, 50ms, [](int *) {}));
  EXPECT(Waits(64, 50ms, [&](int *Memory) { Launch(Add, Memory + 15); }));
  EXPECT(Waits(64, 50ms, [&](int *) { Launch(Follow, nullptr); }));
  EXPECT(Waits(64, 50ms, [&](int *Memory) {
    OK(EXTENSION(clEnqueueMemcpyINTEL)(Queue, CL_FALSE, Flag + 1, Memory, 4,
                                       NO_EVENTS));
  }));
  // More addresses follow the use than a queue remembers.
  EXPECT(Waits(64, 50ms, [&](int *Memory) {
    Launch(Add, Memory);
    for (int Round = 0; Round < 600; ++Round)
      Launch(Add, Flag + 1);
  }));
}

static std::future<cl_int> whenComplete(cl_event Event) {
  auto *Status = new std::promise<cl_int>;
  std::future<cl_int> Later = Status->get_future();
  OK(clSetEventCallback(
      Event, CL_COMPLETE,
      [](cl_event, cl_int Reached, void *Data) {
        std::unique_ptr<std::promise<cl_int>>(
            static_cast<std::promise<cl_int> *>(Data))
            ->set_value(Reached);
      },
      Status));
  return Later;
}

CASE(events) {
  cl_command_queue Loose =
      makeQueue({CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE |
                                          CL_QUEUE_PROFILING_ENABLE});
  cl_mem Buffer = makeBuffer({0});
  cl_event Gate = clCreateUserEvent(Context, WORKS);
  cl_event Held = add(Loose, Buffer, 10, {Gate}), Free = add(Loose, Buffer, 1);
  std::future<cl_int> Called = whenComplete(Held);
  OK(clWaitForEvents(1, &Free));
  EXPECT(contentsOf(Buffer) == Ints{1});
  EXPECT(statusOf(Held) > CL_RUNNING);
  cl_ulong Time = 0;
  EXPECT_IS(clGetEventProfilingInfo(Held, CL_PROFILING_COMMAND_END, sizeof Time,
                                    &Time, nullptr),
            CL_PROFILING_INFO_NOT_AVAILABLE);
  OK(clSetUserEventStatus(Gate, CL_COMPLETE));
  EXPECT_IS(Called.get(), CL_COMPLETE);
  EXPECT(contentsOf(Buffer) == Ints{11});
  for (int What = CL_PROFILING_COMMAND_QUEUED;
       What <= CL_PROFILING_COMMAND_COMPLETE; ++What) {
    const auto Next = ask<cl_ulong>(clGetEventProfilingInfo, Held, What);
    EXPECT(Next != 0 && Next >= Time);
    Time = Next;
  }

  cl_event Refusal = clCreateUserEvent(Context, WORKS);
  cl_event Cancelled = add(Loose, Buffer, 100, {Refusal});
  Called = whenComplete(Cancelled);
  OK(clSetUserEventStatus(Refusal, -77));
  EXPECT_IS(clSetUserEventStatus(Refusal, CL_COMPLETE), CL_INVALID_OPERATION);
  EXPECT_IS(clWaitForEvents(1, &Cancelled),
            CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT(Called.get() < 0 && statusOf(Cancelled) < 0);
  EXPECT_IS(statusOf(Refusal), -77);
  OK(clFinish(Loose));
  EXPECT(contentsOf(Buffer) == Ints{11});
}

/// A command's times lie between readings of the device's clock around it.
CASE(deviceClock) {
  cl_command_queue Timed =
      makeQueue({CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE});
  cl_mem Buffer = makeBuffer({0});
  for (int Round = 0; Round < 20; ++Round) {
    cl_ulong Before = 0, After = 0, OfHost = 0;
    OK(clGetDeviceAndHostTimer(Devices.front(), &Before, &OfHost));
    cl_event Done = add(Timed, Buffer, 1);
    OK(clWaitForEvents(1, &Done));
    OK(clGetDeviceAndHostTimer(Devices.front(), &After, &OfHost));
    EXPECT(Before < ask<cl_ulong>(clGetEventProfilingInfo, Done,
                                  CL_PROFILING_COMMAND_QUEUED));
    EXPECT(ask<cl_ulong>(clGetEventProfilingInfo, Done,
                         CL_PROFILING_COMMAND_END) < After);
  }
}

/// Objects outlive the program's references while a command needs them.
CASE(lifetimes) {
  cl_command_queue Own = makeQueue({});
  cl_mem Temporary = makeBuffer({4}), Result = makeBuffer({0});
  static std::promise<void> Destroyed;
  static std::atomic<bool> IsOpen;
  OK(clSetMemObjectDestructorCallback(
      Temporary,
      [](cl_mem, void *) {
        EXPECT(IsOpen);
        Destroyed.set_value();
      },
      nullptr));
  cl_event Gate = clCreateUserEvent(Context, WORKS), Copied = nullptr;
  OK(clReleaseEvent(add(Own, Temporary, 1, {Gate})));
  OK(clEnqueueCopyBuffer(Own, Temporary, Result, 0, 0, sizeof(int), 0, nullptr,
                         &Copied));
  OK(clReleaseMemObject(Temporary));
  OK(clReleaseCommandQueue(Own));
  IsOpen = true;
  OK(clSetUserEventStatus(Gate, CL_COMPLETE));
  OK(clWaitForEvents(1, &Copied));
  EXPECT(contentsOf(Result) == Ints{5});
  Destroyed.get_future().wait();

  static std::string Order;
  cl_context Other =
      clCreateContext(nullptr, 1, Devices.data(), nullptr, nullptr, WORKS);
  OK(clSetContextDestructorCallback(
      Other, [](cl_context, void *) { Order += "first"; }, nullptr));
  OK(clSetContextDestructorCallback(
      Other, [](cl_context, void *) { Order += "second,"; }, nullptr));
  cl_event Member = clCreateUserEvent(Other, WORKS);
  OK(clReleaseContext(Other));
  EXPECT(Order.empty());
  OK(clReleaseEvent(Member));
  EXPECT(Order == "second,first");
}

/// One buffer goes from queue to queue, over all devices and priorities.
CASE(relay) {
  cl_mem Buffer = makeBuffer({0});
  std::vector<cl_event> Last;
  int Sum = 0;
  for (const cl_queue_properties Priority :
       {CL_QUEUE_PRIORITY_HIGH_KHR, CL_QUEUE_PRIORITY_LOW_KHR})
    for (cl_device_id Each : Devices) {
      Last = {add(makeQueue({CL_QUEUE_PRIORITY_KHR, Priority}, Each), Buffer,
                  Sum + 1, Last)};
      Sum += Sum + 1;
    }
  OK(clWaitForEvents(1, Last.data()));
  EXPECT(contentsOf(Buffer) == Ints{Sum});
}
