"""Runs kernels `(ptr out, ptr in)` on seeded inputs and writes their outputs to a file.

usage: execute.py MODULE OUTPUT KERNEL...

MODULE is SPIR-V, for the first OpenCL device, or else a shared object for the host.
It is a program of its own because drivers crash.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import ctypes as c
import random
import re
import sys
from pathlib import Path

from builder import IN_BYTES, OUT_BYTES

ROUNDS = 8
UNTOUCHED = b"\xcd" * OUT_BYTES
EDGES = [0, 0, 1, 3, 0x10000, 0x7F800000, 0x7FC00000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 0xFFFFFFFF]


def inputs():
    rng = random.Random(1)
    mixed = [b"".join((rng.choice(EDGES) if rng.random() < share else rng.getrandbits(32)).to_bytes(4, "little")
                      for _ in range(IN_BYTES // 4)) for share in (0, 0, 0, 0.3, 0.6, 1)]
    return [bytes(IN_BYTES), b"\xff" * IN_BYTES, *mixed]


def on_host(path, names):
    library, all_inputs = c.CDLL(str(path.resolve())), inputs()
    # Aligned as a device's buffers are.
    space = c.create_string_buffer(128 + OUT_BYTES + IN_BYTES)
    out = -(-c.addressof(space) // 128) * 128
    for name in names:
        for data in all_inputs:
            c.memmove(out, UNTOUCHED + data, OUT_BYTES + IN_BYTES)
            getattr(library, name)(c.c_void_p(out), c.c_void_p(out + OUT_BYTES))
            yield c.string_at(out, OUT_BYTES)


def on_device(path, names):
    opencl, size = c.CDLL("libOpenCL.so.1"), c.c_size_t
    any_device, build_log, copy_host_memory = c.c_uint64(0xFFFFFFFF), 0x1183, c.c_uint64(1 << 5)

    def call(name, *args):
        if status := getattr(opencl, name)(*args):
            sys.exit(f"{name} returned {status}")

    def create(name, *args):
        status, function = c.c_int(), getattr(opencl, name)
        function.restype = c.c_void_p
        handle = c.c_void_p(function(*args, c.byref(status)))
        if status.value:
            sys.exit(f"{name} returned {status.value}")
        return handle

    platform, device, module = c.c_void_p(), c.c_void_p(), path.read_bytes()
    call("clGetPlatformIDs", 1, c.byref(platform), None)
    call("clGetDeviceIDs", platform, any_device, 1, c.byref(device), None)
    context = create("clCreateContext", None, 1, c.byref(device), None, None)
    queue = create("clCreateCommandQueueWithProperties", context, device, None)
    program = create("clCreateProgramWithIL", context, module, size(len(module)))
    if opencl.clBuildProgram(program, 1, c.byref(device), b"", None, None):
        log = c.create_string_buffer(1 << 20)
        opencl.clGetProgramBuildInfo(program, device, build_log, size(len(log)), log, None)
        sys.exit("the driver refused the module: " + re.sub(r"remark:.*", "", log.value.decode(errors="replace"))[-400:])

    def buffer(data):
        return create("clCreateBuffer", context, copy_host_memory, size(len(data)), data)

    out, sources, results, one = buffer(UNTOUCHED), [buffer(data) for data in inputs()], [], c.byref(size(1))
    for name in names:
        kernel = create("clCreateKernel", program, name.encode())
        for source in sources:
            results.append(c.create_string_buffer(OUT_BYTES))
            for index, argument in enumerate((out, source)):
                call("clSetKernelArg", kernel, index, size(c.sizeof(argument)), c.byref(argument))
            call("clEnqueueWriteBuffer", queue, out, 0, size(0), size(OUT_BYTES), UNTOUCHED, 0, None, None)
            call("clEnqueueNDRangeKernel", queue, kernel, 1, None, one, one, 0, None, None)
            call("clEnqueueReadBuffer", queue, out, 0, size(0), size(OUT_BYTES), results[-1], 0, None, None)
    call("clFinish", queue)
    return [result.raw for result in results]


if __name__ == "__main__":
    module = Path(sys.argv[1])
    Path(sys.argv[2]).write_bytes(b"".join((on_device if module.suffix == ".spv" else on_host)(module, sys.argv[3:])))
