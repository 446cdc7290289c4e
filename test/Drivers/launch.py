#!/usr/bin/env python3
"""launch.py MODULE: builds SPIR-V on the first OpenCL device, and runs each
kernel that has one parameter, the Data of Inputs/data.h. It prints what the
kernels print and a digest of their results; a failure is the exit status."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import ctypes
import hashlib
import random
import struct
import sys
from ctypes import byref, c_int, c_size_t, c_uint, c_ulong, c_void_p
from pathlib import Path

CL = ctypes.CDLL("libOpenCL.so.1")
DEVICE_TYPE_ALL = 0xFFFFFFFF
MEM_COPY_HOST_PTR = 1 << 5
PROGRAM_BUILD_LOG = 0x1183
KERNEL_NUM_ARGS = 0x1191


def call(name, *args):
    if status := getattr(CL, name)(*args):
        sys.exit(f"error: {name} gave {status}")


def create(name, *args):
    function, status = getattr(CL, name), c_int()
    function.restype = c_void_p
    made = c_void_p(function(*args, byref(status)))
    if status.value:
        sys.exit(f"error: {name} gave {status.value}")
    return made


def initial_data():
    numbers = random.Random(1)
    return (struct.pack("256i", *(numbers.randint(1, 100) for _ in range(256)))
            + struct.pack("256f", *(numbers.randint(1, 64) / 8 for _ in range(256)))
            + bytes(8 * (64 + 64 * 128)))


def run(context, queue, kernel):
    before = initial_data()
    size, data = c_size_t(len(before)), ctypes.create_string_buffer(before, len(before))
    buffer = create("clCreateBuffer", context, c_ulong(MEM_COPY_HOST_PTR), size, data)
    call("clSetKernelArg", kernel, 0, c_size_t(ctypes.sizeof(buffer)), byref(buffer))
    call("clEnqueueNDRangeKernel", queue, kernel, 1, None, byref(c_size_t(64)),
         byref(c_size_t(32)), 0, None, None)
    call("clEnqueueReadBuffer", queue, buffer, 1, c_size_t(0), size, data, 0, None, None)
    call("clFinish", queue)
    print("results", hashlib.sha256(data.raw).hexdigest()[:16])


def main(path):
    platform, device = c_void_p(), c_void_p()
    call("clGetPlatformIDs", 1, byref(platform), None)
    call("clGetDeviceIDs", platform, c_ulong(DEVICE_TYPE_ALL), 1, byref(device), None)
    context = create("clCreateContext", None, 1, byref(device), None, None)
    queue = create("clCreateCommandQueueWithProperties", context, device, None)
    module = Path(path).read_bytes()
    program = create("clCreateProgramWithIL", context, module, c_size_t(len(module)))
    # Without the option, Intel's runtime lacks the atomics on generic pointers.
    if status := CL.clBuildProgram(program, 0, None, b"-cl-std=CL3.0", None, None):
        log = ctypes.create_string_buffer(1 << 20)
        CL.clGetProgramBuildInfo(program, device, PROGRAM_BUILD_LOG, c_size_t(len(log)), log, None)
        sys.exit(f"{log.value.decode(errors='replace')}\nerror: clBuildProgram gave {status}")
    kernels, count, parameters = (c_void_p * 64)(), c_uint(), c_uint()
    call("clCreateKernelsInProgram", program, len(kernels), kernels, byref(count))
    if not count.value:
        sys.exit("error: the program has no kernel")
    for kernel in map(c_void_p, kernels[:count.value]):
        call("clGetKernelInfo", kernel, KERNEL_NUM_ARGS, c_size_t(4), byref(parameters), None)
        if parameters.value == 1:
            run(context, queue, kernel)


if __name__ == "__main__":
    main(sys.argv[1])
